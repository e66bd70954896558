//! hipSPARSE's level 3: a sparse matrix and dense matrices.

use super::typed::*;
use super::*;

pub const KB: Param = Param::size("kb");

const CSRSM2_INFO: Param = info("csrsm2Info_t");
const BSRSM2_INFO: Param = info("bsrsm2Info_t");

const fn csrsm2(last: Param) -> [Param; 17] {
    let Columns { values: b, leading: ldb } = FULL_B;
    [
        HANDLE,
        ALGO,
        OP_A,
        OP_B,
        M,
        N,
        A.nnz,
        ALPHA,
        A.descr,
        A.values,
        A.offsets,
        A.columns,
        b,
        ldb,
        CSRSM2_INFO,
        POLICY,
        last,
    ]
}

functions! {
    CSRMM = sparse("hipsparse?csrmm", &[HANDLE, OP_A, M, N, K, A.nnz, ALPHA, A.descr, A.values, A.offsets, A.columns,
        FULL_B.values, FULL_B.leading, BETA, FULL_C.values, FULL_C.leading]);
    CSRMM2 = sparse("hipsparse?csrmm2", &[HANDLE, OP_A, OP_B, M, N, K, A.nnz, ALPHA, A.descr, A.values, A.offsets,
        A.columns, FULL_B.values, FULL_B.leading, BETA, FULL_C.values, FULL_C.leading]);
    BSRMM = sparse("hipsparse?bsrmm", &[HANDLE, DIRECTION, OP_A, OP_B, MB, N, KB, A.nnz, ALPHA, A.descr, A.values,
        A.offsets, A.columns, BLOCK_DIM, FULL_B.values, FULL_B.leading, BETA, FULL_C.values, FULL_C.leading]);
    GEMMI = sparse("hipsparse?gemmi", &[HANDLE, M, N, K, B.nnz, ALPHA, FULL_A.values, FULL_A.leading,
        B.values, B.offsets, B.columns, BETA, FULL_C.values, FULL_C.leading]);

    CREATE_CSRSM2_INFO = sparse("hipsparseCreateCsrsm2Info", &[CSRSM2_INFO.created()]);
    DESTROY_CSRSM2_INFO = sparse("hipsparseDestroyCsrsm2Info", &[CSRSM2_INFO]);
    CSRSM2_BUFFER_SIZE = sparse("hipsparse?csrsm2_bufferSizeExt", &csrsm2(BUFFER_SIZE));
    CSRSM2_ANALYSIS = sparse("hipsparse?csrsm2_analysis", &csrsm2(BUFFER));
    CSRSM2_SOLVE = sparse("hipsparse?csrsm2_solve", &csrsm2(BUFFER));
    CSRSM2_ZERO_PIVOT = sparse("hipsparseXcsrsm2_zeroPivot", &[HANDLE, CSRSM2_INFO, POSITION]);

    CREATE_BSRSM2_INFO = sparse("hipsparseCreateBsrsm2Info", &[BSRSM2_INFO.created()]);
    DESTROY_BSRSM2_INFO = sparse("hipsparseDestroyBsrsm2Info", &[BSRSM2_INFO]);
    BSRSM2_BUFFER_SIZE = sparse("hipsparse?bsrsm2_bufferSize", &[HANDLE, DIRECTION, OP_A, OP_B, MB, N, A.nnz,
        A.descr, A.values, A.offsets, A.columns, BLOCK_DIM, BSRSM2_INFO, BUFFER_SIZE_INT]);
    BSRSM2_ANALYSIS = sparse("hipsparse?bsrsm2_analysis", &[HANDLE, DIRECTION, OP_A, OP_B, MB, N, A.nnz,
        A.descr, A.values, A.offsets, A.columns, BLOCK_DIM, BSRSM2_INFO, POLICY, BUFFER]);
    BSRSM2_SOLVE = sparse("hipsparse?bsrsm2_solve", &[HANDLE, DIRECTION, OP_A, OP_B, MB, N, A.nnz, ALPHA,
        A.descr, A.values, A.offsets, A.columns, BLOCK_DIM, BSRSM2_INFO,
        FULL_B.values, FULL_B.leading, FULL_X.values, FULL_X.leading, POLICY, BUFFER]);
    BSRSM2_ZERO_PIVOT = sparse("hipsparseXbsrsm2_zeroPivot", &[HANDLE, BSRSM2_INFO, POSITION]);
}

pub static CSRSM2_STEPS: Solver = Solver {
    create: &CREATE_CSRSM2_INFO,
    buffer_size: &CSRSM2_BUFFER_SIZE,
    analysis: &CSRSM2_ANALYSIS,
    compute: &CSRSM2_SOLVE,
    zero_pivot: &CSRSM2_ZERO_PIVOT,
    destroy: &DESTROY_CSRSM2_INFO,
};
pub static BSRSM2_STEPS: Solver = Solver {
    create: &CREATE_BSRSM2_INFO,
    buffer_size: &BSRSM2_BUFFER_SIZE,
    analysis: &BSRSM2_ANALYSIS,
    compute: &BSRSM2_SOLVE,
    zero_pivot: &BSRSM2_ZERO_PIVOT,
    destroy: &DESTROY_BSRSM2_INFO,
};
