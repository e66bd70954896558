//! The GPU runtime of one device. This file makes its calls, and has its streams and allocations.
//!
//! `transfers` moves bytes, `graphs` captures work, and `timing` measures it. Copies normally go to the same stream as
//! the library's work. A runtime that shares its device with others has a `copy_stream` for them.

mod copy_stream;
mod graphs;
mod timing;
mod transfers;

use std::sync::Arc;

use copy_stream::CopyStream;
pub use graphs::Graph;
use rustc_hash::FxHashMap;

use super::backend::{Backend, BackendKind, Symbol, Unavailable};
use super::raw::{RawArg, RawCall};
use crate::api::call::{Arg, Call, Created, Object, Pointer, Target};
use crate::api::function::{Function, Variant};
use crate::api::param::Param;
use crate::api::runtime::{
    MEM_ATTACH_GLOBAL, STREAM_NON_BLOCKING, hipDeviceSynchronize, hipFree, hipGetDeviceCount, hipGetLastError,
    hipMalloc, hipMallocManaged, hipMemGetInfo, hipSetDevice, hipStreamCreateWithFlags, hipStreamDestroy,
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
        self.take_last_error();
        self.call(hipSetDevice { deviceId: self.index })
    }

    /// Returns this thread's last error, if it has one, and clears it.
    pub fn take_last_error(&mut self) -> Option<StatusCode> {
        match self.call(hipGetLastError {}) {
            Err(DeviceError::ErrorStatus { status_code, .. }) => Some(status_code),
            _ => None,
        }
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
        if !self.has_copies_in_flight() {
            return self.wait_for_stream(self.stream);
        }
        self.order_copies_after_library()?;
        self.wait_for_copies()
    }

    /// Waits for the copies that have been started. It may return before the library's work has finished.
    pub(super) fn wait_for_copies(&mut self) -> Result<(), DeviceError> {
        let stream = self.stream_for_copies();
        self.wait_for_stream(stream)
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
}

/// Wraps a device address for a call of the runtime.
fn device_pointer(address: u64) -> Pointer {
    // SAFETY: Rust holds no reference into device memory, so a wrong device address can corrupt a buffer or fault the
    // device, but cannot harm this process's memory. Every caller is inside `device`, and passes no host address.
    unsafe { Pointer::at(address) }
}
