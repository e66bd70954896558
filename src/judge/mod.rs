//! From what was observed of a case, and the library's profile, to its verdict.
//!
//! `decide` is pure, and no pass or skip arises anywhere else.

use serde::{Deserialize, Serialize};

use crate::data::sparse::Summary;
use crate::device::status::{Reply, Status};
use crate::profile::{Case, KnownBug, Limit, Profile, Response};
use crate::verdict::{Cause, Failure, NoValues, Outcome, Phase, Verdict};

/// What becomes of a case that meets a known bug.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
pub enum KnownBugs {
    /// Count it as a skip, where the filter leaves known bugs out
    Skip,
    /// Treat it as an ordinary case, whatever the filter
    #[default]
    Run,
}

/// How a case's work ended.
pub enum Ending {
    /// It ran to its end.
    Completed(Checked),
    /// It cannot be tried here, or has no right answer.
    Unrunnable(String),
    /// A call was not made, because it is beyond a limit and might do anything.
    BeyondLimit(&'static Limit),
    /// The case was not started, because its known bug would take the device down.
    Withheld(&'static KnownBug),
    Refused(Box<Refusal>),
    /// A wrong value, a death of the worker, and the like.
    Fault(Box<Failure>),
}

/// What a case that ran to its end has checked.
#[derive(Clone, Copy)]
pub enum Checked {
    Values,
    StatusOnly(NoValues),
    Nothing,
}

/// A call that returned another status than the case expects.
pub struct Refusal {
    pub call: &'static str,
    pub returned: Reply,
    pub expected: Reply,
    /// Those that the call is beyond, whatever response they foresee.
    pub limits: Vec<&'static Limit>,
    /// Ends the message.
    pub circumstances: String,
}

/// What was found on the device afterwards, however the work ended.
#[derive(Default)]
pub struct Damage {
    pub stray_write: Option<String>,
    pub lost_device: Option<String>,
}

pub struct Observation {
    pub ending: Ending,
    pub damage: Damage,
    /// The last call that did the case's work.
    pub last_call: Option<&'static str>,
    /// Of the case's sparse matrix.
    pub matrix: Option<Summary>,
}

impl From<Ending> for Observation {
    fn from(ending: Ending) -> Self {
        Self { ending, damage: Damage::default(), last_call: None, matrix: None }
    }
}

/// The bug for which a case is not to be started.
pub fn bug_to_withhold(profile: &Profile, case: &Case, known_bugs: KnownBugs) -> Option<&'static KnownBug> {
    profile.bugs_of(case).find(|bug| bug.symptom.endangers_device()).filter(|_| known_bugs == KnownBugs::Skip)
}

pub fn decide(observed: Observation, profile: &Profile, case: &Case, known_bugs: KnownBugs) -> Verdict {
    let mut bugs = profile.bugs_of(case).filter(|bug| bug.fits(observed.matrix.as_ref()));
    let library = |cause, message| Failure::new(cause, Phase::Library, message);
    let mut failure = match (observed.damage, observed.ending) {
        // A dead device makes every other symptom meaningless. No limit and no refusal excuses a stray write.
        (Damage { lost_device: Some(message), .. }, _) => library(Cause::DeviceLost, message),
        (Damage { stray_write: Some(message), .. }, _) => library(Cause::Guard, message),
        (_, Ending::Completed(Checked::Values)) => return passed(bugs.next()),
        (_, Ending::Completed(Checked::StatusOnly(why))) => {
            return Verdict { no_values: Some(why), ..passed(bugs.next()) };
        }
        (_, Ending::Completed(Checked::Nothing)) => {
            Failure::new(Cause::Mismatch, Phase::Reference, "the routine compared nothing")
        }
        (_, Ending::Unrunnable(reason)) => return skipped(reason),
        (_, Ending::BeyondLimit(limit)) => return skipped(limit.reason.into()),
        (_, Ending::Withheld(bug)) => {
            return Verdict { note: "not run, since this bug loses the device".into(), ..excused(bug) };
        }
        (_, Ending::Refused(refusal)) => match refusal.foreseen_by() {
            Some(limit) => return skipped(limit.reason.into()),
            None => refusal.failure(),
        },
        (_, Ending::Fault(failure)) => failure,
    };
    if failure.phase == Phase::Library && failure.call.is_none() {
        failure.call = observed.last_call.map(String::from);
    }
    match (bugs.find(|bug| bug.symptom.describes(&failure)), known_bugs) {
        (None, _) => Outcome::Failed(failure).into(),
        (Some(bug), KnownBugs::Skip) => excused(bug),
        (Some(bug), KnownBugs::Run) => {
            failure.message += &format!("\nthis is the known bug {}: {}", bug.name, bug.summary);
            Verdict { known_bug: Some(bug.name.into()), ..Outcome::Failed(failure).into() }
        }
    }
}

fn passed(in_spite_of: Option<&KnownBug>) -> Verdict {
    let note = in_spite_of.map(|bug| format!("it passed in spite of the known bug {}", bug.name)).unwrap_or_default();
    Verdict { note, known_bug: in_spite_of.map(|bug| bug.name.into()), ..Outcome::Passed.into() }
}

fn skipped(reason: String) -> Verdict {
    Outcome::Skipped { reason }.into()
}

fn excused(bug: &KnownBug) -> Verdict {
    Verdict { known_bug: Some(bug.name.into()), ..skipped(format!("known bug {}: {}", bug.name, bug.summary)) }
}

impl Refusal {
    fn foreseen_by(&self) -> Option<&'static Limit> {
        let foresees = |limit: &&Limit| matches!(limit.response, Response::Returns(status) if self.returned.is(status));
        self.limits.iter().copied().find(foresees)
    }

    fn failure(&self) -> Box<Failure> {
        let Self { call, returned, expected, circumstances, .. } = self;
        let cause = if returned.is(Status::OutOfMemory) { Cause::OutOfMemory } else { Cause::Status };
        let mut failure = Failure::new(
            cause,
            Phase::Library,
            format!("{call} returned {returned}, expected {expected}{circumstances}"),
        );
        (failure.call, failure.status) = (Some((*call).into()), returned.status());
        failure
    }
}

#[cfg(test)]
mod tests;
