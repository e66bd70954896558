//! rocBLAS's level 2: a matrix and vectors.

use super::*;

functions! {
    TRSV = blas("rocblas_?trsv",
        &[HANDLE, UPLO, TRANS_A, DIAG, N, A.data, A.step, A.stride, X.data, X.step, X.stride, BATCH_COUNT]);
}
