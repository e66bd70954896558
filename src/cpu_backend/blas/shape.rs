//! Which elements of an operand are stored, and where.

use std::ops::Range;

use crate::api::blas::Storage;
use crate::data::options::Fill;

#[derive(Clone, Copy)]
pub struct Shape {
    pub rows: usize,
    pub cols: usize,
    /// `None` for a vector.
    pub storage: Option<Storage>,
    /// How many diagonals below and above the main one are stored.
    pub below: usize,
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

    pub fn triangle(self, fill: Fill) -> Self {
        if fill == Fill::Lower {
            Self { above: 0, ..self }
        } else {
            Self { below: 0, ..self }
        }
    }

    /// The least leading dimension.
    pub fn height(&self) -> usize {
        if self.storage == Some(Storage::Band) {
            self.below.saturating_add(self.above).saturating_add(1)
        } else {
            self.rows
        }
    }

    /// Calls `visit(elements, offset)` for each run of neighbours in memory. `elements` counts column by column
    /// through the whole matrix.
    pub fn for_each_run<E>(
        &self,
        ld_or_inc: i64,
        mut visit: impl FnMut(Range<usize>, usize) -> Result<(), E>,
    ) -> Result<(), E> {
        let distance = ld_or_inc.unsigned_abs() as usize;
        let Some(storage) = self.storage.or((ld_or_inc == 1).then_some(Storage::Full)) else {
            let place = |index| if ld_or_inc < 0 { self.rows - 1 - index } else { index };
            return (0..self.rows).try_for_each(|index| visit(index..index + 1, place(index) * distance));
        };
        let mut packed = 0;
        for col in 0..self.cols {
            let (first, end) = (
                col.saturating_sub(self.above),
                self.rows.min((col + 1).saturating_add(self.below)),
            );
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
