//! A case as it is handed to a worker, and the source that hands it out and takes its verdict.

use super::history::{DeviceTurn, Turn};
use super::protocol::Answer;
use crate::cases::plan::{Case, Plan};
use crate::harness::{Environment, Instructions};
use crate::report::event::CaseId;
use crate::verdict::Verdict;

/// One attempt at a case that is to be run.
#[derive(Clone, Debug)]
pub struct Job {
    pub id: CaseId,
    pub instructions: Instructions,
    /// A packed record of the same routine, to run in place of the planned one.
    pub variation: Option<Vec<u8>>,
}

impl Job {
    pub fn new(id: CaseId, instructions: Instructions) -> Self {
        Self {
            id,
            instructions,
            variation: None,
        }
    }

    /// Returns the case to run, with its variation applied.
    pub fn case<'a>(&'a self, plan: &'a Plan) -> Case<'a> {
        let mut case = plan.case(self.id.index);
        if let Some(packed) = &self.variation {
            case.record = plan.catalog.unpack(packed).0;
            case.packed = packed.into();
        }
        case
    }

    /// Returns the environment that the job's worker must be started with. It is the usual one if that already has
    /// what the case needs.
    pub fn environment(&self, plan: &Plan) -> Environment {
        let needed = self.case(plan).environment();
        let is_inherited = needed.file_variables.is_empty() && needed.missing_variable().is_none();
        if is_inherited && !needed.is_fresh {
            Environment::USUAL
        } else {
            needed
        }
    }
}

/// A case that has run, and has not been reported yet.
pub struct FinishedCase {
    pub id: CaseId,
    pub verdict: Verdict,
    /// The device and turn on which it ran, or `None` if it ran with no worker.
    pub ran_at: Option<DeviceTurn>,
    /// The reason of the exclusion that tolerates its failure, if one does.
    pub tolerated: Option<&'static str>,
}

/// Supplies a dispatcher with jobs, and receives what comes of them.
pub trait JobSource {
    /// Returns the next job, or `None` if there are no more.
    fn next(&mut self) -> Option<Job>;
    /// Receives the answer to a job.
    fn finished(&mut self, job: Job, turn: Turn, answer: Answer);
    /// Receives a crash in the library that cannot be charged to any case that still lacks its verdict.
    fn library_fault(&mut self, message: String);
    /// Runs when the dispatcher is about to wait. `running` is the index in the plan of a case that is under way.
    fn idle(&mut self, _running: Option<usize>) {}
    /// Receives a remark for the user.
    fn note(&mut self, _text: String) {}
    /// Returns whether the dispatcher must stop, although jobs are left.
    fn must_stop(&mut self) -> bool;
}

/// The reason why a device's work stopped with jobs left.
#[derive(Debug, thiserror::Error)]
pub enum Halt {
    /// The source of jobs asked for it.
    #[error("interrupted")]
    Interrupted,
    /// The machine cannot be used, for this reason.
    #[error("{0}")]
    Unusable(String),
}
