//! The canonical form of every dense operand, whatever its element type and storage.

use std::ops::{Index, IndexMut};

use super::number::Number;
use super::options::Operation;
use super::scalar::Value;

/// A dense matrix in column-major order, without padding. A vector is a matrix of one column.
#[derive(Clone, Debug, PartialEq)]
pub struct Dense<T = Value> {
    pub rows: usize,
    pub cols: usize,
    pub values: Vec<T>,
}

impl<T: Number> Dense<T> {
    pub fn zeros(rows: usize, cols: usize) -> Self {
        Self {
            rows,
            cols,
            values: vec![T::zero(); rows * cols],
        }
    }

    /// Returns a matrix of one column.
    pub fn column(values: Vec<T>) -> Self {
        Self {
            rows: values.len(),
            cols: 1,
            values,
        }
    }

    /// Builds a matrix by calling `element(row, col)` in column-major order.
    pub fn from_fn(rows: usize, cols: usize, mut element: impl FnMut(usize, usize) -> T) -> Self {
        let mut values = Vec::with_capacity(rows * cols);
        for col in 0..cols {
            values.extend((0..rows).map(|row| element(row, col)));
        }
        Self { rows, cols, values }
    }

    /// Returns `op(self)`.
    pub fn apply(self, operation: Operation) -> Self {
        match operation {
            Operation::None => self,
            Operation::Transpose => self.transposed(|value| value),
            Operation::ConjugateTranspose => self.transposed(|value| value.conj()),
        }
    }

    fn transposed(mut self, change: impl Fn(T) -> T) -> Self {
        /// The number of columns that are read together, so that they stay in the cache.
        const TILE: usize = 16;
        let rows = self.cols;
        let cols = self.rows;
        if rows == 1 || cols == 1 {
            for value in &mut self.values {
                *value = change(*value);
            }
            return Self { rows, cols, ..self };
        }
        let mut transposed = Self::zeros(rows, cols);
        for top in (0..rows).step_by(TILE) {
            for col in 0..cols {
                for row in top..rows.min(top + TILE) {
                    transposed[(row, col)] = change(self[(col, row)]);
                }
            }
        }
        transposed
    }

    /// Converts to the other kind of number. Complex numbers that become real lose their imaginary parts.
    pub fn convert<U: Number>(self) -> Dense<U> {
        let values = self.values.into_iter().map(|value| U::from_value(value.to_value()));
        Dense {
            rows: self.rows,
            cols: self.cols,
            values: values.collect(),
        }
    }
}

#[cfg(test)]
impl Dense {
    pub fn from_rows<const N: usize>(rows: &[[f64; N]]) -> Self {
        Self::from_fn(rows.len(), N, |row, col| super::scalar::real(rows[row][col]))
    }
}

impl<T> Index<(usize, usize)> for Dense<T> {
    type Output = T;

    #[inline]
    fn index(&self, (row, col): (usize, usize)) -> &T {
        &self.values[col * self.rows + row]
    }
}

impl<T> IndexMut<(usize, usize)> for Dense<T> {
    #[inline]
    fn index_mut(&mut self, (row, col): (usize, usize)) -> &mut T {
        &mut self.values[col * self.rows + row]
    }
}
