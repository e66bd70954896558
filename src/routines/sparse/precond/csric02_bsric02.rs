//! Tests of `hipsparseXcsric02` and `hipsparseXbsric02`, the incomplete Cholesky factorisation IC(0).

use std::cell::Cell;

use super::factor_calls::{CsrFunctions, ExpectedPivot, FactorCalls, FactorOutcome, Factorisation};
use super::factor_matrix::{FactorParameters, ReferenceFactors, factor_name, reference_factors, require_pivots};
use crate::api::call::Created;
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
use crate::harness::{CaseError, CaseResult, Checks, Inputs, Output, OutputDetails, Positions, Runner, Session, Test};
use crate::reference::compare::Expected;
use crate::reference::deviation::{Deviation, Deviations};
use crate::reference::factor;
use crate::reference::factor_error::expected_cholesky;
use crate::routines::Routine;
use crate::routines::sparse::common::pivot::Pivot;
use crate::routines::sparse::routine;
use crate::suite::field::Field::BlockDim;

pub const CSRIC02: Routine = routine("csric02", "precond", |fields| {
    Cholesky::declare(fields, CholeskyFunction::Csric02)
})
.named(|name| factor_name(name, &[]));

pub const BSRIC02: Routine = routine("bsric02", "precond", |fields| {
    Cholesky::declare(fields, CholeskyFunction::Bsric02)
})
.named(|name| factor_name(name, &[BlockDim]));

/// Checks the factor L of `A = L * L^H`, where equality holds on the pattern of A. L overwrites A's lower triangle.
struct Cholesky {
    a: FactorParameters,
    function: CholeskyFunction,
}

#[derive(Clone, Copy, PartialEq)]
enum CholeskyFunction {
    Csric02,
    Bsric02,
}

impl Cholesky {
    fn declare(fields: &mut Fields, function: CholeskyFunction) -> Box<dyn Test> {
        let a = match function {
            CholeskyFunction::Csric02 => FactorParameters::csr(fields),
            CholeskyFunction::Bsric02 => FactorParameters::bsr(fields),
        };
        Box::new(Self { a, function })
    }

    fn calls(&self) -> FactorCalls {
        match self.function {
            CholeskyFunction::Csric02 => csric02,
            CholeskyFunction::Bsric02 => bsric02,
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
        // The library must not read blocks above the diagonal, so they are NaN.
        let mut matrix = self.a.matrix(inputs, positive_definite)?;
        for row in 0..matrix.rows {
            let span = matrix.span(row);
            let first_unread = (row + 1).next_multiple_of(self.a.format.dim);
            let read = matrix.columns[span.clone()].partition_point(|&col| col < first_unread);
            matrix.values[span][read..].fill(real(f64::NAN));
        }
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
            factorisation.run(session, self.calls())
        })?;

        self.a.check_each(checks, &matrix, &runs, |checks, output, returned| {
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
                    let lower = self.a.value_indices(&matrix).triangle(Fill::Lower, Diagonal::NonUnit);
                    Positions(Dense::column(lower.values))
                }),
                factors: Some(&|| Some(expected_cholesky(&lower, reference.as_ref().ok()?, self.a.csr.ty))),
                residual_variants: Some(&variants),
                ..OutputDetails::default()
            };
            let expected = || reference_factors(&reference, &factor);
            checks.compare_residual(output, &factor.values, &residual, expected, details)?;
            require_pivots(checks, &factor, |pivot| pivot.re > 0.0)?;
            self.check_upper_unchanged(checks, &matrix, output, returned)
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

fn csric02(session: &mut Session, factorisation: Factorisation) -> CaseResult<FactorOutcome> {
    let info = session.create(hipsparseCreateCsric02Info { info: Created })?;
    let functions = CsrFunctions {
        buffer_size: hipsparseXcsric02_bufferSize,
        analysis: hipsparseXcsric02_analysis,
        factorise: hipsparseXcsric02,
    };
    functions.call(session, factorisation, info)?;
    factorisation.expect_pivot(session, hipsparseXcsric02_zeroPivot, info)
}

fn bsric02(session: &mut Session, factorisation: Factorisation) -> CaseResult<FactorOutcome> {
    let Factorisation {
        a,
        size,
        format,
        policy,
        ..
    } = factorisation;
    let handle = session.handle;
    let mb = size / format.dim;
    let info = session.create(hipsparseCreateBsric02Info { info: Created })?;
    let buffer = session.workspace(|size| hipsparseXbsric02_bufferSize {
        handle,
        dirA: format.direction,
        mb,
        nnzb: a.nnz,
        descrA: a.descr,
        bsrValA: a.values,
        bsrRowPtrA: a.row_ptr,
        bsrColIndA: a.col_ind,
        blockDim: format.dim,
        info,
        pBufferSizeInBytes: size,
    })?;
    let call = hipsparseXbsric02 {
        handle,
        dirA: format.direction,
        mb,
        nnzb: a.nnz,
        descrA: a.descr,
        bsrValA: a.values,
        bsrRowPtrA: a.row_ptr,
        bsrColIndA: a.col_ind,
        blockDim: format.dim,
        info,
        policy,
        pBuffer: buffer,
    };
    session.call(hipsparseXbsric02_analysis(call))?;
    session.compute(call)?;
    factorisation.expect_pivot(session, hipsparseXbsric02_zeroPivot, info)
}
