//! One SpSV or SpSM, `op(A) * y = alpha * op(x)`: its parameters, dense operands and check.
//!
//! The two differ only in the [`Solver`] that `spsv` and `spsm` supply.

use super::generic_dense::{DensePair, GenericDense};
use super::sequence::{Descriptors, Method, Step, run_sequence};
use super::sparse_descriptor::Triangle;
use super::sparse_matrix::{Encoding, SparseMatrix};
use super::workspaces::Workspaces;
use crate::api::call::{Algorithm, Call, Object, Pointer};
use crate::api::sparse::descriptors::Format;
use crate::data::scalar::{DataType, Value};
use crate::data::sparse::Sparse;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseError, CaseResult, Checks, Content, Inputs, Output, Runner, Session, Test};
use crate::reference::solve::{TriangularSystem, zero_pivot};
use crate::routines::sparse::common::triangular_matrix::{TriangularMatrix, TriangularParameters, compare_solution};
use crate::suite::field::Field::{self, Alpha, Alphai, BaseA, DiagType, FillMode, OrderB, OrderC, TransA, TransB};

/// The fields of a solver's options, in the order in which case names have them.
pub const SOLVE_OPTIONS: [Field; 9] = [Alpha, Alphai, TransA, TransB, OrderB, OrderC, DiagType, FillMode, BaseA];

/// The fields and calls in which SpSV and SpSM differ.
pub trait Solver: Sync {
    /// Reads the shape of the dense operands, and the algorithm.
    fn declare(&self, fields: &mut Fields) -> (DensePair, Algorithm);

    /// Returns the call that creates the solver's descriptor.
    fn create_descriptor(&self) -> Call;

    /// Gets a workspace and analyses the matrix. `descr` is the solver's descriptor.
    fn analyse(
        &self,
        session: &mut Session,
        arguments: SolveArguments,
        descr: Object,
        workspaces: &mut Workspaces,
    ) -> CaseResult<Analysis>;

    /// Returns the call that solves the system.
    fn solve(&self, arguments: SolveArguments, analysis: Analysis) -> Call;
}

/// The arguments that all calls of a solve take.
#[derive(Clone, Copy)]
pub struct SolveArguments {
    pub handle: Object,
    pub ty: DataType,
    pub method: Method,
    pub alpha: Pointer,
    pub descriptors: Descriptors,
}

/// The solver's descriptor and workspace, which hold the result of its analysis.
#[derive(Clone, Copy)]
pub struct Analysis {
    pub descr: Object,
    pub buffer: Pointer,
}

/// A system on the device, ready to be solved.
#[derive(Clone, Copy)]
pub struct AnalysedSystem {
    pub arguments: SolveArguments,
    pub x_values: Pointer,
    pub y_values: Pointer,
    analysis: Analysis,
}

/// The parameters of a solve, apart from its matrix and its method.
#[derive(Clone, Copy)]
pub struct SolveOptions {
    pub solver: &'static dyn Solver,
    pub ty: DataType,
    pub dense: DensePair,
    pub alpha: Value,
}

/// The parameters that a single solve and a sequence of solves both have.
pub struct GenericSolveParameters {
    pub encoding: Encoding,
    pub options: SolveOptions,
    pub algorithm: Algorithm,
}

impl GenericSolveParameters {
    pub fn declare(fields: &mut Fields, format: Format, solver: &'static dyn Solver) -> Self {
        let (dense, algorithm) = solver.declare(fields);
        let options = SolveOptions {
            solver,
            ty: fields.ty(),
            dense,
            alpha: fields.alpha(),
        };
        Self {
            encoding: Encoding::declare(fields, format, options.ty, BaseA).declare_unsorted(fields),
            options,
            algorithm,
        }
    }
}

/// Checks the solution y of `op(A) * y = alpha * op(x)` for a sparse triangular matrix A in any format.
pub struct SingleSolve {
    triangular: TriangularParameters,
    encoding: Encoding,
    options: SolveOptions,
    method: Method,
}

impl SingleSolve {
    pub fn declare(fields: &mut Fields, format: Format, solver: &'static dyn Solver) -> Self {
        let triangular = TriangularParameters::declare(fields);
        let GenericSolveParameters {
            encoding,
            options,
            algorithm,
        } = GenericSolveParameters::declare(fields, format, solver);
        let method = Method {
            op_a: fields.choice(TransA),
            op_b: options.dense.declare_operation(fields),
            algorithm,
        };
        Self {
            triangular,
            encoding,
            options,
            method,
        }
    }

    /// Generates the matrix and encodes it in the routine's format.
    pub fn matrix(&self, inputs: &mut Inputs, runner: &Runner) -> CaseResult<SparseMatrix> {
        let stored = TriangularMatrix::new(&self.triangular, inputs, 1)?.stored;
        SparseMatrix::new(inputs, runner, &self.encoding, stored)
    }

    /// Generates the dense operands of a solve with the matrix `a`.
    pub fn system(&self, inputs: &mut Inputs, a: &SparseMatrix) -> CaseResult<SolveStep> {
        let TriangularParameters { fill, diagonal, .. } = self.triangular;
        SolveStep::new(inputs, a, Triangle { fill, diagonal }, self.options, self.method)
    }
}

impl Test for SingleSolve {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let a = self.matrix(inputs, runner)?;
        let system = self.system(inputs, &a)?;
        run_sequence(runner, checks, &a, &[system])
    }
}

/// One solve, with its operands generated.
pub struct SolveStep {
    pub x: GenericDense,
    pub y: GenericDense,
    pub triangle: Triangle,
    /// The selected triangle of A, with its operation applied.
    matrix: Sparse,
    pub options: SolveOptions,
    method: Method,
}

impl SolveStep {
    pub fn new(
        inputs: &mut Inputs,
        a: &SparseMatrix,
        triangle: Triangle,
        options: SolveOptions,
        method: Method,
    ) -> CaseResult<Self> {
        let SolveOptions { ty, dense, .. } = options;
        let method = Method {
            op_b: dense.input_operation(method.op_b),
            ..method
        };
        let matrix = a.matrices[0]
            .triangle(triangle.fill, triangle.diagonal)
            .apply(method.op_a);
        if zero_pivot(&matrix).is_some() {
            return Err(CaseError::unrunnable(
                "the generic API reports no pivot, so a singular system has no right answer",
            ));
        }
        let x_shape = dense.input_shape(method.op_b, matrix.rows, 1);
        let x = GenericDense::new(inputs, "x", ty, x_shape, Content::Random)?;
        let y = GenericDense::new(inputs, "y", ty, dense.output_shape(matrix.rows, 1), Content::Unread)?;
        Ok(Self {
            x,
            y,
            triangle,
            matrix,
            options,
            method,
        })
    }

    /// Uploads the dense operands and makes every call before the solve. `a` is the matrix's descriptor.
    pub fn analyse(&self, session: &mut Session, a: Object, workspaces: &mut Workspaces) -> CaseResult<AnalysedSystem> {
        let SolveOptions { solver, ty, alpha, .. } = self.options;
        let alpha = session.scalar("alpha", ty, alpha)?;
        self.triangle.set_attributes(session, a)?;
        let x = self.x.upload_and_describe(session, Role::Input)?;
        let y = self.y.upload_and_describe(session, Role::Output)?;
        let descriptors = Descriptors {
            a,
            x: x.descr,
            y: y.descr,
        };
        let arguments = self.arguments(session.handle, alpha, descriptors);
        let descr = session.create(solver.create_descriptor())?;
        Ok(AnalysedSystem {
            arguments,
            x_values: x.values,
            y_values: y.values,
            analysis: solver.analyse(session, arguments, descr, workspaces)?,
        })
    }

    pub fn arguments(&self, handle: Object, alpha: Pointer, descriptors: Descriptors) -> SolveArguments {
        SolveArguments {
            handle,
            ty: self.options.ty,
            method: self.method,
            alpha,
            descriptors,
        }
    }

    /// Solves the system and reads the solution.
    pub fn solve(&self, session: &mut Session, system: AnalysedSystem) -> CaseResult<Output> {
        session.compute(self.options.solver.solve(system.arguments, system.analysis))?;
        session.read(system.y_values)
    }
}

impl Step for SolveStep {
    fn compute(&self, session: &mut Session, a: Object, workspaces: &mut Workspaces) -> CaseResult<Output> {
        let analysed = self.analyse(session, a, workspaces)?;
        self.solve(session, analysed)
    }

    fn compare(&self, _: &Runner, checks: &mut Checks, outputs: &[Output]) -> CaseResult {
        let SolveOptions { ty, alpha, .. } = self.options;
        let Method { op_a, op_b, .. } = self.method;
        let fill = self.triangle.fill.after(op_a);
        let right = &self.x.values_at(0).apply(op_b);
        let system = TriangularSystem {
            matrix: &self.matrix,
            fill,
            block: 1,
            alpha,
            right,
        };
        checks.check_gaps(&self.y.operand, outputs)?;
        let positions = || self.y.operand.positions(0);
        checks.check_each_output(outputs, |checks, output| {
            let found = self.y.operand.values_after(output, 0);
            compare_solution(checks, output.into(), &system, &found, ty, Some(&positions))
        })
    }
}
