//! rocBLAS's level 3: matrices.

use super::types::*;
use super::*;

/// The inverse of a triangular matrix, or for trsm_ex the inverses of its diagonal blocks side by side.
pub const INVERSE: Operand = Operand::new(["invA", "ldinvA", "stride_invA", ""]);
pub const INVERSE_SIZE: Param = Param::int("invA_size");
/// The order of the blocks whose inverses trsm_ex takes.
pub const INVERTED_BLOCK: usize = 128;

pub const ALGORITHM: Param = Param::choice("algo", &GEMM_ALGORITHMS);
pub const SOLUTION_INDEX: Param = Param::choice("solution_index", &ANY_INT32);
/// The key of the algorithm under which `solution_index` counts.
pub const BY_SOLUTION_INDEX: i64 = 1;
pub const SOLUTIONS: Param = Param::pointer("list_array", Element::Int).unchecked();
pub const SOLUTION_COUNT: Param = Param::pointer("list_size", Element::Int);
pub const GEMM_FLAGS: Param = Param::new("flags", Kind::Unsigned);
/// The bit of `flags` with which f16 factors may be multiplied as bf16.
pub const ALTERNATIVE_HALF_FLAG: i64 = 4;
pub const SEMIRING: Param = Param::choice("geam_ex_op", &SEMIRINGS);

const fn level3(name: &'static str, params: &'static [Param]) -> Function {
    blas(name, params)
}

#[rustfmt::skip]
mod shared {
    use super::*;

    pub const SIDED_PRODUCT: &[Param] = &[HANDLE, SIDE, UPLO, M, N, ALPHA, A.data, A.step, A.stride,
        B.data, B.step, B.stride, BETA, C.data, C.step, C.stride, BATCH_COUNT];
    pub const SYMMETRIC_UPDATE: &[Param] = &[HANDLE, UPLO, TRANS_A, N, K, ALPHA, A.data, A.step, A.stride,
        B.data, B.step, B.stride, BETA, C.data, C.step, C.stride, BATCH_COUNT];
    pub const HERMITIAN_UPDATE: &[Param] = &[HANDLE, UPLO, TRANS_A, N, K, ALPHA, A.data, A.step, A.stride,
        B.data, B.step, B.stride, REAL_BETA, C.data, C.step, C.stride, BATCH_COUNT];
    pub const MIXED_UPDATE: &[Param] = &[HANDLE, UPLO, TRANS_A, N, K, opaque(ALPHA), opaque(A.data), A.ty, A.step,
        opaque(BETA), opaque(C.data), C.ty, C.step, COMPUTE_TYPE];
}
use shared::*;

functions! {
    GEMM = level3("rocblas_?gemm", &[HANDLE, TRANS_A, TRANS_B, M, N, K, ALPHA, A.data, A.step, A.stride,
        B.data, B.step, B.stride, BETA, C.data, C.step, C.stride, BATCH_COUNT]).types(FLOATS_AND_HALF);
    GEMM_EX = blas("rocblas_gemm_ex", &[HANDLE, TRANS_A, TRANS_B, M, N, K, opaque(ALPHA),
        opaque(A.data), A.ty, A.step, A.stride, opaque(B.data), B.ty, B.step, B.stride, opaque(BETA),
        opaque(C.data), C.ty, C.step, C.stride, opaque(D.data), D.ty, D.step, D.stride,
        BATCH_COUNT, COMPUTE_TYPE, ALGORITHM, SOLUTION_INDEX, GEMM_FLAGS])
        .mixing(GEMM_TYPES).nvidia_name("cublasGemmEx")
        .nvidia_params(&[HANDLE, TRANS_A, TRANS_B, M, N, K, opaque(ALPHA),
            A.data_of(Element::Void), A.ty, A.step, A.stride, B.data_of(Element::Void), B.ty, B.step, B.stride,
            opaque(BETA), C.data_of(Element::Void), C.ty, C.step, C.stride,
            BATCH_COUNT, COMPUTE_TYPE.of_kind(Kind::Choice(&GEMM_COMPUTE_TYPES)), ALGORITHM]);
    GET_SOLUTIONS = Function::new(Api::Blas, "rocblas_gemm_ex_get_solutions", &[HANDLE, TRANS_A, TRANS_B, M, N, K,
        opaque(ALPHA), opaque(A.data), A.ty, A.step, A.stride, opaque(B.data), B.ty, B.step, B.stride, opaque(BETA),
        opaque(C.data), C.ty, C.step, C.stride, opaque(D.data), D.ty, D.step, D.stride,
        BATCH_COUNT, COMPUTE_TYPE, ALGORITHM, GEMM_FLAGS, SOLUTIONS, SOLUTION_COUNT]).mixing(GEMM_TYPES);
    GEMMT = level3("rocblas_?gemmt", &[HANDLE, UPLO, TRANS_A, TRANS_B, N, K, ALPHA, A.data, A.step, A.stride,
        B.data, B.step, B.stride, BETA, C.data, C.step, C.stride, BATCH_COUNT]);
    SYMM = level3("rocblas_?symm", SIDED_PRODUCT);
    HEMM = level3("rocblas_?hemm", SIDED_PRODUCT).types(COMPLEX_FLOATS);
    TRMM = level3("rocblas_?trmm", &[HANDLE, SIDE, UPLO, TRANS_A, DIAG, M, N, ALPHA, A.data, A.step, A.stride,
        B.data, B.step, B.stride, C.data, C.step, C.stride, BATCH_COUNT]);

    SYRK = level3("rocblas_?syrk", &[HANDLE, UPLO, TRANS_A, N, K, ALPHA, A.data, A.step, A.stride,
        BETA, C.data, C.step, C.stride, BATCH_COUNT]);
    HERK = level3("rocblas_?herk", &[HANDLE, UPLO, TRANS_A, N, K, REAL_ALPHA, A.data, A.step, A.stride,
        REAL_BETA, C.data, C.step, C.stride, BATCH_COUNT]).types(COMPLEX_FLOATS);
    SYR2K = level3("rocblas_?syr2k", SYMMETRIC_UPDATE);
    SYRKX = level3("rocblas_?syrkx", SYMMETRIC_UPDATE);
    HER2K = level3("rocblas_?her2k", HERMITIAN_UPDATE).types(COMPLEX_FLOATS);
    HERKX = level3("rocblas_?herkx", HERMITIAN_UPDATE).types(COMPLEX_FLOATS);
    SYRK_EX = Function::new(Api::Blas, "rocblas_syrk_ex", MIXED_UPDATE).mixing(SYRK_TYPES).nvidia_name("cublasSyrkEx");
    HERK_EX = Function::new(Api::Blas, "rocblas_herk_ex", MIXED_UPDATE).mixing(HERK_TYPES).nvidia_name("cublasHerkEx");

    TRSM = level3("rocblas_?trsm", &[HANDLE, SIDE, UPLO, TRANS_A, DIAG, M, N, ALPHA, A.data, A.step, A.stride,
        B.data, B.step, B.stride, BATCH_COUNT]);
    TRSM_EX = Function::new(Api::Blas, "rocblas_trsm_ex", &[HANDLE, SIDE, UPLO, TRANS_A, DIAG, M, N, opaque(ALPHA),
        opaque(A.data), A.step, A.stride, opaque(B.data), B.step, B.stride, BATCH_COUNT,
        opaque(INVERSE.data).unchecked(), INVERSE_SIZE, INVERSE.stride, COMPUTE_TYPE]).mixing(TRSM_TYPES)
        .nvidia_name("cublasTrsmEx");
    TRTRI = Function::new(Api::Blas, "rocblas_?trtri", &[HANDLE, UPLO, DIAG, N, A.data, A.step, A.stride,
        INVERSE.data, INVERSE.step.unchecked(), INVERSE.stride, BATCH_COUNT]);

    GEAM = level3("rocblas_?geam", &[HANDLE, TRANS_A, TRANS_B, M, N, ALPHA, A.data, A.step, A.stride,
        BETA, B.data, B.step, B.stride, C.data, C.step, C.stride, BATCH_COUNT]);
    GEAM_EX = Function::new(Api::Blas, "rocblas_geam_ex", &[HANDLE, TRANS_A, TRANS_B, M, N, K, opaque(ALPHA),
        opaque(A.data), A.ty, A.step, opaque(B.data), B.ty, B.step, opaque(BETA),
        opaque(C.data), C.ty, C.step, opaque(D.data), D.ty, D.step, COMPUTE_TYPE, SEMIRING]).mixing(GEAM_TYPES)
        .nvidia_name("cublasGeamEx");
    DGMM = level3("rocblas_?dgmm", &[HANDLE, SIDE, M, N, A.data, A.step, A.stride,
        X.data, X.step.unchecked(), X.stride, C.data, C.step, C.stride, BATCH_COUNT]);
}
