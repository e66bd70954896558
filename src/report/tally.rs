//! Counts a run's verdicts and decides its exit status.

use std::collections::BTreeSet;

use super::Exit;
use super::event::{CaseEvent, Event, FaultKind, RunInfo, Summary};
use crate::verdict::{Excuse, Outcome};

/// The running totals of a stream of events.
#[derive(Default)]
pub struct Tally {
    totals: Summary,
    run: RunInfo,
    faults: Vec<FaultKind>,
    /// The indices of the `--matrix` files on which a case has passed or failed.
    checked_matrices: BTreeSet<usize>,
}

impl Tally {
    pub fn count(&mut self, event: &Event) {
        match event {
            Event::Run(run) => self.run = (**run).clone(),
            Event::Fault { kind, .. } => self.faults.push(*kind),
            Event::Case(case) => self.count_case(case),
            Event::Note { .. } | Event::Attempt(_) | Event::Summary(_) | Event::Unknown => {}
        }
    }

    fn count_case(&mut self, case: &CaseEvent) {
        let verdict = &case.verdict;
        match verdict.outcome {
            Outcome::Passed => self.totals.passed += 1,
            Outcome::Failed(_) => self.totals.failed += 1,
            Outcome::Skipped { .. } => self.totals.skipped += 1,
            Outcome::NotRun { .. } => self.totals.not_run += 1,
        }
        self.totals.unchecked += usize::from(verdict.excuse == Some(Excuse::Unchecked));
        self.totals.forgiven += usize::from(self.run.forgives(case));
        if verdict.outcome == Outcome::Passed && verdict.values == 0 {
            self.totals.passed_without_values.count(verdict.no_values);
        }
        if matches!(verdict.outcome, Outcome::Passed | Outcome::Failed(_))
            && let Some(matrix) = self.run.given_matrix_of(case)
        {
            self.checked_matrices.insert(matrix);
        }
    }

    pub fn has_fault(&self, kind: FaultKind) -> bool {
        self.faults.contains(&kind)
    }

    /// Returns the summary that the run would have if it ended now, after `seconds`.
    pub fn summary(&self, seconds: f64) -> Summary {
        // A journal that was cut short, or a missing shard, has no lines for the cases that were left.
        let unfinished = self.run.selected.saturating_sub(self.finished_cases());
        Summary {
            exit: self.exit(),
            seconds,
            not_run: self.totals.not_run.max(unfinished),
            ..self.totals
        }
    }

    fn finished_cases(&self) -> usize {
        self.totals.passed + self.totals.failed + self.totals.skipped
    }

    fn exit(&self) -> Exit {
        let run = &self.run;
        let is_empty_shard = run.selected == 0 && run.total > 0 && run.shard.total > 1;
        let has_checked_something = self.totals.passed + self.totals.forgiven > 0;
        if self.has_fault(FaultKind::Input) || self.has_fault(FaultKind::Output) {
            Exit::Usage
        } else if self.has_fault(FaultKind::Machine) {
            Exit::Machine
        } else if self.totals.failed > self.totals.forgiven || self.has_fault(FaultKind::Library) {
            Exit::Failed
        } else if self.is_complete() && (has_checked_something || is_empty_shard || run.has_nothing_to_rerun) {
            Exit::Passed
        } else {
            Exit::Incomplete
        }
    }

    /// Returns whether every selected case has a verdict, and every `--matrix` file was checked.
    fn is_complete(&self) -> bool {
        let run = &self.run;
        let has_all_cases = if run.is_endless || run.is_open_ended {
            self.finished_cases() >= run.selected
        } else {
            self.finished_cases() == run.selected
        };
        let has_all_matrices = run.shard.total > 1 || self.checked_matrices.len() == run.given_matrices.len();
        self.totals.not_run == 0 && has_all_cases && has_all_matrices && !self.has_fault(FaultKind::Incomplete)
    }
}
