//! rocBLAS's level 3: matrices.

use super::types::{GEAM_TYPES, GEMM_TYPES, HERK_TYPES, SYRK_TYPES, TRSM_TYPES};
use super::{
    A, ALPHA, ANY_INT32, Api, B, BATCH_COUNT, BETA, C, COMPLEX_FLOATS, COMPUTE_TYPE, D, DIAG, Element, FLOATS_AND_HALF,
    Function, GEMM_ALGORITHMS, GEMM_COMPUTE_TYPES, HANDLE, INCX, K, Kind, LDA, LDB, LDC, LDD, M, N, Operand, Param,
    REAL_ALPHA, REAL_BETA, SEMIRINGS, SIDE, Semiring, TRANS_A, TRANS_B, UPLO, X, blas, opaque,
};
use crate::api::call::{Algorithm, Object, Pointer};
use crate::api::table::functions;
use crate::data::options::{Diagonal, Fill, Operation, Side};
use crate::data::scalar::DataType;

/// The inverse of a triangular matrix, or for trsm_ex the inverses of its diagonal blocks side by side.
pub const INVERSE: Operand = Operand::new(["invA", "ldinvA", "stride_invA", ""]);
pub const INVERSE_SIZE: Param = Param::int("invA_size");
/// The order of the blocks whose inverses trsm_ex takes.
pub const INVERTED_BLOCK: usize = 128;

pub const ALGORITHM: Param = Param::choice("algo", &GEMM_ALGORITHMS);
pub const SOLUTION_INDEX: Param = Param::choice("solution_index", &ANY_INT32);
/// The key of the algorithm that makes gemm_ex use its `solution_index`.
pub const BY_SOLUTION_INDEX: i64 = 1;
pub const SOLUTIONS: Param = Param::pointer("list_array", Element::Int).unchecked();
pub const SOLUTION_COUNT: Param = Param::pointer("list_size", Element::Int);
pub const GEMM_FLAGS: Param = Param::new("flags", Kind::Unsigned);
/// The bit of `flags` with which f16 factors may be multiplied as bf16.
pub const ALTERNATIVE_HALF_FLAG: i64 = 4;
/// The bit of `flags` with which gemm_ex only checks that its solution can solve the problem.
pub const CHECK_SOLUTION_INDEX_FLAG: i64 = 8;
pub const SEMIRING: Param = Param::choice("geam_ex_op", &SEMIRINGS);

/// The parameters of `cublasGemmEx`, which has no D, solution index or flags.
#[rustfmt::skip]
const CUBLAS_GEMM_EX_PARAMS: &[Param] = &[
    HANDLE, TRANS_A, TRANS_B, M, N, K, opaque(ALPHA),
    A.data_of(Element::Void), A.ty, LDA, A.stride,
    B.data_of(Element::Void), B.ty, LDB, B.stride, opaque(BETA),
    C.data_of(Element::Void), C.ty, LDC, C.stride,
    BATCH_COUNT, COMPUTE_TYPE.of_kind(Kind::Choice(&GEMM_COMPUTE_TYPES)), ALGORITHM,
];

functions! {
    GEMM: rocblas_Xgemm {
        handle: Object = HANDLE, transA: Operation = TRANS_A, transB: Operation = TRANS_B, m: i64 = M, n: i64 = N,
        k: i64 = K, alpha: Pointer = ALPHA, A: Pointer = A.data, lda: i64 = LDA, stride_a: i64 = A.stride,
        B: Pointer = B.data, ldb: i64 = LDB, stride_b: i64 = B.stride, beta: Pointer = BETA, C: Pointer = C.data,
        ldc: i64 = LDC, stride_c: i64 = C.stride, batch_count: i64 = BATCH_COUNT,
    } = blas("rocblas_?gemm").types(FLOATS_AND_HALF);

    GEMM_EX: rocblas_gemm_ex {
        handle: Object = HANDLE, transA: Operation = TRANS_A, transB: Operation = TRANS_B, m: i64 = M, n: i64 = N,
        k: i64 = K, alpha: Pointer = opaque(ALPHA), a: Pointer = opaque(A.data), a_type: DataType = A.ty,
        lda: i64 = LDA, stride_a: i64 = A.stride, b: Pointer = opaque(B.data), b_type: DataType = B.ty,
        ldb: i64 = LDB, stride_b: i64 = B.stride, beta: Pointer = opaque(BETA), c: Pointer = opaque(C.data),
        c_type: DataType = C.ty, ldc: i64 = LDC, stride_c: i64 = C.stride, d: Pointer = opaque(D.data),
        d_type: DataType = D.ty, ldd: i64 = LDD, stride_d: i64 = D.stride, batch_count: i64 = BATCH_COUNT,
        compute_type: DataType = COMPUTE_TYPE, algo: Algorithm = ALGORITHM, solution_index: i64 = SOLUTION_INDEX,
        flags: i64 = GEMM_FLAGS,
    } = blas("rocblas_gemm_ex").mixing(GEMM_TYPES).nvidia_name("cublasGemmEx")
        .nvidia_params(CUBLAS_GEMM_EX_PARAMS);

    GET_SOLUTIONS: rocblas_gemm_ex_get_solutions {
        handle: Object = HANDLE, transA: Operation = TRANS_A, transB: Operation = TRANS_B, m: i64 = M, n: i64 = N,
        k: i64 = K, alpha: Pointer = opaque(ALPHA), a: Pointer = opaque(A.data), a_type: DataType = A.ty,
        lda: i64 = LDA, stride_a: i64 = A.stride, b: Pointer = opaque(B.data), b_type: DataType = B.ty,
        ldb: i64 = LDB, stride_b: i64 = B.stride, beta: Pointer = opaque(BETA), c: Pointer = opaque(C.data),
        c_type: DataType = C.ty, ldc: i64 = LDC, stride_c: i64 = C.stride, d: Pointer = opaque(D.data),
        d_type: DataType = D.ty, ldd: i64 = LDD, stride_d: i64 = D.stride, batch_count: i64 = BATCH_COUNT,
        compute_type: DataType = COMPUTE_TYPE, algo: Algorithm = ALGORITHM, flags: i64 = GEMM_FLAGS,
        list_array: Pointer = SOLUTIONS, list_size: Pointer = SOLUTION_COUNT,
    } = Function::new(Api::Blas, "rocblas_gemm_ex_get_solutions").mixing(GEMM_TYPES);

    GET_SOLUTIONS_BY_TYPE: rocblas_gemm_ex_get_solutions_by_type {
        handle: Object = HANDLE, input_type: DataType = A.ty, output_type: DataType = D.ty,
        compute_type: DataType = COMPUTE_TYPE, flags: i64 = GEMM_FLAGS, list_array: Pointer = SOLUTIONS,
        list_size: Pointer = SOLUTION_COUNT,
    } = Function::new(Api::Blas, "rocblas_gemm_ex_get_solutions_by_type");

    GET_BATCHED_SOLUTIONS_BY_TYPE: rocblas_gemm_batched_ex_get_solutions_by_type(rocblas_gemm_ex_get_solutions_by_type) =
        Function::new(Api::Blas, "rocblas_gemm_batched_ex_get_solutions_by_type");

    GEMMT: rocblas_Xgemmt {
        handle: Object = HANDLE, uplo: Fill = UPLO, transA: Operation = TRANS_A, transB: Operation = TRANS_B,
        n: i64 = N, k: i64 = K, alpha: Pointer = ALPHA, A: Pointer = A.data, lda: i64 = LDA,
        stride_a: i64 = A.stride, B: Pointer = B.data, ldb: i64 = LDB, stride_b: i64 = B.stride,
        beta: Pointer = BETA, C: Pointer = C.data, ldc: i64 = LDC, stride_c: i64 = C.stride,
        batch_count: i64 = BATCH_COUNT,
    } = blas("rocblas_?gemmt");

    SYMM: rocblas_Xsymm {
        handle: Object = HANDLE, side: Side = SIDE, uplo: Fill = UPLO, m: i64 = M, n: i64 = N, alpha: Pointer = ALPHA,
        A: Pointer = A.data, lda: i64 = LDA, stride_a: i64 = A.stride, B: Pointer = B.data, ldb: i64 = LDB,
        stride_b: i64 = B.stride, beta: Pointer = BETA, C: Pointer = C.data, ldc: i64 = LDC,
        stride_c: i64 = C.stride, batch_count: i64 = BATCH_COUNT,
    } = blas("rocblas_?symm");

    HEMM: rocblas_Xhemm(rocblas_Xsymm) = blas("rocblas_?hemm").types(COMPLEX_FLOATS);

    TRMM: rocblas_Xtrmm {
        handle: Object = HANDLE, side: Side = SIDE, uplo: Fill = UPLO, transA: Operation = TRANS_A,
        diag: Diagonal = DIAG, m: i64 = M, n: i64 = N, alpha: Pointer = ALPHA, A: Pointer = A.data, lda: i64 = LDA,
        stride_a: i64 = A.stride, B: Pointer = B.data, ldb: i64 = LDB, stride_b: i64 = B.stride, C: Pointer = C.data,
        ldc: i64 = LDC, stride_c: i64 = C.stride, batch_count: i64 = BATCH_COUNT,
    } = blas("rocblas_?trmm");

    SYRK: rocblas_Xsyrk {
        handle: Object = HANDLE, uplo: Fill = UPLO, transA: Operation = TRANS_A, n: i64 = N, k: i64 = K,
        alpha: Pointer = ALPHA, A: Pointer = A.data, lda: i64 = LDA, stride_a: i64 = A.stride, beta: Pointer = BETA,
        C: Pointer = C.data, ldc: i64 = LDC, stride_c: i64 = C.stride, batch_count: i64 = BATCH_COUNT,
    } = blas("rocblas_?syrk");

    HERK: rocblas_Xherk(rocblas_Xsyrk, REAL_ALPHA, REAL_BETA) = blas("rocblas_?herk").types(COMPLEX_FLOATS);

    SYR2K: rocblas_Xsyr2k {
        handle: Object = HANDLE, uplo: Fill = UPLO, trans: Operation = TRANS_A, n: i64 = N, k: i64 = K,
        alpha: Pointer = ALPHA, A: Pointer = A.data, lda: i64 = LDA, stride_a: i64 = A.stride, B: Pointer = B.data,
        ldb: i64 = LDB, stride_b: i64 = B.stride, beta: Pointer = BETA, C: Pointer = C.data, ldc: i64 = LDC,
        stride_c: i64 = C.stride, batch_count: i64 = BATCH_COUNT,
    } = blas("rocblas_?syr2k");

    SYRKX: rocblas_Xsyrkx(rocblas_Xsyr2k) = blas("rocblas_?syrkx");

    HER2K: rocblas_Xher2k(rocblas_Xsyr2k, REAL_BETA) = blas("rocblas_?her2k").types(COMPLEX_FLOATS);

    HERKX: rocblas_Xherkx(rocblas_Xsyr2k, REAL_BETA) = blas("rocblas_?herkx").types(COMPLEX_FLOATS);

    SYRK_EX: rocblas_syrk_ex {
        handle: Object = HANDLE, uplo: Fill = UPLO, transA: Operation = TRANS_A, n: i64 = N, k: i64 = K,
        alpha: Pointer = opaque(ALPHA), A: Pointer = opaque(A.data), a_type: DataType = A.ty, lda: i64 = LDA,
        beta: Pointer = opaque(BETA), C: Pointer = opaque(C.data), c_type: DataType = C.ty, ldc: i64 = LDC,
        execution_type: DataType = COMPUTE_TYPE,
    } = Function::new(Api::Blas, "rocblas_syrk_ex").mixing(SYRK_TYPES).nvidia_name("cublasSyrkEx");

    HERK_EX: rocblas_herk_ex(rocblas_syrk_ex) = Function::new(Api::Blas, "rocblas_herk_ex").mixing(HERK_TYPES)
        .nvidia_name("cublasHerkEx");

    TRSM: rocblas_Xtrsm {
        handle: Object = HANDLE, side: Side = SIDE, uplo: Fill = UPLO, transA: Operation = TRANS_A,
        diag: Diagonal = DIAG, m: i64 = M, n: i64 = N, alpha: Pointer = ALPHA, A: Pointer = A.data, lda: i64 = LDA,
        stride_a: i64 = A.stride, B: Pointer = B.data, ldb: i64 = LDB, stride_b: i64 = B.stride,
        batch_count: i64 = BATCH_COUNT,
    } = blas("rocblas_?trsm");

    TRSM_EX: rocblas_trsm_ex {
        handle: Object = HANDLE, side: Side = SIDE, uplo: Fill = UPLO, transA: Operation = TRANS_A,
        diag: Diagonal = DIAG, m: i64 = M, n: i64 = N, alpha: Pointer = opaque(ALPHA), A: Pointer = opaque(A.data),
        lda: i64 = LDA, stride_a: i64 = A.stride, B: Pointer = opaque(B.data), ldb: i64 = LDB,
        stride_b: i64 = B.stride, batch_count: i64 = BATCH_COUNT, invA: Pointer = opaque(INVERSE.data).unchecked(),
        invA_size: i64 = INVERSE_SIZE, stride_invA: i64 = INVERSE.stride, compute_type: DataType = COMPUTE_TYPE,
    } = Function::new(Api::Blas, "rocblas_trsm_ex").mixing(TRSM_TYPES).nvidia_name("cublasTrsmEx");

    TRTRI: rocblas_Xtrtri {
        handle: Object = HANDLE, uplo: Fill = UPLO, diag: Diagonal = DIAG, n: i64 = N, A: Pointer = A.data,
        lda: i64 = LDA, stride_a: i64 = A.stride, invA: Pointer = INVERSE.data,
        ldinvA: i64 = INVERSE.ld_or_inc.unchecked(), stride_invA: i64 = INVERSE.stride, batch_count: i64 = BATCH_COUNT,
    } = Function::new(Api::Blas, "rocblas_?trtri");

    GEAM: rocblas_Xgeam {
        handle: Object = HANDLE, transA: Operation = TRANS_A, transB: Operation = TRANS_B, m: i64 = M, n: i64 = N,
        alpha: Pointer = ALPHA, A: Pointer = A.data, lda: i64 = LDA, stride_a: i64 = A.stride, beta: Pointer = BETA,
        B: Pointer = B.data, ldb: i64 = LDB, stride_b: i64 = B.stride, C: Pointer = C.data, ldc: i64 = LDC,
        stride_c: i64 = C.stride, batch_count: i64 = BATCH_COUNT,
    } = blas("rocblas_?geam");

    GEAM_EX: rocblas_geam_ex {
        handle: Object = HANDLE, transA: Operation = TRANS_A, transB: Operation = TRANS_B, m: i64 = M, n: i64 = N,
        k: i64 = K, alpha: Pointer = opaque(ALPHA), A: Pointer = opaque(A.data), a_type: DataType = A.ty,
        lda: i64 = LDA, B: Pointer = opaque(B.data), b_type: DataType = B.ty, ldb: i64 = LDB,
        beta: Pointer = opaque(BETA), C: Pointer = opaque(C.data), c_type: DataType = C.ty, ldc: i64 = LDC,
        D: Pointer = opaque(D.data), d_type: DataType = D.ty, ldd: i64 = LDD, compute_type: DataType = COMPUTE_TYPE,
        geam_ex_op: Semiring = SEMIRING,
    } = Function::new(Api::Blas, "rocblas_geam_ex").mixing(GEAM_TYPES).nvidia_name("cublasGeamEx");

    DGMM: rocblas_Xdgmm {
        handle: Object = HANDLE, side: Side = SIDE, m: i64 = M, n: i64 = N, A: Pointer = A.data, lda: i64 = LDA,
        stride_a: i64 = A.stride, x: Pointer = X.data, incx: i64 = INCX.unchecked(), stride_x: i64 = X.stride,
        C: Pointer = C.data, ldc: i64 = LDC, stride_c: i64 = C.stride, batch_count: i64 = BATCH_COUNT,
    } = blas("rocblas_?dgmm");
}
