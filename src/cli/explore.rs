//! The steps that `explore` adds to a run: a time limit on its generated cases, and notes on what they covered.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use super::args::{ExtentArgs, RunArgs};
use super::error::CliError;
use crate::cases::plan::Plan;
use crate::cases::shard::Shard;
use crate::report::event::{CaseId, Event};
use crate::report::{Sink, abbreviated_list, counted};
use crate::suite::library::Library;
use crate::verdict::Outcome;

const MAX_NAMED_ROUTINES: usize = 30;

/// Rejects the flags that `explore` cannot obey.
pub fn check_flags(extent: ExtentArgs, args: &RunArgs) -> Result<(), CliError> {
    let setup = &args.setup;
    if !setup.cases.set.is_empty() || !setup.cases.conditions.is_empty() || !setup.matrix.is_empty() {
        return Err(CliError::invalid(
            "explore generates every field and matrix itself, so it takes no --set, --where or --matrix; \
             choose routines with --filter",
        ));
    }
    let needs_case_count =
        !args.runs_cases() || !args.balance.is_empty() || args.gtest.gtest_shuffle || args.gtest.gtest_repeat != 1;
    if extent.time.is_some() && needs_case_count {
        return Err(CliError::invalid(
            "cases can be listed, explained, balanced, shuffled or repeated only if their number is known; \
             give --cases, not --for",
        ));
    }
    Ok(())
}

/// Returns the shard's cases until `time_limit` has passed since the first one was taken.
///
/// A case that has started by then runs to its end, so that no hang goes unreported.
pub fn cases_until(time_limit: Duration, plan: &Plan, shard: Shard) -> impl Iterator<Item = CaseId> + Send + use<> {
    let block_size = plan.shard_block_size();
    let mut start = None;
    (0..u32::MAX as usize)
        .filter(move |index| shard.holds(index / block_size))
        .take_while(move |_| start.get_or_insert_with(Instant::now).elapsed() < time_limit)
        .map(CaseId::first)
}

/// The sink that records which routines got generated cases, and for which of them values were compared.
pub struct Coverage<'a> {
    plan: &'a Plan,
    cases: usize,
    cases_with_values: usize,
    routines: BTreeSet<(Library, &'a str)>,
    routines_with_values: BTreeSet<(Library, &'a str)>,
}

impl<'a> Coverage<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        Self {
            plan,
            cases: 0,
            cases_with_values: 0,
            routines: BTreeSet::new(),
            routines_with_values: BTreeSet::new(),
        }
    }

    /// Returns the closing notes of a run that found `faults` distinct faults.
    pub fn notes(&self, faults: usize) -> Vec<String> {
        let percent = 100.0 * self.cases_with_values as f64 / self.cases.max(1) as f64;
        let mut notes = vec![format!(
            "explore generated {} for {} of the {}; {} ({percent:.1}%) compared values; {}",
            counted(self.cases, "case"),
            self.routines.len(),
            counted(self.plan.generated_targets().count(), "selected routine"),
            self.cases_with_values,
            counted(faults, "distinct fault")
        )];
        let unchecked: Vec<&str> = self
            .routines
            .difference(&self.routines_with_values)
            .map(|&(_, routine)| routine)
            .collect();
        if !unchecked.is_empty() {
            notes.push(format!(
                "no value was compared for {}: {}",
                counted(unchecked.len(), "explored routine"),
                abbreviated_list(&unchecked, MAX_NAMED_ROUTINES)
            ));
        }
        notes
    }
}

impl Sink for Coverage<'_> {
    fn event(&mut self, event: &Event) {
        let Event::Case(case) = event else { return };
        if matches!(case.verdict.outcome, Outcome::NotRun { .. }) {
            return;
        }
        let target = self.plan.target_of(case.index);
        self.cases += 1;
        self.routines.insert((target.library, &target.routine));
        if case.verdict.values > 0 {
            self.cases_with_values += 1;
            self.routines_with_values.insert((target.library, &target.routine));
        }
    }
}
