//! Works out the element types of a rocBLAS call, from the function's type letter or from its type arguments.

use super::level3::HERK_EX;
use super::{ALPHA, BETA, COMPUTE_TYPE};
use crate::api::function::{Function, Variant};
use crate::api::param::{Element, Kind, Param};
use crate::data::scalar::DataType;

impl Function {
    /// Returns the parameters that name a type. The compute type is the last.
    pub fn type_params(&self) -> impl Iterator<Item = Param> + use<> {
        let names_a_type =
            |param: &Param| matches!(param.kind, Kind::Choice(choices) if choices.amd.c_type == "rocblas_datatype");
        self.params.iter().copied().filter(names_a_type)
    }

    /// Returns whether the function supports the types that `type_arg` gives for its type parameters.
    pub fn takes_types(&self, type_arg: impl Fn(Param) -> Option<DataType>) -> bool {
        let is_given = |set: &&[DataType]| {
            self.type_params()
                .zip(*set)
                .all(|(param, &ty)| type_arg(param) == Some(ty))
        };
        self.type_sets.is_empty() || self.type_sets.iter().any(is_given)
    }

    /// Returns the element type that `data` points at. `tag` is the parameter that names it in an `_ex` function.
    pub fn type_at(
        &self,
        data: Param,
        tag: Param,
        variant: Variant,
        type_arg: impl Fn(Param) -> Option<DataType>,
    ) -> DataType {
        let Some(Kind::Pointer(element) | Kind::Operand(element)) =
            self.position(data).map(|position| self.params[position].kind)
        else {
            return variant.ty;
        };
        match element {
            Element::Real => variant.ty.real_part(),
            Element::Float => DataType::F32,
            Element::ApiInt => variant.width.integer_type(),
            Element::Void | Element::Named(_) => {
                let ty = [tag, COMPUTE_TYPE]
                    .into_iter()
                    .find(|&tag| self.takes(tag))
                    .and_then(type_arg)
                    .unwrap_or(variant.ty);
                let is_real = std::ptr::eq(self, &HERK_EX) && (data.is(ALPHA) || data.is(BETA));
                if is_real { ty.real_part() } else { ty }
            }
            _ => variant.ty,
        }
    }
}
