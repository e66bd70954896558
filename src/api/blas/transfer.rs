//! rocBLAS's copies of vectors and matrices between the host and the device. The operand on the device is always `D`.

use super::{A, B, BadArgument, D, Function, INCX, INCY, LDA, LDB, LDD, M, N, Param, STREAM, X, Y, blas, opaque};
use crate::api::call::{Object, Pointer};
use crate::api::table::functions;

pub const ELEMENT_SIZE: Param = Param::int("elem_size").rejecting(&[BadArgument::Zero]);

const fn copy(name: &'static str, nvidia: &'static str) -> Function {
    blas(name).nvidia_name(nvidia)
}

const ON_DEVICE: Param = opaque(D.data);

functions! {
    SET_VECTOR: rocblas_set_vector {
        n: i64 = N, elem_size: i64 = ELEMENT_SIZE, x: Pointer = opaque(X.data), incx: i64 = INCX,
        y: Pointer = ON_DEVICE, incy: i64 = LDD,
    } = copy("rocblas_set_vector", "cublasSetVector");

    GET_VECTOR: rocblas_get_vector {
        n: i64 = N, elem_size: i64 = ELEMENT_SIZE, x: Pointer = ON_DEVICE, incx: i64 = LDD,
        y: Pointer = opaque(Y.data), incy: i64 = INCY,
    } = copy("rocblas_get_vector", "cublasGetVector");

    SET_MATRIX: rocblas_set_matrix {
        rows: i64 = M, cols: i64 = N, elem_size: i64 = ELEMENT_SIZE, a: Pointer = opaque(A.data), lda: i64 = LDA,
        b: Pointer = ON_DEVICE, ldb: i64 = LDD,
    } = copy("rocblas_set_matrix", "cublasSetMatrix");

    GET_MATRIX: rocblas_get_matrix {
        rows: i64 = M, cols: i64 = N, elem_size: i64 = ELEMENT_SIZE, a: Pointer = ON_DEVICE, lda: i64 = LDD,
        b: Pointer = opaque(B.data), ldb: i64 = LDB,
    } = copy("rocblas_get_matrix", "cublasGetMatrix");

    SET_VECTOR_ASYNC: rocblas_set_vector_async {
        n: i64 = N, elem_size: i64 = ELEMENT_SIZE, x: Pointer = opaque(X.data), incx: i64 = INCX,
        y: Pointer = ON_DEVICE, incy: i64 = LDD, stream: Object = STREAM,
    } = copy("rocblas_set_vector_async", "cublasSetVectorAsync");

    GET_VECTOR_ASYNC: rocblas_get_vector_async {
        n: i64 = N, elem_size: i64 = ELEMENT_SIZE, x: Pointer = ON_DEVICE, incx: i64 = LDD,
        y: Pointer = opaque(Y.data), incy: i64 = INCY, stream: Object = STREAM,
    } = copy("rocblas_get_vector_async", "cublasGetVectorAsync");

    SET_MATRIX_ASYNC: rocblas_set_matrix_async {
        rows: i64 = M, cols: i64 = N, elem_size: i64 = ELEMENT_SIZE, a: Pointer = opaque(A.data), lda: i64 = LDA,
        b: Pointer = ON_DEVICE, ldb: i64 = LDD, stream: Object = STREAM,
    } = copy("rocblas_set_matrix_async", "cublasSetMatrixAsync");

    GET_MATRIX_ASYNC: rocblas_get_matrix_async {
        rows: i64 = M, cols: i64 = N, elem_size: i64 = ELEMENT_SIZE, a: Pointer = ON_DEVICE, lda: i64 = LDD,
        b: Pointer = opaque(B.data), ldb: i64 = LDB, stream: Object = STREAM,
    } = copy("rocblas_get_matrix_async", "cublasGetMatrixAsync");
}
