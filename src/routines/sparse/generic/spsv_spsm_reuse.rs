//! Tests of several SpSVs or SpSMs on one sparse matrix descriptor.

use super::common::formats::{Csr, indexed, matrix_routine};
use super::common::sequence::{Method, run_sequence_twice};
use super::common::solve_step::{GenericSolveParameters, SolveStep, Solver};
use super::common::sparse_descriptor::Triangle;
use super::common::sparse_matrix::SparseMatrix;
use super::spsm::Spsm;
use super::spsv::Spsv;
use crate::api::sparse::descriptors::Format;
use crate::data::options::{Diagonal, Fill};
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, Runner, Test};
use crate::routines::Routine;
use crate::routines::sparse::common::triangular_matrix::TriangularParameters;
use crate::suite::field::Field::{self, Alpha, Alphai, BaseA};

pub const SPSV_REUSE: Routine =
    matrix_routine::<Csr>("spsv_csr_reuse_descr", |fields| ReusedSolve::declare(fields, &Spsv))
        .named(|name| indexed(name, Format::Csr, &[Field::M, Field::N, Alpha, Alphai, BaseA]));

pub const SPSM_REUSE: Routine = matrix_routine::<Csr>("spsm_csr_reuse_descr", |fields| {
    ReusedSolve::declare(fields, &Spsm::Solve)
})
.named(|name| indexed(name, Format::Csr, &[Field::M, Field::N, Field::K, Alpha, Alphai, BaseA]));

/// The triangle that each solve uses. `op(A)` changes at every turn, so all four combinations occur.
const TURNS: [Fill; 4] = [Fill::Lower, Fill::Upper, Fill::Upper, Fill::Lower];

/// Checks `op(A) * y = alpha * op(x)` on one descriptor with each triangle of A and each `op(A)`.
struct ReusedSolve {
    lower: TriangularParameters,
    parameters: GenericSolveParameters,
}

impl ReusedSolve {
    fn declare(fields: &mut Fields, solver: &'static dyn Solver) -> Box<dyn Test> {
        let lower = TriangularParameters::declare_with_triangle(fields, Fill::Lower, Diagonal::NonUnit);
        Box::new(Self {
            lower,
            parameters: GenericSolveParameters::declare(fields, Format::Csr, solver),
        })
    }
}

impl Test for ReusedSolve {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let GenericSolveParameters {
            ref encoding,
            options,
            algorithm,
        } = self.parameters;
        let matrix = self.lower.with_both_triangles(inputs, 1)?;
        let a = SparseMatrix::new(inputs, runner, encoding, matrix)?;
        let mut steps = Vec::with_capacity(TURNS.len());
        for (turn, fill) in TURNS.into_iter().enumerate() {
            let method = Method::for_turn(turn, options.ty.into(), &[algorithm]);
            let triangle = Triangle {
                fill,
                diagonal: Diagonal::NonUnit,
            };
            steps.push(SolveStep::new(inputs, &a, triangle, options, method)?);
        }
        run_sequence_twice(runner, checks, &a, &steps)
    }
}
