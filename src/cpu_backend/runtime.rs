//! Implements the HIP runtime: devices, memory, copies, streams, events and graphs.

use std::sync::LazyLock;
use std::time::Instant;

use super::context::{CallResult, Context, MemorySpace};
use super::streams::{Event, Operation};
use super::virtual_device::{CURRENT_DEVICE, DEVICE_COUNT};
use super::{Entry, graphs};
use crate::api::param::CREATED;
use crate::api::runtime::{
    ARCHITECTURE_OFFSET_R0600, BEGIN_CAPTURE, BYTE, BYTES, COPY_KIND, CopyKind, DEVICE, DEVICE_SYNCHRONIZE,
    DRIVER_GET_VERSION, END_CAPTURE, EVENT, EVENT_CREATE, EVENT_CREATE_WITH_FLAGS, EVENT_DESTROY, EVENT_ELAPSED,
    EVENT_RECORD, FREE, FREE_MEMORY, GET_DEVICE_COUNT, GET_LAST_ERROR, GET_PROPERTIES_R0600, GRAPH_DESTROY,
    GRAPH_EXEC_DESTROY, GRAPH_INSTANTIATE, GRAPH_LAUNCH, INT_RESULT, LATER_EVENT, MALLOC, MALLOC_MANAGED, MEM_GET_INFO,
    MEMCPY, MEMSET, MILLISECONDS, PIN, PROPERTIES, SET_DEVICE, SOURCE, STREAM, STREAM_CREATE, STREAM_DESTROY,
    STREAM_SYNCHRONIZE, STREAM_WAIT_EVENT, TARGET, TOTAL,
};
use crate::api::status::Status;

pub const TABLE: &[Entry] = &[
    (&GET_DEVICE_COUNT, |context| {
        context.write_host(INT_RESULT, DEVICE_COUNT as i32)
    }),
    (&SET_DEVICE, |context| {
        let index = context.size(DEVICE)?;
        if index >= DEVICE_COUNT {
            return Err(Status::InvalidValue);
        }
        CURRENT_DEVICE.set(index);
        Ok(())
    }),
    (&GET_PROPERTIES_R0600, properties),
    (&DRIVER_GET_VERSION, |context| context.write_host(INT_RESULT, 0i32)),
    // This backend keeps no last error.
    (&GET_LAST_ERROR, |_| Ok(())),
    (&DEVICE_SYNCHRONIZE, |context| context.device.wait_for_all()),
    (&MEM_GET_INFO, memory_info),
    (&MALLOC, allocate),
    (&MALLOC_MANAGED, allocate),
    (&FREE_MEMORY, |context| {
        context.device.wait_for_all()?;
        context.device.memory.free(context.address(TARGET))
    }),
    (&PIN, |context| {
        let start = context.address(TARGET);
        context.device.streams.pin(start..start + context.size(BYTES)? as u64);
        Ok(())
    }),
    (&MEMCPY, copy),
    (&MEMSET, |context| graphs::run_or_capture(context, fill)),
    (&STREAM_CREATE, |context| context.create(())),
    (&STREAM_DESTROY, |context| {
        context.device.wait(context.address(STREAM))?;
        context.destroy()
    }),
    (&STREAM_SYNCHRONIZE, |context| {
        context.device.wait(context.address(STREAM))
    }),
    (&STREAM_WAIT_EVENT, |context| {
        let tick = context.object::<Event>(EVENT)?.tick;
        context.device.streams.follow(context.address(STREAM), tick);
        Ok(())
    }),
    (&BEGIN_CAPTURE, graphs::begin_capture),
    (&END_CAPTURE, graphs::end_capture),
    (&GRAPH_INSTANTIATE, graphs::instantiate),
    (&GRAPH_LAUNCH, graphs::launch),
    (&GRAPH_EXEC_DESTROY, |context| context.destroy()),
    (&GRAPH_DESTROY, |context| context.destroy()),
    (&EVENT_CREATE, create_event),
    (&EVENT_CREATE_WITH_FLAGS, create_event),
    (&EVENT_RECORD, record_event),
    (&EVENT_ELAPSED, elapsed),
    (&EVENT_DESTROY, |context| context.destroy()),
];

fn properties(context: &mut Context) -> CallResult {
    let architecture_offset = ARCHITECTURE_OFFSET_R0600;
    let properties = context.output(MemorySpace::Host, PROPERTIES, architecture_offset + 4)?;
    properties[..4].copy_from_slice(b"CPU\0");
    properties[architecture_offset..].copy_from_slice(b"cpu\0");
    Ok(())
}

fn memory_info(context: &mut Context) -> CallResult {
    // The capacity is fixed, so that the free memory changes only with this device's own allocations.
    static CAPACITY: LazyLock<u64> = LazyLock::new(crate::os::available_memory);
    let allocated = context.device.memory.allocated_bytes();
    context.write_host(FREE, CAPACITY.saturating_sub(allocated))?;
    context.write_host(TOTAL, *CAPACITY)
}

fn allocate(context: &mut Context) -> CallResult {
    let address = context.device.memory.allocate(context.size(BYTES)?)?;
    context.write_host(CREATED, address)
}

fn copy(context: &mut Context) -> CallResult {
    let len = context.size(BYTES)?;
    let [target, source] = [TARGET, SOURCE].map(|param| context.address(param));
    let operation = match context.choice(COPY_KIND)? {
        CopyKind::ToDevice => Operation::Upload {
            target,
            host_source: source,
            len,
        },
        CopyKind::ToHost => Operation::Download {
            host_target: target,
            source,
            len,
        },
        CopyKind::OnDevice => Operation::Copy { target, source, len },
    };
    let stream = context.address(STREAM);
    let device = &mut *context.device;
    // SAFETY: the host range is this call's argument, for which `hipMemcpyAsync` has the same requirement.
    unsafe { device.streams.submit(stream, operation, &mut device.memory) }
}

fn fill(context: &mut Context) -> CallResult {
    let operation = Operation::Fill {
        target: context.address(TARGET),
        byte: context.int(BYTE) as u8,
        len: context.size(BYTES)?,
    };
    let stream = context.address(STREAM);
    let device = &mut *context.device;
    // SAFETY: a fill has no host range.
    unsafe { device.streams.submit(stream, operation, &mut device.memory) }
}

fn create_event(context: &mut Context) -> CallResult {
    context.create(Event {
        time: Instant::now(),
        tick: 0,
    })
}

/// Records an event. Its stream's queue is worked off first, so that the event's time comes after that work.
fn record_event(context: &mut Context) -> CallResult {
    let stream = context.address(STREAM);
    context.device.begin_work(stream)?;
    *context.object(EVENT)? = Event {
        time: Instant::now(),
        tick: context.device.streams.tick_of(stream),
    };
    Ok(())
}

fn elapsed(context: &mut Context) -> CallResult {
    let start = context.object::<Event>(EVENT)?.time;
    let end = context.object::<Event>(LATER_EVENT)?.time;
    context.write_host(MILLISECONDS, (end - start).as_secs_f32() * 1e3)
}
