//! Turns what was observed of a case into its verdict. Both steps are pure, and no pass or skip arises anywhere else.
//!
//! `decide` comes first. A case whose every fault matches a known bug is still a failure there, with those findings.
//! `excuse` then makes it a skip, if the examples of those bugs show that this build has them.

mod known_bugs;

pub use known_bugs::{BugEvidence, BugStatus, KnownBugs, excuse};

use super::expectations::Expectations;
use super::rules::{Case, KnownBug, Limit, Response};
use super::{Cause, Failure, NoValues, Outcome, Phase, Verdict};
use crate::api::status::{Status, StatusCode};
use crate::device::backend::MissingSymbol;

/// The way in which a case's work ended.
pub enum Ending {
    /// The case ran to its end.
    Completed(Checked),
    /// The case cannot be tried here, or has no right answer.
    Unrunnable(String),
    /// The device had no memory left for the case.
    NoDeviceMemory,
    MissingSymbol(MissingSymbol),
    /// A call was not made, because it is beyond a limit and might do anything.
    BeyondLimit(&'static Limit),
    /// A call was not made, because this known bug might take the device down.
    Withheld(&'static KnownBug),
    Refused(Box<UnexpectedStatus>),
    /// The case failed, for example by a wrong value or the death of its worker.
    Fault(Box<Failure>),
}

/// The kind of check that a completed case has made.
#[derive(Clone, Copy)]
pub enum Checked {
    Values,
    StatusOnly(NoValues),
    Nothing,
}

/// A call that returned another status than the case expects.
pub struct UnexpectedStatus {
    pub call: &'static str,
    pub returned: StatusCode,
    pub expected: StatusCode,
    /// The limits that the call is beyond, whatever response they expect.
    pub limits: Vec<&'static Limit>,
    /// The known bug that has this symptom.
    pub bug: Option<&'static KnownBug>,
    /// The text that ends the failure's message.
    pub circumstances: String,
}

/// The damage that was found on the device afterwards, however the work ended.
#[derive(Default)]
pub struct Damage {
    /// The first stray write that no known bug explains.
    pub stray_write: Option<Box<Failure>>,
    pub lost_device: Option<String>,
}

impl Damage {
    pub fn is_none(&self) -> bool {
        self.stray_write.is_none() && self.lost_device.is_none()
    }
}

/// Everything that the judge is told about one attempt at a case.
pub struct Observation {
    pub ending: Ending,
    pub damage: Damage,
    /// The last call that did the case's work.
    pub last_call: Option<&'static str>,
    pub bugs: BugEvidence,
}

impl From<Ending> for Observation {
    fn from(ending: Ending) -> Self {
        Self {
            ending,
            damage: Damage::default(),
            last_call: None,
            bugs: BugEvidence::default(),
        }
    }
}

/// Returns the verdict for what was observed of a case.
pub fn decide(observed: Observation, expectations: &Expectations, case: &Case) -> Verdict {
    let Observation {
        ending,
        damage,
        last_call,
        bugs,
    } = observed;
    let mut verdict = match (damage, ending) {
        // A dead device makes every other symptom meaningless. No limit and no refusal excuses a stray write.
        (
            Damage {
                lost_device: Some(message),
                ..
            },
            _,
        ) => failed(Failure::new(Cause::DeviceLost, Phase::Library, message)),
        (
            Damage {
                stray_write: Some(failure),
                ..
            },
            _,
        )
        | (_, Ending::Fault(failure)) => failed(failure),
        (_, Ending::Completed(Checked::Values)) => Outcome::Passed.into(),
        (_, Ending::Completed(Checked::StatusOnly(why))) => Verdict {
            no_values: Some(why),
            ..Outcome::Passed.into()
        },
        (_, Ending::Completed(Checked::Nothing)) => failed(Failure::new(
            Cause::Mismatch,
            Phase::Reference,
            "the routine compared nothing",
        )),
        (_, Ending::Unrunnable(reason)) => skipped(reason),
        (_, Ending::NoDeviceMemory) => Verdict {
            lacks_device_memory: true,
            ..skipped("the device has no memory left for this case".into())
        },
        (_, Ending::MissingSymbol(missing)) => of_missing_symbol(missing, expectations, case),
        (_, Ending::BeyondLimit(limit)) => skipped(limit.reason.clone()),
        (_, Ending::Withheld(bug)) => return known_bugs::withheld(bug),
        (_, Ending::Refused(refusal)) => match refusal.expected_by() {
            Some(limit) => skipped(limit.reason.clone()),
            None => failed(refusal.failure()),
        },
    };
    bugs.apply_to(&mut verdict, last_call);
    verdict
}

fn failed(failure: Box<Failure>) -> Verdict {
    Outcome::Failed(failure).into()
}

fn skipped(reason: String) -> Verdict {
    Outcome::Skipped { reason }.into()
}

fn of_missing_symbol(missing: MissingSymbol, expectations: &Expectations, case: &Case) -> Verdict {
    let verdict = if expectations.may_lack(case, missing.function, &missing.symbol) {
        skipped(missing.to_string())
    } else {
        let message = format!("{missing}, which {} should have", expectations.title);
        let mut failure = Failure::new(Cause::Status, Phase::Library, message);
        failure.call = Some(missing.symbol.clone());
        failed(failure)
    };
    Verdict {
        missing_symbol: Some(missing.symbol),
        ..verdict
    }
}

impl UnexpectedStatus {
    /// Returns the limit by which the call may return what it did.
    pub fn expected_by(&self) -> Option<&'static Limit> {
        let expects = |limit: &&Limit| match &limit.response {
            Response::Returns(statuses) => statuses.iter().any(|status| status.describes(self.returned)),
            Response::Undefined | Response::MissingSymbol | Response::MissingConstants(_) => false,
        };
        self.limits.iter().copied().find(expects)
    }

    /// Describes this status as a failure.
    pub fn failure(&self) -> Box<Failure> {
        let Self {
            call,
            returned,
            expected,
            circumstances,
            ..
        } = self;
        let cause = if returned.is(Status::OutOfMemory) {
            Cause::OutOfMemory
        } else {
            Cause::Status
        };
        let message = format!("{call} returned {returned}, expected {expected}{circumstances}");
        let mut failure = Failure::new(cause, Phase::Library, message);
        failure.call = Some((*call).into());
        failure.status = returned.status();
        failure
    }
}

#[cfg(test)]
mod tests;
