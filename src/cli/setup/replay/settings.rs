//! Gives a `--from` replay the settings of the runs that it reads, wherever the user has not chosen others.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::cases::plan::BUILT_IN_SUFFIX;
use crate::cases::replay::{Log, RunSettings, SuiteChoice};
use crate::cli::args::{SetupArgs, SuiteArgs};
use crate::cli::environment::MATRICES_DIR_VARIABLE;
use crate::cli::error::CliError;
use crate::cli::program::Program;
use crate::run::Options;
use crate::run::variables::{holds_a_path, is_steering};
use crate::suite::source::Input;
use crate::verdict::Tolerance;
use crate::verdict::judge::KnownBugs;

/// Fills in `args` and the environment from the runs in `log`. Returns notes that say what was taken, or could not be.
///
/// This sets environment variables, so it must be called before any thread is started.
pub fn restore_settings(program: &Program, args: &mut SetupArgs, log: &Log) -> Result<Vec<String>, CliError> {
    let runs = &log.settings;
    let mut taken = Vec::new();
    if args.tolerance.is_none() {
        args.tolerance = common(runs, |run| run.tolerance).map_err(|Differs| conflict("--tolerance"))?;
        if let Some(tolerance) = args.tolerance.filter(|&tolerance| tolerance != Tolerance::default()) {
            taken.push(format!("--tolerance {tolerance}"));
        }
    }
    if args.timeout.is_none() {
        args.timeout = common(runs, |run| run.timeout)
            .map_err(|Differs| conflict("--timeout"))?
            .flatten();
        if let Some(timeout) = args.timeout {
            taken.push(format!("--timeout {}", timeout.as_secs_f64()));
        }
    }
    if args.matrices_dir.is_none()
        && std::env::var_os(MATRICES_DIR_VARIABLE).is_none()
        && let Ok(Some(Some(directory))) = common(runs, |run| run.matrices_dir.clone())
        && directory.is_dir()
    {
        taken.push(format!("--matrices-dir {}", directory.display()));
        args.matrices_dir = Some(directory);
    }
    if let Ok(Some(suites)) = common(runs, |run| run.suites.clone()) {
        taken.extend(restore_suites(&mut args.suites, suites));
    }
    complete_suites(program, &mut args.suites, log);

    let mut notes = restore_variables(runs, &mut taken)?;
    if !taken.is_empty() {
        notes.insert(
            0,
            format!("--from takes these from the run that it reads: {}", taken.join(", ")),
        );
    }
    if args.seed.is_none() {
        args.seed = seed_of(log)?;
    }
    if args.matrix.is_empty() {
        args.matrix = matrices_of(log)?;
    }
    Ok(notes)
}

/// Turns on `--bench` and `--known-bugs run` if any run in `log` had them.
pub fn restore_options(options: &mut Options, log: &Log) {
    for run in &log.settings {
        options.settings.bench |= run.has_bench;
        if run.runs_known_bugs {
            options.known_bugs = KnownBugs::Run;
        }
    }
}

fn seed_of(log: &Log) -> Result<Option<u64>, CliError> {
    let mut seeds = log.seeds.iter().copied();
    match (seeds.next(), seeds.next()) {
        (Some(first), Some(second)) => Err(CliError::invalid(format!(
            "--from reads runs with the seeds {first} and {second}; replay them apart, or choose one with --seed"
        ))),
        (seed, _) => Ok(seed),
    }
}

/// Returns the files that the runs in `log` were given with `--matrix`.
fn matrices_of(log: &Log) -> Result<Vec<PathBuf>, CliError> {
    if !log.matrices.is_empty() && log.on_matrices < log.mentions.len() {
        return Err(CliError::invalid(
            "--from reads runs with and without --matrix; replay them apart",
        ));
    }
    if let Some(path) = log.matrices.iter().find(|path| !path.exists()) {
        return Err(CliError::invalid(format!(
            "--from reads a run on {}, which is not here; give that matrix with --matrix",
            path.display()
        )));
    }
    Ok(log.matrices.clone())
}

/// The error for a setting on which the runs do not agree.
struct Differs;

/// Returns the value that all `runs` have for one setting, or `None` if there is no run.
fn common<T: PartialEq>(runs: &[RunSettings], setting: impl Fn(&RunSettings) -> T) -> Result<Option<T>, Differs> {
    let mut values = runs.iter().map(setting);
    let first = values.next();
    if values.all(|value| first.as_ref() == Some(&value)) {
        Ok(first)
    } else {
        Err(Differs)
    }
}

fn conflict(setting: &str) -> CliError {
    CliError::invalid(format!(
        "--from reads runs that differ in {setting}; replay them apart, or set it yourself"
    ))
}

/// Takes a run's suites if the user chose none and they are on this machine, since a case's data depend on its suite.
/// Returns the `--yaml` flags that this amounts to.
fn restore_suites(args: &mut SuiteArgs, run: SuiteChoice) -> Vec<String> {
    let has_user_choice = !args.yaml.is_empty() || args.embedded || args.beside_upstream;
    if has_user_choice || !run.yaml.iter().all(|path| path.is_file()) {
        return Vec::new();
    }
    args.yaml = run.yaml;
    args.include.extend(run.include);
    args.embedded = run.embedded;
    args.yaml
        .iter()
        .map(|path| format!("--yaml {}", path.display()))
        .collect()
}

/// Adds the built-in suites where the log names cases of theirs, or where there are no others.
fn complete_suites(program: &Program, args: &mut SuiteArgs, log: &Log) {
    let inputs = program.suite_inputs(args).unwrap_or_default();
    // A log's records need no suite, so it does not matter if upstream's suites are not installed.
    if inputs.is_empty() {
        args.embedded = true;
    }
    let mut names = log.mentions.iter().filter_map(|mention| mention.name.as_deref());
    if !names.any(|name| name.contains(BUILT_IN_SUFFIX)) {
        return;
    }
    if args.yaml.is_empty()
        && let [Input::File(installed)] = &inputs[..]
    {
        args.yaml.push(installed.clone());
    }
    args.embedded = !args.yaml.is_empty();
    args.beside_upstream = args.yaml.is_empty();
}

/// Sets each GPU library variable that `runs` had and this process lacks, and adds it to `taken`. Returns a note for
/// each one that is left as it is.
///
/// Only numbers are taken. A log may come from a stranger, and must not choose a file for a library to load or write.
fn restore_variables(runs: &[RunSettings], taken: &mut Vec<String>) -> Result<Vec<String>, CliError> {
    let assignments: BTreeSet<_> = runs
        .iter()
        .flat_map(|run| &run.variables)
        .filter(|(name, _)| is_steering(name))
        .collect();
    let mut notes = Vec::new();
    for (name, value) in assignments {
        let is_a_number = !holds_a_path(name) && is_number(value);
        match std::env::var_os(name) {
            Some(current) if current == value.as_str() => {}
            None if is_a_number => {
                common(runs, |run| run.variables.get(name).cloned()).map_err(|Differs| conflict(name))?;
                // SAFETY: no other thread has been started, so nothing reads the environment meanwhile.
                unsafe { std::env::set_var(name, value) };
                taken.push(format!("{name}={value}"));
            }
            _ => notes.push(format!(
                "--from reads a run with {name}={value}, which is not set to that here"
            )),
        }
    }
    Ok(notes)
}

/// Returns whether `text` is a decimal or hexadecimal integer.
fn is_number(text: &str) -> bool {
    match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).is_ok(),
        None => text.parse::<i64>().is_ok(),
    }
}
