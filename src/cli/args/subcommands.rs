//! The flags of the subcommands that run no case.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use regex::Regex;

use super::shared::{OutputArgs, SuiteArgs};

/// The flags of `merge`.
#[derive(Args)]
pub struct MergeArgs {
    /// One journal for each shard
    #[arg(required = true, value_name = "JOURNAL")]
    pub journals: Vec<PathBuf>,
    /// Write the merged journal to this file
    #[arg(long, value_name = "FILE")]
    pub results: Option<PathBuf>,
    #[command(flatten)]
    pub output: OutputArgs,
}

/// The flags of `report`.
#[derive(Args)]
pub struct ReportArgs {
    /// The journal of one run; or several journals, or directories of them, to see faults by build and machine
    #[arg(required = true, value_name = "JOURNAL")]
    pub journals: Vec<PathBuf>,
    #[command(flatten)]
    pub order: OrderArgs,
    /// Write a self-contained HTML page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    #[command(flatten)]
    pub output: OutputArgs,
}

/// The flags of `triage`.
#[derive(Args)]
pub struct TriageArgs {
    /// Journals of runs on several machines and builds, or console logs of the old programs; plain or gzipped, or
    /// directories of them
    #[arg(required = true, value_name = "JOURNAL_OR_LOG")]
    pub runs: Vec<PathBuf>,
    /// Take a console log's machine from the first match of this pattern, or its group, in the log's path or lines
    /// [default: the CI runner's name, else the GPU's]
    #[arg(long, value_name = "REGEX")]
    pub runner_pattern: Option<Regex>,
    /// Take a console log's build from the first match of this pattern, or its group, in the log's path or lines
    /// [default: the library's version]
    #[arg(long, value_name = "REGEX")]
    pub build_pattern: Option<Regex>,
    #[command(flatten)]
    pub order: OrderArgs,
}

/// The flag that puts builds in order, for `report` and `triage`.
#[derive(Args)]
pub struct OrderArgs {
    /// A file of the builds' labels, one on each line and the newest first, as `git rev-list` prints them
    #[arg(long = "order", value_name = "FILE")]
    pub file: Option<PathBuf>,
}

/// The flags of `compare`.
#[derive(Args)]
pub struct CompareArgs {
    /// The earlier run's journal
    pub old: PathBuf,
    /// The later run's journal
    pub new: PathBuf,
    /// Write a self-contained HTML page, which shows every group of changes
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
}

/// The flags of `install`.
#[derive(Args)]
pub struct InstallArgs {
    /// The ROCm tree, or any other prefix, to install into
    #[arg(long, value_name = "DIR")]
    pub prefix: PathBuf,
    /// Install upstream's suites from under this directory, to run in place of the built-in ones; repeatable
    #[arg(long, value_name = "DIR")]
    pub suites: Vec<PathBuf>,
    /// Make the CTest entries run the built-in suites, even if the tree has upstream's cases
    #[arg(long, conflicts_with = "suites")]
    pub embedded: bool,
}

/// The flags of `parity`.
#[derive(Args)]
pub struct ParityArgs {
    /// The output of --gtest_list_tests from upstream's test program; `-` is standard input
    pub list: PathBuf,
    /// Compare only the cases that this filter selects
    #[arg(
        long,
        visible_alias = "gtest_filter",
        allow_hyphen_values = true,
        default_value = "*"
    )]
    pub filter: String,
    #[command(flatten)]
    pub suites: SuiteArgs,
}

/// The flags of `matrices fetch`.
#[derive(Args)]
pub struct FetchArgs {
    /// The matrices to fetch [default: all that are missing]
    #[arg(value_name = "NAME")]
    pub names: Vec<String>,
    /// Save them in this directory [default: HIPSPARSE_CLIENTS_MATRICES_DIR, else ../matrices from this program]
    #[arg(long, value_name = "DIR")]
    pub matrices_dir: Option<PathBuf>,
    /// Download from this mirror, as URL/GROUP/NAME.tar.gz, else URL/NAME.tar.gz
    #[arg(long, value_name = "URL")]
    pub mirror: Option<String>,
    /// Take the matrices from this file of `GROUP/NAME MD5` lines
    #[arg(long, value_name = "FILE")]
    pub catalogue: Option<PathBuf>,
}

/// The subcommands of `matrices`.
#[derive(Subcommand)]
pub enum MatricesCommand {
    /// List the built-in matrices and upstream's 19, and where each is found
    List {
        /// Look for NAME.bin and NAME.mtx files in this directory
        #[arg(long, value_name = "DIR")]
        matrices_dir: Option<PathBuf>,
    },
    /// Show a matrix file's shape, entries and symmetry
    Info {
        /// A .mtx, .mtx.gz or .bin file
        file: PathBuf,
    },
    /// Convert between .mtx, .mtx.gz and hipsparse-test's .bin, as the files' extensions say
    Convert {
        /// The file to read
        #[arg(value_name = "IN")]
        input: PathBuf,
        /// The file to write
        #[arg(value_name = "OUT")]
        output: PathBuf,
    },
    /// Download upstream's matrices as .bin files (needs curl)
    Fetch(FetchArgs),
}

/// The flags of `expand`.
#[derive(Args)]
pub struct ExpandArgs {
    #[command(flatten)]
    pub suites: SuiteArgs,
    /// Print only `function`, `category` and the number of records, tab-separated
    #[arg(long)]
    pub count: bool,
}
