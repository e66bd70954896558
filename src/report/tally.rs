//! Counts a stream's verdicts and decides the exit status.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::event::{Event, FaultKind, RunInfo};
use crate::verdict::{Excuse, NoValues, Outcome};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Exit {
    Passed = 0,
    Failed = 1,
    /// The command line, a suite or a matrix file is at fault.
    Usage = 2,
    Machine = 3,
    /// Nothing was checked, or cases were left not run.
    #[default]
    Incomplete = 4,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Summary {
    pub passed: usize,
    /// A part of `passed`.
    pub passed_without_values: PassesWithoutValues,
    pub failed: usize,
    pub skipped: usize,
    /// A part of `skipped`: the cases whose wrong values a known bug accepts without saying what they are.
    pub unchecked: usize,
    pub not_run: usize,
    /// The failures that `--allow-flaky` or an exclusion lets pass.
    pub flaky: usize,
    pub seconds: f64,
    pub exit: Exit,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PassesWithoutValues {
    pub refusal: usize,
    pub empty: usize,
    pub breakdown: usize,
    /// From a journal that does not say why.
    pub unstated: usize,
}

impl PassesWithoutValues {
    fn count(&mut self, why: Option<NoValues>) {
        *match why {
            Some(NoValues::Refusal) => &mut self.refusal,
            Some(NoValues::Empty) => &mut self.empty,
            Some(NoValues::Breakdown) => &mut self.breakdown,
            None => &mut self.unstated,
        } += 1;
    }

    pub fn total(&self) -> usize {
        self.refusal + self.empty + self.breakdown + self.unstated
    }

    /// The words that follow the total, unless that is 0.
    pub fn describe(&self) -> Option<String> {
        let kinds = [
            (self.refusal, "refusal"),
            (self.empty, "empty"),
            (self.breakdown, "breakdown"),
            (self.unstated, "unstated"),
        ];
        let kinds = Vec::from_iter(
            kinds
                .iter()
                .filter(|(count, _)| *count > 0)
                .map(|(count, kind)| format!("{kind} {count}")),
        );
        (!kinds.is_empty()).then(|| format!("of the passes compared no values: {}", kinds.join(", ")))
    }
}

#[derive(Default)]
pub struct Tally {
    summary: Summary,
    run: RunInfo,
    faults: Vec<FaultKind>,
    /// Of the files of `--matrix`, those on which a case has passed or failed.
    checked_matrices: BTreeSet<usize>,
}

impl Tally {
    pub fn count(&mut self, event: &Event) {
        match event {
            Event::Run(run) => self.run = (**run).clone(),
            Event::Fault { kind, .. } => self.faults.push(*kind),
            Event::Case(case) => {
                self.summary.unchecked += usize::from(case.verdict.excuse == Some(Excuse::Unchecked));
                self.summary.flaky += usize::from(self.run.forgives(case));
                if case.verdict.outcome == Outcome::Passed && case.verdict.values == 0 {
                    self.summary.passed_without_values.count(case.verdict.no_values);
                }
                if matches!(case.verdict.outcome, Outcome::Passed | Outcome::Failed(_)) {
                    self.checked_matrices.extend(self.run.given_matrix_of(case));
                }
                *match case.verdict.outcome {
                    Outcome::Passed => &mut self.summary.passed,
                    Outcome::Failed(_) => &mut self.summary.failed,
                    Outcome::Skipped { .. } => &mut self.summary.skipped,
                    Outcome::NotRun { .. } => &mut self.summary.not_run,
                } += 1;
            }
            _ => {}
        }
    }

    pub fn has(&self, kind: FaultKind) -> bool {
        self.faults.contains(&kind)
    }

    pub fn summary(&self, seconds: f64) -> Summary {
        let Summary {
            passed,
            failed,
            skipped,
            not_run,
            flaky,
            ..
        } = self.summary;
        let ran = passed + failed + skipped;
        let is_whole = not_run == 0
            && (ran == self.run.selected
                || ((self.run.is_endless || self.run.is_open_ended) && ran > self.run.selected))
            && (self.run.shard.total > 1 || self.checked_matrices.len() == self.run.given_matrices.len())
            && !self.has(FaultKind::Incomplete);
        let is_empty_shard = self.run.selected == 0 && self.run.total > 0 && self.run.shard.total > 1;
        let exit = match () {
            () if self.has(FaultKind::Input) || self.has(FaultKind::Output) => Exit::Usage,
            () if self.has(FaultKind::Machine) => Exit::Machine,
            () if failed > flaky || self.has(FaultKind::Library) => Exit::Failed,
            () if is_whole && (passed + flaky > 0 || is_empty_shard || self.run.has_nothing_to_rerun) => Exit::Passed,
            () => Exit::Incomplete,
        };
        // A journal that was cut short, or a missing shard, has no lines for the rest.
        let not_run = not_run.max(self.run.selected.saturating_sub(ran));
        Summary {
            exit,
            seconds,
            not_run,
            ..self.summary
        }
    }
}
