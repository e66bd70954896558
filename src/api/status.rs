//! The status codes that calls return, and their meanings. Each library numbers them in its own way.

use std::fmt;

use strum::VariantArray;

use super::binding::Interface;
use super::function::Api;
use super::param::{BadArgument, Kind, Param};
use super::vendor::Vendor;

/// The meaning of a status code. Only those that this program expects or produces are listed.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    serde::Serialize,
    serde::Deserialize,
    strum::VariantArray,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Status {
    Success,
    InvalidValue,
    InvalidHandle,
    InvalidPointer,
    InvalidSize,
    NotSupported,
    ZeroPivot,
    ExecutionFailed,
    InternalError,
    /// The result is right, but a larger workspace would have been faster.
    PerfDegraded,
    OutOfMemory,
    IllegalAddress,
    /// Numerics checking found a NaN, an infinity or a subnormal number in an operand.
    CheckNumericsFail,
}

/// A status code that a library returned. It stays an integer, since a newer library may add codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StatusCode {
    pub api: Api,
    pub vendor: Vendor,
    pub code: i32,
}

impl StatusCode {
    /// Returns the code by which `vendor`'s implementation of `api` reports `status`, or -1 if it has none.
    pub fn new(api: Api, vendor: Vendor, status: Status) -> Self {
        let statuses = &Interface::of(api, vendor).statuses;
        let code = match status {
            Status::Success => Some(0),
            Status::InvalidHandle => Some(statuses.invalid_handle),
            Status::InvalidPointer => Some(statuses.invalid_pointer),
            Status::InvalidSize => Some(statuses.invalid_size),
            Status::InvalidValue => Some(statuses.invalid_value),
            Status::NotSupported => Some(statuses.not_supported),
            Status::OutOfMemory => Some(statuses.out_of_memory),
            Status::ZeroPivot => statuses.zero_pivot,
            Status::ExecutionFailed => statuses.execution_failed,
            Status::InternalError => statuses.internal_error,
            Status::PerfDegraded => statuses.perf_degraded,
            Status::IllegalAddress => statuses.illegal_address,
            Status::CheckNumericsFail => statuses.check_numerics_fail,
        };
        Self {
            api,
            vendor,
            code: code.unwrap_or(-1),
        }
    }

    /// Returns the meaning of this code, if we know it. One code for all invalid arguments means `InvalidValue`.
    pub fn status(self) -> Option<Status> {
        <Status as VariantArray>::VARIANTS
            .iter()
            .copied()
            .find(|&status| self.is(status))
    }

    /// Returns the constant for this code in the library's header, if we know it.
    pub fn name(self) -> Option<String> {
        let statuses = &Interface::of(self.api, self.vendor).statuses;
        let (_, name) = statuses.names.iter().find(|(code, _)| *code == self.code)?;
        Some(format!("{}{name}", statuses.prefix))
    }

    /// Returns whether this is the library's code for `status`.
    pub fn is(self, status: Status) -> bool {
        self == Self::new(self.api, self.vendor, status)
    }
}

impl fmt::Display for StatusCode {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.name() {
            Some(name) => write!(out, "{name} ({})", self.code),
            None => write!(out, "status {}", self.code),
        }
    }
}

/// Returns the error status with which AMD's libraries reject the given bad value of `param`.
pub fn expected_error_status(param: &Param, bad_argument: BadArgument) -> Status {
    match bad_argument {
        BadArgument::Null if matches!(param.kind, Kind::Handle) => Status::InvalidHandle,
        BadArgument::Null => Status::InvalidPointer,
        BadArgument::Negative | BadArgument::Zero => Status::InvalidSize,
        BadArgument::Unknown | BadArgument::Number(_) => Status::InvalidValue,
    }
}
