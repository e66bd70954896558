//! The reference for sums and products of sparse matrices. An entry of the result exists wherever a term
//! falls, even if the terms cancel.

use super::range::Scaling;
use super::sums::{Sums, magnitude};
use super::tolerance::Grain;
use crate::data::dense::Dense;
use crate::data::scalar::{Value, ZERO};
use crate::data::sparse::Sparse;

pub struct Combination {
    /// Its values mean nothing.
    pub pattern: Sparse,
    /// One for each entry of `pattern`.
    pub sums: Sums,
}

struct Term {
    col: usize,
    left: Value,
    right: Value,
}

/// How many products of two entries `a * b` has.
pub fn product_terms(a: &Sparse, b: &Sparse) -> usize {
    a.columns.iter().map(|&inner| b.span(inner).len()).sum()
}

impl Combination {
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

    pub fn product(a: &Sparse, b: &Sparse) -> Self {
        let (mut entries, mut magnitudes, mut terms) = (Vec::new(), Vec::new(), Vec::new());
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
        let pattern = Sparse::of_sorted(a.rows, b.cols, entries);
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

    pub fn plus(self, other: Self) -> Self {
        let entries = self.pattern.entries().chain(other.pattern.entries()).collect();
        let pattern = Sparse::of_entries(self.pattern.rows, self.pattern.cols, entries);
        Self {
            sums: self.spread_over(&pattern).plus(other.spread_over(&pattern)),
            pattern,
        }
    }

    /// The sums, with empty ones where only `wider` has an entry.
    fn spread_over(self, wider: &Sparse) -> Sums {
        let places: Vec<_> = wider
            .entries()
            .map(|(row, col, _)| self.pattern.position(row, col))
            .collect();
        fn pick<T: Copy>(places: &[Option<usize>], own: &[T], none: T) -> Vec<T> {
            places
                .iter()
                .map(|place| place.map_or(none, |place| own[place]))
                .collect()
        }
        Sums {
            values: Dense::column(pick(&places, &self.sums.values.values, ZERO)),
            magnitudes: pick(&places, &self.sums.magnitudes, 0.0),
            terms: pick(&places, &self.sums.terms, 0),
            ..self.sums
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::scalar::real;

    #[test]
    fn a_product_and_a_sum_worked_on_paper() {
        let a = Sparse::of_dense(&Dense::of_rows(&[[1.0, 2.0], [0.0, 0.0]]));
        let b = Sparse::of_dense(&Dense::of_rows(&[[4.0, 0.0, 3.0], [-2.0, 0.0, 0.0]]));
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
