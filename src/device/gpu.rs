//! One opened device: calls through the table, memory, streams, and the library handles.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::api::runtime::*;
use super::api::{blas, sparse};
use super::backend::{Backend, BackendKind, Symbol, Unavailable, Vendor};
use super::call::{Arg, Bindings, Call};
use super::function::{Api, Function, Variant};
use super::param::{CREATED, Param};
use super::status::{Reply, Status};
use crate::data::options::PointerMode;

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

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct DeviceInfo {
    pub name: String,
    /// `gfx1100`, `sm_90`, or `cpu`.
    pub architecture: String,
    pub memory: u64,
    pub free_memory: u64,
    pub driver: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LibraryInfo {
    pub name: String,
    pub version: String,
    pub path: Option<PathBuf>,
}

/// A library handle, with what it was last set to.
#[derive(Clone, Copy)]
struct Handle {
    address: Arg,
    mode: PointerMode,
    stream: Arg,
}

/// The functions that manage one library's handle.
pub struct HandleFunctions {
    pub handle: Param,
    pub create: &'static Function,
    pub destroy: &'static Function,
    pub set_pointer_mode: (&'static Function, Param),
    pub set_stream: &'static Function,
}

impl HandleFunctions {
    /// `api` is one of the two libraries.
    pub fn of(api: Api) -> &'static Self {
        if api == Api::Blas { &blas::HANDLE_FUNCTIONS } else { &sparse::HANDLE_FUNCTIONS }
    }
}

pub struct Device {
    backend: Arc<dyn Backend>,
    index: usize,
    symbols: FxHashMap<(usize, Variant), Result<Symbol, Unavailable>>,
    handles: FxHashMap<Api, Handle>,
    own_stream: Option<Arg>,
    /// Streams whose capture failed. They and the handles on them are destroyed before the next case.
    invalid_streams: Vec<Arg>,
    /// Copies and library calls all go to this stream.
    stream: Arg,
    /// Memory that small buffers share from case to case.
    pub(super) pool: Option<super::buffers::Pool>,
    pub info: DeviceInfo,
}

impl Device {
    /// Good only for calls that need no GPU, such as the compiler's.
    pub fn unopened(backend: Arc<dyn Backend>, index: usize) -> Self {
        let (symbols, handles, invalid_streams, info) = Default::default();
        Self {
            backend,
            index,
            symbols,
            handles,
            own_stream: None,
            invalid_streams,
            stream: Arg::NULL,
            pool: None,
            info,
        }
    }

    pub fn open(backend: Arc<dyn Backend>, index: usize) -> Result<Self, DeviceError> {
        let mut device = Self::unopened(backend, index);
        let count: i32 = device.query(&GET_DEVICE_COUNT, INT_RESULT, &[])?;
        if index >= count as usize {
            return Err(DeviceError::Broken(format!("there is no device {index}: the runtime reports {count}")));
        }
        device.attach_thread()?;
        device.info = device.describe(index)?;
        Ok(device)
    }

    /// The same device with handles, a stream and a pool of its own, for use by another thread.
    pub fn sibling(&self) -> Result<Self, DeviceError> {
        Self::open(self.backend.clone(), self.index)
    }

    /// The runtime keeps a current device and a last error for each thread.
    pub fn attach_thread(&mut self) -> Result<(), DeviceError> {
        // A library may have ignored an error in an earlier case. Asking for it clears it.
        let _ = self.call(&GET_LAST_ERROR, &[]);
        self.call(&SET_DEVICE, &[(DEVICE, self.index.into())])
    }

    pub fn backend(&self) -> &dyn Backend {
        &*self.backend
    }

    pub fn symbol(&mut self, function: &'static Function, variant: Variant) -> Result<Symbol, Unavailable> {
        let key = (std::ptr::from_ref(function).addr(), variant);
        self.symbols.entry(key).or_insert_with(|| self.backend.resolve(function, variant)).clone()
    }

    /// A call that must succeed. Private to `device`, whose callers pass only pointers to their own live values.
    pub(super) fn call(&mut self, function: &'static Function, args: &[(Param, Arg)]) -> Result<(), DeviceError> {
        let symbol = self.symbol(function, Variant::PLAIN)?;
        let call = Call { function, variant: Variant::PLAIN, args: &Bindings::of(args) };
        // SAFETY: the symbol was just resolved, and every caller sizes its host memory as the function documents.
        let reply = unsafe { self.backend.invoke(symbol, &call) }?;
        if reply.is(Status::Success) { Ok(()) } else { Err(DeviceError::Refused { call: symbol.name, reply }) }
    }

    /// A call that returns a `T` through `result`.
    pub(super) fn query<T: Default>(
        &mut self,
        function: &'static Function,
        result: Param,
        args: &[(Param, Arg)],
    ) -> Result<T, DeviceError> {
        let mut value = T::default();
        self.call(function, &[args, &[(result, Arg::to_mut(&raw mut value))]].concat())?;
        Ok(value)
    }

    pub(super) fn create(&mut self, function: &'static Function, args: &[(Param, Arg)]) -> Result<Arg, DeviceError> {
        self.query(function, CREATED, args).map(Arg::Pointer)
    }

    fn describe(&mut self, index: usize) -> Result<DeviceInfo, DeviceError> {
        // Larger than any version's structure of properties.
        let mut properties = [0u64; 1024];
        let args = [(PROPERTIES, Arg::to_mut(&raw mut properties)), (DEVICE, index.into())];
        let layout = PROPERTY_LAYOUTS.iter().find(|(function, _)| self.symbol(function, Variant::PLAIN).is_ok());
        let (function, architecture_at) = layout.copied().unwrap_or(PROPERTY_LAYOUTS[0]);
        self.call(function, &args)?;
        let text_at = |offset: usize| c_text(&bytemuck::cast_slice(&properties)[offset..]);

        let architecture = if self.backend.kind() == BackendKind::Cuda {
            let mut attribute = |number: i64| {
                self.query::<i32>(
                    &DEVICE_GET_ATTRIBUTE,
                    INT_RESULT,
                    &[(ATTRIBUTE, number.into()), (DEVICE, index.into())],
                )
            };
            format!("sm_{}{}", attribute(CAPABILITY_MAJOR)?, attribute(CAPABILITY_MINOR)?)
        } else {
            text_at(architecture_at).split(':').next().unwrap_or_default().into()
        };
        let mut free_memory = 0u64;
        let memory = self.query(&MEM_GET_INFO, TOTAL, &[(FREE, Arg::to_mut(&raw mut free_memory))])?;
        let driver: i32 = self.query(&DRIVER_GET_VERSION, INT_RESULT, &[])?;
        Ok(DeviceInfo { name: text_at(0), architecture, memory, free_memory, driver: driver.to_string() })
    }

    /// Loads a library and creates its handle.
    pub fn describe_library(&mut self, api: Api) -> Result<LibraryInfo, DeviceError> {
        let (vendor, path) = self.backend.library(api)?;
        let (param, handle) = self.handle(api, PointerMode::Host)?;
        let (name, version) = match (api, vendor) {
            (Api::Blas, Vendor::Amd) => {
                let mut text = [0u8; 256];
                self.call(
                    &blas::GET_VERSION_STRING,
                    &[(TEXT, Arg::to_mut(&raw mut text)), (BYTES, text.len().into())],
                )?;
                ("rocBLAS", c_text(&text))
            }
            (Api::Blas, Vendor::Nvidia) => {
                ("cuBLAS", dotted(self.query(&blas::GET_VERSION, INT_RESULT, &[(param, handle)])?, 10_000))
            }
            _ => {
                let (name, major) = if vendor == Vendor::Amd { ("hipSPARSE", 100_000) } else { ("cuSPARSE", 1000) };
                (name, dotted(self.query(&sparse::GET_VERSION, INT_RESULT, &[(param, handle)])?, major))
            }
        };
        let name = if self.backend.kind() == BackendKind::Host { format!("built-in {name} API") } else { name.into() };
        Ok(LibraryInfo { name, version, path })
    }

    /// The library's handle, set to `mode` and to the current stream.
    pub fn handle(&mut self, api: Api, mode: PointerMode) -> Result<(Param, Arg), DeviceError> {
        let functions = HandleFunctions::of(api);
        let known = match self.handles.get(&api) {
            Some(&known) => known,
            None => Handle { address: self.create(functions.create, &[])?, mode: PointerMode::Host, stream: Arg::NULL },
        };
        let handle = (functions.handle, known.address);
        if known.mode != mode {
            self.call(functions.set_pointer_mode.0, &[handle, (functions.set_pointer_mode.1, mode.into())])?;
        }
        if known.stream != self.stream {
            self.call(functions.set_stream, &[handle, (STREAM, self.stream)])?;
        }
        self.handles.insert(api, Handle { mode, stream: self.stream, ..known });
        Ok(handle)
    }

    /// Chooses between the null stream and a non-blocking one of our own.
    pub fn use_own_stream(&mut self, own: bool) -> Result<(), DeviceError> {
        self.destroy_invalid_streams();
        if own && self.own_stream.is_none() {
            self.own_stream = Some(self.create_stream()?);
        }
        self.stream = self.own_stream.filter(|_| own).unwrap_or(Arg::NULL);
        Ok(())
    }

    /// A refusal is ignored: the case that did the damage has failed already, and the next is not to blame.
    fn destroy_invalid_streams(&mut self) {
        for stream in std::mem::take(&mut self.invalid_streams) {
            let bound: Vec<_> = self.handles.extract_if(|_, handle| handle.stream == stream).collect();
            for (api, handle) in bound {
                let _ =
                    self.call(HandleFunctions::of(api).destroy, &[(HandleFunctions::of(api).handle, handle.address)]);
            }
            let _ = self.call(&STREAM_DESTROY, &[(STREAM, stream)]);
        }
    }

    /// Up to ROCm 7.2, a stream whose capture failed refuses all later work.
    fn replace_stream(&mut self) {
        self.invalid_streams.extend(self.own_stream.take());
        // Failing that, the null stream serves to end this case, and the next one reports the refusal.
        self.own_stream = self.create_stream().ok();
        self.stream = self.own_stream.unwrap_or(Arg::NULL);
    }

    fn create_stream(&mut self) -> Result<Arg, DeviceError> {
        self.create(&STREAM_CREATE, &[(FLAGS, STREAM_NON_BLOCKING.into())])
    }

    pub fn stream(&self) -> Arg {
        self.stream
    }

    pub fn allocate(&mut self, bytes: usize) -> Result<u64, DeviceError> {
        self.query(&MALLOC, CREATED, &[(BYTES, bytes.into())])
    }

    pub fn free(&mut self, address: u64) -> Result<(), DeviceError> {
        self.call(&FREE_MEMORY, &[(TARGET, Arg::Pointer(address))])
    }

    fn copy(&mut self, target: Arg, source: Arg, bytes: usize, kind: CopyKind) -> Result<(), DeviceError> {
        let args = [
            (TARGET, target),
            (SOURCE, source),
            (BYTES, bytes.into()),
            (COPY_KIND, kind.into()),
            (STREAM, self.stream),
        ];
        self.call(&MEMCPY, &args)
    }

    /// Makes copies to and from `bytes` direct. They work without that too, so a refusal does not matter.
    pub(super) fn pin(&mut self, bytes: &'static mut [u8]) -> &'static mut [u8] {
        let _ = self.call(
            &PIN,
            &[(TARGET, Arg::to_mut(bytes.as_mut_ptr())), (BYTES, bytes.len().into()), (FLAGS, Arg::Int(0))],
        );
        bytes
    }

    pub fn duplicate(&mut self, target: u64, source: u64, bytes: usize) -> Result<(), DeviceError> {
        self.copy(Arg::Pointer(target), Arg::Pointer(source), bytes, CopyKind::OnDevice)
    }

    /// Both runtimes are done with pageable memory by the time this returns, and with pinned memory after `synchronize`.
    pub fn upload(&mut self, address: u64, bytes: &[u8]) -> Result<(), DeviceError> {
        self.copy(Arg::Pointer(address), Arg::to(bytes.as_ptr()), bytes.len(), CopyKind::ToDevice)
    }

    pub fn download(&mut self, address: u64, bytes: &mut [u8]) -> Result<(), DeviceError> {
        self.copy(Arg::to_mut(bytes.as_mut_ptr()), Arg::Pointer(address), bytes.len(), CopyKind::ToHost)?;
        self.synchronize()
    }

    pub fn fill(&mut self, address: u64, byte: u8, bytes: usize) -> Result<(), DeviceError> {
        let args = [
            (TARGET, Arg::Pointer(address)),
            (BYTE, Arg::Int(byte.into())),
            (BYTES, bytes.into()),
            (STREAM, self.stream),
        ];
        self.call(&MEMSET, &args)
    }

    /// Waits for the current stream only, as an application would.
    pub fn synchronize(&mut self) -> Result<(), DeviceError> {
        self.call(&STREAM_SYNCHRONIZE, &[(STREAM, self.stream)])
    }

    /// A fault leaves the context dead, and then this fails. The runtime's last error would not: it resets.
    pub fn check_alive(&mut self) -> Result<(), DeviceError> {
        self.call(&DEVICE_SYNCHRONIZE, &[])
    }

    /// An event that marks this point in the current stream.
    pub fn mark(&mut self) -> Result<Arg, DeviceError> {
        let event = self.create(&EVENT_CREATE, &[])?;
        self.call(&EVENT_RECORD, &[(EVENT, event), (STREAM, self.stream)]).map(|()| event)
    }

    /// The device's own time from a `mark` to the end of the work queued since.
    pub fn seconds_since(&mut self, start: Arg) -> Result<f64, DeviceError> {
        let end = self.mark()?;
        self.synchronize()?;
        let milliseconds: f32 = self.query(&EVENT_ELAPSED, MILLISECONDS, &[(EVENT, start), (LATER_EVENT, end)])?;
        [start, end].into_iter().try_for_each(|event| self.call(&EVENT_DESTROY, &[(EVENT, event)]))?;
        Ok(f64::from(milliseconds) / 1e3)
    }

    pub fn begin_capture(&mut self) -> Result<(), DeviceError> {
        self.call(&BEGIN_CAPTURE, &[(STREAM, self.stream), (CAPTURE_MODE, CAPTURE_GLOBAL.into())])
            .inspect_err(|_| self.replace_stream())
    }

    pub fn end_capture(&mut self) -> Result<Arg, DeviceError> {
        self.create(&END_CAPTURE, &[(STREAM, self.stream)]).inspect_err(|_| self.replace_stream())
    }

    /// Runs a captured graph once and destroys it.
    pub fn launch_graph(&mut self, graph: Arg) -> Result<(), DeviceError> {
        let executable = self.create(&GRAPH_INSTANTIATE, &[(GRAPH, graph), (GRAPH_FLAGS, Arg::Int(0))])?;
        self.call(&GRAPH_LAUNCH, &[(EXECUTABLE, executable), (STREAM, self.stream)])?;
        self.synchronize()?;
        self.call(&GRAPH_EXEC_DESTROY, &[(EXECUTABLE, executable)])?;
        self.call(&GRAPH_DESTROY, &[(GRAPH, graph)])
    }
}

pub(super) fn c_text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default()).into_owned()
}

/// A version that was packed as `major * major_unit + minor * 100 + patch`.
fn dotted(version: i32, major_unit: i32) -> String {
    format!("{}.{}.{}", version / major_unit, version % major_unit / 100, version % 100)
}
