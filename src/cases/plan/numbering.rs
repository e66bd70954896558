//! Gives one routine's cases their `_tN` suffixes, and keeps those that the filter selects.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::case::push_twin;
use super::{CATEGORIES, Plan, Planned};
use crate::suite::expand::KNOWN_BUG;
use crate::suite::field::Field;
use crate::suite::filter::Glob;

#[derive(Default)]
pub(super) struct Numbered<'a> {
    pub selected: Vec<Planned>,
    pub rejected: Vec<Planned>,
    pub fingerprint: u64,
    pub known_bugs: usize,
    /// The patterns that matched none of these cases.
    pub idle: Vec<&'a Glob>,
    pub in_no_tier: Vec<InNoTier>,
}

/// A case whose category no CI selects.
pub(super) struct InNoTier {
    pub category: String,
    /// `file:line`.
    pub place: String,
}

impl Plan {
    pub(super) fn number_and_select<'a>(&self, mut cases: Vec<Planned>, patterns: Vec<&'a Glob>) -> Numbered<'a> {
        if cases.first().is_some_and(|first| {
            self.targets[first.target as usize]
                .library
                .descriptor()
                .registered_categories
                .is_some()
        }) {
            cases.sort_by_cached_key(|&planned| self.view(planned).category_rank().unwrap_or(usize::MAX));
        }
        let mut numbered = Numbered {
            idle: patterns,
            ..Numbered::default()
        };
        let (mut twins, mut name) = (FxHashMap::<u64, u32>::default(), String::new());
        let mut is_selected = vec![None; cases.len()];
        // What upstream may drop at run time is numbered last, so that the other names are upstream's.
        for is_last_round in [false, true] {
            for (planned, is_selected) in cases
                .iter_mut()
                .zip(&mut is_selected)
                .filter(|(_, done)| done.is_none())
            {
                let case = self.view(*planned);
                if !is_last_round && case.may_be_dropped() {
                    continue;
                }
                let category = case.record.text(Field::Category);
                let start = case.write_stem(category, &mut name);
                // Marked cases are numbered apart, so that each set keeps the names that it has alone.
                let stem_end = name.len();
                name.push_str(case.mark);
                planned.twin = *twins
                    .entry(xxh3_64(&name.as_bytes()[start..]))
                    .and_modify(|count| *count += 1)
                    .or_insert(1);
                name.truncate(stem_end);
                push_twin(planned.twin, &mut name);
                name.push_str(case.mark);
                numbered.idle.retain(|glob| !glob.matches(&name));
                numbered
                    .in_no_tier
                    .extend((!CATEGORIES.contains(&category)).then(|| InNoTier {
                        category: category.into(),
                        place: case.place.into(),
                    }));
                if *is_selected.insert(self.filter.selects(&name)) {
                    numbered.fingerprint = numbered.fingerprint.wrapping_add(xxh3_64(name.as_bytes()));
                    numbered.known_bugs += usize::from(category == KNOWN_BUG);
                }
            }
        }
        let mut is_selected = is_selected.into_iter().flatten();
        numbered.rejected = cases.extract_if(.., |_| is_selected.next() != Some(true)).collect();
        Numbered {
            selected: cases,
            ..numbered
        }
    }
}
