//! The reference for sums and products of sparse matrices.
//!
//! The result has an entry wherever any term contributes, even if the terms cancel.

use super::range::Scaling;
use super::sampled::PartialSum;
use super::sums::{Sums, moduli};
use super::tolerance::Grain;
use crate::data::dense::Dense;
use crate::data::scalar::{Value, ZERO};
use crate::data::sparse::Sparse;

/// A sparse matrix that is computed from other sparse matrices by sums, products and scaling.
pub struct Combination {
    /// The sparsity pattern of the result. Its values are not used.
    pub pattern: Sparse,
    /// The value of each entry of `pattern`, with what its error bound needs.
    pub sums: Sums,
}

/// Returns the number of scalar multiplications in `a * b`.
pub fn product_terms(a: &Sparse, b: &Sparse) -> usize {
    a.columns.iter().map(|&inner| b.span(inner).len()).sum()
}

impl Combination {
    /// Wraps `matrix` as a combination in which each entry has one term.
    pub fn of(matrix: &Sparse) -> Self {
        let sums = Sums {
            scaling: Scaling::SPARSE,
            ..Sums::of(Dense::column(matrix.values.clone()))
        };
        Self {
            pattern: matrix.clone(),
            sums,
        }
    }

    /// Computes `a * b`.
    pub fn product(a: &Sparse, b: &Sparse) -> Self {
        let [a_sizes, b_sizes] = [a, b].map(|matrix| moduli(&matrix.values));
        let mut pattern = Sparse::with_capacity(a.rows, b.cols, a.nnz());
        let mut sums = Vec::with_capacity(a.nnz());
        // This is Gustavson's algorithm: each row is added up in a dense array, which is then cleared again.
        let mut by_column = vec![PartialSum::default(); b.cols];
        for row in 0..a.rows {
            let first = pattern.nnz();
            for left in a.span(row) {
                for right in b.span(a.columns[left]) {
                    let col = b.columns[right];
                    if by_column[col].terms == 0 {
                        pattern.push(col, ZERO);
                    }
                    by_column[col].add((a.values[left], a_sizes[left]), (b.values[right], b_sizes[right]));
                }
            }
            pattern.columns[first..].sort_unstable();
            sums.extend(
                pattern.columns[first..]
                    .iter()
                    .map(|&col| std::mem::take(&mut by_column[col])),
            );
            pattern.end_row();
        }
        let sums = Sums {
            grain: Grain::of(&a.values).times(Grain::of(&b.values)),
            scaling: Scaling::of_product(a.values.iter().chain(&b.values)),
            ..Sums::from_partial_sums(sums.into_iter(), pattern.nnz())
        };
        Self { pattern, sums }
    }

    pub fn scaled(self, factor: Value) -> Self {
        Self {
            sums: self.sums.scaled(factor),
            ..self
        }
    }

    /// Adds `other`. The result's pattern is the union of the two patterns.
    pub fn plus(self, other: Self) -> Self {
        let (left, right) = (&self.pattern, &other.pattern);
        let mut pattern = Sparse::with_capacity(left.rows, left.cols, left.nnz() + right.nnz());
        // These hold the index in `pattern` of each entry of the two terms.
        let mut of_left = Vec::with_capacity(left.nnz());
        let mut of_right = Vec::with_capacity(right.nnz());
        for row in 0..left.rows {
            loop {
                let next =
                    |matrix: &Sparse, entry: usize| (entry < matrix.offsets[row + 1]).then(|| matrix.columns[entry]);
                let columns = [next(left, of_left.len()), next(right, of_right.len())];
                let Some(col) = columns.into_iter().flatten().min() else {
                    break;
                };
                if columns[0] == Some(col) {
                    of_left.push(pattern.nnz());
                }
                if columns[1] == Some(col) {
                    of_right.push(pattern.nnz());
                }
                pattern.push(col, ZERO);
            }
            pattern.end_row();
        }
        Self {
            sums: spread(self.sums, &of_left, pattern.nnz()).plus(spread(other.sums, &of_right, pattern.nnz())),
            pattern,
        }
    }
}

/// Returns `count` sums, with each of `sums` at its index in `indices`. The others are empty.
fn spread(sums: Sums, indices: &[usize], count: usize) -> Sums {
    fn place<T: Copy + Default>(items: &[T], indices: &[usize], count: usize) -> Vec<T> {
        let mut placed = vec![T::default(); count];
        for (&index, &item) in indices.iter().zip(items) {
            placed[index] = item;
        }
        placed
    }
    Sums {
        values: Dense::column(place(&sums.values.values, indices, count)),
        magnitudes: place(&sums.magnitudes, indices, count),
        terms: place(&sums.terms, indices, count),
        ..sums
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::scalar::real;

    #[test]
    fn a_product_and_a_sum_worked_by_hand() {
        let a = Sparse::from_dense(&Dense::from_rows(&[[1.0, 2.0], [0.0, 0.0]]));
        let b = Sparse::from_dense(&Dense::from_rows(&[[4.0, 0.0, 3.0], [-2.0, 0.0, 0.0]]));
        assert_eq!(product_terms(&a, &b), 3);
        let sum = Combination::product(&a, &b)
            .scaled(real(2.0))
            .plus(Combination::of(&b).scaled(real(-1.0)));
        assert_eq!(
            (sum.pattern.offsets, sum.pattern.columns),
            (vec![0, 2, 3], vec![0, 2, 0])
        );
        assert_eq!(sum.sums.values.values, [-4.0, 3.0, 2.0].map(real));
        assert_eq!(
            (sum.sums.magnitudes, sum.sums.terms),
            (vec![20.0, 9.0, 2.0], vec![3, 2, 1])
        );
    }
}
