//! Names the likely causes of what `doctor` found. Each says what to do about it.

use std::fs::File;
use std::io::ErrorKind;

use super::checkup::{Checkup, LibraryTotals};
use super::kernel_files::KernelFiles;
use crate::api::vendor::Vendor;
use crate::cli::environment::variable;
use crate::cli::setup::Setup;
use crate::device::backend::BackendKind;
use crate::device::info::LibraryInfo;
use crate::device::libraries::detect_stack;
use crate::report::{abbreviated_list, counted};
use crate::run::machine::Machine;
use crate::run::supervisor;
use crate::suite::library::Library;

/// The variable that makes ROCm take a GPU for another model.
const OVERRIDE_VARIABLE: &str = "HSA_OVERRIDE_GFX_VERSION";
/// The variables that hide devices from a runtime.
const VISIBILITY_VARIABLES: [&str; 3] = ["HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"];
/// The number of failed calls from which it means something that they outnumber the right results.
const MIN_BROKEN_CASES: usize = 5;

/// Returns the likely causes of a worker's failure to open the machine.
pub fn of_unusable_machine(setup: &Setup) -> Vec<String> {
    let mut without_libraries = setup.options.clone();
    without_libraries.machine.needed.clear();
    without_libraries.machine.paths.clear();
    without_libraries.machine.may_fall_back = false;
    if supervisor::inspect(&setup.plan, &without_libraries).is_ok() {
        return vec![
            "the GPU works, but a library is not installed, or belongs to another release than the runtime. Install \
             it, or name its file with --sparse-library or --blas-library."
                .into(),
        ];
    }

    let mut causes = Vec::new();
    let is_amd = match setup.options.machine.backend {
        Some(backend) => backend == BackendKind::Hip,
        None => detect_stack(Vendor::Amd).is_some(),
    };
    if is_amd && cfg!(target_os = "linux") {
        causes.extend(problem_with_amd_driver());
    }
    for name in VISIBILITY_VARIABLES {
        if let Some(value) = std::env::var_os(name) {
            causes.push(format!(
                "{name} is `{}`, which may hide the GPU. Unset it.",
                value.display()
            ));
        }
    }
    causes.extend(about_override());
    causes
}

fn problem_with_amd_driver() -> Option<String> {
    const NODE: &str = "/dev/kfd";
    let error = File::options().read(true).write(true).open(NODE).err()?;
    Some(match error.kind() {
        ErrorKind::NotFound => format!(
            "{NODE} does not exist. Load the amdgpu driver; in a container, pass --device {NODE} --device /dev/dri."
        ),
        ErrorKind::PermissionDenied => {
            format!("this user may not open {NODE}. Join the group that owns it, usually render, and log in again.")
        }
        _ => format!("{NODE} cannot be opened: {error}. Look for amdgpu in the kernel's log."),
    })
}

fn about_override() -> Option<String> {
    let value = variable(OVERRIDE_VARIABLE)?;
    Some(format!(
        "{OVERRIDE_VARIABLE} is {value}, so the kernels may be those of another GPU. Try without it."
    ))
}

/// Returns the likely causes of the faults of a machine that could be opened.
pub fn of_faults(machine: &Machine, checkup: &Checkup, kernel_files: Option<&KernelFiles>) -> Vec<String> {
    let mut causes = Vec::new();
    let no_cases = LibraryTotals::default();
    for library in &machine.libraries {
        let totals = checkup.libraries.get(&library.family()).unwrap_or(&no_cases);
        if !totals.lost_symbols.is_empty() {
            causes.push(format!(
                "{} {} should export {}, so its file is damaged or not a release's. Reinstall it.",
                library.name,
                library.version,
                abbreviated_list(&totals.lost_symbols, 2)
            ));
        }
        let files = kernel_files.filter(|_| library.family() == Library::Blas);
        let problem_with_files = files.and_then(|files| files.problem(totals.has_broken_tensile));
        causes.extend(problem_with_files.or_else(|| of_library(library, totals, machine)));
    }
    if machine.backend == BackendKind::Hip {
        causes.extend(about_override());
    }
    causes
}

/// Tells from the way in which a library's cases failed what is wrong with it.
fn of_library(library: &LibraryInfo, totals: &LibraryTotals, machine: &Machine) -> Option<String> {
    let LibraryInfo { name, version, .. } = library;
    let architecture = &machine.device.architecture;
    if totals.broken >= MIN_BROKEN_CASES && totals.broken + totals.wrong > totals.computed {
        return Some(format!(
            "most calls fail, so {name} {version} probably has no kernels for {architecture}. Install a build for \
             this GPU."
        ));
    }
    let what = match (totals.wrong, totals.broken) {
        (0, 0) => return None,
        (0, broken) => format!("fails or crashes in {}", counted(broken, "case")),
        (wrong, _) => format!("computes wrong results in {}", counted(wrong, "case")),
    };
    Some(format!(
        "{name} {version} {what}: a bug in this build, or a faulty GPU. For a C program to report or to try on \
         another GPU, put `shrink` after the program in a rerun command."
    ))
}
