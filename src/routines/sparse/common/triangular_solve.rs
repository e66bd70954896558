//! The test that csrsv2, bsrsv2, csrsm2 and bsrsm2 share. Each solves `op(A) * op(solution) = alpha * op(right)`.
//!
//! A solver supplies its [`SolverCalls`]. [`System`] generates the operands, makes the calls, and checks the solution by
//! its residual.

use super::csr_matrix::{BlockFormat, CsrArrays, DeviceCsr, set_triangle};
use super::dense_operand::{DenseLayout, DenseOperand};
use super::triangular_matrix::{Equation, TriangularMatrix, TriangularParameters};
use crate::api::call::{Call, Object, Pointer};
use crate::api::sparse::A;
use crate::api::sparse::choices::SolvePolicy;
use crate::data::options::{Base, Operation};
use crate::data::scalar::Value;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Output, Runner, Session, Test};
use crate::suite::field::Field::{self, BaseA, Ldb, TransA, TransB};

/// The fields and the calls in which the solvers differ.
pub trait SolverCalls: Sync {
    fn declare_format(&self, fields: &mut Fields) -> BlockFormat;
    fn declare_operands(&self, fields: &mut Fields) -> Operands;
    fn create_info(&self) -> Call;
    fn buffer_size(&self, arguments: SolverArguments, size: Pointer) -> Call;
    fn analysis(&self, arguments: SolverArguments, buffer: Pointer) -> Call;
    fn solve(&self, arguments: SolverArguments, buffer: Pointer) -> Call;
    fn zero_pivot(&self, arguments: SolverArguments, position: Pointer) -> Call;
}

/// The arguments of a solver's calls.
#[derive(Clone, Copy)]
pub struct SolverArguments {
    pub handle: Object,
    pub trans_a: Operation,
    /// The number of rows of A, counted in blocks.
    pub rows: usize,
    pub a: DeviceCsr,
    pub format: BlockFormat,
    pub info: Object,
    pub policy: SolvePolicy,
    pub dense: DenseArguments,
}

/// The arguments that pass alpha, the right-hand sides and the solution.
#[derive(Clone, Copy)]
pub struct DenseArguments {
    pub alpha: Pointer,
    pub trans_b: Operation,
    pub nrhs: usize,
    pub right: Pointer,
    pub ldb: usize,
    pub solution: Pointer,
    pub ldx: usize,
}

impl DenseArguments {
    /// Returns the arguments of a solver that takes vectors, and so no leading dimensions.
    pub const fn of_vectors(alpha: Pointer, right: Pointer, solution: Pointer) -> Self {
        Self {
            alpha,
            trans_b: Operation::None,
            nrhs: 1,
            right,
            ldb: 0,
            solution,
            ldx: 0,
        }
    }
}

/// The parameters of the dense matrix B. Each column of `op(B)` is one right-hand side.
#[derive(Clone, Copy)]
pub struct RightHandSides {
    trans_b: Operation,
    nrhs: usize,
    layout: DenseLayout,
}

impl RightHandSides {
    pub fn declare(fields: &mut Fields) -> Self {
        Self {
            trans_b: fields.choice(TransB),
            nrhs: fields.size(Field::N),
            layout: DenseLayout::column_major(fields, Ldb),
        }
    }
}

/// The dense operands of a solver.
#[derive(Clone, Copy)]
pub enum Operands {
    /// The vectors x and y.
    Vectors,
    /// The matrix B, which the solution overwrites.
    InPlace(RightHandSides),
    /// The matrix B, and the matrix X with this layout.
    Matrices(RightHandSides, DenseLayout),
}

/// Checks the solution of one triangular system.
#[derive(Clone)]
pub struct Solve {
    pub calls: &'static dyn SolverCalls,
    pub format: BlockFormat,
    pub triangle: TriangularParameters,
    base: Base,
    pub trans_a: Operation,
    alpha: Value,
    policy: SolvePolicy,
    operands: Operands,
}

impl Solve {
    pub fn declare(fields: &mut Fields, calls: &'static dyn SolverCalls) -> Self {
        Self {
            calls,
            format: calls.declare_format(fields),
            triangle: TriangularParameters::declare(fields),
            base: fields.choice(BaseA),
            trans_a: fields.choice(TransA),
            alpha: fields.alpha(),
            policy: fields.choice(Field::SolvePolicy),
            operands: calls.declare_operands(fields),
        }
    }

    pub fn has_right_hand_side(&self) -> bool {
        match self.operands {
            Operands::Vectors => true,
            Operands::InPlace(b) | Operands::Matrices(b, _) => b.nrhs > 0,
        }
    }
}

impl Test for Solve {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let triangular = TriangularMatrix::new(&self.triangle, inputs, self.format.dim)?;
        let system = System::new(self.clone(), inputs, triangular)?;
        let runs = runner.run(|session| {
            let a = system.arrays.upload(session, A)?;
            system.select_triangle(session, a)?;
            let info = session.create(self.calls.create_info())?;
            let arguments = system.upload_operands(session, a, info)?;
            let buffer = system.analyse(session, arguments)?;
            system.solve(session, arguments, buffer)
        })?;
        let outputs: Vec<Output> = runs.into_iter().flatten().collect();
        system.compare(checks, &outputs)
    }
}

/// A system with its operands generated.
pub struct System {
    parameters: Solve,
    triangular: TriangularMatrix,
    pub arrays: CsrArrays,
    trans_b: Operation,
    nrhs: usize,
    right: DenseOperand,
    /// The solution, unless it overwrites the right-hand sides.
    separate_solution: Option<DenseOperand>,
}

impl System {
    /// Encodes `triangular`, and generates the dense operands.
    pub fn new(parameters: Solve, inputs: &mut Inputs, triangular: TriangularMatrix) -> CaseResult<Self> {
        let ty = parameters.triangle.ty;
        let size = triangular.size();
        let arrays = parameters
            .format
            .encode(inputs, ty, &triangular.stored, parameters.base)?;
        let (trans_b, nrhs, right) = match parameters.operands {
            Operands::Vectors => (
                Operation::None,
                1,
                DenseOperand::vector(inputs, "x", ty, size, Content::Random)?,
            ),
            Operands::InPlace(b) | Operands::Matrices(b, _) => {
                let shape = b.trans_b.shape(size, b.nrhs);
                (
                    b.trans_b,
                    b.nrhs,
                    DenseOperand::matrix(inputs, "B", ty, shape, b.layout, Content::Random)?,
                )
            }
        };
        let separate_solution = match parameters.operands {
            Operands::Vectors => Some(DenseOperand::vector(inputs, "y", ty, size, Content::Unread)?),
            Operands::InPlace(_) => None,
            Operands::Matrices(_, layout) => {
                let shape = trans_b.shape(size, nrhs);
                Some(DenseOperand::matrix(inputs, "X", ty, shape, layout, Content::Unread)?)
            }
        };
        Ok(Self {
            parameters,
            triangular,
            arrays,
            trans_b,
            nrhs,
            right,
            separate_solution,
        })
    }

    fn solution(&self) -> &DenseOperand {
        self.separate_solution.as_ref().unwrap_or(&self.right)
    }

    /// Sets the fill mode and the diagonal type of A's descriptor.
    pub fn select_triangle(&self, session: &mut Session, a: DeviceCsr) -> CaseResult {
        set_triangle(session, a.descr, self.triangular.fill, self.triangular.diagonal)
    }

    /// Uploads alpha and the dense operands, and returns the arguments of all calls.
    pub fn upload_operands(&self, session: &mut Session, a: DeviceCsr, info: Object) -> CaseResult<SolverArguments> {
        let Solve {
            format,
            trans_a,
            alpha,
            policy,
            ..
        } = self.parameters;
        let alpha = session.scalar("alpha", self.parameters.triangle.ty, alpha)?;
        let separate_right = match self.separate_solution {
            Some(_) => Some(self.right.upload(session, Role::Input)?),
            None => None,
        };
        let solution = self.solution().upload(session, Role::Output)?;
        Ok(SolverArguments {
            handle: session.handle,
            trans_a,
            rows: self.triangular.size() / format.dim,
            a,
            format,
            info,
            policy,
            dense: DenseArguments {
                alpha,
                trans_b: self.trans_b,
                nrhs: self.nrhs,
                right: separate_right.unwrap_or(solution),
                ldb: self.right.ld,
                solution,
                ldx: self.solution().ld,
            },
        })
    }

    /// Gets a workspace and analyses the matrix. Returns the workspace.
    pub fn analyse(&self, session: &mut Session, arguments: SolverArguments) -> CaseResult<Pointer> {
        let calls = self.parameters.calls;
        let buffer = session.workspace(|size| calls.buffer_size(arguments, size))?;
        session.call(calls.analysis(arguments, buffer))?;
        Ok(buffer)
    }

    /// Solves the system, and checks the pivot that the library reports. Returns the solution, unless A is singular.
    pub fn solve(
        &self,
        session: &mut Session,
        arguments: SolverArguments,
        buffer: Pointer,
    ) -> CaseResult<Option<Output>> {
        let Solve { calls, base, .. } = self.parameters;
        let pivot = self.triangular.pivot;
        session.compute(calls.solve(arguments, buffer))?;
        session.expect_pivot(|position| calls.zero_pivot(arguments, position), pivot, base.offset())?;
        if pivot.is_some() {
            return Ok(None);
        }
        Ok(Some(session.read(arguments.dense.solution)?))
    }

    /// Checks the solutions that [`Self::solve`] returned.
    pub fn compare(&self, checks: &mut Checks, outputs: &[Output]) -> CaseResult {
        let solution = self.solution();
        checks.check_gaps(&solution.operand, outputs)?;
        // rocSPARSE conjugates the right-hand side, but not the solution.
        let op_solution = if self.trans_b == Operation::None {
            Operation::None
        } else {
            Operation::Transpose
        };
        let found = |output: &Output| solution.values_after(output).apply(op_solution);
        let equation = Equation {
            operation: self.parameters.trans_a,
            alpha: self.parameters.alpha,
            right: &self.right.values_before().apply(self.trans_b),
        };
        self.triangular.compare(checks, equation, outputs, found, || {
            solution.operand.positions(0).apply(op_solution)
        })
    }
}
