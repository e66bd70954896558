//! A case as it is handed to a worker, and the source that hands it out and takes its verdict.

use super::protocol::LateWriteReport;
use crate::cases::plan::{Case, Plan};
use crate::harness::{BadMatrixFile, Instructions};
use crate::report::event::CaseId;
use crate::verdict::Verdict;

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

    pub fn case<'a>(&'a self, plan: &'a Plan) -> Case<'a> {
        let mut case = plan.case(self.id.index);
        if let Some(packed) = &self.variation {
            (case.record, case.packed) = (plan.catalog.unpack(packed).0, packed.into());
        }
        case
    }
}

/// What comes of a job.
pub type Answer = Result<Verdict, BadMatrixFile>;

/// Whether the process that gave this answer can no longer be trusted.
pub fn ends_worker(answer: &Answer) -> bool {
    answer
        .as_ref()
        .is_ok_and(|verdict| verdict.failure().is_some_and(|failure| failure.cause.ends_worker()))
}

/// When a case had the device.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    /// Which of the device's successive workers ran it, from 0.
    pub worker: usize,
    /// Its place among that worker's cases on the device, from 1. It is 0 for a case that never got there.
    pub number: u64,
}

/// A case that reached the device.
#[derive(Clone, Copy, Debug)]
pub struct DeviceUse {
    pub turn: u64,
    /// Its place in the plan.
    pub case: usize,
}

/// All that reached the device in one worker's life, in no order.
#[derive(Default)]
pub struct WorkerHistory {
    pub uses: Vec<DeviceUse>,
    pub late_writes: Vec<LateWriteReport>,
}

pub trait JobSource {
    fn next(&mut self) -> Option<Job>;
    fn finished(&mut self, job: Job, turn: Turn, answer: Answer);
    /// The library crashed a worker, and no case that still lacks its verdict can be charged with that.
    fn library_fault(&mut self, message: String);
    /// Nothing is waiting to be reported. `running` is a case that is under way.
    fn idle(&mut self, _running: Option<usize>) {}
    fn note(&mut self, _text: String) {}
    fn must_stop(&mut self) -> bool;
}

/// Why a device's work stopped with jobs left.
#[derive(Debug, thiserror::Error)]
pub enum Halt {
    #[error("interrupted")]
    Asked,
    #[error("{0}")]
    Unusable(String),
}
