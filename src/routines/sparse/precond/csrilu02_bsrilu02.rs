//! Tests of `hipsparseXcsrilu02` and `hipsparseXbsrilu02`, the incomplete LU factorisation ILU(0).

use super::factor_calls::{BoostSetting, CsrFunctions, ExpectedPivot, FactorArguments, FactorCalls};
use super::factor_matrix::{
    FactorParameters, Factoriser, ReferenceFactors, factor_name, reference_factors, require_pivots,
};
use crate::api::call::{Call, Created, Pointer};
use crate::api::sparse::precond::{
    hipsparseCreateBsrilu02Info, hipsparseCreateCsrilu02Info, hipsparseXbsrilu02, hipsparseXbsrilu02_analysis,
    hipsparseXbsrilu02_bufferSize, hipsparseXbsrilu02_numericBoost, hipsparseXbsrilu02_zeroPivot,
    hipsparseXcsric02_zeroPivot, hipsparseXcsrilu02, hipsparseXcsrilu02_analysis, hipsparseXcsrilu02_bufferSize,
    hipsparseXcsrilu02_numericBoost, hipsparseXcsrilu02_zeroPivot,
};
use crate::data::dense::Dense;
use crate::data::generate::diagonally_dominant;
use crate::data::scalar::ZERO;
use crate::data::sparse::Sparse;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, Output, OutputDetails, Positions, Runner, Test};
use crate::reference::deviation::Deviation;
use crate::reference::factor::{self, Boost};
use crate::reference::factor_error::expected_lu;
use crate::routines::Routine;
use crate::routines::sparse::routine;
use crate::suite::field::Field::{BlockDim, Boosttol, Boostval, Boostvali, Numericboost};

pub const CSRILU02: Routine = routine("csrilu02", "precond", |fields| Box::new(Lu::csr(fields)))
    .named(|name| factor_name(name, &[Numericboost, Boosttol, Boostval, Boostvali]));

pub const BSRILU02: Routine = routine("bsrilu02", "precond", |fields| Box::new(Lu::bsr(fields)))
    .named(|name| factor_name(name, &[BlockDim, Numericboost, Boosttol, Boostval, Boostvali]));

/// Checks the factors of `A = L * U`, where equality holds on the pattern of A. L and U overwrite A.
pub struct Lu {
    a: FactorParameters,
    boost: BoostSetting,
    calls: &'static dyn FactorCalls,
}

impl Lu {
    pub fn csr(fields: &mut Fields) -> Self {
        Self::declare(FactorParameters::csr(fields), fields, &CSRILU02_CALLS)
    }

    pub fn bsr(fields: &mut Fields) -> Self {
        Self::declare(FactorParameters::bsr(fields), fields, &Bsrilu02Calls)
    }

    fn declare(a: FactorParameters, fields: &mut Fields, calls: &'static dyn FactorCalls) -> Self {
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
        Self {
            a,
            boost: BoostSetting { ty, is_enabled, boost },
            calls,
        }
    }

    fn enabled_boost(&self) -> Option<Boost> {
        self.boost.is_enabled.then_some(self.boost.boost)
    }
}

impl Test for Lu {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let matrix = self.matrix(inputs)?;
        let boost = self.enabled_boost();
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
            let outcome = factorisation.run(session, self.calls)?;
            factorisation.read_factors(session, outcome)
        })?;
        let outputs: Vec<Output> = runs.into_iter().flatten().collect();
        self.compare(checks, &matrix, expected_pivot, &outputs)
    }
}

impl Factoriser for Lu {
    fn parameters(&self) -> &FactorParameters {
        &self.a
    }

    fn calls(&self) -> &'static dyn FactorCalls {
        self.calls
    }

    fn matrix(&self, inputs: &mut Inputs) -> CaseResult<Sparse> {
        self.a.matrix(inputs, diagonally_dominant)
    }

    fn compare(&self, checks: &mut Checks, matrix: &Sparse, _: ExpectedPivot, outputs: &[Output]) -> CaseResult {
        let boost = self.enabled_boost();
        let reference = ReferenceFactors::new(Box::new(|| factor::lu(matrix, boost)));
        self.a.check_each(checks, matrix, outputs, |checks, output, factors| {
            let expected = || reference_factors(&reference, factors);
            let (residual, unboosted) = factor::lu_residual(matrix, factors, boost, self.a.csr.ty);
            if let Some(row) = unboosted {
                let message = format!("the pivot of row {row} is within the tolerance, but was not boosted");
                checks.fail_by_deviation(output, Deviation::SkipsBoost, message)?;
            }
            let details = OutputDetails {
                positions: Some(&|| Positions(Dense::column(self.a.value_indices(matrix).values))),
                factors: Some(&|| Some(expected_lu(matrix, reference.as_ref().ok()?, self.a.csr.ty))),
                ..OutputDetails::default()
            };
            checks.compare_residual(output, &factors.values, &residual, expected, details)?;
            require_pivots(checks, factors, |pivot| pivot != ZERO)
        })
    }
}

/// The calls of ILU(0) in CSR.
pub const CSRILU02_CALLS: CsrFunctions = CsrFunctions {
    create_info: || hipsparseCreateCsrilu02Info { info: Created }.into(),
    buffer_size: hipsparseXcsrilu02_bufferSize,
    analysis: hipsparseXcsrilu02_analysis,
    factorise: hipsparseXcsrilu02,
    zero_pivot: hipsparseXcsrilu02_zeroPivot,
    numeric_boost: Some(hipsparseXcsrilu02_numericBoost),
};

/// The calls of ILU(0) in BSR.
struct Bsrilu02Calls;

impl FactorCalls for Bsrilu02Calls {
    fn create_info(&self) -> Call {
        hipsparseCreateBsrilu02Info { info: Created }.into()
    }

    fn buffer_size(&self, arguments: FactorArguments, size: Pointer) -> Call {
        Call::from(hipsparseXbsrilu02_bufferSize {
            handle: arguments.handle,
            dirA: arguments.format.direction,
            mb: arguments.rows,
            nnzb: arguments.a.nnz,
            descrA: arguments.a.descr,
            bsrSortedValA: arguments.a.values,
            bsrSortedRowPtrA: arguments.a.row_ptr,
            bsrSortedColIndA: arguments.a.col_ind,
            blockDim: arguments.format.dim,
            info: arguments.info,
            pBufferSizeInBytes: size,
        })
    }

    fn analysis(&self, arguments: FactorArguments, buffer: Pointer) -> Call {
        Call::from(hipsparseXbsrilu02_analysis {
            handle: arguments.handle,
            dirA: arguments.format.direction,
            mb: arguments.rows,
            nnzb: arguments.a.nnz,
            descrA: arguments.a.descr,
            bsrSortedValA: arguments.a.values,
            bsrSortedRowPtrA: arguments.a.row_ptr,
            bsrSortedColIndA: arguments.a.col_ind,
            blockDim: arguments.format.dim,
            info: arguments.info,
            policy: arguments.policy,
            pBuffer: buffer,
        })
    }

    fn factorise(&self, arguments: FactorArguments, buffer: Pointer) -> Call {
        Call::from(hipsparseXbsrilu02 {
            handle: arguments.handle,
            dirA: arguments.format.direction,
            mb: arguments.rows,
            nnzb: arguments.a.nnz,
            descrA: arguments.a.descr,
            bsrSortedValA_valM: arguments.a.values,
            bsrSortedRowPtrA: arguments.a.row_ptr,
            bsrSortedColIndA: arguments.a.col_ind,
            blockDim: arguments.format.dim,
            info: arguments.info,
            policy: arguments.policy,
            pBuffer: buffer,
        })
    }

    fn zero_pivot(&self, query: hipsparseXcsric02_zeroPivot) -> Call {
        hipsparseXbsrilu02_zeroPivot(query)
    }

    fn numeric_boost(&self, setting: hipsparseXcsrilu02_numericBoost) -> Option<Call> {
        Some(hipsparseXbsrilu02_numericBoost(setting))
    }
}
