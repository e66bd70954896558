//! The flags of the default command, which `shrink`, `explore` and `known-bugs` take too.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::duration::parse_seconds;
use super::googletest::GtestArgs;
use super::setup::SetupArgs;
use super::shared::OutputArgs;
use crate::run::injection::Injection;
use crate::verdict::judge::KnownBugs;

/// The flags that say how the selected cases are run and reported.
#[derive(Args)]
pub struct RunArgs {
    #[command(flatten)]
    pub setup: SetupArgs,
    /// Print the names of this shard's cases, and run nothing
    #[arg(long, help_heading = "Choosing cases", display_order = 1)]
    pub list: bool,
    /// Run shard I of N, counted from 0, or `slurm` in a job array
    ///
    /// [default: GTEST_SHARD_INDEX, GTEST_TOTAL_SHARDS]
    #[arg(long, value_name = "I/N", help_heading = "Choosing cases")]
    pub shard: Option<String>,
    /// Balance the shards by the times in this journal; repeatable
    #[arg(
        long,
        value_name = "JOURNAL",
        env = "SPARSE_TEST_BALANCE",
        help_heading = "Choosing cases",
        hide_short_help = true
    )]
    pub balance: Vec<PathBuf>,
    /// Show a case's parameters, and why it is selected or not; run nothing
    #[arg(long, value_name = "NAME", help_heading = "Choosing cases")]
    pub explain: Option<String>,
    /// Run only the cases that this journal lacks, and complete it
    #[arg(
        long,
        value_name = "JOURNAL",
        help_heading = "Choosing cases",
        hide_short_help = true
    )]
    pub resume: Option<PathBuf>,

    /// The time limit of the whole run, in seconds; the remaining cases are reported as not run
    #[arg(long, value_name = "S", value_parser = parse_seconds, help_heading = "The machine", hide_short_help = true)]
    pub deadline: Option<Duration>,
    /// Run cases in this process and not in a worker, for a debugger [also: ROCBLAS_TEST_NO_SIGACTION]
    #[arg(long, help_heading = "The machine", hide_short_help = true)]
    pub in_process: bool,

    /// What to do with cases that meet a known bug [default: as in the run that --from reads, else skip]
    #[arg(
        long,
        value_name = "WHAT",
        help_heading = "Data and verdicts",
        hide_short_help = true
    )]
    pub known_bugs: Option<KnownBugs>,
    /// Allow a failure that does not recur when its case is rerun
    #[arg(long, help_heading = "Data and verdicts", hide_short_help = true)]
    pub allow_flaky: bool,
    /// How many failed cases to rerun in fresh workers
    #[arg(
        long,
        value_name = "N",
        default_value_t = 20,
        help_heading = "Data and verdicts",
        hide_short_help = true
    )]
    pub reruns: usize,
    /// Inject a fault into the cases that match: segfault, device-lost, hang, reference-crash, setup-panic, guard or
    /// writes-input; or corrupt their results: no-op, wrong-element, low-precision or reads-output. KIND:once affects
    /// only the first attempt
    #[arg(
        long,
        value_name = "KIND@GLOB",
        help_heading = "Data and verdicts",
        hide_short_help = true
    )]
    pub inject: Vec<Injection>,

    /// Write the journal to this file
    #[arg(long, value_name = "FILE", env = "SPARSE_TEST_RESULTS", help_heading = "Reports")]
    pub results: Option<PathBuf>,
    #[command(flatten)]
    pub output: OutputArgs,
    /// Move the journal and GoogleTest's report into a subdirectory with this name
    #[arg(long, value_name = "NAME", help_heading = "Reports", hide_short_help = true)]
    pub reports_under: Option<PathBuf>,
    /// After checking each case, time the library's own work on it
    #[arg(long, help_heading = "Reports")]
    pub bench: bool,
    /// Print each library call with its arguments and status
    #[arg(long, help_heading = "Reports")]
    pub trace: bool,
    /// Write each failed case under this directory, with a C program
    ///
    /// A case's folder also has its data, a one-case suite and a bug report
    #[arg(long, value_name = "DIR", help_heading = "Reports")]
    pub dump: Option<PathBuf>,
    /// Make --dump write the passing cases too
    #[arg(long, requires = "dump", help_heading = "Reports", hide_short_help = true)]
    pub dump_passes: bool,
    /// This machine's label in the journal [default: the host name]
    #[arg(long, value_name = "LABEL", help_heading = "Reports", hide_short_help = true)]
    pub runner: Option<String>,
    /// The library build's label in the journal [default: its version]
    #[arg(long, value_name = "LABEL", help_heading = "Reports", hide_short_help = true)]
    pub build: Option<String>,

    #[command(flatten)]
    pub gtest: GtestArgs,
    // Upstream's flag for precompiled cases is accepted only so that the error can say what to do instead.
    #[arg(long, hide = true)]
    pub data: Option<PathBuf>,
}

impl RunArgs {
    /// Returns whether cases will run, and not only be listed or explained.
    pub fn runs_cases(&self) -> bool {
        !self.list && !self.gtest.gtest_list_tests && self.explain.is_none()
    }
}
