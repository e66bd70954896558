//! The flags of `shrink` and `explore`, which also take all the flags of a run.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Arg, Args};

use super::duration::{parse_duration, parse_seconds};
use super::run::RunArgs;

/// The flags of `shrink`.
#[derive(Args)]
pub struct ShrinkArgs {
    #[command(flatten)]
    pub faults: FaultArgs,
    #[command(flatten)]
    pub run: RunArgs,
}

/// The flags of `explore`.
#[derive(Args)]
#[command(mut_args(hide_if_refused))]
pub struct ExploreArgs {
    #[command(flatten)]
    pub extent: ExtentArgs,
    #[command(flatten)]
    pub faults: FaultArgs,
    #[command(flatten)]
    pub run: RunArgs,
}

/// Leaves a flag that `explore` refuses out of its help.
fn hide_if_refused(flag: Arg) -> Arg {
    if ["conditions", "set", "matrix"].contains(&flag.get_id().as_str()) {
        flag.hide(true)
    } else {
        flag
    }
}

/// The flags that say how much to explore. Exactly one is given.
#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Exploring")]
#[group(required = true, multiple = false)]
pub struct ExtentArgs {
    /// Generate this many cases, in all shards together
    #[arg(long = "cases", value_name = "N", value_parser = clap::value_parser!(u32).range(1..=20_000_000))]
    pub count: Option<u32>,
    /// Generate cases for this long, such as 90s, 10m or 2h
    #[arg(long = "for", value_name = "TIME", value_parser = parse_duration)]
    pub time: Option<Duration>,
}

/// The flags that say how faults are shrunk, and where their bug reports go.
#[derive(Args)]
#[command(next_help_heading = "Shrinking")]
pub struct FaultArgs {
    /// Write a folder for each distinct fault under this directory
    #[arg(long, value_name = "DIR", default_value = "faults")]
    pub out: PathBuf,
    /// The time to spend on shrinking each fault, in seconds
    #[arg(long, value_name = "S", default_value = "40", value_parser = parse_seconds)]
    pub budget: Duration,
}
