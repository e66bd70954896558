//! The selected cases, in order, each able to give its record and its full name.

mod numbering;

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::filter::{Filter, Glob};
use crate::data::parallel::in_parallel;
use crate::device::function::Batching;
use crate::profile;
use crate::routines::{self, Body, FORMS, Form};
use crate::suite::SuiteError;
use crate::suite::expand::{self, Consumer, Expander, IgnoredKey, KNOWN_BUG, Route};
use crate::suite::field::Field;
use crate::suite::name::push_int;
use crate::suite::record::{Catalog, Record};
use crate::suite::schema::Library;
use crate::suite::source::Input;

/// hipSPARSE registers these, in this order, and never runs any other.
const SPARSE_CATEGORIES: [&str; 5] = ["quick", "pre_checkin", "nightly", "stress", KNOWN_BUG];
/// Those that either library's CI selects, or leaves out on purpose.
pub const CATEGORIES: [&str; 8] =
    ["quick", "pre_checkin", "nightly", "stress", KNOWN_BUG, "disabled", "multi_gpu", "HMM"];
/// Only what is written costs memory, and growing would hold two copies.
const ROOM_FOR_RECORDS: usize = 128 << 20;
const LINUX: i64 = 1;
const WINDOWS: i64 = 2;

pub struct Selection {
    pub inputs: Vec<Input>,
    pub include_directories: Vec<PathBuf>,
    pub filter: Filter,
    /// Only this library's cases.
    pub library: Option<Library>,
}

/// The cases of one routine, known to us or not.
pub struct Target {
    pub library: Library,
    pub routine: String,
    /// Its place in `FORMS`.
    pub form: Option<usize>,
    /// Its cases in the suites, selected or not.
    pub records: usize,
    /// `file:line` of the first.
    pub first_place: String,
}

#[derive(Clone, Copy)]
struct Planned {
    start: u32,
    target: u32,
    entry: u32,
    /// 1 for the first case with its name, 2 for `_t2`, and so on.
    twin: u32,
}

pub struct Plan {
    pub catalog: Catalog,
    pub targets: Vec<Target>,
    pub ignored_keys: BTreeMap<String, IgnoredKey>,
    /// Each with the `file:line` of its first case, and its number of cases.
    pub unknown_categories: BTreeMap<String, (String, usize)>,
    /// The names of the suites that hold no test.
    pub empty_suites: Vec<String>,
    /// A hash of the selected names, by which journals of one selection know each other.
    pub fingerprint: u64,
    pub known_bugs: usize,
    /// Patterns of the filter that no case matched.
    pub idle_patterns: Vec<String>,
    pub filter: Filter,
    entries: Vec<String>,
    bytes: Vec<u8>,
    cases: Vec<Planned>,
    /// The cases that the filter left out, kept only while some pattern of it matches nothing.
    rejected: Vec<Planned>,
}

pub struct Case<'a> {
    pub record: Record<'a>,
    pub packed: &'a [u8],
    pub target: &'a Target,
    /// `file:line` of the test entry that it came from.
    pub place: &'a str,
    twin: u32,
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
            first_place: String::new(),
        };
        // A hipSPARSE name starts with its category, which may be anything; those suites are small.
        let prefix = format!("_/{}.{}/", target.routine, target.group());
        if self.selection.library.is_some_and(|only| only != library) {
            return None;
        }
        if library == Library::Blas && !self.selection.filter.could_select_after(&prefix) {
            self.pruned.push(prefix);
            return None;
        }
        let known = self.targets.iter().position(|own| (own.library, &own.routine) == (library, &target.routine));
        let target = known.unwrap_or_else(|| {
            self.targets.push(target);
            self.cases.push(Vec::new());
            self.targets.len() - 1
        });
        Some(Route { target, strides: routines::stride_rule(library, function) })
    }

    fn take(&mut self, case: expand::Case, catalog: &Catalog) {
        let planned =
            Planned { start: self.bytes.len() as u32, target: case.target as u32, entry: case.entry as u32, twin: 0 };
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
        let (Expander { catalog, entries, ignored_keys, .. }, Collector { targets, cases, bytes, pruned, .. }) =
            (expander, collector);
        let filter = selection.filter.clone();
        let (idle_patterns, selected, rejected) = Default::default();
        let mut plan = Self {
            catalog,
            targets,
            ignored_keys,
            unknown_categories: BTreeMap::new(),
            empty_suites,
            fingerprint: 0,
            known_bugs: 0,
            idle_patterns,
            filter,
            entries,
            bytes,
            cases: selected,
            rejected,
        };

        let watched: Vec<&Glob> =
            selection.filter.patterns().filter(|glob| !pruned.iter().any(|p| glob.could_match_after(p))).collect();
        for (target, cases) in plan.targets.iter_mut().zip(&cases) {
            target.first_place =
                cases.first().map(|first| plan.entries[first.entry as usize].clone()).unwrap_or_default();
        }
        let mut cases = Vec::from_iter(cases.into_iter().zip(&plan.targets));
        // The largest first: one routine has half of rocBLAS's cases.
        cases.sort_by_key(|(cases, _)| std::cmp::Reverse(cases.len()));
        let mut numbered = in_parallel(cases, naming_threads(), |(cases, target)| {
            (
                (target.library, target.form.unwrap_or(usize::MAX), target.routine.clone()),
                plan.number_and_select(cases, watched.clone()),
            )
        });
        numbered.sort_by(|a, b| a.0.cmp(&b.0));
        let numbered = Vec::from_iter(numbered.into_iter().map(|(_, numbered)| numbered));

        let is_idle =
            |glob: &&&Glob| numbered.iter().all(|routine| routine.idle.iter().any(|own| own.text == glob.text));
        plan.idle_patterns = watched.iter().filter(is_idle).map(|glob| glob.text.clone()).collect();
        plan.cases.reserve_exact(numbered.iter().map(|routine| routine.selected.len()).sum());
        for routine in numbered {
            plan.cases.extend(routine.selected);
            if !plan.idle_patterns.is_empty() {
                plan.rejected.extend(routine.rejected);
            }
            plan.fingerprint = plan.fingerprint.wrapping_add(routine.fingerprint);
            plan.known_bugs += routine.known_bugs;
            for (category, place) in routine.in_no_tier {
                plan.unknown_categories.entry(category).or_insert((place, 0)).1 += 1;
            }
        }
        Ok(plan)
    }

    fn view(&self, Planned { start, target, entry, twin }: Planned) -> Case<'_> {
        let (record, packed) = self.catalog.unpack(&self.bytes[start as usize..]);
        Case { record, packed, target: &self.targets[target as usize], place: &self.entries[entry as usize], twin }
    }

    pub fn len(&self) -> usize {
        self.cases.len()
    }

    pub fn case(&self, index: usize) -> Case<'_> {
        self.view(self.cases[index])
    }

    pub fn target_of(&self, index: usize) -> &Target {
        &self.targets[self.cases[index].target as usize]
    }

    /// GoogleTest's count: a routine is one test suite in rocBLAS, and one for each category in hipSPARSE.
    pub fn count_test_suites(&self, cases: &[u32]) -> usize {
        let suite_of = |&index: &u32| {
            let planned = self.cases[index as usize];
            let is_sparse = self.targets[planned.target as usize].library == Library::Sparse;
            (planned.target, is_sparse.then(|| self.view(planned).record.text(Field::Category)))
        };
        cases.iter().map(suite_of).collect::<rustc_hash::FxHashSet<_>>().len()
    }

    /// Up to three names, selected or not, that have the most in common with a pattern.
    pub fn nearest_names(&self, pattern: &str) -> Vec<String> {
        const MOST_TRIED: usize = 50_000;
        let mut pieces: Vec<&[u8]> =
            pattern.split(['*', '?']).flat_map(|piece| piece.as_bytes().windows(3)).take(200).collect();
        pieces.sort_unstable();
        let all = self.cases.iter().chain(&self.rejected);
        let step = (self.cases.len() + self.rejected.len()).div_ceil(MOST_TRIED).max(1);
        let scored = all.step_by(step).map(|&planned| self.view(planned).name()).map(|name| {
            let mut shared: Vec<usize> =
                name.as_bytes().windows(3).filter_map(|piece| pieces.binary_search(&piece).ok()).collect();
            shared.sort_unstable();
            shared.dedup();
            (std::cmp::Reverse(shared.len()), name.len().abs_diff(pattern.len()), name)
        });
        let mut near: Vec<_> = scored.filter(|(shared, ..)| 3 * shared.0 > pieces.len()).collect();
        near.sort_unstable();
        near.into_iter().take(3).map(|(.., name)| name).collect()
    }

    /// Whether the filter would not select this case, were its category `known_bug`.
    pub fn leaves_out_as_known_bug(&self, case: &Case) -> bool {
        // `-known_bug*` is meant for both libraries, although no name of rocBLAS's starts that way.
        let is_unwanted = self.filter.unwanted.iter().any(|glob| glob.text.trim_matches('*') == KNOWN_BUG);
        is_unwanted || !self.filter.selects(&case.name_in(KNOWN_BUG))
    }

    /// Why a case is not run on a GPU of this architecture, where that is known without trying it.
    pub fn skip_reason(&self, case: &Case, architecture: &str, runs_known_bugs: bool) -> Option<String> {
        let record = &case.record;
        let host_os = if cfg!(windows) { WINDOWS } else { LINUX };
        let (wanted, mut platforms) = (record.text(Field::GpuArch), record.text(Field::KnownBugPlatforms).split(' '));
        let fits = |rest: &str| {
            wanted.len() <= rest.len() && wanted.bytes().zip(rest.bytes()).all(|(w, r)| w == b'?' || w == r)
        };
        if let Some(reason) = case.never_runs() {
            Some(reason)
        } else if record.has(Field::OsFlags) && record.int(Field::OsFlags) & host_os == 0 {
            Some("platform restriction: another operating system".into())
        } else if !wanted.is_empty() && !architecture.strip_prefix("gfx").is_some_and(fits) {
            Some(format!("platform restriction: only on gfx{wanted}"))
        } else if platforms.any(|platform| platform.eq_ignore_ascii_case(architecture))
            && !runs_known_bugs
            && self.leaves_out_as_known_bug(case)
        {
            Some(format!("a known bug on {architecture}, and the filter leaves those out"))
        } else {
            None
        }
    }
}

impl Target {
    pub fn form(&self) -> Option<&'static Form> {
        self.form.map(|form| &FORMS[form])
    }

    fn group(&self) -> &'static str {
        self.form().map_or("unknown", |form| form.routine.group)
    }
}

impl Case<'_> {
    pub fn name(&self) -> String {
        self.name_in(self.record.text(Field::Category))
    }

    pub fn profiled(&self) -> profile::Case<'_> {
        let (routine, batching) =
            self.target.form().map_or(("", Batching::Plain), |form| (form.routine.name, form.batching));
        profile::Case { routine, batching, record: &self.record }
    }

    fn name_in(&self, category: &str) -> String {
        let mut name = String::with_capacity(128);
        self.write_stem(category, &mut name);
        push_twin(self.twin, &mut name);
        name
    }

    /// Writes the name without its `_tN`, and gives the start of the part that twins share.
    fn write_stem(&self, category: &str, name: &mut String) -> usize {
        let (routine, group) = (self.target.routine.as_str(), self.target.group());
        name.clear();
        match self.target.library {
            Library::Sparse => name.extend([category, "/", routine, ".", group, "/"]),
            Library::Blas => name.extend(["_/", routine, ".", group, "/", category, "_"]),
        }
        let start = name.len();
        routines::write_name(self.target.form(), &self.record, name);
        start
    }

    /// Why upstream drops this record on every machine.
    fn unclaimed(&self) -> Option<String> {
        match self.target.form() {
            None => Some(format!("unknown routine `{}`", self.target.routine)),
            Some(form) if !(form.routine.accepts)(&self.record) => Some("the routine does not take these types".into()),
            _ if self.target.library == Library::Sparse && category_rank(&self.record).is_none() => {
                Some(format!("hipsparse-test never runs the category `{}`", self.record.text(Field::Category)))
            }
            _ => None,
        }
    }

    /// Why this case is skipped on every machine.
    pub fn never_runs(&self) -> Option<String> {
        let unbuilt = self
            .target
            .form()
            .and_then(|form| if let Body::Skip(reason) = form.routine.body { Some(reason) } else { None });
        self.unclaimed().or_else(|| unbuilt.or_else(|| routines::out_of_scope(&self.record)).map(String::from))
    }

    fn may_be_dropped(&self) -> bool {
        let record = &self.record;
        let is_os_bound = record.has(Field::OsFlags) && record.int(Field::OsFlags) != LINUX | WINDOWS;
        is_os_bound || !record.text(Field::GpuArch).is_empty() || self.unclaimed().is_some()
    }
}

pub fn naming_threads() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from).min(4)
}

fn category_rank(record: &Record) -> Option<usize> {
    SPARSE_CATEGORIES.iter().position(|&category| category == record.text(Field::Category))
}

fn push_twin(twin: u32, name: &mut String) {
    if twin > 1 {
        name.push_str("_t");
        push_int(twin.into(), name);
    }
}
