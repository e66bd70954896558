//! hipSPARSE's level 3: a sparse matrix and dense matrices.

use super::choices::SolvePolicy;
use super::typed::{ALGO, B, DENSE_A, DENSE_B, DENSE_C, DENSE_X, K, info};
use super::{
    A, ALPHA, BETA, BLOCK_DIM, BUFFER, BUFFER_SIZE, BUFFER_SIZE_INT, DIRECTION, HANDLE, M, MB, N, OP_A, OP_B, POLICY,
    POSITION, sparse,
};
use crate::api::call::{Algorithm, Created, Object, Pointer};
use crate::api::param::Param;
use crate::api::table::functions;
use crate::data::options::{Direction, Operation};

pub const KB: Param = Param::size("kb");

const CSRSM2_INFO: Param = info("csrsm2Info_t");
const BSRSM2_INFO: Param = info("bsrsm2Info_t");

functions! {
    CSRMM: hipsparseXcsrmm {
        handle: Object = HANDLE, transA: Operation = OP_A, m: usize = M, n: usize = N, k: usize = K, nnz: usize = A.nnz,
        alpha: Pointer = ALPHA, descrA: Object = A.descr, csrSortedValA: Pointer = A.values,
        csrSortedRowPtrA: Pointer = A.offsets, csrSortedColIndA: Pointer = A.columns, B: Pointer = DENSE_B.values,
        ldb: usize = DENSE_B.leading, beta: Pointer = BETA, C: Pointer = DENSE_C.values, ldc: usize = DENSE_C.leading,
    } = sparse("hipsparse?csrmm");

    CSRMM2: hipsparseXcsrmm2 {
        handle: Object = HANDLE, transA: Operation = OP_A, transB: Operation = OP_B, m: usize = M, n: usize = N,
        k: usize = K, nnz: usize = A.nnz, alpha: Pointer = ALPHA, descrA: Object = A.descr,
        csrSortedValA: Pointer = A.values, csrSortedRowPtrA: Pointer = A.offsets, csrSortedColIndA: Pointer = A.columns,
        B: Pointer = DENSE_B.values, ldb: usize = DENSE_B.leading, beta: Pointer = BETA, C: Pointer = DENSE_C.values,
        ldc: usize = DENSE_C.leading,
    } = sparse("hipsparse?csrmm2");

    BSRMM: hipsparseXbsrmm {
        handle: Object = HANDLE, dirA: Direction = DIRECTION, transA: Operation = OP_A, transB: Operation = OP_B,
        mb: usize = MB, n: usize = N, kb: usize = KB, nnzb: usize = A.nnz, alpha: Pointer = ALPHA,
        descrA: Object = A.descr, bsrValA: Pointer = A.values, bsrRowPtrA: Pointer = A.offsets,
        bsrColIndA: Pointer = A.columns, blockDim: usize = BLOCK_DIM, B: Pointer = DENSE_B.values,
        ldb: usize = DENSE_B.leading, beta: Pointer = BETA, C: Pointer = DENSE_C.values, ldc: usize = DENSE_C.leading,
    } = sparse("hipsparse?bsrmm");

    GEMMI: hipsparseXgemmi {
        handle: Object = HANDLE, m: usize = M, n: usize = N, k: usize = K, nnz: usize = B.nnz, alpha: Pointer = ALPHA,
        A: Pointer = DENSE_A.values, lda: usize = DENSE_A.leading, cscValB: Pointer = B.values,
        cscColPtrB: Pointer = B.offsets, cscRowIndB: Pointer = B.columns, beta: Pointer = BETA,
        C: Pointer = DENSE_C.values, ldc: usize = DENSE_C.leading,
    } = sparse("hipsparse?gemmi");

    CREATE_CSRSM2_INFO: hipsparseCreateCsrsm2Info { info: Created = CSRSM2_INFO.created() } =
        sparse("hipsparseCreateCsrsm2Info").destroyed_by(&DESTROY_CSRSM2_INFO);

    DESTROY_CSRSM2_INFO: hipsparseDestroyCsrsm2Info { info: Object = CSRSM2_INFO } =
        sparse("hipsparseDestroyCsrsm2Info");

    CSRSM2_BUFFER_SIZE: hipsparseXcsrsm2_bufferSizeExt {
        handle: Object = HANDLE, algo: Algorithm = ALGO, transA: Operation = OP_A, transB: Operation = OP_B,
        m: usize = M, nrhs: usize = N, nnz: usize = A.nnz, alpha: Pointer = ALPHA, descrA: Object = A.descr,
        csrSortedValA: Pointer = A.values, csrSortedRowPtrA: Pointer = A.offsets, csrSortedColIndA: Pointer = A.columns,
        B: Pointer = DENSE_B.values, ldb: usize = DENSE_B.leading, info: Object = CSRSM2_INFO,
        policy: SolvePolicy = POLICY, pBufferSizeInBytes: Pointer = BUFFER_SIZE,
    } = sparse("hipsparse?csrsm2_bufferSizeExt");

    CSRSM2_ANALYSIS: hipsparseXcsrsm2_analysis(hipsparseXcsrsm2_solve) = sparse("hipsparse?csrsm2_analysis");

    CSRSM2_SOLVE: hipsparseXcsrsm2_solve {
        handle: Object = HANDLE, algo: Algorithm = ALGO, transA: Operation = OP_A, transB: Operation = OP_B,
        m: usize = M, nrhs: usize = N, nnz: usize = A.nnz, alpha: Pointer = ALPHA, descrA: Object = A.descr,
        csrSortedValA: Pointer = A.values, csrSortedRowPtrA: Pointer = A.offsets, csrSortedColIndA: Pointer = A.columns,
        B: Pointer = DENSE_B.values, ldb: usize = DENSE_B.leading, info: Object = CSRSM2_INFO,
        policy: SolvePolicy = POLICY, pBuffer: Pointer = BUFFER,
    } = sparse("hipsparse?csrsm2_solve");

    CSRSM2_ZERO_PIVOT: hipsparseXcsrsm2_zeroPivot {
        handle: Object = HANDLE, info: Object = CSRSM2_INFO, position: Pointer = POSITION,
    } = sparse("hipsparseXcsrsm2_zeroPivot");

    CREATE_BSRSM2_INFO: hipsparseCreateBsrsm2Info { info: Created = BSRSM2_INFO.created() } =
        sparse("hipsparseCreateBsrsm2Info").destroyed_by(&DESTROY_BSRSM2_INFO);

    DESTROY_BSRSM2_INFO: hipsparseDestroyBsrsm2Info { info: Object = BSRSM2_INFO } =
        sparse("hipsparseDestroyBsrsm2Info");

    BSRSM2_BUFFER_SIZE: hipsparseXbsrsm2_bufferSize {
        handle: Object = HANDLE, dirA: Direction = DIRECTION, transA: Operation = OP_A, transX: Operation = OP_B,
        mb: usize = MB, nrhs: usize = N, nnzb: usize = A.nnz, descrA: Object = A.descr,
        bsrSortedValA: Pointer = A.values, bsrSortedRowPtrA: Pointer = A.offsets, bsrSortedColIndA: Pointer = A.columns,
        blockDim: usize = BLOCK_DIM, info: Object = BSRSM2_INFO, pBufferSizeInBytes: Pointer = BUFFER_SIZE_INT,
    } = sparse("hipsparse?bsrsm2_bufferSize");

    BSRSM2_ANALYSIS: hipsparseXbsrsm2_analysis {
        handle: Object = HANDLE, dirA: Direction = DIRECTION, transA: Operation = OP_A, transX: Operation = OP_B,
        mb: usize = MB, nrhs: usize = N, nnzb: usize = A.nnz, descrA: Object = A.descr,
        bsrSortedValA: Pointer = A.values, bsrSortedRowPtrA: Pointer = A.offsets, bsrSortedColIndA: Pointer = A.columns,
        blockDim: usize = BLOCK_DIM, info: Object = BSRSM2_INFO, policy: SolvePolicy = POLICY,
        pBuffer: Pointer = BUFFER,
    } = sparse("hipsparse?bsrsm2_analysis");

    BSRSM2_SOLVE: hipsparseXbsrsm2_solve {
        handle: Object = HANDLE, dirA: Direction = DIRECTION, transA: Operation = OP_A, transX: Operation = OP_B,
        mb: usize = MB, nrhs: usize = N, nnzb: usize = A.nnz, alpha: Pointer = ALPHA, descrA: Object = A.descr,
        bsrSortedValA: Pointer = A.values, bsrSortedRowPtrA: Pointer = A.offsets, bsrSortedColIndA: Pointer = A.columns,
        blockDim: usize = BLOCK_DIM, info: Object = BSRSM2_INFO, B: Pointer = DENSE_B.values,
        ldb: usize = DENSE_B.leading, X: Pointer = DENSE_X.values, ldx: usize = DENSE_X.leading,
        policy: SolvePolicy = POLICY, pBuffer: Pointer = BUFFER,
    } = sparse("hipsparse?bsrsm2_solve");

    BSRSM2_ZERO_PIVOT: hipsparseXbsrsm2_zeroPivot {
        handle: Object = HANDLE, info: Object = BSRSM2_INFO, position: Pointer = POSITION,
    } = sparse("hipsparseXbsrsm2_zeroPivot");
}
