//! The flags that take cases from a log, or choose and change them by their fields.

use std::path::PathBuf;

use clap::Args;

use crate::cases::condition::{Conditions, KeyValue};

/// The flags `--from`, `--function`, `--where` and `--set`.
#[derive(Args, Clone)]
#[command(next_help_heading = "Choosing cases")]
pub struct CaseArgs {
    /// Run the failures of a journal or a log, or the calls in a rocBLAS log
    ///
    /// FILE may also be any text with case names, GetParam() records, or rocBLAS's log lines and messages; `-` is
    /// standard input; repeatable
    #[arg(long, value_name = "FILE")]
    pub from: Vec<PathBuf>,
    /// Select the cases that call a C function, such as 'rocblas_?gemm'
    ///
    /// With several of these flags, a case must call one of the functions
    #[arg(long = "function", value_name = "GLOB")]
    pub functions: Vec<String>,
    /// Select cases by their fields, as in 'transA=T, N>=64'
    ///
    /// A condition is KEY=GLOB, KEY=[A, B], KEY=FIRST..LAST, a comparison with != < <= > or >=, known_bug=ID, or what a
    /// summary says that failures share; repeatable
    #[arg(long = "where", value_name = "CONDITIONS")]
    pub conditions: Vec<Conditions>,
    /// Set a field of each selected case to a value, a list or a range
    ///
    /// The value is written as in a suite; repeatable
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<KeyValue>,
}
