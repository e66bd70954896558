//! Tests of SpSV and SpSM whose operand descriptors are destroyed and created again between the analysis and the solve.

use super::common::formats::{Csr, matrix_routine};
use super::common::sequence::{Descriptors, Step};
use super::common::solve_step::{SingleSolve, Solver};
use super::common::workspaces::Workspaces;
use super::spsm::Spsm;
use super::spsv::Spsv;
use crate::api::sparse::descriptors::Format;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, Runner, Test};
use crate::routines::Routine;
use crate::routines::sparse::typed;
use crate::suite::field::Field::{self, TransA};

pub const SPSV_RECREATED: Routine =
    matrix_routine::<Csr>("spsv_csr_recreated", |fields| RecreatedSolve::declare(fields, &Spsv))
        .ours()
        .named(|name| typed(name, &[Field::M, TransA, Field::FillMode]));

pub const SPSM_RECREATED: Routine = matrix_routine::<Csr>("spsm_csr_recreated", |fields| {
    RecreatedSolve::declare(fields, &Spsm::Solve)
})
.ours()
.named(|name| typed(name, &[Field::M, Field::K, TransA, Field::FillMode]));

/// Checks `op(A) * y = alpha * op(x)` for an application that keeps only the analysis, and creates new descriptors of
/// the same arrays for each solve.
struct RecreatedSolve(SingleSolve);

impl RecreatedSolve {
    fn declare(fields: &mut Fields, solver: &'static dyn Solver) -> Box<dyn Test> {
        Box::new(Self(SingleSolve::declare(fields, Format::Csr, solver)))
    }
}

impl Test for RecreatedSolve {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let matrix = self.0.matrix(inputs, runner)?;
        let system = self.0.system(inputs, &matrix)?;
        let outputs = runner.run(|session| {
            let arrays = matrix.upload(session)?;
            let a = matrix.describe(session, arrays)?;
            let mut analysed = system.analyse(session, a, &mut Workspaces::default())?;
            analysed.arguments.descriptors.destroy(session)?;

            let a = matrix.describe(session, arrays)?;
            system.triangle.set_attributes(session, a)?;
            let x = system.x.describe(session, analysed.x_values)?;
            let y = system.y.describe(session, analysed.y_values)?;
            analysed.arguments.descriptors = Descriptors { a, x, y };
            system.solve(session, analysed)
        })?;
        system.compare(runner, checks, &outputs)
    }
}
