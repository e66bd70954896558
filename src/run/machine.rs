//! Chooses a backend and opens its device. This loads GPU libraries, so only a worker or `--in-process` may do it.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::api::vendor::Vendor;
use crate::cpu_backend::CpuBackend;
use crate::device::backend::{Backend, BackendKind};
use crate::device::gpu::Device;
use crate::device::info::{DeviceInfo, LibraryInfo};
use crate::device::kernels::{self, Probe};
use crate::device::libraries::detect_stack;
use crate::device::native::Native;
use crate::device::runtime::DeviceError;
use crate::suite::library::Library;
use crate::verdict::expectations::{Installation, LibraryExpectations};
use crate::verdict::rules::Rules;

/// The backend and libraries that a worker is asked to open.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MachineRequest {
    /// The backend to use, or `None` for `auto`.
    pub backend: Option<BackendKind>,
    /// True if `auto` may use `host` on a machine with no sign of a GPU.
    pub may_fall_back: bool,
    /// The builds to test in place of the installed ones.
    pub paths: Vec<(Library, PathBuf)>,
    /// The libraries to load.
    pub needed: Vec<Library>,
}

/// The device and libraries that a worker found when it started.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Machine {
    pub backend: BackendKind,
    pub device: DeviceInfo,
    /// The loaded libraries, in the order in which they were requested.
    pub libraries: Vec<LibraryInfo>,
    /// The files of those libraries, and of the ones that do their work.
    pub library_files: Vec<PathBuf>,
    /// The result of the health check, if one was asked for.
    pub probe: Option<Probe>,
}

/// The choice of whether to check the device's health, by running a kernel, before any case.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Probing {
    First,
    Never,
}

/// An open device, and its description.
pub struct Opened {
    pub device: Device,
    pub machine: Machine,
}

/// The reason why this machine cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum MachineError {
    #[error("no HIP or CUDA runtime was found; set ROCM_PATH or CUDA_PATH to the tree that holds it")]
    NoRuntime,
    /// No backend could be opened. There is one line for each that was tried.
    #[error("{}", .0.join("\n"))]
    Backends(Vec<String>),
    #[error(transparent)]
    Host(DeviceError),
}

impl Machine {
    /// Returns what `rules` expect of this machine's libraries. `runner` is its label.
    pub fn library_expectations(&self, rules: &'static Rules, runner: &str) -> LibraryExpectations {
        LibraryExpectations::new(
            rules,
            Installation {
                backend: self.backend,
                libraries: &self.libraries,
                device: &self.device,
                runner,
            },
        )
    }
}

impl MachineRequest {
    /// Opens the device with this `index`. For `auto`, it tries each backend of which the machine shows some sign.
    pub fn open(&self, index: usize, probing: Probing) -> Result<Opened, MachineError> {
        let stacks = [(BackendKind::Hip, Vendor::Amd), (BackendKind::Cuda, Vendor::Nvidia)];
        let candidates: Vec<(BackendKind, String)> = match self.backend {
            Some(kind) => vec![(kind, String::new())],
            None => stacks
                .iter()
                .filter_map(|&(kind, vendor)| Some((kind, format!(" ({})", detect_stack(vendor)?))))
                .collect(),
        };
        let mut reasons = Vec::new();
        for (kind, sign) in &candidates {
            match self.open_backend(*kind, index, probing) {
                Ok(opened) => return Ok(opened),
                Err(error) => reasons.push(format!("the {kind} backend{sign} cannot be used: {error}")),
            }
        }
        if candidates.is_empty() && self.may_fall_back && self.paths.is_empty() {
            return self
                .open_backend(BackendKind::Host, index, probing)
                .map_err(MachineError::Host);
        }
        Err(if candidates.is_empty() {
            MachineError::NoRuntime
        } else {
            MachineError::Backends(reasons)
        })
    }

    fn open_backend(&self, kind: BackendKind, index: usize, probing: Probing) -> Result<Opened, DeviceError> {
        let paths = self
            .paths
            .iter()
            .map(|(library, path)| (library.api(), path.clone()))
            .collect();
        let backend: Arc<dyn Backend> = match kind {
            BackendKind::Hip => Arc::new(Native::new(Vendor::Amd, paths)),
            BackendKind::Cuda => Arc::new(Native::new(Vendor::Nvidia, paths)),
            BackendKind::Host => Arc::new(CpuBackend::default()),
        };
        let mut device = Device::open(backend, index)?;
        let probe = match probing {
            Probing::First => Some(kernels::probe(&mut device)?),
            Probing::Never => None,
        };
        let libraries: Vec<LibraryInfo> = self
            .needed
            .iter()
            .map(|&library| device.describe_library(library))
            .collect::<Result<_, _>>()?;
        let machine = Machine {
            backend: kind,
            device: device.info.clone(),
            library_files: library_files(&libraries, &self.paths),
            libraries,
            probe,
        };
        Ok(Opened { device, machine })
    }
}

/// Returns the files whose contents decide the results: the libraries under test, and those that do their work.
///
/// hipSPARSE is a thin layer over rocSPARSE, and rocBLAS hands work to hipBLASLt. The driver counts as part of the
/// machine. A `given` file may replace only some functions of another, so both are listed.
fn library_files(libraries: &[LibraryInfo], given: &[(Library, PathBuf)]) -> Vec<PathBuf> {
    const PARTS_OF_NAMES: [&str; 4] = ["sparse", "blas", "amdhip", "cudart"];
    let does_work = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        PARTS_OF_NAMES.iter().any(|part| name.contains(part)) && !name.ends_with(".exe")
    };
    let under_test = libraries
        .iter()
        .filter_map(|library| library.path.clone())
        .chain(given.iter().map(|(_, path)| path.clone()));
    let files = under_test.chain(crate::os::loaded_libraries().into_iter().filter(does_work));
    let distinct: BTreeSet<PathBuf> = files.filter_map(|path| path.canonicalize().ok()).collect();
    distinct.into_iter().collect()
}
