//! The reference for pruning and compression.

use crate::data::scalar::{Value, modulus};
use crate::data::sparse::Sparse;

/// Returns the entries of `matrix` whose modulus is greater than `threshold`.
pub fn above(matrix: &Sparse, threshold: f64) -> Sparse {
    matrix.filter(|(_, _, value)| modulus(value) > threshold)
}

/// Returns the entries that compression keeps: those above both `tolerance` and the smallest normal `float`.
pub fn compressed(matrix: &Sparse, tolerance: f64) -> Sparse {
    above(matrix, tolerance.max(f32::MIN_POSITIVE.into()))
}

/// Returns the thresholds that may be used to prune `percentage` of `values`, the exact one first.
///
/// The threshold is the magnitude at rank `ceil(count * percentage / 100)`. The API does not say in what precision the
/// rank is computed, and where the product is a whole number, one rounding moves it by one. So every precision and
/// order of operations gives a valid threshold.
pub fn percentile_thresholds(values: &[Value], percentage: f64) -> Vec<f64> {
    let mut magnitudes: Vec<f64> = values.iter().map(|&value| modulus(value)).collect();
    let count = values.len() as f64;
    let narrow = percentage as f32;
    let wide_shares =
        [percentage, narrow.into()].map(|percentage| [count * percentage / 100.0, count * (percentage / 100.0)]);
    let narrow_shares = [count as f32 * narrow / 100.0, count as f32 * (narrow / 100.0)].map(f64::from);
    let mixed_share = count * f64::from(narrow / 100.0);
    let mut ranks: Vec<usize> = Vec::new();
    for share in wide_shares
        .into_iter()
        .flatten()
        .chain(narrow_shares)
        .chain([mixed_share])
    {
        let rank = (share.ceil() as usize).min(values.len()).saturating_sub(1);
        if !ranks.contains(&rank) {
            ranks.push(rank);
        }
    }
    let at_rank = |rank| {
        if magnitudes.is_empty() {
            0.0
        } else {
            *magnitudes.select_nth_unstable_by(rank, f64::total_cmp).1
        }
    };
    ranks.into_iter().map(at_rank).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::dense::Dense;

    #[test]
    fn pruning_worked_by_hand() {
        let matrix = Sparse::from_dense(&Dense::from_rows(&[[1.0, -4.0], [-2.0, 3.0]]));
        assert_eq!(percentile_thresholds(&matrix.values, 50.0), [2.0]);
        assert_eq!(percentile_thresholds(&matrix.values, 0.0), [1.0]);
        assert_eq!(
            above(&matrix, 2.0).to_dense(),
            Dense::from_rows(&[[0.0, -4.0], [0.0, 3.0]])
        );
    }

    #[test]
    fn compression_drops_subnormals_at_tolerance_zero() {
        assert_eq!(
            compressed(&Sparse::from_dense(&Dense::from_rows(&[[1e-40, 1e-30]])), 0.0).columns,
            [1]
        );
    }
}
