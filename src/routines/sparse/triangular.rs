//! The matrix of a sparse triangular solve, and the verdict on its solution.

use super::prelude::*;
use crate::data::generate::{SolvableTriangle, longest_line, with_full_diagonal};
use crate::data::scalar::real;
use crate::reference::solve::{TriangularSystem, zero_pivot};
use crate::routines::harness::{Part, Pivot};

pub struct Triangular {
    /// What the library is given. Whatever a solver must ignore is NaN.
    pub stored: Sparse,
    pub fill: Fill,
    pub diagonal: Diagonal,
    /// The block row that has a zero pivot.
    pub pivot: Option<usize>,
    /// The triangle that `stored` stands for.
    triangle: Sparse,
    block: usize,
}

impl Triangular {
    /// From the case's file or of size `M`, padded to whole blocks. It is solvable unless the case asks for a pivot.
    pub fn new(trial: &mut Trial, block: usize) -> Step<Self> {
        Self::shaped(trial, block, trial.choice(Field::FillMode)?, trial.choice(Field::DiagType)?)
    }

    pub fn shaped(trial: &mut Trial, block: usize, fill: Fill, diagonal: Diagonal) -> Step<Self> {
        let ty = trial.ty();
        let matrix = match trial.square_file_matrix(ty)? {
            Some(file) if diagonal == Diagonal::Unit => {
                // Under a diagonal of ones, a file's own entries would make the solution overflow.
                let pivot = |row| file.get(row, row).filter(|&pivot| pivot != ZERO).unwrap_or(real(1.0));
                let scaled = file.map(|(row, _, value)| ty.round(value / pivot(row)));
                with_full_diagonal(&scaled, file.rows.next_multiple_of(block))
            }
            Some(file) => with_full_diagonal(&file, file.rows.next_multiple_of(block)),
            None => {
                let size = trial.size(Field::M)?.next_multiple_of(block);
                let pattern = with_full_diagonal(&trial.pattern(ty, size, size)?, size);
                let values = SolvableTriangle::new(
                    size,
                    longest_line(&pattern, fill),
                    ty,
                    trial.kind,
                    diagonal,
                    &mut trial.random,
                );
                pattern.map(|(row, col, _)| values.value(row, col, &mut trial.random))
            }
        };
        let matrix = with_pivot(&matrix, trial.choice(Field::Pivot)?, block);
        let is_read = |row, col| fill.holds(row, col) && (row != col || diagonal == Diagonal::NonUnit);
        let stored = matrix.map(|(row, col, value)| if is_read(row, col) { value } else { real(f64::NAN) });
        let triangle = matrix.triangle(fill, diagonal);
        Ok(Self { stored, fill, diagonal, pivot: zero_pivot(&triangle).map(|row| row / block), triangle, block })
    }

    pub fn size(&self) -> usize {
        self.stored.rows
    }

    /// Holds each solution to `op(A) * solution = alpha * right`.
    pub fn compare<'o>(
        &self,
        trial: &mut Trial,
        (operation, alpha, right): (Operation, Value, &Dense),
        solutions: impl IntoIterator<Item = (Part<'o>, Dense)>,
    ) -> Step {
        let (matrix, fill) = (&self.triangle.apply(operation), self.fill.after(operation));
        let system = TriangularSystem { matrix, fill, block: self.block, alpha, right };
        solutions.into_iter().try_for_each(|(part, solution)| {
            trial
                .compare_residual(part, &solution.values, &system.residual(&solution, trial.ty()), || system.solution())
        })
    }
}

/// `matrix` with the fault `pivot` two thirds of the way down its diagonal.
pub fn with_pivot(matrix: &Sparse, pivot: Pivot, block: usize) -> Sparse {
    let at = matrix.rows * 2 / 3;
    match pivot {
        Pivot::Sound => matrix.clone(),
        Pivot::Structural => matrix.filter(|(row, col, _)| (row / block, col / block) != (at / block, at / block)),
        Pivot::Numerical => matrix.map(|(row, col, value)| if (row, col) == (at, at) { ZERO } else { value }),
    }
}
