//! ILU(0) as a preconditioner uses it: `A = L U` in place, then `L z = alpha x` and `U y = alpha z` from that array.

use super::factor::{FactorParameters, reference_factors, require_pivots};
use super::factor_calls::{Ended, Factorisation, csrilu02};
use crate::api::call::Created;
use crate::api::sparse::level2::hipsparseCreateCsrsv2Info;
use crate::data::array::Array;
use crate::data::dense::Dense;
use crate::data::generate::diagonally_dominant;
use crate::data::options::{Diagonal, Fill, Operation};
use crate::data::scalar::{Value, ZERO};
use crate::harness::OutputDetails;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, Output, Positions, Runner, Session, Test};
use crate::reference::factor;
use crate::reference::factor_error::expected_lu;
use crate::reference::solve::TriangularSystem;
use crate::routines::Routine;
use crate::routines::sparse::csr::{DeviceCsr, create_descr, set_triangle};
use crate::routines::sparse::solve::Csrsv2Calls;
use crate::routines::sparse::triangular::compare_solution;
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field::{self, Alpha, Alphai, BaseA};

pub const ROUTINES: &[&Routine] = &[&routine("csrilusv", "precond", Csrilusv::declare)
    .named(|name| typed(name, &[Field::M, Alpha, Alphai, Field::SolvePolicy, BaseA]))];

struct Csrilusv {
    a: FactorParameters,
    alpha: Value,
}

/// What the library returned.
struct Outputs {
    factors: Output,
    z: Output,
    y: Output,
}

impl Csrilusv {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        Box::new(Self {
            a: FactorParameters::csr(fields),
            alpha: fields.alpha(),
        })
    }
}

/// The solve by one triangle of the factors, which has a descriptor and an info object of its own.
fn triangle(session: &mut Session, factors: Factorisation, fill: Fill, diagonal: Diagonal) -> CaseResult<Csrsv2Calls> {
    let descr = create_descr(session, factors.base)?;
    set_triangle(session, descr, fill, diagonal)?;
    Ok(Csrsv2Calls {
        handle: session.handle,
        trans_a: Operation::None,
        m: factors.size,
        a: DeviceCsr { descr, ..factors.a },
        info: session.create(hipsparseCreateCsrsv2Info { info: Created })?,
        policy: factors.policy,
    })
}

impl Test for Csrilusv {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let (ty, base, alpha) = (self.a.csr.ty, self.a.csr.base, self.alpha);
        let a = self.a.matrix(inputs, diagonally_dominant)?;
        let reference = checks.reference(|| factor::lu(&a, None));
        let outlook = checks.reference(|| self.a.outlook(&reference, || a.clone()));
        let (arrays, x) = (self.a.encode(inputs, &a)?, inputs.values(ty, a.rows)?);
        let x_array = Array::from_values(ty, &x);

        let runs = device.run(|session| {
            let factors = self.a.upload(session, &arrays, a.rows, outlook)?;
            if csrilu02(session, factors)? == Ended::BrokeDown {
                return Ok(None);
            }
            // Both triangles are analysed before either is solved, and share one workspace, as in upstream's test.
            let lower = triangle(session, factors, Fill::Lower, Diagonal::Unit)?;
            let lower_bytes = session.workspace_size(|size| lower.buffer_size(size))?;
            let upper = triangle(session, factors, Fill::Upper, Diagonal::NonUnit)?;
            let upper_bytes = session.workspace_size(|size| upper.buffer_size(size))?;
            let buffer = session.scratch("buffer", lower_bytes.max(upper_bytes))?;
            session.call(lower.analysis(buffer))?;
            session.call(upper.analysis(buffer))?;

            let (alpha, x) = (session.scalar("alpha", ty, alpha)?, session.input("x", &x_array)?);
            let z = session.output("z", ty, a.rows)?;
            session.compute(lower.solve(alpha, x, z, buffer))?;
            session.expect_pivot(|position| lower.zero_pivot(position), None, base.offset())?;
            let y = session.output("y", ty, a.rows)?;
            session.compute(upper.solve(alpha, z, y, buffer))?;
            session.expect_pivot(|position| upper.zero_pivot(position), None, base.offset())?;
            Ok(Some(Outputs {
                factors: session.read(factors.a.values)?,
                z: session.read(z)?,
                y: session.read(y)?,
            }))
        })?;

        checks.count_checked(0);
        // Each step is judged from what the library itself gave the step before, so no error is counted twice.
        for outputs in runs.iter().flatten() {
            let factors = a.with_values(outputs.factors.array.values());
            let lower = factors.triangle(Fill::Lower, Diagonal::Unit);
            let upper = factors.triangle(Fill::Upper, Diagonal::NonUnit);
            let residual = factor::residual(&a, &lower, &upper.apply(Operation::ConjugateTranspose), ty);
            let direct = || reference_factors(&reference, &factors);
            let details = OutputDetails {
                positions: Some(&|| Positions::of(0..a.nnz())),
                factors: Some(&|| Some(expected_lu(&a, reference.as_ref().ok()?, ty))),
                ..OutputDetails::default()
            };
            checks.compare_residual(&outputs.factors, &factors.values, &residual, direct, details)?;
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
                // This system comes from the library's own factors, so no values can be expected of it in advance.
                compare_solution(checks, output.into(), &system, &solution, ty, None)?;
                right = solution;
            }
        }
        Ok(())
    }
}
