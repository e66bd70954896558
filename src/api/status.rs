//! What a call returns. Each API numbers its statuses in its own way.

use std::fmt;

use strum::VariantArray;

use super::function::Api;
use super::param::{Kind, Misuse, Param};
use super::vendor::Vendor;

/// The statuses that something here expects or produces.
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
}

/// A returned code. It stays an integer, since a newer library may return one that we do not know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reply {
    pub api: Api,
    pub vendor: Vendor,
    pub code: i32,
}

impl Reply {
    pub fn new(api: Api, vendor: Vendor, status: Status) -> Self {
        // Each row: hipSPARSE and cuSPARSE, rocBLAS, cuBLAS, both runtimes. -1 where an API has none.
        let codes = match status {
            Status::Success => [0, 0, 0, 0],
            Status::InvalidHandle => [3, 1, 1, 400],
            Status::InvalidPointer => [3, 3, 7, 1],
            Status::InvalidSize => [3, 4, 7, 1],
            Status::InvalidValue => [3, 11, 7, 1],
            Status::NotSupported => [10, 2, 15, 801],
            Status::ZeroPivot => [9, -1, -1, -1],
            Status::ExecutionFailed => [6, -1, 13, -1],
            Status::InternalError => [7, 6, 14, -1],
            Status::PerfDegraded => [-1, 7, -1, -1],
            Status::OutOfMemory => [2, 5, 3, 2],
            Status::IllegalAddress => [-1, -1, -1, 700],
        };
        Self {
            api,
            vendor,
            code: codes[column(api, vendor)],
        }
    }

    /// Where an API has one code for all invalid arguments, that is `InvalidValue`.
    pub fn status(self) -> Option<Status> {
        <Status as VariantArray>::VARIANTS
            .iter()
            .copied()
            .find(|&status| self.is(status))
    }

    /// The constant of a library's header, if we know it.
    pub fn name(self) -> Option<String> {
        self.to_string().split_once(" (").map(|(name, _)| name.into())
    }

    pub fn is(self, status: Status) -> bool {
        self == Self::new(self.api, self.vendor, status)
    }
}

fn column(api: Api, vendor: Vendor) -> usize {
    match (api, vendor) {
        (Api::Sparse, _) => 0,
        (Api::Blas, Vendor::Amd) => 1,
        (Api::Blas, Vendor::Nvidia) => 2,
        _ => 3,
    }
}

#[rustfmt::skip]
const NAMES: [&[(i32, &str)]; 4] = [
    &[(0, "SUCCESS"), (1, "NOT_INITIALIZED"), (2, "ALLOC_FAILED"), (3, "INVALID_VALUE"), (4, "ARCH_MISMATCH"),
      (5, "MAPPING_ERROR"), (6, "EXECUTION_FAILED"), (7, "INTERNAL_ERROR"), (8, "MATRIX_TYPE_NOT_SUPPORTED"),
      (9, "ZERO_PIVOT"), (10, "NOT_SUPPORTED"), (11, "INSUFFICIENT_RESOURCES")],
    &[(0, "success"), (1, "invalid_handle"), (2, "not_implemented"), (3, "invalid_pointer"), (4, "invalid_size"),
      (5, "memory_error"), (6, "internal_error"), (7, "perf_degraded"), (11, "invalid_value")],
    &[(0, "SUCCESS"), (1, "NOT_INITIALIZED"), (3, "ALLOC_FAILED"), (7, "INVALID_VALUE"), (8, "ARCH_MISMATCH"),
      (11, "MAPPING_ERROR"), (13, "EXECUTION_FAILED"), (14, "INTERNAL_ERROR"), (15, "NOT_SUPPORTED")],
    &[(0, "success"), (1, "invalid value"), (2, "out of memory"), (3, "not initialised"), (35, "no suitable driver"),
      (100, "no device"), (101, "invalid device"), (700, "illegal address"), (702, "launch time-out"),
      (716, "misaligned address"), (719, "launch failure"), (801, "not supported"), (900, "not allowed during capture"),
      (901, "capture invalidated")],
];

impl fmt::Display for Reply {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let prefix = match (self.api, self.vendor) {
            (Api::Sparse, Vendor::Amd) => "HIPSPARSE_STATUS_",
            (Api::Sparse, Vendor::Nvidia) => "CUSPARSE_STATUS_",
            (Api::Blas, Vendor::Amd) => "rocblas_status_",
            (Api::Blas, Vendor::Nvidia) => "CUBLAS_STATUS_",
            (Api::Runtime | Api::Module, _) => "",
            (Api::Compiler, _) => return write!(out, "status {}", self.code),
        };
        match NAMES[column(self.api, self.vendor)]
            .iter()
            .find(|(code, _)| *code == self.code)
        {
            Some((code, name)) => write!(out, "{prefix}{name} ({code})"),
            None => write!(out, "status {}", self.code),
        }
    }
}

/// The status with which AMD's libraries refuse `misuse` of `param`.
pub fn refusal(param: &Param, misuse: Misuse) -> Status {
    match misuse {
        Misuse::Null if matches!(param.kind, Kind::Handle) => Status::InvalidHandle,
        Misuse::Null => Status::InvalidPointer,
        Misuse::Negative | Misuse::Zero => Status::InvalidSize,
        Misuse::Unknown | Misuse::Number(_) => Status::InvalidValue,
    }
}
