//! Block storage of a sparse matrix.

use super::options::Direction;
use super::scalar::{Value, ZERO};
use super::sparse::Sparse;

/// Compressed rows of dense blocks (BSR, and GEBSR where the blocks are not square).
pub struct Blocks {
    pub block_rows: usize,
    pub block_cols: usize,
    pub offsets: Vec<usize>,
    pub columns: Vec<usize>,
    pub values: Vec<Value>,
}

impl Blocks {
    /// Keeps every block of `height` by `width` that holds an entry, padded with zeros.
    pub fn of(matrix: &Sparse, (height, width): (usize, usize), direction: Direction) -> Self {
        let (block_rows, block_cols) = (matrix.rows.div_ceil(height), matrix.cols.div_ceil(width));
        let mut blocks = Self { block_rows, block_cols, offsets: vec![0], columns: Vec::new(), values: Vec::new() };
        for block_row in 0..block_rows {
            let rows = block_row * height..((block_row + 1) * height).min(matrix.rows);
            let entries = matrix.offsets[rows.start]..matrix.offsets[rows.end];
            let mut columns: Vec<usize> = matrix.columns[entries].iter().map(|col| col / width).collect();
            columns.sort_unstable();
            columns.dedup();

            let first = blocks.columns.len();
            blocks.values.resize((first + columns.len()) * height * width, ZERO);
            for row in rows {
                for (col, value) in matrix.row(row) {
                    let block = first + columns.partition_point(|&other| other < col / width);
                    let within = match direction {
                        Direction::Row => row % height * width + col % width,
                        Direction::Column => col % width * height + row % height,
                    };
                    blocks.values[block * height * width + within] = value;
                }
            }
            blocks.columns.extend(columns);
            blocks.offsets.push(blocks.columns.len());
        }
        blocks
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::dense::Dense;

    #[test]
    fn a_block_that_overhangs_is_padded() {
        let matrix = Sparse::of_dense(&Dense::of_rows(&[[1.0, 2.0, 0.0], [3.0, 0.0, 0.0], [0.0, 0.0, 4.0]]));
        let parts = |direction| Blocks::of(&matrix, (2, 2), direction).values.iter().map(|v| v.re).collect::<Vec<_>>();
        assert_eq!(parts(Direction::Row), [1.0, 2.0, 3.0, 0.0, 4.0, 0.0, 0.0, 0.0]);
        assert_eq!(parts(Direction::Column), [1.0, 3.0, 2.0, 0.0, 4.0, 0.0, 0.0, 0.0]);
    }
}
