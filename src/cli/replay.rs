//! Gives a `--from` replay the settings of the runs that it reads, wherever the user has not chosen others.

use std::collections::BTreeSet;

use super::args::{SetupArgs, SuiteArgs};
use super::program::Program;
use super::usage::Usage;
use crate::cases::plan::BUILT_IN_MARK;
use crate::cases::replay::{Log, RunSettings, SuiteChoice};
use crate::run::variables::{holds_a_path, is_steering};
use crate::suite::source::Input;
use crate::verdict::Tolerance;

/// Fills in `args` and the environment from the runs in `log`. Returns notes that say what was taken, or could not be.
///
/// It must be called before any thread is started.
pub fn restore_settings(program: &Program, args: &mut SetupArgs, log: &Log) -> Result<Vec<String>, Usage> {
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
        taken.extend(
            args.timeout
                .map(|timeout| format!("--timeout {}", timeout.as_secs_f64())),
        );
    }
    if args.matrices_dir.is_none()
        && std::env::var_os("HIPSPARSE_CLIENTS_MATRICES_DIR").is_none()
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
    Ok(notes)
}

/// The runs do not agree on a setting.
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

fn conflict(setting: &str) -> Usage {
    Usage::Refused(format!(
        "--from reads runs that differ in {setting}; replay them apart, or set it yourself"
    ))
}

/// Takes a run's suites if the user chose none and they are on this machine, since a case's data depend on its suite.
/// Returns the `--yaml` flags that this amounts to.
fn restore_suites(args: &mut SuiteArgs, run: SuiteChoice) -> Vec<String> {
    let has_own_choice = !args.yaml.is_empty() || args.embedded || args.beside_upstream;
    if has_own_choice || !run.yaml.iter().all(|path| path.is_file()) {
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
    // A log's records need no suite, so it is no obstacle that upstream's are not installed.
    let inputs = program.inputs(args).unwrap_or_else(|_| {
        args.embedded = true;
        Vec::new()
    });
    let mut names = log.mentions.iter().filter_map(|mention| mention.name.as_deref());
    if !names.any(|name| name.contains(BUILT_IN_MARK)) {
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

/// Sets the steering variables of `runs` that are not set here, and adds them to `taken`. Returns a note for each one
/// that is left as it is.
///
/// Only numbers are taken. A log may come from a stranger, and must not choose a file for a library to load or write.
fn restore_variables(runs: &[RunSettings], taken: &mut Vec<String>) -> Result<Vec<String>, Usage> {
    let assignments = runs
        .iter()
        .flat_map(|run| &run.variables)
        .filter(|(name, _)| is_steering(name));
    let mut notes = Vec::new();
    for (name, value) in BTreeSet::from_iter(assignments) {
        let is_a_number = !holds_a_path(name) && is_number(value);
        match std::env::var_os(name) {
            Some(here) if here == value.as_str() => {}
            None if is_a_number => {
                common(runs, |run| run.variables.get(name).cloned()).map_err(|Differs| conflict(name))?;
                // SAFETY: no other thread has been started, so nothing reads the environment meanwhile.
                unsafe { std::env::set_var(name, value) };
                taken.push(format!("{name}={value}"));
            }
            _ => notes.push(format!(
                "--from reads a run with {name}={value}, which is not set so here"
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
