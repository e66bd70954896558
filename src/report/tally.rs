//! Counts a stream's verdicts and decides the exit status.

use serde::{Deserialize, Serialize};

use super::event::{Event, FaultKind, RunInfo};
use crate::verdict::Outcome;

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
    pub failed: usize,
    pub skipped: usize,
    pub not_run: usize,
    /// The failures that `--allow-flaky` lets pass.
    pub flaky: usize,
    pub seconds: f64,
    pub exit: Exit,
}

#[derive(Default)]
pub struct Tally {
    summary: Summary,
    run: RunInfo,
    faults: Vec<FaultKind>,
}

impl Tally {
    pub fn count(&mut self, event: &Event) {
        match event {
            Event::Run(run) => self.run = (**run).clone(),
            Event::Fault { kind, .. } => self.faults.push(*kind),
            Event::Case(case) => {
                self.summary.flaky += usize::from(self.run.forgives(case));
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

    pub fn summary(&self, seconds: f64) -> Summary {
        let Summary { passed, failed, skipped, not_run, flaky, .. } = self.summary;
        let is_whole = not_run == 0
            && passed + failed + skipped == self.run.selected
            && !self.faults.contains(&FaultKind::Incomplete);
        let is_empty_shard = self.run.selected == 0 && self.run.total > 0 && self.run.shard.total > 1;
        let exit = match () {
            () if self.faults.contains(&FaultKind::Input) => Exit::Usage,
            () if self.faults.contains(&FaultKind::Machine) => Exit::Machine,
            () if failed > flaky || self.faults.contains(&FaultKind::Library) => Exit::Failed,
            () if is_whole && (passed + flaky > 0 || is_empty_shard) => Exit::Passed,
            () => Exit::Incomplete,
        };
        // A journal that was cut short, or a missing shard, has no lines for the rest.
        let not_run = not_run.max(self.run.selected.saturating_sub(passed + failed + skipped));
        Summary { exit, seconds, not_run, ..self.summary }
    }
}
