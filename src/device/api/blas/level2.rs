//! rocBLAS's level 2: a matrix and vectors.

use DataType::{BF16, F16};

use super::*;

const FLOAT_ALPHA: Param = ALPHA.of_kind(Kind::Pointer(Element::Float));
const FLOAT_BETA: Param = BETA.of_kind(Kind::Pointer(Element::Float));

#[rustfmt::skip]
mod shared {
    use super::*;

    pub const FULL_PRODUCT: &[Param] = &[HANDLE, UPLO, N, ALPHA, A.data, A.step, A.stride,
        X.data, X.step, X.stride, BETA, Y.data, Y.step, Y.stride, BATCH_COUNT];
    pub const BAND_PRODUCT: &[Param] = &[HANDLE, UPLO, N, K, ALPHA, A.data, A.step, A.stride,
        X.data, X.step, X.stride, BETA, Y.data, Y.step, Y.stride, BATCH_COUNT];
    pub const PACKED_PRODUCT: &[Param] = &[HANDLE, UPLO, N, ALPHA, A.data, A.stride,
        X.data, X.step, X.stride, BETA, Y.data, Y.step, Y.stride, BATCH_COUNT];

    pub const GENERAL_UPDATE: &[Param] = &[HANDLE, M, N, ALPHA, X.data, X.step, X.stride, Y.data, Y.step, Y.stride,
        A.data, A.step, A.stride, BATCH_COUNT];
    pub const FULL_UPDATE: &[Param] = &[HANDLE, UPLO, N, ALPHA, X.data, X.step, X.stride, Y.data, Y.step, Y.stride,
        A.data, A.step, A.stride, BATCH_COUNT];
    pub const PACKED_UPDATE: &[Param] = &[HANDLE, UPLO, N, ALPHA, X.data, X.step, X.stride, Y.data, Y.step, Y.stride,
        A.data, A.stride, BATCH_COUNT];

    pub const FULL_TRIANGLE: &[Param] = &[HANDLE, UPLO, TRANS_A, DIAG, N, A.data, A.step, A.stride,
        X.data, X.step, X.stride, BATCH_COUNT];
    pub const BAND_TRIANGLE: &[Param] = &[HANDLE, UPLO, TRANS_A, DIAG, N, K, A.data, A.step, A.stride,
        X.data, X.step, X.stride, BATCH_COUNT];
    pub const PACKED_TRIANGLE: &[Param] = &[HANDLE, UPLO, TRANS_A, DIAG, N, A.data, A.stride,
        X.data, X.step, X.stride, BATCH_COUNT];
}
use shared::*;

functions! {
    GEMV = blas("rocblas_?gemv", &[HANDLE, TRANS_A, M, N, ALPHA, A.data, A.step, A.stride,
        X.data, X.step, X.stride, BETA, Y.data, Y.step, Y.stride, BATCH_COUNT]);
    GEMV_IN_FLOAT = blas("rocblas_?gemv", &[HANDLE, TRANS_A, M, N, FLOAT_ALPHA, A.data, A.step, A.stride,
        X.data, X.step, X.stride, FLOAT_BETA, Y.data, Y.step, Y.stride, BATCH_COUNT])
        .batched_only().types(&[(F16, "hsh"), (BF16, "tst")]).nvidia_types(&[(F16, "HSH"), (BF16, "TST")]);
    GEMV_TO_FLOAT = blas("rocblas_?gemv", &[HANDLE, TRANS_A, M, N, FLOAT_ALPHA, A.data, A.step, A.stride,
        X.data, X.step, X.stride, FLOAT_BETA, Y.data_of(Element::Float), Y.step, Y.stride, BATCH_COUNT])
        .batched_only().types(&[(F16, "hss"), (BF16, "tss")]).nvidia_types(&[(F16, "HSS"), (BF16, "TSS")]);
    GBMV = blas("rocblas_?gbmv", &[HANDLE, TRANS_A, M, N, KL, KU, ALPHA, A.data, A.step, A.stride,
        X.data, X.step, X.stride, BETA, Y.data, Y.step, Y.stride, BATCH_COUNT]);
    SYMV = blas("rocblas_?symv", FULL_PRODUCT);
    SBMV = blas("rocblas_?sbmv", BAND_PRODUCT).types(REAL_FLOATS);
    SPMV = blas("rocblas_?spmv", PACKED_PRODUCT).types(REAL_FLOATS);
    HEMV = blas("rocblas_?hemv", FULL_PRODUCT).types(COMPLEX_FLOATS);
    HBMV = blas("rocblas_?hbmv", BAND_PRODUCT).types(COMPLEX_FLOATS);
    HPMV = blas("rocblas_?hpmv", PACKED_PRODUCT).types(COMPLEX_FLOATS);

    GER = blas("rocblas_?ger", GENERAL_UPDATE).types(REAL_FLOATS);
    GERU = blas("rocblas_?geru", GENERAL_UPDATE).types(COMPLEX_FLOATS);
    GERC = blas("rocblas_?gerc", GENERAL_UPDATE).types(COMPLEX_FLOATS);
    SYR = blas("rocblas_?syr", &[HANDLE, UPLO, N, ALPHA, X.data, X.step, X.stride,
        A.data, A.step, A.stride, BATCH_COUNT]);
    SPR = blas("rocblas_?spr", &[HANDLE, UPLO, N, ALPHA, X.data, X.step, X.stride, A.data, A.stride, BATCH_COUNT]);
    HER = blas("rocblas_?her", &[HANDLE, UPLO, N, REAL_ALPHA, X.data, X.step, X.stride,
        A.data, A.step, A.stride, BATCH_COUNT]).types(COMPLEX_FLOATS);
    HPR = blas("rocblas_?hpr", &[HANDLE, UPLO, N, REAL_ALPHA, X.data, X.step, X.stride, A.data, A.stride, BATCH_COUNT])
        .types(COMPLEX_FLOATS);
    SYR2 = blas("rocblas_?syr2", FULL_UPDATE);
    SPR2 = blas("rocblas_?spr2", PACKED_UPDATE).types(REAL_FLOATS);
    HER2 = blas("rocblas_?her2", FULL_UPDATE).types(COMPLEX_FLOATS);
    HPR2 = blas("rocblas_?hpr2", PACKED_UPDATE).types(COMPLEX_FLOATS);

    TRMV = blas("rocblas_?trmv", FULL_TRIANGLE);
    TBMV = blas("rocblas_?tbmv", BAND_TRIANGLE);
    TPMV = blas("rocblas_?tpmv", PACKED_TRIANGLE);
    TRSV = blas("rocblas_?trsv", FULL_TRIANGLE);
    TBSV = blas("rocblas_?tbsv", BAND_TRIANGLE);
    TPSV = blas("rocblas_?tpsv", PACKED_TRIANGLE);
}
