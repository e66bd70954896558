//! The references for geam_ex: matrix products in which a minimum replaces the sum or the multiplication.

use super::Sums;
use crate::data::dense::Dense;
use crate::data::scalar::real;

impl Sums {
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
    fn fold_pairs(mut self, a: &Self, b: &Self, fold: impl Fn((f64, f64), f64, f64) -> (f64, f64)) -> Self {
        let Dense { rows, cols, values } = &mut self.values;
        for (col, inner) in (0..*cols).flat_map(|col| (0..a.values.cols).map(move |inner| (col, inner))) {
            let right = b.values[(inner, col)].re;
            for (row, index) in (col * *rows..).take(*rows).enumerate() {
                let (value, magnitude) = fold(
                    (values[index].re, self.magnitudes[index]),
                    a.values[(row, inner)].re,
                    right,
                );
                (values[index], self.magnitudes[index]) = (real(value), magnitude);
            }
        }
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
        let a = Sums::of(Dense::from_rows(&[[1.0, -2.0], [6.0, 3.0]]));
        let b = Sums::of(Dense::from_rows(&[[4.0], [5.0]]));
        let c = Sums::of(Dense::from_rows(&[[9.0], [7.0]]));
        assert_eq!(c.clone().min_plus(&a, &b).values, Dense::from_rows(&[[3.0], [7.0]]));
        let sums = c.plus_min(&a, &b);
        assert_eq!(
            (sums.values, sums.magnitudes),
            (Dense::from_rows(&[[8.0], [14.0]]), vec![12.0, 14.0])
        );
    }
}
