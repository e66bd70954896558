//! Tests of `hipsparseXcsrilu02` and `hipsparseXbsrilu02`, the incomplete LU factorisation ILU(0).

use super::factor_calls::{BoostSetting, CsrFunctions, ExpectedPivot, FactorCalls, FactorOutcome, Factorisation};
use super::factor_matrix::{FactorParameters, ReferenceFactors, factor_name, reference_factors, require_pivots};
use crate::api::call::Created;
use crate::api::sparse::precond::{
    hipsparseCreateBsrilu02Info, hipsparseCreateCsrilu02Info, hipsparseXbsrilu02, hipsparseXbsrilu02_analysis,
    hipsparseXbsrilu02_bufferSize, hipsparseXbsrilu02_numericBoost, hipsparseXbsrilu02_zeroPivot, hipsparseXcsrilu02,
    hipsparseXcsrilu02_analysis, hipsparseXcsrilu02_bufferSize, hipsparseXcsrilu02_numericBoost,
    hipsparseXcsrilu02_zeroPivot,
};
use crate::data::dense::Dense;
use crate::data::generate::diagonally_dominant;
use crate::data::scalar::ZERO;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, OutputDetails, Positions, Runner, Session, Test};
use crate::reference::deviation::Deviation;
use crate::reference::factor::{self, Boost};
use crate::reference::factor_error::expected_lu;
use crate::routines::Routine;
use crate::routines::sparse::routine;
use crate::suite::field::Field::{BlockDim, Boosttol, Boostval, Boostvali, Numericboost};

pub const CSRILU02: Routine = routine("csrilu02", "precond", |fields| {
    Lu::declare(FactorParameters::csr(fields), fields, csrilu02)
})
.named(|name| factor_name(name, &[Numericboost, Boosttol, Boostval, Boostvali]));

pub const BSRILU02: Routine = routine("bsrilu02", "precond", |fields| {
    Lu::declare(FactorParameters::bsr(fields), fields, bsrilu02)
})
.named(|name| factor_name(name, &[BlockDim, Numericboost, Boosttol, Boostval, Boostvali]));

/// Checks the factors of `A = L * U`, where equality holds on the pattern of A. L and U overwrite A.
struct Lu {
    a: FactorParameters,
    boost: BoostSetting,
    calls: FactorCalls,
}

impl Lu {
    fn declare(a: FactorParameters, fields: &mut Fields, calls: FactorCalls) -> Box<dyn Test> {
        let ty = a.csr.ty;
        // A bad-argument case turns the boost on, because the library validates its arguments only then.
        let is_enabled = fields.flag(Numericboost) || fields.context.is_bad_arg;
        let boost = Boost {
            tolerance: fields.real(Boosttol),
            value: fields.scalar(ty, Boostval, Boostvali),
        };
        let can_replace = boost.tolerance >= 0.0 && boost.value != ZERO && boost.value.is_finite();
        fields.require(
            !is_enabled || can_replace,
            "the suite's boost needs a `boosttol` of 0 or more, and a finite `boostval` other than 0",
        );
        Box::new(Self {
            a,
            boost: BoostSetting { ty, is_enabled, boost },
            calls,
        })
    }
}

impl Test for Lu {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let matrix = self.a.matrix(inputs, diagonally_dominant)?;
        let boost = self.boost.is_enabled.then_some(self.boost.boost);
        let reference = ReferenceFactors::new(Box::new(|| factor::lu(&matrix, boost)));
        let expected_pivot = checks.reference(|| match boost {
            // A boost replaces any pivot near zero, so none is uncertain.
            Some(_) if !self.a.cannot_break_down() => match *reference {
                Ok(_) => ExpectedPivot::NoZero,
                Err(row) => ExpectedPivot::ZeroAt(row),
            },
            _ => self.a.expected_pivot(&reference, || matrix.clone()),
        });
        let arrays = self.a.encode(inputs, &matrix)?;

        let runs = runner.run(|session| {
            let mut factorisation = self.a.upload(session, &arrays, matrix.rows, expected_pivot)?;
            factorisation.boost = Some(self.boost);
            factorisation.run(session, self.calls)
        })?;

        self.a.check_each(checks, &matrix, &runs, |checks, output, factors| {
            let expected = || reference_factors(&reference, factors);
            let (residual, unboosted) = factor::lu_residual(&matrix, factors, boost, self.a.csr.ty);
            if let Some(row) = unboosted {
                let message = format!("the pivot of row {row} is within the tolerance, but was not boosted");
                checks.fail_by_deviation(output, Deviation::SkipsBoost, message)?;
            }
            let details = OutputDetails {
                positions: Some(&|| Positions(Dense::column(self.a.value_indices(&matrix).values))),
                factors: Some(&|| Some(expected_lu(&matrix, reference.as_ref().ok()?, self.a.csr.ty))),
                ..OutputDetails::default()
            };
            checks.compare_residual(output, &factors.values, &residual, expected, details)?;
            require_pivots(checks, factors, |pivot| pivot != ZERO)
        })
    }
}

/// Makes all calls of one ILU(0) factorisation in CSR.
pub fn csrilu02(session: &mut Session, factorisation: Factorisation) -> CaseResult<FactorOutcome> {
    let info = session.create(hipsparseCreateCsrilu02Info { info: Created })?;
    factorisation.set_boost(session, hipsparseXcsrilu02_numericBoost, info)?;
    let functions = CsrFunctions {
        buffer_size: hipsparseXcsrilu02_bufferSize,
        analysis: hipsparseXcsrilu02_analysis,
        factorise: hipsparseXcsrilu02,
    };
    functions.call(session, factorisation, info)?;
    factorisation.expect_pivot(session, hipsparseXcsrilu02_zeroPivot, info)
}

fn bsrilu02(session: &mut Session, factorisation: Factorisation) -> CaseResult<FactorOutcome> {
    let Factorisation {
        a,
        size,
        format,
        policy,
        ..
    } = factorisation;
    let handle = session.handle;
    let mb = size / format.dim;
    let info = session.create(hipsparseCreateBsrilu02Info { info: Created })?;
    factorisation.set_boost(session, hipsparseXbsrilu02_numericBoost, info)?;
    let buffer = session.workspace(|size| hipsparseXbsrilu02_bufferSize {
        handle,
        dirA: format.direction,
        mb,
        nnzb: a.nnz,
        descrA: a.descr,
        bsrSortedValA: a.values,
        bsrSortedRowPtrA: a.row_ptr,
        bsrSortedColIndA: a.col_ind,
        blockDim: format.dim,
        info,
        pBufferSizeInBytes: size,
    })?;
    session.call(hipsparseXbsrilu02_analysis {
        handle,
        dirA: format.direction,
        mb,
        nnzb: a.nnz,
        descrA: a.descr,
        bsrSortedValA: a.values,
        bsrSortedRowPtrA: a.row_ptr,
        bsrSortedColIndA: a.col_ind,
        blockDim: format.dim,
        info,
        policy,
        pBuffer: buffer,
    })?;
    session.compute(hipsparseXbsrilu02 {
        handle,
        dirA: format.direction,
        mb,
        nnzb: a.nnz,
        descrA: a.descr,
        bsrSortedValA_valM: a.values,
        bsrSortedRowPtrA: a.row_ptr,
        bsrSortedColIndA: a.col_ind,
        blockDim: format.dim,
        info,
        policy,
        pBuffer: buffer,
    })?;
    factorisation.expect_pivot(session, hipsparseXbsrilu02_zeroPivot, info)
}
