//! The command line, as clap sees it.

mod cases;
mod known_bugs;
mod searches;
mod shared;
mod subcommands;

use std::convert::Infallible;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

pub use cases::CaseArgs;
use clap::{ArgAction, Args, Parser, Subcommand, ValueEnum};
pub use known_bugs::KnownBugsArgs;
use regex::Regex;
pub use searches::{ExploreArgs, ExtentArgs, FaultArgs, ShrinkArgs};
pub use shared::{OutputArgs, SuiteArgs};
pub use subcommands::{
    CompareArgs, ExpandArgs, FetchArgs, InstallArgs, MatricesCommand, MergeArgs, ParityArgs, ReportArgs, TriageArgs,
};

use super::usage::Usage;
use crate::os::text;
use crate::run::injection::Injection;
use crate::verdict::Tolerance;

const MAX_FLAG_FILE: usize = 16 << 20;

const EXAMPLES: &str = "\
Examples:
  sparse-test --filter '*quick*:-known_bug*'             the quick tier of the built-in suites
  sparse-test --yaml rocblas_smoke.yaml --backend hip    upstream's suite on an AMD GPU
  sparse-test --filter '*spmv_csr*' --list               see what a filter selects
  sparse-test --shard 0/3 --results shard0.jsonl         one of three machines

Exit status: 0 passed; 1 a case failed; 2 usage, suite or matrix file at fault;
3 machine unusable; 4 nothing was checked, or cases were left not run.";

/// Tests hipSPARSE and rocBLAS against CPU references, in place of hipsparse-test and rocblas-test
#[derive(Parser)]
#[command(name = "sparse-test", version, after_help = EXAMPLES)]
#[command(
    args_conflicts_with_subcommands = true,
    args_override_self = true,
    disable_version_flag = true
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub run: RunArgs,
    /// Print the version
    #[arg(short = 'v', long, action = ArgAction::Version, help_heading = "Options")]
    version: (),
}

#[derive(Subcommand)]
pub enum Command {
    /// Run, and shrink each distinct fault to a small case, a C program and a bug report
    Shrink(Box<ShrinkArgs>),
    /// Run random valid cases of the selected routines, and shrink each new fault
    Explore(Box<ExploreArgs>),
    /// Check that this machine can run tests, and say what it lacks
    Doctor(SetupArgs),
    /// List the known bugs of the loaded libraries, or check which of them are still there
    KnownBugs(Box<KnownBugsArgs>),
    /// Damage every routine's results on purpose, and show that each fault is caught
    SelfCheck(SetupArgs),
    /// Print the records that suites expand to
    Expand(ExpandArgs),
    /// Join the journals of shards, and prove that they add up
    Merge(MergeArgs),
    /// Turn a journal into a summary, an HTML page or GoogleTest's XML
    Report(ReportArgs),
    /// Say what changed from one run to another; exit 1 if a case newly fails or is no longer checked
    Compare(CompareArgs),
    /// Say whether each failure follows a machine, a build, both or nothing
    Triage(TriageArgs),
    /// Lay out hipsparse-test, rocblas-test and their CTest entries in a ROCm tree
    Install(InstallArgs),
    /// Compare an old binary's list of cases with ours
    Parity(ParityArgs),
    /// List, describe, convert and fetch matrix files
    #[command(subcommand)]
    Matrices(MatricesCommand),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum BackendArg {
    /// hip, else cuda; host only where there is no sign of a GPU
    Auto,
    Hip,
    Cuda,
    /// The built-in CPU library
    Host,
}

/// What every command that runs cases takes.
#[derive(Args, Clone)]
pub struct SetupArgs {
    /// GoogleTest's filter: WANTED:WANTED-UNWANTED:UNWANTED, with * and ?
    #[arg(
        long,
        visible_alias = "gtest_filter",
        env = "GTEST_FILTER",
        allow_hyphen_values = true
    )]
    #[arg(help_heading = "Choosing cases", display_order = 0)]
    pub filter: Option<String>,
    /// Only cases whose full name holds a match of this regular expression
    #[arg(long, help_heading = "Choosing cases", display_order = 3)]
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
    /// The device to use; several, each with a worker, as 0,1,2
    #[arg(short, long, value_name = "N", value_delimiter = ',', action = ArgAction::Set, default_value = "0", help_heading = "The machine")]
    pub device: Vec<usize>,
    /// Test this build of hipSPARSE or cuSPARSE
    #[arg(long, value_name = "PATH", help_heading = "The machine")]
    pub sparse_library: Option<PathBuf>,
    /// Test this build of rocBLAS or cuBLAS
    #[arg(long, value_name = "PATH", help_heading = "The machine")]
    pub blas_library: Option<PathBuf>,
    /// CPU threads [default: OMP_NUM_THREADS, else all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256), help_heading = "The machine")]
    pub jobs: Option<u16>,
    /// Seconds for one case [default: that of the run which --from reads, else 600]
    #[arg(long, value_name = "S", env = "ROCBLAS_TEST_TIMEOUT", value_parser = seconds, help_heading = "The machine")]
    pub timeout: Option<Duration>,

    /// The seed of all generated data [default: that of the run which --from reads, else 0]
    #[arg(long, value_name = "N", help_heading = "Data and verdicts")]
    pub seed: Option<u64>,
    /// Where NAME.bin and NAME.mtx files are
    #[arg(long, value_name = "DIR", help_heading = "Data and verdicts")]
    pub matrices_dir: Option<PathBuf>,
    /// Run the selected cases that take a matrix on this one; repeatable
    #[arg(long, value_name = "FILE", help_heading = "Data and verdicts")]
    pub matrix: Vec<PathBuf>,
    /// Add or change known bugs, limits and exclusions by this file's rules; repeatable
    #[arg(
        long,
        visible_alias = "exclusions",
        value_name = "FILE",
        env = "SPARSE_TEST_EXCLUSIONS"
    )]
    #[arg(help_heading = "Data and verdicts")]
    pub rules: Vec<PathBuf>,
    /// The tolerances that judge a result [default: those of the run which --from reads, else derived]
    #[arg(long, help_heading = "Data and verdicts")]
    pub tolerance: Option<Tolerance>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum ColourArg {
    Auto,
    #[value(aliases = ["true", "t", "1"])]
    Yes,
    #[value(aliases = ["false", "f", "0"])]
    No,
}

#[derive(Args)]
pub struct RunArgs {
    #[command(flatten)]
    pub setup: SetupArgs,
    /// Print the selected names, this shard's only, and run nothing
    #[arg(long, help_heading = "Choosing cases", display_order = 1)]
    pub list: bool,
    /// Run shard I of N, counted from 0, or `slurm` in a job array [default: GTEST_SHARD_INDEX, GTEST_TOTAL_SHARDS]
    #[arg(long, value_name = "I/N", help_heading = "Choosing cases")]
    pub shard: Option<String>,
    /// Cut the shards by the times in this journal, not in turn; repeatable
    #[arg(
        long,
        value_name = "JOURNAL",
        env = "SPARSE_TEST_BALANCE",
        help_heading = "Choosing cases"
    )]
    pub balance: Vec<PathBuf>,
    /// Show a case's parameters and source, and why it is in or out; run nothing
    #[arg(long, value_name = "NAME", help_heading = "Choosing cases")]
    pub explain: Option<String>,
    /// Run only what this journal lacks, and complete it
    #[arg(long, value_name = "JOURNAL", help_heading = "Choosing cases")]
    pub resume: Option<PathBuf>,

    /// Seconds for the whole run; what is left is reported as not run
    #[arg(long, value_name = "S", value_parser = seconds, help_heading = "The machine")]
    pub deadline: Option<Duration>,
    /// Use no worker process, for a debugger [also: ROCBLAS_TEST_NO_SIGACTION]
    #[arg(long, help_heading = "The machine")]
    pub in_process: bool,

    /// What becomes of the cases that meet a known bug of the library [default: as in the run which --from reads, else skip]
    #[arg(long, value_name = "WHAT", help_heading = "Data and verdicts")]
    pub known_bugs: Option<crate::verdict::judge::KnownBugs>,
    /// Let a failure pass if it does not recur
    #[arg(long, help_heading = "Data and verdicts")]
    pub allow_flaky: bool,
    /// How many failed cases to rerun in fresh workers
    #[arg(long, value_name = "N", default_value_t = 20, help_heading = "Data and verdicts")]
    pub reruns: usize,
    /// Cause a fault in the cases that match: segfault, device-lost, hang, reference-crash, setup-panic,
    /// guard, writes-input;
    /// or damage their results: no-op, wrong-element, low-precision, reads-output; KIND:once strikes only the first attempt
    #[arg(long, value_name = "KIND@GLOB", help_heading = "Data and verdicts")]
    pub inject: Vec<Injection>,

    /// Write the journal here
    #[arg(long, value_name = "FILE", env = "SPARSE_TEST_RESULTS", help_heading = "Reports")]
    pub results: Option<PathBuf>,
    #[command(flatten)]
    pub output: OutputArgs,
    /// Write the journal and GoogleTest's report in a directory of this name, beside where they would go
    #[arg(long, value_name = "NAME", help_heading = "Reports")]
    pub reports_under: Option<PathBuf>,
    /// After checking each case, time the library's own work on it
    #[arg(long, help_heading = "Reports")]
    pub bench: bool,
    /// Print each library call with its arguments and status
    #[arg(long, help_heading = "Reports")]
    pub trace: bool,
    /// Write each failed case under this directory: its data, a one-case suite, a C program and a bug report
    #[arg(long, value_name = "DIR", help_heading = "Reports")]
    pub dump: Option<PathBuf>,
    /// Have --dump write the cases that pass too
    #[arg(long, requires = "dump", help_heading = "Reports")]
    pub dump_passes: bool,
    /// This machine's label in the journal [default: the host name]
    #[arg(long, value_name = "LABEL", help_heading = "Reports")]
    pub runner: Option<String>,
    /// The library build's label in the journal [default: its version]
    #[arg(long, value_name = "LABEL", help_heading = "Reports")]
    pub build: Option<String>,

    #[command(flatten)]
    pub gtest: GtestArgs,
    #[arg(long, hide = true)]
    pub data: Option<PathBuf>,
}

/// GoogleTest takes `--flag`, `--flag=1` and `--flag=false`.
fn switch(arg: clap::Arg) -> clap::Arg {
    let is_on = |text: &str| Ok::<_, Infallible>(!text.starts_with(['0', 'f', 'F']));
    arg.action(ArgAction::Set)
        .num_args(0..=1)
        .require_equals(true)
        .default_missing_value("1")
        .value_parser(is_on)
        .value_name("0|1")
}

#[derive(Args)]
#[command(
    next_help_heading = "GoogleTest's flags",
    rename_all = "verbatim",
    rename_all_env = "SCREAMING_SNAKE_CASE"
)]
#[command(mut_args = |arg| if arg.get_id().as_str().starts_with("gtest") && !arg.get_action().takes_values() { switch(arg) } else { arg })]
pub struct GtestArgs {
    /// Print the names of all shards in GoogleTest's layout
    #[arg(long, env, default_value = "0", hide_default_value = true)]
    pub gtest_list_tests: bool,
    /// Run the selection this many times; -1 until it is stopped
    #[arg(
        long,
        env,
        value_name = "N",
        default_value_t = 1,
        hide_default_value = true,
        allow_negative_numbers = true
    )]
    #[arg(value_parser = clap::value_parser!(i64).range(..=i64::from(u32::MAX)))]
    pub gtest_repeat: i64,
    /// Run the cases in a random order
    #[arg(long, env, default_value = "0", hide_default_value = true)]
    pub gtest_shuffle: bool,
    /// The seed of that order; 0 takes the time
    #[arg(long, env, value_name = "N", default_value_t = 0, hide_default_value = true)]
    pub gtest_random_seed: u64,
    /// Stop at the first failure
    #[arg(long, env, default_value = "0", hide_default_value = true)]
    pub gtest_fail_fast: bool,
    /// The same: GoogleTest ends at its first failure under this flag too
    #[arg(long, env, default_value = "0", hide_default_value = true)]
    pub gtest_throw_on_failure: bool,
    /// Print no lines for cases that pass [also: GTEST_LISTENER=NO_PASS_LINE_IN_LOG]
    #[arg(long, env, default_value = "0", hide_default_value = true)]
    pub gtest_brief: bool,
    /// Colour the console
    #[arg(long, env, value_name = "WHEN", default_value = "auto", ignore_case = true)]
    pub gtest_color: ColourArg,
    /// Print each case's time
    #[arg(long, env, default_value = "1")]
    pub gtest_print_time: bool,
    // These three have nothing to act on here.
    #[arg(long, hide = true, default_value = "0")]
    pub gtest_break_on_failure: bool,
    #[arg(long, hide = true, default_value = "0")]
    pub gtest_catch_exceptions: bool,
    #[arg(long, hide = true, default_value = "0")]
    pub gtest_also_run_disabled_tests: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("expected a number of seconds above 0")]
struct BadSeconds;

fn seconds(text: &str) -> Result<Duration, BadSeconds> {
    const YEAR: f64 = 365.0 * 86_400.0;
    let seconds = text
        .trim()
        .parse()
        .ok()
        .filter(|seconds: &f64| *seconds > 0.0)
        .ok_or(BadSeconds)?;
    Ok(Duration::from_secs_f64(seconds.min(YEAR)))
}

/// Replaces each `--gtest_flagfile=FILE` by that file's lines.
pub fn with_flag_files(words: impl Iterator<Item = OsString>) -> Result<Vec<OsString>, Usage> {
    let mut expanded = Vec::new();
    for word in words {
        let Some(path) = word.to_str().and_then(|word| word.strip_prefix("--gtest_flagfile=")) else {
            expanded.push(word);
            continue;
        };
        let text = std::fs::File::open(path)
            .and_then(|file| text::read(file, MAX_FLAG_FILE))
            .map_err(|error| format!("cannot read {path}: {error}"))?;
        expanded.extend(
            text.lines()
                .map(str::trim)
                .filter(|line| !line.is_empty())
                .map(OsString::from),
        );
    }
    Ok(expanded)
}
