//! The table's entries for rocBLAS.
//!
//! This file has the handle's functions, and the parameters that the other files share. The routines are in `level1`,
//! `level2`, `level3`, `grouped` and `transfer`. `choices` has the enums, `types` has the type combinations of the
//! `_ex` functions, `variables` has what the library reads from its environment, and `log_format` has how it logs calls.

pub mod choices;
pub mod grouped;
pub mod level1;
pub mod level2;
pub mod level3;
pub mod log_format;
pub mod transfer;
mod type_params;
pub mod types;
pub mod variables;

use super::call::{Created, Object, Pointer, Reports};
use super::table::functions;
use choices::{
    ANY_INT32, ATOMICS_MODES, AtomicsMode, DATA_TYPES, DIAGONALS, EMULATION_STRATEGIES, EmulationStrategy, FILLS,
    GEMM_ALGORITHMS, GEMM_COMPUTE_TYPES, MATH_MODES, MathMode, OPERATIONS, POINTER_MODES, SEMIRINGS, SIDES, Semiring,
};

use super::function::{Api, COMPLEX_FLOATS, Function, Letters, Prototype, REAL_FLOATS};
use super::param::{BadArgument, Element, Kind, Param};
use super::runtime::{BYTES, INT_RESULT, STREAM, TEXT};
use crate::data::options::{Fill, Operation, PointerMode};
use crate::data::scalar::DataType;
use crate::data::view::Structure;

/// Returns every rocBLAS entry.
pub fn all() -> impl Iterator<Item = &'static Function> {
    [ALL, level1::ALL, level2::ALL, level3::ALL, grouped::ALL, transfer::ALL]
        .into_iter()
        .flatten()
        .copied()
}

/// Starts the entry of a routine that also has a `_64` form. Give it the parameters of its strided-batched form; the
/// plain and the batched form follow from those.
pub const fn blas(name: &'static str) -> Function {
    Function::new(Api::Blas, name).with_wide_form()
}

const fn auxiliary(name: &'static str, nvidia: &'static str) -> Function {
    Function::new(Api::Blas, name).nvidia_name(nvidia)
}

pub const FLOATS_AND_HALF: Letters = &[
    (DataType::F32, "s"),
    (DataType::F64, "d"),
    (DataType::C32, "c"),
    (DataType::C64, "z"),
    (DataType::F16, "h"),
];

pub const HANDLE: Param = Param::new("handle", Kind::Handle);
pub const POINTER_MODE: Param = Param::choice("mode", &POINTER_MODES);
pub const ATOMICS_MODE: Param = Param::choice("atomics_mode", &ATOMICS_MODES);
pub const MODE_FOUND: Param = Param::pointer("mode found", Element::Choice(&POINTER_MODES));
pub const MATH_MODE: Param = Param::choice("math_mode", &MATH_MODES);
pub const WORKSPACE: Param = Param::pointer("workspace", Element::Void).unchecked();
pub const WORKSPACE_SIZE: Param = Param::new("workspace size", Kind::Usize);
pub const WORKSPACE_SIZE_FOUND: Param = Param::pointer("workspace size found", Element::Usize);
pub const ALPHA_STRIDE: Param = Param::new("alpha_stride", Kind::Int64);
pub const BETA_STRIDE: Param = Param::new("beta_stride", Kind::Int64);
pub const STRIDE_FOUND: Param = Param::pointer("stride found", Element::Int64);
pub const EMULATION_STRATEGY: Param =
    Param::choice("strategy", &EMULATION_STRATEGIES).rejecting(&[BadArgument::Unknown]);
const ALLOCATION: Param = Param::object("allocation", "struct rocblas_device_malloc_base*");
const ALLOCATION_COUNT: Param = Param::new("count", Kind::Usize);

pub const M: Param = Param::size("m");
pub const N: Param = Param::size("n");
pub const K: Param = Param::size("k");
pub const KL: Param = Param::size("kl");
pub const KU: Param = Param::size("ku");
pub const BATCH_COUNT: Param = Param::size("batch_count").of_kind(Kind::BatchCount);

pub const TRANS_A: Param = Param::choice("transA", &OPERATIONS).rejecting(&[BadArgument::Unknown]);
pub const TRANS_B: Param = Param::choice("transB", &OPERATIONS).rejecting(&[BadArgument::Unknown]);
pub const SIDE: Param = Param::choice("side", &SIDES).rejecting(&[BadArgument::Unknown]);
pub const UPLO: Param = Param::choice("uplo", &FILLS).rejecting(&[BadArgument::Unknown]);
pub const DIAG: Param = Param::choice("diag", &DIAGONALS).rejecting(&[BadArgument::Unknown]);

pub const ALPHA: Param = Param::pointer("alpha", Element::Data);
pub const BETA: Param = Param::pointer("beta", Element::Data);
const REAL_ALPHA: Param = ALPHA.of_kind(Kind::Pointer(Element::Real));
const REAL_BETA: Param = BETA.of_kind(Kind::Pointer(Element::Real));

pub const ALPHA_TYPE: Param = Param::choice("alpha_type", &DATA_TYPES);
pub const COMPUTE_TYPE: Param = Param::choice("computeType", &DATA_TYPES);

/// Makes `param` a `void*`, which is how the `_ex` functions declare both a pointer and an array of pointers.
const fn opaque(param: Param) -> Param {
    param.of_kind(Kind::Pointer(Element::Void))
}

/// The parameters of one matrix or vector.
#[derive(Clone, Copy)]
pub struct Operand {
    pub data: Param,
    /// A matrix's leading dimension, or a vector's increment.
    pub ld_or_inc: Param,
    pub stride: Param,
    /// The element type, which only the `_ex` functions take.
    pub ty: Param,
}

impl Operand {
    const fn new([data, ld_or_inc, stride, ty]: [&'static str; 4]) -> Self {
        Self {
            data: Param::new(data, Kind::Operand(Element::Data)),
            ld_or_inc: Param::int(ld_or_inc).rejecting(&[BadArgument::Zero]),
            stride: Param::new(stride, Kind::Stride),
            ty: Param::choice(ty, &DATA_TYPES),
        }
    }

    /// Declares an operand that holds a few contiguous scalars for each batch index.
    const fn scalars(data: &'static str, stride: &'static str) -> Self {
        Self::new([data, "", stride, ""])
    }

    /// Returns the data parameter, for elements that are not of the function's type.
    const fn data_of(self, element: Element) -> Param {
        self.data.of_kind(Kind::Operand(element))
    }
}

pub const A: Operand = Operand::new(["A", "lda", "stride_a", "a_type"]);
pub const B: Operand = Operand::new(["B", "ldb", "stride_b", "b_type"]);
pub const C: Operand = Operand::new(["C", "ldc", "stride_c", "c_type"]);
pub const D: Operand = Operand::new(["D", "ldd", "stride_d", "d_type"]);
pub const X: Operand = Operand::new(["x", "incx", "stride_x", "x_type"]);
pub const Y: Operand = Operand::new(["y", "incy", "stride_y", "y_type"]);

pub const LDA: Param = A.ld_or_inc;
pub const LDB: Param = B.ld_or_inc;
pub const LDC: Param = C.ld_or_inc;
pub const LDD: Param = D.ld_or_inc;
pub const INCX: Param = X.ld_or_inc;
pub const INCY: Param = Y.ld_or_inc;

/// The storage scheme of a level-2 function's matrix.
#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    Full,
    Band,
    Packed,
}

impl Storage {
    /// Infers the storage from the parameters that `function` takes.
    pub fn of(function: &Function) -> Self {
        match (function.takes(LDA), function.takes(K) || function.takes(KL)) {
            (false, _) => Self::Packed,
            (true, true) => Self::Band,
            (true, false) => Self::Full,
        }
    }
}

/// Selects the plain form of a routine (symv, geru, dotu) or the conjugating one (hemv, gerc, dotc).
#[derive(Clone, Copy, PartialEq)]
pub enum Conjugation {
    Plain,
    Conjugate,
}

impl Conjugation {
    /// Returns the structure of a symmetric or Hermitian matrix of which the `fill` triangle is stored.
    pub fn structure(self, fill: Fill) -> Structure {
        if self == Self::Plain {
            Structure::Symmetric(fill)
        } else {
            Structure::Hermitian(fill)
        }
    }

    /// Returns the transpose or the conjugate transpose.
    pub fn operation(self) -> Operation {
        if self == Self::Plain {
            Operation::Transpose
        } else {
            Operation::ConjugateTranspose
        }
    }

    /// Returns whether a rank update of type `ty` rejects `operation` as the wrong kind of transpose.
    pub fn rejects(self, operation: Operation, ty: DataType) -> bool {
        ty.is_complex() && ![Operation::None, self.operation()].contains(&operation)
    }
}

functions! {
    CREATE: rocblas_create_handle { handle: Created = Param::object("handle", "rocblas_handle").created() } =
        auxiliary("rocblas_create_handle", "cublasCreate").destroyed_by(&DESTROY);

    DESTROY: rocblas_destroy_handle { handle: Object = HANDLE } = auxiliary("rocblas_destroy_handle", "cublasDestroy");

    SET_POINTER_MODE: rocblas_set_pointer_mode { handle: Object = HANDLE, pointer_mode: PointerMode = POINTER_MODE } =
        auxiliary("rocblas_set_pointer_mode", "cublasSetPointerMode");

    SET_STREAM: rocblas_set_stream { handle: Object = HANDLE, stream: Object = STREAM } =
        auxiliary("rocblas_set_stream", "cublasSetStream");

    SET_ATOMICS_MODE: rocblas_set_atomics_mode { handle: Object = HANDLE, atomics_mode: AtomicsMode = ATOMICS_MODE } =
        auxiliary("rocblas_set_atomics_mode", "cublasSetAtomicsMode");

    SET_MATH_MODE: rocblas_set_math_mode { handle: Object = HANDLE, math_mode: MathMode = MATH_MODE } =
        auxiliary("rocblas_set_math_mode", "cublasSetMathMode");

    SET_WORKSPACE: rocblas_set_workspace {
        handle: Object = HANDLE, addr: Pointer = WORKSPACE, size: usize = WORKSPACE_SIZE,
    } = auxiliary("rocblas_set_workspace", "cublasSetWorkspace");

    START_SIZE_QUERY: rocblas_start_device_memory_size_query { handle: Object = HANDLE } =
        Function::new(Api::Blas, "rocblas_start_device_memory_size_query");

    STOP_SIZE_QUERY: rocblas_stop_device_memory_size_query {
        handle: Object = HANDLE, size: Pointer = WORKSPACE_SIZE_FOUND,
    } = Function::new(Api::Blas, "rocblas_stop_device_memory_size_query");

    SET_ALPHA_STRIDE: rocblas_set_batch_alpha_stride { handle: Object = HANDLE, alpha_stride: i64 = ALPHA_STRIDE } =
        Function::new(Api::Blas, "rocblas_set_batch_alpha_stride");

    SET_BETA_STRIDE: rocblas_set_batch_beta_stride { handle: Object = HANDLE, beta_stride: i64 = BETA_STRIDE } =
        Function::new(Api::Blas, "rocblas_set_batch_beta_stride");

    GET_ALPHA_STRIDE: rocblas_get_batch_alpha_stride {
        handle: Object = HANDLE, alpha_stride: Reports<usize> = STRIDE_FOUND,
    } = Function::new(Api::Blas, "rocblas_get_batch_alpha_stride");

    GET_BETA_STRIDE: rocblas_get_batch_beta_stride {
        handle: Object = HANDLE, beta_stride: Reports<usize> = STRIDE_FOUND,
    } = Function::new(Api::Blas, "rocblas_get_batch_beta_stride");

    SET_EMULATION_STRATEGY: rocblas_set_emulation_strategy {
        handle: Object = HANDLE, strategy: EmulationStrategy = EMULATION_STRATEGY,
    } = auxiliary("rocblas_set_emulation_strategy", "cublasSetEmulationStrategy");

    GET_EMULATION_STRATEGY: rocblas_get_emulation_strategy {
        handle: Object = HANDLE,
        strategy: Reports<EmulationStrategy> =
            MODE_FOUND.of_kind(Kind::Pointer(Element::Choice(&EMULATION_STRATEGIES))),
    } = auxiliary("rocblas_get_emulation_strategy", "cublasGetEmulationStrategy");

    INITIALIZE: rocblas_initialize {} =
        Function::new(Api::Blas, "rocblas_initialize").prototype(Prototype::ReturnsNothing);

    DEVICE_MALLOC: rocblas_device_malloc_alloc {
        handle: Object = HANDLE, res: Created = ALLOCATION.created(), count: usize = ALLOCATION_COUNT,
        size: usize = BYTES,
    } = Function::new(Api::Blas, "rocblas_device_malloc_alloc").prototype(Prototype::Variadic)
        .destroyed_by(&DEVICE_FREE);

    DEVICE_FREE: rocblas_device_malloc_free { ptr: Object = ALLOCATION } =
        Function::new(Api::Blas, "rocblas_device_malloc_free");

    GET_POINTER_MODE: rocblas_get_pointer_mode { handle: Object = HANDLE, pointer_mode: Pointer = MODE_FOUND } =
        auxiliary("rocblas_get_pointer_mode", "cublasGetPointerMode");

    GET_ATOMICS_MODE: rocblas_get_atomics_mode {
        handle: Object = HANDLE,
        atomics_mode: Pointer = MODE_FOUND.of_kind(Kind::Pointer(Element::Choice(&ATOMICS_MODES))),
    } = auxiliary("rocblas_get_atomics_mode", "cublasGetAtomicsMode");

    GET_VERSION_STRING: rocblas_get_version_string { buf: Pointer = TEXT, len: usize = BYTES } =
        Function::new(Api::Blas, "rocblas_get_version_string");

    GET_VERSION: cublasGetVersion { handle: Object = HANDLE, version: Pointer = INT_RESULT } =
        auxiliary("cublasGetVersion", "cublasGetVersion");
}
