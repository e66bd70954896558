//! The GPU runtime of one device: memory, streams, events and graphs.
//!
//! Copies are asynchronous, so host memory must outlive them. `start_upload` ensures that by holding its bytes until
//! the next wait, and every download waits before it returns.
//!
//! Copies normally go to the same stream as the library's work. A runtime that shares its device with others has a
//! `copy_stream` for them.

mod copy_stream;

use std::ops::Range;
use std::sync::Arc;

use copy_stream::CopyStream;
use rustc_hash::FxHashMap;

use super::backend::{Backend, BackendKind, Symbol, Unavailable};
use super::raw::{RawArg, RawCall};
use crate::api::call::{Arg, Call, Created, Object, Pointer, Target};
use crate::api::function::{Function, Variant};
use crate::api::param::Param;
use crate::api::runtime::{
    CaptureMode, CopyKind, MEM_ATTACH_GLOBAL, STREAM_NON_BLOCKING, hipDeviceSynchronize, hipEventCreate,
    hipEventDestroy, hipEventElapsedTime, hipEventRecord, hipFree, hipGetDeviceCount, hipGetLastError, hipGraphDestroy,
    hipGraphExecDestroy, hipGraphInstantiateWithFlags, hipGraphLaunch, hipHostRegister, hipMalloc, hipMallocManaged,
    hipMemGetInfo, hipMemcpyAsync, hipMemsetAsync, hipSetDevice, hipStreamBeginCapture, hipStreamCreateWithFlags,
    hipStreamDestroy, hipStreamEndCapture, hipStreamSynchronize,
};
use crate::api::status::{Status, StatusCode};
use crate::data::bytes::Bytes;

/// The failure of an operation on a device.
#[derive(Clone, Debug, thiserror::Error)]
pub enum DeviceError {
    #[error(transparent)]
    Unavailable(#[from] Unavailable),
    /// A call that had to succeed returned an error status.
    #[error("{call} returned {status_code}")]
    ErrorStatus {
        call: &'static str,
        status_code: StatusCode,
    },
    #[error("the device's memory cannot hold this case")]
    TooLarge,
    /// An allocation failed, although the device's memory seemed large enough for the case.
    #[error("the device is out of memory")]
    OutOfMemory,
    /// The device or the runtime misbehaved, as described.
    #[error("{0}")]
    Broken(String),
}

/// The stream that a case's library calls go to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StreamKind {
    Null,
    /// A stream that we create, and that does not wait for the null stream.
    NonBlocking,
}

/// The kind of memory that holds a case's buffers on the device.
#[derive(Clone, Copy, Debug, PartialEq, strum::EnumCount)]
pub enum MemoryKind {
    /// Memory from `hipMalloc`.
    Device,
    /// Memory from `hipMallocManaged`, whose pages move between the host and the device.
    Managed,
}

/// The memory of a device, in bytes.
pub struct MemoryInfo {
    pub free: u64,
    pub total: u64,
}

/// The HIP or CUDA runtime, bound to one device and one current stream.
///
/// A `u64` address in its methods is a device address. Those methods are visible only within `device`.
pub struct Runtime {
    backend: Arc<dyn Backend>,
    index: usize,
    /// The symbols that have been resolved, by the address of the `Function` and the variant.
    symbols: FxHashMap<(usize, Variant), Result<Symbol, Unavailable>>,
    non_blocking_stream: Option<Object>,
    /// The streams whose capture failed. They and the handles on them are destroyed before the next case.
    pub(super) invalid_streams: Vec<Object>,
    /// The stream of the library's work.
    stream: Object,
    copy_stream: Option<CopyStream>,
    /// The pinned bytes that an upload may still be reading, each with its stream. Holding a clone keeps them alive and
    /// unchanged, since `Bytes` copies on write.
    uploading: Vec<(Object, Bytes)>,
}

impl Drop for Runtime {
    fn drop(&mut self) {
        // No wait has covered these uploads, so their bytes must never return to the arena.
        for (_, bytes) in self.uploading.drain(..) {
            std::mem::forget(bytes);
        }
    }
}

impl Runtime {
    /// Creates the runtime for device `index`, without making any call.
    pub fn new(backend: Arc<dyn Backend>, index: usize) -> Self {
        Self {
            backend,
            index,
            symbols: FxHashMap::default(),
            non_blocking_stream: None,
            invalid_streams: Vec::new(),
            stream: Object::NULL,
            copy_stream: None,
            uploading: Vec::new(),
        }
    }

    pub fn backend(&self) -> &Arc<dyn Backend> {
        &self.backend
    }

    /// Returns the device's index.
    pub fn index(&self) -> usize {
        self.index
    }

    /// Resolves one variant of a function, and caches the result.
    pub fn symbol(&mut self, function: &'static Function, variant: Variant) -> Result<Symbol, Unavailable> {
        let key = (std::ptr::from_ref(function).addr(), variant);
        self.symbols
            .entry(key)
            .or_insert_with(|| self.backend.resolve(function, variant))
            .clone()
    }

    /// Makes a call that must succeed. It can hold an address only through an unsafe constructor of `Pointer`.
    pub(super) fn call(&mut self, call: impl Into<Call>) -> Result<(), DeviceError> {
        self.create(call)?;
        Ok(())
    }

    /// Makes a call that must succeed, and returns the object that it put in its `Created` argument.
    pub(super) fn create(&mut self, call: impl Into<Call>) -> Result<Object, DeviceError> {
        let call = call.into();
        let function = call.function();
        let mut created = 0u64;
        let created_address = (&raw mut created).expose_provenance() as u64;
        let to_raw = |(&arg, param): (&Arg, &Param)| match arg {
            Arg::Int(number) if !param.kind.is_address() => RawArg::Int(number),
            Arg::Pointer(Pointer::NULL) => RawArg::Address(0),
            Arg::Pointer(pointer) if let Target::Address(address) = pointer.target() => RawArg::Address(address),
            Arg::Object(object) => RawArg::Address(object.raw()),
            Arg::Created => RawArg::Address(created_address),
            other => unreachable!("`{}` of {} is given {other:?}", param.name, function.name),
        };
        let symbol = self.symbol(function, Variant::PLAIN)?;
        let args: Vec<RawArg> = call.args().iter().zip(function.params).map(to_raw).collect();
        let raw = RawCall {
            function,
            variant: Variant::PLAIN,
            args: &args,
        };
        // SAFETY: the symbol was just resolved. Each address is null, that of `created`, an object of the runtime or a
        // library, or one that was guaranteed by the caller of an unsafe constructor of `Pointer`.
        let status_code = unsafe { self.backend.invoke(symbol, &raw) }?;
        if !status_code.is(Status::Success) {
            return Err(DeviceError::ErrorStatus {
                call: symbol.name,
                status_code,
            });
        }
        // SAFETY: `created` is still 0, or holds what the function returned.
        Ok(unsafe { Object::from_raw(created) })
    }

    /// Makes the call that `build` returns for an out-parameter, and returns the value that it wrote there.
    ///
    /// # Safety
    /// The function must write at most one `T` through the pointer, and only before it returns.
    pub(super) unsafe fn query<T: bytemuck::Pod, C: Into<Call>>(
        &mut self,
        build: impl FnOnce(Pointer) -> C,
    ) -> Result<T, DeviceError> {
        let mut value = T::zeroed();
        // SAFETY: `value` outlives the call, and the caller guarantees that it is large enough.
        let out = unsafe { Pointer::to_mut(&raw mut value) };
        self.call(build(out))?;
        Ok(value)
    }

    /// Makes this device current on this thread, and clears the thread's last error.
    pub(super) fn attach_thread(&mut self) -> Result<(), DeviceError> {
        // A library may have ignored an error in an earlier case. Asking for it clears it.
        let _ = self.call(hipGetLastError {});
        self.call(hipSetDevice { deviceId: self.index })
    }

    /// Leaves a harmless error as this thread's last error, as a program does that probes for a missing device.
    pub fn provoke_error(&mut self) -> Result<(), DeviceError> {
        const NO_SUCH_DEVICE: usize = 1 << 20;
        match self.call(hipSetDevice {
            deviceId: NO_SUCH_DEVICE,
        }) {
            Ok(()) => Err(DeviceError::Broken(format!(
                "the runtime claims to have a device {NO_SUCH_DEVICE}"
            ))),
            Err(DeviceError::ErrorStatus { .. }) => Ok(()),
            Err(error) => Err(error),
        }
    }

    /// Waits for the whole device, which fails if a fault has killed the context.
    ///
    /// The runtime's last error cannot show that, since reading it resets it.
    pub fn check_alive(&mut self) -> Result<(), DeviceError> {
        self.call(hipDeviceSynchronize {})?;
        self.uploading.clear();
        Ok(())
    }

    /// Returns the stream that the library's work goes to.
    pub fn stream(&self) -> Object {
        self.stream
    }

    pub(super) fn use_stream(&mut self, kind: StreamKind) -> Result<(), DeviceError> {
        self.stream = match (kind, self.non_blocking_stream) {
            (StreamKind::Null, _) => Object::NULL,
            (StreamKind::NonBlocking, Some(stream)) => stream,
            (StreamKind::NonBlocking, None) => self.create_non_blocking_stream()?,
        };
        Ok(())
    }

    fn create_non_blocking_stream(&mut self) -> Result<Object, DeviceError> {
        let stream = self.create_stream()?;
        Ok(*self.non_blocking_stream.insert(stream))
    }

    fn create_stream(&mut self) -> Result<Object, DeviceError> {
        self.create(hipStreamCreateWithFlags {
            stream: Created,
            flags: STREAM_NON_BLOCKING,
        })
    }

    pub(super) fn destroy_stream(&mut self, stream: Object) -> Result<(), DeviceError> {
        self.call(hipStreamDestroy { stream })
    }

    /// Switches to a new stream. Up to ROCm 7.2, a stream whose capture failed rejects all later work.
    fn replace_stream(&mut self) {
        self.invalid_streams.extend(self.non_blocking_stream.take());
        // If no stream can be created, this case ends on the null stream, and the next case reports the error.
        self.stream = self.create_non_blocking_stream().unwrap_or(Object::NULL);
    }

    /// Waits for the library's work and for our copies, but not for other streams, as an application would.
    pub fn synchronize(&mut self) -> Result<(), DeviceError> {
        self.order_copies_after_library()?;
        self.wait_for_copies()
    }

    /// Waits for the copies that have been started. It may return before the library's work has finished.
    pub(super) fn wait_for_copies(&mut self) -> Result<(), DeviceError> {
        let waited = self.stream_for_copies();
        self.call(hipStreamSynchronize { stream: waited })?;
        self.uploading.retain(|(stream, _)| *stream != waited);
        Ok(())
    }

    /// Returns the number of devices that the runtime shows.
    pub fn device_count(&mut self) -> Result<usize, DeviceError> {
        // SAFETY: the function writes one `int`.
        let count: i32 = unsafe { self.query(|count| hipGetDeviceCount { count }) }?;
        Ok(count.max(0) as usize)
    }

    /// Returns how much memory the device has, and how much of it is free now.
    pub fn memory_info(&mut self) -> Result<MemoryInfo, DeviceError> {
        let mut free = 0u64;
        // SAFETY: the function writes one `size_t` through each pointer.
        let total: u64 = unsafe {
            self.query(|total| hipMemGetInfo {
                free: Pointer::to_mut(&raw mut free),
                total,
            })
        }?;
        Ok(MemoryInfo { free, total })
    }

    pub(super) fn allocate(&mut self, size: usize, kind: MemoryKind) -> Result<u64, DeviceError> {
        let allocated = match kind {
            MemoryKind::Device => self.create(hipMalloc { ptr: Created, size }),
            MemoryKind::Managed => self.allocate_managed(size),
        };
        match allocated {
            Err(DeviceError::ErrorStatus { status_code, .. }) if status_code.is(Status::OutOfMemory) => {
                Err(DeviceError::OutOfMemory)
            }
            other => other.map(Object::raw),
        }
    }

    fn allocate_managed(&mut self, size: usize) -> Result<Object, DeviceError> {
        // The cases for managed memory are about AMD's driver, and can hang an NVIDIA GPU in a virtual machine.
        if self.backend.kind() == BackendKind::Cuda {
            return Err(Unavailable::Other("managed memory is tested only on AMD's runtime".into()).into());
        }
        // A runtime grants more managed memory than the device has, and may then thrash without end.
        if size as u64 > self.memory_info()?.free {
            return Err(DeviceError::OutOfMemory);
        }
        let allocated = self.create(hipMallocManaged {
            dev_ptr: Created,
            size,
            flags: MEM_ATTACH_GLOBAL,
        });
        match allocated {
            Err(DeviceError::ErrorStatus { status_code, .. }) if status_code.is(Status::NotSupported) => {
                Err(Unavailable::Other("this device has no managed memory".into()).into())
            }
            other => other,
        }
    }

    pub(super) fn free(&mut self, address: u64) -> Result<(), DeviceError> {
        self.call(hipFree {
            ptr: device_pointer(address),
        })
    }

    /// Pins host memory, so that copies to and from it are direct. An error is ignored, since copies work anyway.
    ///
    /// # Safety
    /// `start` must point at `len` bytes that are never freed.
    pub(super) unsafe fn pin(&mut self, start: *mut u8, len: usize) {
        // SAFETY: the caller guarantees that the memory stays valid for ever.
        let memory = unsafe { Pointer::to_mut(start) };
        let _ = self.call(hipHostRegister {
            hostPtr: memory,
            sizeBytes: len,
            flags: 0,
        });
    }

    /// Calls `copy` with each range of `bytes` that one copy can move. Ranges in the arena are pinned first.
    fn copy_in_parts(
        &mut self,
        bytes: &Bytes,
        mut copy: impl FnMut(&mut Self, Range<usize>) -> Result<(), DeviceError>,
    ) -> Result<(), DeviceError> {
        if bytes.is_empty() {
            return Ok(());
        }
        let Some(lease) = bytes.lease() else {
            return copy(self, 0..bytes.len());
        };
        for part in lease.parts(bytes.len()) {
            // SAFETY: the arena never frees its memory.
            part.pinning
                .call_once(|| unsafe { self.pin(part.piece_start, part.piece_len) });
            copy(self, part.bytes)?;
        }
        Ok(())
    }

    /// Starts to copy `bytes` to device memory that the library is not using. The caller is free to change or drop them
    /// at once.
    pub(super) fn start_upload(&mut self, address: u64, bytes: &Bytes) -> Result<(), DeviceError> {
        if bytes.lease().is_some() {
            self.uploading.push((self.stream_for_copies(), bytes.clone()));
        }
        self.copy_in_parts(bytes, |runtime, part| {
            // SAFETY: the copy reads exactly this part. A `Bytes` is pinned only if it is in the arena, and then
            // `uploading` holds it until a wait. Both runtimes have finished with pageable memory when they return.
            let source = unsafe { Pointer::to(bytes[part.clone()].as_ptr()) };
            let target = device_pointer(address + part.start as u64);
            runtime.start_copy(target, source, part.len(), CopyKind::ToDevice)
        })
    }

    /// Starts to copy `bytes` to the device on the library's stream, so that the library's next call needs no wait.
    ///
    /// # Safety
    /// If `bytes` are pinned, they must stay allocated until the next `synchronize` or download, and the device may
    /// receive any change made to them before then. Both runtimes have finished with pageable memory when this returns.
    pub(super) unsafe fn start_upload_in_order(&mut self, address: u64, bytes: &[u8]) -> Result<(), DeviceError> {
        self.note_library_work();
        self.call(hipMemcpyAsync {
            dst: device_pointer(address),
            // SAFETY: the copy reads exactly these bytes, and the caller keeps them valid for as long as it does.
            src: unsafe { Pointer::to(bytes.as_ptr()) },
            sizeBytes: bytes.len(),
            kind: CopyKind::ToDevice,
            stream: self.stream,
        })
    }

    /// Starts to copy `len` bytes from one device address to another.
    pub(super) fn start_device_copy(&mut self, target: u64, source: u64, len: usize) -> Result<(), DeviceError> {
        self.start_copy(device_pointer(target), device_pointer(source), len, CopyKind::OnDevice)
    }

    /// Fills `bytes` from the device once the library's work has finished, and waits for that.
    pub(super) fn download(&mut self, address: u64, bytes: &mut [u8]) -> Result<(), DeviceError> {
        self.order_copies_after_library()?;
        // SAFETY: the copy writes exactly these bytes, which stay borrowed until the wait below.
        let target = unsafe { Pointer::to_mut(bytes.as_mut_ptr()) };
        self.start_copy(target, device_pointer(address), bytes.len(), CopyKind::ToHost)?;
        self.synchronize()
    }

    /// Fills each of `targets` from its device address like `download`, and waits once for them all.
    pub(super) fn download_all<'a>(
        &mut self,
        targets: impl IntoIterator<Item = (u64, &'a mut Bytes)>,
    ) -> Result<(), DeviceError> {
        self.order_copies_after_library()?;
        let mut started = Ok(());
        for (address, bytes) in targets {
            let start = bytes.as_mut_ptr();
            started = self.copy_in_parts(bytes, |runtime, part| {
                // SAFETY: the part lies within `bytes`, which stay borrowed until the wait below.
                let target = unsafe { Pointer::to_mut(start.add(part.start)) };
                let source = device_pointer(address + part.start as u64);
                runtime.start_copy(target, source, part.len(), CopyKind::ToHost)
            });
            if started.is_err() {
                break;
            }
        }
        // Wait even after an error, since earlier copies may still be writing.
        let waited = self.synchronize();
        started.and(waited)
    }

    /// Returns a copy of the `len` bytes at a device address.
    pub(super) fn read(&mut self, address: u64, len: usize) -> Result<Bytes, DeviceError> {
        let mut bytes = Bytes::for_transfer(len);
        self.download_all([(address, &mut bytes)])?;
        Ok(bytes)
    }

    fn start_copy(&mut self, dst: Pointer, src: Pointer, len: usize, kind: CopyKind) -> Result<(), DeviceError> {
        self.call(hipMemcpyAsync {
            dst,
            src,
            sizeBytes: len,
            kind,
            stream: self.stream_for_copies(),
        })
    }

    /// Starts to set `len` bytes of device memory to `byte`.
    pub(super) fn fill(&mut self, address: u64, byte: u8, len: usize) -> Result<(), DeviceError> {
        self.call(hipMemsetAsync {
            dst: device_pointer(address),
            value: byte.into(),
            sizeBytes: len,
            stream: self.stream_for_copies(),
        })
    }

    /// Records an event at this point in the current stream.
    pub fn record_event(&mut self) -> Result<Event, DeviceError> {
        let event = self.create(hipEventCreate { event: Created })?;
        self.call(hipEventRecord {
            event,
            stream: self.stream,
        })?;
        Ok(Event(event))
    }

    /// Waits for the stream, and returns the device's time from the event to the end of the work queued since.
    pub fn seconds_since(&mut self, Event(start): Event) -> Result<f64, DeviceError> {
        let Event(stop) = self.record_event()?;
        self.synchronize()?;
        // SAFETY: the function writes one `float`.
        let milliseconds: f32 = unsafe { self.query(|ms| hipEventElapsedTime { ms, start, stop }) }?;
        for event in [start, stop] {
            self.call(hipEventDestroy { event })?;
        }
        Ok(f64::from(milliseconds) / 1e3)
    }

    /// Starts to capture the current stream's work as a graph.
    pub fn begin_capture(&mut self, mode: CaptureMode) -> Result<(), DeviceError> {
        self.call(hipStreamBeginCapture {
            stream: self.stream,
            mode,
        })
        .inspect_err(|_| self.replace_stream())
    }

    /// Ends the capture, and returns the graph.
    pub fn end_capture(&mut self) -> Result<Graph, DeviceError> {
        let graph = self.create(hipStreamEndCapture {
            stream: self.stream,
            pGraph: Created,
        });
        graph.map(Graph).inspect_err(|_| self.replace_stream())
    }

    /// Runs a captured graph once and destroys it.
    pub fn launch_graph(&mut self, Graph(graph): Graph) -> Result<(), DeviceError> {
        let executable = self.create(hipGraphInstantiateWithFlags {
            pGraphExec: Created,
            graph,
            flags: 0,
        })?;
        self.call(hipGraphLaunch {
            graphExec: executable,
            stream: self.stream,
        })?;
        self.synchronize()?;
        self.call(hipGraphExecDestroy { graphExec: executable })?;
        self.call(hipGraphDestroy { graph })
    }
}

/// An event that has been recorded in a stream.
pub struct Event(Object);

/// A captured graph that has not been launched yet.
pub struct Graph(Object);

/// Wraps a device address for a call of the runtime.
fn device_pointer(address: u64) -> Pointer {
    // SAFETY: Rust holds no reference into device memory, so a wrong device address can corrupt a buffer or fault the
    // device, but cannot harm this process's memory. Every caller is inside `device`, and passes no host address.
    unsafe { Pointer::at(address) }
}
