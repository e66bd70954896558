//! Tests of `hipsparseXcsr2hyb` and `hipsparseXhyb2csr`.

use crate::api::sparse::C;
use crate::api::sparse::formats::hipsparseXhyb2csr;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, Runner, Test};
use crate::routines::Routine;
use crate::routines::sparse::common::expected_csr::ExpectedCsr;
use crate::routines::sparse::common::hyb_matrix::{HybMatrix, HybParameters};
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field::{self, BaseA};

pub const CSR2HYB: Routine = routine("csr2hyb", "conversion", HybRoundTrip::declare)
    .named(|name| typed(name, &[Field::M, Field::N, BaseA, Field::Part, Field::EllWidth]));

pub const HYB2CSR: Routine =
    routine("hyb2csr", "conversion", HybRoundTrip::declare).named(|name| typed(name, &[Field::M, Field::N, BaseA]));

/// The special value of `ell_width` with which a suite asks for the mean row length.
const MEAN_WIDTH: i64 = -33;

/// Checks that `hyb2csr(csr2hyb(A)) = A`. HYB is opaque, so neither conversion can be checked alone.
struct HybRoundTrip(HybParameters);

impl HybRoundTrip {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        Box::new(Self(HybParameters::declare(fields)))
    }
}

impl Test for HybRoundTrip {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let matrix = self.0.csr.matrix(inputs)?;
        let width = match self.0.ell_width {
            MEAN_WIDTH => matrix.nnz().checked_div(matrix.rows).unwrap_or(0) as i64,
            width => width,
        };
        let hyb = HybMatrix::new(&self.0, inputs, &matrix, width);
        if hyb.has_invalid_width {
            inputs.note("the width of the ELL part is out of range, so only the returned status is checked");
            runner.run(|session| hyb.convert(session))?;
            return checks.nothing_to_compare();
        }
        let expected = ExpectedCsr::new(self.0.csr.ty, matrix, self.0.csr.base);
        expected.check(runner, checks, |session| {
            let a = hyb.convert(session)?;
            let c = expected.allocate(session)?.with_non_null_arrays(session, C)?;
            session.compute(hipsparseXhyb2csr {
                handle: session.handle,
                descrA: c.descr,
                hybA: a.hyb,
                csrSortedValA: c.values,
                csrSortedRowPtrA: c.row_ptr,
                csrSortedColIndA: c.col_ind,
            })?;
            Ok(c)
        })
    }
}
