//! The reference for triangular solves.
//!
//! A solution is checked by its residual, so that a badly conditioned system neither fails a correct answer nor hides a
//! wrong one.

use super::compare::{Expected, Residual};
use super::comparison_matrix::{ComparisonMatrix, substitution_order};
use super::deviation::{Deviation, Deviations};
use super::range::{can_divide_by, can_multiply};
use super::sums::Sums;
use super::tolerance::{Grain, ROUNDINGS_OF_DIVISION, SumBound};
use crate::data::dense::Dense;
use crate::data::options::{Fill, Operation};
use crate::data::scalar::{DataType, Value, ZERO, modulus};
use crate::data::solvable::Solve;
use crate::data::sparse::Sparse;
use crate::os::simd::with_avx2;

/// A triangular system, `matrix * x = alpha * right`. The derivations below call the matrix T.
pub struct TriangularSystem<'a> {
    /// The matrix, with its transpose operation already applied and a unit diagonal stored explicitly.
    pub matrix: &'a Sparse,
    pub fill: Fill,
    /// The size of the largest diagonal block that a solver may invert instead of substituting through it.
    pub block: usize,
    pub alpha: Value,
    pub right: &'a Dense,
}

/// Returns the first row whose diagonal entry is missing or zero.
pub fn zero_pivot(matrix: &Sparse) -> Option<usize> {
    (0..matrix.rows).find(|&row| matrix.get(row, row).is_none_or(|pivot| pivot == ZERO))
}

impl TriangularSystem<'_> {
    /// Returns the rows in the order of substitution.
    fn rows_in_order(&self) -> impl Iterator<Item = usize> {
        substitution_order(self.matrix.rows, self.fill)
    }

    /// Solves the system by substitution. The normal check does not need this; upstream's rules and dumps do.
    pub fn solution(&self) -> Dense {
        // The rows of x are kept as columns, so that each entry of the matrix scales a contiguous vector.
        let right = self.right.clone().apply(Operation::Transpose);
        let width = right.rows;
        let mut x: Dense = Dense::zeros(width, right.cols);
        let mut known = vec![ZERO; width];
        with_avx2(
            #[inline(always)]
            || {
                for row in self.rows_in_order() {
                    known.fill(ZERO);
                    for (inner, value) in self.matrix.row(row) {
                        for (known, x) in known.iter_mut().zip(&x.values[inner * width..][..width]) {
                            *known += value * x;
                        }
                    }
                    let pivot = self.matrix.get(row, row).unwrap_or(ZERO);
                    for (col, known) in known.iter().enumerate() {
                        x[(col, row)] = (self.alpha * right[(col, row)] - known).fdiv(pivot);
                    }
                }
            },
        );
        x.apply(Operation::Transpose)
    }

    /// Returns the solution, with the error bounds that the bounds on its residual imply.
    ///
    /// `|inv T|` is at most the inverse of T's comparison matrix. The bounds are doubled, since the reference rounds
    /// too.
    pub fn expected_solution(&self, ty: DataType, best_accuracy: Solve) -> Expected {
        let values = self.solution();
        let mut bounds = self.residual_of(&values, ty, best_accuracy).expected.bounds;
        ComparisonMatrix::new(self.matrix, self.fill).solve(&mut bounds);
        for bound in &mut bounds {
            *bound *= 2.0;
        }
        Expected {
            bounds,
            ..Expected::exactly(values)
        }
    }

    /// Returns `T * x`, with the right-hand side and the bounds that it must meet.
    ///
    /// Let `s = |T| |x| + |alpha b|`. Substitution in any order leaves a residual of at most `growth * s`. Multiplying
    /// by the computed inverse of a diagonal block D adds `growth * (G s + G G s)`, where `G = |D| |inv D|`. The first
    /// term is the error of the product, and the second comes from the error of the inverse itself.
    pub fn residual(&self, x: &Dense, ty: DataType) -> Residual {
        self.residual_of(x, ty, Solve::Exact)
    }

    /// Returns the residual for a solver that has `deviations`, or `None` if they do not apply to solves.
    pub fn residual_with(&self, deviations: Deviations, x: &Dense, ty: DataType) -> Option<Residual> {
        if deviations.is_only(Deviation::UnconjugatedRightHandSide) {
            let right = Dense {
                values: self.right.values.iter().map(Value::conj).collect(),
                ..*self.right
            };
            return Some(TriangularSystem { right: &right, ..*self }.residual(x, ty));
        }
        if !deviations.is_only(Deviation::ConjugatesUnknowns) {
            return None;
        }
        let mut residual = self.residual(x, ty);
        for (row, inner, value) in self.matrix.entries().filter(|(row, inner, _)| row != inner) {
            for col in 0..x.cols {
                residual.rebuilt[col * x.rows + row] += value * (x[(inner, col)].conj() - x[(inner, col)]);
            }
        }
        Some(residual)
    }

    /// Returns the residual for a solver that may divide its updates by alpha, and multiply by alpha at the end.
    pub fn residual_dividing_by_alpha(&self, x: &Dense, ty: DataType) -> Residual {
        self.residual_of(x, ty, accuracy_when_dividing_by(self.alpha))
    }

    fn residual_of(&self, x: &Dense, ty: DataType, best_accuracy: Solve) -> Residual {
        let product = Sums::sparse_product_of(ty, self.matrix, x);
        let right = Sums::of(self.right.clone()).scaled(self.alpha);
        // The solution is about alpha over a pivot, and must not underflow.
        let can_solve_for = |pivot: Value| can_divide_by(pivot, ty) && can_divide_by(self.alpha.fdiv(pivot), ty);
        let operands_fit = can_multiply(&self.matrix.values, ty)
            && can_multiply(&right.values.values, ty)
            && can_divide_by(self.alpha, ty)
            && (0..x.rows)
                .filter_map(|row| self.matrix.get(row, row))
                .all(can_solve_for);
        let bounds =
            if best_accuracy == Solve::Exact && operands_fit && self.is_exact(ty, right.grain, &right.magnitudes) {
                vec![0.0; x.values.len()]
            } else {
                let magnitudes = product.magnitudes.iter().zip(&right.magnitudes);
                self.bounds(ty, magnitudes.map(|(a, b)| a + b).collect())
            };
        Residual {
            operands_fit,
            rebuilt: product.values.values,
            expected: Expected {
                values: right.values,
                bounds,
                longest_sum: x.rows,
                products: product.products,
            },
        }
    }

    /// Returns the residual's bounds for a solve that rounds. `sizes` is the vector s of [`Self::residual`].
    fn bounds(&self, ty: DataType, mut sizes: Vec<f64>) -> Vec<f64> {
        let rows = self.matrix.rows;
        if self.block > 1 {
            let is_one_block = self.block >= rows && !self.matrix.values.contains(&ZERO);
            let blocks = if is_one_block {
                self.matrix
            } else {
                &self
                    .matrix
                    .filter(|(row, col, value)| row / self.block == col / self.block && value != ZERO)
            };
            if blocks.nnz() > blocks.rows {
                ComparisonMatrix::new(blocks, self.fill).add_amplified(&mut sizes);
            }
        }
        let bound = SumBound::new(ty.into(), Grain::FINEST);
        for row in 0..rows {
            let terms = self.matrix.span(row).len().max(self.block.min(rows));
            let bound = bound.after(terms as u32 + 1 + ROUNDINGS_OF_DIVISION);
            for size in sizes.iter_mut().skip(row).step_by(rows) {
                *size = bound.allowed_error(0.0, *size);
            }
        }
        sizes
    }

    /// Returns whether every solver is exact, given the grain and the moduli of `alpha * right`.
    ///
    /// Every intermediate value, in a substitution or in the inverse of a block, is a sum over paths through the
    /// matrix. Each term is a product of entries divided by pivots. If the pivots are powers of two, all terms share a
    /// grain, and solving with the comparison matrix adds up their magnitudes.
    fn is_exact(&self, ty: DataType, right: Grain, sizes: &[f64]) -> bool {
        let largest = sizes.iter().copied().fold(0.0, f64::max);
        let mut grains = vec![right; self.matrix.rows];
        let mut sums = vec![largest; self.matrix.rows];
        for row in self.rows_in_order() {
            let Some(exponent) = self.matrix.get(row, row).and_then(exponent_of_power_of_two) else {
                return false;
            };
            for (col, value) in self.matrix.row(row).filter(|&(col, value)| col != row && value != ZERO) {
                grains[row] = grains[row].min(grains[col].times(Grain::of(&[value])));
                sums[row] += modulus(value) * sums[col];
            }
            // The residual adds the pivot's term, which is as large again.
            let fits = |grain, sum: f64| SumBound::new(ty.into(), grain).allowed_error(0.0, 2.0 * sum, 1) == 0.0;
            let fits_before_division = fits(grains[row], sums[row]);
            (grains[row], sums[row]) = (grains[row].times(Grain(-exponent)), sums[row] / 2f64.powi(exponent));
            if !(fits_before_division && fits(grains[row], sums[row])) {
                return false;
            }
        }
        true
    }
}

/// Returns the accuracy that can be demanded of a solver that divides by `alpha`.
pub fn accuracy_when_dividing_by(alpha: Value) -> Solve {
    if exponent_of_power_of_two(alpha).is_some() {
        Solve::Exact
    } else {
        Solve::Rounded
    }
}

/// Returns the exponent of `value` if it is real and plus or minus a power of two. Only division by such a number is
/// always exact.
fn exponent_of_power_of_two(value: Value) -> Option<i32> {
    let Grain(exponent) = Grain::of(&[value]);
    (value.im == 0.0 && value.re.abs() == 2f64.powi(exponent)).then_some(exponent)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::scalar::real;

    #[test]
    fn a_solve_worked_by_hand() {
        let matrix = Sparse::from_dense(&Dense::from_rows(&[[2.0, 0.0], [3.0, -1.0]]));
        let right = Dense::from_rows(&[[2.0], [1.0]]);
        let system = TriangularSystem {
            matrix: &matrix,
            fill: Fill::Lower,
            block: 2,
            alpha: real(2.0),
            right: &right,
        };
        assert_eq!(system.solution(), Dense::from_rows(&[[2.0], [4.0]]));

        let residual = system.residual(&Dense::from_rows(&[[2.0], [5.0]]), DataType::F32);
        assert_eq!(residual.rebuilt, [real(4.0), real(1.0)]);
        assert_eq!(residual.expected.values, Dense::from_rows(&[[4.0], [2.0]]));
        assert_eq!(residual.expected.bounds, [0.0, 0.0]);
    }

    #[test]
    fn a_third_on_the_diagonal_is_not_exact() {
        let matrix = Sparse::from_dense(&Dense::from_rows(&[[3.0]]));
        let right = Dense::from_rows(&[[1.0]]);
        let system = TriangularSystem {
            matrix: &matrix,
            fill: Fill::Upper,
            block: 1,
            alpha: real(1.0),
            right: &right,
        };
        let bound = system.residual(&system.solution(), DataType::F32).expected.bounds[0];
        assert!(
            (bound / 2f64.powi(-24) - 14.0).abs() < 1e-3,
            "seven roundings of a magnitude of 2: {bound}"
        );
    }

    #[test]
    fn dividing_by_alpha_is_exact_only_for_a_power_of_two() {
        let matrix = &Sparse::from_dense(&Dense::from_rows(&[[2.0]]));
        let right = &Dense::from_rows(&[[1.0]]);
        let bound = |alpha| {
            let system = TriangularSystem {
                matrix,
                fill: Fill::Upper,
                block: 1,
                alpha: real(alpha),
                right,
            };
            system
                .residual_dividing_by_alpha(&system.solution(), DataType::F32)
                .expected
                .bounds[0]
        };
        assert!(bound(-4.0) == 0.0 && bound(-5.0) > 0.0);
    }

    #[test]
    fn a_chain_is_exact_until_its_sums_or_its_halvings_run_out_of_digits() {
        let is_exact = |size: usize, link: f64, pivot: f64| {
            let entry = |row: usize, col: usize| {
                real(if row == col {
                    pivot
                } else {
                    link * f64::from(row == col + 1)
                })
            };
            let matrix = &Sparse::from_dense(&Dense::from_fn(size, size, entry));
            let right = &Dense::column(vec![real(1.0); size]);
            let system = TriangularSystem {
                matrix,
                fill: Fill::Lower,
                block: size,
                alpha: real(1.0),
                right,
            };
            system
                .residual(&system.solution(), DataType::F32)
                .expected
                .bounds
                .iter()
                .all(|&bound| bound == 0.0)
        };
        assert!(is_exact(500, 1.0, -1.0));
        // The last sum is 2^size - 1 units.
        assert!(is_exact(23, 2.0, 1.0) && !is_exact(24, 2.0, 1.0));
        assert!(is_exact(23, 1.0, 2.0) && !is_exact(24, 1.0, 2.0));
    }

    #[test]
    fn the_first_missing_diagonal_is_the_pivot() {
        assert_eq!(
            zero_pivot(&Sparse::from_dense(&Dense::from_rows(&[[1.0, 0.0], [1.0, 0.0]]))),
            Some(1)
        );
    }
}
