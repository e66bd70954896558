//! hipSPARSE's generic API: operations on descriptors.

mod algorithms;

pub use algorithms::*;

use super::*;

pub fn all() -> impl Iterator<Item = &'static Function> {
    [descriptors::ALL, ALL].into_iter().flatten().copied()
}

pub const MAT_A: Param = Param::object("matA", "hipsparseSpMatDescr_t");
pub const MAT_B: Param = Param::object("matB", "hipsparseSpMatDescr_t");
pub const MAT_C: Param = Param::object("matC", "hipsparseSpMatDescr_t");
pub const SPARSE_X: Param = Param::object("vecX", "hipsparseSpVecDescr_t");
pub const VEC_X: Param = Param::object("vecX", "hipsparseDnVecDescr_t");
pub const VEC_Y: Param = Param::object("vecY", "hipsparseDnVecDescr_t");
pub const DENSE_A: Param = Param::object("matA", "hipsparseDnMatDescr_t");
pub const DENSE_B: Param = Param::object("matB", "hipsparseDnMatDescr_t");
pub const DENSE_C: Param = Param::object("matC", "hipsparseDnMatDescr_t");
pub const COMPUTE_TYPE: Param = Param::choice("computeType", &DATA_TYPES);

pub const COSINE: Param = Param::pointer("c", Element::Void);
pub const SINE: Param = Param::pointer("s", Element::Void);
pub const RESULT: Param = Param::pointer("result", Element::Void);

pub const SPSV_DESCR: Param = Param::object("spsvDescr", "hipsparseSpSVDescr_t");
pub const SPSM_DESCR: Param = Param::object("spsmDescr", "hipsparseSpSMDescr_t");
pub const SPGEMM_DESCR: Param = Param::object("spgemmDescr", "hipsparseSpGEMMDescr_t");
pub const SPGEAM_DESCR: Param = Param::object("spgeamDescr", "hipsparseSpGEAMDescr_t");

// No function takes these. They keep what a later operand's descriptor rebinds, mostly for the limits to read.
pub const SPARSE_TYPE: Param = Param::choice("sparseType", &DATA_TYPES);
pub const BLOCK_ORDER: Param = Param::choice("blockOrder", &ORDERS);
pub const BASE_OF_A: Param = Param::choice("baseA", &BASES);
pub const BASE_OF_B: Param = Param::choice("baseB", &BASES);
pub const RESULT_OFFSETS: Param = Param::pointer("resultOffsets", Element::Void);

const ANY_ALPHA: Param = ALPHA.of_kind(Kind::Pointer(Element::Void));
const ANY_BETA: Param = BETA.of_kind(Kind::Pointer(Element::Void));
/// A call that needs no workspace accepts a null one.
const ANY_BUFFER: Param = BUFFER.unchecked();

const fn workspace(size: &'static str, buffer: &'static str) -> (Param, Param) {
    (Param::pointer(size, Element::Usize), Param::pointer(buffer, Element::Void).unchecked())
}

/// The size and the address of each workspace of a SpGEMM step. Given null addresses, the step reports the sizes.
pub const SPGEMM_WORKSPACES: [(Param, Param); 3] =
    [(BUFFER_SIZE, ANY_BUFFER), workspace("secondSize", "secondBuffer"), workspace("thirdSize", "thirdBuffer")];

const fn spvv(last: Param) -> [Param; 7] {
    [HANDLE, OP_A, SPARSE_X, VEC_Y, RESULT, COMPUTE_TYPE, last]
}

const fn spmv(last: Param) -> [Param; 10] {
    [HANDLE, OP_A, ANY_ALPHA, MAT_A, VEC_X, ANY_BETA, VEC_Y, COMPUTE_TYPE, SPMV_ALG, last]
}

const fn product([a, b, c]: [Param; 3], algorithm: Param, last: Param) -> [Param; 11] {
    [HANDLE, OP_A, OP_B, ANY_ALPHA, a, b, ANY_BETA, c, COMPUTE_TYPE, algorithm, last]
}

const fn spmm(last: Param) -> [Param; 11] {
    product([MAT_A, DENSE_B, DENSE_C], SPMM_ALG, last)
}

const fn sddmm(last: Param) -> [Param; 11] {
    product([DENSE_A, DENSE_B, MAT_C], SDDMM_ALG, last)
}

const fn spsv(descr: Param, last: Param) -> [Param; 10] {
    [HANDLE, OP_A, ANY_ALPHA, MAT_A, VEC_X, VEC_Y, COMPUTE_TYPE, SPSV_ALG, descr, last]
}

const fn spsm(last: Param) -> [Param; 11] {
    [HANDLE, OP_A, OP_B, ANY_ALPHA, MAT_A, DENSE_B, DENSE_C, COMPUTE_TYPE, SPSM_ALG, SPSM_DESCR, last]
}

const fn spgemm(descr: Param) -> [Param; 13] {
    [
        HANDLE,
        OP_A,
        OP_B,
        ANY_ALPHA,
        MAT_A,
        MAT_B,
        ANY_BETA,
        MAT_C,
        COMPUTE_TYPE,
        SPGEMM_ALG,
        descr,
        BUFFER_SIZE,
        ANY_BUFFER,
    ]
}

const fn spgeam(last: Param) -> [Param; 12] {
    [HANDLE, OP_A, OP_B, ANY_ALPHA, MAT_A, ANY_BETA, MAT_B, MAT_C, COMPUTE_TYPE, SPGEAM_ALG, SPGEAM_DESCR, last]
}

const SPSV_WITH_BUFFER: &[Param] = &spsv(SPSV_DESCR, BUFFER);
const SPSM_WITH_BUFFER: &[Param] = &spsm(ANY_BUFFER);
const SPSM_WITHOUT_BUFFER: &[Param] = SPSM_WITH_BUFFER.split_at(10).0;

const REUSE_WITH_THREE: &[Param] = {
    let [(size, buffer), second, third] = SPGEMM_WORKSPACES;
    &[
        HANDLE,
        OP_A,
        OP_B,
        MAT_A,
        MAT_B,
        MAT_C,
        SPGEMM_ALG,
        SPGEMM_DESCR,
        size,
        buffer,
        second.0,
        second.1,
        third.0,
        third.1,
    ]
};
const REUSE_WITH_ONE: &[Param] = REUSE_WITH_THREE.split_at(10).0;

// hipSPARSE follows a null pointer to a new step descriptor, and accepts the destruction of a null one.
functions! {
    AXPBY = sparse("hipsparseAxpby", &[HANDLE, ANY_ALPHA, SPARSE_X, ANY_BETA, VEC_Y]);
    GATHER = sparse("hipsparseGather", &[HANDLE, VEC_Y, SPARSE_X]);
    SCATTER = sparse("hipsparseScatter", &[HANDLE, SPARSE_X, VEC_Y]);
    ROT = sparse("hipsparseRot", &[HANDLE, COSINE, SINE, SPARSE_X, VEC_Y]);
    SPVV_BUFFER_SIZE = sparse("hipsparseSpVV_bufferSize", &spvv(BUFFER_SIZE));
    SPVV = sparse("hipsparseSpVV", &spvv(BUFFER));

    TO_DENSE_BUFFER_SIZE =
        sparse("hipsparseSparseToDense_bufferSize", &[HANDLE, MAT_A, DENSE_B, TO_DENSE_ALG, BUFFER_SIZE]);
    TO_DENSE = sparse("hipsparseSparseToDense", &[HANDLE, MAT_A, DENSE_B, TO_DENSE_ALG, ANY_BUFFER]);
    TO_SPARSE_BUFFER_SIZE =
        sparse("hipsparseDenseToSparse_bufferSize", &[HANDLE, DENSE_A, MAT_B, TO_SPARSE_ALG, BUFFER_SIZE]);
    TO_SPARSE_ANALYSIS =
        sparse("hipsparseDenseToSparse_analysis", &[HANDLE, DENSE_A, MAT_B, TO_SPARSE_ALG, ANY_BUFFER]);
    TO_SPARSE_CONVERT = sparse("hipsparseDenseToSparse_convert", &[HANDLE, DENSE_A, MAT_B, TO_SPARSE_ALG, ANY_BUFFER]);

    SPMV_BUFFER_SIZE = sparse("hipsparseSpMV_bufferSize", &spmv(BUFFER_SIZE));
    SPMV_PREPROCESS = sparse("hipsparseSpMV_preprocess", &spmv(ANY_BUFFER));
    SPMV = sparse("hipsparseSpMV", &spmv(ANY_BUFFER));

    SPMM_BUFFER_SIZE = sparse("hipsparseSpMM_bufferSize", &spmm(BUFFER_SIZE));
    SPMM_PREPROCESS = sparse("hipsparseSpMM_preprocess", &spmm(ANY_BUFFER));
    SPMM = sparse("hipsparseSpMM", &spmm(ANY_BUFFER));

    SDDMM_BUFFER_SIZE = sparse("hipsparseSDDMM_bufferSize", &sddmm(BUFFER_SIZE));
    SDDMM_PREPROCESS = sparse("hipsparseSDDMM_preprocess", &sddmm(ANY_BUFFER));
    SDDMM = sparse("hipsparseSDDMM", &sddmm(ANY_BUFFER));

    SPSV_CREATE_DESCR = sparse("hipsparseSpSV_createDescr", &[SPSV_DESCR.created().unchecked()]);
    SPSV_DESTROY_DESCR = sparse("hipsparseSpSV_destroyDescr", &[SPSV_DESCR.unchecked()]);
    SPSV_BUFFER_SIZE =
        sparse("hipsparseSpSV_bufferSize", &spsv(SPSV_DESCR.unchecked(), BUFFER_SIZE));
    SPSV_ANALYSIS = sparse("hipsparseSpSV_analysis", SPSV_WITH_BUFFER);
    SPSV_SOLVE = sparse("hipsparseSpSV_solve", SPSV_WITH_BUFFER.split_at(9).0);

    SPSM_CREATE_DESCR = sparse("hipsparseSpSM_createDescr", &[SPSM_DESCR.created().unchecked()]);
    SPSM_DESTROY_DESCR = sparse("hipsparseSpSM_destroyDescr", &[SPSM_DESCR.unchecked()]);
    SPSM_BUFFER_SIZE = sparse("hipsparseSpSM_bufferSize", &spsm(BUFFER_SIZE));
    SPSM_ANALYSIS = sparse("hipsparseSpSM_analysis", &spsm(BUFFER));
    SPSM_SOLVE = sparse("hipsparseSpSM_solve", SPSM_WITH_BUFFER).nvidia_params(SPSM_WITHOUT_BUFFER);
    SPSM_SOLVE_EX = sparse("hipsparseSpSM_solve_ex", SPSM_WITHOUT_BUFFER).nvidia_name("cusparseSpSM_solve");

    SPGEMM_CREATE_DESCR = sparse("hipsparseSpGEMM_createDescr", &[SPGEMM_DESCR.created().unchecked()]);
    SPGEMM_DESTROY_DESCR = sparse("hipsparseSpGEMM_destroyDescr", &[SPGEMM_DESCR.unchecked()]);
    SPGEMM_WORK_ESTIMATION = sparse("hipsparseSpGEMM_workEstimation", &spgemm(SPGEMM_DESCR));
    SPGEMM_COMPUTE = sparse("hipsparseSpGEMM_compute", &spgemm(SPGEMM_DESCR.unchecked()));
    SPGEMM_COPY = sparse("hipsparseSpGEMM_copy", &product([MAT_A, MAT_B, MAT_C], SPGEMM_ALG, SPGEMM_DESCR));
    REUSE_WORK_ESTIMATION = sparse("hipsparseSpGEMMreuse_workEstimation", REUSE_WITH_ONE);
    REUSE_NNZ = sparse("hipsparseSpGEMMreuse_nnz", REUSE_WITH_THREE);
    REUSE_COPY = sparse("hipsparseSpGEMMreuse_copy", REUSE_WITH_ONE);
    // hipSPARSE refuses a null factor only after it has pointed the result at a workspace, where it then stays.
    REUSE_COMPUTE = sparse("hipsparseSpGEMMreuse_compute",
        &product([MAT_A.unchecked(), MAT_B.unchecked(), MAT_C], SPGEMM_ALG, SPGEMM_DESCR));

    SPGEAM_CREATE_DESCR = sparse("hipsparseSpGEAM_createDescr", &[SPGEAM_DESCR.created().unchecked()]);
    SPGEAM_DESTROY_DESCR = sparse("hipsparseSpGEAM_destroyDescr", &[SPGEAM_DESCR.unchecked()]);
    SPGEAM_BUFFER_SIZE = sparse("hipsparseSpGEAM_bufferSize", &spgeam(BUFFER_SIZE));
    SPGEAM_NNZ = sparse("hipsparseSpGEAM_nnz", &spgeam(ANY_BUFFER));
    SPGEAM = sparse("hipsparseSpGEAM", &spgeam(ANY_BUFFER));
}
