//! Queries the properties of a device, and the names and versions of its libraries.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::backend::BackendKind;
use super::ffi::c_text;
use super::runtime::{DeviceError, Runtime};
use crate::api::binding::{Binding, VersionQuery};
use crate::api::call::{Object, Pointer};
use crate::api::function::Variant;
use crate::api::runtime::{
    ARCHITECTURE_OFFSET, ARCHITECTURE_OFFSET_R0600, DeviceAttribute, GET_PROPERTIES_R0600, hipDeviceGetAttribute,
    hipDriverGetVersion, hipGetDeviceProperties, hipGetDevicePropertiesR0600,
};
use crate::suite::library::Library;

/// The properties of a device, as the journal records them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct DeviceInfo {
    pub name: String,
    /// The architecture, such as `gfx1100`, `sm_90` or `cpu`.
    pub architecture: String,
    /// The total memory in bytes.
    pub memory: u64,
    /// The memory in bytes that was free when the device was opened.
    pub free_memory: u64,
    /// What `hipDriverGetVersion` returns. Under HIP that is the runtime's own build number, and not a driver's.
    pub driver: String,
    /// The name and version of the GPU's kernel module, where the system tells them.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub kernel_driver: String,
}

/// A loaded library, as the journal records it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LibraryInfo {
    pub name: String,
    pub version: String,
    /// The file that was loaded. The CPU backend has none.
    pub path: Option<PathBuf>,
}

impl DeviceInfo {
    /// Returns the versions of the runtime and of the kernel driver, for a report.
    pub fn versions(&self) -> String {
        if self.kernel_driver.is_empty() {
            format!("runtime {}", self.driver)
        } else {
            format!("runtime {}, driver {}", self.driver, self.kernel_driver)
        }
    }

    pub(super) fn query(runtime: &mut Runtime) -> Result<Self, DeviceError> {
        let (name, architecture) = query_properties(runtime)?;
        let architecture = match runtime.backend().kind() {
            BackendKind::Cuda => query_compute_capability(runtime)?,
            // HIP appends features, as in `gfx90a:xnack-`.
            BackendKind::Hip | BackendKind::Host => architecture.split(':').next().unwrap_or_default().into(),
        };
        let memory = runtime.memory_info()?;
        // SAFETY: the function writes one `int`.
        let driver: i32 = unsafe { runtime.query(|version| hipDriverGetVersion { driverVersion: version }) }?;
        Ok(Self {
            name,
            architecture,
            memory: memory.total,
            free_memory: memory.free,
            driver: driver.to_string(),
            kernel_driver: kernel_driver(runtime.backend().kind()),
        })
    }
}

/// Returns the name and version of the vendor's Linux module, or nothing if it is not loaded.
fn kernel_driver(backend: BackendKind) -> String {
    let module = match backend {
        BackendKind::Hip => "amdgpu",
        BackendKind::Cuda => "nvidia",
        BackendKind::Host => return String::new(),
    };
    let directory = Path::new("/sys/module").join(module);
    if !directory.exists() {
        return String::new();
    }
    // A module that was built with the kernel has no version of its own.
    let version = fs::read_to_string(directory.join("version"))
        .or_else(|_| fs::read_to_string("/proc/sys/kernel/osrelease"))
        .unwrap_or_default();
    format!("{module} {}", version.trim())
}

/// Returns the device's name and its `gcnArchName`, which is meaningless under CUDA.
fn query_properties(runtime: &mut Runtime) -> Result<(String, String), DeviceError> {
    let mut properties = [0u64; 1024];
    let arguments = hipGetDeviceProperties {
        // SAFETY: the array is larger than any version's structure of properties, and outlives the call.
        prop: unsafe { Pointer::to_mut(&raw mut properties) },
        deviceId: runtime.index(),
    };
    let architecture_offset = if runtime.symbol(&GET_PROPERTIES_R0600, Variant::PLAIN).is_ok() {
        runtime.call(hipGetDevicePropertiesR0600(arguments))?;
        ARCHITECTURE_OFFSET_R0600
    } else {
        runtime.call(arguments)?;
        ARCHITECTURE_OFFSET
    };
    let bytes: &[u8] = bytemuck::cast_slice(&properties);
    Ok((c_text(bytes), c_text(&bytes[architecture_offset..])))
}

/// Returns the architecture of an NVIDIA GPU, such as `sm_90`.
fn query_compute_capability(runtime: &mut Runtime) -> Result<String, DeviceError> {
    let device = runtime.index();
    let mut attribute = |attr| -> Result<i32, DeviceError> {
        // SAFETY: the function writes one `int`.
        unsafe {
            runtime.query(|pi| hipDeviceGetAttribute {
                pi,
                attr,
                deviceId: device,
            })
        }
    };
    let major = attribute(DeviceAttribute::CapabilityMajor)?;
    let minor = attribute(DeviceAttribute::CapabilityMinor)?;
    Ok(format!("sm_{major}{minor}"))
}

impl LibraryInfo {
    /// Returns the binding that this library was loaded with, or `None` if a journal names one that we do not know.
    pub fn binding(&self) -> Option<&'static Binding> {
        Binding::named(&self.name)
    }

    /// Returns the family of routines that this library implements.
    pub fn family(&self) -> Library {
        self.binding().map_or(Library::Blas, |binding| binding.family)
    }

    pub(super) fn query(runtime: &mut Runtime, library: Library, handle: Object) -> Result<Self, DeviceError> {
        let (vendor, path) = runtime.backend().library(library.api())?;
        let binding = Binding::of(library, vendor);
        let name = match runtime.backend().kind() {
            BackendKind::Host => binding.cpu_backend_name.unwrap_or(binding.name),
            BackendKind::Hip | BackendKind::Cuda => binding.name,
        };
        Ok(Self {
            name: name.into(),
            version: query_version(runtime, binding.version_query, handle)?,
            path,
        })
    }
}

fn query_version(runtime: &mut Runtime, query: VersionQuery, handle: Object) -> Result<String, DeviceError> {
    match query {
        VersionQuery::Packed { call, major_unit } => {
            // SAFETY: a packed version is one `int`.
            let packed: i32 = unsafe { runtime.query(|version| call(handle, version)) }?;
            Ok(format!(
                "{}.{}.{}",
                packed / major_unit,
                packed % major_unit / 100,
                packed % 100
            ))
        }
        VersionQuery::Text(call) => {
            let mut text = [0u8; 256];
            // SAFETY: the call is given the buffer's length, and the buffer outlives it.
            let buffer = unsafe { Pointer::to_mut(&raw mut text) };
            runtime.call(call(buffer, text.len()))?;
            // rocBLAS ends its version with a dot and a commit, which a packaged build leaves empty.
            Ok(c_text(&text).trim_end_matches('.').into())
        }
    }
}
