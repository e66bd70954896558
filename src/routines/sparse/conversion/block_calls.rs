//! The calls of each conversion between CSR, BSR and GEBSR.

use crate::api::sparse::formats::{
    hipsparseXbsr2csr, hipsparseXcsr2bsr, hipsparseXcsr2bsrNnz, hipsparseXcsr2gebsr, hipsparseXcsr2gebsr_bufferSize,
    hipsparseXcsr2gebsrNnz, hipsparseXgebsr2csr, hipsparseXgebsr2gebsr, hipsparseXgebsr2gebsr_bufferSize,
    hipsparseXgebsr2gebsrNnz,
};
use crate::api::sparse::{A, C};
use crate::data::options::Direction;
use crate::harness::{CaseResult, Session};
use crate::routines::sparse::csr::DeviceCsr;
use crate::routines::sparse::expected_csr::ExpectedCsr;

/// Allocates C and fills it.
pub type Calls = fn(&mut Session, Conversion, &ExpectedCsr) -> CaseResult<DeviceCsr>;

#[derive(Clone, Copy, PartialEq)]
pub struct BlockShape {
    pub height: usize,
    pub width: usize,
}

impl BlockShape {
    pub const ELEMENT: Self = Self { height: 1, width: 1 };

    pub fn sides(self) -> (usize, usize) {
        (self.height, self.width)
    }
}

pub struct Conversion {
    pub a: DeviceCsr,
    /// Of A, whose blocks in CSR are its elements.
    pub block_rows: usize,
    pub block_cols: usize,
    pub shape_a: BlockShape,
    pub shape_c: BlockShape,
    pub direction: Direction,
}

pub fn csr2bsr(session: &mut Session, conversion: Conversion, expected: &ExpectedCsr) -> CaseResult<DeviceCsr> {
    let Conversion {
        a,
        block_rows: m,
        block_cols: n,
        shape_c,
        direction,
        ..
    } = conversion;
    let (handle, c) = (session.handle, expected.allocate_row_ptr(session)?);
    expected.expect_nnz(session, |nnzb| hipsparseXcsr2bsrNnz {
        handle,
        dirA: direction,
        m,
        n,
        descrA: a.descr,
        csrRowPtrA: a.row_ptr,
        csrColIndA: a.col_ind,
        blockDim: shape_c.height,
        descrC: c.descr,
        bsrRowPtrC: c.row_ptr,
        bsrNnzb: nnzb,
    })?;
    let c = expected.allocate_entries(session, c)?;
    session.compute(hipsparseXcsr2bsr {
        handle,
        dirA: direction,
        m,
        n,
        descrA: a.descr,
        csrValA: a.values,
        csrRowPtrA: a.row_ptr,
        csrColIndA: a.col_ind,
        blockDim: shape_c.height,
        descrC: c.descr,
        bsrValC: c.values,
        bsrRowPtrC: c.row_ptr,
        bsrColIndC: c.col_ind,
    })?;
    Ok(c)
}

pub fn bsr2csr(session: &mut Session, conversion: Conversion, expected: &ExpectedCsr) -> CaseResult<DeviceCsr> {
    let Conversion {
        a,
        block_rows: mb,
        block_cols: nb,
        shape_a,
        direction,
        ..
    } = conversion;
    let (a, c) = (
        a.never_null(session, A)?,
        expected.allocate(session)?.never_null(session, C)?,
    );
    session.compute(hipsparseXbsr2csr {
        handle: session.handle,
        dirA: direction,
        mb,
        nb,
        descrA: a.descr,
        bsrValA: a.values,
        bsrRowPtrA: a.row_ptr,
        bsrColIndA: a.col_ind,
        blockDim: shape_a.height,
        descrC: c.descr,
        csrValC: c.values,
        csrRowPtrC: c.row_ptr,
        csrColIndC: c.col_ind,
    })?;
    Ok(c)
}

pub fn csr2gebsr(session: &mut Session, conversion: Conversion, expected: &ExpectedCsr) -> CaseResult<DeviceCsr> {
    let Conversion {
        a,
        block_rows: m,
        block_cols: n,
        shape_c,
        direction,
        ..
    } = conversion;
    let (handle, c) = (session.handle, expected.allocate_row_ptr(session)?);
    let buffer = session.workspace(|size| hipsparseXcsr2gebsr_bufferSize {
        handle,
        dir: direction,
        m,
        n,
        csr_descr: a.descr,
        csrVal: a.values,
        csrRowPtr: a.row_ptr,
        csrColInd: a.col_ind,
        rowBlockDim: shape_c.height,
        colBlockDim: shape_c.width,
        pBufferSizeInBytes: size,
    })?;
    expected.expect_nnz(session, |nnzb| hipsparseXcsr2gebsrNnz {
        handle,
        dir: direction,
        m,
        n,
        csr_descr: a.descr,
        csrRowPtr: a.row_ptr,
        csrColInd: a.col_ind,
        bsr_descr: c.descr,
        bsrRowPtr: c.row_ptr,
        rowBlockDim: shape_c.height,
        colBlockDim: shape_c.width,
        bsrNnzDevhost: nnzb,
        pbuffer: buffer,
    })?;
    let c = expected.allocate_entries(session, c)?;
    session.compute(hipsparseXcsr2gebsr {
        handle,
        dir: direction,
        m,
        n,
        csr_descr: a.descr,
        csrVal: a.values,
        csrRowPtr: a.row_ptr,
        csrColInd: a.col_ind,
        bsr_descr: c.descr,
        bsrVal: c.values,
        bsrRowPtr: c.row_ptr,
        bsrColInd: c.col_ind,
        rowBlockDim: shape_c.height,
        colBlockDim: shape_c.width,
        pbuffer: buffer,
    })?;
    Ok(c)
}

pub fn gebsr2csr(session: &mut Session, conversion: Conversion, expected: &ExpectedCsr) -> CaseResult<DeviceCsr> {
    let Conversion {
        a,
        block_rows: mb,
        block_cols: nb,
        shape_a,
        direction,
        ..
    } = conversion;
    let c = expected.allocate(session)?;
    session.compute(hipsparseXgebsr2csr {
        handle: session.handle,
        dirA: direction,
        mb,
        nb,
        descrA: a.descr,
        bsrValA: a.values,
        bsrRowPtrA: a.row_ptr,
        bsrColIndA: a.col_ind,
        rowBlockDim: shape_a.height,
        colBlockDim: shape_a.width,
        descrC: c.descr,
        csrValC: c.values,
        csrRowPtrC: c.row_ptr,
        csrColIndC: c.col_ind,
    })?;
    Ok(c)
}

pub fn gebsr2gebsr(session: &mut Session, conversion: Conversion, expected: &ExpectedCsr) -> CaseResult<DeviceCsr> {
    let Conversion {
        a,
        block_rows: mb,
        block_cols: nb,
        shape_a,
        shape_c,
        direction,
    } = conversion;
    let (handle, c) = (session.handle, expected.allocate_row_ptr(session)?);
    let buffer = session.workspace(|size| hipsparseXgebsr2gebsr_bufferSize {
        handle,
        dirA: direction,
        mb,
        nb,
        nnzb: a.nnz,
        descrA: a.descr,
        bsrValA: a.values,
        bsrRowPtrA: a.row_ptr,
        bsrColIndA: a.col_ind,
        rowBlockDimA: shape_a.height,
        colBlockDimA: shape_a.width,
        rowBlockDimC: shape_c.height,
        colBlockDimC: shape_c.width,
        pBufferSizeInBytes: size,
    })?;
    expected.expect_nnz(session, |nnzb| hipsparseXgebsr2gebsrNnz {
        handle,
        dirA: direction,
        mb,
        nb,
        nnzb: a.nnz,
        descrA: a.descr,
        bsrRowPtrA: a.row_ptr,
        bsrColIndA: a.col_ind,
        rowBlockDimA: shape_a.height,
        colBlockDimA: shape_a.width,
        descrC: c.descr,
        bsrRowPtrC: c.row_ptr,
        rowBlockDimC: shape_c.height,
        colBlockDimC: shape_c.width,
        nnzTotalDevHostPtr: nnzb,
        buffer,
    })?;
    let c = expected.allocate_entries(session, c)?;
    session.compute(hipsparseXgebsr2gebsr {
        handle,
        dirA: direction,
        mb,
        nb,
        nnzb: a.nnz,
        descrA: a.descr,
        bsrValA: a.values,
        bsrRowPtrA: a.row_ptr,
        bsrColIndA: a.col_ind,
        rowBlockDimA: shape_a.height,
        colBlockDimA: shape_a.width,
        descrC: c.descr,
        bsrValC: c.values,
        bsrRowPtrC: c.row_ptr,
        bsrColIndC: c.col_ind,
        rowBlockDimC: shape_c.height,
        colBlockDimC: shape_c.width,
        buffer,
    })?;
    Ok(c)
}
