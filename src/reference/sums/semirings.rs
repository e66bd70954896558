//! Matrix products with a minimum in place of the sum, or of the multiplication.

use super::Sums;
use crate::data::dense::Dense;
use crate::data::scalar::real;

impl Sums {
    /// For each element, the least of `self` and every `a(i, k) + b(k, j)`. A minimum is off by no more than the
    /// worst of its candidates, so it has the bound of a sum of two terms of the largest magnitude among them.
    pub fn min_plus(mut self, a: &Self, b: &Self) -> Self {
        self.terms.fill(2);
        self.fold_pairs(a, b, |(least, magnitude), a, b| {
            (least.min(a + b), magnitude.max(a.abs() + b.abs()))
        })
    }

    /// `self` plus every `min(a(i, k), b(k, j))`. Rounding keeps order, so each term is rounded as one factor is.
    pub fn plus_min(mut self, a: &Self, b: &Self) -> Self {
        self.terms.iter_mut().for_each(|terms| *terms += a.values.cols as u32);
        self.fold_pairs(a, b, |(sum, magnitude), a, b| {
            (sum + a.min(b), magnitude + a.min(b).abs())
        })
    }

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
        let (grain, scaling) = (
            self.grain.min(a.grain).min(b.grain),
            self.scaling.or(a.scaling).or(b.scaling),
        );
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
    fn both_products_worked_on_paper() {
        let (a, b) = (
            Sums::of(Dense::of_rows(&[[1.0, -2.0], [6.0, 3.0]])),
            Sums::of(Dense::of_rows(&[[4.0], [5.0]])),
        );
        let c = Sums::of(Dense::of_rows(&[[9.0], [7.0]]));
        assert_eq!(c.clone().min_plus(&a, &b).values, Dense::of_rows(&[[3.0], [7.0]]));
        let sums = c.plus_min(&a, &b);
        assert_eq!(
            (sums.values, sums.magnitudes),
            (Dense::of_rows(&[[8.0], [14.0]]), vec![12.0, 14.0])
        );
    }
}
