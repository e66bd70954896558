//! The combinations of element types that rocBLAS's `_ex` functions support.

use crate::data::scalar::DataType::{self, BF16, C32, C64, F16, F32, F64, I8, I32};

/// The combinations that an `_ex` function takes, each in the order of its type parameters.
pub type TypeSets = &'static [&'static [DataType]];

pub const AXPY_TYPES: TypeSets = &[
    &[F16; 4],
    &[F32; 4],
    &[F64; 4],
    &[C32; 4],
    &[C64; 4],
    &[F16, F16, F16, F32],
    &[F32, F16, F16, F32],
    &[BF16, BF16, BF16, F32],
    &[F32, BF16, BF16, F32],
];
pub const SCAL_TYPES: TypeSets = &[
    &[F16; 3],
    &[F32; 3],
    &[F64; 3],
    &[C32; 3],
    &[C64; 3],
    &[F16, F16, F32],
    &[F32, F16, F32],
    &[BF16, BF16, F32],
    &[F32, BF16, F32],
    &[F32, C32, C32],
    &[F64, C64, C64],
];
pub const DOT_TYPES: TypeSets = &[
    &[F16; 4],
    &[F32; 4],
    &[F64; 4],
    &[C32; 4],
    &[C64; 4],
    &[F16, F16, F16, F32],
    &[BF16, BF16, BF16, F32],
    &[F32, F32, F64, F64],
];
pub const NRM2_TYPES: TypeSets = &[
    &[F32; 3],
    &[F64; 3],
    &[F16, F16, F32],
    &[BF16, BF16, F32],
    &[C32, F32, F32],
    &[C64, F64, F64],
];
pub const ROT_TYPES: TypeSets = &[
    &[F32; 4],
    &[F64; 4],
    &[C32; 4],
    &[C64; 4],
    &[F16, F16, F16, F32],
    &[BF16, BF16, BF16, F32],
    &[C32, C32, F32, C32],
    &[C64, C64, F64, C64],
];
pub const GEMM_TYPES: TypeSets = &[
    &[F16; 5],
    &[F32; 5],
    &[F64; 5],
    &[C32; 5],
    &[C64; 5],
    &[F16, F16, F16, F16, F32],
    &[F16, F16, F32, F32, F32],
    &[BF16, BF16, BF16, BF16, F32],
    &[BF16, BF16, F32, F32, F32],
    &[I8, I8, I32, I32, I32],
];
pub const SYRK_TYPES: TypeSets = &[
    &[F16, F16, F32],
    &[F16, F32, F32],
    &[BF16, BF16, F32],
    &[BF16, F32, F32],
    &[F32, F32, F64],
    &[F32, F64, F64],
];
pub const HERK_TYPES: TypeSets = &[&[C32, C32, C64], &[C32, C64, C64]];
pub const GEAM_TYPES: TypeSets = &[&[F16; 5], &[F32; 5], &[F64; 5]];
pub const TRSM_TYPES: TypeSets = &[&[F32], &[F64], &[C32], &[C64]];
