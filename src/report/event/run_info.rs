//! The `run` line, which starts every journal.

use serde::{Deserialize, Serialize};

use super::CaseEvent;
use crate::cases::replay::command_words;
use crate::cases::shard::Shard;
use crate::device::backend::BackendKind;
use crate::device::info::{DeviceInfo, LibraryInfo};
use crate::report::provenance::Provenance;
use crate::verdict::{Recurrence, Tolerance};

/// A description of a run: what it tests, on which machine, and with which cases.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RunInfo {
    /// The version of the journal format.
    pub version: u32,
    /// The number of `case` events in the complete run: this shard's cases times its repeats.
    pub selected: usize,
    /// The backend under test, or `None` if no machine was opened.
    pub backend: Option<BackendKind>,
    /// The machine's host name.
    pub host: String,
    /// The names and versions of the libraries, in one line.
    pub library: String,
    /// The machine's label, by which `triage` groups runs.
    pub runner: String,
    /// The library build's label, by which `triage` groups runs.
    pub build: String,
    pub libraries: Vec<LibraryInfo>,
    pub devices: Vec<DeviceInfo>,
    /// The ids of the bugs that these library versions are known to have on the first device.
    pub known_bugs: Vec<String>,
    /// The hashes of what was tested, if the journal records them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provenance: Option<Provenance>,

    /// The number of cases in all shards together.
    pub total: usize,
    /// A hash of the names of the cases in all shards together.
    pub selection: String,
    pub shard: Shard,
    pub repeats: u32,
    /// True if the run repeats until it is stopped. Only its first repeat has to finish.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_endless: bool,
    /// True if `explore` generated the cases. `selection` is then a hash of their routines' names.
    #[serde(rename = "is_drawn", skip_serializing_if = "std::ops::Not::not")]
    pub is_generated: bool,
    /// True if the run generates cases until its time is up. `selected` and `total` are then 0.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_open_ended: bool,
    /// True if there is no case because `--from` read only runs that passed. Such a run passes too.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_nothing_to_rerun: bool,
    /// The number of GoogleTest test suites that this shard's cases belong to.
    pub test_suites: usize,
    /// The names of the suite files and logs that the cases come from, in one line.
    pub suites: String,
    pub filter: String,
    /// The files of `--matrix`. Each has an equal share of the `total` cases, in this order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub given_matrices: Vec<String>,
    pub seed: u64,
    pub shuffle_seed: Option<u64>,
    pub tolerance: Tolerance,
    pub allow_flaky: bool,

    /// This program's name and version.
    pub program: String,
    /// The command line, quoted for a shell.
    pub command: String,
    /// The start time, in seconds since 1970.
    pub started: f64,
}

impl RunInfo {
    /// Fills in the optional fields that a `run` line has left out.
    pub fn with_defaults(mut self) -> Self {
        if self.runner.is_empty() {
            self.runner.clone_from(&self.host);
        }
        if self.build.is_empty() {
            self.build.clone_from(&self.library);
        }
        if self.total == 0 {
            self.total = self.selected;
        }
        self.repeats = self.repeats.max(1);
        self
    }

    /// Returns the run's build and machine, as in `nightly-7 (hipSPARSE 4.2.0) on node-a`.
    pub fn label(&self) -> String {
        if self.build == self.library {
            format!("{} on {}", self.build, self.runner)
        } else {
            format!("{} ({}) on {}", self.build, self.library, self.runner)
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

    /// Returns whether the run tested the built-in CPU library, and so no GPU.
    pub fn is_on_host(&self) -> bool {
        match self.backend {
            Some(BackendKind::Host) => true,
            Some(BackendKind::Hip | BackendKind::Cuda) | None => false,
        }
    }

    /// Names the first setting that keeps this run and `other` from being parts of one run.
    ///
    /// A run that opened no machine has no backend or libraries, so it cannot differ in those.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let labels_differ = |a: &str, b: &str| !a.is_empty() && !b.is_empty() && a != b;
        let setting = if self.selection != other.selection || self.total != other.total {
            "selection of cases"
        } else if self.seed != other.seed {
            "seed"
        } else if self.repeats != other.repeats || self.is_endless != other.is_endless {
            "number of repeats"
        } else if self.tolerance != other.tolerance {
            "tolerance"
        } else if self.backend.zip(other.backend).is_some_and(|(a, b)| a != b) {
            "backend"
        } else if labels_differ(&self.library, &other.library) {
            "version of the libraries"
        } else if labels_differ(&self.build, &other.build) {
            "build"
        } else {
            return self.provenance.as_ref()?.difference(other.provenance.as_ref()?);
        };
        Some(setting.into())
    }

    /// Returns the index in `given_matrices` of the matrix that `case` ran on.
    pub fn given_matrix_of(&self, case: &CaseEvent) -> Option<usize> {
        let files = self.given_matrices.len();
        let index = case.index.checked_mul(files)?.checked_div(self.total)?;
        (index < files).then_some(index)
    }

    /// Returns whether `case` failed, but an exclusion or `--allow-flaky` keeps that from failing the run.
    pub fn forgives(&self, case: &CaseEvent) -> bool {
        case.verdict.failure().is_some_and(|failure| {
            case.tolerated.is_some() || (self.allow_flaky && failure.recurs == Some(Recurrence::Intermittent))
        })
    }
}
