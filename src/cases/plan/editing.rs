//! Adds cases to a plan that is already built, and removes some. `--from`, `--where` and others do this.

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::case::{Case, Target};
use super::{PackedCase, Plan};
use crate::suite::expand::KNOWN_BUG;
use crate::suite::field::Field;
use crate::suite::filter::Filter;
use crate::suite::library::Library;

/// A flag or a subcommand, other than the filter, that removed cases from a plan or added some.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub enum Step {
    #[strum(to_string = "--from")]
    From,
    #[strum(to_string = "--where")]
    Where,
    #[strum(to_string = "--function")]
    Function,
    #[strum(to_string = "--set")]
    Set,
    #[strum(to_string = "explore")]
    Explore,
}

impl Plan {
    /// Returns the index of the target for a suite's `function`, and adds the target if it is new.
    pub(in crate::cases) fn target_for(&mut self, library: Library, function: &str) -> usize {
        if let Some(index) = self.targets.iter().position(|target| target.is_for(library, function)) {
            return index;
        }
        self.targets.push(Target::new(library, function));
        self.targets.len() - 1
    }

    /// Adds cases, and sorts the plan by routine. Each new case gets the first `_tN` that makes its name unique.
    pub(in crate::cases) fn add_cases(&mut self, added: Vec<PackedCase>) {
        let mut taken: FxHashSet<_> = self
            .cases
            .iter()
            .map(|&packed_case| self.unpack(packed_case).name())
            .collect();
        let mut last_numbers = FxHashMap::<String, u32>::default();
        for mut packed_case in added {
            let plain_name = self
                .unpack(PackedCase {
                    duplicate_number: 1,
                    ..packed_case
                })
                .name();
            let last = last_numbers.entry(plain_name).or_default();
            packed_case.duplicate_number = *last + 1;
            while !taken.insert(self.unpack(packed_case).name()) {
                packed_case.duplicate_number += 1;
            }
            *last = packed_case.duplicate_number;
            self.cases.push(packed_case);
        }
        let targets = &self.targets;
        self.cases.sort_by_key(|packed_case| {
            let target = &targets[packed_case.target as usize];
            (target.registry_order(), packed_case.target)
        });
        self.recount();
    }

    /// Keeps the cases for which `is_kept` returns true, and the earlier cases that those need in order to fail.
    pub(super) fn keep_cases(&mut self, is_kept: impl Fn(&Case) -> bool) {
        let kept = self
            .cases
            .iter()
            .filter(|&&packed_case| is_kept(&self.unpack(packed_case)));
        self.keep_starts(kept.map(|packed_case| packed_case.start).collect());
    }

    /// Keeps the cases whose records start at these offsets, and the earlier cases that those need in order to fail.
    pub(super) fn keep_starts(&mut self, mut starts: FxHashSet<u32>) {
        let needed = starts.iter().filter_map(|start| self.predecessors.get(start)).flatten();
        let needed: Vec<u32> = needed.copied().collect();
        starts.extend(needed);
        let (kept, left_out): (Vec<_>, Vec<_>) = self.cases.iter().partition(|case| starts.contains(&case.start));
        self.predecessors.retain(|failure, _| starts.contains(failure));
        self.cases = kept;
        self.rejected.extend(left_out);
        self.recount();
    }

    /// Applies `filter` to a plan that was built without it.
    pub fn apply_filter(&mut self, filter: Filter) {
        let names: Vec<_> = self
            .cases
            .iter()
            .map(|&packed_case| self.unpack(packed_case).name())
            .collect();
        let unmatched = filter
            .patterns()
            .filter(|glob| !names.iter().any(|name| glob.matches(name)));
        self.unmatched_patterns = unmatched.map(|glob| glob.text.clone()).collect();
        self.keep_cases(|case| filter.selects(&case.name()));
        self.filter = filter;
    }

    /// Recomputes the hashes and the count of known bugs after the cases have changed.
    pub(super) fn recount(&mut self) {
        let mut fingerprint = 0_u64;
        let mut records_hash = 0_u64;
        let mut known_bugs = 0;
        for index in 0..self.len() {
            let case = self.case(index);
            fingerprint = fingerprint.wrapping_add(xxh3_64(case.name().as_bytes()));
            if case.origin.is_some() {
                records_hash = records_hash.wrapping_add(xxh3_64(case.record.to_string().as_bytes()));
            }
            if case.record.text(Field::Category) == KNOWN_BUG {
                known_bugs += 1;
            }
        }
        self.fingerprint = fingerprint;
        self.records_hash = records_hash;
        self.known_bugs = known_bugs;
    }

    /// Returns the selected cases, and then those that are known to have been left out.
    pub fn known_cases(&self) -> impl Iterator<Item = Case<'_>> {
        // With `--matrix`, the cases are repeated for each file.
        let selected = &self.cases[..self.cases.len() / self.given.len().max(1)];
        let generated_count = if self.is_generated() { self.len() } else { 0 };
        let generated = (0..generated_count).map(|number| self.case(number));
        let stored = selected.iter().chain(&self.rejected);
        generated.chain(stored.map(|&packed_case| self.unpack(packed_case)))
    }
}
