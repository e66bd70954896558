//! Tests of `hipsparseXcsr2gebsr`, which converts CSR to general BSR. See `block_conversion` for the checks.

use super::block_conversion::{BlockArguments, BlockConversion, GEBSR_A, SparseFormat, block_name};
use crate::api::sparse::formats::{hipsparseXcsr2gebsr, hipsparseXcsr2gebsr_bufferSize, hipsparseXcsr2gebsrNnz};
use crate::harness::{CaseResult, Session};
use crate::routines::Routine;
use crate::routines::sparse::common::csr_matrix::DeviceCsr;
use crate::routines::sparse::common::expected_csr::ExpectedCsr;
use crate::routines::sparse::routine;
use crate::suite::field::Field::{ColBlockDimA, RowBlockDimA};

pub const CSR2GEBSR: Routine = routine("csr2gebsr", "conversion", |fields| {
    BlockConversion::declare(fields, SparseFormat::Csr, GEBSR_A, csr2gebsr)
})
.named(|name| block_name(name, &[RowBlockDimA, ColBlockDimA]));

fn csr2gebsr(session: &mut Session, arguments: BlockArguments, expected: &ExpectedCsr) -> CaseResult<DeviceCsr> {
    let BlockArguments {
        a,
        block_rows: m,
        block_cols: n,
        shape_c,
        direction,
        ..
    } = arguments;
    let handle = session.handle;
    let c = expected.allocate_row_ptr(session)?;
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
