//! The groups of flags that the main command shares with subcommands.

use std::path::PathBuf;

use clap::Args;

/// The flags that choose which suites are read.
#[derive(Args, Clone)]
#[command(next_help_heading = "Choosing cases")]
pub struct SuiteArgs {
    /// Use these suites, not the built-in ones; `-` is standard input
    #[arg(long, value_name = "FILE", display_order = 2)]
    pub yaml: Vec<PathBuf>,
    /// Also look for a suite's includes in this directory
    #[arg(short = 'I', value_name = "DIR")]
    pub include: Vec<PathBuf>,
    /// Use the built-in suites, even if upstream's are installed; with --yaml, use both, and add _builtin to the names
    /// of the built-in cases
    #[arg(long)]
    pub embedded: bool,
    /// Use only the built-in suites, but add _builtin to the names of their cases, as with --yaml --embedded
    #[arg(long, conflicts_with = "yaml")]
    pub beside_upstream: bool,
    /// Reject a suite that has an unknown key, routine or category, no test, or a value that is not taken as written
    #[arg(long)]
    pub strict: bool,
}

/// The flags for reports that both a run and a stored journal can give.
#[derive(Args)]
#[command(next_help_heading = "Reports")]
pub struct OutputArgs {
    /// Write GoogleTest's report: xml or json, then :FILE or :DIR/ [default file: test_detail.xml]
    #[arg(long = "gtest_output", env = "GTEST_OUTPUT", value_name = "FORMAT[:PATH]")]
    pub gtest_output: Option<String>,
    /// Show where the time went, by routine and phase
    #[arg(long)]
    pub timings: bool,
}
