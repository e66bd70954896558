//! `known-bugs`: lists the known bugs of the loaded libraries, or runs their examples to see which are still there.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;

use super::args::{KnownBugsArgs, SetupArgs};
use super::output::print_inert;
use super::program::Program;
use super::setup::Setup;
use super::usage::{CommandResult, Usage};
use crate::cases::plan::Plan;
use crate::harness::{Instructions, Risk};
use crate::report::counted;
use crate::report::event::CaseId;
use crate::report::markup::inert;
use crate::report::tally::Exit;
use crate::run::examples::Examples;
use crate::run::trials::Trials;
use crate::run::{Job, Options, instructions_for, supervisor};
use crate::suite::suggestion;
use crate::verdict::expectations::LibraryExpectations;
use crate::verdict::judge::{BugStatus, KnownBugs};
use crate::verdict::rules::{KnownBug, Truth, Version, quoted};

pub fn known_bugs(program: &Program, args: &KnownBugsArgs) -> CommandResult {
    let setup = &args.run.setup;
    let Setup { plan, mut options, .. } = Setup::new(program, setup, setup.filter.as_deref().unwrap_or("*"), None)?;
    if let Some(runner) = &args.run.runner {
        options.settings.runner.clone_from(runner);
    }
    let all_ids = || options.rules.bugs.iter().map(|bug| bug.id.as_str());
    if let Some(id) = args.ids.iter().find(|&id| all_ids().all(|known| known != id)) {
        return Err(Usage::Refused(format!(
            "there is no known bug `{id}`{}",
            suggestion(id, all_ids())
        )));
    }
    if plan.len() == 0 {
        return Err(Usage::Refused(
            "no case is selected, so there is no library to ask about".into(),
        ));
    }
    let machine = match supervisor::inspect(&plan, &options) {
        Ok(machine) => machine,
        Err(reason) => {
            let _ = writeln!(io::stderr(), "error: {}", inert(&reason.to_string()));
            return Ok(Exit::Machine);
        }
    };
    options.machine.backend = Some(machine.backend);
    let library_expectations = machine.library_expectations(options.rules, &options.settings.runner);

    let mut bugs: Vec<&KnownBug> = library_expectations.bugs().collect();
    let elsewhere: Vec<&String> = args
        .ids
        .iter()
        .filter(|&id| bugs.iter().all(|bug| bug.id != *id))
        .collect();
    bugs.retain(|bug| args.ids.is_empty() || args.ids.contains(&bug.id));
    let mut heading = counted(bugs.len(), "known bug");
    if selects_cases(setup) {
        let met = bugs_met(&plan, &options, &library_expectations, &bugs);
        bugs.retain(|bug| met.contains(&bug.id));
        heading = format!(
            "{} met by {}",
            counted(bugs.len(), "known bug"),
            counted(plan.len(), "selected case")
        );
    }
    let titles: Vec<&str> = options
        .machine
        .needed
        .iter()
        .map(|&library| library_expectations.of(library).title.as_str())
        .collect();
    print_inert(|out| {
        writeln!(
            out,
            "{} on {}: {heading}",
            titles.join(" and "),
            machine.device.architecture
        )?;
        elsewhere
            .iter()
            .try_for_each(|id| writeln!(out, "{id} is not known for these versions on this GPU"))
    })?;

    if args.check {
        let risk = if args.run.known_bugs == Some(KnownBugs::Run) {
            Risk::Any
        } else {
            Risk::None
        };
        let fixed = check(bugs, &options, &risk)?;
        if let Some(path) = &args.write {
            write_rules(path, &fixed, &library_expectations)?;
        }
    } else {
        print_inert(|out| bugs.iter().try_for_each(|bug| describe(out, bug)))?;
    }
    Ok(Exit::Passed)
}

fn selects_cases(args: &SetupArgs) -> bool {
    let lists = [
        args.suites.yaml.len(),
        args.cases.from.len(),
        args.cases.conditions.len(),
        args.cases.set.len(),
    ];
    args.filter.is_some() || args.regex.is_some() || !args.matrix.is_empty() || lists.iter().any(|&length| length > 0)
}

/// Returns the ids of those `bugs` whose conditions a selected case meets. Where that depends on a case's matrix, a
/// dry run makes the matrix, and calls no library.
fn bugs_met(
    plan: &Plan,
    options: &Options,
    library_expectations: &LibraryExpectations,
    bugs: &[&KnownBug],
) -> BTreeSet<String> {
    let mut met = BTreeSet::new();
    let mut trials = Trials::new(plan, options, options.devices[0]);
    for index in 0..plan.len() {
        let case = plan.case(index);
        let family = case.target.library;
        let mut is_open = false;
        for bug in bugs
            .iter()
            .filter(|bug| bug.family == family && case.never_runs().is_none())
        {
            match bug
                .scope
                .when
                .truth(&library_expectations.of(family).facts(&case.for_rules()))
            {
                Truth::True => drop(met.insert(bug.id.clone())),
                Truth::Unknown => is_open |= !met.contains(&bug.id),
                Truth::False => {}
            }
        }
        if is_open {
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

fn describe(out: &mut dyn Write, bug: &KnownBug) -> io::Result<()> {
    let library = bug
        .scope
        .library
        .map(|library| format!("{library} "))
        .unwrap_or_default();
    writeln!(
        out,
        "\n{} ({library}{}; {})\n  {}",
        bug.id, bug.scope.versions, bug.grade, bug.reason
    )?;
    for symptom in &bug.symptoms {
        writeln!(out, "  symptom: {symptom}")?;
    }
    for (label, text) in [("promise", &bug.source), ("cause", &bug.cause)] {
        if let Some(text) = text {
            writeln!(out, "  {label}: {text}")?;
        }
    }
    writeln!(
        out,
        "  workaround: {}",
        bug.workaround.as_deref().unwrap_or("none is known")
    )
}

/// Runs each bug's example and prints its status. Returns the bugs that are fixed.
fn check(bugs: Vec<&'static KnownBug>, options: &Options, risk: &Risk) -> Result<Vec<&'static KnownBug>, Usage> {
    let examples = Examples::of(bugs.clone())?;
    let mut runner = examples.runner(options, options.devices[0]);
    let mut fixed = Vec::new();
    for bug in bugs {
        let (word, why) = match runner.status(bug, risk) {
            BugStatus::Present => ("present", String::new()),
            BugStatus::Fixed => {
                fixed.push(bug);
                ("fixed", String::new())
            }
            BugStatus::Changed(how) => ("changed", format!(": its example goes wrong in another way: {how}")),
            BugStatus::NotRun(why) => ("not run", format!(": {why}")),
        };
        print_inert(|out| writeln!(out, "{word:<8} {}{why}", bug.id))?;
    }
    Ok(fixed)
}

/// Writes rules that end each of the `fixed` bugs at the loaded version of its library.
fn write_rules(path: &Path, fixed: &[&KnownBug], library_expectations: &LibraryExpectations) -> Result<(), Usage> {
    let mut text =
        String::from("# These known bugs are fixed: their examples pass. Pass this file to --rules.\nrules:\n");
    for bug in fixed {
        text += &match library_expectations.of(bug.family).version {
            Version::NEWEST => format!(
                "- {{id: {}, before: {}}}  # The library reports no version, so this ends the bug in all.\n",
                quoted(&bug.id),
                Version::ZERO
            ),
            version => format!("- {{id: {}, before: {version}}}\n", quoted(&bug.id)),
        };
    }
    // A file that is there may hold the user's own rules, or those that an earlier check retired.
    let written = match std::fs::File::create_new(path) {
        Ok(mut file) => file.write_all(text.as_bytes()),
        Err(_) if std::fs::read(path).is_ok_and(|earlier| earlier == text.as_bytes()) => Ok(()),
        Err(error) => Err(error),
    };
    written.map_err(|error| {
        format!(
            "cannot write {}: {error}; --write replaces no file, so name a new one",
            path.display()
        )
    })?;
    print_inert(|out| writeln!(out, "{} written to {}", counted(fixed.len(), "rule"), path.display()))
}
