//! The dense matrix in which the CPU backend computes, and the arithmetic that its functions share.

use crate::api::blas::Conjugation;
use crate::cpu_backend::element::Element;
use crate::data::options::{Diagonal, Fill, Operation};

/// A column-major matrix without padding.
#[derive(Clone)]
pub struct Matrix<T> {
    pub rows: usize,
    pub cols: usize,
    pub values: Vec<T>,
}

impl<T: Element> Matrix<T> {
    pub fn zeros(rows: usize, cols: usize) -> Self {
        Self {
            rows,
            cols,
            values: vec![T::zero(); rows * cols],
        }
    }

    pub fn build(rows: usize, cols: usize, element: impl Fn(usize, usize) -> T) -> Self {
        let mut values = Vec::with_capacity(rows * cols);
        for col in 0..cols {
            values.extend((0..rows).map(|row| element(row, col)));
        }
        Self { rows, cols, values }
    }

    pub fn at(&self, row: usize, col: usize) -> T {
        self.values[col * self.rows + row]
    }

    pub fn column(&self, col: usize) -> &[T] {
        &self.values[col * self.rows..][..self.rows]
    }

    /// Returns `op(self)`.
    pub fn apply(self, operation: Operation) -> Self {
        let conjugate = operation == Operation::ConjugateTranspose;
        match operation {
            Operation::None => self,
            _ => Self::build(self.cols, self.rows, |row, col| self.at(col, row).conj_if(conjugate)),
        }
    }

    /// Sets the diagonal to ones if it is a unit diagonal, which is not stored.
    pub fn with_diagonal(mut self, diagonal: Diagonal) -> Self {
        if diagonal == Diagonal::Unit {
            for value in self.values.iter_mut().step_by(self.rows + 1) {
                *value = T::one();
            }
        }
        self
    }

    /// Returns the whole symmetric or Hermitian matrix that the `fill` triangle defines.
    pub fn expand_triangle(&self, fill: Fill, conjugation: Conjugation) -> Self {
        let conjugate = conjugation == Conjugation::Conjugate;
        Self::build(self.rows, self.cols, |row, col| {
            if row == col && conjugate {
                T::narrow(self.at(row, col).widen().re.into())
            } else if fill.holds(row, col) {
                self.at(row, col)
            } else {
                self.at(col, row).conj_if(conjugate)
            }
        })
    }

    /// Returns `alpha * a * b'`, where `'` is the plain or conjugate transpose. For rank 2, adds the transpose of that.
    pub fn rank_update(alpha: T, (a, b): (&Self, &Self), conjugation: Conjugation, is_rank_two: bool) -> Self {
        let mut sums = a.times(&b.clone().apply(conjugation.operation()));
        for sum in &mut sums.values {
            *sum *= alpha;
        }
        if is_rank_two {
            sums.update(T::one(), &sums.clone().apply(conjugation.operation()), T::one());
        }
        sums
    }

    /// Returns the matrix product.
    pub fn times(&self, other: &Self) -> Self {
        // A panel of this many columns stays in cache while it is multiplied by every column of `other`.
        const PANEL: usize = 32;
        let mut product = Self::zeros(self.rows, other.cols);
        for first in (0..self.cols).step_by(PANEL) {
            for (col, sums) in product.values.chunks_mut(self.rows.max(1)).enumerate() {
                for inner in first..(first + PANEL).min(self.cols) {
                    let factor = other.at(inner, col);
                    for (sum, &value) in sums.iter_mut().zip(self.column(inner)) {
                        *sum += value * factor;
                    }
                }
            }
        }
        product
    }

    /// Computes `self = alpha * sums + beta * self`.
    pub fn update(&mut self, alpha: T, sums: &Self, beta: T) {
        for (value, &sum) in self.values.iter_mut().zip(&sums.values) {
            *value = value.updated(alpha, sum, beta);
        }
    }

    /// Solves the system in the `fill` triangle by substitution, overwriting `x`.
    pub fn solve(&self, fill: Fill, x: &mut [T]) {
        for step in 0..x.len() {
            let col = if fill == Fill::Lower { step } else { x.len() - 1 - step };
            let solved = x[col].divided_by(self.at(col, col));
            x[col] = solved;
            let rest = if fill == Fill::Lower { col + 1..x.len() } else { 0..col };
            for (x, &value) in x[rest.clone()].iter_mut().zip(&self.column(col)[rest]) {
                *x -= value * solved;
            }
        }
    }
}
