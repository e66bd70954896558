//! The HIP runtime on the CPU.

use std::time::Instant;

use super::Entry;
use super::context::{Context, Done};
use super::machine::Allocations;
use crate::api::param::CREATED;
use crate::api::runtime::{
    ARCHITECTURE_OFFSET_R0600, BEGIN_CAPTURE, BYTE, BYTES, COPY_KIND, CopyKind, DEVICE, DEVICE_SYNCHRONIZE,
    DRIVER_GET_VERSION, END_CAPTURE, EVENT, EVENT_CREATE, EVENT_DESTROY, EVENT_ELAPSED, EVENT_RECORD, EXECUTABLE, FREE,
    FREE_MEMORY, GET_DEVICE_COUNT, GET_LAST_ERROR, GET_PROPERTIES_R0600, GRAPH, GRAPH_DESTROY, GRAPH_EXEC_DESTROY,
    GRAPH_INSTANTIATE, GRAPH_LAUNCH, INT_RESULT, LATER_EVENT, MALLOC, MEM_GET_INFO, MEMCPY, MEMSET, MILLISECONDS, PIN,
    PROPERTIES, SET_DEVICE, SOURCE, STREAM, STREAM_CREATE, STREAM_DESTROY, STREAM_SYNCHRONIZE, TARGET, TOTAL,
};
use crate::api::status::Status;

pub const TABLE: &[Entry] = &[
    (&GET_DEVICE_COUNT, |context| context.write_host(INT_RESULT, DEVICES)),
    (&SET_DEVICE, |context| {
        if context.size(DEVICE)? < DEVICES as usize {
            Ok(())
        } else {
            Err(Status::InvalidValue)
        }
    }),
    (&GET_PROPERTIES_R0600, properties),
    (&DRIVER_GET_VERSION, |context| context.write_host(INT_RESULT, 0i32)),
    // No error is kept here.
    (&GET_LAST_ERROR, |_| Ok(())),
    (&DEVICE_SYNCHRONIZE, |_| Ok(())),
    (&MEM_GET_INFO, memory_info),
    (&MALLOC, allocate),
    (&FREE_MEMORY, |context| {
        context.machine.memory.free(context.address(TARGET))
    }),
    (&PIN, |_| Ok(())),
    (&MEMCPY, copy),
    (&MEMSET, fill),
    (&STREAM_CREATE, |context| context.create(())),
    (&STREAM_DESTROY, |context| context.destroy()),
    (&STREAM_SYNCHRONIZE, |_| Ok(())),
    (&BEGIN_CAPTURE, begin_capture),
    (&END_CAPTURE, end_capture),
    (&GRAPH_INSTANTIATE, instantiate),
    (&GRAPH_LAUNCH, launch),
    (&GRAPH_EXEC_DESTROY, |context| context.destroy()),
    (&GRAPH_DESTROY, |context| context.destroy()),
    (&EVENT_CREATE, |context| context.create(Instant::now())),
    (&EVENT_RECORD, |context| {
        context.object(EVENT).map(|event| *event = Instant::now())
    }),
    (&EVENT_ELAPSED, elapsed),
    (&EVENT_DESTROY, |context| context.destroy()),
];

/// Each worker process has a machine of its own, so any number would do.
const DEVICES: i32 = 8;

fn properties(context: &mut Context) -> Done {
    let architecture_at = ARCHITECTURE_OFFSET_R0600;
    let properties = context.host_bytes(PROPERTIES, architecture_at + 4)?;
    properties[..4].copy_from_slice(b"CPU\0");
    properties[architecture_at..].copy_from_slice(b"cpu\0");
    Ok(())
}

fn memory_info(context: &mut Context) -> Done {
    let available = crate::os::available_memory();
    context.write_host(FREE, available)?;
    context.write_host(TOTAL, available)
}

fn allocate(context: &mut Context) -> Done {
    let address = context.machine.memory.allocate(context.size(BYTES)?)?;
    context.write_host(CREATED, address)
}

fn copy(context: &mut Context) -> Done {
    let count = context.size(BYTES)?;
    match context.choice(COPY_KIND)? {
        CopyKind::ToDevice => {
            let source = context.host_input(SOURCE, count)?;
            context
                .machine
                .memory
                .bytes(context.address(TARGET), count)?
                .copy_from_slice(source);
        }
        CopyKind::OnDevice => {
            let source = context.machine.memory.bytes(context.address(SOURCE), count)?.to_vec();
            context
                .machine
                .memory
                .bytes(context.address(TARGET), count)?
                .copy_from_slice(&source);
        }
        CopyKind::ToHost => {
            let target = context.host_bytes(TARGET, count)?;
            target.copy_from_slice(context.machine.memory.bytes(context.address(SOURCE), count)?);
        }
    }
    Ok(())
}

fn fill(context: &mut Context) -> Done {
    let (byte, count) = (context.int(BYTE) as u8, context.size(BYTES)?);
    context.machine.memory.bytes(context.address(TARGET), count)?.fill(byte);
    Ok(())
}

/// A graph is the memory that the captured calls left. It takes effect only when launched.
fn begin_capture(context: &mut Context) -> Done {
    if context.address(STREAM) == 0 {
        return Err(Status::InvalidValue);
    }
    context.machine.memory.begin_capture();
    Ok(())
}

fn end_capture(context: &mut Context) -> Done {
    let after = context.machine.memory.end_capture().ok_or(Status::InvalidValue)?;
    context.create(after)
}

fn instantiate(context: &mut Context) -> Done {
    let graph = context.object::<Allocations>(GRAPH)?.clone();
    context.create(graph)
}

fn launch(context: &mut Context) -> Done {
    let after = context.object::<Allocations>(EXECUTABLE)?.clone();
    context.machine.memory.exchange(after);
    Ok(())
}

fn elapsed(context: &mut Context) -> Done {
    let (start, end): (Instant, Instant) = (*context.object(EVENT)?, *context.object(LATER_EVENT)?);
    context.write_host(MILLISECONDS, (end - start).as_secs_f32() * 1e3)
}
