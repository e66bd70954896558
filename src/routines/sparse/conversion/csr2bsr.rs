//! Tests of `hipsparseXcsr2bsr`, which converts CSR to BSR. See `block_conversion` for the checks.

use super::block_conversion::{BlockArguments, BlockConversion, SparseFormat, block_name};
use crate::api::sparse::formats::{hipsparseXcsr2bsr, hipsparseXcsr2bsrNnz};
use crate::harness::{CaseResult, Session};
use crate::routines::Routine;
use crate::routines::sparse::common::csr_matrix::DeviceCsr;
use crate::routines::sparse::common::expected_csr::ExpectedCsr;
use crate::routines::sparse::routine;
use crate::suite::field::Field::BlockDim;

pub const CSR2BSR: Routine = routine("csr2bsr", "conversion", |fields| {
    BlockConversion::declare(fields, SparseFormat::Csr, SparseFormat::Bsr, csr2bsr)
})
.named(|name| block_name(name, &[BlockDim]));

fn csr2bsr(session: &mut Session, arguments: BlockArguments, expected: &ExpectedCsr) -> CaseResult<DeviceCsr> {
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
