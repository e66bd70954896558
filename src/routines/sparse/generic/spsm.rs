//! Tests of `hipsparseSpSM`, which solves `op(A) * C = alpha * op(B)` for a sparse triangular matrix A.
//!
//! This file has the fields and the calls. [`SingleSolve`] generates the system and checks the solution by its
//! residual. SpSM is also tested in `spsv_spsm_reuse` and `spsv_spsm_recreated`.

use super::common::formats::{FixedFormat, indexed, matrix_routine};
use super::common::generic_dense::DensePair;
use super::common::sequence::{Descriptors, Method};
use super::common::solve_step::{Analysis, SOLVE_OPTIONS, SingleSolve, SolveArguments, Solver};
use super::common::workspaces::Workspaces;
use crate::api::call::{Algorithm, Call, Created, Object};
use crate::api::sparse::generic::{
    hipsparseSpSM_analysis, hipsparseSpSM_bufferSize, hipsparseSpSM_createDescr, hipsparseSpSM_solve,
    hipsparseSpSM_solve_ex,
};
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Homogeneity, Session};
use crate::routines::Routine;
use crate::suite::field::Field;
use crate::suite::name::Name;

/// Returns the registry entry of SpSM for the format `F`.
pub const fn entry<F: FixedFormat>(name: &'static str) -> Routine {
    matrix_routine::<F>(name, |fields| {
        Box::new(SingleSolve::declare(fields, F::FORMAT, &Spsm::Solve))
    })
    .named(spsm_name::<F>)
    .scalable(Homogeneity::Invariant)
}

/// Returns the registry entry of SpSM with `hipsparseSpSM_solve_ex`, for the format `F`.
pub const fn ex_entry<F: FixedFormat>(name: &'static str) -> Routine {
    matrix_routine::<F>(name, |fields| {
        Box::new(SingleSolve::declare(fields, F::FORMAT, &Spsm::SolveEx))
    })
    .named(spsm_name::<F>)
    .scalable(Homogeneity::Invariant)
}

fn spsm_name<F: FixedFormat>(name: &mut Name) {
    indexed(name, F::FORMAT, &[Field::M, Field::N, Field::K]);
    name.fields(&SOLVE_OPTIONS).field(Field::SpsmAlg);
}

/// The solver for several right-hand sides. Its variants differ only in the last call.
pub enum Spsm {
    Solve,
    /// The variant `hipsparseSpSM_solve_ex`, which takes no workspace.
    SolveEx,
}

impl Solver for Spsm {
    fn declare(&self, fields: &mut Fields) -> (DensePair, Algorithm) {
        let dense = DensePair::declare_matrices(fields, Field::K);
        (dense, fields.algorithm(Field::SpsmAlg))
    }

    fn create_descriptor(&self) -> Call {
        hipsparseSpSM_createDescr { descr: Created }.into()
    }

    fn analyse(
        &self,
        session: &mut Session,
        arguments: SolveArguments,
        descr: Object,
        workspaces: &mut Workspaces,
    ) -> CaseResult<Analysis> {
        let SolveArguments { handle, ty, alpha, .. } = arguments;
        let Method { op_a, op_b, algorithm } = arguments.method;
        let Descriptors { a, x, y } = arguments.descriptors;
        let buffer = workspaces.next(session, |size| hipsparseSpSM_bufferSize {
            handle,
            opA: op_a,
            opB: op_b,
            alpha,
            matA: a,
            matB: x,
            matC: y,
            computeType: ty,
            alg: algorithm,
            spsmDescr: descr,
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
            spsmDescr: descr,
            externalBuffer: buffer,
        })?;
        Ok(Analysis { descr, buffer })
    }

    fn solve(&self, arguments: SolveArguments, Analysis { descr, buffer }: Analysis) -> Call {
        let SolveArguments { handle, ty, alpha, .. } = arguments;
        let Method { op_a, op_b, algorithm } = arguments.method;
        let Descriptors { a, x, y } = arguments.descriptors;
        match self {
            Self::Solve => Call::from(hipsparseSpSM_solve {
                handle,
                opA: op_a,
                opB: op_b,
                alpha,
                matA: a,
                matB: x,
                matC: y,
                computeType: ty,
                alg: algorithm,
                spsmDescr: descr,
                externalBuffer: buffer,
            }),
            Self::SolveEx => Call::from(hipsparseSpSM_solve_ex {
                handle,
                opA: op_a,
                opB: op_b,
                alpha,
                matA: a,
                matB: x,
                matC: y,
                computeType: ty,
                alg: algorithm,
                spsmDescr: descr,
            }),
        }
    }
}
