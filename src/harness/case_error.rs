//! Why a case ends before its last check. These are observations: `judge` makes verdicts of them.

use serde::{Deserialize, Serialize};

use crate::api::function::Api;
use crate::api::status::Status;
use crate::device::backend::{MissingSymbol, Unavailable};
use crate::device::runtime::DeviceError;
use crate::verdict::judge::{Checked, Ending, Refusal};
use crate::verdict::rules::{KnownBug, Limit};
use crate::verdict::{Cause, Failure, Phase};

/// A matrix file that cannot be used. It says nothing about the library, so its case has no verdict.
#[derive(Clone, Debug, Serialize, Deserialize, thiserror::Error)]
#[error("{0}")]
pub struct BadMatrixFile(pub String);

pub enum CaseError {
    /// The case cannot be tried here, or has no right answer.
    Unrunnable(String),
    MissingSymbol(MissingSymbol),
    BeyondLimit(&'static Limit),
    /// A call was not made, because this known bug might take the device down.
    Withheld(&'static KnownBug),
    /// A known bug made a call fail in every pointer mode. The case's `BugMatcher` has the finding.
    KnownBug,
    Refused(Box<Refusal>),
    Fault(Box<Failure>),
    BadInput(BadMatrixFile),
}

pub type CaseResult<T = ()> = Result<T, CaseError>;

impl CaseError {
    pub fn unrunnable(reason: impl Into<String>) -> Self {
        Self::Unrunnable(reason.into())
    }

    pub fn out_of_range() -> Self {
        Self::unrunnable("the values do not fit the type, so a right library may overflow or underflow")
    }

    pub fn too_wide(parameter: &str) -> Self {
        Self::Unrunnable(format!("`{parameter}` does not fit the 32-bit interface"))
    }

    pub fn library(cause: Cause, message: impl Into<String>) -> Self {
        Self::Fault(Failure::new(cause, Phase::Library, message))
    }

    /// Adds to the message of what may become a failure.
    pub fn saying(mut self, more: &str) -> Self {
        match &mut self {
            Self::Fault(failure) => failure.message += more,
            Self::Refused(refusal) => refusal.circumstances += more,
            _ => {}
        }
        self
    }

    /// Whether the device can no longer be trusted.
    pub(super) fn ends_worker(&self) -> bool {
        match self {
            Self::Fault(failure) => failure.cause.ends_worker(),
            Self::Refused(refusal) => refusal.returned.is(Status::OutOfMemory),
            _ => false,
        }
    }

    pub(super) fn ending(self) -> Result<Ending, BadMatrixFile> {
        Ok(match self {
            Self::Unrunnable(reason) => Ending::Unrunnable(reason),
            Self::MissingSymbol(missing) => Ending::MissingSymbol(missing),
            Self::Withheld(bug) => Ending::Withheld(bug),
            Self::KnownBug => Ending::Completed(Checked::Values),
            Self::BeyondLimit(limit) => Ending::BeyondLimit(limit),
            Self::Refused(refusal) => Ending::Refused(refusal),
            Self::Fault(failure) => Ending::Fault(failure),
            Self::BadInput(file) => return Err(file),
        })
    }
}

impl From<Unavailable> for CaseError {
    fn from(unavailable: Unavailable) -> Self {
        match unavailable {
            // What a library's version should export is in its rules. No rules say that of a runtime.
            Unavailable::MissingSymbol(missing) if matches!(missing.function.api, Api::Sparse | Api::Blas) => {
                Self::MissingSymbol(missing)
            }
            other => Self::Unrunnable(other.to_string()),
        }
    }
}

impl From<DeviceError> for CaseError {
    fn from(error: DeviceError) -> Self {
        let cause = match error {
            DeviceError::Unavailable(unavailable) => return unavailable.into(),
            DeviceError::TooLarge => return Self::Unrunnable(error.to_string()),
            DeviceError::Refused { reply, .. } if reply.is(Status::OutOfMemory) => Cause::OutOfMemory,
            DeviceError::Refused { .. } | DeviceError::Broken(_) => Cause::Status,
        };
        Self::Fault(Failure::new(cause, Phase::Setup, error.to_string()))
    }
}
