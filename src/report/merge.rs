//! Joins the journals of a selection's shards into the stream of one whole run, and proves that they add up.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::error::ReportError;
use super::event::{Event, FaultKind, RunInfo};
use super::journal::Reader;
use super::provenance::{Provenance, UNRECORDED};
use super::{Sink, counted};
use crate::cases::shard::Shard;

/// Journals that are known to be of one selection.
pub struct Shards<'a> {
    paths: &'a [PathBuf],
    runs: Vec<RunInfo>,
}

impl<'a> Shards<'a> {
    pub fn open(paths: &'a [PathBuf]) -> Result<Self, ReportError> {
        let runs = paths
            .iter()
            .map(|path| Ok(Reader::open(path)?.run))
            .collect::<Result<Vec<_>, ReportError>>()?;
        // Each pair, since a shard records only the libraries and matrices that it needed.
        for (later, run) in runs.iter().enumerate() {
            if let Some((earlier, what)) =
                (0..later).find_map(|earlier| Some((earlier, run.difference(&runs[earlier])?)))
            {
                return Err(ReportError::DifferentRuns {
                    first: paths[earlier].clone(),
                    other: paths[later].clone(),
                    what,
                });
            }
        }
        Ok(Self { paths, runs })
    }

    fn whole_run(&self, command: String) -> RunInfo {
        let joined = |label: fn(&RunInfo) -> &str| {
            let labels: std::collections::BTreeSet<&str> =
                self.runs.iter().map(label).filter(|label| !label.is_empty()).collect();
            Vec::from_iter(labels).join("; ")
        };
        let first = self
            .runs
            .iter()
            .find(|run| run.backend.is_some())
            .unwrap_or(&self.runs[0]);
        let recorded: Option<Vec<&Provenance>> = self.runs.iter().map(|run| run.provenance.as_ref()).collect();
        let provenance = recorded.zip(first.provenance.clone()).map(|(all, first)| Provenance {
            matrices: all.iter().flat_map(|provenance| provenance.matrices.clone()).collect(),
            ..first
        });
        RunInfo {
            selected: first.total.saturating_mul(first.repeats as usize),
            shard: Shard::WHOLE,
            host: joined(|run| &run.host),
            runner: joined(|run| &run.runner),
            provenance,
            command,
            allow_flaky: self.runs.iter().all(|run| run.allow_flaky),
            started: self.runs.iter().map(|run| run.started).fold(f64::MAX, f64::min),
            test_suites: self.runs.iter().map(|run| run.test_suites).max().unwrap_or(0),
            ..first.clone()
        }
    }

    /// What is wrong with the set of shards, whatever their cases.
    fn gaps(&self) -> Vec<String> {
        const MAX_NAMED: usize = 20;
        let total = self.runs[0].shard.total;
        if self.runs.iter().any(|run| run.shard.total != total) {
            return vec!["the journals cut the selection into different numbers of shards".into()];
        }
        let mut times = BTreeMap::<usize, usize>::new();
        self.runs
            .iter()
            .for_each(|run| *times.entry(run.shard.index).or_default() += 1);
        let missing = (0..total)
            .filter(|index| !times.contains_key(index))
            .map(|index| format!("shard {index}/{total} is missing"));
        let doubled = times
            .iter()
            .filter(|(_, times)| **times > 1)
            .map(|(index, times)| format!("shard {index}/{total} is given {times} times"));
        missing.chain(doubled).take(MAX_NAMED).collect()
    }

    /// Sends every event but the summary to `sink`, and gives the time of the slowest shard.
    /// No shard's command is the whole run's, so that is `command`.
    pub fn replay(&self, command: String, sink: &mut dyn Sink) -> Result<f64, ReportError> {
        let whole = self.whole_run(command);
        sink.event(&Event::Run(Box::new(whole.clone())));
        if whole.provenance.is_none() && self.runs.len() > 1 {
            sink.event(&Event::Note {
                text: UNRECORDED.into(),
            });
        }
        // By the hash of a name and the repeat: whether that verdict was a failure.
        let mut seen = FxHashMap::<(u64, u32), bool>::default();
        let (mut doubled, mut first_doubled, mut seconds) = (0, None, 0.0f64);
        for (path, run) in self.paths.iter().zip(&self.runs) {
            let mut has_summary = false;
            for event in Reader::open(path)? {
                match event? {
                    Event::Case(mut case) => {
                        let (key, is_failure) = (
                            (xxh3_64(case.name.as_bytes()), case.repeat),
                            case.verdict.failure().is_some(),
                        );
                        let earlier = seen.get(&key).copied();
                        if earlier.is_some() {
                            doubled += 1;
                            first_doubled.get_or_insert_with(|| case.name.clone());
                        }
                        // A second verdict is dropped, unless that would hide a failure.
                        if earlier.is_none_or(|had_failed| is_failure && !had_failed) {
                            seen.insert(key, is_failure);
                            let is_named = is_failure || run.runner != whole.runner;
                            case.runner = case.runner.or_else(|| is_named.then(|| run.runner.clone()));
                            sink.event(&Event::Case(case));
                        }
                    }
                    Event::Summary(summary) => (seconds, has_summary) = (seconds.max(summary.seconds), true),
                    fault @ Event::Fault { .. } => sink.event(&fault),
                    _ => {}
                }
            }
            // No count of cases would show it.
            if run.is_open_ended && !has_summary {
                let message = format!("{} was cut short", path.display());
                sink.event(&Event::Fault {
                    kind: FaultKind::Incomplete,
                    message,
                });
            }
        }
        let mut gaps = self.gaps();
        gaps.extend(
            first_doubled.map(|name| format!("{} ran more than once; the first is {name}", counted(doubled, "case"))),
        );
        let names = seen
            .keys()
            .filter(|(_, repeat)| *repeat == 0)
            .fold(0u64, |sum, (hash, _)| sum.wrapping_add(*hash));
        if seen.len() < whole.selected {
            gaps.push(format!(
                "no journal has a verdict for {} of the {} selected",
                counted(whole.selected - seen.len(), "case"),
                whole.selected
            ));
        } else if !whole.is_drawn && !whole.selection.is_empty() && format!("{names:016x}") != whole.selection {
            gaps.push("the journals' cases are not the ones that were selected".into());
        }
        gaps.into_iter().for_each(|message| {
            sink.event(&Event::Fault {
                kind: FaultKind::Incomplete,
                message,
            })
        });
        Ok(seconds)
    }
}
