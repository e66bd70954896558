//! One SpSV or SpSM, `op(A) * y = alpha * op(x)`: its dense operands, its calls and its reference.

use super::dense::{DenseOperand, DensePair};
use super::sequence::{Descriptors, Method, Problem, Workspaces};
use super::sparse_matrix::SparseMatrix;
use super::sparse_setters::Triangle;
use crate::api::call::{Created, Object, Pointer};
use crate::api::sparse::generic::{
    hipsparseSpSM_analysis, hipsparseSpSM_bufferSize, hipsparseSpSM_createDescr, hipsparseSpSM_solve,
    hipsparseSpSM_solve_ex, hipsparseSpSV_analysis, hipsparseSpSV_bufferSize, hipsparseSpSV_createDescr,
    hipsparseSpSV_solve,
};
use crate::data::scalar::{DataType, Value};
use crate::data::sparse::Sparse;
use crate::device::buffers::Role;
use crate::harness::{CaseError, CaseResult, Checks, Content, Inputs, Output, Runner, Session};
use crate::reference::solve::{TriangularSystem, zero_pivot};
use crate::routines::sparse::triangular::compare_solution;

#[derive(Clone, Copy)]
pub enum Solver {
    SpSV,
    SpSM,
    /// SpSM, whose last call takes no workspace.
    SpSMEx,
}

/// All of a solve but its matrix and its method.
#[derive(Clone, Copy)]
pub struct SolveOptions {
    pub solver: Solver,
    pub ty: DataType,
    pub dense: DensePair,
    pub alpha: Value,
}

/// A system on the device, ready to be solved.
#[derive(Clone, Copy)]
pub struct Analysed {
    pub descriptors: Descriptors,
    pub x_values: Pointer,
    pub y_values: Pointer,
    alpha: Pointer,
    /// The solver's own descriptor.
    analysis: Object,
    buffer: Pointer,
}

pub struct System {
    pub x: DenseOperand,
    pub y: DenseOperand,
    pub triangle: Triangle,
    /// `op` of the triangle.
    matrix: Sparse,
    options: SolveOptions,
    method: Method,
}

impl System {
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
        let matrix = a.members[0]
            .triangle(triangle.fill, triangle.diagonal)
            .apply(method.op_a);
        if zero_pivot(&matrix).is_some() {
            return Err(CaseError::unrunnable(
                "the generic API reports no pivot, so a singular system has no right answer",
            ));
        }
        let x = DenseOperand::new(
            inputs,
            "x",
            ty,
            dense.input_shape(method.op_b, matrix.rows, 1),
            Content::Random,
        )?;
        let y = DenseOperand::new(inputs, "y", ty, dense.output_shape(matrix.rows, 1), Content::Unread)?;
        Ok(Self {
            x,
            y,
            triangle,
            matrix,
            options,
            method,
        })
    }

    /// Uploads all but the matrix, whose descriptor is `a`, and makes every call before the solve.
    pub fn analyse(&self, session: &mut Session, a: Object, workspaces: &mut Workspaces) -> CaseResult<Analysed> {
        let (handle, ty, Method { op_a, op_b, algorithm }) = (session.handle, self.options.ty, self.method);
        let alpha = session.scalar("alpha", ty, self.options.alpha)?;
        self.triangle.set_attributes(session, a)?;
        let input = self.x.upload_and_describe(session, Role::Input)?;
        let output = self.y.upload_and_describe(session, Role::Output)?;
        let (x, y) = (input.descr, output.descr);
        let (analysis, buffer);
        match self.options.solver {
            Solver::SpSV => {
                analysis = session.create(hipsparseSpSV_createDescr { descr: Created })?;
                buffer = workspaces.next(session, |size| hipsparseSpSV_bufferSize {
                    handle,
                    opA: op_a,
                    alpha,
                    matA: a,
                    x,
                    y,
                    computeType: ty,
                    alg: algorithm,
                    spsvDescr: analysis,
                    pBufferSizeInBytes: size,
                })?;
                session.call(hipsparseSpSV_analysis {
                    handle,
                    opA: op_a,
                    alpha,
                    matA: a,
                    x,
                    y,
                    computeType: ty,
                    alg: algorithm,
                    spsvDescr: analysis,
                    externalBuffer: buffer,
                })?;
            }
            Solver::SpSM | Solver::SpSMEx => {
                analysis = session.create(hipsparseSpSM_createDescr { descr: Created })?;
                buffer = workspaces.next(session, |size| hipsparseSpSM_bufferSize {
                    handle,
                    opA: op_a,
                    opB: op_b,
                    alpha,
                    matA: a,
                    matB: x,
                    matC: y,
                    computeType: ty,
                    alg: algorithm,
                    spsmDescr: analysis,
                    pBufferSizeInBytes: size,
                })?;
                session.call(hipsparseSpSM_analysis {
                    handle,
                    opA: op_a,
                    opB: op_b,
                    alpha,
                    matA: a,
                    matB: x,
                    matC: y,
                    computeType: ty,
                    alg: algorithm,
                    spsmDescr: analysis,
                    externalBuffer: buffer,
                })?;
            }
        }
        let descriptors = Descriptors { a, x, y };
        Ok(Analysed {
            descriptors,
            x_values: input.values,
            y_values: output.values,
            alpha,
            analysis,
            buffer,
        })
    }

    pub fn solve(&self, session: &mut Session, analysed: Analysed) -> CaseResult<Output> {
        let (handle, ty, Method { op_a, op_b, algorithm }) = (session.handle, self.options.ty, self.method);
        let Analysed {
            descriptors: Descriptors { a, x, y },
            alpha,
            analysis,
            buffer,
            ..
        } = analysed;
        match self.options.solver {
            Solver::SpSV => session.compute(hipsparseSpSV_solve {
                handle,
                opA: op_a,
                alpha,
                matA: a,
                x,
                y,
                computeType: ty,
                alg: algorithm,
                spsvDescr: analysis,
            }),
            Solver::SpSM => session.compute(hipsparseSpSM_solve {
                handle,
                opA: op_a,
                opB: op_b,
                alpha,
                matA: a,
                matB: x,
                matC: y,
                computeType: ty,
                alg: algorithm,
                spsmDescr: analysis,
                externalBuffer: buffer,
            }),
            Solver::SpSMEx => session.compute(hipsparseSpSM_solve_ex {
                handle,
                opA: op_a,
                opB: op_b,
                alpha,
                matA: a,
                matB: x,
                matC: y,
                computeType: ty,
                alg: algorithm,
                spsmDescr: analysis,
            }),
        }?;
        session.read(analysed.y_values)
    }
}

impl Problem for System {
    fn compute(&self, session: &mut Session, a: Object, workspaces: &mut Workspaces) -> CaseResult<Output> {
        let analysed = self.analyse(session, a, workspaces)?;
        self.solve(session, analysed)
    }

    fn compare(&self, _: &Runner, checks: &mut Checks, outputs: &[Output]) -> CaseResult {
        let (SolveOptions { ty, alpha, .. }, Method { op_a, op_b, .. }) = (self.options, self.method);
        let (fill, right) = (self.triangle.fill.after(op_a), &self.x.values_at(0).apply(op_b));
        let system = TriangularSystem {
            matrix: &self.matrix,
            fill,
            block: 1,
            alpha,
            right,
        };
        checks.check_gaps(&self.y.operand, outputs)?;
        outputs.iter().try_for_each(|output| {
            let found = self.y.operand.values_after(output, 0);
            compare_solution(
                checks,
                output.into(),
                &system,
                &found,
                ty,
                Some(&|| self.y.operand.positions(0)),
            )
        })
    }
}
