//! Provides the options, the solvable matrix and the check that the triangular routines of levels 2 and 3 share.

use super::operands::OperandSpec;
use crate::data::array::Array;
use crate::data::dense::Dense;
use crate::data::options::{Diagonal, Fill, Operation, Side};
use crate::data::scalar::{DataType, ONE, Value, ZERO};
use crate::data::solvable::{SolvableTriangle, Solve, TriangleOptions};
use crate::data::view::{Structure, View};
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Operand, Output, OutputDetails, Positions};
use crate::reference::formula::Formula;
use crate::reference::matrix_ref::MatrixRef;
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
        let adjust = |col, first_row, column: &mut [Value]| values.adjust_column(col, first_row, column);
        a.generate_disjoint(inputs, view, Content::Adjusted(&adjust))
    }
}

/// The right-hand side of a triangular equation.
#[derive(Clone, Copy, PartialEq)]
pub enum RightHandSide {
    /// What the solution's operand held before the call.
    OldContents,
    /// The identity. The solution is triangular, and the library may clear its other triangle or leave it as it was.
    Identity,
}

/// The equation `op(A) * X = alpha * B`, or with A on the right `X * op(A) = alpha * B`.
///
/// An equation with A on the right is checked as its transpose.
pub struct TriangularEquation<'a> {
    pub side: Side,
    pub uplo: Fill,
    pub operation: Operation,
    pub alpha: Value,
    pub a: &'a Operand,
    /// The operand that the library overwrites with X.
    pub x: &'a Operand,
    pub right: RightHandSide,
}

impl TriangularEquation<'_> {
    /// Checks that each of `outputs` solves the equation.
    pub fn compare(&self, checks: &mut Checks, outputs: &[Output]) -> CaseResult {
        let ty = self.a.array.ty;
        checks.upstream = Rule::Norm;
        checks.check_gaps(self.x, outputs)?;
        let accuracy = accuracy_when_dividing_by(self.alpha);
        let may_be_exact =
            checks.has_integer_data() && accuracy == Solve::Exact && self.right == RightHandSide::OldContents;
        let worst_ratio = |batch_index, arrays: &[&Array]| {
            if may_be_exact && arrays.iter().all(|array| self.is_solved_exactly(array, batch_index)) {
                return 0.0;
            }
            self.with_system(batch_index, |system| {
                let ratio = |array: &&Array| {
                    let residual = system.residual_dividing_by_alpha(&self.solution(array, batch_index), ty);
                    residual.expected.worst_ratio(ty, &residual.rebuilt)
                };
                arrays.iter().map(ratio).fold(0.0, f64::max)
            })
        };
        if checks.try_pass_batch(self.x, outputs, worst_ratio) {
            return Ok(());
        }
        checks.check_each_output(outputs, |checks, output| {
            for batch_index in 0..self.x.count {
                self.with_system(batch_index, |system| {
                    let details = OutputDetails {
                        positions: Some(&|| self.positions(batch_index)),
                        before: Some(&|| self.x.at(batch_index).apply(self.to_left()).to_dense()),
                        solution: Some(&|| system.expected_solution(ty, accuracy)),
                        ..OutputDetails::default()
                    };
                    let solution = self.solution(&output.array, batch_index);
                    let residual = system.residual_dividing_by_alpha(&solution, ty);
                    let part = self.x.part(output, batch_index);
                    checks.compare_residual(part, &solution.values, &residual, || system.solution(), details)
                })?;
            }
            Ok(())
        })
    }

    /// Returns the operation that brings A to the left side.
    fn to_left(&self) -> Operation {
        if self.side == Side::Left {
            Operation::None
        } else {
            Operation::Transpose
        }
    }

    fn matrix(&self, batch_index: usize) -> MatrixRef<'_> {
        self.a.at(batch_index).apply(self.operation).apply(self.to_left())
    }

    /// Returns whether the solution in `array` leaves no residual at all, which needs no bounds.
    fn is_solved_exactly(&self, array: &Array, batch_index: usize) -> bool {
        let [x, b] = [array, &self.x.array].map(|array| self.x.stored_in(array, batch_index).apply(self.to_left()));
        let residual = Formula::product(self.matrix(batch_index), x).plus(Formula::of(b).scaled(-self.alpha));
        residual.within(array.ty).is_zero()
    }

    fn with_system<R>(&self, batch_index: usize, check: impl FnOnce(&TriangularSystem) -> R) -> R {
        let matrix = &self.matrix(batch_index).to_sparse();
        check(&TriangularSystem {
            matrix,
            fill: self.uplo.after(self.operation).after(self.to_left()),
            block: matrix.rows,
            alpha: self.alpha,
            right: &match self.right {
                RightHandSide::OldContents => self.x.at(batch_index).apply(self.to_left()).to_dense(),
                RightHandSide::Identity => identity(matrix.rows),
            },
        })
    }

    /// Returns the solution that the library left in `array`.
    fn solution(&self, array: &Array, batch_index: usize) -> Dense {
        let mut found = self.x.stored_in(array, batch_index).apply(self.to_left()).to_dense();
        if self.right == RightHandSide::Identity {
            self.x.view.for_each(|row, col, _| {
                if !self.uplo.holds(row, col) && self.x.is_untouched(array, batch_index, (row, col)) {
                    found[(row, col)] = ZERO;
                }
            });
        }
        found
    }

    /// Returns where the elements of the solution lie in their output.
    fn positions(&self, batch_index: usize) -> Positions {
        let positions = self.x.positions(batch_index).apply(self.to_left());
        match self.right {
            RightHandSide::OldContents => positions,
            RightHandSide::Identity => positions.filter(|row, col| self.uplo.holds(row, col)),
        }
    }
}

/// Returns the identity matrix with `order` rows and columns.
pub fn identity(order: usize) -> Dense {
    Dense::from_fn(order, order, |row, col| if row == col { ONE } else { ZERO })
}
