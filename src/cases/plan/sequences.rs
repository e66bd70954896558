//! Keeps a replayed failure together with the earlier cases that it needs, and after them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Plan, Planned};
use crate::cases::replay::Log;
use crate::suite::SuiteError;

/// A case of a plan, and a mention of the log that gave it.
pub(super) struct Mentioned {
    /// Where the case's record starts, which identifies the case however the plan is reordered.
    pub start: u32,
    /// An index into `Log::mentions`.
    pub mention: usize,
}

/// Why a log cannot be replayed.
#[derive(Debug, thiserror::Error)]
pub enum ReplayError {
    #[error(transparent)]
    Suite(#[from] SuiteError),
    #[error("{failure} fails only after {predecessor}, which the suites lack; give that run's suites with --yaml")]
    MissingPredecessor { failure: String, predecessor: String },
}

impl Plan {
    /// Returns whether some case needs earlier ones. All cases must then run in order, in one worker.
    pub fn has_sequences(&self) -> bool {
        !self.predecessors.is_empty()
    }

    /// Puts the log's sequences first, each in its order, and the other cases after them in the log's order.
    pub(super) fn order_as_logged(&mut self, log: &Log, cases: &[Mentioned]) -> Result<(), ReplayError> {
        let start_of = FxHashMap::from_iter(cases.iter().map(|case| (case.mention, case.start)));
        let name_of = |mention: usize| log.mentions[mention].name.clone().unwrap_or_default();
        let mut order = Vec::new();
        for sequence in &log.sequences {
            let Some(&failure) = start_of.get(&sequence.failure) else {
                continue;
            };
            for &mention in &sequence.predecessors {
                let start = *start_of.get(&mention).ok_or_else(|| ReplayError::MissingPredecessor {
                    failure: name_of(sequence.failure),
                    predecessor: name_of(mention),
                })?;
                self.predecessors.entry(failure).or_default().push(start);
                order.push(start);
            }
            order.push(failure);
        }
        let mut rest = Vec::from_iter(cases);
        rest.sort_by_key(|case| case.mention);
        order.extend(rest.iter().map(|case| case.start));

        let mut ranks = FxHashMap::default();
        for (rank, start) in order.into_iter().enumerate() {
            ranks.entry(start).or_insert(rank);
        }
        self.cases.sort_by_key(|planned| ranks.get(&planned.start).copied());
        Ok(())
    }

    /// Returns the starts of the `selected` cases, and of the earlier cases that they need.
    pub(super) fn with_predecessors(&self, selected: impl Iterator<Item = Planned>) -> FxHashSet<u32> {
        let mut starts = FxHashSet::default();
        for planned in selected {
            starts.insert(planned.start);
            starts.extend(self.predecessors.get(&planned.start).into_iter().flatten());
        }
        starts
    }
}
