//! The host library's working form of a dense matrix, and the kernels that its functions share.

use crate::api::blas::Mirror;
use crate::cpu_backend::element::Element;
use crate::data::options::{Diagonal, Fill, Operation};

/// Column-major without padding.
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
        (0..cols).for_each(|col| values.extend((0..rows).map(|row| element(row, col))));
        Self { rows, cols, values }
    }

    pub fn at(&self, row: usize, col: usize) -> T {
        self.values[col * self.rows + row]
    }

    pub fn column(&self, col: usize) -> &[T] {
        &self.values[col * self.rows..][..self.rows]
    }

    pub fn apply(self, operation: Operation) -> Self {
        let conjugate = operation == Operation::ConjugateTranspose;
        match operation {
            Operation::None => self,
            _ => Self::build(self.cols, self.rows, |row, col| self.at(col, row).conj_if(conjugate)),
        }
    }

    /// Puts in the ones that a unit triangle does not store.
    pub fn with_diagonal(mut self, diagonal: Diagonal) -> Self {
        if diagonal == Diagonal::Unit {
            self.values
                .iter_mut()
                .step_by(self.rows + 1)
                .for_each(|value| *value = T::one());
        }
        self
    }

    /// The symmetric or Hermitian matrix that the `fill` triangle stands for.
    pub fn mirrored(&self, fill: Fill, mirror: Mirror) -> Self {
        let conjugate = mirror == Mirror::Conjugate;
        Self::build(self.rows, self.cols, |row, col| match () {
            () if row == col && conjugate => T::narrow(self.at(row, col).widen().re.into()),
            () if fill.holds(row, col) => self.at(row, col),
            () => self.at(col, row).conj_if(conjugate),
        })
    }

    /// `alpha * a * b'`, to which a rank-2 update adds its mirror image.
    pub fn rank_update(alpha: T, (a, b): (&Self, &Self), mirror: Mirror, is_rank_two: bool) -> Self {
        let mut sums = a.times(&b.clone().apply(mirror.operation()));
        sums.values.iter_mut().for_each(|sum| *sum *= alpha);
        if is_rank_two {
            sums.update(T::one(), &sums.clone().apply(mirror.operation()), T::one());
        }
        sums
    }

    pub fn times(&self, other: &Self) -> Self {
        // A panel of this many columns stays in cache while it meets every column of `other`.
        const PANEL: usize = 32;
        let mut product = Self::zeros(self.rows, other.cols);
        for first in (0..self.cols).step_by(PANEL) {
            for (col, sums) in product.values.chunks_mut(self.rows.max(1)).enumerate() {
                for inner in first..(first + PANEL).min(self.cols) {
                    let factor = other.at(inner, col);
                    sums.iter_mut()
                        .zip(self.column(inner))
                        .for_each(|(sum, &value)| *sum += value * factor);
                }
            }
        }
        product
    }

    /// `self = alpha * sums + beta * self`.
    pub fn update(&mut self, alpha: T, sums: &Self, beta: T) {
        self.values
            .iter_mut()
            .zip(&sums.values)
            .for_each(|(value, &sum)| *value = value.updated(alpha, sum, beta));
    }

    /// Substitutes through the `fill` triangle, in place.
    pub fn solve(&self, fill: Fill, x: &mut [T]) {
        for step in 0..x.len() {
            let col = if fill == Fill::Lower { step } else { x.len() - 1 - step };
            let solved = x[col].over(self.at(col, col));
            x[col] = solved;
            let rest = if fill == Fill::Lower { col + 1..x.len() } else { 0..col };
            x[rest.clone()]
                .iter_mut()
                .zip(&self.column(col)[rest])
                .for_each(|(x, &value)| *x -= value * solved);
        }
    }
}
