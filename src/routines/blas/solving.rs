//! What the dense triangular routines share: their options, a solvable matrix, and the judging of a solution.

use super::operands::Members;
use crate::data::dense::Dense;
use crate::data::options::{Diagonal, Fill, Operation, Side};
use crate::data::scalar::{DataType, ONE, Value, ZERO};
use crate::data::solvable::{SolvableTriangle, TriangleOptions};
use crate::data::sparse::Sparse;
use crate::data::view::{Structure, View};
use crate::harness::OutputDetails;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Operand, Output, Part, Positions};
use crate::reference::solve::{TriangularSystem, accuracy_when_dividing_by};
use crate::reference::upstream::Rule;
use crate::suite::field::Field;

/// The case's stored triangle.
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

    /// With values that every algorithm solves well, also one that divides by `alpha`.
    pub fn solvable(self, inputs: &mut Inputs, a: &Members, view: View, alpha: Value) -> CaseResult<Operand> {
        inputs.reserve(DataType::I8, view.rows, view.rows)?;
        let options = TriangleOptions {
            ty: a.ty,
            kind: inputs.kind,
            diagonal: self.diag,
            solve: accuracy_when_dividing_by(alpha),
        };
        let values = SolvableTriangle::of_band(view.rows, view.longest_line(), options, &mut inputs.random);
        a.distinct(
            inputs,
            view,
            Content::FromFn(&|row, col, random| values.value(row, col, random)),
        )
    }
}

/// `op(A) * X = alpha * B`, or on the right `X * op(A) = alpha * B`, which is judged as its transpose.
pub struct Equation<'a> {
    pub side: Side,
    pub uplo: Fill,
    pub operation: Operation,
    pub alpha: Value,
    pub a: &'a Operand,
    pub b: &'a Operand,
}

impl Equation<'_> {
    /// Each of `outputs` is B, overwritten with X.
    pub fn compare(&self, checks: &mut Checks, outputs: &[Output]) -> CaseResult {
        let Self {
            side,
            uplo,
            operation,
            alpha,
            a,
            b,
        } = *self;
        let turn = if side == Side::Left {
            Operation::None
        } else {
            Operation::Transpose
        };
        let fill = uplo.after(operation).after(turn);
        checks.check_gaps(b, outputs)?;
        (0..b.count).try_for_each(|member| {
            let matrix = &Sparse::from_dense(&a.values_at(member).apply(operation).apply(turn));
            let system = TriangularSystem {
                matrix,
                fill,
                block: matrix.rows,
                alpha,
                right: &b.values_at(member).apply(turn),
            };
            let positions = || b.positions(member).apply(turn);
            let solution = |output| (b.part(output, member), b.values_after(output, member).apply(turn));
            let before = || b.values_at(member).apply(turn);
            compare_solutions(
                checks,
                &system,
                a.array.ty,
                outputs.iter().map(solution),
                &before,
                &positions,
            )
        })
    }
}

/// Holds each solution to `system`. `before` gives what its elements held before the call, and `positions` where they
/// lie in their output.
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
    let data = OutputDetails {
        positions: Some(positions),
        before: Some(before),
        solution: Some(&solution),
        ..OutputDetails::default()
    };
    let mut judged = None;
    for (part, solution) in solutions {
        // The runs of a case mostly agree to the bit, and a residual is dear.
        let known = judged
            .take()
            .filter(|(known, _)| *known == solution)
            .map(|(_, residual)| residual);
        let residual = known.unwrap_or_else(|| system.residual_dividing_by_alpha(&solution, ty));
        checks.compare_residual(part, &solution.values, &residual, || system.solution(), data)?;
        judged = Some((solution, residual));
    }
    Ok(())
}

pub fn identity(order: usize) -> Dense {
    Dense::from_fn(order, order, |row, col| if row == col { ONE } else { ZERO })
}
