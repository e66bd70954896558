//! hipSPARSE's level 2: a sparse matrix and dense vectors.

use super::typed::*;
use super::*;

pub const MASK_SIZE: Param = Param::size("sizeOfMask");
pub const MASK: Param = indices("maskPtr");
pub const ROW_ENDS: Param = indices("endPtr");

const CSRSV2_INFO: Param = info("csrsv2Info_t");
const BSRSV2_INFO: Param = info("bsrsv2Info_t");

functions! {
    CSRMV = sparse("hipsparse?csrmv",
        &[HANDLE, OP_A, M, N, A.nnz, ALPHA, A.descr, A.values, A.offsets, A.columns, X, BETA, Y]);
    HYBMV = sparse("hipsparse?hybmv", &[HANDLE, OP_A, ALPHA, A.descr, HYB, X, BETA, Y]);
    BSRMV = sparse("hipsparse?bsrmv", &[HANDLE, DIRECTION, OP_A, MB, NB, A.nnz, ALPHA,
        A.descr, A.values, A.offsets, A.columns, BLOCK_DIM, X, BETA, Y]);
    BSRXMV = sparse("hipsparse?bsrxmv", &[HANDLE, DIRECTION, OP_A, MASK_SIZE, MB, NB, A.nnz, ALPHA,
        A.descr, A.values, MASK, A.offsets, ROW_ENDS, A.columns, BLOCK_DIM, X, BETA, Y]);

    GEMVI_BUFFER_SIZE = sparse("hipsparse?gemvi_bufferSize",
        &[HANDLE.unchecked(), OP_A, M.unchecked(), N.unchecked(), X_NNZ.unchecked(), BUFFER_SIZE_INT]);
    GEMVI = sparse("hipsparse?gemvi", &[HANDLE, OP_A, M, N, ALPHA, FULL_A.values, FULL_A.leading,
        X_NNZ, X, X_INDICES, BETA, Y, BASE, BUFFER.unchecked()]);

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
        A.descr, A.values, A.offsets, A.columns, BLOCK_DIM, BSRSV2_INFO, BUFFER_SIZE_INT]);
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
