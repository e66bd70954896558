//! hipSPARSE's generic API: operations on descriptors.

use super::*;
use crate::device::param::{Choices, Member};

pub fn all() -> impl Iterator<Item = &'static Function> {
    [descriptors::ALL, ALL].into_iter().flatten().copied()
}

const SPMV_ALGORITHMS: Choices = Choices::new(
    ["hipsparseSpMVAlg_t", "HIPSPARSE_SPMV_"],
    ["cusparseSpMVAlg_t", "CUSPARSE_SPMV_"],
    &[
        Member::same("ALG_DEFAULT", 0),
        Member::same("COO_ALG1", 1),
        Member::same("CSR_ALG1", 2),
        Member::same("CSR_ALG2", 3),
        Member::same("COO_ALG2", 4),
    ],
);
const SPMM_ALGORITHMS: Choices = Choices::new(
    ["hipsparseSpMMAlg_t", "HIPSPARSE_SPMM_"],
    ["cusparseSpMMAlg_t", "CUSPARSE_SPMM_"],
    &[
        Member::same("ALG_DEFAULT", 0),
        Member::same("COO_ALG1", 1),
        Member::same("COO_ALG2", 2),
        Member::same("COO_ALG3", 3),
        Member::same("CSR_ALG1", 4),
        Member::same("COO_ALG4", 5),
        Member::same("CSR_ALG2", 6),
        Member::same("CSR_ALG3", 12),
        Member::same("BLOCKED_ELL_ALG1", 13),
    ],
);

pub const MAT_A: Param = Param::object("matA", "hipsparseSpMatDescr_t");
pub const VEC_X: Param = Param::object("vecX", "hipsparseDnVecDescr_t");
pub const VEC_Y: Param = Param::object("vecY", "hipsparseDnVecDescr_t");
pub const DENSE_B: Param = Param::object("matB", "hipsparseDnMatDescr_t");
pub const DENSE_C: Param = Param::object("matC", "hipsparseDnMatDescr_t");
pub const COMPUTE_TYPE: Param = Param::choice("computeType", &DATA_TYPES);
pub const SPMV_ALG: Param = Param::choice("alg", &SPMV_ALGORITHMS);
pub const SPMM_ALG: Param = Param::choice("alg", &SPMM_ALGORITHMS);

const ANY_ALPHA: Param = ALPHA.of_kind(Kind::Pointer(Element::Void));
const ANY_BETA: Param = BETA.of_kind(Kind::Pointer(Element::Void));
/// A call that needs no workspace accepts a null one.
const ANY_BUFFER: Param = BUFFER.unchecked();

const fn spmv(last: Param) -> [Param; 10] {
    [HANDLE, OP_A, ANY_ALPHA, MAT_A, VEC_X, ANY_BETA, VEC_Y, COMPUTE_TYPE, SPMV_ALG, last]
}

const fn spmm(last: Param) -> [Param; 11] {
    [HANDLE, OP_A, OP_B, ANY_ALPHA, MAT_A, DENSE_B, ANY_BETA, DENSE_C, COMPUTE_TYPE, SPMM_ALG, last]
}

functions! {
    SPMV_BUFFER_SIZE = sparse("hipsparseSpMV_bufferSize", &spmv(BUFFER_SIZE));
    SPMV_PREPROCESS = sparse("hipsparseSpMV_preprocess", &spmv(ANY_BUFFER));
    SPMV = sparse("hipsparseSpMV", &spmv(ANY_BUFFER));

    SPMM_BUFFER_SIZE = sparse("hipsparseSpMM_bufferSize", &spmm(BUFFER_SIZE));
    SPMM_PREPROCESS = sparse("hipsparseSpMM_preprocess", &spmm(ANY_BUFFER));
    SPMM = sparse("hipsparseSpMM", &spmm(ANY_BUFFER));
}
