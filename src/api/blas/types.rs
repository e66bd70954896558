//! The element types of a call: named by the function's letter, or by arguments in the `_ex` functions.

use super::level3::HERK_EX;
use super::{ALPHA, BETA, COMPUTE_TYPE};
use crate::api::function::{Function, Variant};
use crate::api::param::{Element, Kind, Param};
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

impl Function {
    /// The parameters that name a type. The compute type is the last.
    pub fn type_params(&self) -> impl Iterator<Item = Param> + use<> {
        let names_a_type =
            |param: &Param| matches!(param.kind, Kind::Choice(of) if of.amd.c_type == "rocblas_datatype");
        self.params.iter().copied().filter(names_a_type)
    }

    /// Whether the function takes the types that `named` gives for its type parameters.
    pub fn takes_types(&self, named: impl Fn(Param) -> Option<DataType>) -> bool {
        let is_given = |set: &&[DataType]| {
            self.type_params()
                .zip(*set)
                .all(|(param, &ty)| named(param) == Some(ty))
        };
        self.type_sets.is_empty() || self.type_sets.iter().any(is_given)
    }

    /// The type that `data` points at. `tag` is the parameter that would name it.
    pub fn type_at(&self, data: Param, tag: Param, of: Variant, named: impl Fn(Param) -> Option<DataType>) -> DataType {
        let Some(Kind::Pointer(element) | Kind::Operand(element)) =
            self.params.iter().find(|own| own.is(data)).map(|own| own.kind)
        else {
            return of.ty;
        };
        match element {
            Element::Real => of.ty.real_part(),
            Element::Float => F32,
            Element::ApiInt => of.width.integer_type(),
            Element::Void | Element::Named(_) => {
                let ty = [tag, COMPUTE_TYPE]
                    .into_iter()
                    .find(|&tag| self.takes(tag))
                    .and_then(named)
                    .unwrap_or(of.ty);
                let is_real = std::ptr::eq(self, &HERK_EX) && (data.is(ALPHA) || data.is(BETA));
                if is_real { ty.real_part() } else { ty }
            }
            _ => of.ty,
        }
    }
}
