//! ILU(0) as a preconditioner uses it: `A = L U` in place, then `L z = alpha x` and `U y = alpha z` from that array.

use super::factor::matrix;
use crate::data::generate::diagonally_dominant;
use crate::device::api::sparse::level2::CSRSV2_STEPS;
use crate::device::api::sparse::precond::CSRILU02_STEPS;
use crate::device::api::sparse::{A, ALPHA, BUFFER, OP_A, X, Y};
use crate::device::call::Arg;
use crate::device::param::{Element, Param};
use crate::reference::factor;
use crate::reference::solve::TriangularSystem;
use crate::routines::sparse::prelude::{
    Array, Base, Dense, Diagonal, Field, Fill, Operation, Output, Routine, Session, Step, Trial, routine, typed,
};
use crate::routines::sparse::solve::Square;
use crate::routines::sparse::stored::{bind_info, describe, describe_triangle};

pub const ROUTINES: &[&Routine] = &[&routine("csrilusv", "precond", csrilusv)
    .named(|name| typed(name, &[Field::M, Field::Alpha, Field::Alphai, Field::SolvePolicy, Field::BaseA]))];

/// The solution of the first solve, and the right-hand side of the second.
const Z: Param = Param::pointer("z", Element::Data);

/// What the library returned.
struct Outputs {
    factors: Output,
    z: Output,
    y: Output,
}

/// The library's objects for one triangle of the factors.
struct Triangle {
    descr: Arg,
    info: Arg,
    workspace_bytes: usize,
}

impl Triangle {
    fn describe(session: &mut Session, base: Base, fill: Fill, diagonal: Diagonal) -> Step<Self> {
        describe(session, A, base)?;
        describe_triangle(session, A, fill, diagonal)?;
        bind_info(session, CSRSV2_STEPS.create, CSRSV2_STEPS.destroy)?;
        let workspace_bytes = session.workspace_size(CSRSV2_STEPS.buffer_size)?;
        Ok(Self { descr: session.get(A.descr), info: session.get(CSRSV2_STEPS.destroy.params[0]), workspace_bytes })
    }

    fn bind<'s, 'a>(&self, session: &'s mut Session<'a>) -> &'s mut Session<'a> {
        session.set(A.descr, self.descr).set(CSRSV2_STEPS.destroy.params[0], self.info)
    }

    fn solve(&self, session: &mut Session, base: Base) -> Step {
        self.bind(session).compute(CSRSV2_STEPS.compute)?;
        session.expect_pivot(CSRSV2_STEPS.zero_pivot, None, base.offset())
    }
}

fn csrilusv(trial: &mut Trial) -> Step {
    let (ty, alpha, a) = (trial.ty(), trial.alpha(), matrix(trial, 1, diagonally_dominant)?);
    let reference = trial.reference(|| factor::lu(&a, None));
    let (square, x) = (Square::new(trial, &a, 1)?, trial.values(ty, a.rows)?);
    let (base, stored_x) = (square.stored.base, Array::of_values(ty, &x));

    let runs = trial.on_device(|session| {
        square.bind_pattern(session, &CSRILU02_STEPS)?;
        session.in_out(A.values, &square.stored.values)?;
        square.run(session, &CSRILU02_STEPS, reference.as_ref().err().copied())?;
        if reference.is_err() {
            return Ok(None);
        }
        // Both triangles are analysed before either is solved, and share one workspace, as in upstream's test.
        session.set(OP_A, Operation::None);
        let lower = Triangle::describe(session, base, Fill::Lower, Diagonal::Unit)?;
        let upper = Triangle::describe(session, base, Fill::Upper, Diagonal::NonUnit)?;
        session.scratch(BUFFER, lower.workspace_bytes.max(upper.workspace_bytes))?;
        lower.bind(session).call(CSRSV2_STEPS.analysis)?;
        upper.bind(session).call(CSRSV2_STEPS.analysis)?;

        session.scalar(ALPHA, ty, alpha)?;
        session.input(X, &stored_x)?;
        session.output(Z, ty, a.rows)?;
        lower.solve(session.alias(Y, Z), base)?;
        session.alias(X, Z).output(Y, ty, a.rows)?;
        upper.solve(session, base)?;
        Ok(Some(Outputs { factors: session.read(A.values)?, z: session.read(Z)?, y: session.read(Y)? }))
    })?;

    let Ok(reference) = reference else { return trial.nothing_to_compare() };
    // Each step is judged from what the library itself gave the step before, so no error is counted twice.
    for outputs in runs.iter().flatten() {
        let factors = a.with_values(outputs.factors.array.values());
        let lower = factors.triangle(Fill::Lower, Diagonal::Unit);
        let upper = factors.triangle(Fill::Upper, Diagonal::NonUnit);
        let residual = factor::residual(&a, &lower, &upper.apply(Operation::ConjugateTranspose), ty);
        let direct = || Dense::column(reference.values.clone());
        trial.compare_residual(&outputs.factors, &factors.values, &residual, direct)?;

        let mut right = Dense::column(x.clone());
        for (matrix, fill, output) in [(&lower, Fill::Lower, &outputs.z), (&upper, Fill::Upper, &outputs.y)] {
            let solution = Dense::column(output.array.values());
            let system = TriangularSystem { matrix, fill, block: 1, alpha, right: &right };
            trial.compare_residual(output, &solution.values, &system.residual(&solution, ty), || system.solution())?;
            right = solution;
        }
    }
    Ok(())
}
