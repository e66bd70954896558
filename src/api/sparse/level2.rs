//! hipSPARSE's level 2: a sparse matrix and dense vectors.

use super::choices::SolvePolicy;
use super::typed::{DENSE_A, HYB, NB, X_INDICES, X_NNZ, indices, info};
use super::{
    A, ALPHA, BASE, BETA, BLOCK_DIM, BUFFER, BUFFER_SIZE_INT, DIRECTION, HANDLE, M, MB, N, OP_A, POLICY, POSITION, X,
    Y, sparse,
};
use crate::api::call::{Created, Object, Pointer};
use crate::api::param::Param;
use crate::api::table::functions;
use crate::data::options::{Base, Direction, Operation};

pub const MASK_SIZE: Param = Param::size("sizeOfMask");
pub const MASK: Param = indices("maskPtr");
pub const ROW_ENDS: Param = indices("endPtr");

const CSRSV2_INFO: Param = info("csrsv2Info_t");
const BSRSV2_INFO: Param = info("bsrsv2Info_t");

functions! {
    CSRMV: hipsparseXcsrmv {
        handle: Object = HANDLE, transA: Operation = OP_A, m: usize = M, n: usize = N, nnz: usize = A.nnz,
        alpha: Pointer = ALPHA, descrA: Object = A.descr, csrSortedValA: Pointer = A.values,
        csrSortedRowPtrA: Pointer = A.offsets, csrSortedColIndA: Pointer = A.columns, x: Pointer = X,
        beta: Pointer = BETA, y: Pointer = Y,
    } = sparse("hipsparse?csrmv");

    HYBMV: hipsparseXhybmv {
        handle: Object = HANDLE, transA: Operation = OP_A, alpha: Pointer = ALPHA, descrA: Object = A.descr,
        hybA: Object = HYB, x: Pointer = X, beta: Pointer = BETA, y: Pointer = Y,
    } = sparse("hipsparse?hybmv");

    BSRMV: hipsparseXbsrmv {
        handle: Object = HANDLE, dirA: Direction = DIRECTION, transA: Operation = OP_A, mb: usize = MB, nb: usize = NB,
        nnzb: usize = A.nnz, alpha: Pointer = ALPHA, descrA: Object = A.descr, bsrSortedValA: Pointer = A.values,
        bsrSortedRowPtrA: Pointer = A.offsets, bsrSortedColIndA: Pointer = A.columns, blockDim: usize = BLOCK_DIM,
        x: Pointer = X, beta: Pointer = BETA, y: Pointer = Y,
    } = sparse("hipsparse?bsrmv");

    BSRXMV: hipsparseXbsrxmv {
        handle: Object = HANDLE, dir: Direction = DIRECTION, trans: Operation = OP_A, sizeOfMask: usize = MASK_SIZE,
        mb: usize = MB, nb: usize = NB, nnzb: usize = A.nnz, alpha: Pointer = ALPHA, descr: Object = A.descr,
        bsrVal: Pointer = A.values, bsrMaskPtr: Pointer = MASK, bsrRowPtr: Pointer = A.offsets,
        bsrEndPtr: Pointer = ROW_ENDS, bsrColInd: Pointer = A.columns, blockDim: usize = BLOCK_DIM, x: Pointer = X,
        beta: Pointer = BETA, y: Pointer = Y,
    } = sparse("hipsparse?bsrxmv");

    GEMVI_BUFFER_SIZE: hipsparseXgemvi_bufferSize {
        handle: Object = HANDLE.unchecked(), transA: Operation = OP_A, m: usize = M.unchecked(),
        n: usize = N.unchecked(), nnz: usize = X_NNZ.unchecked(), pBufferSizeInBytes: Pointer = BUFFER_SIZE_INT,
    } = sparse("hipsparse?gemvi_bufferSize");

    GEMVI: hipsparseXgemvi {
        handle: Object = HANDLE, transA: Operation = OP_A, m: usize = M, n: usize = N, alpha: Pointer = ALPHA,
        A: Pointer = DENSE_A.values, lda: usize = DENSE_A.leading, nnz: usize = X_NNZ, x: Pointer = X,
        xInd: Pointer = X_INDICES, beta: Pointer = BETA, y: Pointer = Y, idxBase: Base = BASE,
        pBuffer: Pointer = BUFFER.unchecked(),
    } = sparse("hipsparse?gemvi");

    CREATE_CSRSV2_INFO: hipsparseCreateCsrsv2Info { info: Created = CSRSV2_INFO.created() } =
        sparse("hipsparseCreateCsrsv2Info").destroyed_by(&DESTROY_CSRSV2_INFO);

    DESTROY_CSRSV2_INFO: hipsparseDestroyCsrsv2Info { info: Object = CSRSV2_INFO } =
        sparse("hipsparseDestroyCsrsv2Info");

    CSRSV2_BUFFER_SIZE: hipsparseXcsrsv2_bufferSize {
        handle: Object = HANDLE, transA: Operation = OP_A, m: usize = M, nnz: usize = A.nnz, descrA: Object = A.descr,
        csrSortedValA: Pointer = A.values, csrSortedRowPtrA: Pointer = A.offsets, csrSortedColIndA: Pointer = A.columns,
        info: Object = CSRSV2_INFO, pBufferSizeInBytes: Pointer = BUFFER_SIZE_INT,
    } = sparse("hipsparse?csrsv2_bufferSize");

    CSRSV2_ANALYSIS: hipsparseXcsrsv2_analysis {
        handle: Object = HANDLE, transA: Operation = OP_A, m: usize = M, nnz: usize = A.nnz, descrA: Object = A.descr,
        csrSortedValA: Pointer = A.values, csrSortedRowPtrA: Pointer = A.offsets, csrSortedColIndA: Pointer = A.columns,
        info: Object = CSRSV2_INFO, policy: SolvePolicy = POLICY, pBuffer: Pointer = BUFFER,
    } = sparse("hipsparse?csrsv2_analysis");

    CSRSV2_SOLVE: hipsparseXcsrsv2_solve {
        handle: Object = HANDLE, transA: Operation = OP_A, m: usize = M, nnz: usize = A.nnz, alpha: Pointer = ALPHA,
        descrA: Object = A.descr, csrSortedValA: Pointer = A.values, csrSortedRowPtrA: Pointer = A.offsets,
        csrSortedColIndA: Pointer = A.columns, info: Object = CSRSV2_INFO, f: Pointer = X, x: Pointer = Y,
        policy: SolvePolicy = POLICY, pBuffer: Pointer = BUFFER,
    } = sparse("hipsparse?csrsv2_solve");

    CSRSV2_ZERO_PIVOT: hipsparseXcsrsv2_zeroPivot {
        handle: Object = HANDLE, info: Object = CSRSV2_INFO, position: Pointer = POSITION,
    } = sparse("hipsparseXcsrsv2_zeroPivot");

    CREATE_BSRSV2_INFO: hipsparseCreateBsrsv2Info { info: Created = BSRSV2_INFO.created() } =
        sparse("hipsparseCreateBsrsv2Info").destroyed_by(&DESTROY_BSRSV2_INFO);

    DESTROY_BSRSV2_INFO: hipsparseDestroyBsrsv2Info { info: Object = BSRSV2_INFO } =
        sparse("hipsparseDestroyBsrsv2Info");

    BSRSV2_BUFFER_SIZE: hipsparseXbsrsv2_bufferSize {
        handle: Object = HANDLE, dirA: Direction = DIRECTION, transA: Operation = OP_A, mb: usize = MB,
        nnzb: usize = A.nnz, descrA: Object = A.descr, bsrSortedValA: Pointer = A.values,
        bsrSortedRowPtrA: Pointer = A.offsets, bsrSortedColIndA: Pointer = A.columns, blockDim: usize = BLOCK_DIM,
        info: Object = BSRSV2_INFO, pBufferSizeInBytes: Pointer = BUFFER_SIZE_INT,
    } = sparse("hipsparse?bsrsv2_bufferSize");

    BSRSV2_ANALYSIS: hipsparseXbsrsv2_analysis {
        handle: Object = HANDLE, dirA: Direction = DIRECTION, transA: Operation = OP_A, mb: usize = MB,
        nnzb: usize = A.nnz, descrA: Object = A.descr, bsrSortedValA: Pointer = A.values,
        bsrSortedRowPtrA: Pointer = A.offsets, bsrSortedColIndA: Pointer = A.columns, blockDim: usize = BLOCK_DIM,
        info: Object = BSRSV2_INFO, policy: SolvePolicy = POLICY, pBuffer: Pointer = BUFFER,
    } = sparse("hipsparse?bsrsv2_analysis");

    BSRSV2_SOLVE: hipsparseXbsrsv2_solve {
        handle: Object = HANDLE, dirA: Direction = DIRECTION, transA: Operation = OP_A, mb: usize = MB,
        nnzb: usize = A.nnz, alpha: Pointer = ALPHA, descrA: Object = A.descr, bsrSortedValA: Pointer = A.values,
        bsrSortedRowPtrA: Pointer = A.offsets, bsrSortedColIndA: Pointer = A.columns, blockDim: usize = BLOCK_DIM,
        info: Object = BSRSV2_INFO, f: Pointer = X, x: Pointer = Y, policy: SolvePolicy = POLICY,
        pBuffer: Pointer = BUFFER,
    } = sparse("hipsparse?bsrsv2_solve");

    BSRSV2_ZERO_PIVOT: hipsparseXbsrsv2_zeroPivot {
        handle: Object = HANDLE, info: Object = BSRSV2_INFO, position: Pointer = POSITION,
    } = sparse("hipsparseXbsrsv2_zeroPivot");
}
