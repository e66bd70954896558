//! hipSPARSE's generic API: SpMV, SpMM, SDDMM, SpSV, SpSM, SpGEMM, SpGEAM, vector operations and dense conversions.
//!
//! These functions take the objects of `descriptors`, and `algorithms` has their algorithm enums.

mod algorithms;

pub use algorithms::{
    ONLY_SPGEAM_ALGORITHM, SDDMM_ALG, SPGEAM_ALG, SPGEMM_ALG, SPGEMM_ALGORITHMS, SPMM_ALG, SPMM_ALGORITHMS,
    SPMM_ALGORITHMS_FOR_CSR, SPMV_ALG, SPMV_ALGORITHMS, SPMV_ALGORITHMS_FOR_CSR, SPSM_ALG, SPSV_ALG, TO_DENSE_ALG,
    TO_SPARSE_ALG,
};

use super::choices::DATA_TYPES;
use super::{ALPHA, BETA, BUFFER, BUFFER_SIZE, HANDLE, OP_A, OP_B, descriptors, sparse};
use crate::api::call::{Algorithm, Created, Object, Pointer};
use crate::api::function::Function;
use crate::api::param::{Element, Kind, Param};
use crate::api::table::functions;
use crate::data::options::Operation;
use crate::data::scalar::DataType;

/// Returns every entry of the generic API, including those for its descriptors.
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

const ANY_ALPHA: Param = ALPHA.of_kind(Kind::Pointer(Element::Void));
const ANY_BETA: Param = BETA.of_kind(Kind::Pointer(Element::Void));
/// A workspace that may be null, since the call may need none.
const ANY_BUFFER: Param = BUFFER.unchecked();

const SECOND_SIZE: Param = Param::pointer("secondSize", Element::Usize);
const SECOND_BUFFER: Param = Param::pointer("secondBuffer", Element::Void).unchecked();
const THIRD_SIZE: Param = Param::pointer("thirdSize", Element::Usize);
const THIRD_BUFFER: Param = Param::pointer("thirdBuffer", Element::Void).unchecked();

/// The parameters of one workspace of a SpGEMM step. Given null buffers, the step reports their sizes.
pub struct WorkspaceParams {
    pub size: Param,
    pub buffer: Param,
}

pub const SPGEMM_WORKSPACES: [WorkspaceParams; 3] = [
    WorkspaceParams {
        size: BUFFER_SIZE,
        buffer: ANY_BUFFER,
    },
    WorkspaceParams {
        size: SECOND_SIZE,
        buffer: SECOND_BUFFER,
    },
    WorkspaceParams {
        size: THIRD_SIZE,
        buffer: THIRD_BUFFER,
    },
];

// The `createDescr` and `destroyDescr` functions are `unchecked`: hipSPARSE dereferences a null out-parameter in the
// first, and accepts a null descriptor in the second.
functions! {
    AXPBY: hipsparseAxpby {
        handle: Object = HANDLE, alpha: Pointer = ANY_ALPHA, vecX: Object = SPARSE_X, beta: Pointer = ANY_BETA,
        vecY: Object = VEC_Y,
    } = sparse("hipsparseAxpby");

    GATHER: hipsparseGather { handle: Object = HANDLE, vecY: Object = VEC_Y, vecX: Object = SPARSE_X } =
        sparse("hipsparseGather");

    SCATTER: hipsparseScatter { handle: Object = HANDLE, vecX: Object = SPARSE_X, vecY: Object = VEC_Y } =
        sparse("hipsparseScatter");

    ROT: hipsparseRot {
        handle: Object = HANDLE, c_coeff: Pointer = COSINE, s_coeff: Pointer = SINE, vecX: Object = SPARSE_X,
        vecY: Object = VEC_Y,
    } = sparse("hipsparseRot");

    SPVV_BUFFER_SIZE: hipsparseSpVV_bufferSize {
        handle: Object = HANDLE, opX: Operation = OP_A, vecX: Object = SPARSE_X, vecY: Object = VEC_Y,
        result: Pointer = RESULT, computeType: DataType = COMPUTE_TYPE, pBufferSizeInBytes: Pointer = BUFFER_SIZE,
    } = sparse("hipsparseSpVV_bufferSize");

    SPVV: hipsparseSpVV {
        handle: Object = HANDLE, opX: Operation = OP_A, vecX: Object = SPARSE_X, vecY: Object = VEC_Y,
        result: Pointer = RESULT, computeType: DataType = COMPUTE_TYPE, externalBuffer: Pointer = BUFFER,
    } = sparse("hipsparseSpVV");

    TO_DENSE_BUFFER_SIZE: hipsparseSparseToDense_bufferSize {
        handle: Object = HANDLE, matA: Object = MAT_A, matB: Object = DENSE_B, alg: Algorithm = TO_DENSE_ALG,
        pBufferSizeInBytes: Pointer = BUFFER_SIZE,
    } = sparse("hipsparseSparseToDense_bufferSize");

    TO_DENSE: hipsparseSparseToDense {
        handle: Object = HANDLE, matA: Object = MAT_A, matB: Object = DENSE_B, alg: Algorithm = TO_DENSE_ALG,
        externalBuffer: Pointer = ANY_BUFFER,
    } = sparse("hipsparseSparseToDense");

    TO_SPARSE_BUFFER_SIZE: hipsparseDenseToSparse_bufferSize {
        handle: Object = HANDLE, matA: Object = DENSE_A, matB: Object = MAT_B, alg: Algorithm = TO_SPARSE_ALG,
        pBufferSizeInBytes: Pointer = BUFFER_SIZE,
    } = sparse("hipsparseDenseToSparse_bufferSize");

    TO_SPARSE_ANALYSIS: hipsparseDenseToSparse_analysis(hipsparseDenseToSparse_convert) =
        sparse("hipsparseDenseToSparse_analysis");

    TO_SPARSE_CONVERT: hipsparseDenseToSparse_convert {
        handle: Object = HANDLE, matA: Object = DENSE_A, matB: Object = MAT_B, alg: Algorithm = TO_SPARSE_ALG,
        externalBuffer: Pointer = ANY_BUFFER,
    } = sparse("hipsparseDenseToSparse_convert");

    SPMV_BUFFER_SIZE: hipsparseSpMV_bufferSize {
        handle: Object = HANDLE, opA: Operation = OP_A, alpha: Pointer = ANY_ALPHA, matA: Object = MAT_A,
        vecX: Object = VEC_X, beta: Pointer = ANY_BETA, vecY: Object = VEC_Y, computeType: DataType = COMPUTE_TYPE,
        alg: Algorithm = SPMV_ALG, pBufferSizeInBytes: Pointer = BUFFER_SIZE,
    } = sparse("hipsparseSpMV_bufferSize");

    SPMV_PREPROCESS: hipsparseSpMV_preprocess(hipsparseSpMV) = sparse("hipsparseSpMV_preprocess");

    SPMV: hipsparseSpMV {
        handle: Object = HANDLE, opA: Operation = OP_A, alpha: Pointer = ANY_ALPHA, matA: Object = MAT_A,
        vecX: Object = VEC_X, beta: Pointer = ANY_BETA, vecY: Object = VEC_Y, computeType: DataType = COMPUTE_TYPE,
        alg: Algorithm = SPMV_ALG, externalBuffer: Pointer = ANY_BUFFER,
    } = sparse("hipsparseSpMV");

    SPMM_BUFFER_SIZE: hipsparseSpMM_bufferSize {
        handle: Object = HANDLE, opA: Operation = OP_A, opB: Operation = OP_B, alpha: Pointer = ANY_ALPHA,
        matA: Object = MAT_A, matB: Object = DENSE_B, beta: Pointer = ANY_BETA, matC: Object = DENSE_C,
        computeType: DataType = COMPUTE_TYPE, alg: Algorithm = SPMM_ALG, pBufferSizeInBytes: Pointer = BUFFER_SIZE,
    } = sparse("hipsparseSpMM_bufferSize");

    SPMM_PREPROCESS: hipsparseSpMM_preprocess(hipsparseSpMM) = sparse("hipsparseSpMM_preprocess");

    SPMM: hipsparseSpMM {
        handle: Object = HANDLE, opA: Operation = OP_A, opB: Operation = OP_B, alpha: Pointer = ANY_ALPHA,
        matA: Object = MAT_A, matB: Object = DENSE_B, beta: Pointer = ANY_BETA, matC: Object = DENSE_C,
        computeType: DataType = COMPUTE_TYPE, alg: Algorithm = SPMM_ALG, externalBuffer: Pointer = ANY_BUFFER,
    } = sparse("hipsparseSpMM");

    SDDMM_BUFFER_SIZE: hipsparseSDDMM_bufferSize {
        handle: Object = HANDLE, opA: Operation = OP_A, opB: Operation = OP_B, alpha: Pointer = ANY_ALPHA,
        A: Object = DENSE_A, B: Object = DENSE_B, beta: Pointer = ANY_BETA, C: Object = MAT_C,
        computeType: DataType = COMPUTE_TYPE, alg: Algorithm = SDDMM_ALG, pBufferSizeInBytes: Pointer = BUFFER_SIZE,
    } = sparse("hipsparseSDDMM_bufferSize");

    SDDMM_PREPROCESS: hipsparseSDDMM_preprocess(hipsparseSDDMM) = sparse("hipsparseSDDMM_preprocess");

    SDDMM: hipsparseSDDMM {
        handle: Object = HANDLE, opA: Operation = OP_A, opB: Operation = OP_B, alpha: Pointer = ANY_ALPHA,
        A: Object = DENSE_A, B: Object = DENSE_B, beta: Pointer = ANY_BETA, C: Object = MAT_C,
        computeType: DataType = COMPUTE_TYPE, alg: Algorithm = SDDMM_ALG, tempBuffer: Pointer = ANY_BUFFER,
    } = sparse("hipsparseSDDMM");

    SPSV_CREATE_DESCR: hipsparseSpSV_createDescr { descr: Created = SPSV_DESCR.created().unchecked() } =
        sparse("hipsparseSpSV_createDescr").destroyed_by(&SPSV_DESTROY_DESCR);

    SPSV_DESTROY_DESCR: hipsparseSpSV_destroyDescr { descr: Object = SPSV_DESCR.unchecked() } =
        sparse("hipsparseSpSV_destroyDescr");

    SPSV_BUFFER_SIZE: hipsparseSpSV_bufferSize {
        handle: Object = HANDLE, opA: Operation = OP_A, alpha: Pointer = ANY_ALPHA, matA: Object = MAT_A,
        x: Object = VEC_X, y: Object = VEC_Y, computeType: DataType = COMPUTE_TYPE, alg: Algorithm = SPSV_ALG,
        spsvDescr: Object = SPSV_DESCR.unchecked(), pBufferSizeInBytes: Pointer = BUFFER_SIZE,
    } = sparse("hipsparseSpSV_bufferSize");

    SPSV_ANALYSIS: hipsparseSpSV_analysis {
        handle: Object = HANDLE, opA: Operation = OP_A, alpha: Pointer = ANY_ALPHA, matA: Object = MAT_A,
        x: Object = VEC_X, y: Object = VEC_Y, computeType: DataType = COMPUTE_TYPE, alg: Algorithm = SPSV_ALG,
        spsvDescr: Object = SPSV_DESCR, externalBuffer: Pointer = BUFFER,
    } = sparse("hipsparseSpSV_analysis");

    SPSV_SOLVE: hipsparseSpSV_solve {
        handle: Object = HANDLE, opA: Operation = OP_A, alpha: Pointer = ANY_ALPHA, matA: Object = MAT_A,
        x: Object = VEC_X, y: Object = VEC_Y, computeType: DataType = COMPUTE_TYPE, alg: Algorithm = SPSV_ALG,
        spsvDescr: Object = SPSV_DESCR,
    } = sparse("hipsparseSpSV_solve");

    SPSM_CREATE_DESCR: hipsparseSpSM_createDescr { descr: Created = SPSM_DESCR.created().unchecked() } =
        sparse("hipsparseSpSM_createDescr").destroyed_by(&SPSM_DESTROY_DESCR);

    SPSM_DESTROY_DESCR: hipsparseSpSM_destroyDescr { descr: Object = SPSM_DESCR.unchecked() } =
        sparse("hipsparseSpSM_destroyDescr");

    SPSM_BUFFER_SIZE: hipsparseSpSM_bufferSize {
        handle: Object = HANDLE, opA: Operation = OP_A, opB: Operation = OP_B, alpha: Pointer = ANY_ALPHA,
        matA: Object = MAT_A, matB: Object = DENSE_B, matC: Object = DENSE_C, computeType: DataType = COMPUTE_TYPE,
        alg: Algorithm = SPSM_ALG, spsmDescr: Object = SPSM_DESCR, pBufferSizeInBytes: Pointer = BUFFER_SIZE,
    } = sparse("hipsparseSpSM_bufferSize");

    SPSM_ANALYSIS: hipsparseSpSM_analysis {
        handle: Object = HANDLE, opA: Operation = OP_A, opB: Operation = OP_B, alpha: Pointer = ANY_ALPHA,
        matA: Object = MAT_A, matB: Object = DENSE_B, matC: Object = DENSE_C, computeType: DataType = COMPUTE_TYPE,
        alg: Algorithm = SPSM_ALG, spsmDescr: Object = SPSM_DESCR, externalBuffer: Pointer = BUFFER,
    } = sparse("hipsparseSpSM_analysis");

    SPSM_SOLVE: hipsparseSpSM_solve {
        handle: Object = HANDLE, opA: Operation = OP_A, opB: Operation = OP_B, alpha: Pointer = ANY_ALPHA,
        matA: Object = MAT_A, matB: Object = DENSE_B, matC: Object = DENSE_C, computeType: DataType = COMPUTE_TYPE,
        alg: Algorithm = SPSM_ALG, spsmDescr: Object = SPSM_DESCR, externalBuffer: Pointer = ANY_BUFFER,
    } = sparse("hipsparseSpSM_solve")
        .nvidia_params(&[HANDLE, OP_A, OP_B, ANY_ALPHA, MAT_A, DENSE_B, DENSE_C, COMPUTE_TYPE, SPSM_ALG, SPSM_DESCR]);

    SPSM_SOLVE_EX: hipsparseSpSM_solve_ex {
        handle: Object = HANDLE, opA: Operation = OP_A, opB: Operation = OP_B, alpha: Pointer = ANY_ALPHA,
        matA: Object = MAT_A, matB: Object = DENSE_B, matC: Object = DENSE_C, computeType: DataType = COMPUTE_TYPE,
        alg: Algorithm = SPSM_ALG, spsmDescr: Object = SPSM_DESCR,
    } = sparse("hipsparseSpSM_solve_ex").nvidia_name("cusparseSpSM_solve");

    SPGEMM_CREATE_DESCR: hipsparseSpGEMM_createDescr { descr: Created = SPGEMM_DESCR.created().unchecked() } =
        sparse("hipsparseSpGEMM_createDescr").destroyed_by(&SPGEMM_DESTROY_DESCR);

    SPGEMM_DESTROY_DESCR: hipsparseSpGEMM_destroyDescr { descr: Object = SPGEMM_DESCR.unchecked() } =
        sparse("hipsparseSpGEMM_destroyDescr");

    SPGEMM_WORK_ESTIMATION: hipsparseSpGEMM_workEstimation {
        handle: Object = HANDLE, opA: Operation = OP_A, opB: Operation = OP_B, alpha: Pointer = ANY_ALPHA,
        matA: Object = MAT_A, matB: Object = MAT_B, beta: Pointer = ANY_BETA, matC: Object = MAT_C,
        computeType: DataType = COMPUTE_TYPE, alg: Algorithm = SPGEMM_ALG, spgemmDescr: Object = SPGEMM_DESCR,
        bufferSize1: Pointer = BUFFER_SIZE, externalBuffer1: Pointer = ANY_BUFFER,
    } = sparse("hipsparseSpGEMM_workEstimation");

    SPGEMM_COMPUTE: hipsparseSpGEMM_compute {
        handle: Object = HANDLE, opA: Operation = OP_A, opB: Operation = OP_B, alpha: Pointer = ANY_ALPHA,
        matA: Object = MAT_A, matB: Object = MAT_B, beta: Pointer = ANY_BETA, matC: Object = MAT_C,
        computeType: DataType = COMPUTE_TYPE, alg: Algorithm = SPGEMM_ALG,
        spgemmDescr: Object = SPGEMM_DESCR.unchecked(), bufferSize2: Pointer = BUFFER_SIZE,
        externalBuffer2: Pointer = ANY_BUFFER,
    } = sparse("hipsparseSpGEMM_compute");

    SPGEMM_COPY: hipsparseSpGEMM_copy {
        handle: Object = HANDLE, opA: Operation = OP_A, opB: Operation = OP_B, alpha: Pointer = ANY_ALPHA,
        matA: Object = MAT_A, matB: Object = MAT_B, beta: Pointer = ANY_BETA, matC: Object = MAT_C,
        computeType: DataType = COMPUTE_TYPE, alg: Algorithm = SPGEMM_ALG, spgemmDescr: Object = SPGEMM_DESCR,
    } = sparse("hipsparseSpGEMM_copy");

    REUSE_WORK_ESTIMATION: hipsparseSpGEMMreuse_workEstimation {
        handle: Object = HANDLE, opA: Operation = OP_A, opB: Operation = OP_B, matA: Object = MAT_A,
        matB: Object = MAT_B, matC: Object = MAT_C, alg: Algorithm = SPGEMM_ALG, spgemmDescr: Object = SPGEMM_DESCR,
        bufferSize1: Pointer = BUFFER_SIZE, externalBuffer1: Pointer = ANY_BUFFER,
    } = sparse("hipsparseSpGEMMreuse_workEstimation");

    REUSE_NNZ: hipsparseSpGEMMreuse_nnz {
        handle: Object = HANDLE, opA: Operation = OP_A, opB: Operation = OP_B, matA: Object = MAT_A,
        matB: Object = MAT_B, matC: Object = MAT_C, alg: Algorithm = SPGEMM_ALG, spgemmDescr: Object = SPGEMM_DESCR,
        bufferSize2: Pointer = BUFFER_SIZE, externalBuffer2: Pointer = ANY_BUFFER, bufferSize3: Pointer = SECOND_SIZE,
        externalBuffer3: Pointer = SECOND_BUFFER, bufferSize4: Pointer = THIRD_SIZE,
        externalBuffer4: Pointer = THIRD_BUFFER,
    } = sparse("hipsparseSpGEMMreuse_nnz");

    REUSE_COPY: hipsparseSpGEMMreuse_copy {
        handle: Object = HANDLE, opA: Operation = OP_A, opB: Operation = OP_B, matA: Object = MAT_A,
        matB: Object = MAT_B, matC: Object = MAT_C, alg: Algorithm = SPGEMM_ALG, spgemmDescr: Object = SPGEMM_DESCR,
        bufferSize5: Pointer = BUFFER_SIZE, externalBuffer5: Pointer = ANY_BUFFER,
    } = sparse("hipsparseSpGEMMreuse_copy");

    // hipSPARSE rejects a null A or B only after it has pointed C at a workspace, and it does not undo that.
    REUSE_COMPUTE: hipsparseSpGEMMreuse_compute(hipsparseSpGEMM_copy, MAT_A.unchecked(), MAT_B.unchecked()) =
        sparse("hipsparseSpGEMMreuse_compute");

    SPGEAM_CREATE_DESCR: hipsparseSpGEAM_createDescr { descr: Created = SPGEAM_DESCR.created().unchecked() } =
        sparse("hipsparseSpGEAM_createDescr").destroyed_by(&SPGEAM_DESTROY_DESCR);

    SPGEAM_DESTROY_DESCR: hipsparseSpGEAM_destroyDescr { descr: Object = SPGEAM_DESCR.unchecked() } =
        sparse("hipsparseSpGEAM_destroyDescr");

    SPGEAM_BUFFER_SIZE: hipsparseSpGEAM_bufferSize {
        handle: Object = HANDLE, opA: Operation = OP_A, opB: Operation = OP_B, alpha: Pointer = ANY_ALPHA,
        matA: Object = MAT_A, beta: Pointer = ANY_BETA, matB: Object = MAT_B, matC: Object = MAT_C,
        computeType: DataType = COMPUTE_TYPE, alg: Algorithm = SPGEAM_ALG, spgeamDescr: Object = SPGEAM_DESCR,
        bufferSize: Pointer = BUFFER_SIZE,
    } = sparse("hipsparseSpGEAM_bufferSize");

    SPGEAM_NNZ: hipsparseSpGEAM_nnz(hipsparseSpGEAM) = sparse("hipsparseSpGEAM_nnz");

    SPGEAM: hipsparseSpGEAM {
        handle: Object = HANDLE, opA: Operation = OP_A, opB: Operation = OP_B, alpha: Pointer = ANY_ALPHA,
        matA: Object = MAT_A, beta: Pointer = ANY_BETA, matB: Object = MAT_B, matC: Object = MAT_C,
        computeType: DataType = COMPUTE_TYPE, alg: Algorithm = SPGEAM_ALG, spgeamDescr: Object = SPGEAM_DESCR,
        externalBuffer: Pointer = ANY_BUFFER,
    } = sparse("hipsparseSpGEAM");
}
