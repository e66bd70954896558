//! Runs the cases of `doctor`, and collects what became of them.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use indicatif::ProgressBar;
use rustc_hash::FxHashSet;

use crate::cases::plan::{Candidates, Plan};
use crate::cli::setup::Setup;
use crate::report::Sink;
use crate::report::console::start_progress_bar;
use crate::report::event::{CaseEvent, Event, routine_of};
use crate::report::run_summary::RunSummary;
use crate::report::tally::Tally;
use crate::routines::Body;
use crate::suite::library::Library;
use crate::verdict::expectations::LibraryExpectations;
use crate::verdict::{Cause, Excuse, Outcome, Phase};

/// The number of further cases that are tried for a routine and type whose first case computed nothing.
const MAX_SECOND_TRIES: usize = 6;

/// How the cases of one library ended.
#[derive(Default)]
pub struct LibraryTotals {
    pub computed: usize,
    /// The cases in which the library gave a wrong result, or wrote where it must not.
    pub wrong: usize,
    /// The cases in which a call failed or crashed.
    pub broken: usize,
    /// True if one of those is of a routine that needs rocBLAS's kernel files.
    pub has_broken_tensile: bool,
    /// The symbols that this version should export, and does not.
    pub lost_symbols: BTreeSet<String>,
}

/// The results of the cases. It is their sink.
pub struct Checkup<'a> {
    plan: &'a Plan,
    pub summary: RunSummary,
    pub libraries: BTreeMap<Library, LibraryTotals>,
    /// The symbols that the libraries do not export, by the routine that needs them.
    pub missing_symbols: BTreeMap<String, BTreeSet<String>>,
    /// The known bugs whose conditions a case met, each with the number of cases that did not pass because of it.
    pub bugs: BTreeMap<String, usize>,
    /// Each selected routine, and whether one of its cases gave values to check.
    pub routines: BTreeMap<(Library, &'a str), bool>,
    /// The indices of the cases that another case of the same routine and type could not improve on.
    conclusive: FxHashSet<usize>,
    tally: Tally,
    start: Instant,
    progress_bar: Option<ProgressBar>,
}

impl<'a> Checkup<'a> {
    /// Runs every selected case.
    pub fn of_every_case(setup: &'a Setup) -> Self {
        let mut checkup = Self::new(&setup.plan);
        checkup.run(setup, (0..setup.plan.len()).collect());
        checkup
    }

    /// Runs a small case of every routine and type. Where a limit or a known bug is in its way, a few others follow.
    pub fn of_sample(setup: &'a Setup, expectations: &LibraryExpectations) -> Self {
        let sample = setup.plan.sample(|case| {
            let for_rules = case.for_rules();
            expectations
                .of(case.target.library)
                .bugs_of(&for_rules)
                .next()
                .is_some()
        });
        let mut checkup = Self::new(&setup.plan);
        // Each library has runs of its own, so that one which is too broken to finish does not hide the other.
        let library_of = |candidates: &Candidates| setup.plan.target_of(candidates.cases[0]).library;
        for of_library in sample.chunk_by(|a, b| library_of(a) == library_of(b)) {
            checkup.run_sample(setup, of_library);
        }
        checkup
    }

    fn run_sample(&mut self, setup: &Setup, sample: &[Candidates]) {
        let not_run_before = self.summary.totals.not_run;
        self.run(setup, sample.iter().map(|candidates| candidates.cases[0]).collect());
        let mut second_tries = Vec::new();
        for candidates in sample.iter().filter(|candidates| !candidates.are_bad_arg) {
            if let [first, others @ ..] = &candidates.cases[..]
                && !self.conclusive.contains(first)
            {
                // Neighbours in rank are alike, and would be skipped alike.
                second_tries.extend(others.iter().step_by(others.len().div_ceil(MAX_SECOND_TRIES).max(1)));
            }
        }
        let has_stopped = self.summary.totals.not_run > not_run_before;
        if !has_stopped && !second_tries.is_empty() {
            self.run(setup, second_tries);
        }
    }

    fn new(plan: &'a Plan) -> Self {
        let targets = (0..plan.len()).map(|index| plan.target_of(index));
        let runnable = targets.filter(|target| {
            target
                .form()
                .is_some_and(|form| matches!(form.routine.body, Body::Run(_)))
        });
        Self {
            plan,
            summary: RunSummary::default(),
            libraries: BTreeMap::new(),
            missing_symbols: BTreeMap::new(),
            bugs: BTreeMap::new(),
            routines: runnable
                .map(|target| ((target.library, target.routine.as_str()), false))
                .collect(),
            conclusive: FxHashSet::default(),
            tally: Tally::default(),
            start: Instant::now(),
            progress_bar: None,
        }
    }

    fn run(&mut self, setup: &Setup, cases: Vec<usize>) {
        setup.run_once(cases, self);
        if let Some(bar) = self.progress_bar.take() {
            bar.finish_and_clear();
        }
        self.summary.totals = self.tally.summary(self.start.elapsed().as_secs_f64());
    }

    fn add_case(&mut self, case: &CaseEvent) {
        let verdict = &case.verdict;
        if matches!(verdict.outcome, Outcome::NotRun { .. }) {
            return;
        }
        let target = self.plan.target_of(case.index);
        let has_passed = verdict.outcome == Outcome::Passed;
        let has_computed = has_passed && verdict.values > 0;
        let has_failed = verdict.failure().is_some();
        if has_computed || has_failed || verdict.missing_symbol.is_some() {
            self.conclusive.insert(case.index);
        }
        let is_checked = has_computed || has_failed || verdict.excuse == Some(Excuse::Explained);
        *self.routines.entry((target.library, &target.routine)).or_default() |= is_checked;
        for id in verdict.bugs() {
            *self.bugs.entry(id.clone()).or_default() += usize::from(!has_passed);
        }
        if let Some(symbol) = &verdict.missing_symbol {
            let symbols = self.missing_symbols.entry(routine_of(&case.name).into()).or_default();
            symbols.insert(symbol.clone());
        }

        let totals = self.libraries.entry(target.library).or_default();
        totals.computed += usize::from(has_computed);
        match (verdict.failure(), &verdict.missing_symbol) {
            (Some(_), Some(symbol)) => drop(totals.lost_symbols.insert(symbol.clone())),
            (Some(failure), None) if failure.phase == Phase::Library => {
                if matches!(failure.cause, Cause::Mismatch | Cause::Guard | Cause::NotRepeatable) {
                    totals.wrong += 1;
                } else {
                    totals.broken += 1;
                    totals.has_broken_tensile |= target
                        .form()
                        .is_some_and(|form| form.routine.group.ends_with("_tensile"));
                }
            }
            _ => {}
        }
    }
}

impl Sink for Checkup<'_> {
    fn event(&mut self, event: &Event) {
        self.summary.event(event);
        self.tally.count(event);
        match event {
            Event::Run(run) => self.progress_bar = start_progress_bar(run),
            Event::Case(case) => {
                self.add_case(case);
                if let Some(bar) = &self.progress_bar {
                    bar.inc(1);
                }
            }
            _ => {}
        }
    }

    fn progress(&mut self, running: &str) {
        if let Some(bar) = &self.progress_bar {
            bar.set_message(running.to_owned());
        }
    }
}
