//! hipSPARSE's level 2: a sparse matrix and dense vectors.

use super::*;

pub const BSRSV2_INFO: Param = Param::object("info", "bsrsv2Info_t");

functions! {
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
