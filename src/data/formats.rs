//! Converts between CSR and the block formats, BSR and GEBSR.

use std::ops::Range;

use super::array::Array;
use super::options::{Direction, Operation};
use super::scalar::{DataType, Value, ZERO, real};
use super::sparse::Sparse;

/// A matrix as compressed rows of dense blocks: BSR, or GEBSR if the blocks are not square.
pub struct Blocks {
    /// The number of rows of blocks.
    pub block_rows: usize,
    /// The number of columns of blocks.
    pub block_cols: usize,
    pub offsets: Vec<usize>,
    pub columns: Vec<usize>,
    pub values: Vec<Value>,
}

impl From<Sparse> for Blocks {
    /// Makes each entry a block of one element.
    fn from(matrix: Sparse) -> Self {
        Self {
            block_rows: matrix.rows,
            block_cols: matrix.cols,
            offsets: matrix.offsets,
            columns: matrix.columns,
            values: matrix.values,
        }
    }
}

impl Blocks {
    /// Converts `matrix` to blocks of `shape`. Every block that holds an entry is kept, and is padded with zeros.
    pub fn of(matrix: &Sparse, shape: (usize, usize), direction: Direction) -> Self {
        if shape == (1, 1) {
            return matrix.clone().into();
        }
        let (pattern, indices) = Self::pattern_of(matrix, shape, direction);
        let mut values = vec![ZERO; pattern.columns.len() * shape.0 * shape.1];
        for (index, &value) in indices.into_iter().zip(&matrix.values) {
            values[index] = value;
        }
        Self { values, ..pattern }
    }

    /// Returns the blocks that [`Self::of`] keeps, without values, and the index of each entry among the blocks'
    /// values.
    pub fn pattern_of(matrix: &Sparse, (height, width): (usize, usize), direction: Direction) -> (Self, Vec<usize>) {
        let block_rows = matrix.rows.div_ceil(height);
        let block_cols = matrix.cols.div_ceil(width);
        let mut blocks = Self {
            block_rows,
            block_cols,
            offsets: vec![0],
            columns: Vec::new(),
            values: Vec::new(),
        };
        let mut columns = Vec::new();
        let mut indices = Vec::with_capacity(matrix.nnz());
        let block_len = height.saturating_mul(width);
        for block_row in 0..block_rows {
            block_columns(matrix, block_row, (height, width), &mut columns);
            let first = blocks.columns.len();
            let top = block_row * height;
            for row in top..(top + height).min(matrix.rows) {
                let mut block = 0;
                for &col in &matrix.columns[matrix.span(row)] {
                    while (columns[block] + 1) * width <= col {
                        block += 1;
                    }
                    let within = index_in_block((row - top, col - columns[block] * width), (height, width), direction);
                    // The caller rejects blocks that are too large for memory. Until then, the index must not overflow.
                    indices.push((first + block).saturating_mul(block_len).saturating_add(within));
                }
            }
            blocks.columns.extend(&columns);
            blocks.offsets.push(blocks.columns.len());
        }
        (blocks, indices)
    }

    /// Converts to CSR, with an entry for every element of every block. `values` is used instead of `self.values`.
    pub fn expand(&self, values: &[Value], (height, width): (usize, usize), direction: Direction) -> Sparse {
        let rows = self.block_rows * height;
        let cols = self.block_cols * width;
        if (height, width) == (1, 1) {
            return Sparse {
                rows,
                cols,
                offsets: self.offsets.clone(),
                columns: self.columns.clone(),
                values: values.to_vec(),
            };
        }
        let mut offsets = Vec::with_capacity(rows + 1);
        let mut columns = Vec::with_capacity(values.len());
        let mut entries = Vec::with_capacity(values.len());
        offsets.push(0);
        for (blocks, row) in self
            .offsets
            .windows(2)
            .flat_map(|blocks| (0..height).map(move |row| (blocks, row)))
        {
            for block in blocks[0]..blocks[1] {
                columns.extend(self.columns[block] * width..(self.columns[block] + 1) * width);
                entries.extend((0..width).map(|col| {
                    values[block * height * width + index_in_block((row, col), (height, width), direction)]
                }));
            }
            offsets.push(columns.len());
        }
        Sparse {
            rows,
            cols,
            offsets,
            columns,
            values: entries,
        }
    }

    /// Works like [`Self::expand`] on a typed array, and returns the offsets, the columns and the values. The offsets
    /// and columns are 32-bit integers that count from `base`.
    pub fn expand_array(
        &self,
        values: &Array,
        (height, width): (usize, usize),
        direction: Direction,
        base: usize,
    ) -> [Array; 3] {
        let mut columns = Array::to_overwrite(DataType::I32, values.len());
        let mut entries = Array::to_overwrite(values.ty, values.len());
        let mut offsets = Vec::with_capacity(self.block_rows * height + 1);
        for blocks in self.offsets.windows(2) {
            let first = blocks[0] * height * width;
            let row_len = (blocks[1] - blocks[0]) * width;
            offsets.extend((0..height).map(|row| first + row * row_len));
        }
        offsets.push(values.len());
        self.expand_columns(columns.bytes.as_chunks_mut().0, (height, width), base);
        let from = &values.bytes[..];
        let to = &mut entries.bytes[..];
        let shape = (height, width);
        match values.ty.size() {
            4 => self.expand_values::<4>(from, to, shape, direction),
            8 => self.expand_values::<8>(from, to, shape, direction),
            16 => self.expand_values::<16>(from, to, shape, direction),
            _ => unreachable!("the typed API has no {}", values.ty),
        }
        [Array::from_indices(DataType::I32, &offsets, base), columns, entries]
    }

    /// Returns the range of blocks and the range of elements of each non-empty block row. Expanding moves no element
    /// out of its range.
    fn spans(&self, block_len: usize) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
        let non_empty = self.offsets.windows(2).filter(|blocks| blocks[0] < blocks[1]);
        non_empty.map(move |blocks| (blocks[0]..blocks[1], blocks[0] * block_len..blocks[1] * block_len))
    }

    fn expand_columns(&self, columns: &mut [[u8; 4]], (height, width): (usize, usize), base: usize) {
        for (blocks, elements) in self.spans(height * width) {
            let (first_row, others) = columns[elements].split_at_mut(blocks.len() * width);
            for (in_block, block_col) in first_row.chunks_exact_mut(width).zip(&self.columns[blocks]) {
                for (column, col) in in_block.iter_mut().zip(block_col * width + base..) {
                    *column = (col as i32).to_ne_bytes();
                }
            }
            for row in others.chunks_exact_mut(first_row.len()) {
                row.copy_from_slice(first_row);
            }
        }
    }

    fn expand_values<const SIZE: usize>(
        &self,
        from: &[u8],
        to: &mut [u8],
        shape: (usize, usize),
        direction: Direction,
    ) {
        let from = from.as_chunks::<SIZE>().0;
        let to = to.as_chunks_mut::<SIZE>().0;
        let (height, width) = shape;
        let row_step = index_in_block((1, 0), shape, direction);
        let col_step = index_in_block((0, 1), shape, direction);
        for (blocks, elements) in self.spans(height * width) {
            let from = &from[elements.clone()];
            let to = &mut to[elements];
            let row_len = blocks.len() * width;
            for row in 0..height {
                for block in 0..blocks.len() {
                    let first = block * height * width + row * row_step;
                    for (col, entry) in to[row * row_len + block * width..][..width].iter_mut().enumerate() {
                        *entry = from[first + col * col_step];
                    }
                }
            }
        }
    }

    /// Converts `matrix` to compressed columns of blocks of `shape`, each of which is stored row by row.
    pub fn of_columns(matrix: &Sparse, shape: (usize, usize)) -> Self {
        if shape == (1, 1) {
            matrix.apply(Operation::Transpose).into()
        } else {
            Self::of(matrix, shape, Direction::Row).by_columns()
        }
    }

    /// Converts to compressed columns of blocks. The layout inside each block does not change.
    fn by_columns(&self) -> Self {
        let offsets = self.offsets.clone();
        let columns = self.columns.clone();
        let numbers = (0..columns.len()).map(|block| real(block as f64)).collect();
        let moved = Sparse {
            rows: self.block_rows,
            cols: self.block_cols,
            offsets,
            columns,
            values: numbers,
        }
        .apply(Operation::Transpose);
        let size = self.values.len().checked_div(self.columns.len()).unwrap_or(0);
        let values = moved
            .values
            .iter()
            .flat_map(|block| &self.values[block.re as usize * size..][..size])
            .copied()
            .collect();
        Self {
            block_rows: moved.rows,
            block_cols: moved.cols,
            offsets: moved.offsets,
            columns: moved.columns,
            values,
        }
    }
}

/// Sets `columns` to the sorted block columns that hold an entry in `block_row`.
fn block_columns(matrix: &Sparse, block_row: usize, (height, width): (usize, usize), columns: &mut Vec<usize>) {
    columns.clear();
    for &col in
        &matrix.columns[matrix.offsets[block_row * height]..matrix.offsets[((block_row + 1) * height).min(matrix.rows)]]
    {
        if columns
            .last()
            .is_none_or(|last| !(last * width..(last + 1) * width).contains(&col))
        {
            columns.push(col / width);
        }
    }
    // The stable sort merges the rows, each of which is sorted already.
    columns.sort();
    columns.dedup();
}

/// Returns the number of blocks of `shape` that hold an entry.
pub fn count_blocks(matrix: &Sparse, shape: (usize, usize)) -> usize {
    if shape == (1, 1) {
        return matrix.nnz();
    }
    let mut columns = Vec::new();
    let count = |block_row| {
        block_columns(matrix, block_row, shape, &mut columns);
        columns.len()
    };
    (0..matrix.rows.div_ceil(shape.0)).map(count).sum()
}

fn index_in_block((row, col): (usize, usize), (height, width): (usize, usize), direction: Direction) -> usize {
    match direction {
        Direction::Row => row * width + col,
        Direction::Column => col * height + row,
    }
}

/// Pads `matrix` to whole blocks, and fills the rest of each block that holds an entry with explicit zeros.
pub fn pad_to_blocks(matrix: &Sparse, shape: (usize, usize)) -> Sparse {
    let blocks = Blocks::of(matrix, shape, Direction::Row);
    blocks.expand(&blocks.values, shape, Direction::Row)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::dense::Dense;

    #[test]
    fn blocks_expand_and_move_whole() {
        let matrix = Sparse::from_dense(&Dense::from_rows(&[[0.0, 0.0, 1.0], [2.0, 3.0, 0.0]]));
        let whole = pad_to_blocks(&matrix, (1, 2));
        assert_eq!((whole.cols, &whole.columns[..]), (4, &[2, 3, 0, 1][..]));
        let moved = Blocks::of(&matrix, (1, 2), Direction::Row).by_columns();
        assert_eq!(
            (moved.columns, moved.values),
            (vec![1, 0], [2.0, 3.0, 1.0, 0.0].map(real).to_vec())
        );
    }

    #[test]
    fn a_block_that_overhangs_is_padded() {
        let matrix = Sparse::from_dense(&Dense::from_rows(&[[1.0, 2.0, 0.0], [3.0, 0.0, 0.0], [0.0, 0.0, 4.0]]));
        let parts = |direction| {
            Blocks::of(&matrix, (2, 2), direction)
                .values
                .iter()
                .map(|v| v.re)
                .collect::<Vec<_>>()
        };
        assert_eq!(parts(Direction::Row), [1.0, 2.0, 3.0, 0.0, 4.0, 0.0, 0.0, 0.0]);
        assert_eq!(parts(Direction::Column), [1.0, 3.0, 2.0, 0.0, 4.0, 0.0, 0.0, 0.0]);
    }
}
