//! The GPU runtime of one device: memory, streams, events and graphs.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::backend::{Backend, Symbol, Unavailable};
use super::raw::{RawArg, RawCall};
use crate::api::call::{Arg, Call, Created, Object, Pointer, Target};
use crate::api::function::{Function, Variant};
use crate::api::runtime::{
    CaptureMode, CopyKind, STREAM_NON_BLOCKING, hipDeviceSynchronize, hipEventCreate, hipEventDestroy,
    hipEventElapsedTime, hipEventRecord, hipFree, hipGetLastError, hipGraphDestroy, hipGraphExecDestroy,
    hipGraphInstantiateWithFlags, hipGraphLaunch, hipHostRegister, hipMalloc, hipMemcpyAsync, hipMemsetAsync,
    hipSetDevice, hipStreamBeginCapture, hipStreamCreateWithFlags, hipStreamDestroy, hipStreamEndCapture,
    hipStreamSynchronize,
};
use crate::api::status::{Reply, Status};
use crate::data::arena::Part;
use crate::data::bytes::Bytes;

#[derive(Clone, Debug, thiserror::Error)]
pub enum DeviceError {
    #[error(transparent)]
    Unavailable(#[from] Unavailable),
    #[error("{call} returned {reply}")]
    Refused { call: &'static str, reply: Reply },
    #[error("the device's memory cannot hold this case")]
    TooLarge,
    #[error("{0}")]
    Broken(String),
}

/// Which stream a case's copies and library calls go to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StreamKind {
    Null,
    /// One of our own, which does not wait for the null stream.
    NonBlocking,
}

/// Its methods that take an address stay within `device`, whose callers pass only their own live memory.
pub struct Runtime {
    backend: Arc<dyn Backend>,
    index: usize,
    symbols: FxHashMap<(usize, Variant), Result<Symbol, Unavailable>>,
    own_stream: Option<Object>,
    /// Streams whose capture failed. They and the handles on them are destroyed before the next case.
    pub(super) invalid_streams: Vec<Object>,
    stream: Object,
}

impl Runtime {
    /// Makes no call yet.
    pub fn new(backend: Arc<dyn Backend>, index: usize) -> Self {
        let (symbols, invalid_streams) = Default::default();
        Self {
            backend,
            index,
            symbols,
            own_stream: None,
            invalid_streams,
            stream: Object::NULL,
        }
    }

    pub fn backend(&self) -> &Arc<dyn Backend> {
        &self.backend
    }

    pub fn index(&self) -> usize {
        self.index
    }

    pub fn symbol(&mut self, function: &'static Function, variant: Variant) -> Result<Symbol, Unavailable> {
        let key = (std::ptr::from_ref(function).addr(), variant);
        self.symbols
            .entry(key)
            .or_insert_with(|| self.backend.resolve(function, variant))
            .clone()
    }

    /// A call that must succeed.
    pub(super) fn call(&mut self, call: impl Into<Call>) -> Result<(), DeviceError> {
        self.create(call).map(drop)
    }

    /// A call that must succeed, and what it puts in its `Created` argument.
    pub(super) fn create(&mut self, call: impl Into<Call>) -> Result<Object, DeviceError> {
        let (call, mut created) = (call.into(), 0u64);
        let (function, place) = (call.function(), (&raw mut created).expose_provenance() as u64);
        let raw = |arg: &Arg| match *arg {
            Arg::Int(number) => RawArg::Int(number),
            Arg::Pointer(Pointer::NULL) => RawArg::Address(0),
            Arg::Pointer(Pointer(Target::Address(address))) | Arg::Object(Object(address)) => RawArg::Address(address),
            Arg::Created => RawArg::Address(place),
            other => unreachable!("{} is given {other:?}, which only a scope can pass", function.name),
        };
        let (symbol, args): (_, Vec<RawArg>) = (
            self.symbol(function, Variant::PLAIN)?,
            call.args().iter().map(raw).collect(),
        );
        // SAFETY: the symbol was just resolved, and every caller sizes its host memory as the function documents.
        let reply = unsafe {
            self.backend.invoke(
                symbol,
                &RawCall {
                    function,
                    variant: Variant::PLAIN,
                    args: &args,
                },
            )
        }?;
        if reply.is(Status::Success) {
            Ok(Object(created))
        } else {
            Err(DeviceError::Refused {
                call: symbol.name,
                reply,
            })
        }
    }

    /// A call that returns a `T` through the pointer that `call` is given.
    pub(super) fn query<T: Default, C: Into<Call>>(
        &mut self,
        call: impl FnOnce(Pointer) -> C,
    ) -> Result<T, DeviceError> {
        let mut value = T::default();
        self.call(call(Pointer::to_mut(&raw mut value)))?;
        Ok(value)
    }

    /// The runtime keeps a current device and a last error for each thread.
    pub(super) fn attach_thread(&mut self) -> Result<(), DeviceError> {
        // A library may have ignored an error in an earlier case. Asking for it clears it.
        let _ = self.call(hipGetLastError {});
        self.call(hipSetDevice { deviceId: self.index })
    }

    /// Leaves a harmless error as the thread's last, as a program does that looks for a device and goes on without it.
    pub fn provoke_error(&mut self) -> Result<(), DeviceError> {
        const NO_SUCH_DEVICE: usize = 1 << 20;
        match self.call(hipSetDevice {
            deviceId: NO_SUCH_DEVICE,
        }) {
            Ok(()) => Err(DeviceError::Broken(format!(
                "the runtime claims to have a device {NO_SUCH_DEVICE}"
            ))),
            Err(DeviceError::Refused { .. }) => Ok(()),
            Err(error) => Err(error),
        }
    }

    /// A fault leaves the context dead, and then this fails. The runtime's last error would not: it resets.
    pub fn check_alive(&mut self) -> Result<(), DeviceError> {
        self.call(hipDeviceSynchronize {})
    }

    pub fn stream(&self) -> Object {
        self.stream
    }

    pub(super) fn use_stream(&mut self, kind: StreamKind) -> Result<(), DeviceError> {
        self.stream = match (kind, self.own_stream) {
            (StreamKind::Null, _) => Object::NULL,
            (StreamKind::NonBlocking, Some(stream)) => stream,
            (StreamKind::NonBlocking, None) => self.create_own_stream()?,
        };
        Ok(())
    }

    fn create_own_stream(&mut self) -> Result<Object, DeviceError> {
        let stream = self.create(hipStreamCreateWithFlags {
            stream: Created,
            flags: STREAM_NON_BLOCKING,
        })?;
        Ok(*self.own_stream.insert(stream))
    }

    pub(super) fn destroy_stream(&mut self, stream: Object) -> Result<(), DeviceError> {
        self.call(hipStreamDestroy { stream })
    }

    /// Up to ROCm 7.2, a stream whose capture failed refuses all later work.
    fn replace_stream(&mut self) {
        self.invalid_streams.extend(self.own_stream.take());
        // Failing that, the null stream serves to end this case, and the next one reports the refusal.
        self.stream = self.create_own_stream().unwrap_or(Object::NULL);
    }

    /// Waits for the current stream only, as an application would.
    pub fn synchronize(&mut self) -> Result<(), DeviceError> {
        self.call(hipStreamSynchronize { stream: self.stream })
    }

    pub(super) fn allocate(&mut self, size: usize) -> Result<u64, DeviceError> {
        self.create(hipMalloc { ptr: Created, size })
            .map(|Object(address)| address)
    }

    pub(super) fn free(&mut self, address: u64) -> Result<(), DeviceError> {
        self.call(hipFree {
            ptr: Pointer::at(address),
        })
    }

    /// Makes copies to and from these bytes direct. They must never be freed. Copies work without that too, so a
    /// refusal does not matter.
    pub(super) fn pin(&mut self, start: *mut u8, len: usize) {
        let _ = self.call(hipHostRegister {
            hostPtr: Pointer::to_mut(start),
            sizeBytes: len,
            flags: 0,
        });
    }

    /// The stretches of `bytes` that one copy each can move, pinned if they lie in the arena.
    fn pinned_parts(&mut self, bytes: &Bytes) -> Vec<Range<usize>> {
        let pinned = |Part {
                          bytes,
                          piece_start,
                          piece_len,
                          pinning,
                      }| {
            pinning.call_once(|| self.pin(piece_start, piece_len));
            bytes
        };
        match bytes.lease() {
            _ if bytes.is_empty() => Vec::new(),
            Some(lease) => lease.parts(bytes.len()).map(pinned).collect(),
            None => std::iter::once(0..bytes.len()).collect(),
        }
    }

    /// `bytes` must stay as they are until `synchronize`.
    pub(super) fn start_upload(&mut self, address: u64, bytes: &Bytes) -> Result<(), DeviceError> {
        self.pinned_parts(bytes)
            .into_iter()
            .try_for_each(|part| self.upload(address + part.start as u64, &bytes[part]))
    }

    /// `bytes` must be neither used nor dropped until `synchronize`.
    pub(super) fn start_download(&mut self, address: u64, bytes: &mut Bytes) -> Result<(), DeviceError> {
        let start = bytes.as_mut_ptr();
        self.pinned_parts(bytes).into_iter().try_for_each(|part| {
            let (target, source) = (start.wrapping_add(part.start), address + part.start as u64);
            self.copy(
                Pointer::to_mut(target),
                Pointer::at(source),
                part.len(),
                CopyKind::ToHost,
            )
        })
    }

    /// The `len` bytes at `address`.
    pub(super) fn copy_of(&mut self, address: u64, len: usize) -> Result<Bytes, DeviceError> {
        let mut bytes = Bytes::for_transfer(len);
        let started = self.start_download(address, &mut bytes);
        started.and(self.synchronize()).map(|()| bytes)
    }

    fn copy(&mut self, dst: Pointer, src: Pointer, bytes: usize, kind: CopyKind) -> Result<(), DeviceError> {
        self.call(hipMemcpyAsync {
            dst,
            src,
            sizeBytes: bytes,
            kind,
            stream: self.stream,
        })
    }

    pub(super) fn duplicate(&mut self, target: u64, source: u64, bytes: usize) -> Result<(), DeviceError> {
        self.copy(Pointer::at(target), Pointer::at(source), bytes, CopyKind::OnDevice)
    }

    /// Both runtimes are done with pageable memory by the time this returns, and with pinned memory after `synchronize`.
    pub(super) fn upload(&mut self, address: u64, bytes: &[u8]) -> Result<(), DeviceError> {
        self.copy(
            Pointer::at(address),
            Pointer::to(bytes.as_ptr()),
            bytes.len(),
            CopyKind::ToDevice,
        )
    }

    pub(super) fn download(&mut self, address: u64, bytes: &mut [u8]) -> Result<(), DeviceError> {
        self.copy(
            Pointer::to_mut(bytes.as_mut_ptr()),
            Pointer::at(address),
            bytes.len(),
            CopyKind::ToHost,
        )?;
        self.synchronize()
    }

    pub(super) fn fill(&mut self, address: u64, byte: u8, bytes: usize) -> Result<(), DeviceError> {
        self.call(hipMemsetAsync {
            dst: Pointer::at(address),
            value: byte.into(),
            sizeBytes: bytes,
            stream: self.stream,
        })
    }

    /// An event that marks this point in the current stream.
    pub fn mark(&mut self) -> Result<Mark, DeviceError> {
        let event = self.create(hipEventCreate { event: Created })?;
        self.call(hipEventRecord {
            event,
            stream: self.stream,
        })
        .map(|()| Mark(event))
    }

    /// The device's own time from a `mark` to the end of the work queued since.
    pub fn seconds_since(&mut self, Mark(start): Mark) -> Result<f64, DeviceError> {
        let Mark(stop) = self.mark()?;
        self.synchronize()?;
        let milliseconds: f32 = self.query(|ms| hipEventElapsedTime { ms, start, stop })?;
        [start, stop]
            .into_iter()
            .try_for_each(|event| self.call(hipEventDestroy { event }))?;
        Ok(f64::from(milliseconds) / 1e3)
    }

    pub fn begin_capture(&mut self, mode: CaptureMode) -> Result<(), DeviceError> {
        self.call(hipStreamBeginCapture {
            stream: self.stream,
            mode,
        })
        .inspect_err(|_| self.replace_stream())
    }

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

pub struct Mark(Object);

pub struct Graph(Object);
