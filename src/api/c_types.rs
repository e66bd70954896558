//! Spells the types of a function's parameters as a vendor's C header does.

use super::binding::{Binding, Interface};
use super::function::{Api, Variant, Width};
use super::naming::nvidia_spelling;
use super::param::{Element, Kind};
use super::vendor::Vendor;
use crate::data::options::Batching;
use crate::data::scalar::DataType;

/// The C type names for one exported symbol. They never include `const`.
#[derive(Clone, Copy)]
pub struct CTypes {
    pub vendor: Vendor,
    pub api: Api,
    pub variant: Variant,
}

impl CTypes {
    /// Returns the C type of a parameter.
    pub fn of_kind(self, kind: Kind) -> String {
        match kind {
            Kind::Handle => {
                let family = self.api.family().expect("only a library under test has a handle");
                Binding::of(family, self.vendor).handle_type.into()
            }
            Kind::Object(name) => self.named(name),
            Kind::Int | Kind::BatchCount => self.of_element(Element::ApiInt),
            Kind::Int64 | Kind::Stride => self.of_element(Element::Int64),
            Kind::Unsigned => "unsigned".into(),
            Kind::Usize => self.of_element(Element::Usize),
            Kind::Choice(choices) => self.of_element(Element::Choice(choices)),
            Kind::Value(element) => self.of_element(element),
            Kind::Operand(element) if self.variant.batching == Batching::Batched => match (self.vendor, element) {
                // rocBLAS passes even an array of untyped pointers as `void*`.
                (Vendor::Amd, Element::Void) => "void*".into(),
                (Vendor::Amd | Vendor::Nvidia, _) => self.of_element(element) + "**",
            },
            Kind::Pointer(element) | Kind::Operand(element) => self.of_element(element) + "*",
        }
    }

    /// Returns the C type of a value, or of what a pointer points at.
    pub fn of_element(self, element: Element) -> String {
        match element {
            Element::Data => self.of_type(self.variant.ty),
            Element::Real => self.of_type(self.variant.ty.real_part()),
            Element::Float => "float",
            Element::Double => "double",
            Element::ApiInt if self.variant.width == Width::Bits64 => "int64_t",
            Element::Int | Element::ApiInt => "int",
            Element::Int64 => "int64_t",
            Element::Usize => "size_t",
            Element::Void => "void",
            Element::Named(name) => return self.named(name),
            Element::Choice(choices) => match (self.vendor, self.api) {
                // CUDA's runtime gives its enums no `typedef`.
                (Vendor::Nvidia, Api::Runtime) => return format!("enum {}", choices.nvidia.c_type),
                (Vendor::Amd | Vendor::Nvidia, _) => choices.spelling(self.vendor).c_type,
            },
        }
        .into()
    }

    /// Returns the C name of a floating-point element type.
    pub fn of_type(self, ty: DataType) -> &'static str {
        let names = &Interface::of(self.api, self.vendor).type_names;
        match ty {
            DataType::F64 => "double",
            DataType::C32 => names.c32,
            DataType::C64 => names.c64,
            DataType::F16 => names.f16,
            DataType::BF16 => names.bf16,
            _ => "float",
        }
    }

    /// Translates AMD's name for a type into the vendor's.
    fn named(self, name: &str) -> String {
        if let Some(binding) = Binding::ALL.into_iter().find(|binding| binding.handle_type == name) {
            return Binding::of(binding.family, self.vendor).handle_type.into();
        }
        match (self.vendor, name) {
            (Vendor::Amd, _) => name.into(),
            (_, "hipModule_t") => "CUmodule".into(),
            (_, "hipFunction_t") => "CUfunction".into(),
            (_, "hipDeviceProp_t") => "struct cudaDeviceProp".into(),
            _ => nvidia_spelling(name),
        }
    }
}
