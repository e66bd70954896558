//! The three arrays in which each format of the generic API stores a sparse matrix.

use crate::api::sparse::descriptors::Format;
use crate::data::formats::Blocks;
use crate::data::options::{Base, Direction, Operation};
use crate::data::scalar::{Value, ZERO};
use crate::data::sparse::Sparse;
use crate::verdict::expectations::BlockedEllLayout;

/// The index of a slot that holds nothing. Blocked ELL adds the base to it, and sliced ELL does not.
const PADDING: i64 = -1;

/// A format, with the parameters that only some formats read.
#[derive(Clone, Copy)]
pub struct Storage {
    pub format: Format,
    /// The side of a block, or the rows in a slice.
    pub group: usize,
    /// Of the elements in a block of BSR.
    pub direction: Direction,
    pub base: Base,
    /// The entries of each row, or in CSC of each column, are in descending order. Only for CSR, CSC and COO.
    pub is_unsorted: bool,
}

/// What a descriptor is told. In BSR, the first three count blocks.
#[derive(Clone, Copy, Default)]
pub struct Sizes {
    pub rows: usize,
    pub cols: usize,
    pub nnz: usize,
    /// The width of blocked ELL's array of values.
    pub ell_cols: usize,
    /// The entries of sliced ELL, with its padding.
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

/// An array that the format lacks is empty.
pub struct StoredMatrix {
    pub sizes: Sizes,
    pub row_data: Vec<i64>,
    pub col_data: Vec<i64>,
    pub values: Vec<Value>,
}

impl StoredMatrix {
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

impl Storage {
    /// An upper limit on the values that `matrix` takes, padding included.
    pub fn most_values(self, matrix: &Sparse) -> usize {
        let longest = || (0..matrix.rows).map(|row| matrix.span(row).len()).max().unwrap_or(0);
        let (rows, cols) = (
            matrix.rows.next_multiple_of(self.group),
            matrix.cols.next_multiple_of(self.group),
        );
        match self.format {
            Format::SlicedEll => matrix.nnz().saturating_mul(self.group),
            Format::BlockedEll => rows.saturating_mul(cols.min(longest().saturating_mul(self.group * self.group))),
            Format::Csr | Format::Csc | Format::Coo | Format::CooAos | Format::Bsr => matrix.nnz(),
        }
    }

    pub fn store(self, matrix: &Sparse, ell_layout: BlockedEllLayout) -> StoredMatrix {
        let mut stored = self.zero_based(matrix, ell_layout);
        if self.is_unsorted {
            stored.reverse_lines(self.format);
        }
        let is_shifted = |index: &&mut i64| **index != PADDING || self.format == Format::BlockedEll;
        let indices = stored.row_data.iter_mut().chain(&mut stored.col_data);
        indices.filter(is_shifted).for_each(|index| *index += self.base as i64);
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
            Format::CooAos => plain(
                &[],
                &matrix
                    .entries()
                    .flat_map(|(row, col, _)| [row, col])
                    .collect::<Vec<_>>(),
                &matrix.values,
            ),
            Format::Bsr => {
                let Blocks {
                    block_rows,
                    block_cols,
                    offsets,
                    columns,
                    values,
                } = Blocks::of(matrix, (self.group, self.group), self.direction);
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
            Format::BlockedEll => blocked_ell(matrix, self.group, ell_layout),
            Format::SlicedEll => sliced_ell(matrix, self.group),
        }
    }
}

/// Every row of blocks has as many slots as the longest has blocks.
fn blocked_ell(matrix: &Sparse, side: usize, layout: BlockedEllLayout) -> StoredMatrix {
    let Blocks {
        block_rows,
        block_cols,
        offsets,
        columns,
        ..
    } = Blocks::of(matrix, (side, side), Direction::Row);
    let of_row = |block_row: usize| &columns[offsets[block_row]..offsets[block_row + 1]];
    let slots = (0..block_rows)
        .map(|block_row| of_row(block_row).len())
        .max()
        .unwrap_or(0);
    let place_of_block = |block_row: usize, slot: usize| match layout {
        BlockedEllLayout::SlotBySlot => slot * block_rows + block_row,
        BlockedEllLayout::RowByRow => block_row * slots + slot,
    };
    let (mut col_data, mut values) = (
        vec![PADDING; block_rows * slots],
        vec![ZERO; block_rows * slots * side * side],
    );
    for (row, col, value) in matrix.entries() {
        let slot = of_row(row / side).partition_point(|&other| other < col / side);
        let block = place_of_block(row / side, slot);
        let place = match layout {
            BlockedEllLayout::SlotBySlot => (block * side + col % side) * side + row % side,
            BlockedEllLayout::RowByRow => (row * slots + slot) * side + col % side,
        };
        (col_data[block], values[place]) = ((col / side) as i64, value);
    }
    let sizes = Sizes {
        rows: block_rows * side,
        cols: block_cols * side,
        ell_cols: slots * side,
        ..Sizes::default()
    };
    StoredMatrix {
        sizes,
        row_data: Vec::new(),
        col_data,
        values,
    }
}

/// Each slice is a column-major matrix as wide as its longest row. The last slice has its full height.
fn sliced_ell(matrix: &Sparse, height: usize) -> StoredMatrix {
    let (mut row_data, mut col_data, mut values) = (vec![0], Vec::new(), Vec::new());
    for first in (0..matrix.rows).step_by(height) {
        let (rows, start) = (first..matrix.rows.min(first + height), values.len());
        let end = start + height * rows.clone().map(|row| matrix.span(row).len()).max().unwrap_or(0);
        col_data.resize(end, PADDING);
        values.resize(end, ZERO);
        for row in rows {
            for (slot, (col, value)) in matrix.row(row).enumerate() {
                let place = start + slot * height + row - first;
                (col_data[place], values[place]) = (col as i64, value);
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
    use super::{Base, BlockedEllLayout, Direction, Format, Sparse, Storage};
    use crate::data::dense::Dense;

    fn arrays(format: Format, base: Base) -> [Vec<i64>; 3] {
        laid_out(storage(format, base), BlockedEllLayout::RowByRow)
    }

    fn storage(format: Format, base: Base) -> Storage {
        Storage {
            format,
            group: 2,
            direction: Direction::Row,
            base,
            is_unsorted: false,
        }
    }

    fn laid_out(storage: Storage, blocked_ell: BlockedEllLayout) -> [Vec<i64>; 3] {
        let matrix = Dense::from_rows(&[[1.0, 0.0, 2.0, 0.0], [0.0, 3.0, 0.0, 0.0], [0.0, 0.0, 0.0, 4.0]]);
        let stored = storage.store(&Sparse::from_dense(&matrix), blocked_ell);
        [
            stored.row_data,
            stored.col_data,
            stored.values.iter().map(|value| value.re as i64).collect(),
        ]
    }

    #[test]
    fn layouts_worked_on_paper() {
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
            laid_out(storage(Format::BlockedEll, Base::Zero), BlockedEllLayout::SlotBySlot),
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
                Storage {
                    is_unsorted: true,
                    ..storage(format, Base::One)
                },
                BlockedEllLayout::RowByRow,
            )
        };
        assert_eq!(unsorted(Format::Csr), [[1, 3, 4, 5], [3, 1, 2, 4], [2, 1, 3, 4]]);
        assert_eq!(unsorted(Format::Coo), [[1, 1, 2, 3], [3, 1, 2, 4], [2, 1, 3, 4]]);
    }

    #[test]
    fn the_two_ell_formats_pad_differently_from_one() {
        assert_eq!(arrays(Format::SlicedEll, Base::One)[1], [1, 2, 3, -1, 4, -1]);
        assert_eq!(arrays(Format::BlockedEll, Base::One)[1], [1, 2, 2, 0]);
    }
}
