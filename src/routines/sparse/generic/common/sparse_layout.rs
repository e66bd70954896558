//! The three arrays in which each format of the generic API stores a sparse matrix.

use crate::api::sparse::descriptors::Format;
use crate::data::formats::Blocks;
use crate::data::options::{Base, Direction, Operation};
use crate::data::scalar::{Value, ZERO};
use crate::data::sparse::Sparse;
use crate::verdict::expectations::BlockedEllLayout;

/// The index that marks an empty slot. Blocked ELL adds the index base to it, and sliced ELL does not.
const PADDING: i64 = -1;

/// A format, with the parameters that only some formats read.
#[derive(Clone, Copy)]
pub struct SparseLayout {
    pub format: Format,
    /// The block dimension of BSR and blocked ELL, or the number of rows in a slice of sliced ELL.
    pub group_size: usize,
    /// The order of the elements within a block of BSR.
    pub direction: Direction,
    pub base: Base,
    /// True if the entries of each row, or in CSC of each column, are in descending order. Only CSR, CSC and COO allow
    /// it.
    pub is_unsorted: bool,
}

/// The sizes that a descriptor is created with. In BSR, the first three count blocks.
#[derive(Clone, Copy, Default)]
pub struct Sizes {
    pub rows: usize,
    pub cols: usize,
    pub nnz: usize,
    /// The width of blocked ELL's array of values.
    pub ell_cols: usize,
    /// The number of entries of sliced ELL, including its padding.
    pub slots: usize,
}

impl Sizes {
    fn of(matrix: &Sparse) -> Self {
        Self {
            rows: matrix.rows,
            cols: matrix.cols,
            nnz: matrix.nnz(),
            ..Self::default()
        }
    }
}

/// The arrays of one matrix. An array that the format does not have is empty.
pub struct StoredMatrix {
    pub sizes: Sizes,
    pub row_data: Vec<i64>,
    pub col_data: Vec<i64>,
    pub values: Vec<Value>,
}

impl StoredMatrix {
    /// Reverses the entries of each row, or in CSC of each column.
    fn reverse_lines(&mut self, format: Format) {
        let lengths: Vec<usize> = match format {
            Format::Coo => self.row_data.chunk_by(i64::eq).map(<[i64]>::len).collect(),
            _ => self
                .row_data
                .windows(2)
                .map(|ends| (ends[1] - ends[0]) as usize)
                .collect(),
        };
        let mut start = 0;
        for length in lengths {
            self.col_data[start..start + length].reverse();
            self.values[start..start + length].reverse();
            start += length;
        }
    }
}

fn signed(indices: &[usize]) -> Vec<i64> {
    indices.iter().map(|&index| index as i64).collect()
}

impl SparseLayout {
    /// Returns an upper bound on the number of values that `matrix` takes up, including padding.
    pub fn max_values(self, matrix: &Sparse) -> usize {
        let longest = || matrix.longest_row();
        let rows = matrix.rows.next_multiple_of(self.group_size);
        let cols = matrix.cols.next_multiple_of(self.group_size);
        match self.format {
            Format::SlicedEll => matrix.nnz().saturating_mul(self.group_size),
            Format::BlockedEll => {
                rows.saturating_mul(cols.min(longest().saturating_mul(self.group_size * self.group_size)))
            }
            Format::Csr | Format::Csc | Format::Coo | Format::CooAos | Format::Bsr => matrix.nnz(),
        }
    }

    /// Lays `matrix` out in this format, with the index base added.
    pub fn store(self, matrix: &Sparse, ell_layout: BlockedEllLayout) -> StoredMatrix {
        let mut stored = self.zero_based(matrix, ell_layout);
        if self.is_unsorted {
            stored.reverse_lines(self.format);
        }
        if self.base == Base::One {
            for indices in [&mut stored.row_data, &mut stored.col_data] {
                for index in indices {
                    *index += i64::from(*index != PADDING || self.format == Format::BlockedEll);
                }
            }
        }
        stored
    }

    fn zero_based(self, matrix: &Sparse, ell_layout: BlockedEllLayout) -> StoredMatrix {
        let plain = |row_data: &[usize], col_data: &[usize], values: &[Value]| StoredMatrix {
            sizes: Sizes::of(matrix),
            row_data: signed(row_data),
            col_data: signed(col_data),
            values: values.to_vec(),
        };
        match self.format {
            Format::Csr => plain(&matrix.offsets, &matrix.columns, &matrix.values),
            Format::Csc => {
                let columns = matrix.apply(Operation::Transpose);
                plain(&columns.offsets, &columns.columns, &columns.values)
            }
            Format::Coo => plain(&matrix.row_indices(), &matrix.columns, &matrix.values),
            Format::CooAos => {
                let rows = matrix.row_indices().into_iter();
                let pairs = Vec::from_iter(rows.zip(&matrix.columns).flat_map(|(row, &col)| [row, col]));
                plain(&[], &pairs, &matrix.values)
            }
            Format::Bsr => {
                let Blocks {
                    block_rows,
                    block_cols,
                    offsets,
                    columns,
                    values,
                } = Blocks::of(matrix, (self.group_size, self.group_size), self.direction);
                let sizes = Sizes {
                    rows: block_rows,
                    cols: block_cols,
                    nnz: columns.len(),
                    ..Sizes::default()
                };
                StoredMatrix {
                    sizes,
                    ..plain(&offsets, &columns, &values)
                }
            }
            Format::BlockedEll => blocked_ell(matrix, self.group_size, ell_layout),
            Format::SlicedEll => sliced_ell(matrix, self.group_size),
        }
    }
}

/// Lays `matrix` out as blocked ELL, where every block row is padded to the length of the longest.
fn blocked_ell(matrix: &Sparse, dim: usize, layout: BlockedEllLayout) -> StoredMatrix {
    let Blocks {
        block_rows,
        block_cols,
        offsets,
        columns,
        ..
    } = Blocks::of(matrix, (dim, dim), Direction::Row);
    let columns_of = |block_row: usize| &columns[offsets[block_row]..offsets[block_row + 1]];
    let slots = (0..block_rows)
        .map(|block_row| columns_of(block_row).len())
        .max()
        .unwrap_or(0);
    let block_index = |block_row: usize, slot: usize| match layout {
        BlockedEllLayout::SlotBySlot => slot * block_rows + block_row,
        BlockedEllLayout::RowByRow => block_row * slots + slot,
    };
    let mut col_data = vec![PADDING; block_rows * slots];
    let mut values = vec![ZERO; block_rows * slots * dim * dim];
    for (row, col, value) in matrix.entries() {
        let slot = columns_of(row / dim).partition_point(|&other| other < col / dim);
        let block = block_index(row / dim, slot);
        let index = match layout {
            BlockedEllLayout::SlotBySlot => (block * dim + col % dim) * dim + row % dim,
            BlockedEllLayout::RowByRow => (row * slots + slot) * dim + col % dim,
        };
        col_data[block] = (col / dim) as i64;
        values[index] = value;
    }
    let sizes = Sizes {
        rows: block_rows * dim,
        cols: block_cols * dim,
        ell_cols: slots * dim,
        ..Sizes::default()
    };
    StoredMatrix {
        sizes,
        row_data: Vec::new(),
        col_data,
        values,
    }
}

/// Lays `matrix` out as sliced ELL. Each slice is a column-major matrix as wide as its longest row, and the last slice
/// is padded to its full height.
fn sliced_ell(matrix: &Sparse, height: usize) -> StoredMatrix {
    let mut row_data = vec![0];
    let mut col_data = Vec::new();
    let mut values = Vec::new();
    for first in (0..matrix.rows).step_by(height) {
        let rows = first..matrix.rows.min(first + height);
        let start = values.len();
        let end = start + height * rows.clone().map(|row| matrix.span(row).len()).max().unwrap_or(0);
        col_data.resize(end, PADDING);
        values.resize(end, ZERO);
        for row in rows {
            for (slot, (col, value)) in matrix.row(row).enumerate() {
                let index = start + slot * height + row - first;
                col_data[index] = col as i64;
                values[index] = value;
            }
        }
        row_data.push(end as i64);
    }
    StoredMatrix {
        sizes: Sizes {
            slots: values.len(),
            ..Sizes::of(matrix)
        },
        row_data,
        col_data,
        values,
    }
}

#[cfg(test)]
mod tests {
    use super::{Base, BlockedEllLayout, Direction, Format, Sparse, SparseLayout};
    use crate::data::dense::Dense;

    fn arrays(format: Format, base: Base) -> [Vec<i64>; 3] {
        laid_out(layout(format, base), BlockedEllLayout::RowByRow)
    }

    fn layout(format: Format, base: Base) -> SparseLayout {
        SparseLayout {
            format,
            group_size: 2,
            direction: Direction::Row,
            base,
            is_unsorted: false,
        }
    }

    fn laid_out(layout: SparseLayout, blocked_ell: BlockedEllLayout) -> [Vec<i64>; 3] {
        let matrix = Dense::from_rows(&[[1.0, 0.0, 2.0, 0.0], [0.0, 3.0, 0.0, 0.0], [0.0, 0.0, 0.0, 4.0]]);
        let stored = layout.store(&Sparse::from_dense(&matrix), blocked_ell);
        [
            stored.row_data,
            stored.col_data,
            stored.values.iter().map(|value| value.re as i64).collect(),
        ]
    }

    #[test]
    fn formats_match_hand_worked_examples() {
        assert_eq!(
            arrays(Format::Csc, Base::Zero),
            [&[0, 1, 2, 3, 4][..], &[0, 1, 0, 2], &[1, 3, 2, 4]]
        );
        assert_eq!(
            arrays(Format::CooAos, Base::Zero),
            [&[][..], &[0, 0, 0, 2, 1, 1, 2, 3], &[1, 2, 3, 4]]
        );
        assert_eq!(
            arrays(Format::SlicedEll, Base::Zero),
            [&[0, 4, 6][..], &[0, 1, 2, -1, 3, -1], &[1, 3, 2, 0, 4, 0]]
        );
        assert_eq!(
            arrays(Format::BlockedEll, Base::Zero),
            [
                &[][..],
                &[0, 1, 1, -1],
                &[1, 0, 2, 0, 0, 3, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0]
            ]
        );
        assert_eq!(
            laid_out(layout(Format::BlockedEll, Base::Zero), BlockedEllLayout::SlotBySlot),
            [
                &[][..],
                &[0, 1, 1, -1],
                &[1, 0, 0, 3, 0, 0, 4, 0, 2, 0, 0, 0, 0, 0, 0, 0]
            ]
        );
    }

    #[test]
    fn unsorted_entries_stay_in_their_rows() {
        let unsorted = |format| {
            laid_out(
                SparseLayout {
                    is_unsorted: true,
                    ..layout(format, Base::One)
                },
                BlockedEllLayout::RowByRow,
            )
        };
        assert_eq!(unsorted(Format::Csr), [[1, 3, 4, 5], [3, 1, 2, 4], [2, 1, 3, 4]]);
        assert_eq!(unsorted(Format::Coo), [[1, 1, 2, 3], [3, 1, 2, 4], [2, 1, 3, 4]]);
    }

    #[test]
    fn only_blocked_ell_adds_the_base_to_its_padding() {
        assert_eq!(arrays(Format::SlicedEll, Base::One)[1], [1, 2, 3, -1, 4, -1]);
        assert_eq!(arrays(Format::BlockedEll, Base::One)[1], [1, 2, 2, 0]);
    }
}
