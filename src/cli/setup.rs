//! From the flags and variables that all running commands share, to a plan and the options to run it with.

use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::args::{BackendArg, ExtentArgs, SetupArgs, SuiteArgs};
use super::cases::Chosen;
use super::program::Program;
use super::usage::Usage;
use super::{from, replay};
use crate::cases::plan::{Plan, Selection};
use crate::data::matrix_file;
use crate::device::backend::BackendKind;
use crate::harness::Settings;
use crate::os::{self, absolute};
use crate::report::event::{JOURNAL_VERSION, RunInfo};
use crate::run::Options;
use crate::run::machine::MachineRequest;
use crate::suite::expand::KNOWN_BUG;
use crate::suite::filter::Filter;
use crate::suite::schema::Library;
use crate::suite::source::Input;
use crate::verdict::judge::KnownBugs;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(600);

pub struct Setup {
    pub plan: Plan,
    pub options: Options,
    /// For a run of the whole plan, once.
    pub info: RunInfo,
    /// How the plan differs from what the filter selects.
    pub remarks: Vec<String>,
}

/// A variable that is set and not blank.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name)
        .ok()
        .map(|value| value.trim().to_owned())
        .filter(|value| !value.is_empty())
}

pub fn selection(program: &Program, args: &SuiteArgs, filter: Filter) -> Result<Selection, Usage> {
    Ok(Selection {
        inputs: program.inputs(args)?,
        include_directories: program.include_directories(args),
        filter,
        library: program.library(),
    })
}

/// A run of no cases, with what is known before any flag is read.
pub fn this_command() -> RunInfo {
    let host = sysinfo::System::host_name().unwrap_or_default();
    RunInfo {
        version: JOURNAL_VERSION,
        runner: host.clone(),
        host,
        repeats: 1,
        program: concat!("sparse-test ", env!("CARGO_PKG_VERSION")).into(),
        command: std::env::args_os()
            .map(|word| os::quote(&word.to_string_lossy()))
            .collect::<Vec<_>>()
            .join(" "),
        started: SystemTime::now()
            .duration_since(UNIX_EPOCH)
            .map_or(0.0, |time| time.as_secs_f64()),
        ..RunInfo::default()
    }
}

impl Setup {
    /// With an `extent`, the selected cases only choose the routines that `explore` draws cases of.
    pub fn new(program: &Program, args: &SetupArgs, filter: &str, extent: Option<ExtentArgs>) -> Result<Self, Usage> {
        let mut args = args.clone();
        let mut log = None;
        let mut restored = Vec::new();
        if !args.cases.from.is_empty() {
            let log = log.insert(from::read(&args.cases.from)?);
            restored = replay::restore_settings(program, &mut args, log)?;
        }
        let selection = selection(program, &args.suites, Filter::new(filter, args.regex.clone()))?;
        let Chosen {
            mut plan,
            seed,
            matrices,
            mut remarks,
            has_nothing_to_rerun,
        } = Chosen::new(&args, &selection, log.as_mut())?;
        remarks.extend(restored);
        if plan.has_sequences() && extent.is_none() {
            remarks.push("a case needs earlier ones, so all run in order, in the first shard, with one job".into());
            args.jobs = Some(1);
            args.device.truncate(1);
        }
        let args = &SetupArgs {
            seed: Some(seed),
            matrix: matrices,
            ..args
        };
        if let (true, Some(first)) = (args.suites.strict, super::notes::about_suites(&plan).first()) {
            return Err(Usage::Refused(format!("{first} (refused because of --strict)")));
        }
        let mut options = options(program, args, &plan)?;
        for run in log.iter().flat_map(|log| &log.settings) {
            options.settings.bench |= run.has_bench;
            if run.runs_known_bugs {
                options.known_bugs = KnownBugs::Run;
            }
        }
        extent
            .into_iter()
            .for_each(|extent| plan.draw(seed, extent.count.map(|count| count as usize)));
        let is_open_ended = plan.is_drawn() && extent.is_some_and(|extent| extent.time.is_some());
        let total = if is_open_ended { 0 } else { plan.len() };
        let name = |input: &Input| match input {
            Input::Embedded(_) | Input::Marked(_) => "built-in".into(),
            Input::File(_) | Input::Stdin | Input::Text { .. } => input.name(),
        };
        let mut suites: Vec<String> = selection.inputs.iter().map(name).collect();
        suites.extend(
            args.cases
                .from
                .iter()
                .map(|path| format!("from {}", from::name_of(path))),
        );
        suites.dedup();
        let info = RunInfo {
            selected: total,
            total,
            is_drawn: plan.is_drawn(),
            is_open_ended,
            has_nothing_to_rerun: has_nothing_to_rerun && extent.is_none(),
            selection: format!("{:016x}", plan.fingerprint),
            suites: if plan.is_drawn() {
                "none, as explore draws the cases".into()
            } else {
                suites.join(", ")
            },
            filter: filter.into(),
            given_matrices: args.matrix.iter().map(|path| path.display().to_string()).collect(),
            seed,
            tolerance: options.settings.tolerance,
            ..this_command()
        };
        Ok(Self {
            plan,
            options,
            info,
            remarks,
        })
    }
}

fn options(program: &Program, args: &SetupArgs, plan: &Plan) -> Result<Options, Usage> {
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
            paths.push((
                library,
                path.canonicalize()
                    .map_err(|error| format!("cannot use {}: {error}", path.display()))?,
            ));
        }
    }
    let loads_libraries = match backend {
        Some(BackendKind::Hip | BackendKind::Cuda) | None => true,
        Some(BackendKind::Host) => false,
    };
    if !loads_libraries && !paths.is_empty() {
        return Err(Usage::Refused(
            "--backend host tests the built-in library, so it cannot be given another to test".into(),
        ));
    }
    if let Some(directory) = args.matrices_dir.as_ref().filter(|directory| !directory.is_dir()) {
        return Err(Usage::Refused(format!(
            "--matrices-dir {}: there is no such directory",
            directory.display()
        )));
    }
    args.matrix
        .iter()
        .try_for_each(|path| matrix_file::read(path).map(drop))?;

    let is_needed = |library: &Library| (0..plan.len()).any(|index| plan.target_of(index).library == *library);
    let needed = Library::ALL.iter().copied().filter(is_needed).collect();
    let mut matrix_directories = program.matrix_directories(args.matrices_dir.as_deref());
    matrix_directories.extend(program.suite_directories(&args.suites));
    // A rule's example may have its matrix beside it too.
    matrix_directories.extend(
        args.rules
            .iter()
            .filter_map(|file| Some(std::path::absolute(file).ok()?.parent()?.to_owned())),
    );
    let (rules, rules_files) = super::rules::read(&args.rules)?;
    let settings = Settings {
        seed: args.seed.unwrap_or(0),
        tolerance: args.tolerance.unwrap_or_default(),
        matrix_directories,
        given_matrices: args.matrix.clone(),
        memory: memory()? / args.device.len() as u64,
        threads: (threads(args.jobs) / args.device.len()).clamp(1, crate::run::worker::max_threads()),
        bench: false,
        trace: false,
        rules_files,
        runner: this_command().runner,
    };
    let mut rerun_words = rerun_words(program, args);
    if rules.changes_verdicts {
        rerun_words.extend(args.rules.iter().flat_map(|path| ["--rules".into(), absolute(path)]));
    }
    Ok(Options {
        machine: MachineRequest {
            backend,
            may_fall_back: program.old_name.is_none(),
            paths,
            needed,
        },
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
        in_process: false,
        dump: None,
        rerun_words,
    })
}

fn threads(jobs: Option<u16>) -> usize {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    // OpenMP allows a list, for nested levels; CI has been seen to set 0.
    let allowance = variable("OMP_NUM_THREADS").and_then(|list| list.split(',').next()?.trim().parse().ok());
    jobs.map(usize::from)
        .unwrap_or_else(|| allowance.unwrap_or(cores).clamp(1, cores.min(crate::run::MAX_THREADS)))
}

fn memory() -> Result<u64, Usage> {
    const LIMIT: &str = "ROCBLAS_CLIENT_RAM_GB_LIMIT";
    let parse = |text: String| {
        text.parse::<f64>()
            .map_err(|_| format!("{LIMIT} is `{text}`, not a number of gigabytes"))
    };
    let limit = variable(LIMIT)
        .map(parse)
        .transpose()?
        .filter(|gigabytes| *gigabytes > 0.0);
    Ok(os::available_memory().min(limit.map_or(u64::MAX, |gigabytes| (gigabytes * f64::from(1 << 30)) as u64)))
}

/// Paths are absolute, so that the command works from any directory.
fn rerun_words(program: &Program, args: &SetupArgs) -> Vec<String> {
    let command = Path::new(&program.command);
    let mut words = vec![if command.components().count() > 1 {
        absolute(command)
    } else {
        program.command.clone()
    }];
    let mut push = |flag: &str, value: String| words.extend([flag.into(), value]);
    for input in program
        .inputs(&args.suites)
        .into_iter()
        .flatten()
        .filter(|_| !args.suites.yaml.is_empty())
    {
        match input {
            Input::File(path) => push("--yaml", absolute(&path)),
            Input::Stdin => push("--yaml", "-".into()),
            Input::Embedded(_) | Input::Marked(_) | Input::Text { .. } => {}
        }
    }
    args.suites
        .include
        .iter()
        .for_each(|directory| push("-I", absolute(directory)));
    let matrices = args
        .matrices_dir
        .clone()
        .or_else(|| variable("HIPSPARSE_CLIENTS_MATRICES_DIR").map(Into::into));
    let paths = [
        ("--matrices-dir", &matrices.filter(|directory| directory.is_dir())),
        ("--sparse-library", &args.sparse_library),
        ("--blas-library", &args.blas_library),
    ];
    paths
        .into_iter()
        .for_each(|(flag, path)| path.iter().for_each(|path| push(flag, absolute(path))));
    if args.device != [0] {
        push("--device", args.device[0].to_string());
    }
    if let Some(tolerance) = args.tolerance.filter(|&tolerance| tolerance != Default::default()) {
        push("--tolerance", tolerance.to_string());
    }
    if let Some(timeout) = args.timeout.filter(|&timeout| timeout != DEFAULT_TIMEOUT) {
        push("--timeout", timeout.as_secs_f64().to_string());
    }
    push("--seed", args.seed.unwrap_or(0).to_string());
    push("--shard", "0/1".into());
    words.extend(args.suites.embedded.then(|| "--embedded".into()));
    words.extend(args.suites.beside_upstream.then(|| "--beside-upstream".into()));
    words
}
