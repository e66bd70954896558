//! The reference for tridiagonal and pentadiagonal solves, which are judged by their residual.

use super::compare::{Expected, Residual};
use super::sums::Sums;
use super::tolerance::{Grain, ROUNDINGS_OF_DIVISION, SumBound};
use crate::data::dense::Dense;
use crate::data::scalar::{DataType, ONE, Value, ZERO, modulus};
use crate::data::sparse::Sparse;

/// A banded linear system, `matrix * x = right`.
pub struct BandedSystem<'a> {
    pub matrix: &'a Sparse,
    /// The number of diagonals on each side of the main one.
    pub half_bandwidth: usize,
    pub right: Dense,
}

impl BandedSystem<'_> {
    /// Solves the system by QR factorisation with plane rotations, which needs no pivoting.
    pub fn solution(&self) -> Dense {
        let size = self.matrix.rows;
        let half_bandwidth = self.half_bandwidth;
        let mut x = self.right.clone();
        // Rotations widen the upper band by the width of the lower one. Element (`row`, `col`) is stored in column
        // `row` of `band`, at index `col + half_bandwidth - row`.
        let mut band = Dense::zeros(3 * half_bandwidth + 1, size);
        for (row, col, value) in self.matrix.entries() {
            band[(col + half_bandwidth - row, row)] = value;
        }
        for top in 0..size {
            for low in top + 1..size.min(top + half_bandwidth + 1) {
                let a = band[(half_bandwidth, top)];
                let b = band[(top + half_bandwidth - low, low)];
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
                for col in top..=top + 2 * half_bandwidth {
                    rotate(
                        &mut band,
                        (col + half_bandwidth - top, top),
                        (col + half_bandwidth - low, low),
                    );
                }
                for col in 0..x.cols {
                    rotate(&mut x, (top, col), (low, col));
                }
            }
        }
        // Back substitution with the upper triangular factor gives the solution.
        for col in 0..x.cols {
            for row in (0..size).rev() {
                let later = row + 1..size.min(row + 2 * half_bandwidth + 1);
                let known: Value = later
                    .map(|inner| band[(inner + half_bandwidth - row, row)] * x[(inner, col)])
                    .sum();
                x[(row, col)] = (x[(row, col)] - known).fdiv(band[(half_bandwidth, row)]);
            }
        }
        x
    }

    /// Returns the solution, with the error bounds that the bounds on its residual imply. They are doubled, since the
    /// reference rounds too.
    pub fn expected_solution(&self, ty: DataType) -> Expected {
        let values = self.solution();
        let inverse_norm = self.inverse_norm();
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

    /// Returns an upper bound on the infinity norm of the inverse.
    ///
    /// If each row has an entry that outweighs the rest of the row, and no two such entries share a column, the bound
    /// is one over the smallest excess (Varah's bound). Otherwise the inverse is computed.
    fn inverse_norm(&self) -> f64 {
        let size = self.matrix.rows;
        let mut is_taken = vec![false; size];
        let mut excess = f64::INFINITY;
        for row in 0..size {
            let moduli = || self.matrix.row(row).map(|(col, value)| (col, modulus(value)));
            let (col, largest) = moduli().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((row, 0.0));
            let row_excess = 2.0 * largest - moduli().map(|entry| entry.1).sum::<f64>();
            excess = excess.min(if is_taken[col] { 0.0 } else { row_excess });
            is_taken[col] = true;
        }
        if excess > 0.0 {
            return 1.0 / excess;
        }
        let right = Dense::from_fn(size, size, |row, col| if row == col { ONE } else { ZERO });
        largest_row_sum(&Sparse::from_dense(&BandedSystem { right, ..*self }.solution()))
    }

    /// Returns `matrix * x`, with the right-hand side and the bounds that it must meet.
    ///
    /// Pivoting, rotations and cyclic reduction all mix rows, so all rows of a right-hand side share one bound:
    /// - Each algorithm is a series of stages, followed by a substitution. A reduction has one stage for each of its
    ///   `ceil(log2 m)` levels. An elimination has one for each neighbour that it combines a row with.
    /// - A stage rounds a term of an equation once for each entry of the row, and for one division. That perturbs the
    ///   equation by at most `growth * s`, where `s = |A| |x| + |b|` in the infinity norm.
    /// - No stage's system is worse conditioned than A. So each stage moves the solution by at most `|inv A|` times
    ///   that perturbation, and the residual by `|A|` times as much again.
    pub fn residual(&self, x: &Dense, ty: DataType) -> Residual {
        let size = self.matrix.rows;
        let norm = largest_row_sum(self.matrix);
        let condition = norm * self.inverse_norm();
        let stages = size.next_power_of_two().ilog2().max(2 * self.half_bandwidth as u32) + 1;
        let roundings = stages * (2 * self.half_bandwidth as u32 + 1 + ROUNDINGS_OF_DIVISION);
        let bound = SumBound::new(ty.into(), Grain::FINEST);
        // The true solution is at most |inv A| |b|. Using that for |x| keeps a wrong solution from widening its bound.
        let largest = |values: &[Value]| values.iter().map(|&value| modulus(value)).fold(0.0, f64::max);
        let bounds = self.right.values.chunks(size.max(1)).flat_map(|right| {
            let scale = (condition + 1.0) * largest(right);
            std::iter::repeat_n(condition * bound.allowed_error(0.0, scale, roundings), size)
        });
        Residual {
            rebuilt: Sums::sparse_product_of(ty, self.matrix, x).values.values,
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
    fn a_system_that_needs_pivoting_worked_by_hand() {
        let rows = [
            [1.0, 2.0, 0.0, 0.0],
            [2.0, 4.0, -1.0, 0.0],
            [0.0, -2.0, 1.0, 1.0],
            [0.0, 0.0, 3.0, -1.0],
        ];
        let matrix = Sparse::from_dense(&Dense::from_rows(&rows));
        let right = Dense::from_rows(&[[1.0], [2.0], [3.0], [4.0]]);
        let system = BandedSystem {
            matrix: &matrix,
            half_bandwidth: 1,
            right,
        };
        let x = Dense::from_rows(&[[8.0], [-3.5], [0.0], [-4.0]]);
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
    fn the_bound_of_a_dominant_system_worked_by_hand() {
        // |A| = 4 and |inv A| <= 1/2, so s <= 3 |b|. Three stages have eight roundings each.
        let matrix = Sparse::from_dense(&Dense::from_rows(&[[3.0, 1.0], [1.0, 3.0]]));
        let right = Dense::from_rows(&[[1.0], [0.0]]);
        let system = BandedSystem {
            matrix: &matrix,
            half_bandwidth: 1,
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
        fn only_a_right_solution_passes(seed: u64, size in 1..70usize, half_bandwidth in 1..3usize, pivots: bool) {
            let ty = DataType::C32;
            let random = &mut Random::new(seed);
            let matrix = &dominant_band((size, half_bandwidth), pivots, ty, DataKind::Full, random);
            let right = Dense::column(random.values(ty, DataKind::Full, size));
            let system = BandedSystem { matrix, half_bandwidth, right };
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
