//! Block storage of a sparse matrix.

use super::options::{Direction, Operation};
use super::scalar::{Value, ZERO, real};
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
            let columns = block_columns(matrix, block_row, (height, width));

            let first = blocks.columns.len();
            blocks.values.resize((first + columns.len()) * height * width, ZERO);
            for row in rows {
                for (col, value) in matrix.row(row) {
                    let block = first + columns.partition_point(|&other| other < col / width);
                    let within = place_in_block((row % height, col % width), (height, width), direction);
                    blocks.values[block * height * width + within] = value;
                }
            }
            blocks.columns.extend(columns);
            blocks.offsets.push(blocks.columns.len());
        }
        blocks
    }

    /// Every element of every block as an entry. `values` stand in for the blocks' own.
    pub fn expand(&self, values: &[Value], (height, width): (usize, usize), direction: Direction) -> Sparse {
        let of_row = |row: usize| {
            let blocks = self.offsets[row / height]..self.offsets[row / height + 1];
            blocks.flat_map(move |block| {
                (0..width).map(move |col| {
                    let within = place_in_block((row % height, col), (height, width), direction);
                    (row, self.columns[block] * width + col, values[block * height * width + within])
                })
            })
        };
        let rows = self.block_rows * height;
        Sparse::of_sorted(rows, self.block_cols * width, (0..rows).flat_map(of_row))
    }

    /// The same blocks in compressed columns. Each keeps its own layout.
    pub fn by_columns(&self) -> Self {
        let (offsets, columns) = (self.offsets.clone(), self.columns.clone());
        let numbers = (0..columns.len()).map(|block| real(block as f64)).collect();
        let moved = Sparse { rows: self.block_rows, cols: self.block_cols, offsets, columns, values: numbers }
            .apply(Operation::Transpose);
        let size = self.values.len().checked_div(self.columns.len()).unwrap_or(0);
        let values =
            moved.values.iter().flat_map(|block| &self.values[block.re as usize * size..][..size]).copied().collect();
        Self { block_rows: moved.rows, block_cols: moved.cols, offsets: moved.offsets, columns: moved.columns, values }
    }
}

/// The blocks of one row of blocks that hold an entry.
fn block_columns(matrix: &Sparse, block_row: usize, (height, width): (usize, usize)) -> Vec<usize> {
    let entries = matrix.offsets[block_row * height]..matrix.offsets[((block_row + 1) * height).min(matrix.rows)];
    let mut columns: Vec<usize> = matrix.columns[entries].iter().map(|col| col / width).collect();
    columns.sort_unstable();
    columns.dedup();
    columns
}

/// How many blocks of `shape` hold an entry.
pub fn count_blocks(matrix: &Sparse, shape: (usize, usize)) -> usize {
    if shape == (1, 1) {
        return matrix.nnz();
    }
    (0..matrix.rows.div_ceil(shape.0)).map(|block_row| block_columns(matrix, block_row, shape).len()).sum()
}

fn place_in_block((row, col): (usize, usize), (height, width): (usize, usize), direction: Direction) -> usize {
    match direction {
        Direction::Row => row * width + col,
        Direction::Column => col * height + row,
    }
}

/// `matrix` padded to whole blocks, with explicit zeros in the rest of each block that holds an entry.
pub fn filled(matrix: &Sparse, shape: (usize, usize)) -> Sparse {
    let blocks = Blocks::of(matrix, shape, Direction::Row);
    blocks.expand(&blocks.values, shape, Direction::Row)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::dense::Dense;

    #[test]
    fn blocks_expand_and_move_whole() {
        let matrix = Sparse::of_dense(&Dense::of_rows(&[[0.0, 0.0, 1.0], [2.0, 3.0, 0.0]]));
        let whole = filled(&matrix, (1, 2));
        assert_eq!((whole.cols, &whole.columns[..]), (4, &[2, 3, 0, 1][..]));
        let moved = Blocks::of(&matrix, (1, 2), Direction::Row).by_columns();
        assert_eq!((moved.columns, moved.values), (vec![1, 0], [2.0, 3.0, 1.0, 0.0].map(real).to_vec()));
    }

    #[test]
    fn a_block_that_overhangs_is_padded() {
        let matrix = Sparse::of_dense(&Dense::of_rows(&[[1.0, 2.0, 0.0], [3.0, 0.0, 0.0], [0.0, 0.0, 4.0]]));
        let parts = |direction| Blocks::of(&matrix, (2, 2), direction).values.iter().map(|v| v.re).collect::<Vec<_>>();
        assert_eq!(parts(Direction::Row), [1.0, 2.0, 3.0, 0.0, 4.0, 0.0, 0.0, 0.0]);
        assert_eq!(parts(Direction::Column), [1.0, 3.0, 2.0, 0.0, 4.0, 0.0, 0.0, 0.0]);
    }
}
