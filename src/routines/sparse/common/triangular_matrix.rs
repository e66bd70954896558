//! The matrix of a sparse triangular solve, and the check of a solution by its residual. Both APIs use it.

use super::pivot::{Pivot, with_zero_pivot};
use crate::data::dense::Dense;
use crate::data::generate::with_full_diagonal;
use crate::data::options::{Diagonal, Fill, Operation};
use crate::data::scalar::{DataType, Value, ZERO, real};
use crate::data::solvable::{SolvableTriangle, Solve, TriangleOptions};
use crate::data::sparse::Sparse;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, MatrixSource, Output, OutputDetails, Part, Positions};
use crate::reference::solve::{TriangularSystem, zero_pivot};
use crate::suite::field::Field;

/// The parameters of a triangular matrix.
#[derive(Clone)]
pub struct TriangularParameters {
    pub ty: DataType,
    /// The case's file, or a generator of `M` by `M` matrices.
    pub source: MatrixSource,
    pub fill: Fill,
    pub diagonal: Diagonal,
    pub pivot: Pivot,
}

impl TriangularParameters {
    pub fn declare(fields: &mut Fields) -> Self {
        let fill = fields.choice(Field::FillMode);
        let diagonal = fields.choice(Field::DiagType);
        Self::declare_with_triangle(fields, fill, diagonal)
    }

    /// Reads the parameters for a routine that chooses the fill mode and the diagonal type itself.
    pub fn declare_with_triangle(fields: &mut Fields, fill: Fill, diagonal: Diagonal) -> Self {
        let source = MatrixSource::declare(fields, Field::M, Field::M);
        Self {
            ty: fields.ty(),
            source,
            fill,
            diagonal,
            pivot: fields.choice(Field::Pivot),
        }
    }

    /// Generates a matrix in which both triangles are solvable. They share the diagonal of the lower one.
    pub fn with_both_triangles(&self, inputs: &mut Inputs, block: usize) -> CaseResult<Sparse> {
        let mut generate = |fill| TriangularMatrix::new(&Self { fill, ..self.clone() }, inputs, block);
        let lower = generate(Fill::Lower)?.stored;
        let upper = generate(Fill::Upper)?.stored;
        let lower_entries = lower.entries().filter(|(row, col, _)| row >= col);
        let upper_entries = upper.entries().filter(|(row, col, _)| row < col);
        let entries = lower_entries.chain(upper_entries).collect();
        Ok(Sparse::from_entries(lower.rows, lower.cols, entries))
    }
}

/// The parts of `op(A) * solution = alpha * right` other than the matrix and the solution.
#[derive(Clone, Copy)]
pub struct Equation<'a> {
    pub operation: Operation,
    pub alpha: Value,
    pub right: &'a Dense,
}

/// A generated triangular matrix, in the forms that the reference and the library need.
pub struct TriangularMatrix {
    /// The matrix that the library is given. Entries that a solver must ignore are NaN.
    pub stored: Sparse,
    pub fill: Fill,
    pub diagonal: Diagonal,
    /// The first block row that has a zero pivot, if any.
    pub pivot: Option<usize>,
    /// The triangle that `stored` represents.
    triangle: Sparse,
    block: usize,
    ty: DataType,
}

impl TriangularMatrix {
    /// Generates the matrix, padded to whole blocks of dimension `block`. It is solvable unless the case asks for a
    /// zero pivot.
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
        let matrix = with_zero_pivot(inputs, matrix, pivot, block);
        let is_read = |row, col| fill.holds(row, col) && (row != col || diagonal == Diagonal::NonUnit);
        let stored = matrix.map(|(row, col, value)| if is_read(row, col) { value } else { real(f64::NAN) });
        Ok(Self::of(parameters, stored, block))
    }

    /// Returns the triangle that `parameters` select of `stored`.
    pub fn of(parameters: &TriangularParameters, stored: Sparse, block: usize) -> Self {
        let &TriangularParameters { ty, fill, diagonal, .. } = parameters;
        let triangle = stored.triangle(fill, diagonal);
        Self {
            stored,
            fill,
            diagonal,
            pivot: zero_pivot(&triangle).map(|row| row / block),
            triangle,
            block,
            ty,
        }
    }

    pub fn size(&self) -> usize {
        self.stored.rows
    }

    /// Checks that the `solution` in each of `outputs` satisfies `equation`. `positions` maps a solution's elements to
    /// indices in its output.
    pub fn compare(
        &self,
        checks: &mut Checks,
        equation: Equation,
        outputs: &[Output],
        solution: impl Fn(&Output) -> Dense,
        positions: impl Fn() -> Positions,
    ) -> CaseResult {
        let Equation {
            operation,
            alpha,
            right,
        } = equation;
        let matrix = &self.triangle.applied(operation);
        let fill = self.fill.after(operation);
        let system = TriangularSystem {
            matrix,
            fill,
            block: self.block,
            alpha,
            right,
        };
        checks.check_each_output(outputs, |checks, output| {
            compare_solution(
                checks,
                output.into(),
                &system,
                &solution(output),
                self.ty,
                Some(&positions),
            )
        })
    }
}

/// Divides each row of a file's matrix by its diagonal entry. Unscaled entries with a unit diagonal would make the
/// solution overflow.
fn with_unit_diagonal(inputs: &Inputs, file: &Sparse, ty: DataType) -> Sparse {
    let pivot = |row| file.get(row, row).filter(|&pivot| pivot != ZERO).unwrap_or(real(1.0));
    let scaled = file.map(|(row, _, value)| ty.round(value / pivot(row)));
    inputs.note_change(scaled.values != file.values, "rows were scaled to a unit diagonal");
    scaled
}

/// Checks by its residual that the solution which the library `found` satisfies `system`.
pub fn compare_solution(
    checks: &mut Checks,
    part: Part,
    system: &TriangularSystem,
    found: &Dense,
    ty: DataType,
    positions: Option<&dyn Fn() -> Positions>,
) -> CaseResult {
    let details = OutputDetails {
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
        details,
    )
}
