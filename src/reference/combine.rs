//! The reference for sums and products of sparse matrices.
//!
//! The result has an entry wherever any term contributes, even if the terms cancel.

use super::range::Scaling;
use super::sums::{Sums, magnitude};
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

struct Term {
    col: usize,
    left: Value,
    right: Value,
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
        let mut entries = Vec::new();
        let mut magnitudes = Vec::new();
        let mut terms = Vec::new();
        for row in 0..a.rows {
            let times = |(inner, left): (usize, Value)| b.row(inner).map(move |(col, right)| Term { col, left, right });
            let mut products: Vec<Term> = a.row(row).flat_map(times).collect();
            products.sort_by_key(|term| term.col);
            for sum in products.chunk_by(|first, second| first.col == second.col) {
                entries.push((row, sum[0].col, sum.iter().map(|term| term.left * term.right).sum()));
                magnitudes.push(
                    sum.iter()
                        .map(|term| magnitude(term.left) * magnitude(term.right))
                        .sum(),
                );
                terms.push(sum.len() as u32);
            }
        }
        let pattern = Sparse::from_sorted_entries(a.rows, b.cols, entries);
        let grain = Grain::of(&a.values).times(Grain::of(&b.values));
        let values = Dense::column(pattern.values.clone());
        let products = terms.iter().copied().map(u64::from).sum();
        let scaling = Scaling::of_product(a.values.iter().chain(&b.values));
        Self {
            pattern,
            sums: Sums {
                values,
                magnitudes,
                terms,
                multiplications: 1,
                grain,
                scaling,
                products,
            },
        }
    }

    pub fn scaled(self, factor: Value) -> Self {
        Self {
            sums: self.sums.scaled(factor),
            ..self
        }
    }

    /// Adds `other`. The result's pattern is the union of the two patterns.
    pub fn plus(self, other: Self) -> Self {
        let entries = self.pattern.entries().chain(other.pattern.entries()).collect();
        let pattern = Sparse::from_entries(self.pattern.rows, self.pattern.cols, entries);
        Self {
            sums: self.spread_over(&pattern).plus(other.spread_over(&pattern)),
            pattern,
        }
    }

    /// Returns one sum for each entry of `wider`, which must contain this pattern. The new entries get empty sums.
    fn spread_over(self, wider: &Sparse) -> Sums {
        let positions: Vec<_> = wider
            .entries()
            .map(|(row, col, _)| self.pattern.position(row, col))
            .collect();
        fn pick<T: Copy>(positions: &[Option<usize>], items: &[T], missing: T) -> Vec<T> {
            positions
                .iter()
                .map(|position| position.map_or(missing, |position| items[position]))
                .collect()
        }
        Sums {
            values: Dense::column(pick(&positions, &self.sums.values.values, ZERO)),
            magnitudes: pick(&positions, &self.sums.magnitudes, 0.0),
            terms: pick(&positions, &self.sums.terms, 0),
            ..self.sums
        }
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
