//! Which shard this run is, and which cases it has.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::setup::variable;
use super::usage::Usage;
use crate::cases::balance::{Costs, Share};
use crate::cases::plan::Plan;
use crate::cases::shard::Shard;
use crate::report::error::cannot_write;
use crate::report::event::Event;
use crate::report::journal;
use crate::report::output_file::create_parent;
use crate::verdict::Outcome;

pub fn shard(flag: Option<&str>) -> Result<Shard, Usage> {
    if let Some(path) = variable("GTEST_SHARD_STATUS_FILE") {
        touch(Path::new(&path)).map_err(|error| cannot_write(Path::new(&path), error))?;
    }
    let shard = match (flag, variable("GTEST_SHARD_INDEX"), variable("GTEST_TOTAL_SHARDS")) {
        (Some("slurm"), ..) => Shard::of_slurm_array(variable).map_err(|error| error.to_string()),
        (Some(text), ..) => text.parse().map_err(|cause| format!("--shard {text}: {cause}")),
        (None, None, None) => Ok(Shard::WHOLE),
        (None, Some(index), Some(total)) => {
            Shard::new(&index, &total).map_err(|cause| format!("GTEST_SHARD_INDEX and GTEST_TOTAL_SHARDS: {cause}"))
        }
        (None, ..) => Err("only one of GTEST_SHARD_INDEX and GTEST_TOTAL_SHARDS is set".into()),
    };
    Ok(shard?)
}

/// Creates a file unless it exists. A test runner asks only whether the status file is there.
fn touch(path: &Path) -> io::Result<()> {
    create_parent(path)?;
    File::options().create(true).append(true).open(path).map(drop)
}

/// The shard's places in the plan.
pub fn share(plan: &Plan, shard: Shard, journals: &[PathBuf], remarks: &mut Vec<String>) -> Result<Vec<u32>, Usage> {
    if journals.is_empty() || plan.has_sequences() {
        return Ok((0..plan.len())
            .filter(|&index| shard.holds(index / plan.hand()))
            .map(|index| index as u32)
            .collect());
    }
    remarks.extend((shard.total == 1).then(|| "--balance has no effect: there is only one shard".into()));
    let mut costs = Costs::default();
    for journal in journals {
        for event in journal::Reader::open(journal)? {
            if let Event::Case(case) = event?
                && !matches!(case.verdict.outcome, Outcome::NotRun { .. })
            {
                costs.record(&case.name, case.verdict.micros.total());
            }
        }
    }
    let Share {
        positions: cases,
        untimed: unknown,
    } = costs.share((0..plan.len()).map(|index| plan.case(index).name()), shard);
    remarks.extend(
        (unknown > 0).then(|| {
            format!("--balance has no time for {unknown} of the selected cases; each counts as an average one")
        }),
    );
    Ok(cases)
}
