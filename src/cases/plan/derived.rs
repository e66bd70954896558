//! What `--from`, `--where` and `--set` share: adding cases to a plan, and leaving some out, once it is built.

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::{Case, Plan, Planned, Target};
use crate::routines;
use crate::suite::expand::KNOWN_BUG;
use crate::suite::field::Field;
use crate::suite::filter::Filter;
use crate::suite::library::Library;

/// Where a case comes from that no suite holds.
pub enum Origin {
    Log,
    Drawn,
    Changed {
        /// The name of the case that `--set` changed.
        original: String,
        /// `KEY=VALUE`, each with a single value.
        assignments: Vec<String>,
    },
}

impl Origin {
    /// Comes before the number that ends a drawn case's name.
    pub const NUMBER_MARK: &str = "_case";
}

/// The flags that took cases out of the plan or put others in, beside the filter.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub enum Step {
    #[strum(to_string = "--from")]
    From,
    #[strum(to_string = "--where")]
    Where,
    #[strum(to_string = "--set")]
    Set,
    #[strum(to_string = "explore")]
    Explore,
}

impl Plan {
    pub(super) fn target_for(&mut self, library: Library, function: &str) -> usize {
        let routine = routines::split_bad_arg(function).0;
        let known = self
            .targets
            .iter()
            .position(|own| own.library == library && own.routine == routine);
        known.unwrap_or_else(|| {
            let (form, first_location) = (routines::find(library, function), String::new());
            self.targets.push(Target {
                library,
                routine: routine.into(),
                form,
                records: 0,
                first_location,
            });
            self.targets.len() - 1
        })
    }

    /// Each of `added` gets the first `_tN` that leaves its name unique.
    pub(super) fn add_cases(&mut self, added: Vec<Planned>) {
        let mut taken = FxHashSet::from_iter(self.cases.iter().map(|&planned| self.view(planned).name()));
        let mut last_twins = FxHashMap::<String, u32>::default();
        for mut planned in added {
            let last = last_twins
                .entry(self.view(Planned { twin: 1, ..planned }).name())
                .or_default();
            planned.twin = *last + 1;
            while !taken.insert(self.view(planned).name()) {
                planned.twin += 1;
            }
            *last = planned.twin;
            self.cases.push(planned);
        }
        let targets = &self.targets;
        self.cases.sort_by_key(|planned| {
            let target = &targets[planned.target as usize];
            (target.library, target.form.unwrap_or(usize::MAX), planned.target)
        });
        self.recount();
    }

    pub(super) fn keep_cases(&mut self, is_kept: impl Fn(&Case) -> bool) {
        let starts = self.with_predecessors(self.cases.iter().copied().filter(|&own| is_kept(&self.view(own))));
        let (kept, left_out): (Vec<_>, Vec<_>) = self.cases.iter().partition(|own| starts.contains(&own.start));
        self.predecessors.retain(|failure, _| starts.contains(failure));
        self.cases = kept;
        self.rejected.extend(left_out);
        self.recount();
    }

    /// For a plan that was built without it.
    pub fn apply_filter(&mut self, filter: Filter) {
        let names = Vec::from_iter(self.cases.iter().map(|&planned| self.view(planned).name()));
        let idle = filter
            .patterns()
            .filter(|glob| !names.iter().any(|name| glob.matches(name)));
        self.idle_patterns = idle.map(|glob| glob.text.clone()).collect();
        self.keep_cases(|case| filter.selects(&case.name()));
        self.filter = filter;
    }

    pub(super) fn recount(&mut self) {
        let cases = || (0..self.len()).map(|index| self.case(index));
        let sum = |texts: &mut dyn Iterator<Item = String>| {
            texts.map(|text| xxh3_64(text.as_bytes())).fold(0, u64::wrapping_add)
        };
        (self.fingerprint, self.records_hash, self.known_bugs) = (
            sum(&mut cases().map(|case| case.name())),
            sum(&mut cases()
                .filter(|case| case.origin.is_some())
                .map(|case| case.record.to_string())),
            cases()
                .filter(|case| case.record.text(Field::Category) == KNOWN_BUG)
                .count(),
        );
    }

    /// The selected cases, then those that are known to have been left out.
    pub fn known_cases(&self) -> impl Iterator<Item = Case<'_>> {
        let selected = &self.cases[..self.cases.len() / self.given.len().max(1)];
        let drawn = (0..self.len())
            .take_while(|_| self.is_drawn())
            .map(|number| self.case(number));
        drawn.chain(selected.iter().chain(&self.rejected).map(|&planned| self.view(planned)))
    }
}
