//! The canonical form of every sparse operand, whatever its element type and format.

use std::borrow::Cow;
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
    /// Starts a matrix, to which the caller must then add all of its rows.
    pub fn with_capacity(rows: usize, cols: usize, entries: usize) -> Self {
        let mut offsets = Vec::with_capacity(rows + 1);
        offsets.push(0);
        Self {
            rows,
            cols,
            offsets,
            columns: Vec::with_capacity(entries),
            values: Vec::with_capacity(entries),
        }
    }

    /// Adds an entry to the row that is being built.
    #[inline]
    pub fn push(&mut self, col: usize, value: Value) {
        self.columns.push(col);
        self.values.push(value);
    }

    /// Ends the row that is being built.
    #[inline]
    pub fn end_row(&mut self) {
        self.offsets.push(self.columns.len());
    }

    /// Adds a row of those of `candidates` that `keep` accepts. Each is a column and its value.
    #[inline]
    pub fn push_row(
        &mut self,
        candidates: impl ExactSizeIterator<Item = (usize, Value)>,
        mut keep: impl FnMut(usize, Value) -> bool,
    ) {
        let mut len = self.nnz();
        self.columns.resize(len + candidates.len(), 0);
        self.values.resize(len + candidates.len(), ZERO);
        // Every candidate is written, since a branch on `keep` would often be mispredicted.
        for (col, value) in candidates {
            self.columns[len] = col;
            self.values[len] = value;
            len += usize::from(keep(col, value));
        }
        self.columns.truncate(len);
        self.values.truncate(len);
        self.end_row();
    }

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
    pub fn from_entries(rows: usize, cols: usize, entries: Vec<Entry>) -> Self {
        let mut next = offsets_of(rows, entries.iter().map(|entry| entry.0));
        let mut by_row = vec![(0, ZERO); entries.len()];
        for (row, col, value) in entries {
            by_row[next[row]] = (col, value);
            next[row] += 1;
        }
        let mut matrix = Self::with_capacity(rows, cols, by_row.len());
        let mut start = 0;
        for &end in &next[..rows] {
            let row = &mut by_row[std::mem::replace(&mut start, end)..end];
            row.sort_by_key(|entry| entry.0);
            for same in row.chunk_by(|first, second| first.0 == second.0) {
                matrix.push(same[0].0, same[1..].iter().fold(same[0].1, |sum, entry| sum + entry.1));
            }
            matrix.end_row();
        }
        matrix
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
    pub fn row(&self, row: usize) -> impl DoubleEndedIterator<Item = (usize, Value)> + ExactSizeIterator + '_ {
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
            longest_row: self.longest_row(),
            longest_column: column_lengths.into_iter().max().unwrap_or(0),
            row_lengths,
            is_real: self.values.iter().all(|value| value.im == 0.0),
            has_negative: self.values.iter().any(|value| value.re < 0.0),
        }
    }

    /// Returns the row of each entry, as COO stores it.
    pub fn row_indices(&self) -> Vec<usize> {
        let mut indices = Vec::with_capacity(self.nnz());
        for row in 0..self.rows {
            indices.resize(self.offsets[row + 1], row);
        }
        indices
    }

    pub fn longest_row(&self) -> usize {
        self.offsets.windows(2).map(|ends| ends[1] - ends[0]).max().unwrap_or(0)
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
        let mut kept = Self::with_capacity(self.rows, self.cols, self.nnz());
        for row in 0..self.rows {
            kept.push_row(self.row(row), |col, value| keep((row, col, value)));
        }
        kept
    }

    /// Returns a matrix with the same pattern, and with `value(entry)` as each entry's value.
    pub fn map(&self, mut value: impl FnMut(Entry) -> Value) -> Self {
        let mut values = Vec::with_capacity(self.nnz());
        for row in 0..self.rows {
            values.extend(self.row(row).map(|(col, old)| value((row, col, old))));
        }
        self.with_values(values)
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

    /// Returns `op(self)` like [`Self::apply`], but copies nothing if there is no operation.
    pub fn applied(&self, operation: Operation) -> Cow<'_, Self> {
        if operation == Operation::None {
            Cow::Borrowed(self)
        } else {
            Cow::Owned(self.apply(operation))
        }
    }

    /// Returns `op(self)`.
    pub fn apply(&self, operation: Operation) -> Self {
        if operation == Operation::None {
            return self.clone();
        }
        let offsets = offsets_of(self.cols, self.columns.iter().copied());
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
        let is_unit = diagonal == Diagonal::Unit;
        let mut triangle = Self::with_capacity(self.rows, self.cols, self.nnz() / 2 + self.rows);
        for row in 0..self.rows {
            let span = self.span(row);
            // The split lies after the diagonal entry if that belongs to the part before it.
            let first_after = row + usize::from((fill == Fill::Lower) != is_unit);
            let split = span.start + self.columns[span.clone()].partition_point(|&col| col < first_after);
            let kept = if fill == Fill::Lower {
                span.start..split
            } else {
                split..span.end
            };
            if is_unit && fill == Fill::Upper {
                triangle.push(row, ONE);
            }
            triangle.columns.extend_from_slice(&self.columns[kept.clone()]);
            triangle.values.extend_from_slice(&self.values[kept]);
            if is_unit && fill == Fill::Lower {
                triangle.push(row, ONE);
            }
            triangle.end_row();
        }
        triangle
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

/// Returns the offsets at which each of `lines` rows starts, given the row of each entry.
pub(super) fn offsets_of(lines: usize, line_of_each_entry: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut offsets = vec![0; lines + 1];
    for line in line_of_each_entry {
        offsets[line + 1] += 1;
    }
    for line in 0..lines {
        offsets[line + 1] += offsets[line];
    }
    offsets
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
    fn each_triangle_worked_by_hand() {
        let matrix = Sparse::from_dense(&Dense::from_rows(&[[2.0, 3.0], [4.0, 0.0]]));
        for (fill, diagonal, expected) in [
            (Fill::Lower, Diagonal::NonUnit, [[2.0, 0.0], [4.0, 0.0]]),
            (Fill::Upper, Diagonal::NonUnit, [[2.0, 3.0], [0.0, 0.0]]),
            (Fill::Lower, Diagonal::Unit, [[1.0, 0.0], [4.0, 1.0]]),
            (Fill::Upper, Diagonal::Unit, [[1.0, 3.0], [0.0, 1.0]]),
        ] {
            assert_eq!(
                matrix.triangle(fill, diagonal),
                Sparse::from_dense(&Dense::from_rows(&expected))
            );
        }
    }

    #[test]
    fn the_conjugate_transpose_moves_and_conjugates() {
        let matrix = Sparse::from_entries(1, 2, vec![(0, 1, Value::new(1.0, 2.0))]);
        let expected = Sparse::from_entries(2, 1, vec![(1, 0, Value::new(1.0, -2.0))]);
        assert_eq!(matrix.apply(Operation::ConjugateTranspose), expected);
    }
}
