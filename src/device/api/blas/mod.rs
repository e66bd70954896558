//! rocBLAS: the handle, and the parameters that its levels share.

pub mod choices;
pub mod level1;
pub mod level2;
pub mod level3;

use choices::*;

use super::runtime::{BYTES, INT_RESULT, STREAM, TEXT};
use crate::data::scalar::DataType;
use crate::device::function::{Api, Function, Letters, functions};
use crate::device::gpu::HandleFunctions;
use crate::device::param::{Element, Kind, Misuse, Param};

pub fn all() -> impl Iterator<Item = &'static Function> {
    [ALL, level1::ALL, level2::ALL, level3::ALL].into_iter().flatten().copied()
}

/// Declared with the parameters of its strided-batched form, from which the other two follow.
pub const fn blas(name: &'static str, params: &'static [Param]) -> Function {
    Function::new(Api::Blas, name, params).with_wide_form()
}

const fn auxiliary(name: &'static str, nvidia: &'static str, params: &'static [Param]) -> Function {
    Function::new(Api::Blas, name, params).nvidia_name(nvidia)
}

pub const FLOATS_AND_HALF: Letters =
    &[(DataType::F32, "s"), (DataType::F64, "d"), (DataType::C32, "c"), (DataType::C64, "z"), (DataType::F16, "h")];

pub const HANDLE: Param = Param::new("handle", Kind::Handle);
pub const POINTER_MODE: Param = Param::choice("mode", &POINTER_MODES);
pub const ATOMICS_MODE: Param = Param::choice("atomics_mode", &ATOMICS_MODES);

pub const M: Param = Param::size("m");
pub const N: Param = Param::size("n");
pub const K: Param = Param::size("k");
pub const BATCH_COUNT: Param = Param::size("batch_count").of_kind(Kind::BatchCount);

pub const TRANS_A: Param = Param::choice("transA", &OPERATIONS).refusing(&[Misuse::Unknown]);
pub const TRANS_B: Param = Param::choice("transB", &OPERATIONS).refusing(&[Misuse::Unknown]);
pub const SIDE: Param = Param::choice("side", &SIDES).refusing(&[Misuse::Unknown]);
pub const UPLO: Param = Param::choice("uplo", &FILLS).refusing(&[Misuse::Unknown]);
pub const DIAG: Param = Param::choice("diag", &DIAGONALS).refusing(&[Misuse::Unknown]);

pub const ALPHA: Param = Param::pointer("alpha", Element::Data);
pub const BETA: Param = Param::pointer("beta", Element::Data);

/// The parameters of one matrix or vector.
#[derive(Clone, Copy)]
pub struct Operand {
    pub data: Param,
    /// The leading dimension or the increment.
    pub step: Param,
    pub stride: Param,
}

impl Operand {
    pub const fn new(data: &'static str, step: &'static str, stride: &'static str) -> Self {
        let step = Param::int(step).refusing(&[Misuse::Zero]);
        Self { data: Param::new(data, Kind::Operand(Element::Data)), step, stride: Param::new(stride, Kind::Stride) }
    }
}

pub const A: Operand = Operand::new("A", "lda", "stride_a");
pub const B: Operand = Operand::new("B", "ldb", "stride_b");
pub const C: Operand = Operand::new("C", "ldc", "stride_c");
pub const X: Operand = Operand::new("x", "incx", "stride_x");
pub const Y: Operand = Operand::new("y", "incy", "stride_y");

pub static HANDLE_FUNCTIONS: HandleFunctions = HandleFunctions {
    handle: HANDLE,
    create: &CREATE,
    set_pointer_mode: (&SET_POINTER_MODE, POINTER_MODE),
    set_stream: &SET_STREAM,
};

functions! {
    CREATE = auxiliary("rocblas_create_handle", "cublasCreate", &[Param::object("handle", "rocblas_handle").created()]);
    SET_POINTER_MODE = auxiliary("rocblas_set_pointer_mode", "cublasSetPointerMode", &[HANDLE, POINTER_MODE]);
    SET_STREAM = auxiliary("rocblas_set_stream", "cublasSetStream", &[HANDLE, STREAM]);
    SET_ATOMICS_MODE = auxiliary("rocblas_set_atomics_mode", "cublasSetAtomicsMode", &[HANDLE, ATOMICS_MODE]);
    GET_VERSION_STRING = Function::new(Api::Blas, "rocblas_get_version_string", &[TEXT, BYTES]);
    GET_VERSION = auxiliary("cublasGetVersion", "cublasGetVersion", &[HANDLE, INT_RESULT]);
}
