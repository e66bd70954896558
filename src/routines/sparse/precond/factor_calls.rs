//! The calls that the incomplete factorisations share.
//!
//! Each factorisation queries its workspace, analyses the matrix, factorises it in place and then asks for a zero
//! pivot.

use crate::api::call::{Call, Object, Pointer};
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

/// The calls of one kind of factorisation.
pub trait FactorCalls: Sync {
    fn create_info(&self) -> Call;
    fn buffer_size(&self, arguments: FactorArguments, size: Pointer) -> Call;
    fn analysis(&self, arguments: FactorArguments, buffer: Pointer) -> Call;
    fn factorise(&self, arguments: FactorArguments, buffer: Pointer) -> Call;
    fn zero_pivot(&self, query: hipsparseXcsric02_zeroPivot) -> Call;

    /// Returns the call that sets the boost, if the factorisation has one.
    fn numeric_boost(&self, _setting: hipsparseXcsrilu02_numericBoost) -> Option<Call> {
        None
    }
}

/// The arguments that all calls of a factorisation take.
#[derive(Clone, Copy)]
pub struct FactorArguments {
    pub handle: Object,
    /// The number of rows, counted in blocks.
    pub rows: usize,
    pub a: DeviceCsr,
    pub format: BlockFormat,
    pub info: Object,
    pub policy: SolvePolicy,
}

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
    /// Makes all calls of the factorisation with a new info object.
    pub fn run(self, session: &mut Session, calls: &dyn FactorCalls) -> CaseResult<FactorOutcome> {
        let info = session.create(calls.create_info())?;
        self.set_boost(session, calls, info)?;
        let buffer = self.analyse(session, calls, info)?;
        self.factorise(session, calls, info, buffer)
    }

    pub fn arguments(self, handle: Object, info: Object) -> FactorArguments {
        FactorArguments {
            handle,
            rows: self.size / self.format.dim,
            a: self.a,
            format: self.format,
            info,
            policy: self.policy,
        }
    }

    /// Gets a workspace and analyses the matrix. Returns the workspace.
    pub fn analyse(self, session: &mut Session, calls: &dyn FactorCalls, info: Object) -> CaseResult<Pointer> {
        let arguments = self.arguments(session.handle, info);
        let buffer = session.workspace(|size| calls.buffer_size(arguments, size))?;
        session.call(calls.analysis(arguments, buffer))?;
        Ok(buffer)
    }

    /// Factorises the matrix that was analysed, and checks the pivot that the library reports.
    pub fn factorise(
        self,
        session: &mut Session,
        calls: &dyn FactorCalls,
        info: Object,
        buffer: Pointer,
    ) -> CaseResult<FactorOutcome> {
        session.compute(calls.factorise(self.arguments(session.handle, info), buffer))?;
        self.expect_pivot(session, calls, info)
    }

    /// Returns the factors, or `None` after a zero pivot.
    pub fn read_factors(self, session: &mut Session, outcome: FactorOutcome) -> CaseResult<Option<Output>> {
        match outcome {
            FactorOutcome::Factored => Ok(Some(session.read(self.a.values)?)),
            FactorOutcome::ZeroPivot => Ok(None),
        }
    }

    /// Sets the boost, if there is one.
    fn set_boost(self, session: &mut Session, calls: &dyn FactorCalls, info: Object) -> CaseResult {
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
        calls.numeric_boost(call).map_or(Ok(()), |call| session.call(call))
    }

    /// Asks for the zero pivot, and checks the answer against the expected one.
    fn expect_pivot(self, session: &mut Session, calls: &dyn FactorCalls, info: Object) -> CaseResult<FactorOutcome> {
        let handle = session.handle;
        let dim = self.format.dim;
        let base = self.base.offset();
        let query = |position| calls.zero_pivot(hipsparseXcsric02_zeroPivot { handle, info, position });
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
    pub create_info: fn() -> Call,
    pub buffer_size: fn(hipsparseXcsric02_bufferSize) -> Call,
    pub analysis: fn(hipsparseXcsric02_analysis) -> Call,
    pub factorise: fn(hipsparseXcsric02) -> Call,
    pub zero_pivot: fn(hipsparseXcsric02_zeroPivot) -> Call,
    pub numeric_boost: Option<fn(hipsparseXcsrilu02_numericBoost) -> Call>,
}

impl FactorCalls for CsrFunctions {
    fn create_info(&self) -> Call {
        (self.create_info)()
    }

    fn buffer_size(&self, arguments: FactorArguments, size: Pointer) -> Call {
        (self.buffer_size)(hipsparseXcsric02_bufferSize {
            handle: arguments.handle,
            m: arguments.rows,
            nnz: arguments.a.nnz,
            descrA: arguments.a.descr,
            csrSortedValA: arguments.a.values,
            csrSortedRowPtrA: arguments.a.row_ptr,
            csrSortedColIndA: arguments.a.col_ind,
            info: arguments.info,
            pBufferSizeInBytes: size,
        })
    }

    fn analysis(&self, arguments: FactorArguments, buffer: Pointer) -> Call {
        (self.analysis)(hipsparseXcsric02_analysis {
            handle: arguments.handle,
            m: arguments.rows,
            nnz: arguments.a.nnz,
            descrA: arguments.a.descr,
            csrSortedValA: arguments.a.values,
            csrSortedRowPtrA: arguments.a.row_ptr,
            csrSortedColIndA: arguments.a.col_ind,
            info: arguments.info,
            policy: arguments.policy,
            pBuffer: buffer,
        })
    }

    fn factorise(&self, arguments: FactorArguments, buffer: Pointer) -> Call {
        (self.factorise)(hipsparseXcsric02 {
            handle: arguments.handle,
            m: arguments.rows,
            nnz: arguments.a.nnz,
            descrA: arguments.a.descr,
            csrSortedValA_valM: arguments.a.values,
            csrSortedRowPtrA: arguments.a.row_ptr,
            csrSortedColIndA: arguments.a.col_ind,
            info: arguments.info,
            policy: arguments.policy,
            pBuffer: buffer,
        })
    }

    fn zero_pivot(&self, query: hipsparseXcsric02_zeroPivot) -> Call {
        (self.zero_pivot)(query)
    }

    fn numeric_boost(&self, setting: hipsparseXcsrilu02_numericBoost) -> Option<Call> {
        self.numeric_boost.map(|function| function(setting))
    }
}
