//! The flags and subcommands, declared for clap. The doc comment of each field and variant is its text in `--help`.
//!
//! Groups of flags nest. `RunArgs` is the default command's, and holds `SetupArgs`, which every command that runs cases
//! takes. That holds `SuiteArgs` and `CaseArgs`. Each subcommand's flags reuse the groups that it needs.

mod cases;
mod duration;
mod flag_file;
mod googletest;
mod known_bugs;
mod run;
mod setup;
mod shared;
mod shrink_explore;
mod subcommands;

use clap::{ArgAction, Parser, Subcommand};
pub use flag_file::expand_flag_files;
pub use googletest::{ColourArg, GtestArgs};
pub use known_bugs::KnownBugsArgs;
pub use run::RunArgs;
pub use setup::{BackendArg, DEFAULT_TIMEOUT, SetupArgs};
pub use shared::{OutputArgs, SuiteArgs};
pub use shrink_explore::{ExploreArgs, ExtentArgs, FaultArgs, ShrinkArgs};
pub use subcommands::{
    CompareArgs, ExpandArgs, FetchArgs, InstallArgs, MatricesCommand, MergeArgs, ParityArgs, ReportArgs, TriageArgs,
};

const EXAMPLES: &str = "\
Examples:
  sparse-test --filter '*quick*:-known_bug*'             the quick tier of the built-in suites
  sparse-test --yaml rocblas_smoke.yaml --backend hip    upstream's suite on an AMD GPU
  sparse-test --filter '*spmv_csr*' --list               see what a filter selects
  sparse-test --shard 0/3 --results shard0.jsonl         one of three machines

Exit status: 0 passed; 1 a case failed; 2 a flag, suite or matrix file is invalid;
3 the machine is unusable; 4 nothing was checked, or some cases were not run.";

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

/// The subcommands. With none, the program runs the selected cases.
#[derive(Subcommand)]
pub enum Command {
    /// Run cases, then shrink each distinct fault to a small case, a C program and a bug report
    Shrink(Box<ShrinkArgs>),
    /// Run random valid cases of the selected routines, and shrink each new fault
    Explore(Box<ExploreArgs>),
    /// Check that this machine can run tests, and say what it lacks
    Doctor(SetupArgs),
    /// List the known bugs of the loaded libraries, or check which of them are still present
    KnownBugs(Box<KnownBugsArgs>),
    /// Inject faults into every routine's results, and show that each is caught
    SelfCheck(SetupArgs),
    /// Print the records that suites expand to
    Expand(ExpandArgs),
    /// Join the journals of shards, and check that they add up
    Merge(MergeArgs),
    /// Turn a journal into a summary, an HTML page or GoogleTest's XML
    Report(ReportArgs),
    /// Say what changed from one run to another; exit 1 if a case newly fails or is no longer checked
    Compare(CompareArgs),
    /// Say whether each failure follows a machine, a build, both or nothing
    Triage(TriageArgs),
    /// Install hipsparse-test, rocblas-test and their CTest entries in a ROCm tree
    Install(InstallArgs),
    /// Compare the cases of upstream's test program with this program's
    Parity(ParityArgs),
    /// List, describe, convert and fetch matrix files
    #[command(subcommand)]
    Matrices(MatricesCommand),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}
