//! The flags that every command that runs cases takes.

use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgAction, Args, ValueEnum};
use regex::Regex;

use super::cases::CaseArgs;
use super::duration::parse_seconds;
use super::shared::{ConsoleArgs, SuiteArgs};
use crate::verdict::Tolerance;

/// The time limit of one case, unless `--timeout` gives another.
pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(600);

/// A value of `--backend`.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum BackendArg {
    /// Try hip, then cuda; use host only if there is no sign of a GPU
    Auto,
    /// hipSPARSE and rocBLAS
    Hip,
    /// cuSPARSE and cuBLAS
    Cuda,
    /// The built-in CPU library
    Host,
}

/// The flags that choose the cases, the machine and the data.
#[derive(Args, Clone)]
pub struct SetupArgs {
    /// Select cases with GoogleTest's filter: WANTED:WANTED-UNWANTED:UNWANTED, with * and ?
    #[arg(
        long,
        visible_alias = "gtest_filter",
        env = "GTEST_FILTER",
        allow_hyphen_values = true
    )]
    #[arg(help_heading = "Choosing cases", display_order = 0)]
    pub filter: Option<String>,
    /// Select only the cases whose full name matches this regular expression
    #[arg(long, help_heading = "Choosing cases", display_order = 3, hide_short_help = true)]
    pub regex: Option<Regex>,
    #[command(flatten)]
    pub suites: SuiteArgs,
    #[command(flatten)]
    pub cases: CaseArgs,

    /// The library to test
    #[arg(
        long,
        env = "SPARSE_TEST_BACKEND",
        default_value = "auto",
        ignore_case = true,
        help_heading = "The machine"
    )]
    pub backend: BackendArg,
    /// The device to use, or a list such as 0,1,2
    ///
    /// Each device gets one worker
    #[arg(short, long, value_name = "N", value_delimiter = ',', action = ArgAction::Set, default_value = "0")]
    #[arg(help_heading = "The machine")]
    pub device: Vec<usize>,
    /// Test this build of hipSPARSE or cuSPARSE
    #[arg(long, value_name = "PATH", help_heading = "The machine", hide_short_help = true)]
    pub sparse_library: Option<PathBuf>,
    /// Test this build of rocBLAS or cuBLAS
    #[arg(long, value_name = "PATH", help_heading = "The machine", hide_short_help = true)]
    pub blas_library: Option<PathBuf>,
    /// The number of CPU threads [default: OMP_NUM_THREADS, else all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    #[arg(help_heading = "The machine")]
    pub jobs: Option<u16>,
    /// The number of cases that may use a device at once; 1 gives each the whole device [default: 4]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=16))]
    #[arg(help_heading = "The machine", hide_short_help = true)]
    pub slots: Option<u16>,
    /// The time limit of one case, in seconds
    ///
    /// [default: as in the run that --from reads, else 600]
    #[arg(long, value_name = "S", env = "ROCBLAS_TEST_TIMEOUT", value_parser = parse_seconds)]
    #[arg(help_heading = "The machine")]
    pub timeout: Option<Duration>,

    /// The seed of all generated data
    ///
    /// [default: as in the run that --from reads, else 0]
    #[arg(long, value_name = "N", help_heading = "Data and verdicts")]
    pub seed: Option<u64>,
    /// Look for NAME.bin and NAME.mtx files in this directory
    #[arg(long, value_name = "DIR", help_heading = "Data and verdicts", hide_short_help = true)]
    pub matrices_dir: Option<PathBuf>,
    /// Use this matrix in each selected case that takes one; repeatable
    #[arg(long, value_name = "FILE", help_heading = "Data and verdicts")]
    pub matrix: Vec<PathBuf>,
    /// Read rules that add or change known bugs, limits and exclusions; repeatable
    #[arg(
        long,
        visible_alias = "exclusions",
        value_name = "FILE",
        env = "SPARSE_TEST_EXCLUSIONS"
    )]
    #[arg(help_heading = "Data and verdicts")]
    pub rules: Vec<PathBuf>,
    /// The tolerances that judge a result [default: as in the run that --from reads, else derived]
    #[arg(long, help_heading = "Data and verdicts", hide_short_help = true)]
    pub tolerance: Option<Tolerance>,
}

/// The flags of `doctor`.
#[derive(Args)]
pub struct DoctorArgs {
    #[command(flatten)]
    pub setup: SetupArgs,
    #[command(flatten)]
    pub console: ConsoleArgs,
}

impl SetupArgs {
    /// Returns the value of `--filter`, or a filter that selects every case.
    pub fn filter_or_all(&self) -> &str {
        self.filter.as_deref().unwrap_or("*")
    }
}
