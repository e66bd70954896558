//! The matrices that a sequence goes through, all derived from its first one.
//!
//! Each has the first one's sizes and number of entries, so that a descriptor can be pointed at it. Each is also as well
//! conditioned, and as positive definite, as the first: the changes are exact similarities and scalings.

use crate::data::sparse::Sparse;
use crate::harness::Inputs;
use crate::routines::sparse::common::pivot::{Pivot, with_lasting_zero_pivots, with_zero_pivot};

/// The factors that the values take in turn, so that even a matrix of one entry changes.
const FACTORS: [f64; 3] = [1.0, 2.0, 4.0];

/// Identifies one of a sequence's matrices.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Version {
    /// The number of times that the values have changed.
    values: usize,
    /// True if the matrix is reflected in its antidiagonal, which keeps each entry in its triangle.
    is_reflected: bool,
    has_zero_pivot: bool,
}

impl Version {
    pub const FIRST: Self = Self {
        values: 0,
        is_reflected: false,
        has_zero_pivot: false,
    };

    pub fn with_new_values(self) -> Self {
        Self {
            values: self.values + 1,
            has_zero_pivot: false,
            ..self
        }
    }

    pub fn with_new_pattern(self) -> Self {
        Self {
            is_reflected: !self.is_reflected,
            ..self.with_new_values()
        }
    }

    pub fn with_zero_pivot(self) -> Self {
        Self {
            has_zero_pivot: true,
            ..self.with_new_values()
        }
    }

    /// Returns this version of the square matrix `first`.
    pub fn of(self, inputs: &Inputs, first: &Sparse) -> Sparse {
        // The signs of a row and of its column change together, in runs whose length depends on the version.
        let sign = |index: usize| {
            if self.values > 0 && index / self.values % 2 == 1 {
                -1.0
            } else {
                1.0
            }
        };
        let factor = FACTORS[self.values % FACTORS.len()];
        let mut matrix = first.map(|(row, col, value)| value * (factor * sign(row) * sign(col)));
        if self.is_reflected {
            let last = matrix.rows - 1;
            let entries = matrix
                .entries()
                .map(|(row, col, value)| (last - col, last - row, value));
            matrix = Sparse::from_entries(matrix.rows, matrix.cols, entries.collect());
        }
        if self.has_zero_pivot {
            matrix = with_lasting_zero_pivots(&with_zero_pivot(inputs, matrix, Pivot::Numerical, 1));
        }
        matrix
    }
}
