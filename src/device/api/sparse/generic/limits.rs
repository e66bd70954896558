//! The calls of the generic API that cuSPARSE rules out, in its manual or in the message that it prints.

use super::descriptors::*;
use super::*;
use crate::data::options::{Operation, Order, PointerMode};
use crate::data::scalar::DataType;
use crate::device::call::Call;
use crate::device::function::Limit;

fn is_transposed(call: &Call) -> bool {
    !call.is(OP_A, Operation::None)
}

fn is_blocked_ell(call: &Call) -> bool {
    call.is(FORMAT, Format::BlockedEll)
}

fn is_complex(call: &Call) -> bool {
    call.is(COMPUTE_TYPE, DataType::C32) || call.is(COMPUTE_TYPE, DataType::C64)
}

const PLAIN_BSR: Limit = Limit::nvidia("cuSPARSE does not transpose a BSR matrix", |call| {
    call.is(FORMAT, Format::Bsr) && is_transposed(call)
});

pub const SPMV: &[Limit] = &[
    Limit::nvidia("cuSPARSE's SpMV does not widen a complex matrix", |call| {
        call.is(SPARSE_TYPE, DataType::C32) && call.is(COMPUTE_TYPE, DataType::C64)
    }),
    PLAIN_BSR,
];

pub const SPMM: &[Limit] = &[
    PLAIN_BSR,
    Limit::nvidia("cuSPARSE's SpMM takes only row-major BSR blocks", |call| {
        call.is(FORMAT, Format::Bsr) && call.is(BLOCK_ORDER, Order::Column)
    }),
    Limit::nvidia("cuSPARSE's CSR_ALG3 takes only one CSR matrix, not transposed, and no conjugated B", |call| {
        let is_taken = call.is(FORMAT, Format::Csr) && !is_transposed(call) && call.args.get(BATCH_COUNT).is_none();
        call.is(SPMM_ALG, SPMM_CSR_ALG3) && (!is_taken || call.is(OP_B, Operation::ConjugateTranspose))
    }),
    Limit::nvidia("cuSPARSE's blocked-ELL SpMM takes only real types and 32-bit indices", |call| {
        is_blocked_ell(call) && (is_complex(call) || call.is(ROW_TYPE, DataType::I64))
    }),
    Limit::nvidia("cuSPARSE does not transpose a blocked-ELL matrix", |call| {
        is_blocked_ell(call) && is_transposed(call)
    }),
    Limit::nvidia("cuSPARSE's blocked-ELL SpMM takes only host scalars", |call| {
        is_blocked_ell(call) && call.is(POINTER_MODE, PointerMode::Device)
    })
    .unchecked(),
];

pub const SDDMM: &[Limit] = &[
    Limit::nvidia("cuSPARSE's SDDMM takes neither CSC nor COO", |call| !call.is(FORMAT, Format::Csr)),
    Limit::nvidia("cuSPARSE's SDDMM does not conjugate", |call| {
        [OP_A, OP_B].into_iter().any(|operation| call.is(operation, Operation::ConjugateTranspose))
    }),
    Limit::nvidia("cuSPARSE's SDDMM takes bf16 only with BSR", |call| call.is(VALUE_TYPE, DataType::BF16)),
];

pub const GATHER: &[Limit] =
    &[Limit::nvidia("cuSPARSE's Gather takes no 8-bit integers", |call| call.is(VALUE_TYPE, DataType::I8))];

pub const SOLVE: &[Limit] = &[Limit::nvidia("cuSPARSE solves with no CSC matrix", |call| call.is(FORMAT, Format::Csc))];

const ONE_BASE: Limit = Limit::nvidia("cuSPARSE's SpGEMM takes only matrices of one index base", |call| {
    [BASE_OF_A, BASE_OF_B].into_iter().any(|base| call.arg(base) != call.arg(BASE))
});

pub const SPGEMM: &[Limit] = &[ONE_BASE];

pub const SPGEMM_REUSE: &[Limit] = &[
    ONE_BASE,
    Limit::nvidia("cuSPARSE's SpGEMMreuse takes only 32-bit indices", |call| call.is(ROW_TYPE, DataType::I64)),
];

pub const TO_SPARSE: &[Limit] = &[
    Limit::nvidia("cuSPARSE leaves the pattern of a blocked-ELL result to the caller", |call| {
        is_blocked_ell(call) && call.is(ELL_COLS, 0usize)
    })
    .unchecked(),
    // The dense matrix is described last, so these are its sizes.
    Limit::nvidia("cuSPARSE does not pad a dense matrix to whole blocks", |call| {
        is_blocked_ell(call) && [ROWS, COLS].into_iter().any(|size| call.int(size) % call.int(BLOCK_HEIGHT) != 0)
    }),
];
