//! Helps with a name or a filter pattern that matches no case: suggests similar names, or the suites that may have it.

use std::cmp::Reverse;

use super::{CATEGORIES, Plan};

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

    /// Returns advice to read upstream's suites, if the plan has only the built-in ones and `name` may be a case's.
    pub fn pointer_to_yaml(&self, name: &str) -> Option<String> {
        // A name may lack its start. Only rocBLAS's have a category after their last slash.
        let parameters = name.rsplit('/').next().unwrap_or(name);
        let has_blas_shape = CATEGORIES
            .iter()
            .any(|category| parameters.starts_with(&format!("{category}_")));
        if !self.suite_paths.is_empty() || !(has_blas_shape || name.contains('/')) {
            return None;
        }
        let is_blas = has_blas_shape || name.starts_with("_/") || name.contains("blas");
        let root_suite = if is_blas {
            "rocblas_gtest.yaml"
        } else {
            "hipsparse_test.yaml"
        };
        Some(format!(
            "upstream's cases are not built in; to look among them, give their suites, as in --yaml {root_suite}"
        ))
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
