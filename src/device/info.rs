//! What a device and its libraries say of themselves.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::backend::BackendKind;
use super::runtime::{DeviceError, Runtime};
use crate::api::call::{Object, Pointer};
use crate::api::function::Variant;
use crate::api::runtime::{
    ARCHITECTURE_OFFSET, ARCHITECTURE_OFFSET_R0600, DeviceAttribute, GET_PROPERTIES_R0600, hipDeviceGetAttribute,
    hipDriverGetVersion, hipGetDeviceProperties, hipGetDevicePropertiesR0600, hipMemGetInfo,
};
use crate::api::vendor::Vendor;
use crate::api::{blas, sparse};
use crate::suite::library::Library;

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

impl DeviceInfo {
    pub(super) fn of(runtime: &mut Runtime) -> Result<Self, DeviceError> {
        // Larger than any version's structure of properties.
        let (mut properties, device) = ([0u64; 1024], runtime.index());
        let arguments = hipGetDeviceProperties {
            prop: Pointer::to_mut(&raw mut properties),
            deviceId: device,
        };
        let architecture_at = match runtime.symbol(&GET_PROPERTIES_R0600, Variant::PLAIN) {
            Ok(_) => runtime
                .call(hipGetDevicePropertiesR0600(arguments))
                .map(|()| ARCHITECTURE_OFFSET_R0600),
            Err(_) => runtime.call(arguments).map(|()| ARCHITECTURE_OFFSET),
        }?;
        let text_at = |offset: usize| c_text(&bytemuck::cast_slice(&properties)[offset..]);

        let architecture = match runtime.backend().kind() {
            BackendKind::Cuda => {
                let mut ask = |attr| {
                    runtime.query::<i32, _>(|pi| hipDeviceGetAttribute {
                        pi,
                        attr,
                        deviceId: device,
                    })
                };
                format!(
                    "sm_{}{}",
                    ask(DeviceAttribute::CapabilityMajor)?,
                    ask(DeviceAttribute::CapabilityMinor)?
                )
            }
            BackendKind::Hip | BackendKind::Host => {
                text_at(architecture_at).split(':').next().unwrap_or_default().into()
            }
        };
        let mut free_memory = 0u64;
        let memory = runtime.query(|total| hipMemGetInfo {
            free: Pointer::to_mut(&raw mut free_memory),
            total,
        })?;
        let driver: i32 = runtime.query(|version| hipDriverGetVersion { driverVersion: version })?;
        Ok(Self {
            name: text_at(0),
            architecture,
            memory,
            free_memory,
            driver: driver.to_string(),
        })
    }
}

impl LibraryInfo {
    /// Returns the family of routines that this library has.
    pub fn family(&self) -> Library {
        if self.name.contains("SPARSE") {
            Library::Sparse
        } else {
            Library::Blas
        }
    }

    pub(super) fn of(runtime: &mut Runtime, library: Library, handle: Object) -> Result<Self, DeviceError> {
        let (vendor, path) = runtime.backend().library(library.api())?;
        let sparse_version = |version| sparse::hipsparseGetVersion { handle, version };
        let (name, version) = match (library, vendor) {
            (Library::Sparse, Vendor::Amd) => ("hipSPARSE", dotted(runtime.query(sparse_version)?, 100_000)),
            (Library::Sparse, Vendor::Nvidia) => ("cuSPARSE", dotted(runtime.query(sparse_version)?, 1000)),
            (Library::Blas, Vendor::Amd) => {
                let mut text = [0u8; 256];
                runtime.call(blas::rocblas_get_version_string {
                    buf: Pointer::to_mut(&raw mut text),
                    len: text.len(),
                })?;
                ("rocBLAS", c_text(&text))
            }
            (Library::Blas, Vendor::Nvidia) => (
                "cuBLAS",
                dotted(
                    runtime.query(|version| blas::cublasGetVersion { handle, version })?,
                    10_000,
                ),
            ),
        };
        let name = match runtime.backend().kind() {
            BackendKind::Host => format!("built-in {name} API"),
            BackendKind::Hip | BackendKind::Cuda => name.into(),
        };
        // rocBLAS ends its version with a dot and a commit, which a packaged build leaves empty.
        Ok(Self {
            name,
            version: version.trim_end_matches('.').into(),
            path,
        })
    }
}

pub(super) fn c_text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default()).into_owned()
}

/// A version that was packed as `major * major_unit + minor * 100 + patch`.
fn dotted(version: i32, major_unit: i32) -> String {
    format!(
        "{}.{}.{}",
        version / major_unit,
        version % major_unit / 100,
        version % 100
    )
}
