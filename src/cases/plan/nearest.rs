//! The names to suggest for a pattern that matches none.

use super::Plan;

impl Plan {
    /// Up to three names, selected or not, that have the most in common with a pattern.
    pub fn nearest_names(&self, pattern: &str) -> Vec<String> {
        const MAX_TRIED: usize = 50_000;
        let mut pieces: Vec<&[u8]> = pattern
            .split(['*', '?'])
            .flat_map(|piece| piece.as_bytes().windows(3))
            .take(200)
            .collect();
        pieces.sort_unstable();
        let all = self.cases.iter().chain(&self.rejected);
        let stride = (self.cases.len() + self.rejected.len()).div_ceil(MAX_TRIED).max(1);
        let scored = all
            .step_by(stride)
            .map(|&planned| self.view(planned).name())
            .map(|name| {
                let mut shared: Vec<usize> = name
                    .as_bytes()
                    .windows(3)
                    .filter_map(|piece| pieces.binary_search(&piece).ok())
                    .collect();
                shared.sort_unstable();
                shared.dedup();
                (
                    std::cmp::Reverse(shared.len()),
                    name.len().abs_diff(pattern.len()),
                    name,
                )
            });
        let mut near: Vec<_> = scored.filter(|(shared, ..)| 3 * shared.0 > pieces.len()).collect();
        near.sort_unstable();
        near.into_iter().take(3).map(|(.., name)| name).collect()
    }
}
