//! hipSPARSE's level 2: a sparse matrix and dense vectors.

use super::typed::*;
use super::*;
use crate::data::options::Operation;
use crate::device::call::Call;
use crate::device::function::Limit;

pub const MASK_SIZE: Param = Param::size("sizeOfMask");
pub const MASK: Param = indices("maskPtr");
pub const ROW_ENDS: Param = indices("endPtr");

const CSRSV2_INFO: Param = info("csrsv2Info_t");
const BSRSV2_INFO: Param = info("bsrsv2Info_t");

const MASKED_LIMITS: &[Limit] = &[
    AMD_PLAIN_A,
    NVIDIA_PLAIN_A,
    amd_limit("rocSPARSE's bsrxmv needs blocks larger than 1", has_scalar_blocks),
    NO_SCALAR_BLOCKS,
    UNCHECKED_NNZ,
    REFUSES_EMPTY,
];
const NO_SCALAR_BLOCKS: Limit =
    Limit::nvidia("cuSPARSE multiplies a vector only by blocks larger than 1", has_scalar_blocks);
const GEMVI_LIMITS: &[Limit] = &[
    AMD_PLAIN_A,
    Limit::nvidia("cuSPARSE's gemvi has no conjugate transpose", |call| call.is(OP_A, Operation::ConjugateTranspose)),
    unchecked_size(|call| [M, N, X_NNZ].into_iter().any(|size| call.int(size) < 0)),
    UNCHECKED_LEADING,
];

fn has_scalar_blocks(call: &Call) -> bool {
    call.is(BLOCK_DIM, 1usize)
}

functions! {
    CSRMV = sparse("hipsparse?csrmv",
        &[HANDLE, OP_A, M, N, A.nnz, ALPHA, A.descr, A.values, A.offsets, A.columns, X, BETA, Y]);
    HYBMV = sparse("hipsparse?hybmv", &[HANDLE, OP_A, ALPHA, A.descr, HYB, X, BETA, Y]);
    BSRMV = sparse("hipsparse?bsrmv", &[HANDLE, DIRECTION, OP_A, MB, NB, A.nnz, ALPHA,
        A.descr, A.values, A.offsets, A.columns, BLOCK_DIM, X, BETA, Y])
        .limits(&[AMD_PLAIN_A, NVIDIA_PLAIN_A, NO_SCALAR_BLOCKS, UNCHECKED_NNZ]);
    BSRXMV = sparse("hipsparse?bsrxmv", &[HANDLE, DIRECTION, OP_A, MASK_SIZE, MB, NB, A.nnz, ALPHA,
        A.descr, A.values, MASK, A.offsets, ROW_ENDS, A.columns, BLOCK_DIM, X, BETA, Y]).limits(MASKED_LIMITS);

    GEMVI_BUFFER_SIZE = sparse("hipsparse?gemvi_bufferSize",
        &[HANDLE.unchecked(), OP_A, M.unchecked(), N.unchecked(), X_NNZ.unchecked(), BUFFER_SIZE_INT]);
    GEMVI = sparse("hipsparse?gemvi", &[HANDLE, OP_A, M, N, ALPHA, FULL_A.values, FULL_A.leading,
        X_NNZ, X, X_INDICES, BETA, Y, BASE, BUFFER.unchecked()]).limits(GEMVI_LIMITS);

    CREATE_CSRSV2_INFO = sparse("hipsparseCreateCsrsv2Info", &[CSRSV2_INFO.created()]);
    DESTROY_CSRSV2_INFO = sparse("hipsparseDestroyCsrsv2Info", &[CSRSV2_INFO]);
    CSRSV2_BUFFER_SIZE = sparse("hipsparse?csrsv2_bufferSize",
        &[HANDLE, OP_A, M, A.nnz, A.descr, A.values, A.offsets, A.columns, CSRSV2_INFO, BUFFER_SIZE_INT]);
    CSRSV2_ANALYSIS = sparse("hipsparse?csrsv2_analysis",
        &[HANDLE, OP_A, M, A.nnz, A.descr, A.values, A.offsets, A.columns, CSRSV2_INFO, POLICY, BUFFER]);
    CSRSV2_SOLVE = sparse("hipsparse?csrsv2_solve",
        &[HANDLE, OP_A, M, A.nnz, ALPHA, A.descr, A.values, A.offsets, A.columns, CSRSV2_INFO, X, Y, POLICY, BUFFER]);
    CSRSV2_ZERO_PIVOT = sparse("hipsparseXcsrsv2_zeroPivot", &[HANDLE, CSRSV2_INFO, POSITION]);

    CREATE_BSRSV2_INFO = sparse("hipsparseCreateBsrsv2Info", &[BSRSV2_INFO.created()]);
    DESTROY_BSRSV2_INFO = sparse("hipsparseDestroyBsrsv2Info", &[BSRSV2_INFO]);
    BSRSV2_BUFFER_SIZE = sparse("hipsparse?bsrsv2_bufferSize", &[HANDLE, DIRECTION, OP_A, MB, A.nnz,
        A.descr, A.values, A.offsets, A.columns, BLOCK_DIM, BSRSV2_INFO, BUFFER_SIZE_INT])
        .limits(&[REFUSES_EMPTY, NO_CONJUGATE_BLOCKS]);
    BSRSV2_ANALYSIS = sparse("hipsparse?bsrsv2_analysis", &[HANDLE, DIRECTION, OP_A, MB, A.nnz,
        A.descr, A.values, A.offsets, A.columns, BLOCK_DIM, BSRSV2_INFO, POLICY, BUFFER]);
    BSRSV2_SOLVE = sparse("hipsparse?bsrsv2_solve", &[HANDLE, DIRECTION, OP_A, MB, A.nnz, ALPHA,
        A.descr, A.values, A.offsets, A.columns, BLOCK_DIM, BSRSV2_INFO, X, Y, POLICY, BUFFER]);
    BSRSV2_ZERO_PIVOT = sparse("hipsparseXbsrsv2_zeroPivot", &[HANDLE, BSRSV2_INFO, POSITION]);
}

pub static CSRSV2_STEPS: Solver = Solver {
    create: &CREATE_CSRSV2_INFO,
    buffer_size: &CSRSV2_BUFFER_SIZE,
    analysis: &CSRSV2_ANALYSIS,
    compute: &CSRSV2_SOLVE,
    zero_pivot: &CSRSV2_ZERO_PIVOT,
    destroy: &DESTROY_CSRSV2_INFO,
};
pub static BSRSV2_STEPS: Solver = Solver {
    create: &CREATE_BSRSV2_INFO,
    buffer_size: &BSRSV2_BUFFER_SIZE,
    analysis: &BSRSV2_ANALYSIS,
    compute: &BSRSV2_SOLVE,
    zero_pivot: &BSRSV2_ZERO_PIVOT,
    destroy: &DESTROY_BSRSV2_INFO,
};
