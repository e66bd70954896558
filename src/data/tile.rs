//! A rectangular part of a matrix.

use std::ops::Range;

/// The elements of a matrix that lie in a range of rows and a range of columns.
#[derive(Clone, Debug, PartialEq)]
pub struct Tile {
    pub rows: Range<usize>,
    pub cols: Range<usize>,
}

impl Tile {
    pub fn new(rows: Range<usize>, cols: Range<usize>) -> Self {
        Self { rows, cols }
    }

    /// Returns the number of elements.
    pub fn area(&self) -> usize {
        self.rows.len() * self.cols.len()
    }

    /// Returns the mirror image in the main diagonal.
    pub fn transposed(&self) -> Self {
        Self::new(self.cols.clone(), self.rows.clone())
    }

    /// Returns the position within the tile of each of its elements that lies on the matrix's main diagonal.
    pub fn diagonal(&self) -> impl Iterator<Item = (usize, usize)> {
        overlap(&self.rows, &self.cols).map(|index| (index - self.rows.start, index - self.cols.start))
    }
}

/// Returns the indices that lie in both ranges.
#[inline]
pub fn overlap(first: &Range<usize>, second: &Range<usize>) -> Range<usize> {
    let start = first.start.max(second.start);
    start..first.end.min(second.end).max(start)
}

/// Splits `range` into consecutive ranges of `len` indices. The last may be shorter.
pub fn pieces(range: Range<usize>, len: usize) -> impl Iterator<Item = Range<usize>> {
    let end = range.end;
    range
        .step_by(len)
        .map(move |start| start..end.min(start.saturating_add(len)))
}
