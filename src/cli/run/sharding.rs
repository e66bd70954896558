//! Finds which shard this run is, and which cases belong to it.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use crate::cases::balance::RecordedTimes;
use crate::cases::plan::Plan;
use crate::cases::shard::Shard;
use crate::cli::args::GtestArgs;
use crate::cli::environment::variable;
use crate::cli::error::{CliError, Context};
use crate::report::error::cannot_write;
use crate::report::event::Event;
use crate::report::journal;
use crate::report::output_file::create_parent;
use crate::verdict::Outcome;

/// Returns the shard that `--shard` names, or else the one that GoogleTest's flags or variables name.
///
/// It also creates GoogleTest's status file, which tells a test runner that this program supports sharding.
pub fn current_shard(flag: Option<&str>, gtest: &GtestArgs) -> Result<Shard, CliError> {
    if let Some(path) = variable("GTEST_SHARD_STATUS_FILE").map(PathBuf::from) {
        touch(&path).map_err(|error| cannot_write(&path, error))?;
    }
    match flag {
        Some("slurm") => Shard::from_slurm_array(variable).map_err(CliError::other),
        Some(text) => text.parse::<Shard>().context(|| format!("--shard {text}")),
        None => googletest_shard(gtest),
    }
}

fn googletest_shard(gtest: &GtestArgs) -> Result<Shard, CliError> {
    const BOTH: &str = "GTEST_SHARD_INDEX and GTEST_TOTAL_SHARDS";
    // GoogleTest takes -1 for a value that is not set.
    let value = |flag: &Option<String>, name| flag.clone().or_else(|| variable(name)).filter(|value| value != "-1");
    let index = value(&gtest.gtest_shard_index, "GTEST_SHARD_INDEX");
    let total = value(&gtest.gtest_total_shards, "GTEST_TOTAL_SHARDS");
    match (index, total) {
        (None, None) => Ok(Shard::WHOLE),
        (Some(index), Some(total)) => Shard::new(&index, &total).context(|| BOTH.into()),
        _ => Err(CliError::invalid(format!("only one of {BOTH} is set"))),
    }
}

/// Creates an empty file, unless one exists.
fn touch(path: &Path) -> io::Result<()> {
    create_parent(path)?;
    File::options().create(true).append(true).open(path)?;
    Ok(())
}

/// Returns the plan indices of the shard's cases, in ascending order.
///
/// Cases are dealt out in turn, unless `balance` names journals whose times can even out the shards.
pub fn cases_of_shard(
    plan: &Plan,
    shard: Shard,
    balance: &[PathBuf],
    notes: &mut Vec<String>,
) -> Result<Vec<u32>, CliError> {
    if balance.is_empty() || plan.has_sequences() {
        let indices = (0..plan.len()).filter(|&index| shard.holds(index / plan.shard_block_size()));
        return Ok(indices.map(|index| index as u32).collect());
    }
    if shard.total == 1 {
        notes.push("--balance has no effect: there is only one shard".into());
    }
    let names = (0..plan.len()).map(|index| plan.case(index).name());
    let share = read_costs(balance)?.share(names, shard);
    if share.untimed > 0 {
        notes.push(format!(
            "--balance has no time for {} of the selected cases; each counts as an average one",
            share.untimed
        ));
    }
    Ok(share.positions)
}

fn read_costs(journals: &[PathBuf]) -> Result<RecordedTimes, CliError> {
    let mut costs = RecordedTimes::default();
    for path in journals {
        for event in journal::Reader::open(path)? {
            if let Event::Case(case) = event?
                && !matches!(case.verdict.outcome, Outcome::NotRun { .. })
            {
                costs.record(&case.name, case.verdict.micros.total());
            }
        }
    }
    Ok(costs)
}
