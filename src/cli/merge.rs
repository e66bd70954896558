//! The `merge` subcommand, which joins the journals of a run's shards.

use std::path::{Path, PathBuf};

use super::args::MergeArgs;
use super::environment::command_line;
use super::error::{CliError, CommandResult};
use super::output_files::{check_not_overwriting, invalidate_stale_journal};
use super::program::Program;
use crate::report::event::RunInfo;
use crate::report::merge::Shards;
use crate::report::{Reporter, journal};

pub fn merge(program: &Program, args: &MergeArgs) -> CommandResult {
    let mut reporter = Reporter::default();
    let inputs: Vec<&PathBuf> = args.journals.iter().collect();
    let all_journals: Vec<&PathBuf> = args.journals.iter().chain(&args.results).collect();
    if let Some(report) = args.output.create_googletest_report(program, None, &all_journals)? {
        reporter.add(report);
    }
    if let Some(path) = &args.results {
        check_not_overwriting(path, &inputs)?;
        check_not_a_shard(path, &args.journals)?;
    }
    let result = join_shards(program, args, reporter);
    if let (Err(error), Some(path)) = (&result, &args.results) {
        invalidate_stale_journal(path, &inputs, error);
    }
    result
}

fn join_shards(program: &Program, args: &MergeArgs, mut reporter: Reporter) -> CommandResult {
    let shards = Shards::open(&args.journals)?;
    if let Some(path) = &args.results {
        reporter.defer_flush();
        reporter.add(journal::Writer::replace(path)?);
    }
    args.output
        .add_console(&mut reporter, args.output.console.style(program));
    let seconds = shards.replay(command_line(), &mut reporter)?;
    Ok(reporter.finish(seconds))
}

/// Checks that `output` does not look like one more input.
///
/// Otherwise `merge --results shard0.jsonl shard1.jsonl`, with the output's name forgotten, would destroy a shard.
fn check_not_a_shard(output: &Path, inputs: &[PathBuf]) -> Result<(), CliError> {
    let Some(existing) = read_run_line(output) else {
        return Ok(());
    };
    let resembles_an_input = inputs
        .iter()
        .filter_map(|input| read_run_line(input))
        .any(|input| input.shard.total == existing.shard.total);
    if !existing.is_merged() && (existing.shard.total > 1 || resembles_an_input) {
        return Err(CliError::invalid(format!(
            "{} is a journal to merge, not the result of a merge, so it is kept; name another file, or remove it",
            output.display()
        )));
    }
    Ok(())
}

/// Returns the `run` line of a regular file that is a journal. A pipe is left unread.
fn read_run_line(path: &Path) -> Option<RunInfo> {
    if !path.is_file() {
        return None;
    }
    Some(journal::Reader::open(path).ok()?.run)
}
