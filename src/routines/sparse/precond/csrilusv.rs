//! Tests of csrilu02 followed by csrsv2, which is how an application applies an ILU(0) preconditioner.

use super::csrilu02_bsrilu02::CSRILU02_CALLS;
use super::factor_calls::{FactorOutcome, Factorisation};
use super::factor_matrix::{FactorParameters, ReferenceFactors, reference_factors, require_pivots};
use crate::api::call::Pointer;
use crate::data::array::Array;
use crate::data::dense::Dense;
use crate::data::generate::diagonally_dominant;
use crate::data::options::{Diagonal, Fill, Operation};
use crate::data::scalar::{Value, ZERO};
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, Output, OutputDetails, Positions, Runner, Session, Test};
use crate::reference::factor;
use crate::reference::factor_error::expected_lu;
use crate::reference::solve::TriangularSystem;
use crate::routines::Routine;
use crate::routines::sparse::common::csr_matrix::{CsrParameters, DeviceCsr, create_descr, set_triangle};
use crate::routines::sparse::common::triangular_matrix::compare_solution;
use crate::routines::sparse::common::triangular_solve::{DenseArguments, SolverArguments, SolverCalls};
use crate::routines::sparse::level2::csrsv2::Csrsv2;
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field::{self, Alpha, Alphai, BaseA};

pub const CSRILUSV: Routine = routine("csrilusv", "precond", Csrilusv::declare)
    .named(|name| typed(name, &[Field::M, Alpha, Alphai, Field::SolvePolicy, BaseA]));

/// Checks `A = L * U` in place, and then the solves `L * z = alpha * x` and `U * y = alpha * z` from that same array.
struct Csrilusv {
    a: FactorParameters,
    alpha: Value,
}

struct CsrilusvOutputs {
    factors: Output,
    z: Output,
    y: Output,
}

impl CsrilusvOutputs {
    fn arrays(&self) -> [&Array; 3] {
        [&self.factors.array, &self.z.array, &self.y.array]
    }
}

impl Csrilusv {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        Box::new(Self {
            a: FactorParameters::csr(fields),
            alpha: fields.alpha(),
        })
    }

    /// Factorises the matrix and solves with both triangles. Returns `None` after a zero pivot.
    fn factorise_and_solve(
        &self,
        session: &mut Session,
        factors: Factorisation,
        x_array: &Array,
    ) -> CaseResult<Option<CsrilusvOutputs>> {
        let CsrParameters { ty, base, .. } = self.a.csr;
        if factors.run(session, &CSRILU02_CALLS)? == FactorOutcome::ZeroPivot {
            return Ok(None);
        }
        // Both triangles are analysed before either is solved, and share one workspace, as in upstream's test.
        let mut lower = prepare_solve(session, factors, Fill::Lower, Diagonal::Unit)?;
        let lower_bytes = session.workspace_size(|size| Csrsv2.buffer_size(lower, size))?;
        let mut upper = prepare_solve(session, factors, Fill::Upper, Diagonal::NonUnit)?;
        let upper_bytes = session.workspace_size(|size| Csrsv2.buffer_size(upper, size))?;
        let buffer = session.scratch("buffer", lower_bytes.max(upper_bytes))?;
        session.call(Csrsv2.analysis(lower, buffer))?;
        session.call(Csrsv2.analysis(upper, buffer))?;

        let alpha = session.scalar("alpha", ty, self.alpha)?;
        let x = session.input("x", x_array)?;
        let z = session.output("z", ty, factors.size)?;
        lower.dense = DenseArguments::of_vectors(alpha, x, z);
        session.compute(Csrsv2.solve(lower, buffer))?;
        session.expect_pivot(|position| Csrsv2.zero_pivot(lower, position), None, base.offset())?;
        let y = session.output("y", ty, factors.size)?;
        upper.dense = DenseArguments::of_vectors(alpha, z, y);
        session.compute(Csrsv2.solve(upper, buffer))?;
        session.expect_pivot(|position| Csrsv2.zero_pivot(upper, position), None, base.offset())?;
        Ok(Some(CsrilusvOutputs {
            factors: session.read(factors.a.values)?,
            z: session.read(z)?,
            y: session.read(y)?,
        }))
    }
}

/// Prepares the solve with one triangle of the factors. Each triangle has its own descriptor and info object.
fn prepare_solve(
    session: &mut Session,
    factors: Factorisation,
    fill: Fill,
    diagonal: Diagonal,
) -> CaseResult<SolverArguments> {
    let descr = create_descr(session, factors.base)?;
    set_triangle(session, descr, fill, diagonal)?;
    Ok(SolverArguments {
        handle: session.handle,
        trans_a: Operation::None,
        rows: factors.size,
        format: factors.format,
        a: DeviceCsr { descr, ..factors.a },
        info: session.create(Csrsv2.create_info())?,
        policy: factors.policy,
        // The analysis takes none of these.
        dense: DenseArguments::of_vectors(Pointer::NULL, Pointer::NULL, Pointer::NULL),
    })
}

impl Test for Csrilusv {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let ty = self.a.csr.ty;

        let alpha = self.alpha;
        let a = self.a.matrix(inputs, diagonally_dominant)?;
        let reference = ReferenceFactors::new(Box::new(|| factor::lu(&a, None)));
        let expected_pivot = checks.reference(|| self.a.expected_pivot(&reference, || a.clone()));
        let arrays = self.a.encode(inputs, &a)?;
        let x = inputs.values(ty, a.rows)?;
        let x_array = Array::from_values(ty, &x);

        let runs = runner.run(|session| {
            let factors = self.a.upload(session, &arrays, a.rows, expected_pivot)?;
            self.factorise_and_solve(session, factors, &x_array)
        })?;

        // A run that ended in a zero pivot has no factors to compare, and still counts as checked.
        // Each step is checked against the library's own result of the step before, so no error is counted twice.
        let is_same = |a: &&CsrilusvOutputs, b: &&CsrilusvOutputs| a.arrays() == b.arrays();
        checks.check_each_distinct(runs.iter().flatten(), is_same, |checks, outputs| {
            let factors = a.with_values(outputs.factors.array.values());
            let lower = factors.triangle(Fill::Lower, Diagonal::Unit);
            let upper = factors.triangle(Fill::Upper, Diagonal::NonUnit);
            let residual = factor::residual(&a, &lower, &upper, ty);
            let expected = || reference_factors(&reference, &factors);
            let details = OutputDetails {
                positions: Some(&|| Positions::of(0..a.nnz())),
                factors: Some(&|| Some(expected_lu(&a, reference.as_ref().ok()?, ty))),
                ..OutputDetails::default()
            };
            checks.compare_residual(&outputs.factors, &factors.values, &residual, expected, details)?;
            require_pivots(checks, &factors, |pivot| pivot != ZERO)?;

            let mut right = Dense::column(x.clone());
            for (matrix, fill, output) in [(&lower, Fill::Lower, &outputs.z), (&upper, Fill::Upper, &outputs.y)] {
                let solution = Dense::column(output.array.values());
                let system = TriangularSystem {
                    matrix,
                    fill,
                    block: 1,
                    alpha,
                    right: &right,
                };
                // This system is made of the library's own factors, so its solution is not known in advance.
                compare_solution(checks, output.into(), &system, &solution, ty, None)?;
                right = solution;
            }
            Ok(())
        })
    }
}
