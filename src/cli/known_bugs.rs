//! The `known-bugs` subcommand, which lists the loaded libraries' known bugs, or checks which are still present.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use super::args::{KnownBugsArgs, SetupArgs};
use super::error::{CliError, CommandResult};
use super::output::{print_error, print_lines};
use super::program::Program;
use super::setup::Setup;
use crate::cases::plan::Plan;
use crate::harness::{Instructions, Risk};
use crate::report::event::CaseId;
use crate::report::{Exit, counted};
use crate::run::examples::Examples;
use crate::run::trials::Trials;
use crate::run::{Job, Options, instructions_for, supervisor};
use crate::suite::suggestion;
use crate::verdict::expectations::LibraryExpectations;
use crate::verdict::judge::{BugStatus, KnownBugs};
use crate::verdict::rules::{KnownBug, Rules, Truth, Version, quoted};

pub fn known_bugs(program: &Program, args: &KnownBugsArgs) -> CommandResult {
    let setup_args = &args.run.setup;
    let Setup { plan, mut options, .. } = Setup::new(program, setup_args, setup_args.filter_or_all(), None)?;
    if let Some(runner) = &args.run.runner {
        options.settings.runner.clone_from(runner);
    }
    check_ids(&args.ids, options.rules)?;
    if plan.len() == 0 {
        return Err(CliError::invalid(
            "no case is selected, so there is no library to ask about",
        ));
    }
    let machine = match supervisor::inspect(&plan, &options) {
        Ok(machine) => machine,
        Err(reason) => {
            print_error(reason);
            return Ok(Exit::Machine);
        }
    };
    options.machine.backend = Some(machine.backend);
    let library_expectations = machine.library_expectations(options.rules, &options.settings.runner);

    let is_requested = |bug: &&KnownBug| args.ids.is_empty() || args.ids.contains(&bug.id);
    let mut bugs: Vec<&KnownBug> = library_expectations.bugs().filter(is_requested).collect();
    let mut scope = String::new();
    if selects_cases(setup_args) {
        let met = bugs_met_by_cases(&plan, &options, &library_expectations, &bugs);
        bugs.retain(|bug| met.contains(&bug.id));
        scope = format!(" met by {}", counted(plan.len(), "selected case"));
    }

    let libraries = library_titles(&options, &library_expectations);
    let count = counted(bugs.len(), "known bug");
    print_lines([format!(
        "{libraries} on {}: {count}{scope}",
        machine.device.architecture
    )])?;
    for id in &args.ids {
        if library_expectations.bugs().all(|bug| bug.id != *id) {
            print_lines([format!("{id} is not known for these versions on this GPU")])?;
        }
    }

    if args.check {
        let fixed = run_examples(bugs, &options, args)?;
        if let Some(path) = &args.write {
            write_rules(path, &fixed, &library_expectations)?;
        }
    } else {
        print_lines(bugs.into_iter().flat_map(describe))?;
    }
    Ok(Exit::Passed)
}

/// Checks that each of `ids` is a known bug in some version of some library.
fn check_ids(ids: &[String], rules: &Rules) -> Result<(), CliError> {
    let known = || rules.bugs().map(|bug| bug.id.as_str());
    if let Some(id) = ids.iter().find(|id| known().all(|known| known != *id)) {
        let hint = suggestion(id, known());
        return Err(CliError::invalid(format!("there is no known bug `{id}`{hint}")));
    }
    Ok(())
}

fn library_titles(options: &Options, library_expectations: &LibraryExpectations) -> String {
    let libraries = options.machine.needed.iter();
    let titles: Vec<&str> = libraries
        .map(|&library| library_expectations.of(library).title.as_str())
        .collect();
    titles.join(" and ")
}

/// Returns whether any flag chooses cases. If so, only the bugs that those cases meet are of interest.
fn selects_cases(args: &SetupArgs) -> bool {
    args.filter.is_some()
        || args.regex.is_some()
        || !args.matrix.is_empty()
        || !args.suites.yaml.is_empty()
        || !args.cases.from.is_empty()
        || !args.cases.functions.is_empty()
        || !args.cases.conditions.is_empty()
        || !args.cases.set.is_empty()
}

/// Returns the ids of those `bugs` whose conditions a selected case meets.
///
/// If that depends on a case's matrix, a dry run makes the matrix without calling the library.
fn bugs_met_by_cases(
    plan: &Plan,
    options: &Options,
    library_expectations: &LibraryExpectations,
    bugs: &[&KnownBug],
) -> BTreeSet<String> {
    let mut met = BTreeSet::new();
    let mut trials = Trials::new(plan, options, options.devices[0]);
    for index in 0..plan.len() {
        let case = plan.case(index);
        if case.unconditional_skip_reason().is_some() {
            continue;
        }
        let family = case.target.library;
        let mut needs_dry_run = false;
        for bug in bugs.iter().filter(|bug| bug.family == family) {
            match bug
                .scope
                .when
                .truth(&library_expectations.of(family).facts(&case.for_rules()))
            {
                Truth::True => {
                    met.insert(bug.id.clone());
                }
                Truth::Unknown => needs_dry_run |= !met.contains(&bug.id),
                Truth::False => {}
            }
        }
        if needs_dry_run {
            let instructions = Instructions {
                is_dry: true,
                ..instructions_for(&case, options, false)
            };
            if let Some(verdict) = trials.verdict(vec![Job::new(CaseId::first(index), instructions)]) {
                met.extend(verdict.bugs().cloned());
            }
        }
    }
    met
}

fn describe(bug: &KnownBug) -> Vec<String> {
    let versions = match bug.scope.library {
        Some(library) => format!("{library} {}", bug.scope.versions),
        None => bug.scope.versions.to_string(),
    };
    let mut lines = vec![
        String::new(),
        format!("{} ({versions}; {})", bug.id, bug.grade),
        format!("  {}", bug.reason),
    ];
    for symptom in &bug.symptoms {
        lines.push(format!("  symptom: {symptom}"));
    }
    if let Some(source) = &bug.source {
        lines.push(format!("  promise: {source}"));
    }
    if let Some(cause) = &bug.cause {
        lines.push(format!("  cause: {cause}"));
    }
    let workaround = bug.workaround.as_deref().unwrap_or("none is known");
    lines.push(format!("  workaround: {workaround}"));
    lines
}

/// Runs each bug's example and prints its status at once. Returns the bugs that are fixed.
fn run_examples(
    bugs: Vec<&'static KnownBug>,
    options: &Options,
    args: &KnownBugsArgs,
) -> Result<Vec<&'static KnownBug>, CliError> {
    let risk = if args.run.known_bugs == Some(KnownBugs::Run) {
        Risk::Any
    } else {
        Risk::None
    };
    let examples = Examples::of(bugs.clone())?;
    let mut runner = examples.runner(options, options.devices[0]);
    let mut fixed = Vec::new();
    for bug in bugs {
        let id = &bug.id;
        let line = match runner.status(bug, &risk) {
            BugStatus::Present => format!("present  {id}"),
            BugStatus::Fixed => {
                fixed.push(bug);
                format!("fixed    {id}")
            }
            BugStatus::Changed(how) => format!("changed  {id}: its example goes wrong in another way: {how}"),
            BugStatus::NotRun(reason) => format!("not run  {id}: {reason}"),
        };
        print_lines([line])?;
    }
    Ok(fixed)
}

/// Writes rules that end each of the `fixed` bugs at the loaded version of its library.
fn write_rules(path: &Path, fixed: &[&KnownBug], library_expectations: &LibraryExpectations) -> Result<(), CliError> {
    let mut text =
        String::from("# These known bugs are fixed: their examples pass. Pass this file to --rules.\nrules:\n");
    for bug in fixed {
        let id = quoted(&bug.id);
        text += &match library_expectations.of(bug.family).version {
            Version::NEWEST => format!(
                "- {{id: {id}, before: {}}}  # The library reports no version, so this ends the bug in all.\n",
                Version::ZERO
            ),
            version => format!("- {{id: {id}, before: {version}}}\n"),
        };
    }
    // An existing file is never replaced, since it may hold the user's own rules or those of an earlier check.
    let written = match File::create_new(path) {
        Ok(mut file) => file.write_all(text.as_bytes()),
        Err(_) if fs::read(path).is_ok_and(|existing| existing == text.as_bytes()) => Ok(()),
        Err(error) => Err(error),
    };
    let path = path.display();
    if let Err(error) = written {
        return Err(CliError::invalid(format!(
            "cannot write {path}: {error}; --write replaces no file, so name a new one"
        )));
    }
    print_lines([format!("{} written to {path}", counted(fixed.len(), "rule"))])
}
