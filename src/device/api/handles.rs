//! The functions that destroy each library's handle.

use super::{blas, sparse};
use crate::device::function::{Api, Function, functions};

functions! {
    DESTROY_SPARSE = sparse::sparse("hipsparseDestroy", &[sparse::HANDLE]);
    DESTROY_BLAS = Function::new(Api::Blas, "rocblas_destroy_handle", &[blas::HANDLE]).nvidia_name("cublasDestroy");
}

/// `api` is one of the two libraries.
pub fn destructor(api: Api) -> &'static Function {
    if api == Api::Blas { &DESTROY_BLAS } else { &DESTROY_SPARSE }
}
