//! The matrix of a sparse triangular solve, and the verdict on its solution.

use super::pivot::{Pivot, with_pivot};
use crate::data::dense::Dense;
use crate::data::generate::with_full_diagonal;
use crate::data::options::{Diagonal, Fill, Operation};
use crate::data::scalar::{DataType, Value, ZERO, real};
use crate::data::solvable::{SolvableTriangle, Solve, TriangleOptions};
use crate::data::sparse::Sparse;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, MatrixSource, OutputDetails, Part, Positions};
use crate::reference::solve::{TriangularSystem, zero_pivot};
use crate::suite::field::Field;

#[derive(Clone)]
pub struct TriangularParameters {
    pub ty: DataType,
    /// The case's file, or of size `M`.
    pub source: MatrixSource,
    pub fill: Fill,
    pub diagonal: Diagonal,
    pub pivot: Pivot,
}

impl TriangularParameters {
    pub fn declare(fields: &mut Fields) -> Self {
        let (fill, diagonal) = (fields.choice(Field::FillMode), fields.choice(Field::DiagType));
        Self::declare_shaped(fields, fill, diagonal)
    }

    /// For a routine that chooses the triangle itself.
    pub fn declare_shaped(fields: &mut Fields, fill: Fill, diagonal: Diagonal) -> Self {
        let source = MatrixSource::declare(fields, Field::M, Field::M);
        Self {
            ty: fields.ty(),
            source,
            fill,
            diagonal,
            pivot: fields.choice(Field::Pivot),
        }
    }
}

/// The right of `op(A) * solution = alpha * right`, and its `op`.
#[derive(Clone, Copy)]
pub struct Equation<'a> {
    pub operation: Operation,
    pub alpha: Value,
    pub right: &'a Dense,
}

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
    ty: DataType,
}

/// Under a diagonal of ones, a file's own entries would make the solution overflow.
fn with_unit_diagonal(inputs: &Inputs, file: &Sparse, ty: DataType) -> Sparse {
    let pivot = |row| file.get(row, row).filter(|&pivot| pivot != ZERO).unwrap_or(real(1.0));
    let scaled = file.map(|(row, _, value)| ty.round(value / pivot(row)));
    inputs.note_change(scaled.values != file.values, "rows were scaled to a unit diagonal");
    scaled
}

impl Triangular {
    /// Padded to whole blocks. It is solvable unless the case asks for a pivot.
    pub fn new(parameters: &TriangularParameters, inputs: &mut Inputs, block: usize) -> CaseResult<Self> {
        let &TriangularParameters {
            ty,
            ref source,
            fill,
            diagonal,
            pivot,
        } = parameters;
        let matrix = match source.generated_shape() {
            None => {
                let file = source.square_with_diagonal(inputs, ty, block)?;
                if diagonal == Diagonal::Unit {
                    with_unit_diagonal(inputs, &file, ty)
                } else {
                    file
                }
            }
            Some((rows, _)) => {
                let size = rows.next_multiple_of(block);
                let pattern = with_full_diagonal(&source.pattern(inputs, ty, size, size)?, size);
                let options = TriangleOptions {
                    ty,
                    kind: inputs.kind,
                    diagonal,
                    solve: Solve::Exact,
                };
                let values = SolvableTriangle::of_pattern(&pattern, fill, options, &mut inputs.random);
                pattern.map(|(row, col, _)| values.value(row, col, &mut inputs.random))
            }
        };
        let matrix = with_pivot(inputs, &matrix, pivot, block);
        let is_read = |row, col| fill.holds(row, col) && (row != col || diagonal == Diagonal::NonUnit);
        let stored = matrix.map(|(row, col, value)| if is_read(row, col) { value } else { real(f64::NAN) });
        let triangle = matrix.triangle(fill, diagonal);
        Ok(Self {
            stored,
            fill,
            diagonal,
            pivot: zero_pivot(&triangle).map(|row| row / block),
            triangle,
            block,
            ty,
        })
    }

    pub fn size(&self) -> usize {
        self.stored.rows
    }

    /// Holds each solution to `op(A) * solution = alpha * right`. `positions` says where one lies in its output.
    pub fn compare<'o>(
        &self,
        checks: &mut Checks,
        Equation {
            operation,
            alpha,
            right,
        }: Equation,
        solutions: impl IntoIterator<Item = (Part<'o>, Dense)>,
        positions: impl Fn() -> Positions,
    ) -> CaseResult {
        let (matrix, fill) = (&self.triangle.apply(operation), self.fill.after(operation));
        let system = TriangularSystem {
            matrix,
            fill,
            block: self.block,
            alpha,
            right,
        };
        solutions.into_iter().try_for_each(|(part, solution)| {
            compare_solution(checks, part, &system, &solution, self.ty, Some(&positions))
        })
    }
}

/// Holds the solution that a library `found` to `system`, by its residual.
pub fn compare_solution(
    checks: &mut Checks,
    part: Part,
    system: &TriangularSystem,
    found: &Dense,
    ty: DataType,
    positions: Option<&dyn Fn() -> Positions>,
) -> CaseResult {
    let data = OutputDetails {
        positions,
        residual_variants: Some(&|deviations| system.residual_with(deviations, found, ty)),
        solution: Some(&|| system.expected_solution(ty, Solve::Exact)),
        ..OutputDetails::default()
    };
    checks.compare_residual(
        part,
        &found.values,
        &system.residual(found, ty),
        || system.solution(),
        data,
    )
}
