//! A dense operand as it is stored, from which a reference decodes one tile at a time.

use std::ops::Range;

use crate::data::array::Array;
use crate::data::dense::Dense;
use crate::data::number::Number;
use crate::data::options::Operation;
use crate::data::scalar::{DataType, Value};
use crate::data::sparse::Sparse;
use crate::data::tile::{Tile, overlap, pieces};
use crate::data::view::View;

/// A borrowed vector or matrix, which may be transposed and conjugated. Its methods see it after those operations.
#[derive(Clone, Copy)]
pub struct MatrixRef<'a> {
    array: &'a Array,
    /// The index in `array` at which the operand starts.
    start: usize,
    view: View,
    is_transposed: bool,
    is_conjugated: bool,
}

/// A decoded tile. It keeps the order of its storage, since the kernels take either and transposing is slow.
pub struct Panel<T> {
    /// The tile, or its transpose if `is_transposed`.
    pub stored: Dense<T>,
    pub is_transposed: bool,
}

impl<'a> MatrixRef<'a> {
    pub fn new(array: &'a Array, start: usize, view: View) -> Self {
        let transposed = view.transposed_if_row_major();
        Self {
            array,
            start,
            view: transposed.unwrap_or(view),
            is_transposed: transposed.is_some(),
            is_conjugated: false,
        }
    }

    /// Returns `op(self)`.
    pub fn apply(self, operation: Operation) -> Self {
        Self {
            is_transposed: self.is_transposed ^ (operation != Operation::None),
            is_conjugated: self.is_conjugated ^ (operation == Operation::ConjugateTranspose),
            ..self
        }
    }

    /// Returns the matrix that has this vector in each of its `cols` columns.
    pub fn repeated(self, cols: usize) -> Self {
        assert!(!self.is_transposed, "only a column can be repeated");
        Self {
            view: self.view.repeated(cols),
            ..self
        }
    }

    pub fn ty(&self) -> DataType {
        self.array.ty
    }

    pub fn rows(&self) -> usize {
        if self.is_transposed {
            self.view.cols
        } else {
            self.view.rows
        }
    }

    pub fn cols(&self) -> usize {
        if self.is_transposed {
            self.view.rows
        } else {
            self.view.cols
        }
    }

    /// Returns whether neighbours in a row lie closer together in memory than neighbours in a column.
    pub fn is_row_major(&self) -> bool {
        self.is_transposed
    }

    /// Returns whether the matrix is symmetric or Hermitian, so that half of it is read in the other order.
    pub fn is_mirrored(&self) -> bool {
        self.view.structure.mirror().is_some()
    }

    /// Returns the numbers of diagonals below and above the main one that may hold nonzero elements.
    pub fn bandwidths(&self) -> (usize, usize) {
        let (below, above) = self.view.bandwidths();
        if self.is_transposed {
            (above, below)
        } else {
            (below, above)
        }
    }

    /// Returns the columns in which any of `rows` may have a nonzero element.
    pub fn nonzero_cols(&self, rows: &Range<usize>) -> Range<usize> {
        let (below, above) = self.bandwidths();
        overlap(
            &(rows.start.saturating_sub(below)..rows.end.saturating_add(above)),
            &(0..self.cols()),
        )
    }

    /// Returns the rows in which any of `cols` may have a nonzero element.
    pub fn nonzero_rows(&self, cols: &Range<usize>) -> Range<usize> {
        self.apply(Operation::Transpose).nonzero_cols(cols)
    }

    /// Decodes `tile` in the order of its storage.
    pub fn panel<T: Number>(&self, tile: &Tile) -> Panel<T> {
        let stored_tile = |matrix: &Self| {
            if matrix.is_transposed {
                tile.transposed()
            } else {
                tile.clone()
            }
        };
        // A symmetric matrix equals its mirror image, in which a tile of the other triangle is stored.
        let matrix = match self.view.structure.mirror() {
            Some(mirror) if !self.view.stores_all_of(&stored_tile(self)) => self.apply(mirror),
            _ => *self,
        };
        let mut stored: Dense<T> = self.view.decode(self.array, self.start, &stored_tile(&matrix));
        if T::IS_COMPLEX && matrix.is_conjugated {
            for value in &mut stored.values {
                *value = value.conj();
            }
        }
        Panel {
            stored,
            is_transposed: matrix.is_transposed,
        }
    }

    /// Decodes `tile` in column-major order.
    pub fn tile<T: Number>(&self, tile: &Tile) -> Dense<T> {
        let Panel { stored, is_transposed } = self.panel(tile);
        if is_transposed {
            stored.apply(Operation::Transpose)
        } else {
            stored
        }
    }

    /// Decodes the whole matrix.
    pub fn to_dense<T: Number>(self) -> Dense<T> {
        self.tile(&Tile::new(0..self.rows(), 0..self.cols()))
    }

    /// Returns the nonzero elements, without ever decoding the whole matrix.
    pub fn to_sparse(self) -> Sparse {
        /// The number of rows that are decoded together.
        const HEIGHT: usize = 16;
        let mut sparse = Sparse::with_capacity(self.rows(), self.cols(), self.view.referenced_count() + self.rows());
        let transposed = self.apply(Operation::Transpose);
        for rows in pieces(0..self.rows(), HEIGHT) {
            let cols = self.nonzero_cols(&rows);
            let lines: Dense<Value> = transposed.tile(&Tile::new(cols.clone(), rows));
            for line in 0..lines.cols {
                let values = lines.values[line * lines.rows..][..lines.rows].iter().copied();
                sparse.push_row(cols.clone().zip(values), |_, value| {
                    (value.re != 0.0) | (value.im != 0.0)
                });
            }
        }
        sparse
    }
}
