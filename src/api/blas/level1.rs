//! rocBLAS's level 1: vectors.

use crate::api::call::{Object, Pointer};
use crate::api::table::functions;
use crate::data::scalar::DataType;
use DataType::{BF16, C32, C64, F16, F32, F64};

use super::types::{AXPY_TYPES, DOT_TYPES, NRM2_TYPES, ROT_TYPES, SCAL_TYPES};
use super::{
    A, ALPHA, ALPHA_TYPE, B, BATCH_COUNT, COMPLEX_FLOATS, COMPUTE_TYPE, Element, FLOATS_AND_HALF, HANDLE, INCX, INCY,
    Kind, Letters, N, Operand, Param, REAL_ALPHA, REAL_FLOATS, X, Y, blas, opaque,
};

// Level-1 functions return early for a negative size, and accept any increment.
const LENGTH: Param = N.unchecked();
const COUNT: Param = BATCH_COUNT.unchecked();
const ANY_INCX: Param = INCX.unchecked();
const ANY_INCY: Param = INCY.unchecked();

/// The result of a reduction. Every form stores one number for each batch index, contiguously.
pub const RESULT: Operand = Operand::new(["result", "", "", "result_type"]);
pub const COSINE: Operand = Operand::new(["c", "", "stride_cosine", "cs_type"]);
pub const SINE: Operand = Operand::new(["s", "", "stride_sine", "cs_type"]);
pub const ROTATION: Operand = Operand::scalars("param", "stride_param");
pub const D1: Operand = Operand::scalars("d1", "stride_d1");
pub const D2: Operand = Operand::scalars("d2", "stride_d2");

/// Declares a pointer that does not become an array of pointers in the batched form.
const fn single(operand: Operand, element: Element) -> Param {
    operand.data.of_kind(Kind::Pointer(element))
}

const REAL_RESULTS: Letters = &[(F32, "s"), (F64, "d"), (C32, "sc"), (C64, "dz")];
const REAL_SCALARS: Letters = &[(C32, "cs"), (C64, "zd")];

functions! {
    AXPY: rocblas_Xaxpy {
        handle: Object = HANDLE, n: i64 = LENGTH, alpha: Pointer = ALPHA, x: Pointer = X.data, incx: i64 = ANY_INCX,
        stride_x: i64 = X.stride, y: Pointer = Y.data, incy: i64 = ANY_INCY, stride_y: i64 = Y.stride,
        batch_count: i64 = COUNT,
    } = blas("rocblas_?axpy").types(FLOATS_AND_HALF);

    AXPY_EX: rocblas_axpy_ex {
        handle: Object = HANDLE, n: i64 = LENGTH, alpha: Pointer = opaque(ALPHA), alpha_type: DataType = ALPHA_TYPE,
        x: Pointer = opaque(X.data), x_type: DataType = X.ty, incx: i64 = ANY_INCX, stride_x: i64 = X.stride,
        y: Pointer = opaque(Y.data), y_type: DataType = Y.ty, incy: i64 = ANY_INCY, stride_y: i64 = Y.stride,
        batch_count: i64 = COUNT, execution_type: DataType = COMPUTE_TYPE,
    } = blas("rocblas_axpy_ex").mixing(AXPY_TYPES).nvidia_name("cublasAxpyEx");

    SCAL: rocblas_Xscal {
        handle: Object = HANDLE, n: i64 = LENGTH, alpha: Pointer = ALPHA, x: Pointer = X.data, incx: i64 = ANY_INCX,
        stride_x: i64 = X.stride, batch_count: i64 = COUNT,
    } = blas("rocblas_?scal");

    SCAL_BY_REAL: rocblas_XYscal(rocblas_Xscal, REAL_ALPHA) = blas("rocblas_?scal").types(REAL_SCALARS);

    SCAL_EX: rocblas_scal_ex {
        handle: Object = HANDLE, n: i64 = LENGTH, alpha: Pointer = opaque(ALPHA), alpha_type: DataType = ALPHA_TYPE,
        x: Pointer = opaque(X.data), x_type: DataType = X.ty, incx: i64 = ANY_INCX, stride_x: i64 = X.stride,
        batch_count: i64 = COUNT, execution_type: DataType = COMPUTE_TYPE,
    } = blas("rocblas_scal_ex").mixing(SCAL_TYPES).nvidia_name("cublasScalEx");

    COPY: rocblas_Xcopy {
        handle: Object = HANDLE, n: i64 = LENGTH, x: Pointer = X.data, incx: i64 = ANY_INCX, stride_x: i64 = X.stride,
        y: Pointer = Y.data, incy: i64 = ANY_INCY, stride_y: i64 = Y.stride, batch_count: i64 = COUNT,
    } = blas("rocblas_?copy");

    SWAP: rocblas_Xswap(rocblas_Xcopy) = blas("rocblas_?swap");

    DOT: rocblas_Xdot {
        handle: Object = HANDLE, n: i64 = LENGTH, x: Pointer = X.data, incx: i64 = ANY_INCX, stride_x: i64 = X.stride,
        y: Pointer = Y.data, incy: i64 = ANY_INCY, stride_y: i64 = Y.stride, batch_count: i64 = COUNT,
        result: Pointer = single(RESULT, Element::Data),
    } = blas("rocblas_?dot").types(&[(F32, "s"), (F64, "d"), (F16, "h"), (BF16, "bf")]);

    DOTU: rocblas_Xdotu(rocblas_Xdot) = blas("rocblas_?dotu").types(COMPLEX_FLOATS);

    DOTC: rocblas_Xdotc(rocblas_Xdot) = blas("rocblas_?dotc").types(COMPLEX_FLOATS);

    DOT_EX: rocblas_dot_ex {
        handle: Object = HANDLE, n: i64 = LENGTH, x: Pointer = opaque(X.data), x_type: DataType = X.ty,
        incx: i64 = ANY_INCX, stride_x: i64 = X.stride, y: Pointer = opaque(Y.data), y_type: DataType = Y.ty,
        incy: i64 = ANY_INCY, stride_y: i64 = Y.stride, batch_count: i64 = COUNT, result: Pointer = opaque(RESULT.data),
        result_type: DataType = RESULT.ty, execution_type: DataType = COMPUTE_TYPE,
    } = blas("rocblas_dot_ex").mixing(DOT_TYPES).nvidia_name("cublasDotEx");

    DOTC_EX: rocblas_dotc_ex(rocblas_dot_ex) = blas("rocblas_dotc_ex").mixing(DOT_TYPES).nvidia_name("cublasDotcEx");

    ASUM: rocblas_Xasum {
        handle: Object = HANDLE, n: i64 = LENGTH, x: Pointer = X.data, incx: i64 = ANY_INCX, stride_x: i64 = X.stride,
        batch_count: i64 = COUNT, results: Pointer = single(RESULT, Element::Real),
    } = blas("rocblas_?asum").types(REAL_RESULTS);

    NRM2: rocblas_Xnrm2(rocblas_Xasum) = blas("rocblas_?nrm2").types(REAL_RESULTS);

    NRM2_EX: rocblas_nrm2_ex {
        handle: Object = HANDLE, n: i64 = LENGTH, x: Pointer = opaque(X.data), x_type: DataType = X.ty,
        incx: i64 = ANY_INCX, stride_x: i64 = X.stride, batch_count: i64 = COUNT,
        results: Pointer = opaque(RESULT.data), result_type: DataType = RESULT.ty,
        execution_type: DataType = COMPUTE_TYPE,
    } = blas("rocblas_nrm2_ex").mixing(NRM2_TYPES).nvidia_name("cublasNrm2Ex");

    IAMAX: rocblas_iXamax {
        handle: Object = HANDLE, n: i64 = LENGTH, x: Pointer = X.data, incx: i64 = ANY_INCX, stride_x: i64 = X.stride,
        batch_count: i64 = COUNT, result: Pointer = single(RESULT, Element::ApiInt),
    } = blas("rocblas_i?amax");

    IAMIN: rocblas_iXamin(rocblas_Xasum, single(RESULT, Element::ApiInt)) = blas("rocblas_i?amin");

    ROT: rocblas_Xrot {
        handle: Object = HANDLE, n: i64 = LENGTH, x: Pointer = X.data, incx: i64 = ANY_INCX, stride_x: i64 = X.stride,
        y: Pointer = Y.data, incy: i64 = ANY_INCY, stride_y: i64 = Y.stride, c: Pointer = single(COSINE, Element::Real),
        s: Pointer = single(SINE, Element::Data), batch_count: i64 = COUNT,
    } = blas("rocblas_?rot");

    ROT_BY_REAL: rocblas_XYrot(rocblas_Xrot, single(SINE, Element::Real)) = blas("rocblas_?rot").types(REAL_SCALARS);

    ROT_EX: rocblas_rot_ex {
        handle: Object = HANDLE, n: i64 = LENGTH, x: Pointer = opaque(X.data), x_type: DataType = X.ty,
        incx: i64 = ANY_INCX, stride_x: i64 = X.stride, y: Pointer = opaque(Y.data), y_type: DataType = Y.ty,
        incy: i64 = ANY_INCY, stride_y: i64 = Y.stride, c: Pointer = opaque(COSINE.data),
        s: Pointer = opaque(SINE.data), cs_type: DataType = SINE.ty, batch_count: i64 = COUNT,
        execution_type: DataType = COMPUTE_TYPE,
    } = blas("rocblas_rot_ex").mixing(ROT_TYPES).nvidia_name("cublasRotEx");

    ROTM: rocblas_Xrotm {
        handle: Object = HANDLE, n: i64 = LENGTH, x: Pointer = X.data, incx: i64 = ANY_INCX, stride_x: i64 = X.stride,
        y: Pointer = Y.data, incy: i64 = ANY_INCY, stride_y: i64 = Y.stride, param: Pointer = ROTATION.data,
        stride_param: i64 = ROTATION.stride, batch_count: i64 = COUNT,
    } = blas("rocblas_?rotm").types(REAL_FLOATS);

    ROTG: rocblas_Xrotg {
        handle: Object = HANDLE, a: Pointer = A.data, stride_a: i64 = A.stride, b: Pointer = B.data,
        stride_b: i64 = B.stride, c: Pointer = COSINE.data_of(Element::Real), stride_c: i64 = COSINE.stride,
        s: Pointer = SINE.data, stride_s: i64 = SINE.stride, batch_count: i64 = COUNT,
    } = blas("rocblas_?rotg");

    ROTMG: rocblas_Xrotmg {
        handle: Object = HANDLE, d1: Pointer = D1.data, stride_d1: i64 = D1.stride, d2: Pointer = D2.data,
        stride_d2: i64 = D2.stride, x1: Pointer = X.data, stride_x1: i64 = X.stride, y1: Pointer = Y.data,
        stride_y1: i64 = Y.stride, param: Pointer = ROTATION.data, stride_param: i64 = ROTATION.stride,
        batch_count: i64 = COUNT,
    } = blas("rocblas_?rotmg").types(REAL_FLOATS);
}
