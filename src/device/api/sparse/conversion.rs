//! hipSPARSE's index conversions, sorts and pruning.

use super::typed::*;
use super::*;
use crate::device::function::REAL_FLOATS;

pub const PERMUTATION: Param = Param::pointer("P", Element::Int);
pub const NNZ_PER_ROW: Param = Param::pointer("nnzPerRow", Element::Int);
pub const TOLERANCE: Param = Param::new("tol", Kind::Value(Element::Data)).refusing(&[Misuse::Number(-1.0)]);
pub const THRESHOLD: Param = Param::pointer("threshold", Element::Data);
pub const PERCENTAGE: Param =
    Param::new("percentage", Kind::Value(Element::Data)).refusing(&[Misuse::Number(-1.0), Misuse::Number(101.0)]);
const PRUNE_INFO: Param = info("pruneInfo_t");
const CSRU2CSR_INFO: Param = info("csru2csrInfo_t");

/// cuSPARSE takes a `float` even in its double-precision functions.
const FLOAT_PERCENTAGE: Param = PERCENTAGE.of_kind(Kind::Value(Element::Float));
/// The size of the result is not known yet when the workspace is asked for.
const FUTURE_C: Compressed = Compressed { values: C.values.unchecked(), columns: C.columns.unchecked(), ..C };

const fn by_percentage(percentage: Param, c: Compressed, last: Param) -> [Param; 15] {
    let Compressed { descr, nnz, values, offsets, columns } = A;
    [
        HANDLE, M, N, nnz, descr, values, offsets, columns, percentage, c.descr, c.values, c.offsets, c.columns,
        PRUNE_INFO, last,
    ]
}

const fn nnz_by_percentage(percentage: Param) -> [Param; 14] {
    [
        HANDLE, M, N, A.nnz, A.descr, A.values, A.offsets, A.columns, percentage, C.descr, C.offsets, NNZ_TOTAL,
        PRUNE_INFO, BUFFER,
    ]
}

const fn dense_by_percentage(percentage: Param, c: Compressed, last: Param) -> [Param; 12] {
    [HANDLE, M, N, FULL_A.values, FULL_A.leading, percentage, c.descr, c.values, c.offsets, c.columns, PRUNE_INFO, last]
}

const fn dense_nnz_by_percentage(percentage: Param) -> [Param; 11] {
    [HANDLE, M, N, FULL_A.values, FULL_A.leading, percentage, C.descr, C.offsets, NNZ_TOTAL, PRUNE_INFO, BUFFER]
}

const SORT_QUERY: &[Param] = &[HANDLE, M, N, A.nnz, A.offsets, A.columns, BUFFER_SIZE];
const SORT: &[Param] = &[HANDLE, M, N, A.nnz, A.descr, A.offsets, A.columns, PERMUTATION.unchecked(), BUFFER];
const COO_SORT: &[Param] = &[HANDLE, M, N, A.nnz, ROW_INDICES, A.columns, PERMUTATION.unchecked(), BUFFER];
const SORT_WITH_VALUES: &[Param] =
    &[HANDLE, M, N, A.nnz, A.descr, A.values, A.offsets, A.columns, CSRU2CSR_INFO, BUFFER];

functions! {
    COO2CSR = sparse("hipsparseXcoo2csr", &[HANDLE, ROW_INDICES, A.nnz, M, A.offsets, BASE]);
    CSR2COO = sparse("hipsparseXcsr2coo", &[HANDLE, A.offsets, A.nnz, M, ROW_INDICES, BASE]);
    IDENTITY = sparse("hipsparseCreateIdentityPermutation", &[HANDLE, N, PERMUTATION]);

    CSRSORT_BUFFER_SIZE = sparse("hipsparseXcsrsort_bufferSizeExt", SORT_QUERY);
    CSRSORT = sparse("hipsparseXcsrsort", SORT);
    CSCSORT_BUFFER_SIZE = sparse("hipsparseXcscsort_bufferSizeExt", SORT_QUERY);
    CSCSORT = sparse("hipsparseXcscsort", SORT);
    COOSORT_BUFFER_SIZE =
        sparse("hipsparseXcoosort_bufferSizeExt", &[HANDLE, M, N, A.nnz, ROW_INDICES, A.columns, BUFFER_SIZE]);
    COOSORT_BY_ROW = sparse("hipsparseXcoosortByRow", COO_SORT);
    COOSORT_BY_COLUMN = sparse("hipsparseXcoosortByColumn", COO_SORT);

    CREATE_CSRU2CSR_INFO = sparse("hipsparseCreateCsru2csrInfo", &[CSRU2CSR_INFO.created()]);
    DESTROY_CSRU2CSR_INFO = sparse("hipsparseDestroyCsru2csrInfo", &[CSRU2CSR_INFO]);
    CSRU2CSR_BUFFER_SIZE = sparse("hipsparse?csru2csr_bufferSizeExt",
        &[HANDLE, M, N, A.nnz, A.values, A.offsets, A.columns, CSRU2CSR_INFO, BUFFER_SIZE]);
    CSRU2CSR = sparse("hipsparse?csru2csr", SORT_WITH_VALUES);
    CSR2CSRU = sparse("hipsparse?csr2csru", SORT_WITH_VALUES);

    NNZ_COMPRESS = sparse("hipsparse?nnz_compress", &[HANDLE, M, A.descr, A.values.unchecked(), A.offsets,
        NNZ_PER_ROW, NNZ_TOTAL, TOLERANCE]);
    CSR2CSR_COMPRESS = sparse("hipsparse?csr2csr_compress",
        &[HANDLE, M, N, A.descr, A.values, A.columns, A.offsets, A.nnz, NNZ_PER_ROW, C.values, C.columns, C.offsets,
        TOLERANCE]);

    PRUNE_CSR_BUFFER_SIZE =
        sparse("hipsparse?pruneCsr2csr_bufferSizeExt", &[HANDLE, M, N, A.nnz, A.descr, A.values, A.offsets,
        A.columns, THRESHOLD, C.descr, FUTURE_C.values, C.offsets, FUTURE_C.columns, BUFFER_SIZE]).types(REAL_FLOATS);
    PRUNE_CSR_NNZ = sparse("hipsparse?pruneCsr2csrNnz", &[HANDLE, M, N, A.nnz, A.descr, A.values, A.offsets,
        A.columns, THRESHOLD, C.descr, C.offsets, NNZ_TOTAL, BUFFER.unchecked()]).types(REAL_FLOATS)
        ;
    PRUNE_CSR = sparse("hipsparse?pruneCsr2csr", &[HANDLE, M, N, A.nnz, A.descr, A.values, A.offsets,
        A.columns, THRESHOLD, C.descr, C.values, C.offsets, C.columns, BUFFER.unchecked()]).types(REAL_FLOATS);

    CREATE_PRUNE_INFO = sparse("hipsparseCreatePruneInfo", &[PRUNE_INFO.created()]);
    DESTROY_PRUNE_INFO = sparse("hipsparseDestroyPruneInfo", &[PRUNE_INFO]);
    PRUNE_CSR_BY_PERCENTAGE_BUFFER_SIZE =
        sparse("hipsparse?pruneCsr2csrByPercentage_bufferSizeExt", &by_percentage(PERCENTAGE, FUTURE_C, BUFFER_SIZE))
        .nvidia_params(&by_percentage(FLOAT_PERCENTAGE, FUTURE_C, BUFFER_SIZE)).types(REAL_FLOATS);
    PRUNE_CSR_BY_PERCENTAGE_NNZ = sparse("hipsparse?pruneCsr2csrNnzByPercentage", &nnz_by_percentage(PERCENTAGE))
        .nvidia_params(&nnz_by_percentage(FLOAT_PERCENTAGE)).types(REAL_FLOATS);
    PRUNE_CSR_BY_PERCENTAGE = sparse("hipsparse?pruneCsr2csrByPercentage", &by_percentage(PERCENTAGE, C, BUFFER))
        .nvidia_params(&by_percentage(FLOAT_PERCENTAGE, C, BUFFER)).types(REAL_FLOATS);

    PRUNE_DENSE_BUFFER_SIZE = sparse("hipsparse?pruneDense2csr_bufferSizeExt", &[HANDLE, M, N, FULL_A.values,
        FULL_A.leading, THRESHOLD, C.descr, FUTURE_C.values, C.offsets, FUTURE_C.columns, BUFFER_SIZE])
        .types(REAL_FLOATS);
    PRUNE_DENSE_NNZ = sparse("hipsparse?pruneDense2csrNnz", &[HANDLE, M, N, FULL_A.values, FULL_A.leading,
        THRESHOLD, C.descr, C.offsets, NNZ_TOTAL, BUFFER.unchecked()]).types(REAL_FLOATS);
    PRUNE_DENSE = sparse("hipsparse?pruneDense2csr", &[HANDLE, M, N, FULL_A.values, FULL_A.leading,
        THRESHOLD, C.descr, C.values, C.offsets, C.columns, BUFFER.unchecked()]).types(REAL_FLOATS);
    PRUNE_DENSE_BY_PERCENTAGE_BUFFER_SIZE =
        sparse("hipsparse?pruneDense2csrByPercentage_bufferSizeExt", &dense_by_percentage(PERCENTAGE, FUTURE_C,
        BUFFER_SIZE))
        .nvidia_params(&dense_by_percentage(FLOAT_PERCENTAGE, FUTURE_C, BUFFER_SIZE)).types(REAL_FLOATS);
    PRUNE_DENSE_BY_PERCENTAGE_NNZ =
        sparse("hipsparse?pruneDense2csrNnzByPercentage", &dense_nnz_by_percentage(PERCENTAGE))
        .nvidia_params(&dense_nnz_by_percentage(FLOAT_PERCENTAGE)).types(REAL_FLOATS);
    PRUNE_DENSE_BY_PERCENTAGE =
        sparse("hipsparse?pruneDense2csrByPercentage", &dense_by_percentage(PERCENTAGE, C, BUFFER))
        .nvidia_params(&dense_by_percentage(FLOAT_PERCENTAGE, C, BUFFER)).types(REAL_FLOATS);
}
