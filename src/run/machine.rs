//! Chooses a backend and opens its device. Only a worker calls this.

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::device::backend::{Backend, BackendKind, Vendor};
use crate::device::function::Api;
use crate::device::gpu::{Device, DeviceError, DeviceInfo, LibraryInfo};
use crate::device::kernels::Probe;
use crate::device::libraries::sign_of_stack;
use crate::device::native::Native;
use crate::host::HostLibrary;
use crate::profile::Profiles;
use crate::suite::schema::Library;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Choice {
    /// `None` is `auto`.
    pub backend: Option<BackendKind>,
    /// Whether `auto` may take `host` on a machine with no sign of a GPU.
    pub may_fall_back: bool,
    /// Builds to test in place of the installed ones.
    pub paths: Vec<(Library, PathBuf)>,
    /// Only these are loaded.
    pub needed: Vec<Library>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Machine {
    pub backend: BackendKind,
    pub device: DeviceInfo,
    pub libraries: Vec<LibraryInfo>,
    pub probe: Option<Probe>,
}

impl Machine {
    pub fn profiles(&self) -> Profiles {
        Profiles::new(self.backend, &self.libraries, &self.device.architecture)
    }
}

fn api_of(library: Library) -> Api {
    if library == Library::Blas { Api::Blas } else { Api::Sparse }
}

impl Choice {
    /// An `Err` says why this machine cannot be used.
    pub fn open(&self, index: usize, probes: bool) -> Result<(Device, Machine), String> {
        let stacks = [(BackendKind::Hip, Vendor::Amd), (BackendKind::Cuda, Vendor::Nvidia)];
        let candidates: Vec<(BackendKind, String)> = match self.backend {
            Some(kind) => vec![(kind, String::new())],
            None => stacks
                .iter()
                .filter_map(|&(kind, vendor)| Some((kind, format!(" ({})", sign_of_stack(vendor)?))))
                .collect(),
        };
        let mut reasons = Vec::new();
        for (kind, sign) in &candidates {
            match self.open_backend(*kind, index, probes) {
                Ok(opened) => return Ok(opened),
                Err(error) => reasons.push(format!("the {kind} backend{sign} cannot be used: {error}")),
            }
        }
        if candidates.is_empty() && self.may_fall_back && self.paths.is_empty() {
            return self.open_backend(BackendKind::Host, index, probes).map_err(|error| error.to_string());
        }
        if candidates.is_empty() {
            reasons
                .push("no HIP or CUDA runtime was found; set ROCM_PATH or CUDA_PATH to the tree that holds it".into());
        }
        Err(reasons.join("\n"))
    }

    fn open_backend(&self, kind: BackendKind, index: usize, probes: bool) -> Result<(Device, Machine), DeviceError> {
        let paths = self.paths.iter().map(|(library, path)| (api_of(*library), path.clone())).collect();
        let backend: Arc<dyn Backend> = match kind {
            BackendKind::Hip => Arc::new(Native::new(Vendor::Amd, paths)),
            BackendKind::Cuda => Arc::new(Native::new(Vendor::Nvidia, paths)),
            BackendKind::Host => Arc::new(HostLibrary::default()),
        };
        let mut device = Device::open(backend, index)?;
        let probe = probes.then(|| device.probe()).transpose()?;
        let libraries =
            self.needed.iter().map(|&library| device.describe_library(api_of(library))).collect::<Result<_, _>>()?;
        let machine = Machine { backend: kind, device: device.info.clone(), libraries, probe };
        Ok((device, machine))
    }
}
