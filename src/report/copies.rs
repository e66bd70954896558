//! Finds the journals that only repeat another one, so that a command that reads many counts each run once.
//!
//! A journal is redundant if another one has all of its verdicts, because it was copied, merged or resumed from it.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::error::ReportError;
use super::event::{CaseEvent, Event, RunInfo};
use super::journal::{self, Reader};
use crate::verdict::Outcome;

/// Returns `paths` without those whose verdicts are all in another of them.
pub fn without_copies(paths: &[PathBuf]) -> Result<Vec<PathBuf>, ReportError> {
    // A lone journal may be a pipe, which can be read only once.
    if paths.len() < 2 {
        return Ok(paths.to_vec());
    }
    let runs = journal::read_run_lines(paths)?;
    let mut is_copy = vec![false; paths.len()];
    for whole in 0..paths.len() {
        let is_candidate = |&part: &usize| part != whole && !is_copy[part] && may_contain(&runs[whole], &runs[part]);
        let candidates: Vec<usize> = (0..paths.len()).filter(is_candidate).collect();
        if is_copy[whole] || candidates.is_empty() {
            continue;
        }
        let verdicts = verdict_hashes(&paths[whole])?.collect::<Result<FxHashSet<u64>, _>>()?;
        for part in candidates {
            is_copy[part] = has_only_verdicts_in(&paths[part], &verdicts)?;
        }
    }
    let kept = paths.iter().zip(is_copy).filter(|(_, is_copy)| !is_copy);
    Ok(kept.map(|(path, _)| path.clone()).collect())
}

/// Returns whether, to judge by their `run` lines, the journal of `whole` may hold the verdicts of `part`.
fn may_contain(whole: &RunInfo, part: &RunInfo) -> bool {
    let has_same_start = whole.started > 0.0 && whole.started == part.started;
    let is_same_test = whole.selection == part.selection && whole.seed == part.seed && whole.build == part.build;
    is_same_test && (has_same_start || whole.is_merged() || whole.is_resumed())
}

/// Returns whether every verdict of the journal at `path` is among `verdicts`.
fn has_only_verdicts_in(path: &Path, verdicts: &FxHashSet<u64>) -> Result<bool, ReportError> {
    for hash in verdict_hashes(path)? {
        if !verdicts.contains(&hash?) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Returns a hash of each pass and failure in a journal.
fn verdict_hashes(path: &Path) -> Result<impl Iterator<Item = Result<u64, ReportError>> + use<>, ReportError> {
    let journal = Reader::open(path)?;
    let runner = journal.run.runner.clone();
    Ok(journal.filter_map(move |event| match event {
        Ok(Event::Case(case)) => verdict_hash(&case, &runner).map(Ok),
        Ok(_) => None,
        Err(error) => Some(Err(error)),
    }))
}

/// Hashes a pass or a failure. Its times in microseconds distinguish it from the same verdict in another run.
fn verdict_hash(case: &CaseEvent, run_runner: &str) -> Option<u64> {
    let cause = match &case.verdict.outcome {
        Outcome::Passed => None,
        Outcome::Failed(failure) => Some(failure.cause),
        Outcome::Skipped { .. } | Outcome::NotRun { .. } => return None,
    };
    let runner = case.runner.as_deref().unwrap_or(run_runner);
    let identity = (&case.name, case.repeat, runner, cause, case.verdict.micros);
    Some(xxh3_64(format!("{identity:?}").as_bytes()))
}
