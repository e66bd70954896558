//! One opened device, with all that its cases share.

use std::sync::Arc;

use super::backend::Backend;
use super::buffers::{LateWrite, Pool};
use super::handles::SharedHandles;
use super::info::{DeviceInfo, LibraryInfo};
use super::runtime::{DeviceError, Runtime};
use crate::api::runtime::hipGetDeviceCount;
use crate::data::options::PointerMode;
use crate::suite::library::Library;

pub struct Device {
    pub runtime: Runtime,
    pub info: DeviceInfo,
    pub(super) handles: SharedHandles,
    /// Memory that small buffers share from case to case.
    pub(super) pool: Option<Pool>,
}

impl Device {
    pub fn open(backend: Arc<dyn Backend>, index: usize) -> Result<Self, DeviceError> {
        let mut runtime = Runtime::new(backend, index);
        let count: i32 = runtime.query(|count| hipGetDeviceCount { count })?;
        if index >= count as usize {
            return Err(DeviceError::Broken(format!(
                "there is no device {index}: the runtime reports {count}"
            )));
        }
        runtime.attach_thread()?;
        Ok(Self {
            info: DeviceInfo::of(&mut runtime)?,
            runtime,
            handles: SharedHandles::default(),
            pool: None,
        })
    }

    /// The same device with handles, a stream and a pool of its own, for use by another thread.
    pub fn sibling(&self) -> Result<Self, DeviceError> {
        Self::open(self.runtime.backend().clone(), self.runtime.index())
    }

    /// Looks for a stray store that no session has found yet. Call it after the last case.
    pub fn find_late_write(&mut self) -> Result<Option<LateWrite>, DeviceError> {
        let Some(pool) = &mut self.pool else { return Ok(None) };
        self.runtime.attach_thread()?;
        pool.finish(&mut self.runtime)
    }

    /// Loads a library and creates its handle.
    pub fn describe_library(&mut self, library: Library) -> Result<LibraryInfo, DeviceError> {
        let handle = self.handles.get(&mut self.runtime, library, PointerMode::Host)?;
        LibraryInfo::of(&mut self.runtime, library, handle)
    }
}
