//! Conversions, sorts and pruning.

mod block_calls;
mod blocks;
mod columns;
mod compress;
mod dense;
pub mod hyb;
mod indices;
mod prune;
mod prune_calls;
mod sort;

use crate::data::options::{Direction, Operation};
use crate::data::sparse::Sparse;
use crate::routines::Routine;

pub const GROUPS: [&[&Routine]; 8] = [
    indices::ROUTINES,
    sort::ROUTINES,
    columns::ROUTINES,
    blocks::ROUTINES,
    dense::ROUTINES,
    hyb::ROUTINES,
    compress::ROUTINES,
    prune::ROUTINES,
];

/// `matrix` with a row for each of its rows, or for each of its columns.
fn compressed_lines(matrix: &Sparse, direction: Direction) -> Sparse {
    matrix.apply(match direction {
        Direction::Row => Operation::None,
        Direction::Column => Operation::Transpose,
    })
}
