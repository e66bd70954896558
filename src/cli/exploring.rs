//! What `explore` adds to a run: its order of cases, and an account of what they covered.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use super::args::{ExtentArgs, RunArgs};
use super::usage::Usage;
use crate::cases::plan::Plan;
use crate::cases::shard::Shard;
use crate::report::event::{CaseId, Event};
use crate::report::{Sink, counted};
use crate::suite::library::Library;
use crate::verdict::Outcome;

/// Refuses the flags that `explore` could not obey.
pub fn check_flags(extent: &ExtentArgs, args: &RunArgs) -> Result<(), Usage> {
    let (cases, gtest, is_timed) = (&args.setup.cases, &args.gtest, extent.time.is_some());
    let needs_a_count = args.list || gtest.gtest_list_tests || args.explain.is_some() || !args.balance.is_empty();
    let refusal = if !cases.set.is_empty() || !cases.conditions.is_empty() || !args.setup.matrix.is_empty() {
        "explore draws every field and matrix itself, so it takes no --set, --where or --matrix; choose routines with --filter"
    } else if is_timed && (needs_a_count || gtest.gtest_shuffle || gtest.gtest_repeat != 1) {
        "cases are listed, explained, balanced, shuffled or repeated only where their number is known; give --cases, not --for"
    } else {
        return Ok(());
    };
    Err(Usage::Refused(refusal.into()))
}

/// The shard's cases for `time`, counted from the first. Those that have begun by then run to their end, so that no hang is lost.
pub fn cases_for(time: Duration, plan: &Plan, shard: Shard) -> impl Iterator<Item = CaseId> + Send + use<> {
    let (hand, mut start) = (plan.hand(), None);
    let numbers = (0..u32::MAX as usize).filter(move |number| shard.holds(number / hand));
    numbers
        .take_while(move |_| start.get_or_insert_with(Instant::now).elapsed() < time)
        .map(CaseId::first)
}

pub struct Coverage<'a> {
    plan: &'a Plan,
    cases: usize,
    with_values: usize,
    drawn: BTreeSet<(Library, &'a str)>,
    compared: BTreeSet<(Library, &'a str)>,
}

impl<'a> Coverage<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        Self {
            plan,
            cases: 0,
            with_values: 0,
            drawn: BTreeSet::new(),
            compared: BTreeSet::new(),
        }
    }

    pub fn notes(&self, faults: usize) -> Vec<Event> {
        const MAX_NAMED: usize = 30;
        let share = 100.0 * self.with_values as f64 / self.cases.max(1) as f64;
        let mut notes = vec![format!(
            "explore drew {} of {} of the {}; {} ({share:.1}%) compared values; {}",
            counted(self.cases, "case"),
            self.drawn.len(),
            counted(self.plan.drawn_targets().count(), "selected routine"),
            self.with_values,
            counted(faults, "distinct fault")
        )];
        let unchecked = Vec::from_iter(self.drawn.difference(&self.compared).map(|(_, routine)| *routine));
        if !unchecked.is_empty() {
            let more = if unchecked.len() > MAX_NAMED { " and more" } else { "" };
            let names = unchecked[..unchecked.len().min(MAX_NAMED)].join(", ");
            notes.push(format!(
                "no value was compared for {}: {names}{more}",
                counted(unchecked.len(), "drawn routine")
            ));
        }
        notes.into_iter().map(|text| Event::Note { text }).collect()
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
        self.drawn.insert((target.library, &target.routine));
        if case.verdict.values > 0 {
            self.with_values += 1;
            self.compared.insert((target.library, &target.routine));
        }
    }
}
