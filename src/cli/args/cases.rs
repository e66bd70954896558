//! The flags that take cases from a log, or choose and change them by their fields.

use std::path::PathBuf;

use clap::Args;

use crate::cases::condition::Pair;

#[derive(Args, Clone)]
#[command(next_help_heading = "Choosing cases")]
pub struct CaseArgs {
    /// The cases that this file names: the failures of a journal or a console log, names, GetParam() records,
    /// rocBLAS's logs, or rocblas-bench lines; `-` is standard input; repeatable
    #[arg(long, value_name = "FILE")]
    pub from: Vec<PathBuf>,
    /// Only cases with such a field, as filename=nos7; repeatable
    #[arg(long = "where", value_name = "KEY=GLOB")]
    pub conditions: Vec<Pair>,
    /// Change this field of each selected case, to a value, a list or a range as in a suite; repeatable
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<Pair>,
}
