//! Reads two journals and pairs their cases by name. A case takes a few dozen bytes besides its name.

use std::collections::BTreeSet;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use crate::report::error::ReportError;
use crate::report::event::{CaseEvent, Event, RunInfo, routine_of};
use crate::report::journal::Reader;
use crate::verdict::{Cause, Finding, Outcome, Verdict};

/// A case's outcome in one journal. If its repeats differ, the variant that is declared last wins.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum State {
    #[default]
    Absent,
    /// The case was not run. The index is for [`Pairs::reason`].
    NotRun(u32),
    /// The case was skipped. The index is for [`Pairs::reason`].
    Skipped(u32),
    /// The case showed a known bug, and so was skipped. The index is for [`Pairs::excuse`].
    Excused(u32),
    PassedWithoutValues,
    Passed,
    /// The case failed. The index is for [`Pairs::failure`].
    Failed(u32),
}

/// The parts of a verdict that are compared.
#[derive(Clone, Copy, Default)]
pub struct CompactVerdict {
    pub state: State,
    pub error_ratio: f32,
    /// The time that `--bench` measured, or 0.
    pub seconds: f32,
    pub spread: f32,
}

/// One case in both journals.
pub struct Pair {
    pub name: Box<str>,
    pub old: CompactVerdict,
    pub new: CompactVerdict,
}

impl Pair {
    /// Returns whether both runs timed the case.
    pub fn is_timed(&self) -> bool {
        self.old.seconds > 0.0 && self.new.seconds > 0.0
    }
}

/// The parts of a failure that are compared or shown.
pub struct FailureDetails {
    pub cause: Cause,
    pub known_bug: Option<Box<str>>,
    /// The rerun command. To save memory, only the first of the new run's similar failures keeps it.
    pub rerun: Option<Box<str>>,
}

/// The symptoms of a case that known bugs excused.
pub struct ExcuseDetails {
    /// The reason for the skip, as an index for [`Pairs::reason`].
    pub reason: u32,
    pub known_bug: Box<str>,
    /// The symptoms in words, which do not depend on the case's data.
    pub symptoms: Box<str>,
    /// A hash of the symptoms with their extent and details, which may depend on the case's data.
    pub details_hash: u64,
}

impl ExcuseDetails {
    /// Summarises `findings`, which must not be empty.
    fn new(findings: &[Finding], reason: u32) -> Self {
        let symptoms: BTreeSet<&str> = findings.iter().map(|finding| finding.symptom.as_str()).collect();
        let hash = |finding: &Finding| {
            xxh3_64(format!("{} {} {}", finding.symptom, finding.elements, finding.details).as_bytes())
        };
        Self {
            reason,
            known_bug: findings[0].known_bug.as_str().into(),
            symptoms: symptoms.into_iter().collect::<Vec<_>>().join("; ").into(),
            details_hash: findings.iter().map(hash).fold(0, u64::wrapping_add),
        }
    }
}

/// The cases of two journals.
#[derive(Default)]
pub struct Pairs {
    pub old_run: RunInfo,
    pub new_run: RunInfo,
    /// The cases of the old journal in its order, and then those that only the new one has.
    pub cases: Vec<Pair>,
    /// The messages of the problems with the new run itself.
    pub new_run_faults: Vec<String>,
    reasons: Vec<String>,
    failures: Vec<FailureDetails>,
    excuses: Vec<ExcuseDetails>,
}

impl Pairs {
    pub fn read(old: &Path, new: &Path) -> Result<Self, ReportError> {
        let old = Reader::open(old)?;
        let new = Reader::open(new)?;
        let mut builder = Builder::default();
        builder.pairs.old_run = old.run.clone();
        builder.pairs.new_run = new.run.clone();
        for (age, journal) in [(Age::Old, old), (Age::New, new)] {
            for event in journal {
                match event? {
                    Event::Case(case) => builder.add(age, case),
                    Event::Fault { message, .. } if age == Age::New => builder.pairs.new_run_faults.push(message),
                    _ => {}
                }
            }
        }
        Ok(builder.pairs)
    }

    /// Returns whether both runs gave a case the same data and bounds, so that its errors can be compared.
    pub fn have_same_data(&self) -> bool {
        self.old_run.seed == self.new_run.seed && self.old_run.tolerance == self.new_run.tolerance
    }

    pub fn reason(&self, index: u32) -> &str {
        &self.reasons[index as usize]
    }

    pub fn failure(&self, index: u32) -> &FailureDetails {
        &self.failures[index as usize]
    }

    pub fn excuse(&self, index: u32) -> &ExcuseDetails {
        &self.excuses[index as usize]
    }
}

/// Identifies the old or the new journal.
#[derive(Clone, Copy, PartialEq)]
enum Age {
    Old,
    New,
}

/// The pairs so far, with the lookup tables that are needed only while the journals are read.
#[derive(Default)]
struct Builder {
    pairs: Pairs,
    /// The index of each case, by the hash of its name.
    case_indices: FxHashMap<u64, u32>,
    reason_indices: FxHashMap<String, u32>,
    /// The hashes of the kinds of failure that already have a rerun command.
    kinds_with_rerun: FxHashSet<u64>,
}

impl Builder {
    fn add(&mut self, age: Age, case: CaseEvent) {
        let index = self.index_of_case(&case.name);
        let speed = case.verdict.speed.unwrap_or_default();
        let verdict = CompactVerdict {
            error_ratio: case.verdict.error_ratio as f32,
            seconds: speed.seconds as f32,
            spread: speed.spread as f32,
            state: self.state_of(age, index, case.verdict),
        };
        let pair = &mut self.pairs.cases[index];
        let kept = match age {
            Age::Old => &mut pair.old,
            Age::New => &mut pair.new,
        };
        if verdict.state > kept.state && !matches!(kept.state, State::Failed(_)) {
            *kept = verdict;
        }
    }

    /// Returns the state of the case at `index`, and stores the details that the state refers to.
    fn state_of(&mut self, age: Age, index: usize, verdict: Verdict) -> State {
        match verdict.outcome {
            Outcome::Passed if verdict.values == 0 => State::PassedWithoutValues,
            Outcome::Passed => State::Passed,
            Outcome::Skipped { reason } if !verdict.findings.is_empty() => {
                let excuse = ExcuseDetails::new(&verdict.findings, self.index_of_reason(reason));
                State::Excused(push(&mut self.pairs.excuses, excuse))
            }
            Outcome::Skipped { reason } => State::Skipped(self.index_of_reason(reason)),
            Outcome::NotRun { reason } => State::NotRun(self.index_of_reason(reason)),
            Outcome::Failed(failure) => {
                let pair = &self.pairs.cases[index];
                let old_state = std::mem::discriminant(&pair.old.state);
                let kind = (routine_of(&pair.name), failure.cause, &verdict.known_bug, old_state);
                let kind_hash = xxh3_64(format!("{kind:?}").as_bytes());
                let keeps_rerun = age == Age::New && self.kinds_with_rerun.insert(kind_hash);
                let details = FailureDetails {
                    cause: failure.cause,
                    known_bug: verdict.known_bug.map(Into::into),
                    rerun: keeps_rerun.then(|| failure.rerun.as_str().into()),
                };
                State::Failed(push(&mut self.pairs.failures, details))
            }
        }
    }

    fn index_of_case(&mut self, name: &str) -> usize {
        let index = self.case_indices.entry(xxh3_64(name.as_bytes())).or_insert_with(|| {
            let pair = Pair {
                name: name.into(),
                old: CompactVerdict::default(),
                new: CompactVerdict::default(),
            };
            push(&mut self.pairs.cases, pair)
        });
        *index as usize
    }

    fn index_of_reason(&mut self, reason: String) -> u32 {
        *self
            .reason_indices
            .entry(reason)
            .or_insert_with_key(|reason| push(&mut self.pairs.reasons, reason.clone()))
    }
}

/// Appends `item` to `list`, and returns its index.
fn push<T>(list: &mut Vec<T>, item: T) -> u32 {
    list.push(item);
    list.len() as u32 - 1
}
