//! The reference for incomplete factorisations: on the matrix's own pattern, the factors must multiply back to it.

use super::compare::{Expected, Residual};
use super::range::{can_divide_by, can_multiply, smallest_normal};
use super::tolerance::{Grain, ROUNDINGS_OF_DIVISION, SumBound, unit_roundoff};
use crate::data::dense::Dense;
use crate::data::options::{Diagonal, Fill, Operation};
use crate::data::scalar::{DataType, Value, ZERO, modulus, real};
use crate::data::sparse::Sparse;

/// The places in `first` and in `second` of each column that both hold. It takes the time of the shorter, so that one
/// long row does not cost its length for each of the others.
pub(super) fn common_columns<'a>(first: &'a [usize], second: &'a [usize]) -> impl Iterator<Item = (usize, usize)> + 'a {
    let is_swapped = first.len() > second.len();
    let (shorter, longer) = if is_swapped { (second, first) } else { (first, second) };
    let mut passed = 0;
    shorter.iter().enumerate().filter_map(move |(own, column)| {
        // Rows of like lengths mostly find it at the very next place.
        if longer.get(passed)? < column {
            passed += longer[passed..].partition_point(|other| other < column);
        }
        let found =
            (longer.get(passed)? == column).then_some(if is_swapped { (passed, own) } else { (own, passed) })?;
        passed += 1;
        Some(found)
    })
}

/// The products `left[row, k] * conj(right[col, k])` over the columns k that both rows have.
fn shared_terms<'a>(left: &'a Sparse, row: usize, right: &'a Sparse, col: usize) -> impl Iterator<Item = Value> + 'a {
    let (own, other) = (left.span(row), right.span(col));
    common_columns(&left.columns[own.clone()], &right.columns[other.clone()])
        .map(move |(first, second)| left.values[own.start + first] * right.values[other.start + second].conj())
}

/// In the elimination of `entry` of `row` by the row whose pivot is the entry `pivot`: each entry that is updated, and
/// the entry of the pivot's row that updates it.
pub(super) fn updates(matrix: &Sparse, row: usize, entry: usize, pivot: usize) -> impl Iterator<Item = (usize, usize)> {
    let (targets, sources) = (
        entry + 1..matrix.offsets[row + 1],
        pivot + 1..matrix.offsets[matrix.columns[entry] + 1],
    );
    common_columns(&matrix.columns[targets], &matrix.columns[sources])
        .map(move |(target, source)| (entry + 1 + target, pivot + 1 + source))
}

/// The first row without a positive pivot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Breakdown {
    pub row: usize,
    /// Otherwise the pivot is missing or 0.
    pub is_negative: bool,
}

/// IC(0) of the matrix whose lower triangle is `lower`.
pub fn cholesky(lower: &Sparse) -> Result<Sparse, Breakdown> {
    let mut factor = lower.with_values(vec![ZERO; lower.nnz()]);
    for row in 0..lower.rows {
        lower.position(row, row).ok_or(Breakdown {
            row,
            is_negative: false,
        })?;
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
    let mut residual = residual(lower, factor, factor, ty);
    for ((row, col, entry), rebuilt) in factor.entries().zip(&mut residual.rebuilt) {
        if col < row {
            let last_product = entry * factor.get(col, col).unwrap_or(ZERO).conj();
            *rebuilt = (*rebuilt - last_product).conj() + last_product;
        }
    }
    residual
}

/// From row `first` on, rounding may have made a pivot negative, and a library may take the root of its magnitude.
/// `residual` is that of `factor`, which has the pattern of `lower`.
pub fn allow_negative_pivots(residual: &mut Residual, lower: &Sparse, factor: &Sparse, first: usize) {
    for entry in (first..lower.rows).filter_map(|row| lower.position(row, row)) {
        let if_negative = residual.rebuilt[entry] - 2.0 * factor.values[entry].norm_sqr();
        if modulus(if_negative - lower.values[entry]) <= residual.expected.bounds[entry] {
            residual.rebuilt[entry] = if_negative;
        }
    }
}

/// Replaces a pivot of modulus `tolerance` or less by `value`.
#[derive(Clone, Copy)]
pub struct Boost {
    pub tolerance: f64,
    pub value: Value,
}

/// ILU(0), with both factors in one matrix and L's unit diagonal left out; or the first row without a pivot.
pub fn lu(matrix: &Sparse, boost: Option<Boost>) -> Result<Sparse, usize> {
    let (mut factors, mut pivots) = (matrix.clone(), Vec::<usize>::new());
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
        match boost {
            Some(boost) if modulus(factors.values[diagonal]) <= boost.tolerance => {
                factors.values[diagonal] = boost.value
            }
            _ if factors.values[diagonal] == ZERO => return Err(row),
            _ => {}
        }
        pivots.push(diagonal);
    }
    Ok(factors)
}

/// As `residual`, for factors that are stored as `lu` returns them.
///
/// A boosted pivot leaves its equation unsolved. It is right if what it replaced, which the other entries
/// determine to within their bound, was small enough. The second result is the first row whose pivot should have been
/// boosted, and was not.
pub fn lu_residual(matrix: &Sparse, factors: &Sparse, boost: Option<Boost>, ty: DataType) -> (Residual, Option<usize>) {
    let upper = factors
        .triangle(Fill::Upper, Diagonal::NonUnit)
        .apply(Operation::ConjugateTranspose);
    let mut residual = residual(matrix, &factors.triangle(Fill::Lower, Diagonal::Unit), &upper, ty);
    let Some(Boost { tolerance, value }) = boost else {
        return (residual, None);
    };
    let mut unboosted = None;
    // A complex modulus is itself rounded.
    let doubt = if ty.is_complex() {
        f64::from(ROUNDINGS_OF_DIVISION) * unit_roundoff(ty) * tolerance
    } else {
        0.0
    };
    for (row, entry) in (0..matrix.rows).filter_map(|row| Some((row, matrix.position(row, row)?))) {
        let pivot = factors.values[entry];
        let replaced = matrix.values[entry] - (residual.rebuilt[entry] - pivot);
        if pivot == value && modulus(replaced) <= tolerance + doubt + residual.expected.bounds[entry] {
            residual.rebuilt[entry] = matrix.values[entry];
        } else if modulus(pivot) <= tolerance - doubt {
            unboosted.get_or_insert(row);
        }
    }
    (residual, unboosted)
}

/// `left * right^H` at each entry of `matrix`, against that entry.
///
/// However its sum is ordered, an entry of a factor solves one equation of this product, up to a
/// rounding for each term and one division or square root. If that quotient is flushed to zero, the equation loses the
/// least normal number times the pivot.
pub fn residual(matrix: &Sparse, left: &Sparse, right: &Sparse, ty: DataType) -> Residual {
    let bound = SumBound::new(ty.into(), Grain::FINEST);
    let (mut rebuilt, mut bounds) = (Vec::with_capacity(matrix.nnz()), Vec::with_capacity(matrix.nnz()));
    let pivots = Vec::from_iter((0..matrix.rows).map(|row| right.get(row, row).unwrap_or(ZERO)));
    for (row, col, entry) in matrix.entries() {
        let add = |(sum, magnitude, terms), term| (sum + term, magnitude + modulus(term), terms + 1);
        let (sum, magnitude, terms) = shared_terms(left, row, right, col).fold((ZERO, modulus(entry), 0), add);
        rebuilt.push(sum);
        let flushed = if col < row {
            smallest_normal(ty) * modulus(pivots[col])
        } else {
            0.0
        };
        bounds.push(bound.of(0.0, magnitude, terms + ROUNDINGS_OF_DIVISION) + flushed);
    }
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

/// Whether the entries of a matrix, or of its factors, are far from the ends of the range of `ty`.
pub fn fits(matrix: &Sparse, ty: DataType) -> bool {
    let mut diagonal = (0..matrix.rows).filter_map(|row| matrix.get(row, row));
    can_multiply(&matrix.values, ty) && diagonal.all(|pivot| can_divide_by(pivot, ty))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_factorisation_worked_on_paper() {
        // The fill at (2, 1) is dropped, so the last pivot is sqrt(13 - 4), not sqrt(13 - 4 - 1).
        let lower = Sparse::of_dense(&Dense::of_rows(&[[4.0, 0.0, 0.0], [2.0, 5.0, 0.0], [4.0, 0.0, 13.0]]));
        let factor = cholesky(&lower).unwrap();
        assert_eq!(
            factor.to_dense(),
            Dense::of_rows(&[[2.0, 0.0, 0.0], [1.0, 2.0, 0.0], [2.0, 0.0, 3.0]])
        );
        assert_eq!(residual(&lower, &factor, &factor, DataType::F32).rebuilt, lower.values);
    }

    #[test]
    fn an_lu_factorisation_worked_on_paper() {
        // The fill at (1, 2) and (2, 1) is dropped.
        let matrix = Sparse::of_dense(&Dense::of_rows(&[[2.0, 1.0, 3.0], [4.0, 5.0, 0.0], [6.0, 0.0, 10.0]]));
        let factors = lu(&matrix, None).unwrap();
        assert_eq!(
            factors.to_dense(),
            Dense::of_rows(&[[2.0, 1.0, 3.0], [2.0, 3.0, 0.0], [3.0, 0.0, 1.0]])
        );
        assert_eq!(
            lu_residual(&matrix, &factors, None, DataType::F32).0.rebuilt,
            matrix.values
        );
    }

    #[test]
    fn a_boost_must_be_made_where_it_is_due_and_nowhere_else() {
        let matrix = Sparse::of_dense(&Dense::of_rows(&[[2.0, 1.0], [4.0, 2.0]]));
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
        let (short, long) = ([2, 3, 7, 11], [0, 1, 2, 3, 4, 5, 8, 11, 12]);
        assert_eq!(Vec::from_iter(common_columns(&short, &long)), [(0, 2), (1, 3), (3, 7)]);
        assert_eq!(Vec::from_iter(common_columns(&long, &short)), [(2, 0), (3, 1), (7, 3)]);
    }

    #[test]
    fn an_indefinite_matrix_breaks_down() {
        assert_eq!(
            cholesky(&Sparse::of_dense(&Dense::of_rows(&[[1.0, 0.0], [2.0, 3.0]]))),
            Err(Breakdown {
                row: 1,
                is_negative: true
            })
        );
    }

    #[test]
    fn the_root_of_a_negative_pivots_magnitude_is_allowed_only_from_the_doubtful_row() {
        let lower = Sparse::of_dense(&Dense::of_rows(&[[1.0, 0.0], [2.0, 3.0]]));
        let last_entry = |pivot: f64, first| {
            let factor = lower.with_values([1.0, 2.0, pivot].map(real).into());
            let mut residual = residual(&lower, &factor, &factor, DataType::F64);
            allow_negative_pivots(&mut residual, &lower, &factor, first);
            residual.rebuilt[2].re
        };
        assert_eq!(
            [last_entry(1.0, 1), last_entry(1.0, 2), last_entry(2.0, 1)],
            [3.0, 5.0, 8.0]
        );
    }
}
