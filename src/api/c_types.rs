//! How a vendor's header spells the types of a function's parameters.

use super::function::{Api, Variant, Width, nvidia_spelling};
use super::param::{Element, Kind};
use super::vendor::Vendor;
use crate::data::options::Batching;
use crate::data::scalar::DataType;

/// For one symbol. No type has a `const`.
#[derive(Clone, Copy)]
pub struct CTypes {
    pub vendor: Vendor,
    pub api: Api,
    pub variant: Variant,
}

impl CTypes {
    pub fn of_kind(self, kind: Kind) -> String {
        match kind {
            Kind::Handle => match self.api {
                Api::Blas => self.named("rocblas_handle"),
                Api::Sparse => self.named("hipsparseHandle_t"),
                Api::Runtime | Api::Module | Api::Compiler => unreachable!("only a library has a handle"),
            },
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

    pub fn of_type(self, ty: DataType) -> &'static str {
        let [hip, rocblas, cuda] = match ty {
            DataType::F64 => return "double",
            DataType::C32 => ["hipComplex", "rocblas_float_complex", "cuComplex"],
            DataType::C64 => ["hipDoubleComplex", "rocblas_double_complex", "cuDoubleComplex"],
            DataType::F16 => ["__half", "rocblas_half", "__half"],
            DataType::BF16 => ["hip_bfloat16", "rocblas_bfloat16", "__nv_bfloat16"],
            _ => return "float",
        };
        match (self.vendor, self.api) {
            (Vendor::Amd, Api::Blas) => rocblas,
            (Vendor::Amd, Api::Sparse | Api::Runtime | Api::Module | Api::Compiler) => hip,
            (Vendor::Nvidia, _) => cuda,
        }
    }

    fn named(self, name: &str) -> String {
        match (self.vendor, name) {
            (Vendor::Amd, _) => name.into(),
            (_, "hipModule_t") => "CUmodule".into(),
            (_, "hipFunction_t") => "CUfunction".into(),
            (_, "hipDeviceProp_t") => "struct cudaDeviceProp".into(),
            _ => nvidia_spelling(name),
        }
    }
}
