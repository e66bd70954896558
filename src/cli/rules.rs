//! Reads the files of `--rules`, and checks what only a plan can check: the examples of the user's known bugs.

use std::path::PathBuf;

use super::notes;
use super::usage::Usage;
use crate::routines;
use crate::run::examples::Examples;
use crate::verdict::rules::{KnownBug, Rules, RulesFile};

/// Returns all the rules of a run, and the files that a worker needs in order to judge by the same ones.
pub fn read(paths: &[PathBuf]) -> Result<(&'static Rules, Vec<RulesFile>), Usage> {
    let files = paths
        .iter()
        .map(|path| RulesFile::read(path))
        .collect::<Result<Vec<_>, _>>()?;
    let rules = routines::read_rules(&files)?;
    for bug in rules.bugs.iter().filter(|bug| bug.is_user_defined) {
        check_examples(bug)?;
    }
    Ok((rules, if rules.changes_verdicts { files } else { Vec::new() }))
}

/// An example that cannot show its bug would pass, and so make the bug look fixed.
fn check_examples(bug: &'static KnownBug) -> Result<(), Usage> {
    let examples = Examples::of(vec![bug])?;
    if let Some(mistake) = examples.plan.ignored_keys.iter().map(notes::about_ignored_key).next() {
        return Err(Usage::Refused(format!("{mistake}, in the example of {}", bug.id)));
    }
    for index in examples.cases_of(bug) {
        let case = examples.plan.case(index);
        let is_met = bug.scope.may_hold_for(&case.for_rules());
        let outside = (!is_met).then(|| "it does not meet the rule's own `when`".into());
        if let Some(reason) = case.never_runs_as_example().or(outside) {
            return Err(Usage::Refused(format!(
                "{}: the example of {} cannot show that bug: {reason}",
                case.place, bug.id
            )));
        }
    }
    Ok(())
}
