//! rocBLAS's enums, and cuBLAS's numbers for them.

use crate::api::param::choices;
use crate::api::param::{Choices, Member};
use crate::data::options::{Diagonal, Fill, Operation, PointerMode, Side};
use crate::data::scalar::DataType;

/// The precision that a handle allows its products: `rocblas_math_mode`.
#[derive(Clone, Copy, Debug, PartialEq, strum::FromRepr)]
#[repr(u8)]
pub enum MathMode {
    Default,
    /// Products of f32 keep only 11 bits of each factor.
    Xf32,
}

/// The pair of operations that geam_ex uses in place of multiplication and addition.
#[derive(Clone, Copy, Debug, PartialEq, strum::FromRepr, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[repr(u8)]
pub enum Semiring {
    MinPlus,
    PlusMin,
}

/// A handle's permission to use atomic operations: `rocblas_atomics_mode`.
#[derive(Clone, Copy, Debug, PartialEq, strum::FromRepr)]
#[repr(u8)]
pub enum AtomicsMode {
    NotAllowed,
    Allowed,
}

/// When a handle may emulate floating-point products with narrower ones: `rocblas_emulation_strategy`.
#[derive(Clone, Copy, Debug, PartialEq, strum::FromRepr)]
#[repr(u8)]
pub enum EmulationStrategy {
    Default,
    Performant,
    Eager,
}
choices!(AtomicsMode, EmulationStrategy, MathMode, Semiring);

pub const POINTER_MODES: Choices = Choices::new(
    ["rocblas_pointer_mode", "rocblas_pointer_mode_"],
    ["cublasPointerMode_t", "CUBLAS_POINTER_MODE_"],
    &[
        Member::differing(PointerMode::Host as u8, ("host", 0), ("HOST", 0)),
        Member::differing(PointerMode::Device as u8, ("device", 1), ("DEVICE", 1)),
    ],
);
pub const ATOMICS_MODES: Choices = Choices::new(
    ["rocblas_atomics_mode", "rocblas_atomics_"],
    ["cublasAtomicsMode_t", "CUBLAS_ATOMICS_"],
    &[
        Member::differing(0, ("not_allowed", 0), ("NOT_ALLOWED", 0)),
        Member::differing(1, ("allowed", 1), ("ALLOWED", 1)),
    ],
);
pub const EMULATION_STRATEGIES: Choices = Choices::new(
    ["rocblas_emulation_strategy", "rocblas_emulation_strategy_"],
    ["cublasEmulationStrategy_t", "CUBLAS_EMULATION_STRATEGY_"],
    &[
        Member::differing(EmulationStrategy::Default as u8, ("default", 0), ("DEFAULT", 0)),
        Member::differing(
            EmulationStrategy::Performant as u8,
            ("performant", 1),
            ("PERFORMANT", 1),
        ),
        Member::differing(EmulationStrategy::Eager as u8, ("eager", 2), ("EAGER", 2)),
    ],
);
pub const OPERATIONS: Choices = Choices::new(
    ["rocblas_operation", "rocblas_operation_"],
    ["cublasOperation_t", "CUBLAS_OP_"],
    &[
        Member::differing(Operation::None as u8, ("none", 111), ("N", 0)),
        Member::differing(Operation::Transpose as u8, ("transpose", 112), ("T", 1)),
        Member::differing(
            Operation::ConjugateTranspose as u8,
            ("conjugate_transpose", 113),
            ("C", 2),
        ),
    ],
);
pub const FILLS: Choices = Choices::new(
    ["rocblas_fill", "rocblas_fill_"],
    ["cublasFillMode_t", "CUBLAS_FILL_MODE_"],
    &[
        Member::differing(Fill::Upper as u8, ("upper", 121), ("UPPER", 1)),
        Member::differing(Fill::Lower as u8, ("lower", 122), ("LOWER", 0)),
    ],
);
pub const DIAGONALS: Choices = Choices::new(
    ["rocblas_diagonal", "rocblas_diagonal_"],
    ["cublasDiagType_t", "CUBLAS_DIAG_"],
    &[
        Member::differing(Diagonal::NonUnit as u8, ("non_unit", 131), ("NON_UNIT", 0)),
        Member::differing(Diagonal::Unit as u8, ("unit", 132), ("UNIT", 1)),
    ],
);
pub const SIDES: Choices = Choices::new(
    ["rocblas_side", "rocblas_side_"],
    ["cublasSideMode_t", "CUBLAS_SIDE_"],
    &[
        Member::differing(Side::Left as u8, ("left", 141), ("LEFT", 0)),
        Member::differing(Side::Right as u8, ("right", 142), ("RIGHT", 1)),
    ],
);
pub const DATA_TYPES: Choices = Choices::new(
    ["rocblas_datatype", "rocblas_datatype_"],
    ["cudaDataType", "CUDA_"],
    &[
        Member::differing(DataType::F16 as u8, ("f16_r", 150), ("R_16F", 2)),
        Member::differing(DataType::F32 as u8, ("f32_r", 151), ("R_32F", 0)),
        Member::differing(DataType::F64 as u8, ("f64_r", 152), ("R_64F", 1)),
        Member::differing(DataType::C32 as u8, ("f32_c", 154), ("C_32F", 4)),
        Member::differing(DataType::C64 as u8, ("f64_c", 155), ("C_64F", 5)),
        Member::differing(DataType::I8 as u8, ("i8_r", 160), ("R_8I", 3)),
        Member::differing(DataType::I32 as u8, ("i32_r", 162), ("R_32I", 10)),
        Member::differing(DataType::BF16 as u8, ("bf16_r", 168), ("R_16BF", 14)),
    ],
);
/// The compute types of gemm_ex. cuBLAS names only a precision, which serves both real and complex numbers.
pub const GEMM_COMPUTE_TYPES: Choices = Choices::new(
    ["rocblas_datatype", "rocblas_datatype_"],
    ["cublasComputeType_t", "CUBLAS_COMPUTE_"],
    &[
        Member::differing(DataType::F16 as u8, ("f16_r", 150), ("16F", 64)),
        Member::differing(DataType::F32 as u8, ("f32_r", 151), ("32F", 68)),
        Member::differing(DataType::F64 as u8, ("f64_r", 152), ("64F", 70)),
        Member::differing(DataType::C32 as u8, ("f32_c", 154), ("32F", 68)),
        Member::differing(DataType::C64 as u8, ("f64_c", 155), ("64F", 70)),
        Member::differing(DataType::I32 as u8, ("i32_r", 162), ("32I", 72)),
    ],
);
pub const GEMM_ALGORITHMS: Choices = Choices::new(
    ["rocblas_gemm_algo", "rocblas_gemm_algo_"],
    ["cublasGemmAlgo_t", "CUBLAS_GEMM_"],
    &[
        Member::differing(0, ("standard", 0), ("DEFAULT", -1)),
        Member::amd_only("solution_index", 1),
    ],
);
/// An integer that the 64-bit interface does not widen. It is declared as an enum, which is passed the same way.
pub const ANY_INT32: Choices = Choices::new(["int32_t", ""], ["int32_t", ""], &[]);
/// The math modes. By default cuBLAS may add the parts of a split sum in the output's type. rocBLAS never does, so its
/// default maps to the cuBLAS mode that forbids this.
pub const MATH_MODES: Choices = Choices::new(
    ["rocblas_math_mode", "rocblas_"],
    ["cublasMath_t", "CUBLAS_"],
    &[
        Member::differing(
            MathMode::Default as u8,
            ("default_math", 0),
            ("MATH_DISALLOW_REDUCED_PRECISION_REDUCTION", 16),
        ),
        Member::amd_only("xf32_xdl_math_op", MathMode::Xf32 as i32),
    ],
);
pub const SEMIRINGS: Choices = Choices::new(
    ["rocblas_geam_ex_operation", "rocblas_geam_ex_operation_"],
    ["int", ""],
    &[
        Member::amd_only("min_plus", Semiring::MinPlus as i32),
        Member::amd_only("plus_min", Semiring::PlusMin as i32),
    ],
);
