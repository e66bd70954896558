//! The canonical form of every dense operand, whatever its storage.

use std::ops::{Index, IndexMut};

use super::options::Operation;
use super::scalar::{Value, ZERO};

/// Column-major without padding. A vector is one column.
#[derive(Clone, Debug, PartialEq)]
pub struct Dense {
    pub rows: usize,
    pub cols: usize,
    pub values: Vec<Value>,
}

impl Dense {
    pub fn zeros(rows: usize, cols: usize) -> Self {
        Self {
            rows,
            cols,
            values: vec![ZERO; rows * cols],
        }
    }

    pub fn column(values: Vec<Value>) -> Self {
        Self {
            rows: values.len(),
            cols: 1,
            values,
        }
    }

    pub fn from_fn(rows: usize, cols: usize, mut element: impl FnMut(usize, usize) -> Value) -> Self {
        let mut values = Vec::with_capacity(rows * cols);
        for col in 0..cols {
            values.extend((0..rows).map(|row| element(row, col)));
        }
        Self { rows, cols, values }
    }

    /// `op(self)`.
    pub fn apply(self, operation: Operation) -> Self {
        match operation {
            Operation::None => self,
            Operation::Transpose => self.transposed(|value| value),
            Operation::ConjugateTranspose => self.transposed(|value| value.conj()),
        }
    }

    fn transposed(mut self, change: impl Fn(Value) -> Value) -> Self {
        /// So many columns are read side by side, and stay in the cache.
        const SIDE: usize = 16;
        let (rows, cols) = (self.cols, self.rows);
        if rows == 1 || cols == 1 {
            self.values.iter_mut().for_each(|value| *value = change(*value));
            return Self { rows, cols, ..self };
        }
        let mut turned = Self::zeros(rows, cols);
        for top in (0..rows).step_by(SIDE) {
            for col in 0..cols {
                (top..rows.min(top + SIDE)).for_each(|row| turned[(row, col)] = change(self[(col, row)]));
            }
        }
        turned
    }

    #[cfg(test)]
    pub fn of_rows<const N: usize>(rows: &[[f64; N]]) -> Self {
        Self::from_fn(rows.len(), N, |row, col| super::scalar::real(rows[row][col]))
    }
}

impl Index<(usize, usize)> for Dense {
    type Output = Value;

    #[inline]
    fn index(&self, (row, col): (usize, usize)) -> &Value {
        &self.values[col * self.rows + row]
    }
}

impl IndexMut<(usize, usize)> for Dense {
    #[inline]
    fn index_mut(&mut self, (row, col): (usize, usize)) -> &mut Value {
        &mut self.values[col * self.rows + row]
    }
}
