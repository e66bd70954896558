//! rocBLAS's level 1: vectors.

use DataType::{BF16, C32, C64, F16, F32, F64};

use super::types::*;
use super::*;

// Level 1 returns at once for a negative size, and takes any increment.
const LENGTH: Param = N.unchecked();
const COUNT: Param = BATCH_COUNT.unchecked();
const INCX: Param = X.step.unchecked();
const INCY: Param = Y.step.unchecked();

/// One number for each member of a batch, side by side in every form.
pub const RESULT: Operand = Operand::new(["result", "", "", "result_type"]);
pub const COSINE: Operand = Operand::new(["c", "", "stride_cosine", "cs_type"]);
pub const SINE: Operand = Operand::new(["s", "", "stride_sine", "cs_type"]);
pub const ROTATION: Operand = Operand::scalars("param", "stride_param");
pub const D1: Operand = Operand::scalars("d1", "stride_d1");
pub const D2: Operand = Operand::scalars("d2", "stride_d2");

/// A pointer that stays one pointer in the batched form.
const fn single(operand: Operand, element: Element) -> Param {
    operand.data.of_kind(Kind::Pointer(element))
}

const REAL_RESULTS: Letters = &[(F32, "s"), (F64, "d"), (C32, "sc"), (C64, "dz")];
const REAL_SCALARS: Letters = &[(C32, "cs"), (C64, "zd")];

const TWO_VECTORS: &[Param] = &[HANDLE, LENGTH, X.data, INCX, X.stride, Y.data, INCY, Y.stride, COUNT];
const NORM_PARAMS: &[Param] = &[HANDLE, LENGTH, X.data, INCX, X.stride, COUNT, single(RESULT, Element::Real)];
const INDEX_PARAMS: &[Param] = &[HANDLE, LENGTH, X.data, INCX, X.stride, COUNT, single(RESULT, Element::ApiInt)];
const DOT_PARAMS: &[Param] =
    &[HANDLE, LENGTH, X.data, INCX, X.stride, Y.data, INCY, Y.stride, COUNT, single(RESULT, Element::Data)];
#[rustfmt::skip]
const DOT_EX_PARAMS: &[Param] = &[HANDLE, LENGTH, opaque(X.data), X.ty, INCX, X.stride,
    opaque(Y.data), Y.ty, INCY, Y.stride, COUNT, opaque(RESULT.data), RESULT.ty, COMPUTE_TYPE];

functions! {
    AXPY = blas("rocblas_?axpy", &[HANDLE, LENGTH, ALPHA, X.data, INCX, X.stride, Y.data, INCY, Y.stride, COUNT])
        .types(FLOATS_AND_HALF);
    AXPY_EX = blas("rocblas_axpy_ex", &[HANDLE, LENGTH, opaque(ALPHA), ALPHA_TYPE, opaque(X.data), X.ty, INCX, X.stride,
        opaque(Y.data), Y.ty, INCY, Y.stride, COUNT, COMPUTE_TYPE]).mixing(AXPY_TYPES).nvidia_name("cublasAxpyEx");
    SCAL = blas("rocblas_?scal", &[HANDLE, LENGTH, ALPHA, X.data, INCX, X.stride, COUNT]);
    SCAL_BY_REAL = blas("rocblas_?scal", &[HANDLE, LENGTH, REAL_ALPHA, X.data, INCX, X.stride, COUNT])
        .types(REAL_SCALARS);
    SCAL_EX = blas("rocblas_scal_ex", &[HANDLE, LENGTH, opaque(ALPHA), ALPHA_TYPE, opaque(X.data), X.ty, INCX, X.stride,
        COUNT, COMPUTE_TYPE]).mixing(SCAL_TYPES).nvidia_name("cublasScalEx");
    COPY = blas("rocblas_?copy", TWO_VECTORS);
    SWAP = blas("rocblas_?swap", TWO_VECTORS);

    DOT = blas("rocblas_?dot", DOT_PARAMS).types(&[(F32, "s"), (F64, "d"), (F16, "h"), (BF16, "bf")]);
    DOTU = blas("rocblas_?dotu", DOT_PARAMS).types(COMPLEX_FLOATS);
    DOTC = blas("rocblas_?dotc", DOT_PARAMS).types(COMPLEX_FLOATS);
    DOT_EX = blas("rocblas_dot_ex", DOT_EX_PARAMS).mixing(DOT_TYPES).nvidia_name("cublasDotEx");
    DOTC_EX = blas("rocblas_dotc_ex", DOT_EX_PARAMS).mixing(DOT_TYPES).nvidia_name("cublasDotcEx");
    ASUM = blas("rocblas_?asum", NORM_PARAMS).types(REAL_RESULTS);
    NRM2 = blas("rocblas_?nrm2", NORM_PARAMS).types(REAL_RESULTS);
    NRM2_EX = blas("rocblas_nrm2_ex", &[HANDLE, LENGTH, opaque(X.data), X.ty, INCX, X.stride, COUNT,
        opaque(RESULT.data), RESULT.ty, COMPUTE_TYPE]).mixing(NRM2_TYPES).nvidia_name("cublasNrm2Ex");
    IAMAX = blas("rocblas_i?amax", INDEX_PARAMS);
    IAMIN = blas("rocblas_i?amin", INDEX_PARAMS);

    ROT = blas("rocblas_?rot", &[HANDLE, LENGTH, X.data, INCX, X.stride, Y.data, INCY, Y.stride,
        single(COSINE, Element::Real), single(SINE, Element::Data), COUNT]);
    ROT_BY_REAL = blas("rocblas_?rot", &[HANDLE, LENGTH, X.data, INCX, X.stride, Y.data, INCY, Y.stride,
        single(COSINE, Element::Real), single(SINE, Element::Real), COUNT]).types(REAL_SCALARS);
    ROT_EX = blas("rocblas_rot_ex", &[HANDLE, LENGTH, opaque(X.data), X.ty, INCX, X.stride,
        opaque(Y.data), Y.ty, INCY, Y.stride, opaque(COSINE.data), opaque(SINE.data), SINE.ty, COUNT, COMPUTE_TYPE])
        .mixing(ROT_TYPES).nvidia_name("cublasRotEx");
    ROTM = blas("rocblas_?rotm", &[HANDLE, LENGTH, X.data, INCX, X.stride, Y.data, INCY, Y.stride,
        ROTATION.data, ROTATION.stride, COUNT]).types(REAL_FLOATS);
    ROTG = blas("rocblas_?rotg", &[HANDLE, A.data, A.stride, B.data, B.stride,
        COSINE.data_of(Element::Real), COSINE.stride, SINE.data, SINE.stride, COUNT]);
    ROTMG = blas("rocblas_?rotmg", &[HANDLE, D1.data, D1.stride, D2.data, D2.stride, X.data, X.stride, Y.data, Y.stride,
        ROTATION.data, ROTATION.stride, COUNT]).types(REAL_FLOATS);
}
