//! The calls of each incomplete factorisation: the workspace, the analysis, the factorisation and its zero pivot.

use crate::api::call::{Call, Created, Object};
use crate::api::sparse::choices::SolvePolicy;
use crate::api::sparse::precond::{
    hipsparseCreateBsric02Info, hipsparseCreateBsrilu02Info, hipsparseCreateCsric02Info, hipsparseCreateCsrilu02Info,
    hipsparseXbsric02, hipsparseXbsric02_analysis, hipsparseXbsric02_bufferSize, hipsparseXbsric02_zeroPivot,
    hipsparseXbsrilu02, hipsparseXbsrilu02_analysis, hipsparseXbsrilu02_bufferSize, hipsparseXbsrilu02_numericBoost,
    hipsparseXbsrilu02_zeroPivot, hipsparseXcsric02, hipsparseXcsric02_analysis, hipsparseXcsric02_bufferSize,
    hipsparseXcsric02_zeroPivot, hipsparseXcsrilu02, hipsparseXcsrilu02_analysis, hipsparseXcsrilu02_bufferSize,
    hipsparseXcsrilu02_numericBoost, hipsparseXcsrilu02_zeroPivot,
};
use crate::data::options::Base;
use crate::data::scalar::{DataType, real};
use crate::harness::{CaseError, CaseResult, Session};
use crate::reference::factor::Boost;
use crate::reference::pivots::{PivotUncertainty, UncertainPivot};
use crate::routines::sparse::csr::{BlockFormat, DeviceCsr};

pub type Calls = fn(&mut Session, Factorisation) -> CaseResult<Ended>;

/// What the library says of its factorisation.
#[derive(Clone, Copy, PartialEq)]
pub enum Ended {
    Factored,
    BrokeDown,
}

/// What it must say.
#[derive(Clone, Copy)]
pub enum Outlook {
    Sound,
    /// In this row of elements.
    BreaksDown(usize),
    /// Either is right, but no breakdown before that row.
    Open(UncertainPivot),
}

/// The arguments of a factorisation, and the pivot that it must report.
#[derive(Clone, Copy)]
pub struct Factorisation {
    pub a: DeviceCsr,
    /// In elements.
    pub size: usize,
    pub format: BlockFormat,
    pub base: Base,
    pub policy: SolvePolicy,
    /// With `None`, ILU(0) is told nothing of a boost.
    pub boost: Option<BoostSetting>,
    pub outlook: Outlook,
}

/// What `numericBoost` is told.
#[derive(Clone, Copy)]
pub struct BoostSetting {
    pub ty: DataType,
    pub is_enabled: bool,
    pub boost: Boost,
}

impl Factorisation {
    fn set_boost(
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

    fn expect_pivot(
        self,
        session: &mut Session,
        function: fn(hipsparseXcsric02_zeroPivot) -> Call,
        info: Object,
    ) -> CaseResult<Ended> {
        let (handle, dim, base) = (session.handle, self.format.dim, self.base.offset());
        let query = |position| function(hipsparseXcsric02_zeroPivot { handle, info, position });
        match self.outlook {
            Outlook::Sound => session.expect_pivot(query, None, base).map(|()| Ended::Factored),
            Outlook::BreaksDown(row) => session
                .expect_pivot(query, Some(row / dim), base)
                .map(|()| Ended::BrokeDown),
            Outlook::Open(UncertainPivot { row, cause }) => {
                match (session.allow_pivot(query, row / dim..self.size / dim, base)?, cause) {
                    (None, _) => Ok(Ended::Factored),
                    (Some(_), PivotUncertainty::Rounding) => Ok(Ended::BrokeDown),
                    (Some(_), PivotUncertainty::Range) => Err(CaseError::out_of_range()),
                }
            }
        }
    }
}

/// The functions of IC(0) or of ILU(0) in CSR, whose parameters are the same.
struct CsrFunctions {
    buffer_size: fn(hipsparseXcsric02_bufferSize) -> Call,
    analysis: fn(hipsparseXcsric02_analysis) -> Call,
    factorise: fn(hipsparseXcsric02) -> Call,
}

impl CsrFunctions {
    fn call(self, session: &mut Session, factorisation: Factorisation, info: Object) -> CaseResult {
        let (handle, Factorisation { a, size: m, policy, .. }) = (session.handle, factorisation);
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

pub fn csric02(session: &mut Session, factorisation: Factorisation) -> CaseResult<Ended> {
    let info = session.create(hipsparseCreateCsric02Info { info: Created })?;
    let functions = CsrFunctions {
        buffer_size: hipsparseXcsric02_bufferSize,
        analysis: hipsparseXcsric02_analysis,
        factorise: hipsparseXcsric02,
    };
    functions.call(session, factorisation, info)?;
    factorisation.expect_pivot(session, hipsparseXcsric02_zeroPivot, info)
}

pub fn csrilu02(session: &mut Session, factorisation: Factorisation) -> CaseResult<Ended> {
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

pub fn bsric02(session: &mut Session, factorisation: Factorisation) -> CaseResult<Ended> {
    let Factorisation {
        a,
        size,
        format,
        policy,
        ..
    } = factorisation;
    let (handle, mb) = (session.handle, size / format.dim);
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

pub fn bsrilu02(session: &mut Session, factorisation: Factorisation) -> CaseResult<Ended> {
    let Factorisation {
        a,
        size,
        format,
        policy,
        ..
    } = factorisation;
    let (handle, mb) = (session.handle, size / format.dim);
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
