//! The selected cases, in order, each able to give its record and its full name.

mod build;
mod by_fields;
mod case;
mod derived;
mod explored;
mod given_matrices;
mod nearest;
mod numbering;
mod replayed;
mod sequences;
mod skips;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::PathBuf;

pub use build::{Selection, naming_threads};
pub use case::{Case, Target};
pub use derived::{Origin, Step};
pub use given_matrices::GivenMatrix;
pub use replayed::Replay;
use rustc_hash::FxHashMap;

use crate::suite::expand::{IgnoredKey, KNOWN_BUG, WrittenField};
use crate::suite::field::Field;
use crate::suite::filter::Filter;
use crate::suite::library::CategoryPosition;
use crate::suite::record::Catalog;

/// Those that either library's CI selects, or leaves out on purpose.
pub const CATEGORIES: [&str; 8] = [
    "quick",
    "pre_checkin",
    "nightly",
    "stress",
    KNOWN_BUG,
    "disabled",
    "multi_gpu",
    "HMM",
];

/// Ends the names of our own cases where they run beside upstream's.
pub const BUILT_IN_MARK: &str = "_builtin";

#[derive(Clone, Copy)]
struct Planned {
    start: u32,
    target: u32,
    entry: u32,
    /// 1 for the first case with its name, 2 for `_t2`, and so on.
    twin: u32,
}

pub struct UnknownCategory {
    /// `file:line` of its first case.
    pub first_location: String,
    pub cases: usize,
}

pub struct Plan {
    pub catalog: Catalog,
    pub targets: Vec<Target>,
    pub ignored_keys: BTreeMap<String, IgnoredKey>,
    pub unknown_categories: BTreeMap<String, UnknownCategory>,
    /// The names of the suites that hold no test.
    pub empty_suites: Vec<String>,
    /// Where expanding a suite as upstream does loses something that it says.
    pub warnings: Vec<String>,
    /// By the index of a test entry.
    pub written_fields: BTreeMap<usize, Vec<WrittenField>>,
    /// A hash of the selected names, by which journals of one selection know each other.
    pub fingerprint: u64,
    pub suites_hash: u64,
    /// Of the cases that no suite holds, whose names do not say all that they are.
    pub records_hash: u64,
    /// The suites on disk, and all that they include.
    pub suite_paths: Vec<PathBuf>,
    pub known_bugs: usize,
    /// Patterns of the filter that no case matched.
    pub idle_patterns: Vec<String>,
    pub filter: Filter,
    /// The files of `--matrix`. Each has an equal share of the cases, in this order.
    pub given: Vec<GivenMatrix>,
    pub steps: Vec<Step>,
    /// The test entries whose cases' names end in `BUILT_IN_MARK`.
    marked_entries: Range<usize>,
    /// The earlier cases that a replayed failure needs. Each case is given by where its record starts in `bytes`.
    predecessors: FxHashMap<u32, Vec<u32>>,
    /// By where a record starts in `bytes`.
    origins: FxHashMap<u32, Origin>,
    entries: Vec<String>,
    bytes: Vec<u8>,
    cases: Vec<Planned>,
    /// In place of `cases`.
    drawn: Option<explored::Drawn>,
    /// The cases that the filter left out, kept only while some pattern of it matches nothing, and those that a
    /// later step left out.
    rejected: Vec<Planned>,
}

impl Plan {
    fn view(
        &self,
        Planned {
            start,
            target,
            entry,
            twin,
        }: Planned,
    ) -> Case<'_> {
        let (record, packed) = self.catalog.unpack(&self.bytes[start as usize..]);
        Case {
            record,
            packed: packed.into(),
            target: &self.targets[target as usize],
            place: &self.entries[entry as usize],
            given: None,
            origin: self.origins.get(&start),
            twin,
            mark: if self.marked_entries.contains(&(entry as usize)) {
                BUILT_IN_MARK
            } else {
                ""
            },
        }
    }

    pub fn len(&self) -> usize {
        self.drawn.as_ref().map_or(self.cases.len(), |drawn| drawn.count)
    }

    pub fn case(&self, index: usize) -> Case<'_> {
        if let Some(drawn) = &self.drawn {
            return drawn.case(self, index);
        }
        Case {
            given: self.given.get(index * self.given.len() / self.len()),
            ..self.view(self.cases[index])
        }
    }

    /// The test entry that a case comes from.
    pub fn entry_of(&self, index: usize) -> usize {
        self.cases[index].entry as usize
    }

    pub fn target_of(&self, index: usize) -> &Target {
        let planned = || self.cases[index].target as usize;
        &self.targets[self.drawn.as_ref().map_or_else(planned, |drawn| drawn.target_of(index))]
    }

    pub fn matrix_names(&self, cases: &[u32]) -> BTreeSet<&str> {
        let indices = cases
            .iter()
            .map(|&index| index as usize)
            .filter(|_| self.given.is_empty() && !self.is_drawn());
        let with_files = indices.filter(|&index| self.target_of(index).library.descriptor().reads_matrix_files);
        with_files
            .filter_map(|index| self.case(index).record.matrix_name())
            .collect()
    }

    /// GoogleTest's count: a routine is one test suite in rocBLAS, and one for each category in hipSPARSE.
    pub fn count_test_suites(&self, cases: &[u32]) -> usize {
        if self.is_drawn() {
            return self.drawn_targets().count();
        }
        let suite_of = |&index: &u32| {
            let planned = self.cases[index as usize];
            let category = match self.targets[planned.target as usize]
                .library
                .descriptor()
                .category_position
            {
                CategoryPosition::TestSuite => Some(self.view(planned).record.text(Field::Category)),
                CategoryPosition::TestName => None,
            };
            (planned.target, category)
        };
        cases.iter().map(suite_of).collect::<rustc_hash::FxHashSet<_>>().len()
    }
}
