//! rocBLAS's level 3: matrices.

use super::*;
use crate::device::function::Limit;

const LEADING_AT_LEAST_ONE: Limit =
    Limit::nvidia("cuBLAS takes no leading dimension below 1, even for an empty matrix", |call| {
        [A, B, C].iter().any(|operand| call.is(operand.step, 0i64))
    });

functions! {
    GEMM = blas("rocblas_?gemm", &[HANDLE, TRANS_A, TRANS_B, M, N, K, ALPHA, A.data, A.step, A.stride,
        B.data, B.step, B.stride, BETA, C.data, C.step, C.stride, BATCH_COUNT])
        .types(FLOATS_AND_HALF).limits(&[LEADING_AT_LEAST_ONE]);
    TRMM = blas("rocblas_?trmm", &[HANDLE, SIDE, UPLO, TRANS_A, DIAG, M, N, ALPHA, A.data, A.step, A.stride,
        B.data, B.step, B.stride, C.data, C.step, C.stride, BATCH_COUNT]).limits(&[LEADING_AT_LEAST_ONE]);
}
