//! The update `y = alpha * A * x + beta * y` for a sparse A, whose long rows round more than the formula does.
//!
//! rocSPARSE splits a long row among workgroups, and each adds its part to y atomically. None of them can overwrite y,
//! so the first adds `(beta - 1) * y` to its part. In such a row `beta * y` is thus the sum of two terms, which cancel
//! where beta is small.

use super::{Sums, magnitude};
use crate::data::dense::Dense;
use crate::data::scalar::{ONE, Value, ZERO};
use crate::reference::tolerance::Grain;

/// The longest row that no algorithm of rocSPARSE splits, because it fits one workgroup's local memory.
const MAX_UNSPLIT_ROW: u32 = 1024;
/// The roundings that a split row adds: the subtraction in `beta - 1`, and the addition of the second term.
const EXTRA_ROUNDINGS: u32 = 2;

impl Sums {
    /// Returns `alpha * self + beta * old`, where `self` is a `sparse_product`.
    pub fn sparse_update(self, alpha: Value, beta: Value, old: Dense) -> Self {
        // With beta = 0 the old values must not be read, and with beta = 1 the second term is zero.
        let may_split = old.cols == 1 && beta != ZERO && beta != ONE;
        let mut long_rows = Vec::new();
        if may_split {
            for (row, &entries) in self.terms.iter().enumerate() {
                if entries > MAX_UNSPLIT_ROW {
                    long_rows.push((row, old.values[row]));
                }
            }
        }

        let mut sums = self.update(alpha, beta, old);
        // The terms' magnitudes are |y| + |beta - 1| |y|, of which `update` has counted |beta| |y|.
        let extra_weight = (1.0 + magnitude(beta - ONE) - magnitude(beta)).max(0.0);
        for (row, y) in long_rows {
            sums.magnitudes[row] += extra_weight * magnitude(y);
            sums.terms[row] += EXTRA_ROUNDINGS;
            // `update` has counted the grain of beta * y, and (beta - 1) * y is no finer than both that and y.
            sums.grain = sums.grain.min(Grain::of(&[y]));
        }
        sums
    }
}
