//! rocBLAS's copies of vectors and matrices between the host and the device. The device's side is always D.

use super::*;

pub const ELEMENT_SIZE: Param = Param::int("elem_size").refusing(&[Misuse::Zero]);

const fn copy(name: &'static str, nvidia: &'static str, params: &'static [Param]) -> Function {
    blas(name, params).nvidia_name(nvidia)
}

const ON_DEVICE: Param = opaque(D.data);

functions! {
    SET_VECTOR = copy("rocblas_set_vector", "cublasSetVector",
        &[N, ELEMENT_SIZE, opaque(X.data), X.step, ON_DEVICE, D.step]);
    GET_VECTOR = copy("rocblas_get_vector", "cublasGetVector",
        &[N, ELEMENT_SIZE, ON_DEVICE, D.step, opaque(Y.data), Y.step]);
    SET_MATRIX = copy("rocblas_set_matrix", "cublasSetMatrix",
        &[M, N, ELEMENT_SIZE, opaque(A.data), A.step, ON_DEVICE, D.step]);
    GET_MATRIX = copy("rocblas_get_matrix", "cublasGetMatrix",
        &[M, N, ELEMENT_SIZE, ON_DEVICE, D.step, opaque(B.data), B.step]);
    SET_VECTOR_ASYNC = copy("rocblas_set_vector_async", "cublasSetVectorAsync",
        &[N, ELEMENT_SIZE, opaque(X.data), X.step, ON_DEVICE, D.step, STREAM]);
    GET_VECTOR_ASYNC = copy("rocblas_get_vector_async", "cublasGetVectorAsync",
        &[N, ELEMENT_SIZE, ON_DEVICE, D.step, opaque(Y.data), Y.step, STREAM]);
    SET_MATRIX_ASYNC = copy("rocblas_set_matrix_async", "cublasSetMatrixAsync",
        &[M, N, ELEMENT_SIZE, opaque(A.data), A.step, ON_DEVICE, D.step, STREAM]);
    GET_MATRIX_ASYNC = copy("rocblas_get_matrix_async", "cublasGetMatrixAsync",
        &[M, N, ELEMENT_SIZE, ON_DEVICE, D.step, opaque(B.data), B.step, STREAM]);
}
