//! The flags of the subcommands that run no case.

use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::shared::{OutputArgs, SuiteArgs};

#[derive(Args)]
pub struct MergeArgs {
    /// One journal for each shard
    #[arg(required = true, value_name = "JOURNAL")]
    pub journals: Vec<PathBuf>,
    /// Write the joined journal here
    #[arg(long, value_name = "FILE")]
    pub results: Option<PathBuf>,
    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Args)]
pub struct ReportArgs {
    /// One run; or several, or directories of them, to see their faults by build and machine
    #[arg(required = true, value_name = "JOURNAL")]
    pub journals: Vec<PathBuf>,
    #[command(flatten)]
    pub order: OrderArgs,
    /// Write one self-contained page here
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Args)]
pub struct TriageArgs {
    /// Journals of runs on several machines and builds, plain or gzipped, or directories of them
    #[arg(required = true, value_name = "JOURNAL")]
    pub journals: Vec<PathBuf>,
    #[command(flatten)]
    pub order: OrderArgs,
}

#[derive(Args)]
pub struct OrderArgs {
    /// The builds' labels, one a line and the newest first, as `git rev-list` prints them
    #[arg(long = "order", value_name = "FILE")]
    pub file: Option<PathBuf>,
}

#[derive(Args)]
pub struct CompareArgs {
    /// The earlier run's journal
    pub old: PathBuf,
    /// The later run's journal
    pub new: PathBuf,
    /// Write one self-contained page here, with every group
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
}

#[derive(Args)]
pub struct InstallArgs {
    /// The ROCm tree to install into
    #[arg(long, value_name = "DIR")]
    pub prefix: PathBuf,
    /// Install upstream's suites from under this directory, to run in place of the built-in ones; repeatable
    #[arg(long, value_name = "DIR")]
    pub suites: Vec<PathBuf>,
    /// Have the CTest entries run the built-in suites, although the tree has upstream's cases
    #[arg(long, conflicts_with = "suites")]
    pub embedded: bool,
}

#[derive(Args)]
pub struct ParityArgs {
    /// The old binary's --gtest_list_tests output; `-` is standard input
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

#[derive(Args)]
pub struct FetchArgs {
    /// Only these [default: all that are missing]
    #[arg(value_name = "NAME")]
    pub names: Vec<String>,
    /// Put them here [default: HIPSPARSE_CLIENTS_MATRICES_DIR, else ../matrices from this program]
    #[arg(long, value_name = "DIR")]
    pub matrices_dir: Option<PathBuf>,
    /// Download from here: URL/GROUP/NAME.tar.gz, else URL/NAME.tar.gz
    #[arg(long, value_name = "URL")]
    pub mirror: Option<String>,
    /// Take the matrices from this file of `GROUP/NAME MD5` lines
    #[arg(long, value_name = "FILE")]
    pub catalogue: Option<PathBuf>,
}

#[derive(Subcommand)]
pub enum MatricesCommand {
    /// The built-in matrices and upstream's 19, and where each is found
    List {
        /// Where NAME.bin and NAME.mtx files are
        #[arg(long, value_name = "DIR")]
        matrices_dir: Option<PathBuf>,
    },
    /// A file's shape, entries and symmetry
    Info { file: PathBuf },
    /// Convert between .mtx, .mtx.gz and hipsparse-test's .bin, by the files' extensions
    Convert {
        #[arg(value_name = "IN")]
        input: PathBuf,
        #[arg(value_name = "OUT")]
        output: PathBuf,
    },
    /// Download upstream's matrices as .bin files (needs curl)
    Fetch(FetchArgs),
}

#[derive(Args)]
pub struct ExpandArgs {
    #[command(flatten)]
    pub suites: SuiteArgs,
    /// Print only `function`, `category` and the number of records, tab-separated
    #[arg(long)]
    pub count: bool,
}
