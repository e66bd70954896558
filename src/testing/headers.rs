//! The function table as C assertions, for a compiler to hold against a vendor's own headers.

use std::collections::BTreeSet;

use crate::data::options::Batching;
use crate::data::scalar::DataType;
use crate::device::api::{self, runtime};
use crate::device::function::{Api, Function, Variant, Width, nvidia_spelling};
use crate::device::param::{Choices, Element, Kind};
pub use crate::device::runtime::DeviceError;
use crate::device::runtime::Runtime;
use crate::device::status::{Reply, Status};
pub use crate::device::vendor::Vendor;

/// What the table says of one name that a header should declare.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Claim {
    pub name: String,
    /// A constant expression of C that is true if the table is right, once the header has lost every `const`.
    pub holds: String,
}

impl Claim {
    fn number(name: String, number: i64) -> Self {
        Self { holds: format!("{name} == {number}"), name }
    }
}

/// Of a function's several possible names, the one that `is_declared` accepts is the one that would be loaded.
pub fn claims(vendor: Vendor, is_declared: &dyn Fn(&str) -> bool) -> BTreeSet<Claim> {
    let mut claims = BTreeSet::from_iter(statuses(vendor).chain(constants(vendor)));
    for function in api::all() {
        for variant in function.variants() {
            let names = function.symbols(vendor, variant);
            let name = names.iter().find(|name| is_declared(name)).or(names.last());
            claims.extend(name.map(|name| Spelling { vendor, api: function.api, variant }.prototype(name, function)));
            for (_, param) in function.params_of(vendor, variant.batching) {
                if let Kind::Choice(choices) | Kind::Pointer(Element::Choice(choices)) = param.kind {
                    claims.extend(members(choices, vendor));
                }
            }
        }
    }
    claims
}

fn members(choices: &Choices, vendor: Vendor) -> impl Iterator<Item = Claim> {
    let (prefix, members) = (choices.spelling(vendor).prefix, choices.members.iter());
    members
        .filter_map(move |member| member.of(vendor))
        .map(move |(name, number)| Claim::number(format!("{prefix}{name}"), number.into()))
}

fn statuses(vendor: Vendor) -> impl Iterator<Item = Claim> {
    let replies =
        [Api::Sparse, Api::Blas].into_iter().flat_map(move |api| (0..32).map(move |code| Reply { api, vendor, code }));
    replies.filter_map(|reply| Some(Claim::number(reply.to_string().split_once(" (")?.0.into(), reply.code.into())))
}

fn constants(vendor: Vendor) -> Vec<Claim> {
    let code = |status| Reply::new(Api::Runtime, vendor, status).code.into();
    let numbers = [
        ("hipSuccess", code(Status::Success)),
        ("hipErrorMemoryAllocation", code(Status::OutOfMemory)),
        ("hipErrorIllegalAddress", code(Status::IllegalAddress)),
        ("hipStreamNonBlocking", runtime::STREAM_NON_BLOCKING as i64),
    ];
    match vendor {
        Vendor::Amd => {
            let holds =
                format!("offsetof(hipDeviceProp_tR0600, gcnArchName) == {}", runtime::ARCHITECTURE_OFFSET_R0600);
            let mut claims = Vec::from(numbers.map(|(name, number)| Claim::number(name.into(), number)));
            claims.push(Claim { name: "hipDeviceProp_tR0600".into(), holds });
            claims
        }
        Vendor::Nvidia => numbers.map(|(name, number)| Claim::number(nvidia_spelling(name), number)).into(),
    }
}

/// How one symbol's header spells its types.
#[derive(Clone, Copy)]
struct Spelling {
    vendor: Vendor,
    api: Api,
    variant: Variant,
}

impl Spelling {
    fn prototype(self, name: &str, function: &'static Function) -> Claim {
        let (mut declared, mut zeros) = (Vec::new(), Vec::new());
        for (_, param) in function.params_of(self.vendor, self.variant.batching) {
            let c_type = self.of_kind(param.kind);
            declared.push(format!("{c_type} /* {} */", param.name));
            zeros.push(format!("({c_type}){{0}}"));
        }
        let call = format!("{name}({})", zeros.join(", "));
        let declared = if declared.is_empty() { "void".into() } else { declared.join(", ") };
        let holds = format!(
            "__builtin_types_compatible_p(typeof({name}), typeof({call}) ({declared})) && sizeof({call}) == sizeof(int)"
        );
        Claim { name: name.into(), holds }
    }

    fn of_kind(self, kind: Kind) -> String {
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

    fn of_element(self, element: Element) -> String {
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

    fn of_type(self, ty: DataType) -> &'static str {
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

/// Compiles `kernels/` with the hipRTC of the tree `rocm`. It needs no GPU.
pub fn compile_kernels(rocm: &std::path::Path, architecture: &str) -> Result<Vec<u8>, DeviceError> {
    let compiler = (Api::Compiler, rocm.join("lib/libhiprtc.so"));
    let backend = std::sync::Arc::new(crate::device::native::Native::new(Vendor::Amd, vec![compiler]));
    crate::device::kernels::compile(&mut Runtime::new(backend, 0), architecture)
}

#[cfg(all(test, feature = "hip-runtime-sys"))]
#[test]
fn the_runtimes_constants_are_those_of_hip_runtime_sys() {
    use hip_runtime_sys::{
        hipDeviceAttribute_t, hipDeviceProp_t, hipError_t, hipMemcpyKind, hipStreamCaptureMode, hipStreamNonBlocking,
    };
    use runtime::{ARCHITECTURE_OFFSET, CaptureMode, CopyKind, DeviceAttribute, STREAM_NON_BLOCKING};

    let code = |status| i64::from(Reply::new(Api::Runtime, Vendor::Amd, status).code);
    let pairs = [
        (code(Status::Success), hipError_t::hipSuccess as i64),
        (code(Status::InvalidValue), hipError_t::hipErrorInvalidValue as i64),
        (code(Status::InvalidHandle), hipError_t::hipErrorInvalidHandle as i64),
        (code(Status::OutOfMemory), hipError_t::hipErrorOutOfMemory as i64),
        (code(Status::IllegalAddress), hipError_t::hipErrorIllegalAddress as i64),
        (code(Status::NotSupported), hipError_t::hipErrorNotSupported as i64),
        (CopyKind::ToDevice as i64, hipMemcpyKind::hipMemcpyHostToDevice as i64),
        (CopyKind::ToHost as i64, hipMemcpyKind::hipMemcpyDeviceToHost as i64),
        (CopyKind::OnDevice as i64, hipMemcpyKind::hipMemcpyDeviceToDevice as i64),
        (STREAM_NON_BLOCKING as i64, hipStreamNonBlocking.into()),
        (CaptureMode::Global as i64, hipStreamCaptureMode::hipStreamCaptureModeGlobal as i64),
        (
            DeviceAttribute::CapabilityMajor as i64,
            hipDeviceAttribute_t::hipDeviceAttributeComputeCapabilityMajor as i64,
        ),
        (
            DeviceAttribute::CapabilityMinor as i64,
            hipDeviceAttribute_t::hipDeviceAttributeComputeCapabilityMinor as i64,
        ),
        // That crate has HIP 5's layout, which is the one that the unsuffixed function fills.
        (ARCHITECTURE_OFFSET as i64, std::mem::offset_of!(hipDeviceProp_t, gcnArchName) as i64),
    ];
    assert_eq!(pairs.map(|pair| pair.0), pairs.map(|pair| pair.1));
}
