//! Puts the CPU backend behind a C interface, so that tests can load it as if it were AMD's libraries.

use std::sync::LazyLock;

use super::CpuBackend;
use crate::api::function::{Function, Variant, Width};
use crate::api::param::{Choices, Kind};
use crate::api::vendor::Vendor;
use crate::device::backend::{Backend, Symbol};
use crate::device::native::value_type;
use crate::device::raw::{RawArg, RawCall};
use crate::testing::c_source::amd_symbols;

static BACKEND: LazyLock<CpuBackend> = LazyLock::new(CpuBackend::default);
static SYMBOLS: LazyLock<Vec<(Option<Symbol>, &Function, Variant)>> = LazyLock::new(|| {
    amd_symbols()
        .map(|(_, function, variant)| (BACKEND.resolve(function, variant).ok(), function, variant))
        .collect()
});

/// Makes a call that the C from `forwarding_library` received, and returns its status code.
///
/// # Safety
/// Each host pointer among `args` must be null, or valid for what the function does with it.
pub unsafe fn host_call(symbol_index: usize, args: &[[u64; 2]]) -> i32 {
    let Some(&(Some(symbol), function, variant)) = SYMBOLS.get(symbol_index) else {
        return -1;
    };
    // A stride or a batch count that this variant lacks stays 0.
    let mut raw = vec![RawArg::Int(0); function.params.len()];
    for ((position, param), words) in function.params_of(Vendor::Amd, variant.batching).zip(args) {
        let as_int = i64::from(words[0] as i32);
        raw[position] = match param.kind {
            Kind::Int | Kind::BatchCount if variant.width == Width::Bits32 => RawArg::Int(as_int),
            Kind::Int | Kind::BatchCount | Kind::Int64 | Kind::Stride | Kind::Unsigned | Kind::Usize => {
                RawArg::Int(words[0] as i64)
            }
            Kind::Choice(choices) if choices.members.is_empty() => RawArg::Int(as_int),
            Kind::Choice(choices) => RawArg::Int(choices.key_of(Vendor::Amd, as_int).unwrap_or(Choices::UNKNOWN)),
            Kind::Value(element) => {
                let ty = value_type(element, variant);
                RawArg::Number(ty.decode(&bytemuck::cast_slice(words)[..ty.size()]))
            }
            Kind::Handle | Kind::Object(_) | Kind::Pointer(_) | Kind::Operand(_) => RawArg::Address(words[0]),
        };
    }
    let call = RawCall {
        function,
        variant,
        args: &raw,
    };
    // SAFETY: the symbol was resolved for this function and variant, and the caller guarantees the pointers.
    let result = unsafe { BACKEND.invoke(symbol, &call) };
    result.map_or(-1, |status_code| status_code.code)
}
