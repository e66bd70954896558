//! Builds a plan: expands the suites, and collects the cases that a selection asks for.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::case::Target;
use super::name_start::NameStart;
use super::numbering::{InNoTier, NumberedCases};
use super::{PackedCase, Plan, UnknownCategory};
use crate::os::parallel::parallel_map;
use crate::routines;
use crate::suite::expand::{Consumer, Expander, Route};
use crate::suite::filter::{Filter, Glob};
use crate::suite::library::Library;
use crate::suite::record::Catalog;
use crate::suite::source::Input;
use crate::suite::{SuiteError, expand};

/// The initial capacity for packed records. Only the pages that are written cost memory, and growing the vector would
/// briefly hold two copies.
const RECORDS_CAPACITY: usize = 128 << 20;

/// The suites to read, and which of their cases to keep.
#[derive(Clone)]
pub struct Selection {
    pub inputs: Vec<Input>,
    pub include_directories: Vec<PathBuf>,
    pub filter: Filter,
    /// The only library whose cases are kept, or `None` for both.
    pub library: Option<Library>,
    /// True if even the routines that the filter cannot select are expanded, so that their mistakes are found.
    pub expands_every_routine: bool,
}

impl Selection {
    /// Returns the selection of every case of `inputs`.
    pub fn all_of(inputs: Vec<Input>) -> Self {
        Self {
            inputs,
            include_directories: Vec::new(),
            filter: Filter::new("*", None),
            library: None,
            expands_every_routine: false,
        }
    }
}

/// Receives the records of the suites as they are expanded.
struct Collector<'a> {
    selection: &'a Selection,
    targets: Vec<Target>,
    /// The cases of each of `targets`.
    cases: Vec<Vec<PackedCase>>,
    bytes: Vec<u8>,
    /// The routines that were not expanded, because the filter cannot select them.
    pruned: Vec<NameStart>,
}

/// Returns the route that sends the records of a suite's `function` to `target`, with the routine's layout rules.
pub fn route(target: usize, library: Library, function: &str) -> Route {
    Route {
        target,
        strides: routines::stride_rule(library, function),
        min_leading: routines::leading_dimension_rule(library, function),
    }
}

impl Consumer for Collector<'_> {
    fn route(&mut self, library: Library, function: &str) -> Option<Route> {
        if self.selection.library.is_some_and(|only| only != library) {
            return None;
        }
        let target = Target::new(library, function);
        let start = NameStart::of(&target);
        let may_be_selected = self.selection.filter.wanted.iter().any(|glob| start.could_match(glob));
        if !may_be_selected && !self.selection.expands_every_routine {
            self.pruned.push(start);
            return None;
        }
        let known = self.targets.iter().position(|known| known.is_for(library, function));
        let index = match known {
            Some(index) => index,
            None => {
                self.targets.push(target);
                self.cases.push(Vec::new());
                self.targets.len() - 1
            }
        };
        Some(route(index, library, function))
    }

    fn take(&mut self, case: expand::Case, catalog: &Catalog) {
        let packed_case = PackedCase {
            start: self.bytes.len() as u32,
            target: case.target as u32,
            entry: case.entry as u32,
            duplicate_number: 0,
        };
        self.cases[case.target].push(packed_case);
        self.targets[case.target].records += 1;
        catalog.pack(case.schema, case.words, &mut self.bytes);
    }
}

impl Plan {
    /// Expands the selection's suites, and keeps the cases that its filter selects.
    pub fn build(selection: &Selection) -> Result<Self, SuiteError> {
        let mut expander = Expander::default();
        let mut collector = Collector {
            selection,
            targets: Vec::new(),
            cases: Vec::new(),
            bytes: Vec::with_capacity(RECORDS_CAPACITY),
            pruned: Vec::new(),
        };
        let mut empty_suites = Vec::new();
        for input in &selection.inputs {
            let before = expander.entries.len();
            expander.expand(input, &selection.include_directories, &mut collector)?;
            if expander.entries.len() == before {
                empty_suites.push(input.name());
            }
        }
        expander.close();
        let marked_entries = expander
            .first_marked_entry
            .map_or(0..0, |first| first..expander.entries.len());
        let warnings = expander.describe_warnings();
        for (target, cases) in collector.targets.iter_mut().zip(&collector.cases) {
            if let Some(first) = cases.first() {
                target.first_location = expander.entries[first.entry as usize].clone();
            }
        }

        let mut plan = Self {
            catalog: expander.catalog,
            targets: collector.targets,
            ignored_keys: expander.ignored_keys,
            unknown_categories: BTreeMap::new(),
            empty_suites,
            warnings,
            written_fields: expander.written_fields,
            fingerprint: 0,
            suites_hash: expander.text_hash,
            records_hash: 0,
            suite_paths: expander.paths,
            known_bugs: 0,
            unmatched_patterns: Vec::new(),
            filter: selection.filter.clone(),
            given: Vec::new(),
            steps: Vec::new(),
            marked_entries,
            predecessors: FxHashMap::default(),
            origins: FxHashMap::default(),
            entries: expander.entries,
            bytes: collector.bytes,
            cases: Vec::new(),
            generated: None,
            rejected: Vec::new(),
        };
        // A pattern that could match a routine which was not expanded is never reported as matching nothing.
        let is_watched = |glob: &&Glob| !collector.pruned.iter().any(|start| start.could_match(glob));
        let watched: Vec<&Glob> = selection.filter.patterns().filter(is_watched).collect();
        let numbered = plan.number_routines(collector.cases, &watched);
        plan.add_routines(numbered, &watched);
        Ok(plan)
    }

    /// Numbers and filters the cases of each target, on several threads. Returns the results in the registry's order.
    fn number_routines<'a>(&self, cases: Vec<Vec<PackedCase>>, watched: &[&'a Glob]) -> Vec<NumberedCases<'a>> {
        let mut jobs: Vec<_> = cases.into_iter().zip(&self.targets).collect();
        // The largest job starts first, since one routine has half of rocBLAS's cases.
        jobs.sort_by_key(|(cases, _)| Reverse(cases.len()));
        let mut results = parallel_map(jobs, naming_threads(), |(cases, target)| {
            (target, self.number_and_select(cases, watched.to_vec()))
        });
        results.sort_by_key(|&(target, _)| (target.registry_order(), &target.routine));
        results.into_iter().map(|(_, numbered)| numbered).collect()
    }

    /// Adds the selected cases of each routine to the plan, and sums up what was found about them.
    fn add_routines(&mut self, numbered: Vec<NumberedCases>, watched: &[&Glob]) {
        for glob in watched {
            let is_unmatched_in =
                |routine: &NumberedCases| routine.unmatched.iter().any(|other| other.text == glob.text);
            if numbered.iter().all(is_unmatched_in) {
                self.unmatched_patterns.push(glob.text.clone());
            }
        }
        self.cases
            .reserve_exact(numbered.iter().map(|routine| routine.selected.len()).sum());
        for routine in numbered {
            self.cases.extend(routine.selected);
            if !self.unmatched_patterns.is_empty() {
                self.rejected.extend(routine.rejected);
            }
            self.fingerprint = self.fingerprint.wrapping_add(routine.fingerprint);
            self.known_bugs += routine.known_bugs;
            for InNoTier { category, location } in routine.in_no_tier {
                let unknown = self.unknown_categories.entry(category).or_insert(UnknownCategory {
                    first_location: location,
                    cases: 0,
                });
                unknown.cases += 1;
            }
        }
    }
}

/// Returns the number of threads on which to compute the names of cases.
pub fn naming_threads() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from).min(4)
}
