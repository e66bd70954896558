//! The canonical form of every sparse operand, whatever its element type and format.

use std::ops::Range;

use super::dense::Dense;
use super::options::{Diagonal, Fill, Operation};
use super::scalar::{ONE, Value, ZERO};

/// A sparse matrix in zero-based CSR form, with the columns of each row in ascending order.
#[derive(Clone, Debug, PartialEq)]
pub struct Sparse {
    pub rows: usize,
    pub cols: usize,
    /// The index of each row's first entry, followed by the number of entries.
    pub offsets: Vec<usize>,
    pub columns: Vec<usize>,
    pub values: Vec<Value>,
}

/// A matrix entry as its row, column and value.
pub type Entry = (usize, usize, Value);

/// The properties of a matrix that the condition of a known bug or a limit can test.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary {
    pub entries: usize,
    pub row_lengths: Vec<usize>,
    pub longest_row: usize,
    pub longest_column: usize,
    pub is_real: bool,
    pub has_negative: bool,
}

impl Sparse {
    /// Builds a matrix from entries that are sorted by row, and by column within each row.
    pub fn from_sorted_entries(rows: usize, cols: usize, entries: impl IntoIterator<Item = Entry>) -> Self {
        let mut matrix = Self {
            rows,
            cols,
            offsets: vec![0; rows + 1],
            columns: Vec::new(),
            values: Vec::new(),
        };
        // Most callers pass nested iterators, which run much faster under `for_each` than in a `for` loop.
        entries.into_iter().for_each(|(row, col, value)| {
            matrix.offsets[row + 1] += 1;
            matrix.columns.push(col);
            matrix.values.push(value);
        });
        for row in 0..rows {
            matrix.offsets[row + 1] += matrix.offsets[row];
        }
        matrix
    }

    /// Builds a matrix from entries in any order. Entries at the same position are summed.
    pub fn from_entries(rows: usize, cols: usize, mut entries: Vec<Entry>) -> Self {
        entries.sort_by_key(|&(row, col, _)| (row, col));
        entries.dedup_by(|later, kept| {
            let same = (later.0, later.1) == (kept.0, kept.1);
            if same {
                kept.2 += later.2;
            }
            same
        });
        Self::from_sorted_entries(rows, cols, entries)
    }

    /// Builds a matrix from the nonzero elements of `dense`.
    pub fn from_dense(dense: &Dense) -> Self {
        let all = (0..dense.rows).flat_map(|row| (0..dense.cols).map(move |col| (row, col, dense[(row, col)])));
        Self::from_sorted_entries(dense.rows, dense.cols, all.filter(|entry| entry.2 != ZERO))
    }

    pub fn nnz(&self) -> usize {
        self.columns.len()
    }

    /// Returns the range of `row`'s entries in `columns` and `values`.
    #[inline]
    pub fn span(&self, row: usize) -> Range<usize> {
        self.offsets[row]..self.offsets[row + 1]
    }

    /// Returns the column and the value of each entry of `row`.
    #[inline]
    pub fn row(&self, row: usize) -> impl DoubleEndedIterator<Item = (usize, Value)> + '_ {
        self.columns[self.span(row)]
            .iter()
            .copied()
            .zip(self.values[self.span(row)].iter().copied())
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry> + '_ {
        (0..self.rows).flat_map(move |row| self.row(row).map(move |(col, value)| (row, col, value)))
    }

    pub fn summary(&self) -> Summary {
        let row_lengths = self.row_lengths();
        let mut column_lengths = vec![0; self.cols];
        for &col in &self.columns {
            column_lengths[col] += 1;
        }
        Summary {
            entries: self.nnz(),
            longest_row: row_lengths.iter().copied().max().unwrap_or(0),
            longest_column: column_lengths.into_iter().max().unwrap_or(0),
            row_lengths,
            is_real: self.values.iter().all(|value| value.im == 0.0),
            has_negative: self.values.iter().any(|value| value.re < 0.0),
        }
    }

    /// Returns the row of each entry, as COO stores it.
    pub fn row_indices(&self) -> Vec<usize> {
        self.entries().map(|entry| entry.0).collect()
    }

    pub fn row_lengths(&self) -> Vec<usize> {
        (0..self.rows).map(|row| self.span(row).len()).collect()
    }

    /// Returns the index in `columns` and `values` of the entry at `row` and `col`, if there is one.
    pub fn position(&self, row: usize, col: usize) -> Option<usize> {
        self.columns[self.span(row)]
            .binary_search(&col)
            .ok()
            .map(|found| self.offsets[row] + found)
    }

    pub fn get(&self, row: usize, col: usize) -> Option<Value> {
        self.position(row, col).map(|position| self.values[position])
    }

    /// Returns a matrix of the entries that `keep` accepts.
    pub fn filter(&self, mut keep: impl FnMut(Entry) -> bool) -> Self {
        Self::from_sorted_entries(self.rows, self.cols, self.entries().filter(|&entry| keep(entry)))
    }

    /// Returns a matrix with the same pattern, and with `value(entry)` as each entry's value.
    pub fn map(&self, value: impl FnMut(Entry) -> Value) -> Self {
        self.with_values(self.entries().map(value).collect())
    }

    /// Returns a matrix with the same pattern and these values.
    pub fn with_values(&self, values: Vec<Value>) -> Self {
        Self {
            offsets: self.offsets.clone(),
            columns: self.columns.clone(),
            values,
            ..*self
        }
    }

    /// Returns `op(self)`.
    pub fn apply(&self, operation: Operation) -> Self {
        if operation == Operation::None {
            return self.clone();
        }
        let mut offsets = vec![0; self.cols + 1];
        for &col in &self.columns {
            offsets[col + 1] += 1;
        }
        for col in 0..self.cols {
            offsets[col + 1] += offsets[col];
        }
        let mut next = offsets.clone();
        let mut columns = vec![0; self.nnz()];
        let mut values = vec![ZERO; self.nnz()];
        for row in 0..self.rows {
            for (col, value) in self.row(row) {
                columns[next[col]] = row;
                values[next[col]] = if operation == Operation::Transpose {
                    value
                } else {
                    value.conj()
                };
                next[col] += 1;
            }
        }
        Self {
            rows: self.cols,
            cols: self.rows,
            offsets,
            columns,
            values,
        }
    }

    /// Returns the triangular matrix that a solver uses, with a unit diagonal stored explicitly.
    pub fn triangle(&self, fill: Fill, diagonal: Diagonal) -> Self {
        match diagonal {
            Diagonal::NonUnit => self.filter(|(row, col, _)| fill.holds(row, col)),
            Diagonal::Unit => {
                let strict = self
                    .entries()
                    .filter(|&(row, col, _)| row != col && fill.holds(row, col));
                Self::from_entries(
                    self.rows,
                    self.cols,
                    strict.chain((0..self.rows).map(|row| (row, row, ONE))).collect(),
                )
            }
        }
    }

    pub fn to_dense(&self) -> Dense {
        let mut dense = Dense::zeros(self.rows, self.cols);
        for row in 0..self.rows {
            for (col, value) in self.row(row) {
                dense[(row, col)] = value;
            }
        }
        dense
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_at_one_position_are_summed() {
        let matrix = Sparse::from_entries(2, 2, vec![(1, 0, ONE), (0, 1, ONE), (1, 0, ONE)]);
        assert_eq!(matrix.to_dense(), Dense::from_rows(&[[0.0, 1.0], [2.0, 0.0]]));
    }

    #[test]
    fn the_conjugate_transpose_moves_and_conjugates() {
        let matrix = Sparse::from_entries(1, 2, vec![(0, 1, Value::new(1.0, 2.0))]);
        let expected = Sparse::from_entries(2, 1, vec![(1, 0, Value::new(1.0, -2.0))]);
        assert_eq!(matrix.apply(Operation::ConjugateTranspose), expected);
    }
}
