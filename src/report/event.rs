//! The events of a run, which are also the lines of its journal.

use serde::{Deserialize, Serialize};

use super::provenance::Provenance;
use super::tally::Summary;
use crate::cases::replay::command_words;
use crate::cases::shard::Shard;
use crate::device::backend::BackendKind;
use crate::device::info::{DeviceInfo, LibraryInfo};
use crate::verdict::{Recurrence, Tolerance, Verdict};

pub const JOURNAL_VERSION: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    Run(Box<RunInfo>),
    Note {
        text: String,
    },
    /// A failure as soon as it happens. Its `case` event follows the reruns.
    Attempt(CaseEvent),
    /// The final verdict of one case and repeat.
    Case(CaseEvent),
    /// Something wrong with the run itself, not with a case.
    Fault {
        kind: FaultKind,
        message: String,
    },
    Summary(Summary),
    /// From a later version of the program.
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FaultKind {
    /// A file of the user's.
    Input,
    /// A report could not be written.
    Output,
    Machine,
    /// The library crashed a worker or made a stray store, and no case could be charged with it.
    Library,
    /// Journals that should add up do not.
    Incomplete,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RunInfo {
    pub version: u32,
    /// The `case` events that this run owes: its shard's cases times its repeats.
    pub selected: usize,
    /// `None` if no machine was opened.
    pub backend: Option<BackendKind>,
    pub host: String,
    /// Names and versions in one line.
    pub library: String,
    /// The labels that `triage` groups runs by.
    pub runner: String,
    pub build: String,
    pub libraries: Vec<LibraryInfo>,
    pub devices: Vec<DeviceInfo>,
    /// The names of the bugs that these versions are known to have on the first device.
    pub known_bugs: Vec<String>,
    /// `None` in a journal that does not record it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provenance: Option<Provenance>,

    /// The cases of all shards together, and a hash of their names.
    pub total: usize,
    pub selection: String,
    pub shard: Shard,
    pub repeats: u32,
    /// It repeats until it is stopped, and owes only the first repeat.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_endless: bool,
    /// Its cases are `explore`'s. `selection` is then a hash of their routines' names.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_drawn: bool,
    /// It draws cases until its time is up, so `selected` and `total` are 0.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_open_ended: bool,
    /// Whether it has no case because `--from` read only runs that passed. It then passes too.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_nothing_to_rerun: bool,
    pub test_suites: usize,
    pub suites: String,
    pub filter: String,
    /// The files of `--matrix`. Each has an equal share of the `total` cases, in this order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub given_matrices: Vec<String>,
    pub seed: u64,
    pub shuffle_seed: Option<u64>,
    pub tolerance: Tolerance,
    pub allow_flaky: bool,

    pub program: String,
    pub command: String,
    /// Seconds since 1970.
    pub started: f64,
}

impl RunInfo {
    /// Fills in what a journal from another writer may leave out.
    pub fn completed(self) -> Self {
        let or = |label: &String, other: &String| if label.is_empty() { other } else { label }.clone();
        let (runner, build, repeats) = (
            or(&self.runner, &self.host),
            or(&self.build, &self.library),
            self.repeats.max(1),
        );
        Self {
            runner,
            build,
            repeats,
            total: if self.total == 0 { self.selected } else { self.total },
            ..self
        }
    }

    /// Returns whether `merge` wrote this journal.
    pub fn is_merged(&self) -> bool {
        command_words::split(&self.command)
            .get(1)
            .is_some_and(|word| word == "merge")
    }

    /// Returns whether this run took over the verdicts of an earlier journal.
    pub fn is_resumed(&self) -> bool {
        command_words::split(&self.command)
            .iter()
            .any(|word| word == "--resume" || word.starts_with("--resume="))
    }

    pub fn is_on_host(&self) -> bool {
        match self.backend {
            Some(BackendKind::Host) => true,
            Some(BackendKind::Hip | BackendKind::Cuda) | None => false,
        }
    }

    /// What keeps this run and `other` from being parts of one. A run that opened no machine has no libraries to differ in.
    pub fn difference(&self, other: &Self) -> Option<String> {
        // Some journals keep the dot that ends a packaged rocBLAS's version.
        let differ = |own: &str, other: &str| {
            !own.is_empty() && !other.is_empty() && own.trim_end_matches('.') != other.trim_end_matches('.')
        };
        let differences = [
            (
                self.selection != other.selection || self.total != other.total,
                "selection of cases",
            ),
            (self.seed != other.seed, "seed"),
            (
                self.repeats != other.repeats || self.is_endless != other.is_endless,
                "number of repeats",
            ),
            (self.tolerance != other.tolerance, "tolerance"),
            (
                self.backend.zip(other.backend).is_some_and(|(own, other)| own != other),
                "backend",
            ),
            (differ(&self.library, &other.library), "version of the libraries"),
            (differ(&self.build, &other.build), "build"),
        ];
        let found = differences
            .into_iter()
            .find_map(|(differs, what)| differs.then(|| what.into()));
        found.or_else(|| self.provenance.as_ref()?.difference(other.provenance.as_ref()?))
    }

    /// The place in `given_matrices` of the one that `case` ran on.
    pub fn given_matrix_of(&self, case: &CaseEvent) -> Option<usize> {
        let files = self.given_matrices.len();
        case.index
            .checked_mul(files)?
            .checked_div(self.total)
            .filter(|&place| place < files)
    }

    /// Whether this run lets `case`'s failure pass.
    pub fn forgives(&self, case: &CaseEvent) -> bool {
        case.verdict.failure().is_some_and(|failure| {
            case.tolerated.is_some() || self.allow_flaky && failure.recurs == Some(Recurrence::Intermittent)
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseEvent {
    pub name: String,
    /// Its place in the selection of all shards together.
    #[serde(default)]
    pub index: usize,
    #[serde(default)]
    pub repeat: u32,
    /// In a merged journal, the machine that ran it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub runner: Option<String>,
    /// The reason of the exclusion that tolerates its failure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tolerated: Option<String>,
    /// The sizes and options that it read, as `KEY=VALUE` words. Every failure has them, and a sample of the passes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fields: Option<String>,
    #[serde(flatten)]
    pub verdict: Verdict,
}

/// One repeat of one case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CaseId {
    /// The case's place in the selection of all shards together.
    pub index: usize,
    pub repeat: u32,
}

impl CaseId {
    pub fn first(index: usize) -> Self {
        Self { index, repeat: 0 }
    }
}

impl CaseEvent {
    pub fn id(&self) -> CaseId {
        CaseId {
            index: self.index,
            repeat: self.repeat,
        }
    }

    pub fn new(name: String, CaseId { index, repeat }: CaseId, verdict: Verdict) -> Self {
        Self {
            name,
            index,
            repeat,
            runner: None,
            tolerated: None,
            fields: None,
            verdict,
        }
    }
}

/// GoogleTest's two parts of a name: `quick/coo2csr` and `conversion/f32_r_0_33_1b_0`.
pub fn split_name(name: &str) -> (&str, &str) {
    name.split_once('.').unwrap_or((name, ""))
}

pub fn routine_of(name: &str) -> &str {
    split_name(name).0.rsplit('/').next().unwrap_or(name)
}

pub fn is_known_bug(name: &str) -> bool {
    name.starts_with("known_bug/") || name.contains("/known_bug_")
}
