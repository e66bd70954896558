//! The reference for incomplete factorisations, IC(0) and ILU(0).
//!
//! A result is checked by its residual: on the matrix's sparsity pattern, the factors must multiply back to the matrix.

use super::compare::{Expected, Residual};
use super::range::{can_divide_by, can_multiply};
use super::sampled::product_on_pattern;
use super::sums::moduli;
use super::tolerance::{Grain, ROUNDINGS_OF_DIVISION, SumBound, unit_roundoff};
use crate::data::dense::Dense;
use crate::data::options::{Diagonal, Fill, Operation};
use crate::data::scalar::{DataType, Value, ZERO, modulus, real};
use crate::data::sparse::Sparse;

/// Returns the index in `first` and the index in `second` of each column that both sorted lists hold.
///
/// It iterates over the shorter list, so that one long row does not cost its full length for every other row.
pub(super) fn common_columns<'a>(first: &'a [usize], second: &'a [usize]) -> impl Iterator<Item = (usize, usize)> + 'a {
    let is_swapped = first.len() > second.len();
    let (shorter, longer) = if is_swapped { (second, first) } else { (first, second) };
    let mut passed = 0;
    shorter.iter().enumerate().filter_map(move |(index, column)| {
        // In rows of similar length, the column is usually the very next one, and no search is needed.
        if longer.get(passed)? < column {
            passed += longer[passed..].partition_point(|other| other < column);
        }
        if longer.get(passed)? != column {
            return None;
        }
        let found = if is_swapped { (passed, index) } else { (index, passed) };
        passed += 1;
        Some(found)
    })
}

/// Returns the products `left[row, k] * conj(right[col, k])` for the columns k that both rows have.
fn shared_terms<'a>(left: &'a Sparse, row: usize, right: &'a Sparse, col: usize) -> impl Iterator<Item = Value> + 'a {
    let left_row = left.span(row);
    let right_row = right.span(col);
    common_columns(&left.columns[left_row.clone()], &right.columns[right_row.clone()])
        .map(move |(first, second)| left.values[left_row.start + first] * right.values[right_row.start + second].conj())
}

/// Returns the updates that eliminating `entry` of `row` makes, where `pivot` is the pivot's entry.
///
/// Each update is a pair of entry indices: the target in `row`, and the source in the pivot's row.
pub(super) fn updates(matrix: &Sparse, row: usize, entry: usize, pivot: usize) -> impl Iterator<Item = (usize, usize)> {
    let targets = entry + 1..matrix.offsets[row + 1];
    let sources = pivot + 1..matrix.offsets[matrix.columns[entry] + 1];
    common_columns(&matrix.columns[targets], &matrix.columns[sources])
        .map(move |(target, source)| (entry + 1 + target, pivot + 1 + source))
}

/// The first row in which IC(0) finds no positive pivot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Breakdown {
    pub row: usize,
    /// True if the pivot is negative, and false if it is missing or 0.
    pub is_negative: bool,
}

/// Computes IC(0) of the Hermitian matrix whose lower triangle is `lower`.
pub fn cholesky(lower: &Sparse) -> Result<Sparse, Breakdown> {
    let mut factor = lower.with_values(vec![ZERO; lower.nnz()]);
    for row in 0..lower.rows {
        if lower.position(row, row).is_none() {
            return Err(Breakdown {
                row,
                is_negative: false,
            });
        }
        for entry in lower.span(row) {
            let col = lower.columns[entry];
            let rest = lower.values[entry] - shared_terms(&factor, row, &factor, col).sum::<Value>();
            factor.values[entry] = match factor.get(col, col) {
                Some(pivot) if col < row => rest / pivot.re,
                _ if rest.re > 0.0 => real(rest.re.sqrt()),
                _ => {
                    return Err(Breakdown {
                        row,
                        is_negative: rest.re < 0.0,
                    });
                }
            };
        }
    }
    Ok(factor)
}

/// Returns the residual of an IC(0) that conjugates the other factor of each product before the last.
pub fn residual_conjugating_other_factor(lower: &Sparse, factor: &Sparse, ty: DataType) -> Residual {
    let mut residual = cholesky_residual(lower, factor, ty);
    for ((row, col, entry), rebuilt) in factor.entries().zip(&mut residual.rebuilt) {
        if col < row {
            let last_product = entry * factor.get(col, col).unwrap_or(ZERO).conj();
            *rebuilt = (*rebuilt - last_product).conj() + last_product;
        }
    }
    residual
}

/// Makes `residual` accept the square root of a negative pivot's magnitude, from row `first` on.
///
/// In those rows rounding may have made a pivot negative, and some libraries then continue with its magnitude.
/// `residual` must belong to `factor`, which has the pattern of `lower`.
pub fn allow_negative_pivots(residual: &mut Residual, lower: &Sparse, factor: &Sparse, first: usize) {
    for entry in (first..lower.rows).filter_map(|row| lower.position(row, row)) {
        let if_negative = residual.rebuilt[entry] - 2.0 * factor.values[entry].norm_sqr();
        if modulus(if_negative - lower.values[entry]) <= residual.expected.bounds[entry] {
            residual.rebuilt[entry] = if_negative;
        }
    }
}

/// ILU(0)'s numeric boost, which replaces each pivot of modulus `tolerance` or less by `value`.
#[derive(Clone, Copy)]
pub struct Boost {
    pub tolerance: f64,
    pub value: Value,
}

/// Computes ILU(0), or returns the first row that has a zero pivot.
///
/// Both factors are returned in one matrix, without L's unit diagonal.
pub fn lu(matrix: &Sparse, boost: Option<Boost>) -> Result<Sparse, usize> {
    let mut factors = matrix.clone();
    let mut pivots = Vec::<usize>::new();
    for row in 0..matrix.rows {
        let diagonal = matrix.position(row, row).ok_or(row)?;
        for entry in matrix.offsets[row]..diagonal {
            let above = matrix.columns[entry];
            let multiplier = factors.values[entry].fdiv(factors.values[pivots[above]]);
            factors.values[entry] = multiplier;
            for (target, source) in updates(matrix, row, entry, pivots[above]) {
                factors.values[target] = factors.values[target] - multiplier * factors.values[source];
            }
        }
        if let Some(boost) = boost
            && modulus(factors.values[diagonal]) <= boost.tolerance
        {
            factors.values[diagonal] = boost.value;
        } else if factors.values[diagonal] == ZERO {
            return Err(row);
        }
        pivots.push(diagonal);
    }
    Ok(factors)
}

/// Returns the residual of ILU(0) factors that are stored as [`lu`] returns them. The second result is the first row
/// whose pivot should have been boosted and was not.
///
/// A boosted pivot does not satisfy its equation. It is correct if the value that it replaced was small enough, and the
/// other entries determine that value to within their bound.
pub fn lu_residual(matrix: &Sparse, factors: &Sparse, boost: Option<Boost>, ty: DataType) -> (Residual, Option<usize>) {
    let mut residual = unboosted_lu_residual(matrix, factors, ty);
    let Some(Boost { tolerance, value }) = boost else {
        return (residual, None);
    };
    let mut unboosted = None;
    // A complex modulus is itself rounded.
    let slack = if ty.is_complex() {
        f64::from(ROUNDINGS_OF_DIVISION) * unit_roundoff(ty) * tolerance
    } else {
        0.0
    };
    for (row, entry) in (0..matrix.rows).filter_map(|row| Some((row, matrix.position(row, row)?))) {
        let pivot = factors.values[entry];
        let replaced = matrix.values[entry] - (residual.rebuilt[entry] - pivot);
        if pivot == value && modulus(replaced) <= tolerance + slack + residual.expected.bounds[entry] {
            residual.rebuilt[entry] = matrix.values[entry];
        } else if modulus(pivot) <= tolerance - slack {
            unboosted.get_or_insert(row);
        }
    }
    (residual, unboosted)
}

/// Returns the residual of `L * U` against `matrix`, with no allowance for boosted pivots.
pub(super) fn unboosted_lu_residual(matrix: &Sparse, factors: &Sparse, ty: DataType) -> Residual {
    let lower = factors.triangle(Fill::Lower, Diagonal::Unit);
    let upper = factors.triangle(Fill::Upper, Diagonal::NonUnit);
    residual(matrix, &lower, &upper, ty)
}

/// Returns the residual of `factor * factor^H` against the lower triangle `lower`.
pub fn cholesky_residual(lower: &Sparse, factor: &Sparse, ty: DataType) -> Residual {
    residual(lower, factor, &factor.apply(Operation::ConjugateTranspose), ty)
}

/// Returns the residual of `left * right` against `matrix`, at each entry of `matrix`.
///
/// Each entry of a factor solves one equation of this product. In any order of summation, its error is one rounding for
/// each term, and one division or square root. If that quotient is flushed to zero, the equation also loses the
/// smallest normal number times the pivot.
pub fn residual(matrix: &Sparse, left: &Sparse, right: &Sparse, ty: DataType) -> Residual {
    let bound = SumBound::new(ty.into(), Grain::FINEST);
    let sums = product_on_pattern(matrix, left, right);
    let pivot = |row| modulus(right.get(row, row).unwrap_or(ZERO));
    let flushed: Vec<f64> = (0..matrix.rows).map(|row| ty.smallest_normal() * pivot(row)).collect();
    let mut bounds = moduli(&matrix.values);
    for row in 0..matrix.rows {
        for entry in matrix.span(row) {
            let col = matrix.columns[entry];
            let magnitude = bounds[entry] + sums.magnitudes[entry];
            bounds[entry] = bound.allowed_error(0.0, magnitude, sums.terms[entry] + ROUNDINGS_OF_DIVISION)
                + if col < row { flushed[col] } else { 0.0 };
        }
    }
    let rebuilt = sums.values.values;
    let expected = Expected {
        bounds,
        ..Expected::exactly(Dense::column(matrix.values.clone()))
    };
    Residual {
        rebuilt,
        expected,
        operands_fit: fits(matrix, ty),
    }
}

/// Returns whether the entries of a matrix, or of its factors, are far from overflow and underflow in `ty`.
pub fn fits(matrix: &Sparse, ty: DataType) -> bool {
    let mut diagonal = (0..matrix.rows).filter_map(|row| matrix.get(row, row));
    can_multiply(&matrix.values, ty) && diagonal.all(|pivot| can_divide_by(pivot, ty))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_factorisation_worked_by_hand() {
        // The fill at (2, 1) is dropped, so the last pivot is sqrt(13 - 4), not sqrt(13 - 4 - 1).
        let lower = Sparse::from_dense(&Dense::from_rows(&[[4.0, 0.0, 0.0], [2.0, 5.0, 0.0], [4.0, 0.0, 13.0]]));
        let factor = cholesky(&lower).unwrap();
        assert_eq!(
            factor.to_dense(),
            Dense::from_rows(&[[2.0, 0.0, 0.0], [1.0, 2.0, 0.0], [2.0, 0.0, 3.0]])
        );
        assert_eq!(cholesky_residual(&lower, &factor, DataType::F32).rebuilt, lower.values);
    }

    #[test]
    fn an_lu_factorisation_worked_by_hand() {
        // The fill at (1, 2) and (2, 1) is dropped.
        let matrix = Sparse::from_dense(&Dense::from_rows(&[[2.0, 1.0, 3.0], [4.0, 5.0, 0.0], [6.0, 0.0, 10.0]]));
        let factors = lu(&matrix, None).unwrap();
        assert_eq!(
            factors.to_dense(),
            Dense::from_rows(&[[2.0, 1.0, 3.0], [2.0, 3.0, 0.0], [3.0, 0.0, 1.0]])
        );
        assert_eq!(
            lu_residual(&matrix, &factors, None, DataType::F32).0.rebuilt,
            matrix.values
        );
    }

    #[test]
    fn a_boost_must_be_made_where_it_is_due_and_nowhere_else() {
        let matrix = Sparse::from_dense(&Dense::from_rows(&[[2.0, 1.0], [4.0, 2.0]]));
        let boost = Some(Boost {
            tolerance: 0.5,
            value: real(8.0),
        });
        assert_eq!(lu(&matrix, None), Err(1));
        assert_eq!(lu(&matrix, boost).unwrap().values, [2.0, 1.0, 2.0, 8.0].map(real));
        let rebuilds = |values: [f64; 4]| {
            let factors = matrix.with_values(values.map(real).to_vec());
            let (residual, unboosted) = lu_residual(&matrix, &factors, boost, DataType::F32);
            unboosted.map_or(Ok(residual.rebuilt == matrix.values), Err)
        };
        assert_eq!(rebuilds([2.0, 1.0, 2.0, 8.0]), Ok(true));
        assert_eq!(rebuilds([2.0, 1.0, 2.0, 0.0]), Err(1));
        assert_eq!(rebuilds([8.0, 1.0, 0.5, 1.5]), Ok(false));
    }

    #[test]
    fn common_columns_are_found_from_either_side() {
        let short = [2, 3, 7, 11];
        let long = [0, 1, 2, 3, 4, 5, 8, 11, 12];
        assert_eq!(
            common_columns(&short, &long).collect::<Vec<_>>(),
            [(0, 2), (1, 3), (3, 7)]
        );
        assert_eq!(
            common_columns(&long, &short).collect::<Vec<_>>(),
            [(2, 0), (3, 1), (7, 3)]
        );
    }

    #[test]
    fn an_indefinite_matrix_breaks_down() {
        assert_eq!(
            cholesky(&Sparse::from_dense(&Dense::from_rows(&[[1.0, 0.0], [2.0, 3.0]]))),
            Err(Breakdown {
                row: 1,
                is_negative: true
            })
        );
    }

    #[test]
    fn the_root_of_a_negative_pivots_magnitude_is_allowed_only_from_the_uncertain_row() {
        let lower = Sparse::from_dense(&Dense::from_rows(&[[1.0, 0.0], [2.0, 3.0]]));
        let last_entry = |pivot: f64, first| {
            let factor = lower.with_values([1.0, 2.0, pivot].map(real).into());
            let mut residual = cholesky_residual(&lower, &factor, DataType::F64);
            allow_negative_pivots(&mut residual, &lower, &factor, first);
            residual.rebuilt[2].re
        };
        assert_eq!(
            [last_entry(1.0, 1), last_entry(1.0, 2), last_entry(2.0, 1)],
            [3.0, 5.0, 8.0]
        );
    }
}
