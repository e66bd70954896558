//! What a routine is written against: a `Trial` for its inputs and checks, and a `Session` for its calls.

mod arithmetic;
mod bench;
mod calls;
mod case;
mod checks;
pub mod drill;
mod dump;
mod handles;
pub mod matrices;
mod operand;
mod passes;
mod session;
mod trial;

pub use case::Pivot;
pub use checks::{Output, Part};
pub use operand::{Content, Operand};
pub use session::Session;
pub use trial::{Monitor, Order, Settings, Stage, Trial, Workshop};

use crate::device::backend::Unavailable;
use crate::device::gpu::DeviceError;
use crate::device::status::Status;
use crate::verdict::{Cause, Failure, Phase};

/// Why a case ends before its last check.
#[derive(Debug)]
pub enum Stop {
    Skip(String),
    Fail(Box<Failure>),
    /// A matrix file cannot be read, which is the user's to mend and says nothing about the library.
    BadInput(String),
}

pub type Step<T = ()> = Result<T, Stop>;

impl Stop {
    pub fn library(cause: Cause, message: impl Into<String>) -> Self {
        Self::Fail(Failure::new(cause, Phase::Library, message))
    }
}

impl From<Unavailable> for Stop {
    fn from(Unavailable(reason): Unavailable) -> Self {
        Self::Skip(reason)
    }
}

impl From<DeviceError> for Stop {
    fn from(error: DeviceError) -> Self {
        let cause = match error {
            DeviceError::Unavailable(_) | DeviceError::TooLarge => return Self::Skip(error.to_string()),
            DeviceError::Refused { reply, .. } if reply.is(Status::OutOfMemory) => Cause::OutOfMemory,
            DeviceError::Refused { .. } | DeviceError::Broken(_) => Cause::Status,
        };
        Self::Fail(Failure::new(cause, Phase::Setup, error.to_string()))
    }
}
