//! Builds the supervisor's options from the flags and the environment.

use std::path::{Path, PathBuf};

use super::rerun;
use crate::api::blas::variables::LAYER;
use crate::cases::plan::Plan;
use crate::cli::args::{BackendArg, DEFAULT_TIMEOUT, SetupArgs};
use crate::cli::environment::{host_name, variable};
use crate::cli::error::{CliError, Context};
use crate::cli::program::Program;
use crate::data::matrix_file;
use crate::device::backend::BackendKind;
use crate::harness::Settings;
use crate::os;
use crate::run::Options;
use crate::run::machine::MachineRequest;
use crate::suite::expand::KNOWN_BUG;
use crate::suite::library::Library;
use crate::suite::source::Input;
use crate::verdict::judge::KnownBugs;
use crate::verdict::rules::{Rules, RulesFile};

/// Returns the options for a plain run of `plan`. Those that only the default command can set are left off.
pub fn build(
    program: &Program,
    args: &SetupArgs,
    plan: &Plan,
    rules: &'static Rules,
    rules_files: Vec<RulesFile>,
) -> Result<Options, CliError> {
    let machine = choose_machine(program, args, plan)?;
    check_matrices(args)?;
    // Each device has its own worker, and the workers share the host's memory and threads.
    let workers = args.device.len();
    let settings = Settings {
        seed: args.seed.unwrap_or(0),
        tolerance: args.tolerance.unwrap_or_default(),
        matrix_directories: matrix_directories(program, args),
        given_matrices: args.matrix.clone(),
        memory: memory_budget()? / workers as u64,
        threads: (thread_count(args.jobs) / workers).clamp(1, crate::run::worker::max_threads()),
        slots: args.slots.map_or_else(default_slots, usize::from),
        bench: false,
        trace: false,
        rules_files,
        runner: host_name(),
    };
    Ok(Options {
        machine,
        devices: args.device.clone(),
        settings,
        timeout: args.timeout.unwrap_or(DEFAULT_TIMEOUT),
        deadline: None,
        injections: Vec::new(),
        reruns: 0,
        rules,
        known_bugs: KnownBugs::Skip,
        asks_for_known_bugs: plan
            .filter
            .wanted
            .iter()
            .any(|pattern| pattern.text.contains(KNOWN_BUG)),
        fail_fast: false,
        stops_when_broken: false,
        in_process: false,
        dump: None,
        rerun_words: rerun::command_words(program, args, rules),
    })
}

/// Returns the backend and the libraries that the workers should load.
fn choose_machine(program: &Program, args: &SetupArgs, plan: &Plan) -> Result<MachineRequest, CliError> {
    let backend = match args.backend {
        BackendArg::Auto => None,
        BackendArg::Hip => Some(BackendKind::Hip),
        BackendArg::Cuda => Some(BackendKind::Cuda),
        BackendArg::Host => Some(BackendKind::Host),
    };
    let mut paths = Vec::new();
    for (library, path) in [
        (Library::Sparse, &args.sparse_library),
        (Library::Blas, &args.blas_library),
    ] {
        if let Some(path) = path {
            let path = path
                .canonicalize()
                .context(|| format!("cannot use {}", path.display()))?;
            paths.push((library, path));
        }
    }
    if args.backend == BackendArg::Host && !paths.is_empty() {
        return Err(CliError::invalid(
            "--backend host tests the built-in library, so it cannot be given another to test",
        ));
    }
    let is_needed = |library: &Library| (0..plan.len()).any(|index| plan.target_of(index).library == *library);
    Ok(MachineRequest {
        backend,
        may_fall_back: program.upstream.is_none(),
        paths,
        needed: Library::ALL.iter().copied().filter(is_needed).collect(),
    })
}

/// Checks that `--matrices-dir` exists, and that each file of `--matrix` can be read.
fn check_matrices(args: &SetupArgs) -> Result<(), CliError> {
    if let Some(directory) = &args.matrices_dir
        && !directory.is_dir()
    {
        return Err(CliError::invalid(format!(
            "--matrices-dir {}: there is no such directory",
            directory.display()
        )));
    }
    for path in &args.matrix {
        matrix_file::read(path)?;
    }
    Ok(())
}

/// Returns the directories in which matrices are looked for. A suite or a rules file may have its matrices beside it.
fn matrix_directories(program: &Program, args: &SetupArgs) -> Vec<PathBuf> {
    let parent_of = |file: &Path| Some(std::path::absolute(file).ok()?.parent()?.to_owned());
    let mut beside_suites = Vec::new();
    for input in program.yaml_inputs(&args.suites) {
        if let Input::File(path) = input
            && let Some(directory) = parent_of(&path)
        {
            beside_suites.push(directory);
        }
    }
    beside_suites.dedup();

    let mut directories = program.matrix_directories(args.matrices_dir.as_deref());
    directories.extend(beside_suites);
    directories.extend(args.rules.iter().filter_map(|file| parent_of(file)));
    directories
}

/// Returns the number of CPU threads for the whole run: `--jobs`, or else `OMP_NUM_THREADS`, or else all cores.
fn thread_count(jobs: Option<u16>) -> usize {
    if let Some(jobs) = jobs {
        return jobs.into();
    }
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    // OpenMP allows a list, with one number for each level of nesting. Some CI jobs set 0.
    let requested = variable("OMP_NUM_THREADS").and_then(|list| list.split(',').next()?.trim().parse().ok());
    requested.unwrap_or(cores).clamp(1, cores.min(crate::run::MAX_THREADS))
}

/// Returns the number of cases that may use a device at once, when `--slots` does not say.
fn default_slots() -> usize {
    const SLOTS: usize = 4;
    // A library's log would mix the calls of several cases.
    if is_library_logging() { 1 } else { SLOTS }
}

/// Returns whether a variable asks rocBLAS or rocSPARSE to log its calls.
pub fn is_library_logging() -> bool {
    [LAYER, "ROCSPARSE_LAYER"]
        .into_iter()
        .any(|name| os::integer_variable(name) != 0)
}

/// Returns the bytes of host memory that the whole run may use.
fn memory_budget() -> Result<u64, CliError> {
    const LIMIT_VARIABLE: &str = "ROCBLAS_CLIENT_RAM_GB_LIMIT";
    let available = os::available_memory();
    let Some(text) = variable(LIMIT_VARIABLE) else {
        return Ok(available);
    };
    match text.parse::<f64>() {
        Ok(gigabytes) if gigabytes > 0.0 => Ok(available.min((gigabytes * f64::from(1 << 30)) as u64)),
        Ok(_) => Ok(available),
        Err(_) => Err(CliError::invalid(format!(
            "{LIMIT_VARIABLE} is `{text}`, not a number of gigabytes"
        ))),
    }
}
