//! Tests of `hipsparseXcsr2csr_compress` and `hipsparseXnnz_compress`.

use super::pruning::require_no_nan;
use crate::api::sparse::A;
use crate::api::sparse::conversion::{hipsparseXcsr2csr_compress, hipsparseXnnz_compress};
use crate::data::scalar::{DataType, Value, modulus, real};
use crate::data::sparse::Sparse;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, Runner, Test};
use crate::reference::prune;
use crate::routines::Routine;
use crate::routines::sparse::common::csr_matrix::CsrParameters;
use crate::routines::sparse::common::expected_csr::ExpectedCsr;
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field::{self, Alpha, BaseA};

pub const CSR2CSR_COMPRESS: Routine = routine("csr2csr_compress", "conversion", Compress::declare)
    .named(|name| typed(name, &[Field::M, Field::N, Alpha, BaseA]));

/// Checks that C keeps exactly the entries of A with `|a| > tolerance`. The suite gives the tolerance as `alpha`.
struct Compress {
    a: CsrParameters,
    tolerance: f64,
}

impl Compress {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let a = CsrParameters::declare(fields, Field::M, Field::N);
        // A bad-argument case needs a result that has entries.
        let tolerance = if fields.context.is_bad_arg {
            0.0
        } else {
            a.ty.round(real(fields.real(Alpha))).re
        };
        fields.require(tolerance >= 0.0, "the suite's tolerance, `alpha`, must be 0 or more");
        Box::new(Self { a, tolerance })
    }

    fn check(&self, matrix: &Sparse, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let m = matrix.rows;
        let n = matrix.cols;
        let tol = real(self.tolerance);
        let arrays = self.a.encode(inputs, matrix);
        let kept = checks.reference(|| prune::compressed(matrix, self.tolerance));
        let lengths = kept.row_lengths();
        let expected = ExpectedCsr::new(self.a.ty, kept, self.a.base);

        runner.execution.values_decide_sizes = true;
        let runs = runner.run(|session| {
            let handle = session.handle;
            let a = arrays.upload(session, A)?;
            let per_row = session.output("nnzPerRow", DataType::I32, m)?;
            expected.expect_nnz(session, |nnz| hipsparseXnnz_compress {
                handle,
                m,
                descrA: a.descr,
                csrValA: a.values,
                csrRowPtrA: a.row_ptr,
                nnzPerRow: per_row,
                nnzC: nnz,
                tol,
            })?;
            let c = expected.allocate(session)?;
            session.compute(hipsparseXcsr2csr_compress {
                handle,
                m,
                n,
                descrA: a.descr,
                csrValA: a.values,
                csrColIndA: a.col_ind,
                csrRowPtrA: a.row_ptr,
                nnzA: a.nnz,
                nnzPerRow: per_row,
                csrValC: c.values,
                csrColIndC: c.col_ind,
                csrRowPtrC: c.row_ptr,
                tol,
            })?;
            Ok((expected.read(session, c)?, session.read(per_row)?))
        })?;
        for (c, per_row) in &runs {
            checks.compare_indices(per_row, &lengths, 0)?;
            expected.compare_with(checks, c, &|deviations| {
                deviations.compression_variant(&prune::compressed(matrix, self.tolerance))
            })?;
        }
        Ok(())
    }
}

impl Test for Compress {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        // A complex modulus is rounded, so one that is very close to the tolerance could fall on either side of it.
        let is_borderline =
            |value: Value| value.im != 0.0 && (modulus(value) - self.tolerance).abs() < 1e-5 * self.tolerance;
        let matrix = require_no_nan(self.a.matrix(inputs)?)?;
        let has_borderline = matrix.values.iter().copied().any(is_borderline);
        inputs.note_change(
            has_borderline,
            "entries whose modulus almost equals the tolerance were doubled",
        );
        let matrix = matrix.map(|(_, _, value)| if is_borderline(value) { value * 2.0 } else { value });
        // Generated real values are first tried without their signs, as in upstream's test. A library that drops
        // negative values is then still checked for every other fault.
        if !self.a.ty.is_complex() && self.a.source.generated_shape().is_some() {
            let magnitudes = matrix.map(|(_, _, value)| real(value.re.abs()));
            self.check(&magnitudes, inputs, runner, checks)?;
        }
        self.check(&matrix, inputs, runner, checks)
    }
}
