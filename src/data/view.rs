//! Describes where the elements of a dense operand lie in its array, and which of them a routine may touch.

use std::ops::Range;

use super::array::Array;
use super::dense::Dense;
use super::number::Number;
use super::options::{Diagonal, Fill, Operation, Order};
use super::scalar::Value;
use super::spread::Axis;
use super::strided::StridedRange;
use super::tile::{Tile, overlap};
use crate::os::simd::with_avx2;

#[derive(Clone, Copy, Debug)]
enum Storage {
    /// Element (row, col) is at `origin + row * row_step + col * col_step`.
    Strided {
        origin: usize,
        row_step: isize,
        col_step: isize,
    },
    /// One triangle is stored column after column, without gaps.
    Packed(Fill),
}

/// The structure of a matrix, which determines the values of the elements that are not stored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Structure {
    General,
    Triangular(Fill, Diagonal),
    Symmetric(Fill),
    Hermitian(Fill),
}

/// The layout of a vector or a dense matrix in an array, in full, band or packed storage.
///
/// An element is *referenced* if BLAS lets a routine read or write it. Padding, the other triangle and a unit diagonal
/// are not referenced.
#[derive(Clone, Copy, Debug)]
pub struct View {
    pub rows: usize,
    pub cols: usize,
    pub structure: Structure,
    storage: Storage,
    /// The number of stored diagonals below the main one.
    below: usize,
    /// The number of stored diagonals above the main one.
    above: usize,
}

impl View {
    fn strided(rows: usize, cols: usize, origin: usize, row_step: isize, col_step: isize) -> Self {
        let storage = Storage::Strided {
            origin,
            row_step,
            col_step,
        };
        Self {
            rows,
            cols,
            structure: Structure::General,
            storage,
            below: rows,
            above: cols,
        }
    }

    /// Returns the layout of a BLAS vector. With a negative increment, it is stored back to front.
    pub fn vector(len: usize, increment: i64) -> Self {
        let extent = len.saturating_sub(1).saturating_mul(increment.unsigned_abs() as usize);
        Self::strided(len, 1, if increment < 0 { extent } else { 0 }, increment as isize, 0)
    }

    /// Returns the layout of a column-major matrix with this leading dimension.
    pub fn matrix(rows: usize, cols: usize, leading: usize) -> Self {
        Self::strided(rows, cols, 0, 1, leading as isize)
    }

    /// Returns the layout of a matrix in row-major or column-major order.
    pub fn ordered(rows: usize, cols: usize, leading: usize, order: Order) -> Self {
        match order {
            Order::Column => Self::matrix(rows, cols, leading),
            Order::Row => Self::strided(rows, cols, 0, leading as isize, 1),
        }
    }

    /// Returns the layout of BLAS band storage, in which each diagonal is a row of the array, the topmost first.
    pub fn band(rows: usize, cols: usize, below: usize, above: usize, leading: usize) -> Self {
        Self {
            below,
            above,
            ..Self::strided(rows, cols, above, 1, leading as isize - 1)
        }
    }

    /// Returns the layout of packed storage for the triangle that `structure` names.
    pub fn packed(size: usize, structure: Structure) -> Self {
        let storage = Storage::Packed(structure.fill().unwrap_or(Fill::Upper));
        Self {
            storage,
            ..Self::matrix(size, size, size)
        }
        .with(structure)
    }

    /// Returns this layout restricted to the triangle that `structure` names, if it names one.
    pub fn with(self, structure: Structure) -> Self {
        match structure.fill() {
            None => Self { structure, ..self },
            Some(Fill::Lower) => Self {
                structure,
                above: 0,
                ..self
            },
            Some(Fill::Upper) => Self {
                structure,
                below: 0,
                ..self
            },
        }
    }

    /// Returns the layout of the matrix that has this vector in each of its `cols` columns.
    pub fn repeated(self, cols: usize) -> Self {
        assert_eq!(self.cols, 1, "only a vector can be repeated");
        Self::strided(self.rows, cols, self.offset(0, 0), self.row_step(), 0)
    }

    /// Returns the column-major layout of the transpose, if this is a matrix in row-major order.
    pub fn transposed_if_row_major(&self) -> Option<Self> {
        match self.storage {
            Storage::Strided {
                origin: 0,
                row_step,
                col_step: 1,
            } if row_step > 1 && self.cols > 1 => Some(Self::matrix(self.cols, self.rows, row_step as usize)),
            _ => None,
        }
    }

    /// Returns the tile of all elements.
    pub fn whole(&self) -> Tile {
        Tile::new(0..self.rows, 0..self.cols)
    }

    /// Returns the rows in which any of `cols` has a stored element or a unit diagonal.
    pub fn stored_rows(&self, cols: &Range<usize>) -> Range<usize> {
        overlap(
            &(cols.start.saturating_sub(self.above)..cols.end.saturating_add(self.below)),
            &(0..self.rows),
        )
    }

    /// Returns the numbers of diagonals below and above the main one that may hold nonzero elements, stored or implied.
    pub fn bandwidths(&self) -> (usize, usize) {
        match self.structure {
            Structure::General | Structure::Triangular(..) => (self.below, self.above),
            Structure::Symmetric(_) | Structure::Hermitian(_) => {
                let widest = self.below.max(self.above);
                (widest, widest)
            }
        }
    }

    /// Returns the leading dimension, if this is a general matrix in full column-major storage.
    pub fn leading(&self) -> Option<usize> {
        let is_whole = self.structure == Structure::General && self.below >= self.rows && self.above >= self.cols;
        match self.storage {
            Storage::Strided {
                origin: 0,
                row_step: 1,
                col_step,
            } if is_whole && col_step >= self.rows as isize => Some(col_step as usize),
            _ => None,
        }
    }

    /// Returns the largest number of stored elements in any row or column.
    pub fn longest_line(&self) -> usize {
        self.below
            .saturating_add(self.above)
            .saturating_add(1)
            .min(self.rows.max(self.cols))
    }

    /// Returns the rows of `col` that a routine may read or write.
    #[inline]
    pub fn referenced(&self, col: usize) -> Range<usize> {
        let first = col.saturating_sub(self.above);
        let end = (col + 1).saturating_add(self.below).min(self.rows);
        match self.structure {
            Structure::Triangular(Fill::Lower, Diagonal::Unit) => col + 1..end,
            Structure::Triangular(Fill::Upper, Diagonal::Unit) => first..col,
            _ => first..end,
        }
    }

    /// Returns the index of an element, relative to the start of the operand.
    #[inline]
    pub fn offset(&self, row: usize, col: usize) -> usize {
        match self.storage {
            Storage::Strided {
                origin,
                row_step,
                col_step,
            } => origin.wrapping_add_signed(row as isize * row_step + col as isize * col_step),
            Storage::Packed(Fill::Upper) => col * (col + 1) / 2 + row,
            Storage::Packed(Fill::Lower) => col * (2 * self.rows - col - 1) / 2 + row,
        }
    }

    /// Returns the number of array elements that the operand spans. It saturates, so that a huge size can be rejected.
    pub fn span(&self) -> usize {
        if self.rows == 0 || self.cols == 0 {
            return 0;
        }
        match self.storage {
            Storage::Strided {
                origin,
                row_step,
                col_step,
            } => {
                let extent = |count: usize, stride: isize| count.saturating_mul(stride.max(0) as usize);
                let last = origin.saturating_add(extent(self.last_row(), row_step));
                last.saturating_add(extent(self.cols - 1, col_step)).saturating_add(1)
            }
            Storage::Packed(_) => self.rows.saturating_mul(self.rows + 1) / 2,
        }
    }

    /// Returns the last row that has a stored element. The matrix must not be empty.
    fn last_row(&self) -> usize {
        (self.rows - 1).min((self.cols - 1).saturating_add(self.below))
    }

    /// Describes the span of a matrix that is not empty as a block of some width, and the two axes along which that
    /// repeats.
    pub fn axes(&self) -> (usize, [Axis; 2]) {
        let axis = |step: isize, count| Axis {
            step: step.unsigned_abs(),
            count,
        };
        match self.storage {
            Storage::Strided {
                origin,
                row_step,
                col_step,
            } => {
                let width = if row_step < 0 { 1 } else { origin.saturating_add(1) };
                (width, [axis(row_step, self.last_row() + 1), axis(col_step, self.cols)])
            }
            Storage::Packed(_) => (self.span(), [axis(0, 1); 2]),
        }
    }

    /// Returns this layout with other steps along its [`Self::axes`]. A vector keeps its direction.
    pub fn with_axes(mut self, [rows, cols]: [Axis; 2]) -> Self {
        if let Storage::Strided {
            origin,
            row_step,
            col_step,
        } = &mut self.storage
        {
            if *row_step < 0 {
                *origin = (rows.count - 1) * rows.step;
            }
            *row_step = row_step.signum().wrapping_mul(rows.step as isize);
            *col_step = col_step.signum().wrapping_mul(cols.step as isize);
        }
        self
    }

    pub fn referenced_count(&self) -> usize {
        (0..self.cols).map(|col| self.referenced(col).len()).sum()
    }

    /// Calls `visit(row, col, offset)` for each referenced element.
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(usize, usize, usize)) {
        for col in 0..self.cols {
            for row in self.referenced(col) {
                visit(row, col, self.offset(row, col));
            }
        }
    }

    /// Returns the distance from one element of a column to the next.
    #[inline]
    pub fn row_step(&self) -> isize {
        if let Storage::Strided { row_step, .. } = self.storage {
            row_step
        } else {
            1
        }
    }

    /// Returns the referenced elements of `col` in a matrix that starts at `start`, or `None` if there are none.
    #[inline]
    fn column(&self, col: usize, start: usize) -> Option<StridedRange> {
        let rows = self.referenced(col);
        if rows.is_empty() {
            return None;
        }
        Some(StridedRange {
            first: start + self.offset(rows.start, col),
            len: rows.len(),
            step: self.row_step(),
        })
    }

    /// Returns the referenced elements of a matrix that starts at `start`, in the order of [`Self::for_each`].
    pub fn referenced_ranges(self, start: usize) -> impl Iterator<Item = StridedRange> {
        // A matrix without padding is one range. Any other has one range for each column.
        let is_tight = self.leading() == Some(self.rows);
        let whole = is_tight.then(|| StridedRange::of(start..start + self.rows * self.cols));
        let columns = (0..if is_tight { 0 } else { self.cols }).filter_map(move |col| self.column(col, start));
        whole.into_iter().chain(columns)
    }

    /// Copies the referenced elements in `tile` of the operand at `start` into `values`, which has the tile's shape.
    /// Its other elements are left unchanged.
    pub fn read_into<T: Number>(&self, array: &Array, start: usize, tile: &Tile, values: &mut Dense<T>) {
        let bytes = &array.bytes[..];
        let height = tile.rows.len();
        let is_one_range = self.leading() == Some(height) && self.rows == height && height > 0;
        with_avx2(
            #[inline(always)]
            || {
                array.ty.specialise(
                    #[inline(always)]
                    |ty| {
                        if is_one_range {
                            let first = start + tile.cols.start * height;
                            return StridedRange::of(first..first + tile.area()).decode(ty, bytes, &mut values.values);
                        }
                        for (col, values) in tile.cols.clone().zip(values.values.chunks_mut(height.max(1))) {
                            let rows = overlap(&self.referenced(col), &tile.rows);
                            if rows.is_empty() {
                                continue;
                            }
                            let column = StridedRange {
                                first: start + self.offset(rows.start, col),
                                len: rows.len(),
                                step: self.row_step(),
                            };
                            column.decode(ty, bytes, &mut values[rows.start - tile.rows.start..][..rows.len()]);
                        }
                    },
                );
            },
        );
    }

    /// Sets each referenced element of the operand at `start` to `value(row, col)`, in the order of [`Self::for_each`].
    #[inline]
    pub fn write_each(&self, array: &mut Array, start: usize, mut value: impl FnMut(usize, usize) -> Value) {
        let bytes = &mut array.bytes[..];
        array.ty.specialise(
            #[inline(always)]
            |ty| {
                for col in 0..self.cols {
                    let Some(column) = self.column(col, start) else {
                        continue;
                    };
                    for (row, offset) in self.referenced(col).zip(column.offsets()) {
                        ty.encode(value(row, col), &mut bytes[offset * ty.size()..][..ty.size()]);
                    }
                }
            },
        );
    }

    /// Returns `tile` of the matrix that the operand at `start` represents, with its implied elements filled in.
    pub fn decode<T: Number>(&self, array: &Array, start: usize, tile: &Tile) -> Dense<T> {
        let read = |tile: &Tile, mut values: Dense<T>| {
            self.read_into(array, start, tile, &mut values);
            values
        };
        let zeros = |tile: &Tile| Dense::zeros(tile.rows.len(), tile.cols.len());
        let mut implied = match self.structure.mirror() {
            Some(mirror) if !self.stores_all_of(tile) => {
                let image = tile.transposed();
                read(&image, zeros(&image)).apply(mirror)
            }
            _ => zeros(tile),
        };
        if let Structure::Triangular(_, Diagonal::Unit) = self.structure {
            for position in tile.diagonal() {
                implied[position] = T::one();
            }
        }
        read(tile, implied)
    }

    /// Returns whether `tile` lies wholly in the triangle that is stored, if only one is.
    pub fn stores_all_of(&self, tile: &Tile) -> bool {
        match self.structure.fill() {
            None => true,
            Some(Fill::Lower) => tile.rows.start + 1 >= tile.cols.end,
            Some(Fill::Upper) => tile.cols.start + 1 >= tile.rows.end,
        }
    }
}

impl Structure {
    /// Returns the operation that turns the stored triangle into the other one, if the matrix is symmetric or Hermitian.
    pub fn mirror(self) -> Option<Operation> {
        match self {
            Self::General | Self::Triangular(..) => None,
            Self::Symmetric(_) => Some(Operation::Transpose),
            Self::Hermitian(_) => Some(Operation::ConjugateTranspose),
        }
    }

    /// Returns the triangle that is stored, or `None` for a general matrix.
    pub fn fill(self) -> Option<Fill> {
        match self {
            Self::General => None,
            Self::Triangular(fill, _) | Self::Symmetric(fill) | Self::Hermitian(fill) => Some(fill),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::scalar::DataType;

    fn decode_counting(view: View) -> Dense {
        view.decode(
            &Array::from_indices(DataType::F32, &(0..view.span()).collect::<Vec<_>>(), 1),
            0,
            &view.whole(),
        )
    }

    #[test]
    fn a_negative_increment_runs_backwards() {
        assert_eq!(
            decode_counting(View::vector(3, -2)),
            Dense::from_rows(&[[5.0], [3.0], [1.0]])
        );
    }

    #[test]
    fn a_unit_triangle_ignores_its_stored_diagonal() {
        let view = View::matrix(2, 2, 3).with(Structure::Triangular(Fill::Upper, Diagonal::Unit));
        assert_eq!(decode_counting(view), Dense::from_rows(&[[1.0, 4.0], [0.0, 1.0]]));
    }

    #[test]
    fn an_empty_matrix_may_start_beyond_its_array() {
        let array = Array::from_values(DataType::F64, &[]);
        let decoded: Dense = View::matrix(4, 0, 4).decode(&array, 8, &Tile::new(0..4, 0..0));
        assert_eq!((decoded.rows, decoded.cols), (4, 0));
    }

    #[test]
    fn band_storage_keeps_diagonals_in_rows() {
        let expected = Dense::from_rows(&[[2.0, 4.0, 0.0], [3.0, 5.0, 7.0], [0.0, 6.0, 8.0]]);
        assert_eq!(decode_counting(View::band(3, 3, 1, 1, 3)), expected);
    }

    #[test]
    fn packed_storage_mirrors_its_triangle() {
        let lower = Dense::from_rows(&[[1.0, 2.0, 3.0], [2.0, 4.0, 5.0], [3.0, 5.0, 6.0]]);
        let upper = Dense::from_rows(&[[1.0, 2.0, 4.0], [2.0, 3.0, 5.0], [4.0, 5.0, 6.0]]);
        assert_eq!(
            decode_counting(View::packed(3, Structure::Symmetric(Fill::Lower))),
            lower
        );
        assert_eq!(
            decode_counting(View::packed(3, Structure::Symmetric(Fill::Upper))),
            upper
        );
    }
}
