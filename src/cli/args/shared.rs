//! The groups of flags that the main command shares with subcommands.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

/// The flags that choose which suites are read.
#[derive(Args, Clone)]
#[command(next_help_heading = "Choosing cases")]
pub struct SuiteArgs {
    /// Use these suites, not the built-in ones; `-` is standard input
    #[arg(long, value_name = "FILE", display_order = 2)]
    pub yaml: Vec<PathBuf>,
    /// Also look for a suite's includes in this directory
    #[arg(short = 'I', value_name = "DIR", hide_short_help = true)]
    pub include: Vec<PathBuf>,
    /// Use the built-in suites, even if upstream's are installed; with --yaml, use both, and add _builtin to the names
    /// of the built-in cases
    #[arg(long, hide_short_help = true)]
    pub embedded: bool,
    /// Use only the built-in suites, but add _builtin to the names of their cases, as with --yaml --embedded
    #[arg(long, conflicts_with = "yaml", hide_short_help = true)]
    pub beside_upstream: bool,
    /// Reject a suite that has an unknown key, routine or category, no test, or a value that is not taken as written
    #[arg(long, hide_short_help = true)]
    pub strict: bool,
}

/// The flags for reports that both a run and a stored journal can give.
#[derive(Args)]
#[command(next_help_heading = "Reports")]
pub struct OutputArgs {
    /// Write GoogleTest's report, as in xml:FILE or json:DIR/
    ///
    /// Without a path, the file is test_detail.xml or test_detail.json
    #[arg(
        long = "gtest_output",
        env = "GTEST_OUTPUT",
        value_name = "FORMAT[:PATH]",
        hide_short_help = true
    )]
    pub gtest_output: Option<String>,
    /// Show where the time went, by routine and phase
    #[arg(long, hide_short_help = true)]
    pub timings: bool,
    #[command(flatten)]
    pub console: ConsoleArgs,
}

/// A value of `--format`.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum FormatArg {
    /// Human on a terminal, and gtest elsewhere or under the name hipsparse-test or rocblas-test
    Auto,
    /// A progress bar, each fault once, and a summary that fits one screen
    Human,
    /// GoogleTest's lines, for logs and scripts
    Gtest,
}

/// The flags that choose what the console shows.
#[derive(Args)]
#[command(next_help_heading = "Reports")]
pub struct ConsoleArgs {
    /// The console's layout
    #[arg(long, default_value = "auto", hide_default_value = true, ignore_case = true)]
    pub format: FormatArg,
    /// Print every failure and skip reason, and all library output
    #[arg(long)]
    pub verbose: bool,
}
