//! Collects a run's failures, and groups those that show the same fault.

use std::collections::BTreeMap;

use crate::api;
use crate::api::status::Status;
use crate::harness::Risk;
use crate::report::Sink;
use crate::report::event::{CaseEvent, Event, RunInfo, routine_of};
use crate::run::Job;
use crate::verdict::{Cause, Failure, Outcome, Phase, Recurrence, Verdict, WrongContents};

/// The properties that failures must share to count as one fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The known bug with this id.
    Known(String),
    New {
        routine: String,
        cause: Cause,
        phase: Phase,
        status: Option<Status>,
        /// The function table's name for the failing call, which is the same for every type.
        function: Option<&'static str>,
    },
}

impl Fault {
    /// Returns the fault that `case` shows, or `None` if it did not fail.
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

    /// Returns a short name for the fault that is safe as the name of a folder.
    pub fn label(&self) -> String {
        let label = match self {
            Self::Known(name) => name.clone(),
            Self::New { routine, cause, .. } => format!("{routine}-{cause}"),
        };
        label.replace(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_', "-")
    }
}

/// Returns whether a smaller case shows the fault that `original` does, and not some other fault of the same routine.
pub(super) fn is_same_fault(smaller: &Verdict, original: &Verdict) -> bool {
    let (Some(new), Some(old)) = (smaller.failure(), original.failure()) else {
        return false;
    };
    let first_bug = |verdict: &Verdict| verdict.findings.first().map(|finding| finding.known_bug.clone());
    // A NaN that survives, or an element that is not written, is a different fault from a wrong number.
    let wrong_values = |failure: &Failure| {
        let mismatch = failure.mismatch.as_ref()?;
        Some((
            mismatch.output.clone(),
            mismatch.mode,
            mismatch.holds == Some(WrongContents::Nan),
        ))
    };
    new.cause == old.cause
        && new.phase == old.phase
        && new.call == old.call
        && new.status == old.status
        && new.stray_write == old.stray_write
        && wrong_values(new) == wrong_values(old)
        && first_bug(smaller) == first_bug(original)
}

/// Allows `jobs` to run into the known bug of `original`, but into no other that may take the device down.
pub(super) fn risking_only_bug_of(original: &Verdict, mut jobs: Vec<Job>) -> Vec<Job> {
    for job in &mut jobs {
        job.instructions.risk = original.known_bug.clone().map_or(Risk::None, Risk::Only);
    }
    jobs
}

/// The failures that show one fault.
pub struct FaultGroup {
    pub fault: Fault,
    /// The number of failures, counting each repeat.
    pub count: usize,
    /// The indices in the plan of the failed cases, sorted and each listed once.
    pub cases: Vec<usize>,
    /// The first case that fails every time, or else the first case.
    pub example: CaseEvent,
}

/// A sink that collects the distinct faults of a run, in the order in which they first appear.
#[derive(Default)]
pub struct FaultCollector {
    pub info: RunInfo,
    pub found: Vec<FaultGroup>,
}

impl FaultCollector {
    fn add(&mut self, fault: Fault, case: &CaseEvent) {
        let Some(group) = self.found.iter_mut().find(|group| group.fault == fault) else {
            self.found.push(FaultGroup {
                fault,
                count: 1,
                cases: vec![case.index],
                example: case.clone(),
            });
            return;
        };
        group.count += 1;
        if let Err(position) = group.cases.binary_search(&case.index) {
            group.cases.insert(position, case.index);
        }
        if always_fails(case) && !always_fails(&group.example) {
            group.example = case.clone();
        }
    }
}

fn always_fails(case: &CaseEvent) -> bool {
    case.verdict
        .failure()
        .is_some_and(|failure| failure.recurs == Some(Recurrence::Always))
}

impl Sink for FaultCollector {
    fn event(&mut self, event: &Event) {
        match event {
            Event::Run(info) => self.info = (**info).clone(),
            Event::Case(case) if let Some(fault) = Fault::of(case) => self.add(fault, case),
            _ => {}
        }
    }
}

/// A sink that collects the cases that `--dump` writes, each once however often it was repeated.
#[derive(Default)]
pub struct DumpCollector {
    /// True if the cases that pass are collected too.
    pub includes_passes: bool,
    pub info: RunInfo,
    /// The cases, by their index in the plan.
    pub cases: BTreeMap<usize, CaseEvent>,
}

impl Sink for DumpCollector {
    fn event(&mut self, event: &Event) {
        match event {
            Event::Run(info) => self.info = (**info).clone(),
            Event::Case(case) => match case.verdict.outcome {
                Outcome::Failed(_) => {
                    self.cases.insert(case.index, case.clone());
                }
                Outcome::Passed if self.includes_passes => {
                    self.cases.entry(case.index).or_insert_with(|| case.clone());
                }
                Outcome::Passed | Outcome::Skipped { .. } | Outcome::NotRun { .. } => {}
            },
            _ => {}
        }
    }
}
