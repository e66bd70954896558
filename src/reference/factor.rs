//! The reference for incomplete factorisations: on the matrix's own pattern, the factors must multiply back to it.

use super::compare::{Expected, Residual};
use super::tolerance::{Grain, ROUNDINGS_OF_DIVISION, SumBound};
use crate::data::dense::Dense;
use crate::data::scalar::{DataType, Value, ZERO, modulus, real};
use crate::data::sparse::Sparse;

/// The products `left[row, k] * conj(right[col, k])` over the columns k that both rows have.
fn shared_terms<'a>(left: &'a Sparse, row: usize, right: &'a Sparse, col: usize) -> impl Iterator<Item = Value> + 'a {
    let mut others = right.row(col).peekable();
    left.row(row).filter_map(move |(inner, value)| {
        while others.next_if(|(other, _)| *other < inner).is_some() {}
        others.next_if(|(other, _)| *other == inner).map(|(_, other)| value * other.conj())
    })
}

/// IC(0) of the matrix whose lower triangle is `lower`, or the first row without a positive pivot.
pub fn cholesky(lower: &Sparse) -> Result<Sparse, usize> {
    let mut factor = lower.with_values(vec![ZERO; lower.nnz()]);
    for row in 0..lower.rows {
        lower.position(row, row).ok_or(row)?;
        for entry in lower.span(row) {
            let col = lower.columns[entry];
            let rest = lower.values[entry] - shared_terms(&factor, row, &factor, col).sum::<Value>();
            factor.values[entry] = match factor.get(col, col) {
                Some(pivot) if col < row => rest / pivot.re,
                _ if rest.re > 0.0 => real(rest.re.sqrt()),
                _ => return Err(row),
            };
        }
    }
    Ok(factor)
}

/// `left * right^H` at each entry of `matrix`, against that entry.
///
/// However its sum is ordered, an entry of a factor solves one equation of this product, up to a
/// rounding for each term and one division or square root.
pub fn residual(matrix: &Sparse, left: &Sparse, right: &Sparse, ty: DataType) -> Residual {
    let bound = SumBound::new(ty.into(), Grain(-Grain::COARSEST.0));
    let (mut rebuilt, mut bounds) = (Vec::with_capacity(matrix.nnz()), Vec::with_capacity(matrix.nnz()));
    for (row, col, entry) in matrix.entries() {
        let add = |(sum, magnitude, terms), term| (sum + term, magnitude + modulus(term), terms + 1);
        let (sum, magnitude, terms) = shared_terms(left, row, right, col).fold((ZERO, modulus(entry), 0), add);
        rebuilt.push(sum);
        bounds.push(bound.of(0.0, magnitude, terms + ROUNDINGS_OF_DIVISION));
    }
    Residual { rebuilt, expected: Expected { values: Dense::column(matrix.values.clone()), bounds, longest_sum: 0 } }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_factorisation_worked_on_paper() {
        // The fill at (2, 1) is dropped, so the last pivot is sqrt(13 - 4), not sqrt(13 - 4 - 1).
        let lower = Sparse::of_dense(&Dense::of_rows(&[[4.0, 0.0, 0.0], [2.0, 5.0, 0.0], [4.0, 0.0, 13.0]]));
        let factor = cholesky(&lower).unwrap();
        assert_eq!(factor.to_dense(), Dense::of_rows(&[[2.0, 0.0, 0.0], [1.0, 2.0, 0.0], [2.0, 0.0, 3.0]]));
        assert_eq!(residual(&lower, &factor, &factor, DataType::F32).rebuilt, lower.values);
    }

    #[test]
    fn an_indefinite_matrix_breaks_down() {
        assert_eq!(cholesky(&Sparse::of_dense(&Dense::of_rows(&[[1.0, 0.0], [2.0, 3.0]]))), Err(1));
    }
}
