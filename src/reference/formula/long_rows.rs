//! The update `y = alpha * A * x + beta * y` for a sparse A, whose long rows round more than the formula does.
//!
//! rocSPARSE splits a long row among workgroups, and each adds its part to y atomically. None of them can overwrite y,
//! so the first adds `(beta - 1) * y` to its part. In such a row `beta * y` is thus the sum of two terms, which cancel
//! where beta is small.

use super::Formula;
use super::term::Operands;
use crate::data::number::Number;
use crate::data::scalar::{ONE, Value, ZERO};
use crate::data::sparse::Sparse;
use crate::reference::matrix_ref::MatrixRef;
use crate::reference::sums::{Sums, magnitude};
use crate::reference::tolerance::Grain;

/// The longest row that no algorithm of rocSPARSE splits, because it fits one workgroup's local memory.
const MAX_UNSPLIT_ROW: usize = 1024;
/// The roundings that a split row adds: the subtraction in `beta - 1`, and the addition of the second term.
const EXTRA_ROUNDINGS: u32 = 2;

/// The extra terms and roundings of the rows of `a` that may be split.
#[derive(Clone, Copy)]
pub(super) struct SplitRows<'a> {
    a: &'a Sparse,
    beta: Value,
    old: MatrixRef<'a>,
}

impl SplitRows<'_> {
    fn rows(&self) -> impl Iterator<Item = usize> {
        (0..self.a.rows).filter(|&row| self.a.span(row).len() > MAX_UNSPLIT_ROW)
    }

    /// Returns a column of zeros, with the magnitudes and roundings that the split adds.
    pub fn sums<T: Number>(&self) -> Sums<T> {
        let old = self.old.to_dense::<T>().values;
        let mut sums = Sums::empty(old.len(), 1);
        // The terms' magnitudes are |y| + |beta - 1| |y|, of which the formula has counted |beta| |y|.
        let extra_weight = (1.0 + magnitude(self.beta - ONE) - magnitude(self.beta)).max(0.0);
        for row in self.rows() {
            sums.magnitudes[row] = extra_weight * magnitude(old[row]);
            sums.terms[row] = EXTRA_ROUNDINGS;
            // The formula has counted the grain of beta * y, and (beta - 1) * y is no finer than both that and y.
            sums.grain = sums.grain.min(Grain::of(&[old[row]]));
        }
        sums
    }
}

impl<'a> Formula<'a> {
    /// Describes `alpha * a * x + beta * old` for a sparse `a`.
    pub fn sparse_update(alpha: Value, a: &'a Sparse, x: MatrixRef<'a>, beta: Value, old: MatrixRef<'a>) -> Self {
        let formula = Self::sparse_product(a, x).update(alpha, beta, old);
        let split = SplitRows { a, beta, old };
        // With beta = 0 the old values must not be read, and with beta = 1 the second term is zero.
        if old.cols() == 1 && beta != ZERO && beta != ONE && split.rows().next().is_some() {
            formula.plus(Self::new(a.rows, 1, Operands::SplitRows(split)))
        } else {
            formula
        }
    }
}
