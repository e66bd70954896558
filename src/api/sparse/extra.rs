//! hipSPARSE's sums and products of two sparse matrices.

use super::typed::{B, D, K, info};
use super::{A, ALPHA, BETA, BUFFER, BUFFER_SIZE, C, HANDLE, M, N, NNZ_TOTAL, OP_A, OP_B, sparse};
use crate::api::call::{Created, Object, Pointer};
use crate::api::param::Param;
use crate::api::table::functions;
use crate::data::options::Operation;

const CSRGEMM2_INFO: Param = info("csrgemm2Info_t");

functions! {
    // csrgeam is csrgeam2 without the workspace.
    CSRGEAM_NNZ: hipsparseXcsrgeamNnz {
        handle: Object = HANDLE, m: usize = M, n: usize = N, descrA: Object = A.descr, nnzA: usize = A.nnz,
        csrRowPtrA: Pointer = A.offsets, csrColIndA: Pointer = A.columns, descrB: Object = B.descr, nnzB: usize = B.nnz,
        csrRowPtrB: Pointer = B.offsets, csrColIndB: Pointer = B.columns, descrC: Object = C.descr,
        csrRowPtrC: Pointer = C.offsets, nnzTotalDevHostPtr: Pointer = NNZ_TOTAL,
    } = sparse("hipsparseXcsrgeamNnz");

    CSRGEAM: hipsparseXcsrgeam {
        handle: Object = HANDLE, m: usize = M, n: usize = N, alpha: Pointer = ALPHA, descrA: Object = A.descr,
        nnzA: usize = A.nnz, csrValA: Pointer = A.values, csrRowPtrA: Pointer = A.offsets,
        csrColIndA: Pointer = A.columns, beta: Pointer = BETA, descrB: Object = B.descr, nnzB: usize = B.nnz,
        csrValB: Pointer = B.values, csrRowPtrB: Pointer = B.offsets, csrColIndB: Pointer = B.columns,
        descrC: Object = C.descr, csrValC: Pointer = C.values, csrRowPtrC: Pointer = C.offsets,
        csrColIndC: Pointer = C.columns,
    } = sparse("hipsparse?csrgeam");

    CSRGEAM2_BUFFER_SIZE: hipsparseXcsrgeam2_bufferSizeExt {
        handle: Object = HANDLE.unchecked(), m: usize = M.unchecked(), n: usize = N.unchecked(),
        alpha: Pointer = ALPHA.unchecked(), descrA: Object = A.descr.unchecked(), nnzA: usize = A.nnz.unchecked(),
        csrSortedValA: Pointer = A.values.unchecked(), csrSortedRowPtrA: Pointer = A.offsets.unchecked(),
        csrSortedColIndA: Pointer = A.columns.unchecked(), beta: Pointer = BETA.unchecked(),
        descrB: Object = B.descr.unchecked(), nnzB: usize = B.nnz.unchecked(),
        csrSortedValB: Pointer = B.values.unchecked(), csrSortedRowPtrB: Pointer = B.offsets.unchecked(),
        csrSortedColIndB: Pointer = B.columns.unchecked(), descrC: Object = C.descr.unchecked(),
        csrSortedValC: Pointer = C.values.unchecked(), csrSortedRowPtrC: Pointer = C.offsets.unchecked(),
        csrSortedColIndC: Pointer = C.columns.unchecked(), pBufferSizeInBytes: Pointer = BUFFER_SIZE.unchecked(),
    } = sparse("hipsparse?csrgeam2_bufferSizeExt");

    CSRGEAM2_NNZ: hipsparseXcsrgeam2Nnz {
        handle: Object = HANDLE, m: usize = M, n: usize = N, descrA: Object = A.descr, nnzA: usize = A.nnz,
        csrSortedRowPtrA: Pointer = A.offsets, csrSortedColIndA: Pointer = A.columns, descrB: Object = B.descr,
        nnzB: usize = B.nnz, csrSortedRowPtrB: Pointer = B.offsets, csrSortedColIndB: Pointer = B.columns,
        descrC: Object = C.descr, csrSortedRowPtrC: Pointer = C.offsets, nnzTotalDevHostPtr: Pointer = NNZ_TOTAL,
        workspace: Pointer = BUFFER.unchecked(),
    } = sparse("hipsparseXcsrgeam2Nnz");

    CSRGEAM2: hipsparseXcsrgeam2 {
        handle: Object = HANDLE, m: usize = M, n: usize = N, alpha: Pointer = ALPHA, descrA: Object = A.descr,
        nnzA: usize = A.nnz, csrSortedValA: Pointer = A.values, csrSortedRowPtrA: Pointer = A.offsets,
        csrSortedColIndA: Pointer = A.columns, beta: Pointer = BETA, descrB: Object = B.descr, nnzB: usize = B.nnz,
        csrSortedValB: Pointer = B.values, csrSortedRowPtrB: Pointer = B.offsets, csrSortedColIndB: Pointer = B.columns,
        descrC: Object = C.descr, csrSortedValC: Pointer = C.values, csrSortedRowPtrC: Pointer = C.offsets,
        csrSortedColIndC: Pointer = C.columns, pBuffer: Pointer = BUFFER.unchecked(),
    } = sparse("hipsparse?csrgeam2");

    CSRGEMM_NNZ: hipsparseXcsrgemmNnz {
        handle: Object = HANDLE, transA: Operation = OP_A, transB: Operation = OP_B, m: usize = M, n: usize = N,
        k: usize = K, descrA: Object = A.descr, nnzA: usize = A.nnz, csrRowPtrA: Pointer = A.offsets,
        csrColIndA: Pointer = A.columns, descrB: Object = B.descr, nnzB: usize = B.nnz, csrRowPtrB: Pointer = B.offsets,
        csrColIndB: Pointer = B.columns, descrC: Object = C.descr, csrRowPtrC: Pointer = C.offsets,
        nnzTotalDevHostPtr: Pointer = NNZ_TOTAL,
    } = sparse("hipsparseXcsrgemmNnz");

    CSRGEMM: hipsparseXcsrgemm {
        handle: Object = HANDLE, transA: Operation = OP_A, transB: Operation = OP_B, m: usize = M, n: usize = N,
        k: usize = K, descrA: Object = A.descr, nnzA: usize = A.nnz, csrValA: Pointer = A.values,
        csrRowPtrA: Pointer = A.offsets, csrColIndA: Pointer = A.columns, descrB: Object = B.descr, nnzB: usize = B.nnz,
        csrValB: Pointer = B.values, csrRowPtrB: Pointer = B.offsets, csrColIndB: Pointer = B.columns,
        descrC: Object = C.descr, csrValC: Pointer = C.values, csrRowPtrC: Pointer = C.offsets,
        csrColIndC: Pointer = C.columns,
    } = sparse("hipsparse?csrgemm");

    // In csrgemm2, a null alpha or beta omits that term.
    CREATE_CSRGEMM2_INFO: hipsparseCreateCsrgemm2Info { info: Created = CSRGEMM2_INFO.created() } =
        sparse("hipsparseCreateCsrgemm2Info").destroyed_by(&DESTROY_CSRGEMM2_INFO);

    DESTROY_CSRGEMM2_INFO: hipsparseDestroyCsrgemm2Info { info: Object = CSRGEMM2_INFO } =
        sparse("hipsparseDestroyCsrgemm2Info");

    CSRGEMM2_BUFFER_SIZE: hipsparseXcsrgemm2_bufferSizeExt {
        handle: Object = HANDLE, m: usize = M, n: usize = N, k: usize = K, alpha: Pointer = ALPHA.unchecked(),
        descrA: Object = A.descr, nnzA: usize = A.nnz, csrRowPtrA: Pointer = A.offsets, csrColIndA: Pointer = A.columns,
        descrB: Object = B.descr, nnzB: usize = B.nnz, csrRowPtrB: Pointer = B.offsets, csrColIndB: Pointer = B.columns,
        beta: Pointer = BETA.unchecked(), descrD: Object = D.descr, nnzD: usize = D.nnz,
        csrRowPtrD: Pointer = D.offsets, csrColIndD: Pointer = D.columns, info: Object = CSRGEMM2_INFO,
        pBufferSizeInBytes: Pointer = BUFFER_SIZE,
    } = sparse("hipsparse?csrgemm2_bufferSizeExt");

    CSRGEMM2_NNZ: hipsparseXcsrgemm2Nnz {
        handle: Object = HANDLE, m: usize = M, n: usize = N, k: usize = K, descrA: Object = A.descr,
        nnzA: usize = A.nnz, csrRowPtrA: Pointer = A.offsets, csrColIndA: Pointer = A.columns, descrB: Object = B.descr,
        nnzB: usize = B.nnz, csrRowPtrB: Pointer = B.offsets, csrColIndB: Pointer = B.columns, descrD: Object = D.descr,
        nnzD: usize = D.nnz, csrRowPtrD: Pointer = D.offsets, csrColIndD: Pointer = D.columns, descrC: Object = C.descr,
        csrRowPtrC: Pointer = C.offsets, nnzTotalDevHostPtr: Pointer = NNZ_TOTAL, info: Object = CSRGEMM2_INFO,
        pBuffer: Pointer = BUFFER,
    } = sparse("hipsparseXcsrgemm2Nnz");

    CSRGEMM2: hipsparseXcsrgemm2 {
        handle: Object = HANDLE, m: usize = M, n: usize = N, k: usize = K, alpha: Pointer = ALPHA.unchecked(),
        descrA: Object = A.descr, nnzA: usize = A.nnz, csrValA: Pointer = A.values, csrRowPtrA: Pointer = A.offsets,
        csrColIndA: Pointer = A.columns, descrB: Object = B.descr, nnzB: usize = B.nnz, csrValB: Pointer = B.values,
        csrRowPtrB: Pointer = B.offsets, csrColIndB: Pointer = B.columns, beta: Pointer = BETA.unchecked(),
        descrD: Object = D.descr, nnzD: usize = D.nnz, csrValD: Pointer = D.values, csrRowPtrD: Pointer = D.offsets,
        csrColIndD: Pointer = D.columns, descrC: Object = C.descr, csrValC: Pointer = C.values,
        csrRowPtrC: Pointer = C.offsets, csrColIndC: Pointer = C.columns, info: Object = CSRGEMM2_INFO,
        pBuffer: Pointer = BUFFER,
    } = sparse("hipsparse?csrgemm2");
}
