//! Gives one routine's cases with equal names their `_tN` suffixes, and keeps those that the filter selects.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::case::{Case, push_duplicate_suffix};
use super::{CATEGORIES, PackedCase, Plan};
use crate::suite::expand::KNOWN_BUG;
use crate::suite::field::Field;
use crate::suite::filter::Glob;

/// The cases of one routine, after numbering and filtering.
#[derive(Default)]
pub(super) struct NumberedCases<'a> {
    pub selected: Vec<PackedCase>,
    pub rejected: Vec<PackedCase>,
    /// The sum of the hashes of the selected names.
    pub fingerprint: u64,
    /// The number of selected cases in the category `known_bug`.
    pub known_bugs: usize,
    /// The patterns that matched none of these cases.
    pub unmatched: Vec<&'a Glob>,
    pub in_no_tier: Vec<InNoTier>,
}

/// A case whose category no CI selects.
pub(super) struct InNoTier {
    pub category: String,
    /// The `file:line` of its test entry.
    pub location: String,
}

impl Plan {
    /// Numbers and filters the cases of one routine, and finds which of `patterns` match none of them.
    pub(super) fn number_and_select<'a>(
        &self,
        mut cases: Vec<PackedCase>,
        patterns: Vec<&'a Glob>,
    ) -> NumberedCases<'a> {
        self.sort_by_category(&mut cases);
        let mut numbered = NumberedCases {
            unmatched: patterns,
            ..NumberedCases::default()
        };
        let mut counts = FxHashMap::<u64, u32>::default();
        let mut name = String::new();
        // An element is `None` until its case has been numbered.
        let mut selections = vec![None; cases.len()];
        // The cases that upstream may drop at run time are numbered last, so that the others keep upstream's names.
        for is_last_round in [false, true] {
            for (packed_case, selection) in cases.iter_mut().zip(&mut selections) {
                if selection.is_some() {
                    continue;
                }
                let case = self.unpack(*packed_case);
                if !is_last_round && case.may_be_dropped() {
                    continue;
                }
                let category = case.record.text(Field::Category);
                packed_case.duplicate_number = write_numbered_name(&case, category, &mut counts, &mut name);
                numbered.unmatched.retain(|glob| !glob.matches(&name));
                if !CATEGORIES.contains(&category) {
                    numbered.in_no_tier.push(InNoTier {
                        category: category.into(),
                        location: case.location.into(),
                    });
                }
                let is_selected = self.filter.selects(&name);
                *selection = Some(is_selected);
                if is_selected {
                    numbered.fingerprint = numbered.fingerprint.wrapping_add(xxh3_64(name.as_bytes()));
                    numbered.known_bugs += usize::from(category == KNOWN_BUG);
                }
            }
        }
        let mut selections = selections.into_iter().flatten();
        numbered.rejected = cases.extract_if(.., |_| selections.next() != Some(true)).collect();
        numbered.selected = cases;
        numbered
    }

    /// Sorts one routine's cases by category, if its library's tests run the categories in a fixed order.
    fn sort_by_category(&self, cases: &mut [PackedCase]) {
        let Some(first) = cases.first() else {
            return;
        };
        let library = self.targets[first.target as usize].library;
        if library.descriptor().registered_categories.is_some() {
            cases.sort_by_cached_key(|&packed_case| self.unpack(packed_case).category_rank().unwrap_or(usize::MAX));
        }
    }
}

/// Overwrites `name` with the case's full name, and returns the case's number among those with the same parameters.
///
/// `counts` holds how often each hash of the parameters has been seen.
fn write_numbered_name(case: &Case, category: &str, counts: &mut FxHashMap<u64, u32>, name: &mut String) -> u32 {
    let start = case.write_stem(category, name);
    let stem_end = name.len();
    // Built-in cases are counted apart from upstream's, so that each set keeps the names that it has alone.
    name.push_str(case.built_in_suffix);
    let count = counts.entry(xxh3_64(&name.as_bytes()[start..])).or_default();
    *count += 1;
    name.truncate(stem_end);
    push_duplicate_suffix(*count, name);
    name.push_str(case.built_in_suffix);
    *count
}
