//! Expands the suites, and collects the cases that a selection asks for.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::numbering::InNoTier;
use super::{Plan, Planned, Target, UnknownCategory};
use crate::os::parallel::parallel_map;
use crate::routines;
use crate::suite::SuiteError;
use crate::suite::expand::{self, Consumer, Expander, Route};
use crate::suite::filter::{Filter, Glob};
use crate::suite::library::Library;
use crate::suite::record::Catalog;
use crate::suite::source::Input;

/// Only what is written costs memory, and growing would hold two copies.
const ROOM_FOR_RECORDS: usize = 128 << 20;

pub struct Selection {
    pub inputs: Vec<Input>,
    pub include_directories: Vec<PathBuf>,
    pub filter: Filter,
    /// Only this library's cases.
    pub library: Option<Library>,
}

struct Collector<'a> {
    selection: &'a Selection,
    targets: Vec<Target>,
    cases: Vec<Vec<Planned>>,
    bytes: Vec<u8>,
    /// How the names start of the routines that were not expanded.
    pruned: Vec<String>,
}

impl Consumer for Collector<'_> {
    fn route(&mut self, library: Library, function: &str) -> Option<Route> {
        let form = routines::find(library, function);
        let target = Target {
            library,
            routine: routines::split_bad_arg(function).0.into(),
            form,
            records: 0,
            first_location: String::new(),
        };
        if self.selection.library.is_some_and(|only| only != library) {
            return None;
        }
        if let Some(prefix) = target.name_prefix()
            && !self.selection.filter.could_select_after(&prefix)
        {
            self.pruned.push(prefix);
            return None;
        }
        let known = self
            .targets
            .iter()
            .position(|own| (own.library, &own.routine) == (library, &target.routine));
        let target = known.unwrap_or_else(|| {
            self.targets.push(target);
            self.cases.push(Vec::new());
            self.targets.len() - 1
        });
        Some(Route {
            target,
            strides: routines::stride_rule(library, function),
            min_leading: routines::tight_rule(library, function),
        })
    }

    fn take(&mut self, case: expand::Case, catalog: &Catalog) {
        let planned = Planned {
            start: self.bytes.len() as u32,
            target: case.target as u32,
            entry: case.entry as u32,
            twin: 0,
        };
        self.cases[case.target].push(planned);
        self.targets[case.target].records += 1;
        catalog.pack(case.schema, case.words, &mut self.bytes);
    }
}

impl Plan {
    pub fn build(selection: &Selection) -> Result<Self, SuiteError> {
        let mut expander = Expander::default();
        let mut collector = Collector {
            selection,
            targets: Vec::new(),
            cases: Vec::new(),
            bytes: Vec::with_capacity(ROOM_FOR_RECORDS),
            pruned: Vec::new(),
        };
        let mut empty_suites = Vec::new();
        for input in &selection.inputs {
            let before = expander.entries.len();
            expander.expand(input, &selection.include_directories, &mut collector)?;
            empty_suites.extend((expander.entries.len() == before).then(|| input.name()));
        }
        expander.close();
        let marked_entries = expander
            .first_marked_entry
            .map_or(0..0, |first| first..expander.entries.len());
        let warnings = expander.describe_warnings();
        let (
            Expander {
                catalog,
                entries,
                ignored_keys,
                text_hash,
                paths,
                written_fields,
                ..
            },
            Collector {
                targets,
                cases,
                bytes,
                pruned,
                ..
            },
        ) = (expander, collector);
        let filter = selection.filter.clone();
        let (idle_patterns, selected, rejected) = Default::default();
        let mut plan = Self {
            catalog,
            targets,
            ignored_keys,
            unknown_categories: BTreeMap::new(),
            empty_suites,
            warnings,
            written_fields,
            fingerprint: 0,
            suites_hash: text_hash,
            records_hash: 0,
            suite_paths: paths,
            known_bugs: 0,
            idle_patterns,
            filter,
            given: Vec::new(),
            steps: Vec::new(),
            marked_entries,
            predecessors: Default::default(),
            origins: Default::default(),
            entries,
            bytes,
            cases: selected,
            drawn: None,
            rejected,
        };

        let watched: Vec<&Glob> = selection
            .filter
            .patterns()
            .filter(|glob| !pruned.iter().any(|p| glob.could_match_after(p)))
            .collect();
        for (target, cases) in plan.targets.iter_mut().zip(&cases) {
            target.first_location = cases
                .first()
                .map(|first| plan.entries[first.entry as usize].clone())
                .unwrap_or_default();
        }
        let mut cases = Vec::from_iter(cases.into_iter().zip(&plan.targets));
        // The largest first: one routine has half of rocBLAS's cases.
        cases.sort_by_key(|(cases, _)| std::cmp::Reverse(cases.len()));
        let mut numbered = parallel_map(cases, naming_threads(), |(cases, target)| {
            (
                (
                    target.library,
                    target.form.unwrap_or(usize::MAX),
                    target.routine.clone(),
                ),
                plan.number_and_select(cases, watched.clone()),
            )
        });
        numbered.sort_by(|a, b| a.0.cmp(&b.0));
        let numbered = Vec::from_iter(numbered.into_iter().map(|(_, numbered)| numbered));

        let is_idle = |glob: &&&Glob| {
            numbered
                .iter()
                .all(|routine| routine.idle.iter().any(|own| own.text == glob.text))
        };
        plan.idle_patterns = watched.iter().filter(is_idle).map(|glob| glob.text.clone()).collect();
        plan.cases
            .reserve_exact(numbered.iter().map(|routine| routine.selected.len()).sum());
        for routine in numbered {
            plan.cases.extend(routine.selected);
            if !plan.idle_patterns.is_empty() {
                plan.rejected.extend(routine.rejected);
            }
            plan.fingerprint = plan.fingerprint.wrapping_add(routine.fingerprint);
            plan.known_bugs += routine.known_bugs;
            for InNoTier { category, place } in routine.in_no_tier {
                plan.unknown_categories
                    .entry(category)
                    .or_insert(UnknownCategory {
                        first_location: place,
                        cases: 0,
                    })
                    .cases += 1;
            }
        }
        Ok(plan)
    }
}

pub fn naming_threads() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from).min(4)
}
