//! The calls of each way to prune: the workspace, the count of the entries that stay, and then those entries.

use crate::api::call::{Call, Created, Pointer};
use crate::api::sparse::conversion::{
    hipsparseCreatePruneInfo, hipsparseXpruneCsr2csr, hipsparseXpruneCsr2csr_bufferSizeExt,
    hipsparseXpruneCsr2csrByPercentage, hipsparseXpruneCsr2csrByPercentage_bufferSizeExt, hipsparseXpruneCsr2csrNnz,
    hipsparseXpruneCsr2csrNnzByPercentage, hipsparseXpruneDense2csr, hipsparseXpruneDense2csr_bufferSizeExt,
    hipsparseXpruneDense2csrByPercentage, hipsparseXpruneDense2csrByPercentage_bufferSizeExt,
    hipsparseXpruneDense2csrNnz, hipsparseXpruneDense2csrNnzByPercentage,
};
use crate::data::scalar::{DataType, Value};
use crate::harness::{CaseResult, Checks, Session};
use crate::routines::sparse::csr::DeviceCsr;
use crate::routines::sparse::expected_csr::{CsrOutputs, ExpectedCsr, count_entries};

/// The results that are right; there is at least one. A percentage may have several right thresholds, and the
/// library's count of entries tells which it took.
pub struct Results(pub Vec<ExpectedCsr>);

impl Results {
    fn allocate_row_ptr(&self, session: &mut Session) -> CaseResult<DeviceCsr> {
        self.0[0].allocate_row_ptr(session)
    }

    /// Makes the call that counts the entries, and gives the result that has so many.
    fn choose<Count: Into<Call>>(
        &self,
        session: &mut Session,
        count: impl FnOnce(Pointer) -> Count,
    ) -> CaseResult<&ExpectedCsr> {
        let nnz_total = count_entries(session, count)?;
        let nnz = session.integer(nnz_total)?;
        let expected = self
            .0
            .iter()
            .find(|result| result.nnz() as i64 == nnz)
            .unwrap_or(&self.0[0]);
        session.expect_integer(nnz_total, expected.nnz() as i64)?;
        Ok(expected)
    }
}

/// What the library wrote, and the result that it must be.
pub struct Pruned<'a> {
    outputs: Option<CsrOutputs>,
    expected: &'a ExpectedCsr,
}

impl Pruned<'_> {
    pub fn compare(&self, checks: &mut Checks) -> CaseResult {
        self.expected.compare(checks, &self.outputs)
    }
}

#[derive(Clone, Copy)]
pub struct Pruning<'a> {
    pub ty: DataType,
    pub m: usize,
    pub n: usize,
    pub results: &'a Results,
}

impl<'a> Pruning<'a> {
    pub fn csr_by_threshold(self, session: &mut Session, a: DeviceCsr, threshold: Value) -> CaseResult<Pruned<'a>> {
        let (handle, Self { ty, m, n, results }) = (session.handle, self);
        let (threshold, c) = (
            session.scalar("threshold", ty, threshold)?,
            results.allocate_row_ptr(session)?,
        );
        let buffer = session.workspace(|size| hipsparseXpruneCsr2csr_bufferSizeExt {
            handle,
            m,
            n,
            nnzA: a.nnz,
            descrA: a.descr,
            csrValA: a.values,
            csrRowPtrA: a.row_ptr,
            csrColIndA: a.col_ind,
            threshold,
            descrC: c.descr,
            csrValC: c.values,
            csrRowPtrC: c.row_ptr,
            csrColIndC: c.col_ind,
            pBufferSizeInBytes: size,
        })?;
        let expected = results.choose(session, |nnz| hipsparseXpruneCsr2csrNnz {
            handle,
            m,
            n,
            nnzA: a.nnz,
            descrA: a.descr,
            csrValA: a.values,
            csrRowPtrA: a.row_ptr,
            csrColIndA: a.col_ind,
            threshold,
            descrC: c.descr,
            csrRowPtrC: c.row_ptr,
            nnzTotalDevHostPtr: nnz,
            buffer,
        })?;
        let c = expected.allocate_entries(session, c)?;
        session.compute(hipsparseXpruneCsr2csr {
            handle,
            m,
            n,
            nnzA: a.nnz,
            descrA: a.descr,
            csrValA: a.values,
            csrRowPtrA: a.row_ptr,
            csrColIndA: a.col_ind,
            threshold,
            descrC: c.descr,
            csrValC: c.values,
            csrRowPtrC: c.row_ptr,
            csrColIndC: c.col_ind,
            buffer,
        })?;
        Ok(Pruned {
            outputs: expected.read(session, c)?,
            expected,
        })
    }

    pub fn csr_by_percentage(self, session: &mut Session, a: DeviceCsr, percentage: Value) -> CaseResult<Pruned<'a>> {
        let (handle, Self { m, n, results, .. }) = (session.handle, self);
        let c = results.allocate_row_ptr(session)?;
        let info = session.create(hipsparseCreatePruneInfo { info: Created })?;
        let buffer = session.workspace(|size| hipsparseXpruneCsr2csrByPercentage_bufferSizeExt {
            handle,
            m,
            n,
            nnzA: a.nnz,
            descrA: a.descr,
            csrValA: a.values,
            csrRowPtrA: a.row_ptr,
            csrColIndA: a.col_ind,
            percentage,
            descrC: c.descr,
            csrValC: c.values,
            csrRowPtrC: c.row_ptr,
            csrColIndC: c.col_ind,
            info,
            pBufferSizeInBytes: size,
        })?;
        let expected = results.choose(session, |nnz| hipsparseXpruneCsr2csrNnzByPercentage {
            handle,
            m,
            n,
            nnzA: a.nnz,
            descrA: a.descr,
            csrValA: a.values,
            csrRowPtrA: a.row_ptr,
            csrColIndA: a.col_ind,
            percentage,
            descrC: c.descr,
            csrRowPtrC: c.row_ptr,
            nnzTotalDevHostPtr: nnz,
            info,
            buffer,
        })?;
        let c = expected.allocate_entries(session, c)?;
        session.compute(hipsparseXpruneCsr2csrByPercentage {
            handle,
            m,
            n,
            nnzA: a.nnz,
            descrA: a.descr,
            csrValA: a.values,
            csrRowPtrA: a.row_ptr,
            csrColIndA: a.col_ind,
            percentage,
            descrC: c.descr,
            csrValC: c.values,
            csrRowPtrC: c.row_ptr,
            csrColIndC: c.col_ind,
            info,
            buffer,
        })?;
        Ok(Pruned {
            outputs: expected.read(session, c)?,
            expected,
        })
    }

    pub fn dense_by_threshold(
        self,
        session: &mut Session,
        a: Pointer,
        lda: usize,
        threshold: Value,
    ) -> CaseResult<Pruned<'a>> {
        let (handle, Self { ty, m, n, results }) = (session.handle, self);
        let (threshold, c) = (
            session.scalar("threshold", ty, threshold)?,
            results.allocate_row_ptr(session)?,
        );
        let buffer = session.workspace(|size| hipsparseXpruneDense2csr_bufferSizeExt {
            handle,
            m,
            n,
            A: a,
            lda,
            threshold,
            descr: c.descr,
            csrVal: c.values,
            csrRowPtr: c.row_ptr,
            csrColInd: c.col_ind,
            pBufferSizeInBytes: size,
        })?;
        let expected = results.choose(session, |nnz| hipsparseXpruneDense2csrNnz {
            handle,
            m,
            n,
            A: a,
            lda,
            threshold,
            descr: c.descr,
            csrRowPtr: c.row_ptr,
            nnzTotalDevHostPtr: nnz,
            buffer,
        })?;
        let c = expected.allocate_entries(session, c)?;
        session.compute(hipsparseXpruneDense2csr {
            handle,
            m,
            n,
            A: a,
            lda,
            threshold,
            descr: c.descr,
            csrVal: c.values,
            csrRowPtr: c.row_ptr,
            csrColInd: c.col_ind,
            buffer,
        })?;
        Ok(Pruned {
            outputs: expected.read(session, c)?,
            expected,
        })
    }

    pub fn dense_by_percentage(
        self,
        session: &mut Session,
        a: Pointer,
        lda: usize,
        percentage: Value,
    ) -> CaseResult<Pruned<'a>> {
        let (handle, Self { m, n, results, .. }) = (session.handle, self);
        let c = results.allocate_row_ptr(session)?;
        let info = session.create(hipsparseCreatePruneInfo { info: Created })?;
        let buffer = session.workspace(|size| hipsparseXpruneDense2csrByPercentage_bufferSizeExt {
            handle,
            m,
            n,
            A: a,
            lda,
            percentage,
            descr: c.descr,
            csrVal: c.values,
            csrRowPtr: c.row_ptr,
            csrColInd: c.col_ind,
            info,
            pBufferSizeInBytes: size,
        })?;
        let expected = results.choose(session, |nnz| hipsparseXpruneDense2csrNnzByPercentage {
            handle,
            m,
            n,
            A: a,
            lda,
            percentage,
            descr: c.descr,
            csrRowPtr: c.row_ptr,
            nnzTotalDevHostPtr: nnz,
            info,
            buffer,
        })?;
        let c = expected.allocate_entries(session, c)?;
        session.compute(hipsparseXpruneDense2csrByPercentage {
            handle,
            m,
            n,
            A: a,
            lda,
            percentage,
            descr: c.descr,
            csrVal: c.values,
            csrRowPtr: c.row_ptr,
            csrColInd: c.col_ind,
            info,
            buffer,
        })?;
        Ok(Pruned {
            outputs: expected.read(session, c)?,
            expected,
        })
    }
}
