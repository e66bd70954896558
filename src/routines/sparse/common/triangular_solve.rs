//! The code that csrsv2, bsrsv2, csrsm2 and bsrsm2 share. Each solves `op(A) * op(solution) = alpha * op(right)`.

use super::csr_matrix::{BlockFormat, CsrArrays, DeviceCsr, set_triangle};
use super::dense_operand::DenseOperand;
use super::triangular_matrix::{Equation, TriangularMatrix, TriangularParameters};
use crate::api::call::{Call, Pointer};
use crate::api::sparse::A;
use crate::api::sparse::choices::SolvePolicy;
use crate::data::options::{Base, Operation};
use crate::data::scalar::{DataType, Value};
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, Output, Session};
use crate::suite::field::Field::{self, BaseA, TransA};

/// The parameters that all four solvers have.
pub struct SolveParameters {
    triangle: TriangularParameters,
    pub format: BlockFormat,
    base: Base,
    pub trans_a: Operation,
    pub alpha: Value,
    pub policy: SolvePolicy,
}

impl SolveParameters {
    pub fn declare(fields: &mut Fields, format: BlockFormat) -> Self {
        Self {
            triangle: TriangularParameters::declare(fields),
            format,
            base: fields.choice(BaseA),
            trans_a: fields.choice(TransA),
            alpha: fields.alpha(),
            policy: fields.choice(Field::SolvePolicy),
        }
    }

    pub fn ty(&self) -> DataType {
        self.triangle.ty
    }
}

/// The matrix of a solver, generated and encoded.
pub struct SolverMatrix<'a> {
    parameters: &'a SolveParameters,
    triangular: TriangularMatrix,
    arrays: CsrArrays,
}

impl<'a> SolverMatrix<'a> {
    pub fn new(parameters: &'a SolveParameters, inputs: &mut Inputs) -> CaseResult<Self> {
        let triangular = TriangularMatrix::new(&parameters.triangle, inputs, parameters.format.dim)?;
        let arrays = parameters
            .format
            .encode(inputs, parameters.ty(), &triangular.stored, parameters.base)?;
        Ok(Self {
            parameters,
            triangular,
            arrays,
        })
    }

    /// Returns the number of rows, counted in elements and not in blocks.
    pub fn size(&self) -> usize {
        self.triangular.size()
    }

    pub fn upload(&self, session: &mut Session) -> CaseResult<DeviceCsr> {
        let a = self.arrays.upload(session, A)?;
        set_triangle(session, a.descr, self.triangular.fill, self.triangular.diagonal)?;
        Ok(a)
    }

    /// Checks the pivot that the call `zero_pivot` reports. Then reads the solution, or returns `None` if the matrix is
    /// singular.
    pub fn read_solution<Query: Into<Call>>(
        &self,
        session: &mut Session,
        solution: Pointer,
        zero_pivot: impl FnOnce(Pointer) -> Query,
    ) -> CaseResult<Option<Output>> {
        session.expect_pivot(zero_pivot, self.triangular.pivot, self.parameters.base.offset())?;
        if self.triangular.pivot.is_some() {
            return Ok(None);
        }
        Ok(Some(session.read(solution)?))
    }

    /// Checks the contents of `solution` after each of the `runs`. `trans_b` is the operation on both dense operands.
    pub fn compare(
        &self,
        checks: &mut Checks,
        trans_b: Operation,
        right: &DenseOperand,
        solution: &DenseOperand,
        runs: Vec<Option<Output>>,
    ) -> CaseResult {
        let outputs: Vec<Output> = runs.into_iter().flatten().collect();
        checks.check_gaps(&solution.operand, &outputs)?;
        // rocSPARSE conjugates the right-hand side, but not the solution.
        let op_solution = if trans_b == Operation::None {
            trans_b
        } else {
            Operation::Transpose
        };
        let found = |output: &Output| solution.values_after(output).apply(op_solution);
        let SolveParameters { trans_a, alpha, .. } = *self.parameters;
        let equation = Equation {
            operation: trans_a,
            alpha,
            right: &right.values_before().apply(trans_b),
        };
        self.triangular.compare(checks, equation, &outputs, found, || {
            solution.operand.positions(0).apply(op_solution)
        })
    }
}
