//! Turns the function table into C assertions, which a compiler checks against a vendor's headers.

use std::collections::BTreeSet;

use crate::api::c_types::CTypes;
use crate::api::function::{Api, Function, Prototype};
use crate::api::naming::nvidia_spelling;
use crate::api::param::{Choices, Element, Kind};
use crate::api::status::{Status, StatusCode};
pub use crate::api::vendor::Vendor;
use crate::api::{self, runtime};
pub use crate::device::runtime::DeviceError;
use crate::device::runtime::Runtime;

/// An assertion about one name that a header should declare.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Claim {
    pub name: String,
    /// A C constant expression that is true if the table is right. Every `const` must first be removed from the header.
    pub holds: String,
}

impl Claim {
    fn number(name: String, number: i64) -> Self {
        Self {
            holds: format!("{name} == {number}"),
            name,
        }
    }
}

/// Returns the assertions about all of `vendor`'s functions, enums, statuses and constants.
///
/// Where a function has several possible names, this takes the first that `is_declared` accepts, as the loader would.
pub fn claims(vendor: Vendor, is_declared: &dyn Fn(&str) -> bool) -> BTreeSet<Claim> {
    let mut claims: BTreeSet<Claim> = statuses(vendor).chain(constants(vendor)).collect();
    for function in api::all() {
        for variant in function.variants() {
            let names = function.symbols(vendor, variant);
            if let Some(name) = names.iter().find(|name| is_declared(name)).or(names.last()) {
                let types = CTypes {
                    vendor,
                    api: function.api,
                    variant,
                };
                claims.insert(prototype(types, name, function));
            }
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
    let prefix = choices.spelling(vendor).prefix;
    let members = choices.members.iter();
    members
        .filter_map(move |member| member.of(vendor))
        .map(move |(name, number)| Claim::number(format!("{prefix}{name}"), number.into()))
}

fn statuses(vendor: Vendor) -> impl Iterator<Item = Claim> {
    let codes = [Api::Sparse, Api::Blas]
        .into_iter()
        .flat_map(move |api| (0..32).map(move |code| StatusCode { api, vendor, code }));
    codes.filter_map(|status_code| Some(Claim::number(status_code.name()?, status_code.code.into())))
}

fn constants(vendor: Vendor) -> Vec<Claim> {
    let code = |status| StatusCode::new(Api::Runtime, vendor, status).code.into();
    let numbers = [
        ("hipSuccess", code(Status::Success)),
        ("hipErrorMemoryAllocation", code(Status::OutOfMemory)),
        ("hipErrorIllegalAddress", code(Status::IllegalAddress)),
        ("hipStreamNonBlocking", runtime::STREAM_NON_BLOCKING as i64),
        ("hipMemAttachGlobal", runtime::MEM_ATTACH_GLOBAL as i64),
    ];
    match vendor {
        Vendor::Amd => {
            let holds = format!(
                "offsetof(hipDeviceProp_tR0600, gcnArchName) == {}",
                runtime::ARCHITECTURE_OFFSET_R0600
            );
            let mut claims = Vec::from(numbers.map(|(name, number)| Claim::number(name.into(), number)));
            claims.push(Claim {
                name: "hipDeviceProp_tR0600".into(),
                holds,
            });
            claims
        }
        Vendor::Nvidia => numbers
            .map(|(name, number)| Claim::number(nvidia_spelling(name), number))
            .into(),
    }
}

/// Returns the assertion that `name` has the table's parameter types, and that its status is as wide as an `int`.
fn prototype(types: CTypes, name: &str, function: &'static Function) -> Claim {
    let mut declared = Vec::new();
    let mut zeros = Vec::new();
    for (_, param) in function.params_of(types.vendor, types.variant.batching) {
        let c_type = types.of_kind(param.kind);
        declared.push(format!("{c_type} /* {} */", param.name));
        zeros.push(format!("({c_type}){{0}}"));
    }
    let call = format!("{name}({})", zeros.join(", "));
    if function.prototype == Prototype::Variadic {
        declared.pop();
        declared.push("...".into());
    }
    let declared = if declared.is_empty() {
        "void".into()
    } else {
        declared.join(", ")
    };
    let holds = if function.prototype == Prototype::ReturnsNothing {
        format!("__builtin_types_compatible_p(typeof({name}), void ({declared}))")
    } else {
        format!(
            "__builtin_types_compatible_p(typeof({name}), typeof({call}) ({declared})) && sizeof({call}) == sizeof(int)"
        )
    };
    Claim {
        name: name.into(),
        holds,
    }
}

/// Compiles `kernels/` with the hipRTC of the ROCm installation at `rocm`. This needs no GPU.
pub fn compile_kernels(rocm: &std::path::Path, architecture: &str) -> Result<Vec<u8>, DeviceError> {
    let compiler = (Api::Compiler, rocm.join("lib/libhiprtc.so"));
    let backend = std::sync::Arc::new(crate::device::native::Native::new(Vendor::Amd, vec![compiler]));
    crate::device::jit::compile(&mut Runtime::new(backend, 0), architecture)
}

#[cfg(all(test, feature = "hip-runtime-sys"))]
#[test]
fn the_runtimes_constants_are_those_of_hip_runtime_sys() {
    use hip_runtime_sys::{
        hipDeviceAttribute_t, hipDeviceProp_t, hipError_t, hipMemcpyKind, hipStreamCaptureMode, hipStreamNonBlocking,
    };
    use runtime::{ARCHITECTURE_OFFSET, CaptureMode, CopyKind, DeviceAttribute, STREAM_NON_BLOCKING};

    let code = |status| i64::from(StatusCode::new(Api::Runtime, Vendor::Amd, status).code);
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
        (
            CaptureMode::Global as i64,
            hipStreamCaptureMode::hipStreamCaptureModeGlobal as i64,
        ),
        (
            DeviceAttribute::CapabilityMajor as i64,
            hipDeviceAttribute_t::hipDeviceAttributeComputeCapabilityMajor as i64,
        ),
        (
            DeviceAttribute::CapabilityMinor as i64,
            hipDeviceAttribute_t::hipDeviceAttributeComputeCapabilityMinor as i64,
        ),
        // That crate has HIP 5's layout, which is the one that the unsuffixed function fills.
        (
            ARCHITECTURE_OFFSET as i64,
            std::mem::offset_of!(hipDeviceProp_t, gcnArchName) as i64,
        ),
    ];
    assert_eq!(pairs.map(|pair| pair.0), pairs.map(|pair| pair.1));
}
