//! The reference for tridiagonal and pentadiagonal solves, which are judged by their residual.

use super::compare::{Expected, Residual};
use super::sums::Sums;
use super::tolerance::{Grain, ROUNDINGS_OF_DIVISION, SumBound};
use crate::data::dense::Dense;
use crate::data::scalar::{DataType, ONE, Value, ZERO, modulus};
use crate::data::sparse::Sparse;

/// `matrix * x = right`.
pub struct BandedSystem<'a> {
    pub matrix: &'a Sparse,
    /// Diagonals on each side of the main one.
    pub reach: usize,
    pub right: Dense,
}

impl BandedSystem<'_> {
    /// By plane rotations, which need no pivot.
    pub fn solution(&self) -> Dense {
        let (size, reach, mut x) = (self.matrix.rows, self.reach, self.right.clone());
        // Rotations widen the upper band by the lower one. Column `col` of row `row` is at `col + reach - row`.
        let mut band = Dense::zeros(3 * reach + 1, size);
        self.matrix
            .entries()
            .for_each(|(row, col, value)| band[(col + reach - row, row)] = value);
        for top in 0..size {
            for low in top + 1..size.min(top + reach + 1) {
                let (a, b) = (band[(reach, top)], band[(top + reach - low, low)]);
                let length = modulus(a).hypot(modulus(b));
                let (c, s) = if length == 0.0 {
                    (ONE, ZERO)
                } else {
                    (a / length, b / length)
                };
                let rotate = |values: &mut Dense, first, second| {
                    let (p, q): (Value, Value) = (values[first], values[second]);
                    (values[first], values[second]) = (c.conj() * p + s.conj() * q, c * q - s * p);
                };
                (top..=top + 2 * reach)
                    .for_each(|col| rotate(&mut band, (col + reach - top, top), (col + reach - low, low)));
                (0..x.cols).for_each(|col| rotate(&mut x, (top, col), (low, col)));
            }
        }
        for col in 0..x.cols {
            for row in (0..size).rev() {
                let later = row + 1..size.min(row + 2 * reach + 1);
                let known: Value = later
                    .map(|inner| band[(inner + reach - row, row)] * x[(inner, col)])
                    .sum();
                x[(row, col)] = (x[(row, col)] - known).fdiv(band[(reach, row)]);
            }
        }
        x
    }

    /// The solution, within what the bounds on its residual allow. That is doubled, since the reference rounds too.
    pub fn expected_solution(&self, ty: DataType) -> Expected {
        let (values, inverse_norm) = (self.solution(), self.inverse_norm());
        let bounds = self
            .residual(&values, ty)
            .expected
            .bounds
            .iter()
            .map(|bound| 2.0 * inverse_norm * bound)
            .collect();
        Expected {
            bounds,
            ..Expected::exactly(values)
        }
    }

    /// An upper limit on the largest row sum of the inverse's moduli. If each row has an entry that outweighs the
    /// rest, each in a column of its own, that is one over the least excess (Varah's bound).
    fn inverse_norm(&self) -> f64 {
        let size = self.matrix.rows;
        let (mut is_taken, mut excess) = (vec![false; size], f64::INFINITY);
        for row in 0..size {
            let moduli = || self.matrix.row(row).map(|(col, value)| (col, modulus(value)));
            let (col, largest) = moduli().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((row, 0.0));
            let own = 2.0 * largest - moduli().map(|entry| entry.1).sum::<f64>();
            excess = excess.min(if std::mem::replace(&mut is_taken[col], true) {
                0.0
            } else {
                own
            });
        }
        if excess > 0.0 {
            return 1.0 / excess;
        }
        let right = Dense::from_fn(size, size, |row, col| if row == col { ONE } else { ZERO });
        largest_row_sum(&Sparse::of_dense(&BandedSystem { right, ..*self }.solution()))
    }

    /// Pivoting, rotations and cyclic reduction mix rows, so the bound is one for each right-hand side.
    ///
    /// Each of them is a series of stages: one for each of the ceil(log2 m) levels of a reduction, or for each
    /// neighbour that an elimination takes a row through, and a substitution. A stage rounds a term of an equation
    /// once for each entry of a row and for one division, which perturbs that equation by at most growth * s, where
    /// s = |A| |x| + |b| in the maximum norm. No stage's system is worse conditioned than A, so each moves the
    /// solution by at most |inv A| times that, and the residual by |A| times more.
    pub fn residual(&self, x: &Dense, ty: DataType) -> Residual {
        let (size, norm) = (self.matrix.rows, largest_row_sum(self.matrix));
        let condition = norm * self.inverse_norm();
        let stages = size.next_power_of_two().ilog2().max(2 * self.reach as u32) + 1;
        let roundings = stages * (2 * self.reach as u32 + 1 + ROUNDINGS_OF_DIVISION);
        let bound = SumBound::new(ty.into(), Grain::FINEST);
        // The true solution is at most |inv A| |b|, so a wrong one cannot widen its own bound.
        let largest = |values: &[Value]| values.iter().map(|&value| modulus(value)).fold(0.0, f64::max);
        let bounds = self.right.values.chunks(size.max(1)).flat_map(|right| {
            let scale = (condition + 1.0) * largest(right);
            std::iter::repeat_n(condition * bound.of(0.0, scale, roundings), size)
        });
        Residual {
            rebuilt: Sums::sparse_product(self.matrix, x).values.values,
            expected: Expected {
                bounds: bounds.collect(),
                values: self.right.clone(),
                longest_sum: size,
                products: 0,
            },
            operands_fit: true,
        }
    }
}

fn largest_row_sum(matrix: &Sparse) -> f64 {
    (0..matrix.rows)
        .map(|row| matrix.row(row).map(|(_, value)| modulus(value)).sum())
        .fold(0.0, f64::max)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::{ProptestConfig, prop_assert, proptest};
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::data::generate::dominant_band;
    use crate::data::random::{DataKind, Random};

    #[test]
    fn a_system_that_needs_pivoting_worked_on_paper() {
        let rows = [
            [1.0, 2.0, 0.0, 0.0],
            [2.0, 4.0, -1.0, 0.0],
            [0.0, -2.0, 1.0, 1.0],
            [0.0, 0.0, 3.0, -1.0],
        ];
        let (matrix, right) = (
            Sparse::of_dense(&Dense::of_rows(&rows)),
            Dense::of_rows(&[[1.0], [2.0], [3.0], [4.0]]),
        );
        let (system, x) = (
            BandedSystem {
                matrix: &matrix,
                reach: 1,
                right,
            },
            Dense::of_rows(&[[8.0], [-3.5], [0.0], [-4.0]]),
        );
        assert!(
            system
                .solution()
                .values
                .iter()
                .zip(&x.values)
                .all(|(got, want)| modulus(got - want) < 1e-13)
        );
        assert_eq!(system.residual(&x, DataType::F32).rebuilt, system.right.values);
    }

    #[test]
    fn the_bound_of_a_dominant_system_worked_on_paper() {
        // |A| = 4 and |inv A| <= 1/2, so s <= 3 |b|. Three stages have eight roundings each.
        let (matrix, right) = (
            Sparse::of_dense(&Dense::of_rows(&[[3.0, 1.0], [1.0, 3.0]])),
            Dense::of_rows(&[[1.0], [0.0]]),
        );
        let system = BandedSystem {
            matrix: &matrix,
            reach: 1,
            right,
        };
        let bound = system.residual(&system.solution(), DataType::F32).expected.bounds[1];
        assert!((bound / 2f64.powi(-24) - 2.0 * 3.0 * 24.0).abs() < 1e-2, "{bound}");
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
        })]

        #[test]
        fn only_a_right_solution_passes(seed: u64, size in 1..70usize, reach in 1..3usize, pivots: bool) {
            let (ty, random) = (DataType::C32, &mut Random::new(seed));
            let matrix = &dominant_band((size, reach), pivots, ty, DataKind::Full, random);
            let system = BandedSystem { matrix, reach, right: Dense::column(random.values(ty, DataKind::Full, size)) };
            let passes = |x: &Dense| {
                let Residual { rebuilt, expected, .. } = system.residual(x, ty);
                (0..size).all(|row| modulus(rebuilt[row] - expected.values.values[row]) <= expected.bounds[row])
            };
            let mut x = Dense::column(system.solution().values.into_iter().map(|value| ty.round(value)).collect());
            prop_assert!(passes(&x));
            x.values[random.below(size)] += 0.001;
            prop_assert!(!passes(&x));
        }
    }
}
