//! The code that the pruning routines share. Each drops a matrix's small entries: those up to a threshold, or a
//! percentage of all.

use std::sync::Arc;

use crate::api::call::{Call, Pointer};
use crate::data::options::Base;
use crate::data::scalar::{DataType, Value, real};
use crate::data::sparse::Sparse;
use crate::harness::parameters::Fields;
use crate::harness::{CaseError, CaseResult, Checks, Session};
use crate::reference::prune;
use crate::routines::sparse::common::csr_matrix::DeviceCsr;
use crate::routines::sparse::common::expected_csr::{CsrOutputs, ExpectedCsr, count_entries};
use crate::suite::field::Field;

/// The rule for which entries are dropped. Its value is rounded to the case's type.
#[derive(Clone, Copy)]
pub enum Cutoff {
    Threshold(Value),
    Percentage(Value),
}

impl Cutoff {
    pub fn threshold(fields: &mut Fields) -> Self {
        let threshold = fields.real(Field::Threshold);
        fields.require(threshold >= 0.0, "the suite's `threshold` must be 0 or more");
        Self::Threshold(fields.ty().round(real(threshold)))
    }

    pub fn percentage(fields: &mut Fields) -> Self {
        let percentage = fields.real(Field::Percentage);
        fields.require(
            (0.0..=100.0).contains(&percentage),
            "the suite's `percentage` must be from 0 to 100",
        );
        Self::Percentage(fields.ty().round(real(percentage)))
    }
}

/// Skips the case if `matrix` has a NaN, because the API does not say whether a NaN is above a threshold.
pub fn require_no_nan(matrix: Sparse) -> CaseResult<Sparse> {
    if matrix.values.iter().any(|value| value.is_nan()) {
        return Err(CaseError::unrunnable(
            "the routine orders entries by size, and this matrix has a NaN",
        ));
    }
    Ok(matrix)
}

/// The correct results of a pruning, of which there is at least one.
///
/// A percentage may have several correct thresholds. The library's count of entries tells which one it used.
pub struct AcceptedResults(Vec<Arc<ExpectedCsr>>);

impl AcceptedResults {
    /// Prunes `matrix` with each of `thresholds`.
    pub fn new(matrix: &Sparse, thresholds: Vec<f64>, ty: DataType, base: Base) -> Self {
        let prune_at = |threshold| ExpectedCsr::new(ty, prune::above(matrix, threshold), base);
        Self(thresholds.into_iter().map(prune_at).map(Arc::new).collect())
    }

    pub fn allocate_row_ptr(&self, session: &mut Session) -> CaseResult<DeviceCsr> {
        self.0[0].allocate_row_ptr(session)
    }

    /// Makes the call that counts the entries, and returns the result that has that many. Fails if none does.
    pub fn choose<Count: Into<Call>>(
        &self,
        session: &mut Session,
        count: impl FnOnce(Pointer) -> Count,
    ) -> CaseResult<Arc<ExpectedCsr>> {
        let nnz_total = count_entries(session, count)?;
        let nnz = session.integer(nnz_total)?;
        let expected = self
            .0
            .iter()
            .find(|result| result.nnz() as i64 == nnz)
            .unwrap_or(&self.0[0]);
        session.expect_integer(nnz_total, expected.nnz() as i64)?;
        Ok(expected.clone())
    }
}

/// The arrays that the library wrote, and the result that they must equal.
pub struct Pruned {
    pub outputs: Option<CsrOutputs>,
    pub expected: Arc<ExpectedCsr>,
}

impl Pruned {
    pub fn compare(&self, checks: &mut Checks) -> CaseResult {
        self.expected.compare(checks, &self.outputs)
    }
}

/// The type, the dimensions and the correct results of one pruning.
#[derive(Clone, Copy)]
pub struct Pruning<'a> {
    pub ty: DataType,
    pub m: usize,
    pub n: usize,
    pub results: &'a AcceptedResults,
}
