//! The references for geam_ex: matrix products in which a minimum replaces the sum or the multiplication.

use super::Sums;
use crate::data::dense::Dense;
use crate::os::parallel::{columns_per_thread, parallel_for};
use crate::os::simd::with_avx2;

impl Sums<f64> {
    /// Computes, for each element, the minimum of `self` and every `a(i, k) + b(k, j)`.
    ///
    /// A minimum is off by no more than the worst of its candidates. So it gets the bound of a sum of two terms, with
    /// the largest magnitude of any candidate.
    pub fn min_plus(mut self, a: &Self, b: &Self) -> Self {
        self.terms.fill(2);
        self.fold_pairs(a, b, |(min, magnitude), a, b| {
            (min.min(a + b), magnitude.max(a.abs() + b.abs()))
        })
    }

    /// Adds every `min(a(i, k), b(k, j))` to each element.
    ///
    /// Rounding preserves order, so each term has the rounding error of one factor.
    pub fn plus_min(mut self, a: &Self, b: &Self) -> Self {
        for terms in &mut self.terms {
            *terms += a.values.cols as u32;
        }
        self.fold_pairs(a, b, |(sum, magnitude), a, b| {
            (sum + a.min(b), magnitude + a.min(b).abs())
        })
    }

    /// Folds each pair `a(i, k)`, `b(k, j)` into the value and the magnitude of element (i, j).
    fn fold_pairs(mut self, a: &Self, b: &Self, fold: impl Fn((f64, f64), f64, f64) -> (f64, f64) + Sync) -> Self {
        let Dense { rows, cols, values } = &mut self.values;
        let height = (*rows).max(1);
        let width = columns_per_thread(*cols, a.values.values.len());
        let shares = values
            .chunks_mut(height * width)
            .zip(self.magnitudes.chunks_mut(height * width));
        parallel_for(shares.enumerate(), |(share, (values, magnitudes))| {
            with_avx2(
                #[inline(always)]
                || {
                    let columns = values.chunks_mut(height).zip(magnitudes.chunks_mut(height));
                    for (col, (values, magnitudes)) in (share * width..).zip(columns) {
                        for (inner, lefts) in a.values.values.chunks(height).enumerate() {
                            let right = b.values[(inner, col)];
                            for ((value, magnitude), &left) in values.iter_mut().zip(&mut *magnitudes).zip(lefts) {
                                (*value, *magnitude) = fold((*value, *magnitude), left, right);
                            }
                        }
                    }
                },
            );
        });
        let grain = self.grain.min(a.grain).min(b.grain);
        let scaling = self.scaling.or(a.scaling).or(b.scaling);
        Self {
            multiplications: 1,
            grain,
            scaling,
            ..self
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_products_worked_by_hand() {
        let a = Sums::of(Dense::from_rows(&[[1.0, -2.0], [6.0, 3.0]]).convert());
        let b = Sums::of(Dense::from_rows(&[[4.0], [5.0]]).convert());
        let c = Sums::of(Dense::from_rows(&[[9.0], [7.0]]).convert());
        assert_eq!(
            c.clone().min_plus(&a, &b).values,
            Dense::from_rows(&[[3.0], [7.0]]).convert()
        );
        let sums = c.plus_min(&a, &b);
        assert_eq!(
            (sums.values, sums.magnitudes),
            (Dense::from_rows(&[[8.0], [14.0]]).convert(), vec![12.0, 14.0])
        );
    }
}
