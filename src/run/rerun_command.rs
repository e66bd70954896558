//! Builds the command that a failure prints, which runs its case again.

use std::collections::BTreeMap;

use super::injection::Injection;
use super::scheduler::Scheduler;
use super::variables;
use crate::cases::plan::{Case, Origin, Step};
use crate::cases::replay::self_contained_record;
use crate::os::absolute;
use crate::suite::filter::Glob;
use crate::verdict::judge::KnownBugs;

impl Scheduler<'_> {
    /// Returns one command that runs exactly the cases at `indices`, in that order, whatever shard variables are set.
    pub fn rerun_command(&self, indices: &[usize], is_known_bug: bool) -> String {
        let cases: Vec<Case> = indices.iter().map(|&index| self.plan.case(index)).collect();
        // A filter runs its cases in the suites' order.
        let is_in_suite_order = indices.len() == 1 || (indices.is_sorted() && !self.plan.steps.contains(&Step::From));
        let can_filter = is_in_suite_order && cases.iter().all(|case| case.origin.is_none());
        let names = if can_filter {
            cases.iter().map(|case| case.name_in_suite()).collect()
        } else {
            Vec::new()
        };

        let mut words = self.rerun_words.clone();
        words.extend(matrix_flags(&cases));
        if let Some(last) = cases.last() {
            words.extend(self.injection_flags(&last.name(), names.last()));
        }
        if cases.len() > 1 {
            words.extend(["--jobs".into(), "1".into()]);
        }
        if self.options.settings.bench {
            words.push("--bench".into());
        }
        words.extend(if can_filter {
            select_by_names(&names)
        } else {
            select_by_records(&cases)
        });
        if is_known_bug || self.options.known_bugs == KnownBugs::Run {
            words.extend(["--known-bugs".into(), "run".into()]);
        }
        variables::shell_command(&words)
    }

    /// Returns the flags that inject the same faults into the case called `name`.
    ///
    /// The case may have another name in the rerun, as under a single `--matrix`, or none that is known, if no suite
    /// holds it. A pattern that does not match `name_in_rerun` is replaced with `*`.
    fn injection_flags(&self, name: &str, name_in_rerun: Option<&String>) -> Vec<String> {
        let mut flags = Vec::new();
        for injection in &self.options.injections {
            if injection.cases.matches(name) {
                let still_matches = name_in_rerun.is_some_and(|name| injection.cases.matches(name));
                let cases = if still_matches {
                    injection.cases.clone()
                } else {
                    Glob::new("*")
                };
                flags.extend(["--inject".into(), Injection { cases, ..*injection }.to_string()]);
            }
        }
        flags
    }
}

/// Returns a `--matrix` flag for each file that `cases` were given.
fn matrix_flags(cases: &[Case]) -> Vec<String> {
    let mut paths: Vec<String> = cases
        .iter()
        .filter_map(|case| case.given)
        .map(|given| absolute(&given.path))
        .collect();
    paths.dedup();
    paths.into_iter().flat_map(|path| ["--matrix".into(), path]).collect()
}

/// Returns the flags that select exactly these names. A name with a character that is special in a filter needs
/// `--regex`.
fn select_by_names(names: &[String]) -> Vec<String> {
    if names.iter().any(|name| name.contains(['*', '?', ':', '-'])) {
        let exact: Vec<String> = names.iter().map(|name| regex::escape(name)).collect();
        vec![
            "--filter".into(),
            "*".into(),
            "--regex".into(),
            format!("^({})$", exact.join("|")),
        ]
    } else {
        vec!["--filter".into(), names.join(":")]
    }
}

/// Returns flags that contain the cases themselves, since their log may be gone, or may have been standard input.
fn select_by_records(cases: &[Case]) -> Vec<String> {
    let records: Vec<Option<String>> = cases
        .iter()
        .map(|case| self_contained_record(case.target.form(), &case.record))
        .collect();
    let is_changed = |case: &Case| matches!(case.origin, Some(Origin::Changed { .. }));
    if cases
        .iter()
        .zip(&records)
        .any(|(case, record)| record.is_none() && is_changed(case))
    {
        return select_by_changes(cases);
    }
    let named = |case: &Case| format!("{} # GetParam() = {}", case.name_in_suite(), case.record);
    let lines = cases
        .iter()
        .zip(records)
        .map(|(case, record)| record.unwrap_or_else(|| named(case)));
    lines
        .flat_map(|line| ["--from".into(), line])
        .chain(["--filter".into(), "*".into()])
        .collect()
}

/// Returns the flags that select the original cases and change them with `--set`.
///
/// This is for a suite that declares its own record. If two cases have different values, the other combinations of
/// those values run too.
fn select_by_changes(cases: &[Case]) -> Vec<String> {
    let mut names = Vec::new();
    let mut values = BTreeMap::<&str, Vec<&str>>::new();
    for case in cases {
        let Some(Origin::Changed { original, assignments }) = case.origin else {
            names.push(case.name_in_suite());
            continue;
        };
        names.push(original.clone());
        for (key, value) in assignments.iter().filter_map(|assignment| assignment.split_once('=')) {
            values.entry(key).or_default().push(value);
        }
    }
    let assignments = values.iter().map(|(key, values)| match values[..] {
        [only] => format!("{key}={only}"),
        _ => format!("{key}=[{}]", values.join(", ")),
    });
    select_by_names(&names)
        .into_iter()
        .chain(assignments.flat_map(|text| ["--set".into(), text]))
        .collect()
}
