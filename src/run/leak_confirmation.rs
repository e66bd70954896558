//! Holds back a case that seems to leak, until it has been measured again in a fresh worker.
//!
//! Growth in a worker that has run other cases may be theirs, or another process's. So unlike any other failure, a leak
//! counts only if it recurs.

use super::device_rules::DeviceRules;
use super::job::{FinishedCase, Job};
use super::options::Options;
use super::trials::Trials;
use crate::cases::plan::Plan;
use crate::verdict::{Cause, Outcome, Recurrence, Verdict};

/// A case whose first measurement showed a leak.
pub struct SuspectedLeak {
    job: Job,
    finished: FinishedCase,
    device: usize,
    options: Options,
}

impl SuspectedLeak {
    /// Returns whether `verdict` is a leak that no known bug explains.
    pub fn is_in(verdict: &Verdict) -> bool {
        verdict.findings.is_empty() && verdict.failure().is_some_and(|failure| failure.cause == Cause::Leak)
    }

    pub fn new(job: &Job, finished: FinishedCase, rules: &DeviceRules, options: &Options) -> Self {
        let mut options = options.clone();
        options.machine.backend = Some(rules.backend);
        Self {
            job: job.clone(),
            finished,
            device: rules.device,
            options,
        }
    }

    pub fn case_index(&self) -> usize {
        self.job.id.index
    }

    /// Returns the case with the verdict of a fresh worker. If there is none, the first verdict stands.
    pub fn confirm(self, plan: &Plan) -> FinishedCase {
        let Some(mut verdict) = Trials::new(plan, &self.options, self.device).verdict(vec![self.job]) else {
            return self.finished;
        };
        let tolerated = self.finished.tolerated.filter(|_| verdict.failure().is_some());
        match &mut verdict.outcome {
            Outcome::Failed(failure) if failure.cause == Cause::Leak => failure.recurs = Some(Recurrence::Always),
            Outcome::Passed => verdict.note = "memory grew after other cases, but not in a fresh worker".into(),
            Outcome::Failed(_) | Outcome::Skipped { .. } | Outcome::NotRun { .. } => {}
        }
        FinishedCase {
            verdict,
            tolerated,
            ..self.finished
        }
    }
}
