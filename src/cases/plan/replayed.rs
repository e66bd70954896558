//! `--from`: keeps the suites' cases that a log names, and adds one for each of its other records and calls.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::derived::{Origin, Step};
use super::sequences::{Mentioned, ReplayError};
use super::{BUILT_IN_MARK, Plan, Planned, Selection};
use crate::cases::replay::{Entries, Entry, Log, Mention, Problem, without_matrix};
use crate::routines;
use crate::suite::SuiteError;
use crate::suite::expand::{self, Consumer, Expander, Route};
use crate::suite::filter::{Filter, Glob};
use crate::suite::library::Library;
use crate::suite::record::Catalog;
use crate::suite::source::Input;

/// Well within what one document of a suite may hold.
const TESTS_IN_A_SUITE: usize = 10_000;

/// How the cases relate to the log.
#[derive(Default)]
pub struct Replay {
    pub from_suites: usize,
    pub from_records: usize,
    /// The named cases that the suites lack, or have with other parameters.
    pub not_in_suites: usize,
    /// Each way in which a case may differ from its line.
    pub remarks: BTreeMap<String, Affected>,
}

#[derive(Default)]
pub struct Affected {
    pub calls: usize,
    pub functions: BTreeSet<String>,
}

struct Test<'a> {
    entry: Entry,
    place: &'a str,
    /// The index of the log's mention that it was made from.
    mention: usize,
}

impl Plan {
    /// Adds to `log.unusable` what gives no case. The selection's filter is not applied.
    pub fn from_log(selection: &Selection, log: &mut Log, has_matrices: bool) -> Result<(Self, Replay), ReplayError> {
        let names = Vec::from_iter(log.mentions.iter().filter_map(|mention| mention.name.as_deref()));
        let mut plan = Self::build(&Selection {
            inputs: if names.is_empty() {
                Vec::new()
            } else {
                selection.inputs.clone()
            },
            include_directories: selection.include_directories.clone(),
            filter: test_suites_of(&names),
            library: selection.library,
        })?;
        let wanted = FxHashSet::from_iter(names.iter().flat_map(|name| [name, without_matrix(name)]));
        let named = plan.places_by_name(&wanted);
        let (mut entries, mut replay, mut tests) = (Entries::new(), Replay::default(), Vec::new());
        let mut is_kept = vec![false; plan.len()];
        let mut mentioned = Vec::new();
        for (mention, Mention { line, name, call }) in log.mentions.iter().enumerate() {
            let name = name
                .as_deref()
                .map(|name| if has_matrices { without_matrix(name) } else { name });
            let entry = call.as_ref().map(|call| entries.of(call, name.map(without_mark)));
            let mut found = name.and_then(|name| named.get(name)).cloned().unwrap_or_default();
            found.retain(|&index| {
                let (case, entry) = (plan.case(index), entry.as_ref().and_then(|entry| entry.as_ref().ok()));
                call.as_ref()
                    .is_none_or(|call| entries.is_same(case.target.form(), &case.record, call, entry))
            });
            // A name without the mark means a marked case only where neither a record nor another case answers to it.
            let has_record = call.is_some() && name.is_some_and(|name| !name.ends_with(BUILT_IN_MARK));
            if has_record || found.iter().any(|&index| plan.case(index).mark.is_empty()) {
                found.retain(|&index| plan.case(index).mark.is_empty());
            }
            for &index in &found {
                is_kept[index] = true;
                mentioned.push(Mentioned {
                    start: plan.cases[index].start,
                    mention,
                });
            }
            match entry.unwrap_or(Err(Problem::UnknownName)) {
                _ if !found.is_empty() => {}
                Err(problem) => log.unusable.add(line, &problem),
                Ok(entry) if selection.library.is_some_and(|only| only != entry.library) => {
                    log.unusable.add(line, &Problem::OtherLibrary)
                }
                Ok(entry) => {
                    replay.not_in_suites += usize::from(name.is_some());
                    for remark in &entry.remarks {
                        let affected = replay.remarks.entry(remark.clone()).or_default();
                        affected.calls += 1;
                        affected
                            .functions
                            .extend(call.iter().map(|call| call.function().to_owned()));
                    }
                    tests.push(Test {
                        entry,
                        place: &line.place,
                        mention,
                    });
                }
            }
        }
        let mut is_kept = is_kept.into_iter();
        plan.cases.retain(|_| is_kept.next() == Some(true));
        (plan.rejected, plan.steps) = (Vec::new(), vec![Step::From]);
        replay.from_suites = plan.len();
        mentioned.extend(plan.add_tests(tests)?);
        if log.is_sequence || !log.sequences.is_empty() {
            plan.order_as_logged(log, &mentioned)?;
        }
        replay.from_records = plan.len() - replay.from_suites;
        Ok((plan, replay))
    }

    /// A case is also known by its name without the test suite, and without the mark of a built-in case.
    fn places_by_name<'a>(&self, wanted: &FxHashSet<&'a str>) -> FxHashMap<&'a str, Vec<usize>> {
        let mut places = FxHashMap::<_, Vec<_>>::default();
        for index in 0..self.len() {
            let name = self.case(index).name();
            let test = name.split_once('.').map_or("", |(_, test)| test);
            let mut spellings = vec![name.as_str(), test];
            if name.ends_with(BUILT_IN_MARK) {
                spellings.extend([without_mark(&name), without_mark(test)]);
            }
            for &spelling in spellings.iter().filter_map(|spelling| wanted.get(*spelling)) {
                places.entry(spelling).or_default().push(index);
            }
        }
        places
    }

    /// Adds a case for each test, and returns those cases.
    fn add_tests(&mut self, mut tests: Vec<Test>) -> Result<Vec<Mentioned>, SuiteError> {
        let mut expander = Expander::default();
        expander.catalog = std::mem::take(&mut self.catalog);
        let first_entry = self.entries.len();
        let mut adder = Adder {
            first_entry,
            plan: self,
            added: Vec::new(),
        };
        tests.sort_by_key(|test| test.entry.library);
        for own in tests.chunk_by(|one, next| one.entry.library == next.entry.library) {
            let library = own[0].entry.library;
            for tests in own.chunks(TESTS_IN_A_SUITE) {
                let mut text = format!("include: {}\nTests:\n", library.descriptor().common_file);
                text.extend(tests.iter().flat_map(|test| ["- ", &test.entry.test, "\n"]));
                expander.expand(
                    &Input::Text {
                        name: "the cases of --from".into(),
                        text,
                    },
                    &[],
                    &mut adder,
                )?;
                adder
                    .plan
                    .entries
                    .extend(tests.iter().map(|test| test.place.to_owned()));
            }
        }
        let added = adder.added;
        self.catalog = expander.catalog;
        let mentioned = Vec::from_iter(added.iter().map(|planned| Mentioned {
            start: planned.start,
            mention: tests[planned.entry as usize - first_entry].mention,
        }));
        self.add_cases(added);
        Ok(mentioned)
    }
}

fn without_mark(name: &str) -> &str {
    name.strip_suffix(BUILT_IN_MARK).unwrap_or(name)
}

/// Selects the test suites of `names`, so that other routines need not be expanded.
fn test_suites_of(names: &[&str]) -> Filter {
    let starts = BTreeSet::from_iter(
        names
            .iter()
            .map(|name| name.split_once('.').map_or("", |(start, _)| start)),
    );
    let mut filter = Filter::new("*", None);
    if starts.len() <= routines::FORMS.len() {
        filter.wanted = starts
            .into_iter()
            .map(|start| Glob::new(&format!("{start}*")))
            .collect();
    }
    filter
}

struct Adder<'a> {
    plan: &'a mut Plan,
    added: Vec<Planned>,
    first_entry: usize,
}

impl Consumer for Adder<'_> {
    fn route(&mut self, library: Library, function: &str) -> Option<Route> {
        let target = self.plan.target_for(library, function);
        Some(Route {
            target,
            strides: None,
            min_leading: routines::tight_rule(library, function),
        })
    }

    fn take(&mut self, case: expand::Case, catalog: &Catalog) {
        let (start, entry) = (self.plan.bytes.len() as u32, (self.first_entry + case.entry) as u32);
        self.added.push(Planned {
            start,
            target: case.target as u32,
            entry,
            twin: 1,
        });
        self.plan.origins.insert(start, Origin::Log);
        catalog.pack(case.schema, case.words, &mut self.plan.bytes);
    }
}
