//! Tests of `hipsparseXgebsr2csr`, which converts general BSR to CSR. See `block_conversion` for the checks.

use super::block_conversion::{BlockArguments, BlockConversion, GEBSR_A, SparseFormat, block_name};
use crate::api::sparse::formats::hipsparseXgebsr2csr;
use crate::harness::{CaseResult, Session};
use crate::routines::Routine;
use crate::routines::sparse::common::csr_matrix::DeviceCsr;
use crate::routines::sparse::common::expected_csr::ExpectedCsr;
use crate::routines::sparse::routine;
use crate::suite::field::Field::{ColBlockDimA, RowBlockDimA};

pub const GEBSR2CSR: Routine = routine("gebsr2csr", "conversion", |fields| {
    BlockConversion::declare(fields, GEBSR_A, SparseFormat::Csr, gebsr2csr)
})
.named(|name| block_name(name, &[RowBlockDimA, ColBlockDimA]));

fn gebsr2csr(session: &mut Session, arguments: BlockArguments, expected: &ExpectedCsr) -> CaseResult<DeviceCsr> {
    let BlockArguments {
        a,
        block_rows: mb,
        block_cols: nb,
        shape_a,
        direction,
        ..
    } = arguments;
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
