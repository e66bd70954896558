//! The calls that the incomplete factorisations share.
//!
//! Each factorisation queries its workspace, analyses the matrix, factorises it in place and then asks for a zero
//! pivot.

use crate::api::call::{Call, Object};
use crate::api::sparse::choices::SolvePolicy;
use crate::api::sparse::precond::{
    hipsparseXcsric02, hipsparseXcsric02_analysis, hipsparseXcsric02_bufferSize, hipsparseXcsric02_zeroPivot,
    hipsparseXcsrilu02_numericBoost,
};
use crate::data::options::Base;
use crate::data::scalar::{DataType, real};
use crate::harness::{CaseError, CaseResult, Output, Session};
use crate::reference::factor::Boost;
use crate::reference::pivots::{PivotUncertainty, UncertainPivot};
use crate::routines::sparse::common::csr_matrix::{BlockFormat, DeviceCsr};

/// A function that makes all calls of one factorisation.
pub type FactorCalls = fn(&mut Session, Factorisation) -> CaseResult<FactorOutcome>;

/// The result of a factorisation, as the library reports it.
#[derive(Clone, Copy, PartialEq)]
pub enum FactorOutcome {
    Factored,
    ZeroPivot,
}

/// The zero-pivot result that the library must report.
#[derive(Clone, Copy)]
pub enum ExpectedPivot {
    /// There is no zero pivot.
    NoZero,
    /// The first zero pivot is in this row, counted in elements and not in blocks.
    ZeroAt(usize),
    /// A pivot is too close to zero to tell. The library may succeed, or report a zero pivot in that row or a later
    /// one.
    Uncertain(UncertainPivot),
}

/// The arguments of a factorisation, and the pivot that it must report.
#[derive(Clone, Copy)]
pub struct Factorisation {
    pub a: DeviceCsr,
    /// The number of rows, counted in elements and not in blocks.
    pub size: usize,
    pub format: BlockFormat,
    pub base: Base,
    pub policy: SolvePolicy,
    /// The boost to set for ILU(0). With `None`, `numericBoost` is not called.
    pub boost: Option<BoostSetting>,
    pub expected_pivot: ExpectedPivot,
}

impl Factorisation {
    /// Runs the factorisation and returns the factors, or `None` after a zero pivot.
    pub fn run(self, session: &mut Session, calls: FactorCalls) -> CaseResult<Option<Output>> {
        match calls(session, self)? {
            FactorOutcome::Factored => Ok(Some(session.read(self.a.values)?)),
            FactorOutcome::ZeroPivot => Ok(None),
        }
    }

    /// Calls `function` to set the boost, if there is one.
    pub fn set_boost(
        self,
        session: &mut Session,
        function: fn(hipsparseXcsrilu02_numericBoost) -> Call,
        info: Object,
    ) -> CaseResult {
        let Some(BoostSetting { ty, is_enabled, boost }) = self.boost else {
            return Ok(());
        };
        let call = hipsparseXcsrilu02_numericBoost {
            handle: session.handle,
            info,
            enable_boost: is_enabled,
            tol: session.scalar("tol", DataType::F64, real(boost.tolerance))?,
            boost_val: session.scalar("boost_val", ty, boost.value)?,
        };
        session.call(function(call))
    }

    /// Calls `function` to ask for the zero pivot, and checks the answer against the expected one.
    pub fn expect_pivot(
        self,
        session: &mut Session,
        function: fn(hipsparseXcsric02_zeroPivot) -> Call,
        info: Object,
    ) -> CaseResult<FactorOutcome> {
        let handle = session.handle;
        let dim = self.format.dim;
        let base = self.base.offset();
        let query = |position| function(hipsparseXcsric02_zeroPivot { handle, info, position });
        match self.expected_pivot {
            ExpectedPivot::NoZero => {
                session.expect_pivot(query, None, base)?;
                Ok(FactorOutcome::Factored)
            }
            ExpectedPivot::ZeroAt(row) => {
                session.expect_pivot(query, Some(row / dim), base)?;
                Ok(FactorOutcome::ZeroPivot)
            }
            ExpectedPivot::Uncertain(UncertainPivot { row, cause }) => {
                match (session.allow_pivot(query, row / dim..self.size / dim, base)?, cause) {
                    (None, _) => Ok(FactorOutcome::Factored),
                    (Some(_), PivotUncertainty::Rounding) => Ok(FactorOutcome::ZeroPivot),
                    (Some(_), PivotUncertainty::Range) => Err(CaseError::out_of_range()),
                }
            }
        }
    }
}

/// The arguments of `numericBoost`, which makes ILU(0) replace small pivots with a given value.
#[derive(Clone, Copy)]
pub struct BoostSetting {
    pub ty: DataType,
    pub is_enabled: bool,
    pub boost: Boost,
}

/// The functions of csric02 or of csrilu02, which have the same parameters.
pub struct CsrFunctions {
    pub buffer_size: fn(hipsparseXcsric02_bufferSize) -> Call,
    pub analysis: fn(hipsparseXcsric02_analysis) -> Call,
    pub factorise: fn(hipsparseXcsric02) -> Call,
}

impl CsrFunctions {
    /// Queries the workspace, analyses the matrix and factorises it.
    pub fn call(self, session: &mut Session, factorisation: Factorisation, info: Object) -> CaseResult {
        let handle = session.handle;
        let Factorisation { a, size: m, policy, .. } = factorisation;
        let buffer = session.workspace(|size| {
            (self.buffer_size)(hipsparseXcsric02_bufferSize {
                handle,
                m,
                nnz: a.nnz,
                descrA: a.descr,
                csrSortedValA: a.values,
                csrSortedRowPtrA: a.row_ptr,
                csrSortedColIndA: a.col_ind,
                info,
                pBufferSizeInBytes: size,
            })
        })?;
        session.call((self.analysis)(hipsparseXcsric02_analysis {
            handle,
            m,
            nnz: a.nnz,
            descrA: a.descr,
            csrSortedValA: a.values,
            csrSortedRowPtrA: a.row_ptr,
            csrSortedColIndA: a.col_ind,
            info,
            policy,
            pBuffer: buffer,
        }))?;
        session.compute((self.factorise)(hipsparseXcsric02 {
            handle,
            m,
            nnz: a.nnz,
            descrA: a.descr,
            csrSortedValA_valM: a.values,
            csrSortedRowPtrA: a.row_ptr,
            csrSortedColIndA: a.col_ind,
            info,
            policy,
            pBuffer: buffer,
        }))
    }
}
