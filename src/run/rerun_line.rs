//! The command that a failure prints, to run its case again.

use std::collections::BTreeMap;

use super::injection::Injection;
use super::scheduler::Scheduler;
use super::variables;
use crate::cases::plan::{Case, Origin, Step};
use crate::cases::replay::self_contained;
use crate::os::{absolute, quote};
use crate::suite::filter::Glob;
use crate::verdict::judge::KnownBugs;

impl Scheduler<'_> {
    /// Returns one command that runs exactly the cases at `indices`, in that order, whatever shard variables are set.
    pub fn rerun_command(&self, indices: &[usize], is_known_bug: bool) -> String {
        let cases = Vec::from_iter(indices.iter().map(|&index| self.plan.case(index)));
        let mut words = self.rerun_words.clone();
        // A filter runs its cases in the suites' order.
        let is_in_suite_order = indices.len() == 1 || (indices.is_sorted() && !self.plan.steps.contains(&Step::From));
        let can_filter = is_in_suite_order && cases.iter().all(|case| case.origin.is_none());
        let names = if can_filter {
            cases.iter().map(|case| case.name_in_suite()).collect()
        } else {
            Vec::new()
        };
        let mut matrices = Vec::from_iter(
            cases
                .iter()
                .filter_map(|case| case.given)
                .map(|given| absolute(&given.path)),
        );
        matrices.dedup();
        words.extend(matrices.into_iter().flat_map(|path| ["--matrix".into(), path]));
        // Under one `--matrix` the case has another name than under several, so a drill is aimed anew. So it is
        // where no suite holds the case.
        let last = cases.last().map(|case| case.name()).unwrap_or_default();
        for injection in self
            .options
            .injections
            .iter()
            .filter(|injection| injection.cases.matches(&last))
        {
            let is_aimed = names.last().is_some_and(|name| injection.cases.matches(name));
            let cases = if is_aimed {
                injection.cases.clone()
            } else {
                Glob::new("*")
            };
            words.extend(["--inject".into(), Injection { cases, ..*injection }.to_string()]);
        }
        if cases.len() > 1 {
            words.extend(["--jobs".into(), "1".into()]);
        }
        if self.options.settings.bench {
            words.push("--bench".into());
        }
        words.extend(if can_filter {
            by_names(&names)
        } else {
            by_records(&cases)
        });
        if is_known_bug || self.options.known_bugs == KnownBugs::Run {
            words.extend(["--known-bugs".into(), "run".into()]);
        }
        variables::command_prefix() + &words.iter().map(|word| quote(word)).collect::<Vec<_>>().join(" ")
    }
}

fn by_names(names: &[String]) -> Vec<String> {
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

/// The words hold the cases themselves, since a log may be gone by then, or have been standard input.
fn by_records(cases: &[Case]) -> Vec<String> {
    let records = Vec::from_iter(
        cases
            .iter()
            .map(|case| self_contained(case.target.form(), &case.record)),
    );
    let is_changed = |case: &Case| matches!(case.origin, Some(Origin::Changed { .. }));
    if cases
        .iter()
        .zip(&records)
        .any(|(case, record)| record.is_none() && is_changed(case))
    {
        return by_changes(cases);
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

/// For a suite that declares a record of its own. Two cases with different values bring the other combinations along.
fn by_changes(cases: &[Case]) -> Vec<String> {
    let (mut names, mut values) = (Vec::new(), BTreeMap::<&str, Vec<&str>>::new());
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
    by_names(&names)
        .into_iter()
        .chain(assignments.flat_map(|text| ["--set".into(), text]))
        .collect()
}
