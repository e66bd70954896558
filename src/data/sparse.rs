//! The canonical form of every sparse operand, whatever its format.

use std::ops::Range;

use super::dense::Dense;
use super::options::{Diagonal, Fill, Operation};
use super::scalar::{ONE, Value, ZERO};

/// Compressed rows, zero-based, with the columns of each row ascending.
#[derive(Clone, Debug, PartialEq)]
pub struct Sparse {
    pub rows: usize,
    pub cols: usize,
    pub offsets: Vec<usize>,
    pub columns: Vec<usize>,
    pub values: Vec<Value>,
}

/// Row, column and value.
pub type Entry = (usize, usize, Value);

/// What tells whether a matrix can meet a known bug.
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
    /// From entries that are already in row order, and in column order within a row.
    pub fn of_sorted(rows: usize, cols: usize, entries: impl IntoIterator<Item = Entry>) -> Self {
        let mut matrix = Self {
            rows,
            cols,
            offsets: vec![0; rows + 1],
            columns: Vec::new(),
            values: Vec::new(),
        };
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

    /// From entries in any order. Those at one position are summed.
    pub fn of_entries(rows: usize, cols: usize, mut entries: Vec<Entry>) -> Self {
        entries.sort_by_key(|&(row, col, _)| (row, col));
        entries.dedup_by(|later, kept| {
            let same = (later.0, later.1) == (kept.0, kept.1);
            if same {
                kept.2 += later.2;
            }
            same
        });
        Self::of_sorted(rows, cols, entries)
    }

    /// The non-zero elements of `dense`.
    pub fn of_dense(dense: &Dense) -> Self {
        let all = (0..dense.rows).flat_map(|row| (0..dense.cols).map(move |col| (row, col, dense[(row, col)])));
        Self::of_sorted(dense.rows, dense.cols, all.filter(|entry| entry.2 != ZERO))
    }

    pub fn nnz(&self) -> usize {
        self.columns.len()
    }

    /// Where the entries of `row` lie in `columns` and `values`.
    #[inline]
    pub fn span(&self, row: usize) -> Range<usize> {
        self.offsets[row]..self.offsets[row + 1]
    }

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

    /// The row of each entry.
    pub fn row_indices(&self) -> Vec<usize> {
        self.entries().map(|entry| entry.0).collect()
    }

    pub fn row_lengths(&self) -> Vec<usize> {
        (0..self.rows).map(|row| self.span(row).len()).collect()
    }

    pub fn position(&self, row: usize, col: usize) -> Option<usize> {
        self.columns[self.span(row)]
            .binary_search(&col)
            .ok()
            .map(|found| self.offsets[row] + found)
    }

    pub fn get(&self, row: usize, col: usize) -> Option<Value> {
        self.position(row, col).map(|position| self.values[position])
    }

    pub fn filter(&self, mut keep: impl FnMut(Entry) -> bool) -> Self {
        Self::of_sorted(self.rows, self.cols, self.entries().filter(|&entry| keep(entry)))
    }

    /// The same pattern with other values.
    pub fn map(&self, value: impl FnMut(Entry) -> Value) -> Self {
        self.with_values(self.entries().map(value).collect())
    }

    pub fn with_values(&self, values: Vec<Value>) -> Self {
        Self {
            offsets: self.offsets.clone(),
            columns: self.columns.clone(),
            values,
            ..*self
        }
    }

    /// `op(self)`.
    pub fn apply(&self, operation: Operation) -> Self {
        if operation == Operation::None {
            return self.clone();
        }
        let mut offsets = vec![0; self.cols + 1];
        self.columns.iter().for_each(|&col| offsets[col + 1] += 1);
        (0..self.cols).for_each(|col| offsets[col + 1] += offsets[col]);
        let (mut next, mut columns, mut values) = (offsets.clone(), vec![0; self.nnz()], vec![ZERO; self.nnz()]);
        self.entries().for_each(|(row, col, value)| {
            columns[next[col]] = row;
            values[next[col]] = if operation == Operation::Transpose {
                value
            } else {
                value.conj()
            };
            next[col] += 1;
        });
        Self {
            rows: self.cols,
            cols: self.rows,
            offsets,
            columns,
            values,
        }
    }

    /// The triangular matrix that a solver sees in this one.
    pub fn triangle(&self, fill: Fill, diagonal: Diagonal) -> Self {
        match diagonal {
            Diagonal::NonUnit => self.filter(|(row, col, _)| fill.holds(row, col)),
            Diagonal::Unit => {
                let strict = self
                    .entries()
                    .filter(|&(row, col, _)| row != col && fill.holds(row, col));
                Self::of_entries(
                    self.rows,
                    self.cols,
                    strict.chain((0..self.rows).map(|row| (row, row, ONE))).collect(),
                )
            }
        }
    }

    pub fn to_dense(&self) -> Dense {
        let mut dense = Dense::zeros(self.rows, self.cols);
        self.entries().for_each(|(row, col, value)| dense[(row, col)] = value);
        dense
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_at_one_position_are_summed() {
        let matrix = Sparse::of_entries(2, 2, vec![(1, 0, ONE), (0, 1, ONE), (1, 0, ONE)]);
        assert_eq!(matrix.to_dense(), Dense::of_rows(&[[0.0, 1.0], [2.0, 0.0]]));
    }

    #[test]
    fn the_conjugate_transpose_moves_and_conjugates() {
        let matrix = Sparse::of_entries(1, 2, vec![(0, 1, Value::new(1.0, 2.0))]);
        let expected = Sparse::of_entries(2, 1, vec![(1, 0, Value::new(1.0, -2.0))]);
        assert_eq!(matrix.apply(Operation::ConjugateTranspose), expected);
    }
}
