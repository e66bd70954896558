//! hipSPARSE's conversions, sorts and pruning.

use super::*;
use crate::device::function::REAL_FLOATS;

pub const PERMUTATION: Param = Param::pointer("P", Element::Int);
pub const NNZ_PER_ROW: Param = Param::pointer("nnzPerRow", Element::Int);
pub const TOLERANCE: Param = Param::new("tol", Kind::Value(Element::Data)).refusing(&[Misuse::Number(-1.0)]);
pub const THRESHOLD: Param = Param::pointer("threshold", Element::Data);
pub const PERCENTAGE: Param =
    Param::new("percentage", Kind::Value(Element::Data)).refusing(&[Misuse::Number(-1.0), Misuse::Number(101.0)]);
pub const PRUNE_INFO: Param = Param::object("info", "pruneInfo_t");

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

functions! {
    COO2CSR = sparse("hipsparseXcoo2csr", &[HANDLE, ROW_INDICES, A.nnz, M, A.offsets, BASE]);
    IDENTITY = sparse("hipsparseCreateIdentityPermutation", &[HANDLE, N, PERMUTATION]);

    CSRSORT_BUFFER_SIZE = sparse("hipsparseXcsrsort_bufferSizeExt", &[HANDLE, M, N, A.nnz, A.offsets, A.columns, BUFFER_SIZE]);
    CSRSORT = sparse("hipsparseXcsrsort",
        &[HANDLE, M, N, A.nnz, A.descr, A.offsets, A.columns, PERMUTATION.unchecked(), BUFFER]);

    NNZ_COMPRESS = sparse("hipsparse?nnz_compress", &[HANDLE, M, A.descr, A.values.unchecked(), A.offsets,
        NNZ_PER_ROW, NNZ_TOTAL, TOLERANCE]);
    CSR2CSR_COMPRESS = sparse("hipsparse?csr2csr_compress",
        &[HANDLE, M, N, A.descr, A.values, A.columns, A.offsets, A.nnz, NNZ_PER_ROW, C.values, C.columns, C.offsets, TOLERANCE]);

    PRUNE_CSR_BUFFER_SIZE = sparse("hipsparse?pruneCsr2csr_bufferSizeExt", &[HANDLE, M, N, A.nnz, A.descr, A.values, A.offsets,
        A.columns, THRESHOLD, C.descr, FUTURE_C.values, C.offsets, FUTURE_C.columns, BUFFER_SIZE]).types(REAL_FLOATS);
    PRUNE_CSR_NNZ = sparse("hipsparse?pruneCsr2csrNnz", &[HANDLE, M, N, A.nnz, A.descr, A.values, A.offsets,
        A.columns, THRESHOLD, C.descr, C.offsets, NNZ_TOTAL, BUFFER.unchecked()]).types(REAL_FLOATS);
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
}
