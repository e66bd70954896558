//! Bounds how far each entry of a correct incomplete factorisation can be from the reference's.
//!
//! Each entry is the remainder of its equation, divided by a pivot. To first order, its error is therefore the bound on
//! that equation's residual plus the errors that it inherits from earlier entries, divided by the same pivot. Every
//! bound is then doubled, since the reference rounds too.

use super::compare::Expected;
use super::factor::{cholesky_residual, common_columns, unboosted_lu_residual, updates};
use crate::data::dense::Dense;
use crate::data::scalar::{DataType, modulus};
use crate::data::sparse::Sparse;

fn with_doubled_bounds(factors: &Sparse, errors: &[f64]) -> Expected {
    let bounds = errors.iter().map(|error| 2.0 * error).collect();
    Expected {
        bounds,
        ..Expected::exactly(Dense::column(factors.values.clone()))
    }
}

/// Returns `factor` with a bound for each entry. It must be the reference's IC(0) of the lower triangle `lower`.
pub fn expected_cholesky(lower: &Sparse, factor: &Sparse, ty: DataType) -> Expected {
    let mut errors = cholesky_residual(lower, factor, ty).expected.bounds;
    let size = |entry: usize| modulus(factor.values[entry]);
    for row in 0..factor.rows {
        for entry in factor.span(row) {
            let in_row = factor.offsets[row]..entry;
            let pivot_row = factor.span(factor.columns[entry]);
            let pivot = pivot_row.end - 1;
            let shared = common_columns(&factor.columns[in_row.clone()], &factor.columns[pivot_row.start..pivot]);
            let terms = shared.map(|(first, second)| (in_row.start + first, pivot_row.start + second));
            let inherited: f64 = terms.map(|(a, b)| errors[a] * size(b) + size(a) * errors[b]).sum();
            let from_pivot = if entry == pivot {
                0.0
            } else {
                size(entry) * errors[pivot]
            };
            errors[entry] = (errors[entry] + inherited + from_pivot) / size(pivot);
        }
    }
    with_doubled_bounds(factor, &errors)
}

/// Returns `factors` with a bound for each entry. They must be the reference's ILU(0) of `matrix`.
pub fn expected_lu(matrix: &Sparse, factors: &Sparse, ty: DataType) -> Expected {
    let mut errors = unboosted_lu_residual(matrix, factors, ty).expected.bounds;
    let size = |entry: usize| modulus(factors.values[entry]);
    for row in 0..factors.rows {
        for entry in factors.span(row).filter(|&entry| factors.columns[entry] < row) {
            let Some(pivot) = factors.position(factors.columns[entry], factors.columns[entry]) else {
                continue;
            };
            errors[entry] = (errors[entry] + size(entry) * errors[pivot]) / size(pivot);
            for (target, source) in updates(factors, row, entry, pivot) {
                errors[target] += errors[entry] * size(source) + size(entry) * errors[source];
            }
        }
    }
    with_doubled_bounds(factors, &errors)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::options::{Diagonal, Fill};
    use crate::reference::factor::{cholesky, lu};

    /// Terms of size 1 cancel to a pivot of 1/64, which inherits their errors and passes them on 64 times as large.
    #[test]
    fn a_small_pivot_widens_the_bounds_of_the_entries_under_it() {
        let bounds = |second: f64| {
            let matrix = Sparse::from_dense(&Dense::from_rows(&[
                [1.0, 1.0, 1.0],
                [1.0, second, 1.25],
                [1.0, 1.25, 9.0],
            ]));
            let lower = matrix.triangle(Fill::Lower, Diagonal::NonUnit);
            let of_lu = expected_lu(&matrix, &lu(&matrix, None).unwrap(), DataType::F32).bounds;
            let of_cholesky = expected_cholesky(&lower, &cholesky(&lower).unwrap(), DataType::F32).bounds;
            [
                of_lu[matrix.position(2, 1).unwrap()],
                of_cholesky[lower.position(2, 1).unwrap()],
            ]
        };
        for (sound, small) in bounds(2.0).into_iter().zip(bounds(1.0 + 1.0 / 64.0)) {
            assert!(
                0.0 < sound && sound < 1e-4 && small > 50.0 * sound,
                "{sound} and {small}"
            );
        }
    }
}
