//! The events of a run, which are also the lines of its journal.
//!
//! The serialised names of these types' fields and variants are a stable format: stored journals must still read.

mod run_info;
mod summary;

pub use run_info::RunInfo;
use serde::{Deserialize, Serialize};
pub use summary::Summary;

use crate::verdict::Verdict;

/// The version of the journal format that this program writes and reads.
pub const JOURNAL_VERSION: u32 = 1;

/// One event of a run.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    /// The first event, which describes the run.
    Run(Box<RunInfo>),
    /// A remark for the user, which affects no verdict.
    Note { text: String },
    /// A failure, reported as soon as it happens. Its `Case` event follows after the reruns.
    Attempt(CaseEvent),
    /// The final verdict of one repeat of one case.
    Case(CaseEvent),
    /// A problem with the run itself, and not with a case.
    Fault { kind: FaultKind, message: String },
    /// The last event, with the totals and the exit status.
    Summary(Summary),
    /// An event that a later version of this program wrote.
    #[serde(other)]
    Unknown,
}

/// The kind of a problem with the run itself.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FaultKind {
    /// A flag or an input file is invalid.
    Input,
    /// A report could not be written.
    Output,
    /// The machine cannot run tests.
    Machine,
    /// The library crashed a worker or made a stray store, and no case could be blamed for it.
    Library,
    /// The journals of a merge do not add up to one whole run, or a run that must have cases has none.
    Incomplete,
}

/// The verdict of one repeat of one case.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseEvent {
    pub name: String,
    /// The case's index in the selection of all shards together.
    #[serde(default)]
    pub index: usize,
    #[serde(default)]
    pub repeat: u32,
    /// The machine that ran the case. Only a merged journal records it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub runner: Option<String>,
    /// The reason of the exclusion that tolerates the case's failure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tolerated: Option<String>,
    /// The sizes and options that the case read, as `KEY=VALUE` words. All failures and a sample of passes have them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fields: Option<String>,
    #[serde(flatten)]
    pub verdict: Verdict,
}

impl CaseEvent {
    pub fn new(name: String, id: CaseId, verdict: Verdict) -> Self {
        Self {
            name,
            index: id.index,
            repeat: id.repeat,
            runner: None,
            tolerated: None,
            fields: None,
            verdict,
        }
    }

    pub fn id(&self) -> CaseId {
        CaseId {
            index: self.index,
            repeat: self.repeat,
        }
    }
}

/// The identity of one repeat of one case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CaseId {
    /// The case's index in the selection of all shards together.
    pub index: usize,
    pub repeat: u32,
}

impl CaseId {
    /// Returns the first repeat of the case at `index`.
    pub fn first(index: usize) -> Self {
        Self { index, repeat: 0 }
    }
}

/// Splits a full name into GoogleTest's test suite and test, such as `quick/coo2csr` and `conversion/f32_r_0_33`.
pub fn split_name(name: &str) -> (&str, &str) {
    name.split_once('.').unwrap_or((name, ""))
}

/// Returns the routine in a case's full name, such as `coo2csr`.
pub fn routine_of(name: &str) -> &str {
    let (test_suite, _) = split_name(name);
    test_suite.rsplit('/').next().unwrap_or(name)
}

/// Returns whether a case's full name puts it in the category `known_bug`.
pub fn is_in_known_bug_category(name: &str) -> bool {
    name.starts_with("known_bug/") || name.contains("/known_bug_")
}
