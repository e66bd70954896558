//! The comparison matrix of a triangular matrix D, which has `|d|` on the diagonal and `-|d|` elsewhere.
//!
//! Its inverse is an upper bound on `|inv D|`, so solving with it shows how far a solver can amplify an error.

use super::sums::moduli;
use crate::data::options::Fill;
use crate::data::sparse::Sparse;
use crate::os::parallel::{columns_per_thread, parallel_for};
use crate::os::simd::with_avx2;

/// The number of right-hand sides that share one pass over the matrix.
const LANES: usize = 16;

/// Returns the rows of a triangular matrix in the order of substitution.
pub(super) fn substitution_order(rows: usize, fill: Fill) -> impl Iterator<Item = usize> {
    (0..rows).map(move |position| {
        if fill == Fill::Lower {
            position
        } else {
            rows - 1 - position
        }
    })
}

pub(super) struct ComparisonMatrix<'a> {
    matrix: &'a Sparse,
    fill: Fill,
    /// The modulus of each entry.
    moduli: Vec<f64>,
    /// The modulus of each diagonal entry, or 0 if it is missing.
    pivots: Vec<f64>,
}

impl<'a> ComparisonMatrix<'a> {
    pub fn new(matrix: &'a Sparse, fill: Fill) -> Self {
        let moduli = moduli(&matrix.values);
        let pivot = |row| matrix.position(row, row).map_or(0.0, |entry| moduli[entry]);
        Self {
            pivots: (0..matrix.rows).map(pivot).collect(),
            matrix,
            fill,
            moduli,
        }
    }

    /// Overwrites each of the right-hand sides in `columns` with its solution.
    pub fn solve(&self, columns: &mut [f64]) {
        for column in columns.chunks_mut(self.matrix.rows.max(1)) {
            let solution = self.solution::<1>(column.as_chunks().0);
            column.copy_from_slice(solution.as_flattened());
        }
    }

    /// Adds upper bounds on `G * s` and `G * G * s` to each vector s of `columns`, where `G = |D| |inv D|`.
    pub fn add_amplified(&self, columns: &mut [f64]) {
        let rows = self.matrix.rows;
        let width = columns_per_thread(columns.len() / rows, self.matrix.nnz());
        parallel_for(columns.chunks_mut(rows * width), |columns| {
            for group in columns.chunks_mut(rows * LANES) {
                if group.len() > 2 * rows {
                    self.add_amplified_in_lanes::<LANES>(group);
                    continue;
                }
                for column in group.chunks_mut(rows) {
                    self.add_amplified_in_lanes::<1>(column);
                }
            }
        });
    }

    /// Does the work of `add_amplified` for at most `N` columns.
    fn add_amplified_in_lanes<const N: usize>(&self, columns: &mut [f64]) {
        let rows = self.matrix.rows;
        let lanes_of = |row| std::array::from_fn(|lane| columns.get(lane * rows + row).copied().unwrap_or(0.0));
        let sizes: Vec<[f64; N]> = (0..rows).map(lanes_of).collect();
        let once = self.amplify(&sizes);
        let twice = self.amplify(&once);
        for (lane, column) in columns.chunks_mut(rows).enumerate() {
            for ((size, once), twice) in column.iter_mut().zip(&once).zip(&twice) {
                *size += once[lane] + twice[lane];
            }
        }
    }

    /// Returns an upper bound on `G * sizes`. Solving gives y, and then `|D| y = 2 diag(|D|) y - sizes`.
    fn amplify<const N: usize>(&self, sizes: &[[f64; N]]) -> Vec<[f64; N]> {
        let mut y = self.solution(sizes);
        for ((y, sizes), pivot) in y.iter_mut().zip(sizes).zip(&self.pivots) {
            *y = std::array::from_fn(|lane| 2.0 * pivot * y[lane] - sizes[lane]);
        }
        y
    }

    fn solution<const N: usize>(&self, right: &[[f64; N]]) -> Vec<[f64; N]> {
        let mut y = vec![[0.0; N]; right.len()];
        with_avx2(
            #[inline(always)]
            || {
                for row in substitution_order(right.len(), self.fill) {
                    let span = self.matrix.span(row);
                    let mut known = [0.0; N];
                    for (&col, size) in self.matrix.columns[span.clone()].iter().zip(&self.moduli[span]) {
                        for (known, y) in known.iter_mut().zip(y[col]) {
                            *known += size * y;
                        }
                    }
                    y[row] = std::array::from_fn(|lane| (right[row][lane] + known[lane]) / self.pivots[row]);
                }
            },
        );
        y
    }
}
