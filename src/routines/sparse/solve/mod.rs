//! Triangular solves of levels 2 and 3: `op(A) * solution = alpha * op(right)`.

mod matrices;
mod vectors;

use matrices::{Bsrsm2, Csrsm2};
pub use vectors::Csrsv2Calls;
use vectors::{Bsrsv2, Csrsv2};

use super::csr::{BlockFormat, CsrArrays, DeviceCsr, set_triangle};
use super::dense::DenseOperand;
use super::triangular::{Equation, Triangular, TriangularParameters};
use super::{routine, typed};
use crate::api::call::{Call, Pointer};
use crate::api::sparse::A;
use crate::api::sparse::choices::SolvePolicy;
use crate::data::options::{Base, Operation};
use crate::data::scalar::{DataType, Value};
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, Output, Session};
use crate::routines::Routine;
use crate::suite::field::Field::{self, Alpha, Alphai, BaseA, BlockDim, DiagType, DirA, FillMode, TransA, TransB};

pub const ROUTINES: &[&Routine] = &[
    &routine("csrsv2", "level2", Csrsv2::declare).named(|name| {
        typed(
            name,
            &[
                Field::M,
                Alpha,
                Alphai,
                DiagType,
                FillMode,
                Field::SolvePolicy,
                TransA,
                BaseA,
            ],
        )
    }),
    &routine("bsrsv2", "level2", Bsrsv2::declare).named(|name| {
        typed(
            name,
            &[
                Field::M,
                BlockDim,
                Alpha,
                Alphai,
                DiagType,
                FillMode,
                Field::SolvePolicy,
                TransA,
                DirA,
                BaseA,
            ],
        )
    }),
    &routine("csrsm2", "level3", Csrsm2::declare).named(|name| {
        typed(
            name,
            &[
                Field::M,
                Field::N,
                Alpha,
                Alphai,
                TransA,
                TransB,
                DiagType,
                FillMode,
                Field::SolvePolicy,
                BaseA,
            ],
        )
    }),
    &routine("bsrsm2", "level3", Bsrsm2::declare).named(|name| {
        typed(
            name,
            &[Field::M, Field::N, BlockDim, Alpha, Alphai, TransA, TransB, DirA, BaseA],
        )
    }),
];

/// The fields that every solver has.
struct SolveParameters {
    triangle: TriangularParameters,
    format: BlockFormat,
    base: Base,
    trans_a: Operation,
    alpha: Value,
    policy: SolvePolicy,
}

impl SolveParameters {
    fn declare(fields: &mut Fields, format: BlockFormat) -> Self {
        Self {
            triangle: TriangularParameters::declare(fields),
            format,
            base: fields.choice(BaseA),
            trans_a: fields.choice(TransA),
            alpha: fields.alpha(),
            policy: fields.choice(Field::SolvePolicy),
        }
    }

    fn ty(&self) -> DataType {
        self.triangle.ty
    }
}

/// A solver's matrix.
struct System<'a> {
    parameters: &'a SolveParameters,
    triangular: Triangular,
    arrays: CsrArrays,
}

impl<'a> System<'a> {
    fn new(parameters: &'a SolveParameters, inputs: &mut Inputs) -> CaseResult<Self> {
        let triangular = Triangular::new(&parameters.triangle, inputs, parameters.format.dim)?;
        let arrays = parameters
            .format
            .encode(inputs, parameters.ty(), &triangular.stored, parameters.base)?;
        Ok(Self {
            parameters,
            triangular,
            arrays,
        })
    }

    /// In elements.
    fn size(&self) -> usize {
        self.triangular.size()
    }

    fn upload(&self, session: &mut Session) -> CaseResult<DeviceCsr> {
        let a = self.arrays.upload(session, A)?;
        set_triangle(session, a.descr, self.triangular.fill, self.triangular.diagonal)?;
        Ok(a)
    }

    /// Checks the pivot that `zero_pivot` reports, and reads the solution, of which a singular matrix has none.
    fn read_solution<Query: Into<Call>>(
        &self,
        session: &mut Session,
        solution: Pointer,
        zero_pivot: impl FnOnce(Pointer) -> Query,
    ) -> CaseResult<Option<Output>> {
        session.expect_pivot(zero_pivot, self.triangular.pivot, self.parameters.base.offset())?;
        self.triangular
            .pivot
            .is_none()
            .then(|| session.read(solution))
            .transpose()
    }

    /// `runs` hold `solution` as the library left it. `trans_b` is the operation on both dense operands.
    fn compare(
        &self,
        checks: &mut Checks,
        trans_b: Operation,
        right: &DenseOperand,
        solution: &DenseOperand,
        runs: Vec<Option<Output>>,
    ) -> CaseResult {
        let outputs = Vec::from_iter(runs.into_iter().flatten());
        checks.check_gaps(&solution.operand, &outputs)?;
        // rocSPARSE conjugates the right-hand side, but not the solution.
        let op_solution = if trans_b == Operation::None {
            trans_b
        } else {
            Operation::Transpose
        };
        let solutions = outputs
            .iter()
            .map(|output| (output.into(), solution.returned(output).apply(op_solution)));
        let SolveParameters { trans_a, alpha, .. } = *self.parameters;
        let equation = Equation {
            operation: trans_a,
            alpha,
            right: &right.given().apply(trans_b),
        };
        self.triangular.compare(checks, equation, solutions, || {
            solution.operand.positions(0).apply(op_solution)
        })
    }
}
