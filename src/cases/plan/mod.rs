//! The plan: the selected cases of a run, in order, each able to give its record and its full name.
//!
//! # Life cycle
//!
//! 1. [`Plan::build`] (`build`) expands the suites, and skips the routines that the filter cannot select
//!    (`name_start`). `numbering` gives cases with equal names their `_tN` suffixes, and applies the filter.
//! 2. Flags may then edit the plan: `--where` (`where_conditions`), `--function` (`functions`), `--set` (`set_fields`)
//!    and `--matrix` (`given_matrices`). They share the operations in `editing` with `cases::replay`, which builds a
//!    plan from a log.
//! 3. `cases::explore` may replace the stored cases with ones that are generated on demand (`generated`).
//! 4. The run asks for each [`Case`] (`case`) by its index, and for any reason to skip it without trying (`skips`).
//!
//! `origin` says where a case comes from that no suite holds. `nearest_names` suggests names for a mistyped filter.
//! `sample` picks a few ordinary cases of each routine, for `doctor`.
//!
//! # Storage
//!
//! Upstream's suites expand to over a million cases, so a plan stores no names and no unpacked records. All records
//! are packed into one byte vector, and a `PackedCase` is four integers. A [`Case`] is a view that is unpacked when it
//! is asked for. The offset at which a record starts identifies its case however the plan is reordered.

mod build;
mod case;
mod editing;
mod functions;
mod generated;
mod given_matrices;
mod name_start;
mod nearest_names;
mod numbering;
mod origin;
mod sample;
mod set_fields;
mod skips;
mod where_conditions;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::PathBuf;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::suite::expand::{IgnoredKey, KNOWN_BUG, WrittenField};
use crate::suite::field::Field;
use crate::suite::filter::Filter;
use crate::suite::library::CategoryPosition;
use crate::suite::record::Catalog;

pub(super) use build::route;
pub use build::{Selection, naming_threads};
pub use case::{Case, Target};
pub use editing::Step;
pub(super) use generated::{GeneratedCases, RecordGenerator};
pub use origin::{GivenMatrix, Origin};
pub use sample::Candidates;

/// The categories that either library's CI selects, or leaves out on purpose.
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

/// The suffix of a built-in case's name when it runs beside upstream's suites.
pub const BUILT_IN_SUFFIX: &str = "_builtin";

/// A case as a plan stores it.
#[derive(Clone, Copy)]
pub(super) struct PackedCase {
    /// The offset of its record in `Plan::bytes`.
    pub start: u32,
    /// An index into `Plan::targets`.
    pub target: u32,
    /// An index into `Plan::entries`.
    pub entry: u32,
    /// The case's number among those with its name: 1 for the first, 2 for `_t2`, and so on.
    pub duplicate_number: u32,
}

/// The cases of a category that is not in [`CATEGORIES`], and so probably a typo.
pub struct UnknownCategory {
    /// The `file:line` of its first case.
    pub first_location: String,
    pub cases: usize,
}

/// The selected cases of a run, and what was learned about the suites while selecting them.
pub struct Plan {
    /// The schemas and the strings that the packed records refer to.
    pub catalog: Catalog,
    /// The routines that have cases, selected or not.
    pub targets: Vec<Target>,
    pub ignored_keys: BTreeMap<String, IgnoredKey>,
    pub unknown_categories: BTreeMap<String, UnknownCategory>,
    /// The names of the suites that hold no test.
    pub empty_suites: Vec<String>,
    /// A warning for each place where expanding a suite as upstream does loses something that the suite says.
    pub warnings: Vec<String>,
    /// The fields that each test entry writes, by the entry's index.
    pub written_fields: BTreeMap<usize, Vec<WrittenField>>,
    /// A hash of the selected names, which shows whether two journals are of the same selection.
    pub fingerprint: u64,
    /// A hash of the text of the suites.
    pub suites_hash: u64,
    /// A hash of the records that no suite holds, since their names do not show all of their fields.
    pub records_hash: u64,
    /// The suites on disk, and all the files that they include.
    pub suite_paths: Vec<PathBuf>,
    /// The number of selected cases in the category `known_bug`.
    pub known_bugs: usize,
    /// The patterns of the filter that no case matched.
    pub unmatched_patterns: Vec<String>,
    pub filter: Filter,
    /// The files of `--matrix`. Each has an equal share of the cases, in this order.
    pub given: Vec<GivenMatrix>,
    /// The flags that have edited the plan, in order.
    pub steps: Vec<Step>,
    /// The test entries whose cases' names end in [`BUILT_IN_SUFFIX`].
    marked_entries: Range<usize>,
    /// The earlier cases that each replayed failure needs. Cases are identified by `PackedCase::start`.
    pub(super) predecessors: FxHashMap<u32, Vec<u32>>,
    /// The origin of each case that no suite holds, by `PackedCase::start`.
    pub(super) origins: FxHashMap<u32, Origin>,
    /// The `file:line` of each test entry.
    pub(super) entries: Vec<String>,
    /// The packed records.
    pub(super) bytes: Vec<u8>,
    /// The selected cases, in order.
    pub(super) cases: Vec<PackedCase>,
    /// The cases of `explore`, which replace `cases`.
    generated: Option<GeneratedCases>,
    /// The cases that were left out. Those that the filter left out are kept only if one of its patterns matched
    /// nothing.
    pub(super) rejected: Vec<PackedCase>,
}

impl Plan {
    fn unpack(&self, packed_case: PackedCase) -> Case<'_> {
        let PackedCase {
            start,
            target,
            entry,
            duplicate_number,
        } = packed_case;
        let (record, packed) = self.catalog.unpack(&self.bytes[start as usize..]);
        Case {
            record,
            packed: packed.into(),
            target: &self.targets[target as usize],
            location: &self.entries[entry as usize],
            given: None,
            origin: self.origins.get(&start),
            duplicate_number,
            built_in_suffix: if self.marked_entries.contains(&(entry as usize)) {
                BUILT_IN_SUFFIX
            } else {
                ""
            },
        }
    }

    /// Returns the number of selected cases.
    pub fn len(&self) -> usize {
        match &self.generated {
            Some(generated) => generated.count,
            None => self.cases.len(),
        }
    }

    /// Returns the selected case at `index`.
    pub fn case(&self, index: usize) -> Case<'_> {
        if let Some(generated) = &self.generated {
            return generated.case(self, index);
        }
        Case {
            given: self.given.get(index * self.given.len() / self.len()),
            ..self.unpack(self.cases[index])
        }
    }

    /// Returns the index of the selected case called `name`.
    pub fn index_of(&self, name: &str) -> Option<usize> {
        if self.is_generated() {
            let (_, number) = name.rsplit_once(Origin::NUMBER_PREFIX)?;
            return number.parse().ok();
        }
        (0..self.len()).find(|&index| self.case(index).name() == name)
    }

    /// Returns the index of the test entry that a case comes from.
    pub fn entry_of(&self, index: usize) -> usize {
        self.cases[index].entry as usize
    }

    /// Returns the routine of a case, without unpacking its record.
    pub fn target_of(&self, index: usize) -> &Target {
        let target = match &self.generated {
            Some(generated) => generated.target_of(index),
            None => self.cases[index].target as usize,
        };
        &self.targets[target]
    }

    /// Returns whether some case needs earlier ones. All cases must then run in order, in one worker.
    pub fn has_sequences(&self) -> bool {
        !self.predecessors.is_empty()
    }

    /// Returns how many consecutive cases must go to the same shard.
    pub fn shard_block_size(&self) -> usize {
        match &self.generated {
            Some(generated) => generated.sequence_length,
            None if self.has_sequences() => usize::MAX,
            None => 1,
        }
    }

    /// Returns the names of the matrix files that `cases` read from the matrices directory.
    pub fn matrix_names(&self, cases: &[u32]) -> BTreeSet<&str> {
        if !self.given.is_empty() || self.is_generated() {
            return BTreeSet::new();
        }
        cases
            .iter()
            .map(|&index| index as usize)
            .filter(|&index| self.target_of(index).library.descriptor().reads_matrix_files)
            .filter_map(|index| self.case(index).record.matrix_name())
            .collect()
    }

    /// Returns the number of test suites that `cases` belong to, as GoogleTest counts them.
    ///
    /// A routine is one test suite in rocBLAS, and one for each category in hipSPARSE.
    pub fn count_test_suites(&self, cases: &[u32]) -> usize {
        if self.is_generated() {
            return self.generated_targets().count();
        }
        let suite_of = |&index: &u32| {
            let packed_case = self.cases[index as usize];
            let target = &self.targets[packed_case.target as usize];
            let category = match target.library.descriptor().category_position {
                CategoryPosition::TestSuite => Some(self.unpack(packed_case).record.text(Field::Category)),
                CategoryPosition::TestName => None,
            };
            (target.test_suite(), category)
        };
        cases.iter().map(suite_of).collect::<FxHashSet<_>>().len()
    }
}
