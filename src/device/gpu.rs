//! An open device, and the state that its cases share.

use std::sync::Arc;

use super::backend::Backend;
use super::buffers::{LateWrite, Pools};
use super::handles::SharedHandles;
use super::info::{DeviceInfo, LibraryInfo};
use super::runtime::{DeviceError, Runtime};
use crate::data::options::PointerMode;
use crate::suite::library::Library;

/// One GPU, or one device of the CPU backend, with its library handles and its buffer pool.
pub struct Device {
    pub runtime: Runtime,
    pub info: DeviceInfo,
    pub(super) handles: SharedHandles,
    /// The memory that buffers reuse from case to case.
    pub(super) pools: Pools,
}

impl Device {
    /// Makes device `index` current on this thread, and queries its properties.
    pub fn open(backend: Arc<dyn Backend>, index: usize) -> Result<Self, DeviceError> {
        let mut runtime = Runtime::new(backend, index);
        let count = runtime.device_count()?;
        if index >= count {
            return Err(DeviceError::Broken(format!(
                "there is no device {index}: the runtime reports {count}"
            )));
        }
        runtime.attach_thread()?;
        Ok(Self {
            info: DeviceInfo::query(&mut runtime)?,
            runtime,
            handles: SharedHandles::default(),
            pools: Pools::default(),
        })
    }

    /// Opens the same device again for another thread, with separate handles, stream and pool.
    pub fn sibling(&self) -> Result<Self, DeviceError> {
        let mut runtime = Runtime::new(self.runtime.backend().clone(), self.runtime.index());
        runtime.attach_thread()?;
        Ok(Self {
            runtime,
            info: self.info.clone(),
            handles: SharedHandles::default(),
            pools: self.pools.sibling(),
        })
    }

    /// Opens a sibling whose copies overlap with the library's work for other cases.
    pub fn sibling_with_copy_stream(&self) -> Result<Self, DeviceError> {
        let mut sibling = self.sibling()?;
        sibling.runtime.add_copy_stream()?;
        Ok(sibling)
    }

    /// Looks for a stray store that no session has found yet. Call it after the last case.
    pub fn find_late_write(&mut self) -> Result<Option<LateWrite>, DeviceError> {
        self.runtime.attach_thread()?;
        self.pools.find_late_write(&mut self.runtime)
    }

    /// Loads a library, creates its handle, and returns its name, version and file.
    pub fn describe_library(&mut self, library: Library) -> Result<LibraryInfo, DeviceError> {
        let handle = self.handles.get(&mut self.runtime, library, PointerMode::Host)?;
        LibraryInfo::query(&mut self.runtime, library, handle)
    }
}
