//! hipSPARSE's index conversions, sorts and pruning.

use super::typed::{DENSE_A, info};
use super::{A, BASE, BUFFER, BUFFER_SIZE, C, Compressed, HANDLE, M, N, NNZ_TOTAL, ROW_INDICES, sparse};
use crate::api::call::{Created, Object, Pointer};
use crate::api::function::REAL_FLOATS;
use crate::api::param::{BadArgument, Element, Kind, Param};
use crate::api::table::functions;
use crate::data::options::Base;
use crate::data::scalar::Value;

pub const PERMUTATION: Param = Param::pointer("P", Element::Int);
pub const NNZ_PER_ROW: Param = Param::pointer("nnzPerRow", Element::Int);
pub const TOLERANCE: Param = Param::new("tol", Kind::Value(Element::Data)).rejecting(&[BadArgument::Number(-1.0)]);
pub const THRESHOLD: Param = Param::pointer("threshold", Element::Data);
pub const PERCENTAGE: Param = Param::new("percentage", Kind::Value(Element::Data))
    .rejecting(&[BadArgument::Number(-1.0), BadArgument::Number(101.0)]);
const PRUNE_INFO: Param = info("pruneInfo_t");
const CSRU2CSR_INFO: Param = info("csru2csrInfo_t");

/// cuSPARSE's percentage, which is a `float` even in its double-precision functions.
const FLOAT_PERCENTAGE: Param = PERCENTAGE.of_kind(Kind::Value(Element::Float));
/// The result in a workspace query. Its size is not known yet, so its values and columns may be null.
const UNSIZED_C: Compressed = Compressed {
    values: C.values.unchecked(),
    columns: C.columns.unchecked(),
    ..C
};

functions! {
    COO2CSR: hipsparseXcoo2csr {
        handle: Object = HANDLE, cooRowInd: Pointer = ROW_INDICES, nnz: usize = A.nnz, m: usize = M,
        csrRowPtr: Pointer = A.offsets, idxBase: Base = BASE,
    } = sparse("hipsparseXcoo2csr");

    CSR2COO: hipsparseXcsr2coo {
        handle: Object = HANDLE, csrRowPtr: Pointer = A.offsets, nnz: usize = A.nnz, m: usize = M,
        cooRowInd: Pointer = ROW_INDICES, idxBase: Base = BASE,
    } = sparse("hipsparseXcsr2coo");

    IDENTITY: hipsparseCreateIdentityPermutation { handle: Object = HANDLE, n: usize = N, p: Pointer = PERMUTATION } =
        sparse("hipsparseCreateIdentityPermutation");

    CSRSORT_BUFFER_SIZE: hipsparseXcsrsort_bufferSizeExt {
        handle: Object = HANDLE, m: usize = M, n: usize = N, nnz: usize = A.nnz, csrRowPtr: Pointer = A.offsets,
        csrColInd: Pointer = A.columns, pBufferSizeInBytes: Pointer = BUFFER_SIZE,
    } = sparse("hipsparseXcsrsort_bufferSizeExt");

    CSRSORT: hipsparseXcsrsort {
        handle: Object = HANDLE, m: usize = M, n: usize = N, nnz: usize = A.nnz, descrA: Object = A.descr,
        csrRowPtr: Pointer = A.offsets, csrColInd: Pointer = A.columns, P: Pointer = PERMUTATION.unchecked(),
        pBuffer: Pointer = BUFFER,
    } = sparse("hipsparseXcsrsort");

    CSCSORT_BUFFER_SIZE: hipsparseXcscsort_bufferSizeExt {
        handle: Object = HANDLE, m: usize = M, n: usize = N, nnz: usize = A.nnz, cscColPtr: Pointer = A.offsets,
        cscRowInd: Pointer = A.columns, pBufferSizeInBytes: Pointer = BUFFER_SIZE,
    } = sparse("hipsparseXcscsort_bufferSizeExt");

    CSCSORT: hipsparseXcscsort {
        handle: Object = HANDLE, m: usize = M, n: usize = N, nnz: usize = A.nnz, descrA: Object = A.descr,
        cscColPtr: Pointer = A.offsets, cscRowInd: Pointer = A.columns, P: Pointer = PERMUTATION.unchecked(),
        pBuffer: Pointer = BUFFER,
    } = sparse("hipsparseXcscsort");

    COOSORT_BUFFER_SIZE: hipsparseXcoosort_bufferSizeExt {
        handle: Object = HANDLE, m: usize = M, n: usize = N, nnz: usize = A.nnz, cooRows: Pointer = ROW_INDICES,
        cooCols: Pointer = A.columns, pBufferSizeInBytes: Pointer = BUFFER_SIZE,
    } = sparse("hipsparseXcoosort_bufferSizeExt");

    COOSORT_BY_ROW: hipsparseXcoosortByRow {
        handle: Object = HANDLE, m: usize = M, n: usize = N, nnz: usize = A.nnz, cooRows: Pointer = ROW_INDICES,
        cooCols: Pointer = A.columns, P: Pointer = PERMUTATION.unchecked(), pBuffer: Pointer = BUFFER,
    } = sparse("hipsparseXcoosortByRow");

    COOSORT_BY_COLUMN: hipsparseXcoosortByColumn(hipsparseXcoosortByRow) = sparse("hipsparseXcoosortByColumn");

    CREATE_CSRU2CSR_INFO: hipsparseCreateCsru2csrInfo { info: Created = CSRU2CSR_INFO.created() } =
        sparse("hipsparseCreateCsru2csrInfo").destroyed_by(&DESTROY_CSRU2CSR_INFO);

    DESTROY_CSRU2CSR_INFO: hipsparseDestroyCsru2csrInfo { info: Object = CSRU2CSR_INFO } =
        sparse("hipsparseDestroyCsru2csrInfo");

    CSRU2CSR_BUFFER_SIZE: hipsparseXcsru2csr_bufferSizeExt {
        handle: Object = HANDLE, m: usize = M, n: usize = N, nnz: usize = A.nnz, csrVal: Pointer = A.values,
        csrRowPtr: Pointer = A.offsets, csrColInd: Pointer = A.columns, info: Object = CSRU2CSR_INFO,
        pBufferSizeInBytes: Pointer = BUFFER_SIZE,
    } = sparse("hipsparse?csru2csr_bufferSizeExt");

    CSRU2CSR: hipsparseXcsru2csr {
        handle: Object = HANDLE, m: usize = M, n: usize = N, nnz: usize = A.nnz, descrA: Object = A.descr,
        csrVal: Pointer = A.values, csrRowPtr: Pointer = A.offsets, csrColInd: Pointer = A.columns,
        info: Object = CSRU2CSR_INFO, pBuffer: Pointer = BUFFER,
    } = sparse("hipsparse?csru2csr");

    CSR2CSRU: hipsparseXcsr2csru(hipsparseXcsru2csr) = sparse("hipsparse?csr2csru");

    NNZ_COMPRESS: hipsparseXnnz_compress {
        handle: Object = HANDLE, m: usize = M, descrA: Object = A.descr, csrValA: Pointer = A.values.unchecked(),
        csrRowPtrA: Pointer = A.offsets, nnzPerRow: Pointer = NNZ_PER_ROW, nnzC: Pointer = NNZ_TOTAL,
        tol: Value = TOLERANCE,
    } = sparse("hipsparse?nnz_compress");

    CSR2CSR_COMPRESS: hipsparseXcsr2csr_compress {
        handle: Object = HANDLE, m: usize = M, n: usize = N, descrA: Object = A.descr, csrValA: Pointer = A.values,
        csrColIndA: Pointer = A.columns, csrRowPtrA: Pointer = A.offsets, nnzA: usize = A.nnz,
        nnzPerRow: Pointer = NNZ_PER_ROW, csrValC: Pointer = C.values, csrColIndC: Pointer = C.columns,
        csrRowPtrC: Pointer = C.offsets, tol: Value = TOLERANCE,
    } = sparse("hipsparse?csr2csr_compress");

    PRUNE_CSR_BUFFER_SIZE: hipsparseXpruneCsr2csr_bufferSizeExt {
        handle: Object = HANDLE, m: usize = M, n: usize = N, nnzA: usize = A.nnz, descrA: Object = A.descr,
        csrValA: Pointer = A.values, csrRowPtrA: Pointer = A.offsets, csrColIndA: Pointer = A.columns,
        threshold: Pointer = THRESHOLD, descrC: Object = C.descr, csrValC: Pointer = UNSIZED_C.values,
        csrRowPtrC: Pointer = C.offsets, csrColIndC: Pointer = UNSIZED_C.columns,
        pBufferSizeInBytes: Pointer = BUFFER_SIZE,
    } = sparse("hipsparse?pruneCsr2csr_bufferSizeExt").types(REAL_FLOATS);

    PRUNE_CSR_NNZ: hipsparseXpruneCsr2csrNnz {
        handle: Object = HANDLE, m: usize = M, n: usize = N, nnzA: usize = A.nnz, descrA: Object = A.descr,
        csrValA: Pointer = A.values, csrRowPtrA: Pointer = A.offsets, csrColIndA: Pointer = A.columns,
        threshold: Pointer = THRESHOLD, descrC: Object = C.descr, csrRowPtrC: Pointer = C.offsets,
        nnzTotalDevHostPtr: Pointer = NNZ_TOTAL, buffer: Pointer = BUFFER.unchecked(),
    } = sparse("hipsparse?pruneCsr2csrNnz").types(REAL_FLOATS);

    PRUNE_CSR: hipsparseXpruneCsr2csr {
        handle: Object = HANDLE, m: usize = M, n: usize = N, nnzA: usize = A.nnz, descrA: Object = A.descr,
        csrValA: Pointer = A.values, csrRowPtrA: Pointer = A.offsets, csrColIndA: Pointer = A.columns,
        threshold: Pointer = THRESHOLD, descrC: Object = C.descr, csrValC: Pointer = C.values,
        csrRowPtrC: Pointer = C.offsets, csrColIndC: Pointer = C.columns, buffer: Pointer = BUFFER.unchecked(),
    } = sparse("hipsparse?pruneCsr2csr").types(REAL_FLOATS);

    CREATE_PRUNE_INFO: hipsparseCreatePruneInfo { info: Created = PRUNE_INFO.created() } =
        sparse("hipsparseCreatePruneInfo").destroyed_by(&DESTROY_PRUNE_INFO);

    DESTROY_PRUNE_INFO: hipsparseDestroyPruneInfo { info: Object = PRUNE_INFO } = sparse("hipsparseDestroyPruneInfo");

    PRUNE_CSR_BY_PERCENTAGE_BUFFER_SIZE: hipsparseXpruneCsr2csrByPercentage_bufferSizeExt {
        handle: Object = HANDLE, m: usize = M, n: usize = N, nnzA: usize = A.nnz, descrA: Object = A.descr,
        csrValA: Pointer = A.values, csrRowPtrA: Pointer = A.offsets, csrColIndA: Pointer = A.columns,
        percentage: Value = PERCENTAGE, descrC: Object = UNSIZED_C.descr, csrValC: Pointer = UNSIZED_C.values,
        csrRowPtrC: Pointer = UNSIZED_C.offsets, csrColIndC: Pointer = UNSIZED_C.columns, info: Object = PRUNE_INFO,
        pBufferSizeInBytes: Pointer = BUFFER_SIZE,
    } = sparse("hipsparse?pruneCsr2csrByPercentage_bufferSizeExt").nvidia_kinds(&[FLOAT_PERCENTAGE]).types(REAL_FLOATS);

    PRUNE_CSR_BY_PERCENTAGE_NNZ: hipsparseXpruneCsr2csrNnzByPercentage {
        handle: Object = HANDLE, m: usize = M, n: usize = N, nnzA: usize = A.nnz, descrA: Object = A.descr,
        csrValA: Pointer = A.values, csrRowPtrA: Pointer = A.offsets, csrColIndA: Pointer = A.columns,
        percentage: Value = PERCENTAGE, descrC: Object = C.descr, csrRowPtrC: Pointer = C.offsets,
        nnzTotalDevHostPtr: Pointer = NNZ_TOTAL, info: Object = PRUNE_INFO, buffer: Pointer = BUFFER,
    } = sparse("hipsparse?pruneCsr2csrNnzByPercentage").nvidia_kinds(&[FLOAT_PERCENTAGE]).types(REAL_FLOATS);

    PRUNE_CSR_BY_PERCENTAGE: hipsparseXpruneCsr2csrByPercentage {
        handle: Object = HANDLE, m: usize = M, n: usize = N, nnzA: usize = A.nnz, descrA: Object = A.descr,
        csrValA: Pointer = A.values, csrRowPtrA: Pointer = A.offsets, csrColIndA: Pointer = A.columns,
        percentage: Value = PERCENTAGE, descrC: Object = C.descr, csrValC: Pointer = C.values,
        csrRowPtrC: Pointer = C.offsets, csrColIndC: Pointer = C.columns, info: Object = PRUNE_INFO,
        buffer: Pointer = BUFFER,
    } = sparse("hipsparse?pruneCsr2csrByPercentage").nvidia_kinds(&[FLOAT_PERCENTAGE]).types(REAL_FLOATS);

    PRUNE_DENSE_BUFFER_SIZE: hipsparseXpruneDense2csr_bufferSizeExt {
        handle: Object = HANDLE, m: usize = M, n: usize = N, A: Pointer = DENSE_A.values, lda: usize = DENSE_A.leading,
        threshold: Pointer = THRESHOLD, descr: Object = C.descr, csrVal: Pointer = UNSIZED_C.values,
        csrRowPtr: Pointer = C.offsets, csrColInd: Pointer = UNSIZED_C.columns,
        pBufferSizeInBytes: Pointer = BUFFER_SIZE,
    } = sparse("hipsparse?pruneDense2csr_bufferSizeExt").types(REAL_FLOATS);

    PRUNE_DENSE_NNZ: hipsparseXpruneDense2csrNnz {
        handle: Object = HANDLE, m: usize = M, n: usize = N, A: Pointer = DENSE_A.values, lda: usize = DENSE_A.leading,
        threshold: Pointer = THRESHOLD, descr: Object = C.descr, csrRowPtr: Pointer = C.offsets,
        nnzTotalDevHostPtr: Pointer = NNZ_TOTAL, buffer: Pointer = BUFFER.unchecked(),
    } = sparse("hipsparse?pruneDense2csrNnz").types(REAL_FLOATS);

    PRUNE_DENSE: hipsparseXpruneDense2csr {
        handle: Object = HANDLE, m: usize = M, n: usize = N, A: Pointer = DENSE_A.values, lda: usize = DENSE_A.leading,
        threshold: Pointer = THRESHOLD, descr: Object = C.descr, csrVal: Pointer = C.values,
        csrRowPtr: Pointer = C.offsets, csrColInd: Pointer = C.columns, buffer: Pointer = BUFFER.unchecked(),
    } = sparse("hipsparse?pruneDense2csr").types(REAL_FLOATS);

    PRUNE_DENSE_BY_PERCENTAGE_BUFFER_SIZE: hipsparseXpruneDense2csrByPercentage_bufferSizeExt {
        handle: Object = HANDLE, m: usize = M, n: usize = N, A: Pointer = DENSE_A.values, lda: usize = DENSE_A.leading,
        percentage: Value = PERCENTAGE, descr: Object = UNSIZED_C.descr, csrVal: Pointer = UNSIZED_C.values,
        csrRowPtr: Pointer = UNSIZED_C.offsets, csrColInd: Pointer = UNSIZED_C.columns, info: Object = PRUNE_INFO,
        pBufferSizeInBytes: Pointer = BUFFER_SIZE,
    } = sparse("hipsparse?pruneDense2csrByPercentage_bufferSizeExt").nvidia_kinds(&[FLOAT_PERCENTAGE])
        .types(REAL_FLOATS);

    PRUNE_DENSE_BY_PERCENTAGE_NNZ: hipsparseXpruneDense2csrNnzByPercentage {
        handle: Object = HANDLE, m: usize = M, n: usize = N, A: Pointer = DENSE_A.values, lda: usize = DENSE_A.leading,
        percentage: Value = PERCENTAGE, descr: Object = C.descr, csrRowPtr: Pointer = C.offsets,
        nnzTotalDevHostPtr: Pointer = NNZ_TOTAL, info: Object = PRUNE_INFO, buffer: Pointer = BUFFER,
    } = sparse("hipsparse?pruneDense2csrNnzByPercentage").nvidia_kinds(&[FLOAT_PERCENTAGE]).types(REAL_FLOATS);

    PRUNE_DENSE_BY_PERCENTAGE: hipsparseXpruneDense2csrByPercentage {
        handle: Object = HANDLE, m: usize = M, n: usize = N, A: Pointer = DENSE_A.values, lda: usize = DENSE_A.leading,
        percentage: Value = PERCENTAGE, descr: Object = C.descr, csrVal: Pointer = C.values,
        csrRowPtr: Pointer = C.offsets, csrColInd: Pointer = C.columns, info: Object = PRUNE_INFO,
        buffer: Pointer = BUFFER,
    } = sparse("hipsparse?pruneDense2csrByPercentage").nvidia_kinds(&[FLOAT_PERCENTAGE]).types(REAL_FLOATS);
}
