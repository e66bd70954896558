//! rocBLAS's level 1: vectors.

use super::*;

// Level 1 returns at once for a negative size, and takes any increment.
const LENGTH: Param = N.unchecked();
const COUNT: Param = BATCH_COUNT.unchecked();
const INCX: Param = X.step.unchecked();
const INCY: Param = Y.step.unchecked();

functions! {
    AXPY = blas("rocblas_?axpy", &[HANDLE, LENGTH, ALPHA, X.data, INCX, X.stride, Y.data, INCY, Y.stride, COUNT])
        .types(FLOATS_AND_HALF);
}
