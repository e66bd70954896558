//! Orders a replayed plan so that each failure runs after the earlier cases that it needs.

use rustc_hash::FxHashMap;

use super::log::Log;
use crate::cases::plan::Plan;
use crate::suite::SuiteError;

/// A case of a plan, and a mention of the log that gave it.
pub(super) struct MentionedCase {
    /// The offset of the case's record, which identifies the case however the plan is reordered.
    pub start: u32,
    /// An index into `Log::mentions`.
    pub mention: usize,
}

/// The ways in which a log that was read can fail to give a plan.
#[derive(Debug, thiserror::Error)]
pub enum ReplayError {
    #[error(transparent)]
    Suite(#[from] SuiteError),
    #[error("{failure} fails only after {predecessor}, which the suites lack; give that run's suites with --yaml")]
    MissingPredecessor { failure: String, predecessor: String },
}

impl Plan {
    /// Puts the log's sequences first, each in its order, and the other cases after them in the log's order.
    pub(super) fn order_as_logged(&mut self, log: &Log, cases: &[MentionedCase]) -> Result<(), ReplayError> {
        let start_of: FxHashMap<usize, u32> = cases.iter().map(|case| (case.mention, case.start)).collect();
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
        let mut rest: Vec<&MentionedCase> = cases.iter().collect();
        rest.sort_by_key(|case| case.mention);
        order.extend(rest.iter().map(|case| case.start));

        let mut ranks = FxHashMap::default();
        for (rank, start) in order.into_iter().enumerate() {
            ranks.entry(start).or_insert(rank);
        }
        self.cases
            .sort_by_key(|packed_case| ranks.get(&packed_case.start).copied());
        Ok(())
    }
}
