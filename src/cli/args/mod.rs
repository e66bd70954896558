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
pub use setup::{BackendArg, DEFAULT_TIMEOUT, DoctorArgs, SetupArgs};
pub use shared::{ConsoleArgs, FormatArg, OutputArgs, SuiteArgs};
pub use shrink_explore::{ExploreArgs, ExtentArgs, FaultArgs, ShrinkArgs};
pub use subcommands::{
    CompareArgs, ExpandArgs, FetchArgs, InstallArgs, MatricesCommand, MergeArgs, ParityArgs, ReportArgs, TriageArgs,
};

use crate::report::Exit;

/// The text after the program's name in `--version`.
const VERSION: &str = concat!(
    env!("CARGO_PKG_VERSION"),
    " (commit ",
    env!("BUILD_COMMIT"),
    ", ",
    env!("BUILD_TARGET"),
    ")"
);

/// The arguments of some common commands, each with its purpose.
pub const EXAMPLES: [(&str, &str); 4] = [
    ("--filter '*quick*:-known_bug*'", "the built-in quick tier"),
    ("--yaml rocblas_smoke.yaml", "one of upstream's suites"),
    ("--from ci.log", "the failures of a log"),
    ("--shard 0/3 --results 0.jsonl", "one of three machines"),
];

pub const EXIT_STATUSES: [(Exit, &str); 5] = [
    (Exit::Passed, "passed"),
    (Exit::Failed, "a case failed"),
    (Exit::Usage, "a flag or a file is invalid"),
    (Exit::Machine, "the machine is unusable"),
    (Exit::Incomplete, "nothing was checked, or some cases were not run"),
];

/// Returns the examples and the exit statuses, which end `--help`.
fn closing_help() -> String {
    let mut text = String::from("Examples:\n");
    for (arguments, purpose) in EXAMPLES {
        text += &format!("  sparse-test {arguments:34}{purpose}\n");
    }
    let statuses = EXIT_STATUSES.map(|(exit, meaning)| format!("{} {meaning}", exit as u8));
    format!(
        "{text}\nExit status: {};\n{}.",
        statuses[..3].join("; "),
        statuses[3..].join("; ")
    )
}

/// Tests hipSPARSE and rocBLAS against CPU references, in place of hipsparse-test and rocblas-test
#[derive(Parser)]
#[command(name = "sparse-test", version = VERSION, after_help = closing_help())]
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
    /// Print the version, commit and target
    #[arg(short = 'V', visible_short_alias = 'v', long, action = ArgAction::Version, help_heading = "Options")]
    version: (),
}

/// The subcommands. With none, the program runs the selected cases.
#[derive(Subcommand)]
pub enum Command {
    /// Shrink each fault to a small case and a C program
    ///
    /// It runs the cases first, and writes a bug report for each distinct fault.
    Shrink(Box<ShrinkArgs>),
    /// Run random valid cases, and shrink each new fault
    Explore(Box<ExploreArgs>),
    /// Check that this machine's installation is sound
    Doctor(DoctorArgs),
    /// List the libraries' known bugs, or check which are present
    KnownBugs(Box<KnownBugsArgs>),
    /// Inject faults into results, and show that each is caught
    SelfCheck(SetupArgs),
    /// Print the records that suites expand to
    Expand(ExpandArgs),
    /// Join the journals of shards, and check that they add up
    Merge(MergeArgs),
    /// Turn a journal into a summary, HTML or GoogleTest's XML
    Report(ReportArgs),
    /// Say what changed from one run to another
    ///
    /// It exits 1 if a case newly fails or is no longer checked.
    Compare(CompareArgs),
    /// Say whether each failure follows a machine or a build
    Triage(TriageArgs),
    /// Install this program, also under the old programs' names
    ///
    /// It puts sparse-test, hipsparse-test, rocblas-test and their CTest entries in a ROCm tree.
    Install(InstallArgs),
    /// Compare an old program's cases with this program's
    Parity(ParityArgs),
    /// List, describe, convert and fetch matrix files
    #[command(subcommand)]
    Matrices(MatricesCommand),
    /// Print a shell's completion script
    Completions {
        /// The shell to print it for
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    Man,
}
