//! Tests of `hipsparseSpSV`, which solves `op(A) * y = alpha * x` for a sparse triangular matrix A.
//!
//! This file has the fields and the calls. [`SingleSolve`] generates the system and checks the solution by its
//! residual. SpSV is also tested in `spsv_spsm_reuse` and `spsv_spsm_recreated`.

use super::common::formats::{FixedFormat, indexed, matrix_routine};
use super::common::generic_dense::DensePair;
use super::common::sequence::{Descriptors, Method};
use super::common::solve_step::{Analysis, SOLVE_OPTIONS, SingleSolve, SolveArguments, Solver};
use super::common::workspaces::Workspaces;
use crate::api::call::{Algorithm, Call, Created, Object};
use crate::api::sparse::generic::{
    hipsparseSpSV_analysis, hipsparseSpSV_bufferSize, hipsparseSpSV_createDescr, hipsparseSpSV_solve,
};
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Homogeneity, Session};
use crate::routines::Routine;
use crate::suite::field::Field;

/// Returns the registry entry of SpSV for the format `F`.
pub const fn entry<F: FixedFormat>(name: &'static str) -> Routine {
    matrix_routine::<F>(name, |fields| Box::new(SingleSolve::declare(fields, F::FORMAT, &Spsv)))
        .named(|name| {
            indexed(name, F::FORMAT, &[Field::M, Field::N]);
            name.fields(&SOLVE_OPTIONS).field(Field::SpsvAlg);
        })
        .scalable(Homogeneity::Invariant)
}

/// The solver for one right-hand side.
pub struct Spsv;

impl Solver for Spsv {
    fn declare(&self, fields: &mut Fields) -> (DensePair, Algorithm) {
        (DensePair::Vectors, fields.algorithm(Field::SpsvAlg))
    }

    fn create_descriptor(&self) -> Call {
        hipsparseSpSV_createDescr { descr: Created }.into()
    }

    fn analyse(
        &self,
        session: &mut Session,
        arguments: SolveArguments,
        descr: Object,
        workspaces: &mut Workspaces,
    ) -> CaseResult<Analysis> {
        let SolveArguments { handle, ty, alpha, .. } = arguments;
        let Method { op_a, algorithm, .. } = arguments.method;
        let Descriptors { a, x, y } = arguments.descriptors;
        let buffer = workspaces.next(session, |size| hipsparseSpSV_bufferSize {
            handle,
            opA: op_a,
            alpha,
            matA: a,
            x,
            y,
            computeType: ty,
            alg: algorithm,
            spsvDescr: descr,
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
            spsvDescr: descr,
            externalBuffer: buffer,
        })?;
        Ok(Analysis { descr, buffer })
    }

    fn solve(&self, arguments: SolveArguments, Analysis { descr, .. }: Analysis) -> Call {
        let SolveArguments { handle, ty, alpha, .. } = arguments;
        let Method { op_a, algorithm, .. } = arguments.method;
        let Descriptors { a, x, y } = arguments.descriptors;
        Call::from(hipsparseSpSV_solve {
            handle,
            opA: op_a,
            alpha,
            matA: a,
            x,
            y,
            computeType: ty,
            alg: algorithm,
            spsvDescr: descr,
        })
    }
}
