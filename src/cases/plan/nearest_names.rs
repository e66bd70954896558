//! Suggests case names for a filter pattern that matches none.

use std::cmp::Reverse;

use super::Plan;

/// The most names that are compared with a pattern. A larger plan is sampled.
const MAX_NAMES: usize = 50_000;
/// The most trigrams of a pattern that are looked for.
const MAX_TRIGRAMS: usize = 200;

impl Plan {
    /// Returns up to three names, selected or not, that share the most trigrams with `pattern`.
    ///
    /// A name must have more than a third of them. Among equals, the one closest in length comes first.
    pub fn nearest_names(&self, pattern: &str) -> Vec<String> {
        let mut trigrams: Vec<&[u8]> = pattern
            .split(['*', '?'])
            .flat_map(|piece| piece.as_bytes().windows(3))
            .take(MAX_TRIGRAMS)
            .collect();
        trigrams.sort_unstable();

        let step = (self.cases.len() + self.rejected.len()).div_ceil(MAX_NAMES).max(1);
        let mut candidates = Vec::new();
        for &packed_case in self.cases.iter().chain(&self.rejected).step_by(step) {
            let name = self.unpack(packed_case).name();
            let shared = count_shared(&name, &trigrams);
            if 3 * shared > trigrams.len() {
                candidates.push((Reverse(shared), name.len().abs_diff(pattern.len()), name));
            }
        }
        candidates.sort_unstable();
        candidates.into_iter().take(3).map(|(.., name)| name).collect()
    }
}

/// Returns how many of the sorted `trigrams` occur in `name`.
fn count_shared(name: &str, trigrams: &[&[u8]]) -> usize {
    let mut shared: Vec<usize> = name
        .as_bytes()
        .windows(3)
        .filter_map(|trigram| trigrams.binary_search(&trigram).ok())
        .collect();
    shared.sort_unstable();
    shared.dedup();
    shared.len()
}
