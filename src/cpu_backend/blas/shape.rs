//! Describes which elements of an operand are stored, and where.

use std::ops::Range;

use crate::api::blas::Storage;
use crate::cpu_backend::context::CallResult;
use crate::data::options::Fill;

/// The dimensions and the storage scheme of a matrix or a vector.
#[derive(Clone, Copy)]
pub struct Shape {
    pub rows: usize,
    pub cols: usize,
    /// The storage scheme of a matrix, or `None` for a vector.
    pub storage: Option<Storage>,
    /// The number of stored diagonals below the main one.
    pub below: usize,
    /// The number of stored diagonals above the main one.
    pub above: usize,
}

impl Shape {
    pub fn full((rows, cols): (usize, usize)) -> Self {
        Self {
            rows,
            cols,
            storage: Some(Storage::Full),
            below: rows,
            above: cols,
        }
    }

    pub fn vector(len: usize) -> Self {
        Self {
            storage: None,
            ..Self::full((len, 1))
        }
    }

    /// Returns this shape with only the `fill` triangle stored.
    pub fn triangle(self, fill: Fill) -> Self {
        if fill == Fill::Lower {
            Self { above: 0, ..self }
        } else {
            Self { below: 0, ..self }
        }
    }

    pub fn min_leading_dimension(&self) -> usize {
        if self.storage == Some(Storage::Band) {
            self.below.saturating_add(self.above).saturating_add(1)
        } else {
            self.rows
        }
    }

    /// Calls `visit(elements, offset)` for each non-empty run of elements that are contiguous in memory.
    ///
    /// `elements` are column-major indices into the whole matrix, and `offset` is the run's position in memory.
    pub fn for_each_run(&self, ld_or_inc: i64, mut visit: impl FnMut(Range<usize>, usize) -> CallResult) -> CallResult {
        let distance = ld_or_inc.unsigned_abs() as usize;
        let storage = match self.storage {
            Some(storage) => storage,
            None if ld_or_inc == 1 => Storage::Full,
            None => {
                for index in 0..self.rows {
                    // A negative increment stores the vector backwards.
                    let position = if ld_or_inc < 0 { self.rows - 1 - index } else { index };
                    visit(index..index + 1, position * distance)?;
                }
                return Ok(());
            }
        };
        let mut packed = 0;
        for col in 0..self.cols {
            let first = col.saturating_sub(self.above);
            let end = self.rows.min((col + 1).saturating_add(self.below));
            if first < end {
                let offset = match storage {
                    Storage::Full => col * distance + first,
                    Storage::Band => col * distance + (self.above + first - col),
                    Storage::Packed => packed,
                };
                packed += end - first;
                visit(col * self.rows + first..col * self.rows + end, offset)?;
            }
        }
        Ok(())
    }
}
