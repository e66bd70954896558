//! The suite field `pivot`, which makes a triangular matrix singular on purpose.

use crate::api::param::choices;
use crate::data::scalar::ZERO;
use crate::data::sparse::Sparse;
use crate::harness::Inputs;

/// The kind of zero pivot that a case asks for.
#[derive(Clone, Copy, Debug, PartialEq, strum::FromRepr)]
pub enum Pivot {
    /// The matrix is left as it is.
    Sound,
    /// A diagonal entry is missing.
    Structural,
    /// A diagonal entry is zero.
    Numerical,
}

choices!(Pivot);

/// Returns `matrix` with a zero pivot of the given kind two thirds of the way down its diagonal. `block` is the block
/// dimension.
pub fn with_zero_pivot(inputs: &Inputs, matrix: Sparse, pivot: Pivot, block: usize) -> Sparse {
    inputs.note_change(pivot != Pivot::Sound, "a pivot was removed or made 0, as the case asks");
    let at = matrix.rows * 2 / 3;
    match pivot {
        Pivot::Sound => matrix,
        Pivot::Structural => matrix.filter(|(row, col, _)| (row / block, col / block) != (at / block, at / block)),
        Pivot::Numerical => matrix.map(|(row, col, value)| if (row, col) == (at, at) { ZERO } else { value }),
    }
}

/// Returns `matrix` with zeros to the left of each zero on its diagonal. A factorisation then eliminates nothing from
/// that row, so its pivot stays zero.
pub fn with_lasting_zero_pivots(matrix: &Sparse) -> Sparse {
    let is_zero: Vec<bool> = (0..matrix.rows).map(|row| matrix.get(row, row) == Some(ZERO)).collect();
    matrix.map(|(row, col, value)| if col < row && is_zero[row] { ZERO } else { value })
}
