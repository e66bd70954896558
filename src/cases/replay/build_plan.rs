//! Builds the plan of `--from`: the suites' cases that a log names, and a new case for each other record or call.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::UnusableReason;
use super::log::{Log, Mention};
use super::name_list::{endings, is_compiled_in, without_matrix};
use super::sequences::{MentionedCase, ReplayError};
use super::test_entry::{EntryBuilder, TestEntry};
use crate::cases::plan::{BUILT_IN_SUFFIX, CATEGORIES, Origin, PackedCase, Plan, Selection, Step, route};
use crate::routines;
use crate::suite::expand::{Consumer, Expander, Route};
use crate::suite::filter::{Filter, Glob};
use crate::suite::library::Library;
use crate::suite::record::Catalog;
use crate::suite::source::Input;
use crate::suite::{SuiteError, expand};

/// The most tests that go into one generated suite. It is well within what one YAML document may hold.
const MAX_TESTS_PER_SUITE: usize = 10_000;

/// A summary of how the cases of a replayed plan relate to the log.
#[derive(Default)]
pub struct ReplaySummary {
    /// The number of cases that were found in the suites.
    pub from_suites: usize,
    /// The number of cases that were made from the log's records and calls.
    pub from_records: usize,
    /// The number of named cases that the suites lack, or have with other parameters.
    pub not_in_suites: usize,
    /// Each way in which a case may differ from its line of the log, with the calls that it applies to.
    pub remarks: BTreeMap<String, AffectedCalls>,
}

/// The calls that a remark applies to.
#[derive(Default)]
pub struct AffectedCalls {
    pub calls: usize,
    pub functions: BTreeSet<String>,
}

impl ReplaySummary {
    /// Counts a mention that no case of the suites matches, and that was turned into `entry`.
    fn count_new_case(&mut self, mention: &Mention, entry: &TestEntry) {
        self.not_in_suites += usize::from(mention.name.is_some());
        for remark in &entry.remarks {
            let affected = self.remarks.entry(remark.clone()).or_default();
            affected.calls += 1;
            if let Some(call) = &mention.call {
                affected.functions.insert(call.function().to_owned());
            }
        }
    }
}

/// A test that was made from a mention of the log.
struct NewTest<'a> {
    entry: TestEntry,
    /// The `file:line` of the mention.
    location: &'a str,
    /// An index into `Log::mentions`.
    mention: usize,
}

impl Plan {
    /// Builds a plan of the cases that `log` mentions. The selection's filter is not applied.
    ///
    /// Mentions that give no case are added to `log.unusable`.
    pub fn from_log(
        selection: &Selection,
        log: &mut Log,
        has_matrices: bool,
    ) -> Result<(Self, ReplaySummary), ReplayError> {
        let names: Vec<&str> = log
            .mentions
            .iter()
            .filter_map(|mention| mention.name.as_deref())
            .collect();
        let mut plan = Self::build(&selection_for(&names, selection))?;
        let wanted: FxHashSet<&str> = names.iter().flat_map(|name| [name, without_matrix(name)]).collect();
        let by_name = plan.indices_by_name(&wanted);

        let mut builder = EntryBuilder::new();
        let mut replay = ReplaySummary::default();
        let mut tests = Vec::new();
        let mut mentioned = Vec::new();
        for (mention_index, mention) in log.mentions.iter().enumerate() {
            let name = mention
                .name
                .as_deref()
                .map(|name| if has_matrices { without_matrix(name) } else { name });
            let entry = match &mention.call {
                Some(call) => builder.build(call, name.map(without_built_in_suffix)),
                None if name.is_some_and(is_compiled_in) => Err(UnusableReason::CompiledIn),
                None => Err(UnusableReason::UnknownName),
            };
            let mut found = name.and_then(|name| by_name.get(name)).cloned().unwrap_or_default();
            if let Some(call) = &mention.call {
                found.retain(|&index| {
                    let case = plan.case(index);
                    builder.is_same(case.target.form(), &case.record, call, entry.as_ref().ok())
                });
            }
            let has_record = mention.call.is_some() && name.is_some_and(|name| !name.ends_with(BUILT_IN_SUFFIX));
            plan.prefer_upstream_cases(&mut found, has_record);
            for &index in &found {
                mentioned.push(MentionedCase {
                    start: plan.cases[index].start,
                    mention: mention_index,
                });
            }
            if !found.is_empty() {
                continue;
            }
            match entry {
                Err(problem) => {
                    if let (UnusableReason::UnknownName, Some(name)) = (&problem, name) {
                        log.unusable.advice.extend(plan.pointer_to_yaml(name));
                    }
                    log.unusable.add(&mention.line, &problem);
                }
                Ok(entry) if selection.library.is_some_and(|only| only != entry.library) => {
                    log.unusable.add(&mention.line, &UnusableReason::OtherLibrary);
                }
                Ok(entry) => {
                    replay.count_new_case(mention, &entry);
                    tests.push(NewTest {
                        entry,
                        location: &mention.line.location,
                        mention: mention_index,
                    });
                }
            }
        }

        let kept: FxHashSet<u32> = mentioned.iter().map(|case| case.start).collect();
        plan.cases.retain(|case| kept.contains(&case.start));
        plan.rejected = Vec::new();
        plan.steps = vec![Step::From];
        replay.from_suites = plan.len();
        mentioned.extend(plan.add_tests(tests)?);
        if log.is_sequence || !log.sequences.is_empty() {
            plan.order_as_logged(log, &mentioned)?;
        }
        replay.from_records = plan.len() - replay.from_suites;
        Ok((plan, replay))
    }

    /// Returns the indices of the cases that each of the `wanted` names may mean.
    ///
    /// A case is also known by the end of its name, and without the suffix of a built-in case.
    fn indices_by_name<'a>(&self, wanted: &FxHashSet<&'a str>) -> FxHashMap<&'a str, Vec<usize>> {
        let mut indices = FxHashMap::<_, Vec<_>>::default();
        for index in 0..self.len() {
            let name = self.case(index).name();
            let mut spellings: Vec<&str> = endings(&name).collect();
            if let Some(stem) = name.strip_suffix(BUILT_IN_SUFFIX) {
                spellings.extend(endings(stem));
            }
            for &spelling in spellings.iter().filter_map(|spelling| wanted.get(*spelling)) {
                indices.entry(spelling).or_default().push(index);
            }
        }
        indices
    }

    /// Removes the built-in cases from the cases `found` for a name, if the mention can mean something else.
    ///
    /// A name without the built-in suffix means a built-in case only if it has no record and no other case has it.
    fn prefer_upstream_cases(&self, found: &mut Vec<usize>, has_record: bool) {
        let is_upstream = |&index: &usize| self.case(index).built_in_suffix.is_empty();
        if has_record || found.iter().any(is_upstream) {
            found.retain(is_upstream);
        }
    }

    /// Adds a case for each test, by expanding them as a suite, and returns those cases.
    fn add_tests(&mut self, mut tests: Vec<NewTest>) -> Result<Vec<MentionedCase>, SuiteError> {
        let mut expander = Expander::default();
        expander.catalog = std::mem::take(&mut self.catalog);
        let first_entry = self.entries.len();
        let mut adder = CaseAdder {
            first_entry,
            plan: self,
            added: Vec::new(),
        };
        tests.sort_by_key(|test| test.entry.library);
        for library_tests in tests.chunk_by(|one, next| one.entry.library == next.entry.library) {
            let library = library_tests[0].entry.library;
            for tests in library_tests.chunks(MAX_TESTS_PER_SUITE) {
                let mut text = format!("include: {}\nTests:\n", library.descriptor().common_file);
                text.extend(tests.iter().flat_map(|test| ["- ", &test.entry.yaml, "\n"]));
                let suite = Input::Text {
                    name: "the cases of --from".into(),
                    text,
                };
                expander.expand(&suite, &[], &mut adder)?;
                adder
                    .plan
                    .entries
                    .extend(tests.iter().map(|test| test.location.to_owned()));
            }
        }
        let added = adder.added;
        self.catalog = expander.catalog;
        let mentioned: Vec<_> = added
            .iter()
            .map(|packed_case| MentionedCase {
                start: packed_case.start,
                mention: tests[packed_case.entry as usize - first_entry].mention,
            })
            .collect();
        self.add_cases(added);
        Ok(mentioned)
    }
}

fn without_built_in_suffix(name: &str) -> &str {
    name.strip_suffix(BUILT_IN_SUFFIX).unwrap_or(name)
}

/// Returns the part of `selection` that can hold the cases called `names`. Without names, no suite is read.
fn selection_for(names: &[&str], selection: &Selection) -> Selection {
    Selection {
        inputs: if names.is_empty() {
            Vec::new()
        } else {
            selection.inputs.clone()
        },
        filter: test_suites_of(names),
        ..selection.clone()
    }
}

/// Returns a filter that selects the test suites of `names`, so that other routines need not be expanded.
fn test_suites_of(names: &[&str]) -> Filter {
    let starts: BTreeSet<_> = names
        .iter()
        .map(|name| name.split_once('.').map_or("", |(start, _)| start))
        .collect();
    let mut filter = Filter::new("*", None);
    if starts.len() <= routines::FORMS.len() {
        filter.wanted = starts
            .into_iter()
            .flat_map(|start| match start {
                "" => vec!["*".into()],
                _ if start.contains('/') => vec![format!("{start}.*")],
                routine => ["_"]
                    .iter()
                    .chain(&CATEGORIES)
                    .map(|first| format!("{first}/{routine}.*"))
                    .collect(),
            })
            .map(|pattern: String| Glob::new(&pattern))
            .collect();
    }
    filter
}

/// Receives the records of the generated suites, and packs them into the plan.
struct CaseAdder<'a> {
    plan: &'a mut Plan,
    added: Vec<PackedCase>,
    /// The index in `Plan::entries` of the first generated test.
    first_entry: usize,
}

impl Consumer for CaseAdder<'_> {
    fn route(&mut self, library: Library, function: &str) -> Option<Route> {
        let target = self.plan.target_for(library, function);
        // A logged call has its own strides.
        Some(Route {
            strides: None,
            ..route(target, library, function)
        })
    }

    fn take(&mut self, case: expand::Case, catalog: &Catalog) {
        let start = self.plan.bytes.len() as u32;
        let entry = (self.first_entry + case.entry) as u32;
        self.added.push(PackedCase {
            start,
            target: case.target as u32,
            entry,
            duplicate_number: 1,
        });
        self.plan.origins.insert(start, Origin::Log);
        catalog.pack(case.schema, case.words, &mut self.plan.bytes);
    }
}
