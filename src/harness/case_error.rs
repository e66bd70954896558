//! The reasons why a case ends before its last check. They are observations, which `judge` turns into verdicts.

use serde::{Deserialize, Serialize};

use crate::api::function::Api;
use crate::api::status::Status;
use crate::device::backend::Unavailable;
use crate::device::runtime::DeviceError;
use crate::verdict::judge::{Checked, Ending};
use crate::verdict::{Cause, Failure, Phase};

/// A matrix file that cannot be used. It says nothing about the library, so its case has no verdict.
#[derive(Clone, Debug, Serialize, Deserialize, thiserror::Error)]
#[error("{0}")]
pub struct BadMatrixFile(pub String);

/// The reason why a case ended early.
pub enum CaseError {
    /// The case cannot go on, and the judge is told why.
    Ended(Ending),
    /// A known bug made a call fail in every pointer mode. The case's `BugMatcher` has the finding.
    KnownBug,
    BadInput(BadMatrixFile),
}

/// The result of a step of a case.
pub type CaseResult<T = ()> = Result<T, CaseError>;

impl CaseError {
    /// The reason to skip a case whose data the library's numerics checking would rightly reject.
    pub const ABNORMAL_DATA: &str =
        "the case needs NaN, infinite or subnormal data, which ROCBLAS_CHECK_NUMERICS rejects";

    /// Returns the error for a case that cannot be tried here, or has no right answer. The case is skipped.
    pub fn unrunnable(reason: impl Into<String>) -> Self {
        Ending::Unrunnable(reason.into()).into()
    }

    /// Returns the error for a case whose results are too large or too small to be judged.
    pub fn out_of_range() -> Self {
        Self::unrunnable("the values do not fit the type, so a right library may overflow or underflow")
    }

    /// Returns the error for an argument that needs the 64-bit interface.
    pub fn too_wide(parameter: &str) -> Self {
        Self::unrunnable(format!("`{parameter}` does not fit the 32-bit interface"))
    }

    /// Returns a failure that is the library's fault.
    pub fn library(cause: Cause, message: impl Into<String>) -> Self {
        Failure::new(cause, Phase::Library, message).into()
    }

    /// Appends `suffix` to the message, if this error may become a failure.
    pub fn with_suffix(mut self, suffix: &str) -> Self {
        match &mut self {
            Self::Ended(Ending::Fault(failure)) => failure.message += suffix,
            Self::Ended(Ending::Refused(unexpected)) => unexpected.circumstances += suffix,
            _ => {}
        }
        self
    }

    /// Returns whether the library said that it could not allocate memory.
    pub(super) fn is_out_of_memory(&self) -> bool {
        match self {
            Self::Ended(Ending::Fault(failure)) => failure.cause == Cause::OutOfMemory,
            Self::Ended(Ending::Refused(unexpected)) => unexpected.returned.is(Status::OutOfMemory),
            _ => false,
        }
    }

    /// Returns whether the device can no longer be trusted, so that the worker must be replaced.
    pub(super) fn ends_worker(&self) -> bool {
        match self {
            Self::Ended(Ending::Fault(failure)) => failure.cause.ends_worker(),
            _ => self.is_out_of_memory(),
        }
    }

    pub(super) fn into_ending(self) -> Result<Ending, BadMatrixFile> {
        match self {
            Self::Ended(ending) => Ok(ending),
            Self::KnownBug => Ok(Ending::Completed(Checked::Values)),
            Self::BadInput(file) => Err(file),
        }
    }
}

impl From<Ending> for CaseError {
    fn from(ending: Ending) -> Self {
        Self::Ended(ending)
    }
}

impl From<Box<Failure>> for CaseError {
    fn from(failure: Box<Failure>) -> Self {
        Ending::Fault(failure).into()
    }
}

impl From<Unavailable> for CaseError {
    fn from(unavailable: Unavailable) -> Self {
        match unavailable {
            // The rules say which symbols each version of a library must export. They say nothing about the runtime.
            Unavailable::MissingSymbol(missing) if matches!(missing.function.api, Api::Sparse | Api::Blas) => {
                Ending::MissingSymbol(missing).into()
            }
            other => Self::unrunnable(other.to_string()),
        }
    }
}

impl From<DeviceError> for CaseError {
    fn from(error: DeviceError) -> Self {
        let cause = match error {
            DeviceError::Unavailable(unavailable) => return unavailable.into(),
            DeviceError::TooLarge => return Self::unrunnable(error.to_string()),
            DeviceError::OutOfMemory => return Ending::NoDeviceMemory.into(),
            DeviceError::ErrorStatus { status_code, .. } if status_code.is(Status::OutOfMemory) => Cause::OutOfMemory,
            DeviceError::ErrorStatus { .. } | DeviceError::Broken(_) => Cause::Status,
        };
        Failure::new(cause, Phase::Setup, error.to_string()).into()
    }
}
