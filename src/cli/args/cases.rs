//! The flags that take cases from a log, or choose and change them by their fields.

use std::path::PathBuf;

use clap::Args;

use crate::cases::condition::KeyValue;

/// The flags `--from`, `--where` and `--set`.
#[derive(Args, Clone)]
#[command(next_help_heading = "Choosing cases")]
pub struct CaseArgs {
    /// Run the cases in this file: the failures of a journal or a console log, or a list of names, GetParam() records,
    /// rocBLAS log lines or rocblas-bench lines; `-` is standard input; repeatable
    #[arg(long, value_name = "FILE")]
    pub from: Vec<PathBuf>,
    /// Select only the cases with a matching field, such as filename=nos7; repeatable
    #[arg(long = "where", value_name = "KEY=GLOB")]
    pub conditions: Vec<KeyValue>,
    /// Set this field of each selected case to a value, a list or a range, written as in a suite; repeatable
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<KeyValue>,
}
