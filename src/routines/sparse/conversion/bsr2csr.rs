//! Tests of `hipsparseXbsr2csr`, which converts BSR to CSR. See `block_conversion` for the checks.

use super::block_conversion::{BlockArguments, BlockConversion, SparseFormat, block_name};
use crate::api::sparse::formats::hipsparseXbsr2csr;
use crate::api::sparse::{A, C};
use crate::harness::{CaseResult, Session};
use crate::routines::Routine;
use crate::routines::sparse::common::csr_matrix::DeviceCsr;
use crate::routines::sparse::common::expected_csr::ExpectedCsr;
use crate::routines::sparse::routine;
use crate::suite::field::Field::BlockDim;

pub const BSR2CSR: Routine = routine("bsr2csr", "conversion", |fields| {
    BlockConversion::declare(fields, SparseFormat::Bsr, SparseFormat::Csr, bsr2csr)
})
.named(|name| block_name(name, &[BlockDim]));

fn bsr2csr(session: &mut Session, arguments: BlockArguments, expected: &ExpectedCsr) -> CaseResult<DeviceCsr> {
    let BlockArguments {
        a,
        block_rows: mb,
        block_cols: nb,
        shape_a,
        direction,
        ..
    } = arguments;
    let a = a.with_non_null_arrays(session, A)?;
    let c = expected.allocate(session)?.with_non_null_arrays(session, C)?;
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
