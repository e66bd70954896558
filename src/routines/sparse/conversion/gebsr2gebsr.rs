//! Tests of `hipsparseXgebsr2gebsr`, which changes the block shape of general BSR. See `block_conversion` for the
//! checks.

use super::block_conversion::{BlockArguments, BlockConversion, GEBSR_A, GEBSR_B, block_name};
use crate::api::sparse::formats::{hipsparseXgebsr2gebsr, hipsparseXgebsr2gebsr_bufferSize, hipsparseXgebsr2gebsrNnz};
use crate::harness::{CaseResult, Session};
use crate::routines::Routine;
use crate::routines::sparse::common::csr_matrix::DeviceCsr;
use crate::routines::sparse::common::expected_csr::ExpectedCsr;
use crate::routines::sparse::routine;
use crate::suite::field::Field::{ColBlockDimA, ColBlockDimB, RowBlockDimA, RowBlockDimB};

pub const GEBSR2GEBSR: Routine = routine("gebsr2gebsr", "conversion", |fields| {
    BlockConversion::declare(fields, GEBSR_A, GEBSR_B, gebsr2gebsr)
})
.named(|name| block_name(name, &[RowBlockDimA, ColBlockDimA, RowBlockDimB, ColBlockDimB]));

fn gebsr2gebsr(session: &mut Session, arguments: BlockArguments, expected: &ExpectedCsr) -> CaseResult<DeviceCsr> {
    let BlockArguments {
        a,
        block_rows: mb,
        block_cols: nb,
        shape_a,
        shape_c,
        direction,
    } = arguments;
    let handle = session.handle;
    let c = expected.allocate_row_ptr(session)?;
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
