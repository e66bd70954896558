//! Collects a run's failures, and tells which of them are one fault.

use crate::api;
use crate::api::status::Status;
use crate::harness::Risk;
use crate::report::Sink;
use crate::report::event::{CaseEvent, Event, RunInfo, routine_of};
use crate::run::Job;
use crate::verdict::{Cause, Failure, Outcome, Phase, Recurrence, Verdict, WrongContents};

/// Failures that are taken for one fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    Known(String),
    New {
        routine: String,
        cause: Cause,
        phase: Phase,
        status: Option<Status>,
        /// The table's name for it, which is the same for every type.
        function: Option<&'static str>,
    },
}

impl Fault {
    pub fn of(case: &CaseEvent) -> Option<Self> {
        let failure = case.verdict.failure()?;
        Some(match &case.verdict.known_bug {
            Some(name) => Self::Known(name.clone()),
            None => Self::New {
                routine: routine_of(&case.name).into(),
                cause: failure.cause,
                phase: failure.phase,
                status: failure.status,
                function: failure
                    .call
                    .as_deref()
                    .and_then(api::function_exported_as)
                    .map(|function| function.name),
            },
        })
    }

    /// It is safe as the name of a folder.
    pub fn label(&self) -> String {
        let label = match self {
            Self::Known(name) => name.clone(),
            Self::New { routine, cause, .. } => format!("{routine}-{cause}"),
        };
        label.replace(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_', "-")
    }
}

/// Returns whether a smaller case shows the fault that `original` does, and not some other fault of the same routine.
pub(super) fn is_same(smaller: &Verdict, original: &Verdict) -> bool {
    let (Some(own), Some(other)) = (smaller.failure(), original.failure()) else {
        return false;
    };
    let bugs = |verdict: &Verdict| verdict.findings.first().map(|finding| finding.known_bug.clone());
    if own.cause != other.cause || own.phase != other.phase || own.call != other.call || own.status != other.status {
        return false;
    }
    // A NaN that is kept, or an element that is not written, is another fault than a wrong number.
    let wrong_values = |failure: &Failure| {
        let mismatch = failure.mismatch.as_ref()?;
        Some((
            mismatch.output.clone(),
            mismatch.mode,
            mismatch.holds == Some(WrongContents::Nan),
        ))
    };
    bugs(smaller) == bugs(original) && own.stray_write == other.stray_write && wrong_values(own) == wrong_values(other)
}

/// Lets `jobs` run into the known bug of `original`, but into no other that may take the device down.
pub(super) fn risking_only_bug_of(original: &Verdict, mut jobs: Vec<Job>) -> Vec<Job> {
    for job in &mut jobs {
        job.instructions.risk = original.known_bug.clone().map_or(Risk::None, Risk::Only);
    }
    jobs
}

pub struct Found {
    pub fault: Fault,
    pub count: usize,
    /// The places in the plan of its cases, each once however often it was repeated.
    pub cases: Vec<usize>,
    /// The first of its cases that fails every time, or else the first.
    pub example: CaseEvent,
}

/// The distinct faults of a run, first fault first.
#[derive(Default)]
pub struct Faults {
    pub info: RunInfo,
    pub found: Vec<Found>,
}

impl Sink for Faults {
    fn event(&mut self, event: &Event) {
        let recurs = |case: &CaseEvent| {
            case.verdict
                .failure()
                .is_some_and(|failure| failure.recurs == Some(Recurrence::Always))
        };
        match event {
            Event::Run(info) => self.info = (**info).clone(),
            Event::Case(case) if let Some(fault) = Fault::of(case) => {
                let Some(found) = self.found.iter_mut().find(|found| found.fault == fault) else {
                    return self.found.push(Found {
                        fault,
                        count: 1,
                        cases: vec![case.index],
                        example: case.clone(),
                    });
                };
                found.count += 1;
                if let Err(place) = found.cases.binary_search(&case.index) {
                    found.cases.insert(place, case.index);
                }
                if recurs(case) && !recurs(&found.example) {
                    found.example = case.clone();
                }
            }
            _ => {}
        }
    }
}

/// The cases that `--dump` writes, each once however often it was repeated.
#[derive(Default)]
pub struct Dumped {
    pub has_passes: bool,
    pub info: RunInfo,
    pub cases: std::collections::BTreeMap<usize, CaseEvent>,
}

impl Sink for Dumped {
    fn event(&mut self, event: &Event) {
        match event {
            Event::Run(info) => self.info = (**info).clone(),
            Event::Case(case) => match case.verdict.outcome {
                Outcome::Failed(_) => drop(self.cases.insert(case.index, case.clone())),
                Outcome::Passed if self.has_passes => {
                    self.cases.entry(case.index).or_insert_with(|| case.clone());
                }
                Outcome::Passed | Outcome::Skipped { .. } | Outcome::NotRun { .. } => {}
            },
            _ => {}
        }
    }
}
