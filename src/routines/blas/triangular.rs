//! Provides the options, the solvable matrix and the check that the triangular routines of levels 2 and 3 share.

use super::operands::OperandSpec;
use crate::data::dense::Dense;
use crate::data::options::{Diagonal, Fill, Operation, Side};
use crate::data::scalar::{DataType, ONE, Value, ZERO};
use crate::data::solvable::{SolvableTriangle, TriangleOptions};
use crate::data::sparse::Sparse;
use crate::data::view::{Structure, View};
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Operand, Output, OutputDetails, Part, Positions};
use crate::reference::solve::{TriangularSystem, accuracy_when_dividing_by};
use crate::reference::upstream::Rule;
use crate::suite::field::Field;

/// The options that say which triangle of a matrix is stored, and whether its diagonal is implied.
#[derive(Clone, Copy)]
pub struct Triangle {
    pub uplo: Fill,
    pub diag: Diagonal,
}

impl Triangle {
    pub fn declare(fields: &mut Fields) -> Self {
        Self {
            uplo: fields.choice(Field::Uplo),
            diag: fields.choice(Field::Diag),
        }
    }

    pub fn structure(self) -> Structure {
        Structure::Triangular(self.uplo, self.diag)
    }

    /// Generates a triangular matrix that every algorithm solves accurately, even one that divides by `alpha`.
    pub fn generate_solvable(
        self,
        inputs: &mut Inputs,
        a: &OperandSpec,
        view: View,
        alpha: Value,
    ) -> CaseResult<Operand> {
        inputs.reserve(DataType::I8, view.rows, view.rows)?;
        let options = TriangleOptions {
            ty: a.ty,
            kind: inputs.kind,
            diagonal: self.diag,
            solve: accuracy_when_dividing_by(alpha),
        };
        let values = SolvableTriangle::of_band(view.rows, view.longest_line(), options, &mut inputs.random);
        a.generate_disjoint(
            inputs,
            view,
            Content::FromFn(&|row, col, random| values.value(row, col, random)),
        )
    }
}

/// The equation `op(A) * X = alpha * B`, or with A on the right `X * op(A) = alpha * B`.
pub struct TriangularEquation<'a> {
    pub side: Side,
    pub uplo: Fill,
    pub operation: Operation,
    pub alpha: Value,
    pub a: &'a Operand,
    pub b: &'a Operand,
}

impl TriangularEquation<'_> {
    /// Checks that each of `outputs`, which is B overwritten with X, solves the equation.
    pub fn compare(&self, checks: &mut Checks, outputs: &[Output]) -> CaseResult {
        let Self {
            side,
            uplo,
            operation,
            alpha,
            a,
            b,
        } = *self;
        // An equation with A on the right is checked as its transpose.
        let to_left = if side == Side::Left {
            Operation::None
        } else {
            Operation::Transpose
        };
        let fill = uplo.after(operation).after(to_left);
        checks.check_gaps(b, outputs)?;
        for batch_index in 0..b.count {
            let matrix = &Sparse::from_dense(&a.values_at(batch_index).apply(operation).apply(to_left));
            let system = TriangularSystem {
                matrix,
                fill,
                block: matrix.rows,
                alpha,
                right: &b.values_at(batch_index).apply(to_left),
            };
            let solutions = outputs.iter().map(|output| {
                let solution = b.values_after(output, batch_index).apply(to_left);
                (b.part(output, batch_index), solution)
            });
            let before = || b.values_at(batch_index).apply(to_left);
            let positions = || b.positions(batch_index).apply(to_left);
            compare_solutions(checks, &system, a.array.ty, solutions, &before, &positions)?;
        }
        Ok(())
    }
}

/// Checks the residual of each of `solutions` in `system`.
///
/// `before` returns what a solution's elements held before the call, and `positions` where they lie in their output.
pub fn compare_solutions<'o>(
    checks: &mut Checks,
    system: &TriangularSystem,
    ty: DataType,
    solutions: impl Iterator<Item = (Part<'o>, Dense)>,
    before: &dyn Fn() -> Dense,
    positions: &dyn Fn() -> Positions,
) -> CaseResult {
    checks.upstream = Rule::Norm;
    let solution = || system.expected_solution(ty, accuracy_when_dividing_by(system.alpha));
    let details = OutputDetails {
        positions: Some(positions),
        before: Some(before),
        solution: Some(&solution),
        ..OutputDetails::default()
    };
    let mut previous = None;
    for (part, solution) in solutions {
        // The sessions of a case mostly agree to the bit, and a residual is expensive.
        let residual = match previous.take() {
            Some((previous_solution, residual)) if previous_solution == solution => residual,
            _ => system.residual_dividing_by_alpha(&solution, ty),
        };
        checks.compare_residual(part, &solution.values, &residual, || system.solution(), details)?;
        previous = Some((solution, residual));
    }
    Ok(())
}

/// Returns the identity matrix with `order` rows and columns.
pub fn identity(order: usize) -> Dense {
    Dense::from_fn(order, order, |row, col| if row == col { ONE } else { ZERO })
}
