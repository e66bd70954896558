//! Reads the files of `--rules`, and checks the examples of the user's known bugs, which only a plan can do.

use std::path::PathBuf;

use crate::cli::error::CliError;
use crate::cli::notes;
use crate::routines;
use crate::run::examples::Examples;
use crate::verdict::rules::{KnownBug, Rules, RulesFile};

/// Returns all the rules of a run, and the files that a worker needs in order to judge by the same ones.
pub fn read(paths: &[PathBuf]) -> Result<(&'static Rules, Vec<RulesFile>), CliError> {
    let mut files = Vec::new();
    for path in paths {
        files.push(RulesFile::read(path)?);
    }
    let rules = routines::read_rules(&files)?;
    for bug in rules.user_defined_bugs() {
        check_examples(bug)?;
    }
    Ok((rules, if rules.changes_verdicts { files } else { Vec::new() }))
}

/// Checks that the examples of `bug` are able to show it. One that is not would pass, and make the bug look fixed.
fn check_examples(bug: &'static KnownBug) -> Result<(), CliError> {
    let examples = Examples::of(vec![bug])?;
    if let Some((key, ignored)) = examples.plan.ignored_keys.iter().next() {
        let warning = notes::about_ignored_key(key, ignored);
        return Err(CliError::invalid(format!("{warning}, in the example of {}", bug.id)));
    }
    for index in examples.cases_of(bug) {
        let case = examples.plan.case(index);
        let reason = match case.example_skip_reason() {
            Some(reason) => reason,
            None if bug.scope.may_hold_for(&case.for_rules()) => continue,
            None => "it does not meet the rule's own `when`".into(),
        };
        return Err(CliError::invalid(format!(
            "{}: the example of {} cannot show that bug: {reason}",
            case.location, bug.id
        )));
    }
    Ok(())
}
