//! csr2csr_compress, which drops the entries that are no larger than a tolerance.

use super::prune::orderable;
use crate::api::sparse::A;
use crate::api::sparse::conversion::{hipsparseXcsr2csr_compress, hipsparseXnnz_compress};
use crate::data::scalar::{DataType, Value, modulus, real};
use crate::data::sparse::Sparse;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, Runner, Test};
use crate::reference::prune;
use crate::routines::Routine;
use crate::routines::sparse::csr::CsrParameters;
use crate::routines::sparse::expected_csr::ExpectedCsr;
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field::{self, Alpha, BaseA};

pub const ROUTINES: &[&Routine] = &[&routine("csr2csr_compress", "conversion", Compress::declare)
    .named(|name| typed(name, &[Field::M, Field::N, Alpha, BaseA]))];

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

    fn check(&self, matrix: &Sparse, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let (m, n, tol) = (matrix.rows, matrix.cols, real(self.tolerance));
        let arrays = self.a.encode(inputs, matrix);
        let kept = checks.reference(|| prune::compressed(matrix, self.tolerance));
        let (lengths, expected) = (kept.row_lengths(), ExpectedCsr::new(self.a.ty, kept, self.a.base));

        let runs = device.run(|session| {
            let (handle, a) = (session.handle, arrays.upload(session, A)?);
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
        runs.iter().try_for_each(|(c, per_row)| {
            checks.compare_indices(per_row, &lengths, 0)?;
            expected.compare_with(checks, c, &|deviations| {
                deviations.compression_variant(&prune::compressed(matrix, self.tolerance))
            })
        })
    }
}

impl Test for Compress {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        // A complex modulus is rounded, so one that all but equals the tolerance could fall on either side.
        let is_borderline =
            |value: Value| value.im != 0.0 && (modulus(value) - self.tolerance).abs() < 1e-5 * self.tolerance;
        let matrix = orderable(self.a.matrix(inputs)?)?;
        let has_borderline = matrix.values.iter().copied().any(is_borderline);
        inputs.note_change(
            has_borderline,
            "entries whose modulus all but equals the tolerance were doubled",
        );
        let matrix = matrix.map(|(_, _, value)| if is_borderline(value) { value * 2.0 } else { value });
        // Generated real values are tried as magnitudes first, as hipsparse-test's are, so that a library which loses
        // negative ones is still checked for every other fault.
        if !self.a.ty.is_complex() && self.a.source.generated_shape().is_some() {
            self.check(
                &matrix.map(|(_, _, value)| real(value.re.abs())),
                inputs,
                device,
                checks,
            )?;
        }
        self.check(&matrix, inputs, device, checks)
    }
}
