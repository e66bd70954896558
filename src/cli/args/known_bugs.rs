//! The flags of `known-bugs`.

use std::path::PathBuf;

use clap::Args;

use super::run::RunArgs;

/// The flags of `known-bugs`.
#[derive(Args)]
pub struct KnownBugsArgs {
    /// The bugs to list or check [default: all]
    #[arg(value_name = "ID")]
    pub ids: Vec<String>,
    /// Run each bug's example, and say whether the bug is present or fixed
    #[arg(long)]
    pub check: bool,
    /// Write a new rules file that marks the fixed bugs as fixed from the loaded versions on
    #[arg(long, value_name = "FILE", requires = "check")]
    pub write: Option<PathBuf>,
    #[command(flatten)]
    pub run: RunArgs,
}
