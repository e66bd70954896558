//! Tests of `hipsparseXcsric02` and `hipsparseXbsric02`, the incomplete Cholesky factorisation IC(0).

use std::cell::Cell;

use super::factor_calls::{CsrFunctions, ExpectedPivot, FactorArguments, FactorCalls};
use super::factor_matrix::{
    FactorParameters, Factoriser, ReferenceFactors, factor_name, reference_factors, require_pivots,
};
use crate::api::call::{Call, Created, Pointer};
use crate::api::sparse::precond::{
    hipsparseCreateBsric02Info, hipsparseCreateCsric02Info, hipsparseXbsric02, hipsparseXbsric02_analysis,
    hipsparseXbsric02_bufferSize, hipsparseXbsric02_zeroPivot, hipsparseXcsric02, hipsparseXcsric02_analysis,
    hipsparseXcsric02_bufferSize, hipsparseXcsric02_zeroPivot,
};
use crate::data::dense::Dense;
use crate::data::generate::positive_definite;
use crate::data::options::{Diagonal, Fill, Operation};
use crate::data::scalar::real;
use crate::data::sparse::Sparse;
use crate::harness::parameters::Fields;
use crate::harness::{CaseError, CaseResult, Checks, Inputs, Output, OutputDetails, Positions, Runner, Test};
use crate::reference::compare::Expected;
use crate::reference::deviation::{Deviation, Deviations};
use crate::reference::factor;
use crate::reference::factor_error::expected_cholesky;
use crate::routines::Routine;
use crate::routines::sparse::common::pivot::Pivot;
use crate::routines::sparse::routine;
use crate::suite::field::Field::BlockDim;

pub const CSRIC02: Routine =
    routine("csric02", "precond", |fields| Box::new(Cholesky::csr(fields))).named(|name| factor_name(name, &[]));

pub const BSRIC02: Routine = routine("bsric02", "precond", |fields| Box::new(Cholesky::bsr(fields)))
    .named(|name| factor_name(name, &[BlockDim]));

/// Checks the factor L of `A = L * L^H`, where equality holds on the pattern of A. L overwrites A's lower triangle.
pub struct Cholesky {
    a: FactorParameters,
    function: CholeskyFunction,
}

#[derive(Clone, Copy, PartialEq)]
enum CholeskyFunction {
    Csric02,
    Bsric02,
}

impl Cholesky {
    pub fn csr(fields: &mut Fields) -> Self {
        Self {
            a: FactorParameters::csr(fields),
            function: CholeskyFunction::Csric02,
        }
    }

    pub fn bsr(fields: &mut Fields) -> Self {
        Self {
            a: FactorParameters::bsr(fields),
            function: CholeskyFunction::Bsric02,
        }
    }

    /// Skips a case whose matrix has a negative pivot, unless the library must report that pivot and the case asks for
    /// no other.
    fn require_report_of_negative_pivot(&self, runner: &Runner) -> CaseResult {
        if self.a.pivot != Pivot::Sound {
            return Err(CaseError::unrunnable(
                "the matrix has a negative pivot before the zero that the case asks for",
            ));
        }
        if self.function == CholeskyFunction::Csric02 && !runner.conventions().csric02_reports_negative_pivots {
            return Err(CaseError::unrunnable(
                "the matrix has a negative pivot, and this routine reports only zero pivots",
            ));
        }
        Ok(())
    }

    /// Checks that the library left the upper triangle of `matrix` as it was.
    fn check_upper_unchanged(
        &self,
        checks: &mut Checks,
        matrix: &Sparse,
        output: &Output,
        returned: &Sparse,
    ) -> CaseResult {
        let upper = |matrix: &Sparse| matrix.filter(|(row, col, _)| row < col).values;
        let unchanged = Expected::exactly(Dense::column(upper(matrix)));
        let details = OutputDetails {
            positions: Some(&|| Positions(Dense::column(upper(&self.a.value_indices(matrix))))),
            ..OutputDetails::default()
        };
        checks.compare_values_with(output, &upper(returned), &unchanged, details)
    }
}

impl Test for Cholesky {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let matrix = self.matrix(inputs)?;
        let lower = matrix.triangle(Fill::Lower, Diagonal::NonUnit);
        if lower.entries().any(|(row, col, value)| row == col && value.im != 0.0) {
            return Err(CaseError::unrunnable(
                "the routine needs a Hermitian matrix, and this one's diagonal is not real",
            ));
        }
        let is_negative = Cell::new(false);
        let reference = ReferenceFactors::new(Box::new(|| {
            let factor = factor::cholesky(&lower).inspect_err(|breakdown| is_negative.set(breakdown.is_negative));
            factor.map_err(|breakdown| breakdown.row)
        }));
        let expected_pivot = checks.reference(|| self.a.expected_pivot(&reference, || hermitian(&lower)));
        if is_negative.get() && matches!(expected_pivot, ExpectedPivot::ZeroAt(_)) {
            self.require_report_of_negative_pivot(runner)?;
        }
        let arrays = self.a.encode(inputs, &matrix)?;

        let runs = runner.run(|session| {
            let factorisation = self.a.upload(session, &arrays, matrix.rows, expected_pivot)?;
            let outcome = factorisation.run(session, self.calls())?;
            factorisation.read_factors(session, outcome)
        })?;
        let outputs: Vec<Output> = runs.into_iter().flatten().collect();
        self.compare(checks, &matrix, expected_pivot, &outputs)
    }
}

impl Factoriser for Cholesky {
    fn parameters(&self) -> &FactorParameters {
        &self.a
    }

    fn calls(&self) -> &'static dyn FactorCalls {
        match self.function {
            CholeskyFunction::Csric02 => &CSRIC02_CALLS,
            CholeskyFunction::Bsric02 => &Bsric02Calls,
        }
    }

    fn matrix(&self, inputs: &mut Inputs) -> CaseResult<Sparse> {
        // The library must not read blocks above the diagonal, so they are NaN.
        let mut matrix = self.a.matrix(inputs, positive_definite)?;
        for row in 0..matrix.rows {
            let span = matrix.span(row);
            let first_unread = (row + 1).next_multiple_of(self.a.format.dim);
            let read = matrix.columns[span.clone()].partition_point(|&col| col < first_unread);
            matrix.values[span][read..].fill(real(f64::NAN));
        }
        Ok(matrix)
    }

    fn compare(
        &self,
        checks: &mut Checks,
        matrix: &Sparse,
        expected_pivot: ExpectedPivot,
        outputs: &[Output],
    ) -> CaseResult {
        let lower = matrix.triangle(Fill::Lower, Diagonal::NonUnit);
        let reference = ReferenceFactors::new(Box::new(|| factor::cholesky(&lower).map_err(|breakdown| breakdown.row)));
        self.a.check_each(checks, matrix, outputs, |checks, output, returned| {
            let factor = returned.triangle(Fill::Lower, Diagonal::NonUnit);
            let mut residual = factor::cholesky_residual(&lower, &factor, self.a.csr.ty);
            if let ExpectedPivot::Uncertain(near_zero) = expected_pivot {
                factor::allow_negative_pivots(&mut residual, &lower, &factor, near_zero.row);
            }
            let variants = |deviations: Deviations| {
                let applies = deviations.is_only(Deviation::ConjugatesOtherFactor);
                applies.then(|| factor::residual_conjugating_other_factor(&lower, &factor, self.a.csr.ty))
            };
            let details = OutputDetails {
                positions: Some(&|| {
                    let lower = self.a.value_indices(matrix).triangle(Fill::Lower, Diagonal::NonUnit);
                    Positions(Dense::column(lower.values))
                }),
                factors: Some(&|| Some(expected_cholesky(&lower, reference.as_ref().ok()?, self.a.csr.ty))),
                residual_variants: Some(&variants),
                ..OutputDetails::default()
            };
            let expected = || reference_factors(&reference, &factor);
            checks.compare_residual(output, &factor.values, &residual, expected, details)?;
            require_pivots(checks, &factor, |pivot| pivot.re > 0.0)?;
            self.check_upper_unchanged(checks, matrix, output, returned)
        })
    }
}

/// Returns the Hermitian matrix that has this lower triangle.
fn hermitian(lower: &Sparse) -> Sparse {
    let upper = lower
        .apply(Operation::ConjugateTranspose)
        .filter(|(row, col, _)| row < col);
    Sparse::from_entries(lower.rows, lower.cols, lower.entries().chain(upper.entries()).collect())
}

/// The calls of IC(0) in CSR.
const CSRIC02_CALLS: CsrFunctions = CsrFunctions {
    create_info: || hipsparseCreateCsric02Info { info: Created }.into(),
    buffer_size: hipsparseXcsric02_bufferSize,
    analysis: hipsparseXcsric02_analysis,
    factorise: hipsparseXcsric02,
    zero_pivot: hipsparseXcsric02_zeroPivot,
    numeric_boost: None,
};

/// The calls of IC(0) in BSR.
struct Bsric02Calls;

impl FactorCalls for Bsric02Calls {
    fn create_info(&self) -> Call {
        hipsparseCreateBsric02Info { info: Created }.into()
    }

    fn buffer_size(&self, arguments: FactorArguments, size: Pointer) -> Call {
        Call::from(hipsparseXbsric02_bufferSize {
            handle: arguments.handle,
            dirA: arguments.format.direction,
            mb: arguments.rows,
            nnzb: arguments.a.nnz,
            descrA: arguments.a.descr,
            bsrValA: arguments.a.values,
            bsrRowPtrA: arguments.a.row_ptr,
            bsrColIndA: arguments.a.col_ind,
            blockDim: arguments.format.dim,
            info: arguments.info,
            pBufferSizeInBytes: size,
        })
    }

    fn analysis(&self, arguments: FactorArguments, buffer: Pointer) -> Call {
        hipsparseXbsric02_analysis(bsric02_call(arguments, buffer))
    }

    fn factorise(&self, arguments: FactorArguments, buffer: Pointer) -> Call {
        bsric02_call(arguments, buffer).into()
    }

    fn zero_pivot(&self, query: hipsparseXcsric02_zeroPivot) -> Call {
        hipsparseXbsric02_zeroPivot(query)
    }
}

fn bsric02_call(arguments: FactorArguments, buffer: Pointer) -> hipsparseXbsric02 {
    hipsparseXbsric02 {
        handle: arguments.handle,
        dirA: arguments.format.direction,
        mb: arguments.rows,
        nnzb: arguments.a.nnz,
        descrA: arguments.a.descr,
        bsrValA: arguments.a.values,
        bsrRowPtrA: arguments.a.row_ptr,
        bsrColIndA: arguments.a.col_ind,
        blockDim: arguments.format.dim,
        info: arguments.info,
        policy: arguments.policy,
        pBuffer: buffer,
    }
}
