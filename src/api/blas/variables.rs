//! The environment variables by which rocBLAS logs its calls, checks their operands and chooses its kernels.

use std::ffi::c_long;
use std::sync::LazyLock;

use crate::os::integer_variable;

pub const LAYER: &str = "ROCBLAS_LAYER";
pub const TRACE_PATH: &str = "ROCBLAS_LOG_TRACE_PATH";
pub const BENCH_PATH: &str = "ROCBLAS_LOG_BENCH_PATH";
pub const CHECK_NUMERICS: &str = "ROCBLAS_CHECK_NUMERICS";
pub const STREAM_ORDER_ALLOC: &str = "ROCBLAS_STREAM_ORDER_ALLOC";
pub const USE_HIPBLASLT: &str = "ROCBLAS_USE_HIPBLASLT";

/// A log of calls. Each discriminant is its bit in `ROCBLAS_LAYER`.
#[derive(Clone, Copy, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Log {
    /// Each line has a function's name and its arguments.
    Trace = 1,
    /// Each line is a command for rocblas-bench.
    Bench = 2,
}

impl Log {
    /// Returns whether this process's environment turns the log on.
    pub fn is_on(self) -> bool {
        static LAYER_BITS: LazyLock<c_long> = LazyLock::new(|| integer_variable(LAYER));
        *LAYER_BITS & self as c_long != 0
    }

    /// Returns the variable that names the log's file.
    pub fn path_variable(self) -> &'static str {
        match self {
            Self::Trace => TRACE_PATH,
            Self::Bench => BENCH_PATH,
        }
    }
}

/// Returns whether rocBLAS returns an error status for an operand that holds a NaN, an infinity or a subnormal number.
pub fn rejects_abnormal_values() -> bool {
    const FAIL: c_long = 4;
    static MODE: LazyLock<c_long> = LazyLock::new(|| integer_variable(CHECK_NUMERICS));
    *MODE & FAIL != 0
}
