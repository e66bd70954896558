//! Finds the pivots for which rounding decides whether an incomplete factorisation breaks down.

use super::factor::updates;
use super::range::{can_divide_by, can_multiply};
use super::tolerance::{ROUNDINGS_OF_DIVISION, unit_roundoff};
use crate::data::scalar::{DataType, ZERO, modulus};
use crate::data::sparse::Sparse;

/// The first row at which one correct factorisation may break down while another does not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UncertainPivot {
    pub row: usize,
    pub cause: PivotUncertainty,
}

/// The reason why a pivot is uncertain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PivotUncertainty {
    /// The pivot is no larger than its rounding error, so it may come out as 0.
    Rounding,
    /// The row's values are near overflow or underflow in their type, or past it.
    Range,
}

/// Returns the first uncertain pivot in the first `rows` rows, if there is one before any missing diagonal entry.
///
/// It runs ILU(0) with a running bound on each entry's error in `ty`. For a Hermitian matrix the answer also holds for
/// IC(0), which has the same pivots.
pub fn first_uncertain_pivot(matrix: &Sparse, rows: usize, ty: DataType) -> Option<UncertainPivot> {
    // The factor 2 covers second-order terms, and a complex operation counts 2 * sqrt(2) times as much.
    let roundoff = unit_roundoff(ty) * if ty.is_complex() { 6.0 } else { 2.0 };
    let mut values = matrix.values.clone();
    let mut pivots = Vec::<usize>::new();
    let mut errors = vec![0.0; values.len()];
    for row in 0..rows {
        let diagonal = matrix.position(row, row)?;
        // In another order of summation, a term may pass through the additions of all the others.
        let roundings = (diagonal - matrix.offsets[row]) as f64 + f64::from(ROUNDINGS_OF_DIVISION);
        for entry in matrix.offsets[row]..diagonal {
            let pivot = pivots[matrix.columns[entry]];
            let multiplier = values[entry].fdiv(values[pivot]);
            let size = modulus(multiplier);
            let error = (errors[entry] + size * errors[pivot]) / modulus(values[pivot]) + roundings * roundoff * size;
            values[entry] = multiplier;
            for (target, source) in updates(matrix, row, entry, pivot) {
                let term = multiplier * values[source];
                let rounding = if term == ZERO {
                    0.0
                } else {
                    roundoff * modulus(values[target])
                };
                errors[target] += size * errors[source] + error * modulus(values[source]) + rounding;
                values[target] -= term;
            }
        }
        if !can_multiply(&values[matrix.span(row)], ty) || !can_divide_by(values[diagonal], ty) {
            return Some(UncertainPivot {
                row,
                cause: PivotUncertainty::Range,
            });
        }
        if errors[diagonal] > 0.0 && modulus(values[diagonal]) <= errors[diagonal] {
            return Some(UncertainPivot {
                row,
                cause: PivotUncertainty::Rounding,
            });
        }
        pivots.push(diagonal);
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::dense::Dense;

    fn uncertainty(rows: [[f64; 2]; 2], ty: DataType) -> Option<PivotUncertainty> {
        first_uncertain_pivot(&Sparse::from_dense(&Dense::from_rows(&rows)), 2, ty).map(|pivot| pivot.cause)
    }

    #[test]
    fn a_pivot_is_uncertain_only_in_a_type_that_cannot_tell_it_from_zero() {
        let nearly_singular = [[3.0, 1.0], [1.0, 1.0 / 3.0 + 1e-9]];
        assert_eq!(
            uncertainty(nearly_singular, DataType::F32),
            Some(PivotUncertainty::Rounding)
        );
        assert_eq!(uncertainty(nearly_singular, DataType::F64), None);
        assert_eq!(uncertainty([[1.0, 2.0], [2.0, 3.0]], DataType::F32), None);
    }

    #[test]
    fn a_factor_that_may_overflow_is_uncertain() {
        assert_eq!(
            uncertainty([[1e-15, 1e15], [1e15, 1.0]], DataType::F32),
            Some(PivotUncertainty::Range)
        );
        assert_eq!(uncertainty([[1e-15, 1e15], [1e15, 1.0]], DataType::F64), None);
    }
}
