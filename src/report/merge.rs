//! Joins the journals of a selection's shards into the stream of one whole run, and checks that they add up.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::error::ReportError;
use super::event::{CaseEvent, Event, FaultKind, RunInfo};
use super::journal::{self, Reader};
use super::provenance::{MISSING_PROVENANCE_NOTE, Provenance, hexadecimal};
use super::{Sink, counted};
use crate::cases::shard::Shard;

const MAX_NAMED_SHARDS: usize = 20;

/// Journals that are known to be shards of the same run. There is at least one.
pub struct Shards<'a> {
    paths: &'a [PathBuf],
    runs: Vec<RunInfo>,
}

impl<'a> Shards<'a> {
    /// Reads the journals' `run` lines, and checks that they all tested the same thing.
    pub fn open(paths: &'a [PathBuf]) -> Result<Self, ReportError> {
        let runs = journal::read_run_lines(paths)?;
        // Every pair is compared, because a shard records only the libraries and matrices that it needed.
        for (later, run) in runs.iter().enumerate() {
            for earlier in 0..later {
                if let Some(what) = run.difference(&runs[earlier]) {
                    return Err(ReportError::DifferentRuns {
                        first: paths[earlier].clone(),
                        other: paths[later].clone(),
                        what,
                    });
                }
            }
        }
        Ok(Self { paths, runs })
    }

    /// Sends every event of the whole run but its summary to `sink`, and returns the seconds of the slowest shard.
    ///
    /// `command` is recorded as the run's command, since no shard's own command describes the whole run.
    pub fn replay(&self, command: String, sink: &mut dyn Sink) -> Result<f64, ReportError> {
        let whole = self.whole_run(command);
        sink.event(&Event::Run(Box::new(whole.clone())));
        if whole.provenance.is_none() && self.runs.len() > 1 {
            sink.event(&Event::Note {
                text: MISSING_PROVENANCE_NOTE.into(),
            });
        }
        let mut merged = MergedCases::default();
        let mut seconds = 0.0f64;
        for (path, run) in self.paths.iter().zip(&self.runs) {
            let mut has_summary = false;
            for event in Reader::open(path)? {
                match event? {
                    Event::Case(mut case) => {
                        if !merged.insert(&case) {
                            continue;
                        }
                        let needs_runner = case.verdict.failure().is_some() || run.runner != whole.runner;
                        if needs_runner && case.runner.is_none() {
                            case.runner = Some(run.runner.clone());
                        }
                        sink.event(&Event::Case(case));
                    }
                    Event::Summary(summary) => {
                        seconds = seconds.max(summary.seconds);
                        has_summary = true;
                    }
                    fault @ Event::Fault { .. } => sink.event(&fault),
                    _ => {}
                }
            }
            // An open-ended run has no expected number of cases that would reveal this.
            if run.is_open_ended && !has_summary {
                sink.event(&incomplete(format!("{} was cut short", path.display())));
            }
        }
        for problem in self.shard_problems().into_iter().chain(merged.problems(&whole)) {
            sink.event(&incomplete(problem));
        }
        Ok(seconds)
    }

    /// Returns the `run` line of the merged journal.
    fn whole_run(&self, command: String) -> RunInfo {
        let first = self
            .runs
            .iter()
            .find(|run| run.backend.is_some())
            .unwrap_or(&self.runs[0]);
        RunInfo {
            selected: first.total.saturating_mul(first.repeats as usize),
            shard: Shard::WHOLE,
            host: self.join_labels(|run| &run.host),
            runner: self.join_labels(|run| &run.runner),
            provenance: self.whole_provenance(first),
            command,
            allow_flaky: self.runs.iter().all(|run| run.allow_flaky),
            started: self.runs.iter().map(|run| run.started).fold(f64::MAX, f64::min),
            test_suites: self.runs.iter().map(|run| run.test_suites).max().unwrap_or(0),
            ..first.clone()
        }
    }

    fn join_labels(&self, label_of: fn(&RunInfo) -> &str) -> String {
        let labels: BTreeSet<&str> = self
            .runs
            .iter()
            .map(label_of)
            .filter(|label| !label.is_empty())
            .collect();
        labels.into_iter().collect::<Vec<_>>().join("; ")
    }

    /// Returns the provenance of `first` with the matrices of all shards, or `None` if any shard has no provenance.
    fn whole_provenance(&self, first: &RunInfo) -> Option<Provenance> {
        let mut provenance = first.provenance.clone()?;
        for run in &self.runs {
            provenance.matrices.extend(run.provenance.as_ref()?.matrices.clone());
        }
        Some(provenance)
    }

    /// Describes the shards that are missing or given twice.
    fn shard_problems(&self) -> Vec<String> {
        let total = self.runs[0].shard.total;
        if self.runs.iter().any(|run| run.shard.total != total) {
            return vec!["the journals cut the selection into different numbers of shards".into()];
        }
        let mut counts = BTreeMap::<usize, usize>::new();
        for run in &self.runs {
            *counts.entry(run.shard.index).or_default() += 1;
        }
        let missing = (0..total)
            .filter(|index| !counts.contains_key(index))
            .map(|index| format!("shard {index}/{total} is missing"));
        let repeated = counts
            .iter()
            .filter(|(_, count)| **count > 1)
            .map(|(index, count)| format!("shard {index}/{total} is given {count} times"));
        missing.chain(repeated).take(MAX_NAMED_SHARDS).collect()
    }
}

fn incomplete(message: String) -> Event {
    Event::Fault {
        kind: FaultKind::Incomplete,
        message,
    }
}

/// The cases that have been merged so far.
#[derive(Default)]
struct MergedCases {
    /// True for each case that failed. The key is the hash of its name, and its repeat.
    has_failed: FxHashMap<(u64, u32), bool>,
    duplicates: usize,
    first_duplicate: Option<String>,
}

impl MergedCases {
    /// Records a verdict, and returns whether to pass it on. A duplicate is dropped, unless that would hide a failure.
    fn insert(&mut self, case: &CaseEvent) -> bool {
        let key = (xxh3_64(case.name.as_bytes()), case.repeat);
        let is_failure = case.verdict.failure().is_some();
        if let Some(&had_failed) = self.has_failed.get(&key) {
            self.duplicates += 1;
            if self.first_duplicate.is_none() {
                self.first_duplicate = Some(case.name.clone());
            }
            if had_failed || !is_failure {
                return false;
            }
        }
        self.has_failed.insert(key, is_failure);
        true
    }

    /// Describes how the merged cases differ from those that `whole` selected.
    fn problems(&self, whole: &RunInfo) -> Vec<String> {
        let mut problems = Vec::new();
        if let Some(name) = &self.first_duplicate {
            let cases = counted(self.duplicates, "case");
            problems.push(format!("{cases} ran more than once; the first is {name}"));
        }
        let missing = whole.selected.saturating_sub(self.has_failed.len());
        if missing > 0 {
            let cases = counted(missing, "case");
            problems.push(format!(
                "no journal has a verdict for {cases} of the {} selected",
                whole.selected
            ));
        } else if !whole.is_generated && !whole.selection.is_empty() && self.selection_hash() != whole.selection {
            problems.push("the journals' cases are not the ones that were selected".into());
        }
        problems
    }

    /// Returns the hash of the cases' names, computed as `RunInfo::selection` is.
    fn selection_hash(&self) -> String {
        let first_repeats = self.has_failed.keys().filter(|(_, repeat)| *repeat == 0);
        hexadecimal(first_repeats.map(|(hash, _)| *hash).fold(0, u64::wrapping_add))
    }
}
