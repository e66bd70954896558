//! The flags of `known-bugs`.

use std::path::PathBuf;

use clap::Args;

use super::RunArgs;

#[derive(Args)]
pub struct KnownBugsArgs {
    /// Only these bugs
    #[arg(value_name = "ID")]
    pub ids: Vec<String>,
    /// Run each bug's example, and say whether the bug is present or fixed
    #[arg(long)]
    pub check: bool,
    /// Write rules to this new file that end the fixed bugs at the loaded versions
    #[arg(long, value_name = "FILE", requires = "check")]
    pub write: Option<PathBuf>,
    #[command(flatten)]
    pub run: RunArgs,
}
