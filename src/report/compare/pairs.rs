//! Each case's verdict in two journals, in a few dozen bytes beside its name.

use std::collections::BTreeSet;
use std::path::Path;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::report::error::ReportError;
use crate::report::event::{CaseEvent, Event, RunInfo, routine_of};
use crate::report::journal::Reader;
use crate::verdict::{Cause, Finding, Outcome};

/// Of a case's repeats, the one that is last here counts.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum State {
    #[default]
    Absent,
    /// These two hold a place in `Pairs::reasons`.
    NotRun(u32),
    Skipped(u32),
    /// Skipped for what a known bug explains. This holds a place in `Pairs::excuses`.
    Excused(u32),
    PassedWithoutValues,
    Passed,
    /// A place in `Pairs::failures`.
    Failed(u32),
}

#[derive(Clone, Copy, Default)]
pub struct Brief {
    pub state: State,
    pub error_ratio: f32,
    /// Of `--bench`, or 0.
    pub seconds: f32,
    pub spread: f32,
}

pub struct Failed {
    pub cause: Cause,
    pub known_bug: Option<Box<str>>,
    /// Only for the first newly failing case of each routine, cause and earlier state.
    pub rerun: Option<Box<str>>,
}

/// What a case saw that known bugs excused.
pub struct Excused {
    /// A place in `Pairs::reasons`.
    pub reason: u32,
    pub known_bug: Box<str>,
    /// Its symptoms in words, which do not depend on its data.
    pub symptoms: Box<str>,
    /// A hash of its symptoms with their extent and their details, which may depend on its data.
    pub details: u64,
}

impl Excused {
    fn of(findings: &[Finding], reason: u32) -> Self {
        let symptoms: BTreeSet<&str> = findings.iter().map(|finding| finding.symptom.as_str()).collect();
        let hash = |own: &Finding| xxh3_64(format!("{} {} {}", own.symptom, own.elements, own.details).as_bytes());
        Self {
            reason,
            known_bug: findings[0].known_bug.as_str().into(),
            symptoms: Vec::from_iter(symptoms).join("; ").into(),
            details: findings.iter().map(hash).fold(0, u64::wrapping_add),
        }
    }
}

pub struct Pair {
    pub name: Box<str>,
    pub old: Brief,
    pub new: Brief,
}

pub struct Pairs {
    pub old_run: RunInfo,
    pub new_run: RunInfo,
    /// Those of the old journal in its order, then those that only the new one has.
    pub cases: Vec<Pair>,
    pub reasons: Vec<String>,
    pub failures: Vec<Failed>,
    pub excuses: Vec<Excused>,
    /// What was wrong with the new run itself.
    pub new_faults: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Old,
    New,
}

/// What is needed only while the journals are read.
struct Builder {
    pairs: Pairs,
    places: FxHashMap<u64, u32>,
    reasons: FxHashMap<String, u32>,
    with_rerun: rustc_hash::FxHashSet<u64>,
}

impl Pairs {
    pub fn read(old: &Path, new: &Path) -> Result<Self, ReportError> {
        let (old, new) = (Reader::open(old)?, Reader::open(new)?);
        let (cases, reasons, failures, excuses, new_faults) = Default::default();
        let pairs = Self {
            old_run: old.run.clone(),
            new_run: new.run.clone(),
            cases,
            reasons,
            failures,
            excuses,
            new_faults,
        };
        let (places, reasons, with_rerun) = Default::default();
        let mut builder = Builder {
            pairs,
            places,
            reasons,
            with_rerun,
        };
        for (side, journal) in [(Side::Old, old), (Side::New, new)] {
            for event in journal {
                match event? {
                    Event::Case(case) => builder.add(side, case),
                    Event::Fault { message, .. } if side == Side::New => builder.pairs.new_faults.push(message),
                    _ => {}
                }
            }
        }
        Ok(builder.pairs)
    }
}

impl Builder {
    fn reason(&mut self, reason: String) -> u32 {
        *self.reasons.entry(reason).or_insert_with_key(|reason| {
            self.pairs.reasons.push(reason.clone());
            self.pairs.reasons.len() as u32 - 1
        })
    }

    fn add(&mut self, side: Side, CaseEvent { name, verdict, .. }: CaseEvent) {
        let place = *self.places.entry(xxh3_64(name.as_bytes())).or_insert_with(|| {
            self.pairs.cases.push(Pair {
                name: name.as_str().into(),
                old: Brief::default(),
                new: Brief::default(),
            });
            self.pairs.cases.len() as u32 - 1
        }) as usize;
        let state = match verdict.outcome {
            Outcome::Passed if verdict.values == 0 => State::PassedWithoutValues,
            Outcome::Passed => State::Passed,
            Outcome::Skipped { reason } if !verdict.findings.is_empty() => {
                let reason = self.reason(reason);
                self.pairs.excuses.push(Excused::of(&verdict.findings, reason));
                State::Excused(self.pairs.excuses.len() as u32 - 1)
            }
            Outcome::Skipped { reason } => State::Skipped(self.reason(reason)),
            Outcome::NotRun { reason } => State::NotRun(self.reason(reason)),
            Outcome::Failed(failure) => {
                let earlier = std::mem::discriminant(&self.pairs.cases[place].old.state);
                let group = format!(
                    "{} {} {:?} {earlier:?}",
                    routine_of(&name),
                    failure.cause,
                    verdict.known_bug
                );
                let is_first = side == Side::New && self.with_rerun.insert(xxh3_64(group.as_bytes()));
                let (known_bug, rerun) = (
                    verdict.known_bug.map(Into::into),
                    is_first.then(|| failure.rerun.as_str().into()),
                );
                self.pairs.failures.push(Failed {
                    cause: failure.cause,
                    known_bug,
                    rerun,
                });
                State::Failed(self.pairs.failures.len() as u32 - 1)
            }
        };
        let pair = &mut self.pairs.cases[place];
        let brief = if side == Side::Old {
            &mut pair.old
        } else {
            &mut pair.new
        };
        if state > brief.state && !matches!(brief.state, State::Failed(_)) {
            let speed = verdict.speed.unwrap_or_default();
            let [error_ratio, seconds, spread] =
                [verdict.error_ratio, speed.seconds, speed.spread].map(|own| own as f32);
            *brief = Brief {
                state,
                error_ratio,
                seconds,
                spread,
            };
        }
    }
}
