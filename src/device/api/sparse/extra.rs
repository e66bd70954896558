//! hipSPARSE's sums and products of two sparse matrices.

use super::typed::*;
use super::*;

const CSRGEMM2_INFO: Param = info("csrgemm2Info_t");

const fn csrgeam2(last: Param) -> [Param; 20] {
    [
        HANDLE, M, N, ALPHA, A.descr, A.nnz, A.values, A.offsets, A.columns, BETA, B.descr, B.nnz, B.values, B.offsets,
        B.columns, C.descr, C.values, C.offsets, C.columns, last,
    ]
}

const SUM: [Param; 20] = csrgeam2(BUFFER.unchecked());
const SUM_NNZ: [Param; 15] = [
    HANDLE,
    M,
    N,
    A.descr,
    A.nnz,
    A.offsets,
    A.columns,
    B.descr,
    B.nnz,
    B.offsets,
    B.columns,
    C.descr,
    C.offsets,
    NNZ_TOTAL,
    BUFFER.unchecked(),
];

functions! {
    // The first csrgeam is the second without its workspace.
    CSRGEAM_NNZ = sparse("hipsparseXcsrgeamNnz", SUM_NNZ.split_at(SUM_NNZ.len() - 1).0);
    CSRGEAM = sparse("hipsparse?csrgeam", SUM.split_at(SUM.len() - 1).0);
    CSRGEAM2_BUFFER_SIZE = sparse("hipsparse?csrgeam2_bufferSizeExt", &all_unchecked(csrgeam2(BUFFER_SIZE)));
    CSRGEAM2_NNZ = sparse("hipsparseXcsrgeam2Nnz", &SUM_NNZ);
    CSRGEAM2 = sparse("hipsparse?csrgeam2", &SUM);

    CSRGEMM_NNZ = sparse("hipsparseXcsrgemmNnz", &[HANDLE, OP_A, OP_B, M, N, K, A.descr, A.nnz, A.offsets, A.columns,
        B.descr, B.nnz, B.offsets, B.columns, C.descr, C.offsets, NNZ_TOTAL]);
    CSRGEMM = sparse("hipsparse?csrgemm", &[HANDLE, OP_A, OP_B, M, N, K, A.descr, A.nnz, A.values, A.offsets, A.columns,
        B.descr, B.nnz, B.values, B.offsets, B.columns, C.descr, C.values, C.offsets, C.columns]);

    // A null scalar leaves its term out.
    CREATE_CSRGEMM2_INFO = sparse("hipsparseCreateCsrgemm2Info", &[CSRGEMM2_INFO.created()]);
    DESTROY_CSRGEMM2_INFO = sparse("hipsparseDestroyCsrgemm2Info", &[CSRGEMM2_INFO]);
    CSRGEMM2_BUFFER_SIZE = sparse("hipsparse?csrgemm2_bufferSizeExt", &[HANDLE, M, N, K, ALPHA.unchecked(),
        A.descr, A.nnz, A.offsets, A.columns, B.descr, B.nnz, B.offsets, B.columns, BETA.unchecked(),
        D.descr, D.nnz, D.offsets, D.columns, CSRGEMM2_INFO, BUFFER_SIZE]);
    CSRGEMM2_NNZ = sparse("hipsparseXcsrgemm2Nnz", &[HANDLE, M, N, K, A.descr, A.nnz, A.offsets, A.columns,
        B.descr, B.nnz, B.offsets, B.columns, D.descr, D.nnz, D.offsets, D.columns,
        C.descr, C.offsets, NNZ_TOTAL, CSRGEMM2_INFO, BUFFER]);
    CSRGEMM2 = sparse("hipsparse?csrgemm2", &[HANDLE, M, N, K, ALPHA.unchecked(),
        A.descr, A.nnz, A.values, A.offsets, A.columns, B.descr, B.nnz, B.values, B.offsets, B.columns,
        BETA.unchecked(), D.descr, D.nnz, D.values, D.offsets, D.columns,
        C.descr, C.values, C.offsets, C.columns, CSRGEMM2_INFO, BUFFER]);
}
