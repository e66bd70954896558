//! rocBLAS's level 2: a matrix and vectors.

use crate::api::call::{Object, Pointer};
use crate::api::table::functions;
use crate::data::options::{Diagonal, Fill, Operation};
use DataType::{BF16, F16};

use super::{
    A, ALPHA, BATCH_COUNT, BETA, COMPLEX_FLOATS, DIAG, DataType, Element, HANDLE, INCX, INCY, K, KL, KU, Kind, LDA, M,
    N, Param, REAL_ALPHA, REAL_FLOATS, TRANS_A, UPLO, X, Y, blas,
};

const FLOAT_ALPHA: Param = ALPHA.of_kind(Kind::Pointer(Element::Float));
const FLOAT_BETA: Param = BETA.of_kind(Kind::Pointer(Element::Float));

functions! {
    GEMV: rocblas_Xgemv {
        handle: Object = HANDLE, transA: Operation = TRANS_A, m: i64 = M, n: i64 = N, alpha: Pointer = ALPHA,
        A: Pointer = A.data, lda: i64 = LDA, stride_a: i64 = A.stride, x: Pointer = X.data, incx: i64 = INCX,
        stride_x: i64 = X.stride, beta: Pointer = BETA, y: Pointer = Y.data, incy: i64 = INCY,
        stride_y: i64 = Y.stride, batch_count: i64 = BATCH_COUNT,
    } = blas("rocblas_?gemv");

    GEMV_IN_FLOAT: rocblas_hshgemv(rocblas_Xgemv, FLOAT_ALPHA, FLOAT_BETA) = blas("rocblas_?gemv").batched_only()
        .types(&[(F16, "hsh"), (BF16, "tst")]).nvidia_types(&[(F16, "HSH"), (BF16, "TST")]);

    GEMV_TO_FLOAT: rocblas_hssgemv(rocblas_Xgemv, FLOAT_ALPHA, FLOAT_BETA, Y.data_of(Element::Float)) =
        blas("rocblas_?gemv").batched_only().types(&[(F16, "hss"), (BF16, "tss")])
        .nvidia_types(&[(F16, "HSS"), (BF16, "TSS")]);

    GBMV: rocblas_Xgbmv {
        handle: Object = HANDLE, trans: Operation = TRANS_A, m: i64 = M, n: i64 = N, kl: i64 = KL, ku: i64 = KU,
        alpha: Pointer = ALPHA, A: Pointer = A.data, lda: i64 = LDA, stride_a: i64 = A.stride, x: Pointer = X.data,
        incx: i64 = INCX, stride_x: i64 = X.stride, beta: Pointer = BETA, y: Pointer = Y.data, incy: i64 = INCY,
        stride_y: i64 = Y.stride, batch_count: i64 = BATCH_COUNT,
    } = blas("rocblas_?gbmv");

    SYMV: rocblas_Xsymv {
        handle: Object = HANDLE, uplo: Fill = UPLO, n: i64 = N, alpha: Pointer = ALPHA, A: Pointer = A.data,
        lda: i64 = LDA, stride_a: i64 = A.stride, x: Pointer = X.data, incx: i64 = INCX, stride_x: i64 = X.stride,
        beta: Pointer = BETA, y: Pointer = Y.data, incy: i64 = INCY, stride_y: i64 = Y.stride,
        batch_count: i64 = BATCH_COUNT,
    } = blas("rocblas_?symv");

    SBMV: rocblas_Xsbmv {
        handle: Object = HANDLE, uplo: Fill = UPLO, n: i64 = N, k: i64 = K, alpha: Pointer = ALPHA, A: Pointer = A.data,
        lda: i64 = LDA, stride_a: i64 = A.stride, x: Pointer = X.data, incx: i64 = INCX, stride_x: i64 = X.stride,
        beta: Pointer = BETA, y: Pointer = Y.data, incy: i64 = INCY, stride_y: i64 = Y.stride,
        batch_count: i64 = BATCH_COUNT,
    } = blas("rocblas_?sbmv").types(REAL_FLOATS);

    SPMV: rocblas_Xspmv {
        handle: Object = HANDLE, uplo: Fill = UPLO, n: i64 = N, alpha: Pointer = ALPHA, A: Pointer = A.data,
        stride_a: i64 = A.stride, x: Pointer = X.data, incx: i64 = INCX, stride_x: i64 = X.stride,
        beta: Pointer = BETA, y: Pointer = Y.data, incy: i64 = INCY, stride_y: i64 = Y.stride,
        batch_count: i64 = BATCH_COUNT,
    } = blas("rocblas_?spmv").types(REAL_FLOATS);

    HEMV: rocblas_Xhemv(rocblas_Xsymv) = blas("rocblas_?hemv").types(COMPLEX_FLOATS);

    HBMV: rocblas_Xhbmv(rocblas_Xsbmv) = blas("rocblas_?hbmv").types(COMPLEX_FLOATS);

    HPMV: rocblas_Xhpmv(rocblas_Xspmv) = blas("rocblas_?hpmv").types(COMPLEX_FLOATS);

    GER: rocblas_Xger {
        handle: Object = HANDLE, m: i64 = M, n: i64 = N, alpha: Pointer = ALPHA, x: Pointer = X.data,
        incx: i64 = INCX, stride_x: i64 = X.stride, y: Pointer = Y.data, incy: i64 = INCY, stride_y: i64 = Y.stride,
        A: Pointer = A.data, lda: i64 = LDA, stride_a: i64 = A.stride, batch_count: i64 = BATCH_COUNT,
    } = blas("rocblas_?ger").types(REAL_FLOATS);

    GERU: rocblas_Xgeru(rocblas_Xger) = blas("rocblas_?geru").types(COMPLEX_FLOATS);

    GERC: rocblas_Xgerc(rocblas_Xger) = blas("rocblas_?gerc").types(COMPLEX_FLOATS);

    SYR: rocblas_Xsyr {
        handle: Object = HANDLE, uplo: Fill = UPLO, n: i64 = N, alpha: Pointer = ALPHA, x: Pointer = X.data,
        incx: i64 = INCX, stride_x: i64 = X.stride, A: Pointer = A.data, lda: i64 = LDA, stride_a: i64 = A.stride,
        batch_count: i64 = BATCH_COUNT,
    } = blas("rocblas_?syr");

    SPR: rocblas_Xspr {
        handle: Object = HANDLE, uplo: Fill = UPLO, n: i64 = N, alpha: Pointer = ALPHA, x: Pointer = X.data,
        incx: i64 = INCX, stride_x: i64 = X.stride, AP: Pointer = A.data, stride_a: i64 = A.stride,
        batch_count: i64 = BATCH_COUNT,
    } = blas("rocblas_?spr");

    HER: rocblas_Xher(rocblas_Xsyr, REAL_ALPHA) = blas("rocblas_?her").types(COMPLEX_FLOATS);

    HPR: rocblas_Xhpr(rocblas_Xspr, REAL_ALPHA) = blas("rocblas_?hpr").types(COMPLEX_FLOATS);

    SYR2: rocblas_Xsyr2 {
        handle: Object = HANDLE, uplo: Fill = UPLO, n: i64 = N, alpha: Pointer = ALPHA, x: Pointer = X.data,
        incx: i64 = INCX, stride_x: i64 = X.stride, y: Pointer = Y.data, incy: i64 = INCY, stride_y: i64 = Y.stride,
        A: Pointer = A.data, lda: i64 = LDA, stride_a: i64 = A.stride, batch_count: i64 = BATCH_COUNT,
    } = blas("rocblas_?syr2");

    SPR2: rocblas_Xspr2 {
        handle: Object = HANDLE, uplo: Fill = UPLO, n: i64 = N, alpha: Pointer = ALPHA, x: Pointer = X.data,
        incx: i64 = INCX, stride_x: i64 = X.stride, y: Pointer = Y.data, incy: i64 = INCY, stride_y: i64 = Y.stride,
        AP: Pointer = A.data, stride_a: i64 = A.stride, batch_count: i64 = BATCH_COUNT,
    } = blas("rocblas_?spr2").types(REAL_FLOATS);

    HER2: rocblas_Xher2(rocblas_Xsyr2) = blas("rocblas_?her2").types(COMPLEX_FLOATS);

    HPR2: rocblas_Xhpr2(rocblas_Xspr2) = blas("rocblas_?hpr2").types(COMPLEX_FLOATS);

    TRMV: rocblas_Xtrmv {
        handle: Object = HANDLE, uplo: Fill = UPLO, transA: Operation = TRANS_A, diag: Diagonal = DIAG, n: i64 = N,
        A: Pointer = A.data, lda: i64 = LDA, stride_a: i64 = A.stride, x: Pointer = X.data, incx: i64 = INCX,
        stride_x: i64 = X.stride, batch_count: i64 = BATCH_COUNT,
    } = blas("rocblas_?trmv");

    TBMV: rocblas_Xtbmv {
        handle: Object = HANDLE, uplo: Fill = UPLO, trans: Operation = TRANS_A, diag: Diagonal = DIAG, n: i64 = N,
        k: i64 = K, A: Pointer = A.data, lda: i64 = LDA, stride_a: i64 = A.stride, x: Pointer = X.data,
        incx: i64 = INCX, stride_x: i64 = X.stride, batch_count: i64 = BATCH_COUNT,
    } = blas("rocblas_?tbmv");

    TPMV: rocblas_Xtpmv {
        handle: Object = HANDLE, uplo: Fill = UPLO, transA: Operation = TRANS_A, diag: Diagonal = DIAG, n: i64 = N,
        A: Pointer = A.data, stride_a: i64 = A.stride, x: Pointer = X.data, incx: i64 = INCX,
        stride_x: i64 = X.stride, batch_count: i64 = BATCH_COUNT,
    } = blas("rocblas_?tpmv");

    TRSV: rocblas_Xtrsv(rocblas_Xtrmv) = blas("rocblas_?trsv");

    TBSV: rocblas_Xtbsv {
        handle: Object = HANDLE, uplo: Fill = UPLO, transA: Operation = TRANS_A, diag: Diagonal = DIAG, n: i64 = N,
        k: i64 = K, A: Pointer = A.data, lda: i64 = LDA, stride_a: i64 = A.stride, x: Pointer = X.data,
        incx: i64 = INCX, stride_x: i64 = X.stride, batch_count: i64 = BATCH_COUNT,
    } = blas("rocblas_?tbsv");

    TPSV: rocblas_Xtpsv {
        handle: Object = HANDLE, uplo: Fill = UPLO, transA: Operation = TRANS_A, diag: Diagonal = DIAG, n: i64 = N,
        AP: Pointer = A.data, stride_a: i64 = A.stride, x: Pointer = X.data, incx: i64 = INCX,
        stride_x: i64 = X.stride, batch_count: i64 = BATCH_COUNT,
    } = blas("rocblas_?tpsv");
}
