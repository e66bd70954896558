//! Generates C from the function table, so that tests can load the CPU backend as if it were AMD's libraries.

use std::fmt::Write;

use crate::api;
use crate::api::function::{Api, Function, Variant, Width};
use crate::api::param::Kind;
use crate::api::vendor::Vendor;
use crate::data::options::Batching;
use crate::data::scalar::DataType;
use crate::device::native::value_type;

/// Returns every symbol of AMD's libraries that the table declares, always in the same order.
pub fn amd_symbols() -> impl Iterator<Item = (String, &'static Function, Variant)> {
    let mut symbols = Vec::new();
    for function in api::all() {
        for variant in function.variants() {
            if let Some(name) = function.symbols(Vendor::Amd, variant).pop() {
                symbols.push((name, function, variant));
            }
        }
    }
    symbols.into_iter()
}

/// Returns C that exports each function of `library` that `wanted` accepts, with its real parameter types. Each
/// function forwards its arguments to `host_call`, as two words per argument.
pub fn forwarding_library(library: Api, wanted: impl Fn(&Function) -> bool) -> String {
    let mut source = String::from(
        "#include <stddef.h>\n#include <stdint.h>\n#include <string.h>\n\
         typedef struct { float x, y; } float_pair;\ntypedef struct { double x, y; } double_pair;\n\
         int host_call(size_t symbol, const uint64_t (*args)[2], size_t count);\n",
    );
    for (index, (name, function, variant)) in amd_symbols().enumerate() {
        if function.api != library || !wanted(function) {
            continue;
        }
        let types = function
            .params_of(Vendor::Amd, variant.batching)
            .map(|(_, param)| plain_c_type(param.kind, variant));
        let declared: Vec<String> = types.enumerate().map(|(i, c_type)| format!("{c_type} a{i}")).collect();
        let count = declared.len();
        let declared = declared.join(", ");
        let copies: String = (0..count)
            .map(|i| format!("memcpy(args[{i}], &a{i}, sizeof a{i}); "))
            .collect();
        let _ = writeln!(
            source,
            "int {name}({declared}) {{ uint64_t args[{count} + 1][2] = {{0}}; \
             {copies}return host_call({index}, args, {count}); }}"
        );
    }
    source
}

/// Returns a C type that is passed in the same way as the parameter's real type, but needs no header.
fn plain_c_type(kind: Kind, variant: Variant) -> &'static str {
    match kind {
        Kind::Int | Kind::BatchCount if variant.width == Width::Bits32 => "int",
        Kind::Int | Kind::BatchCount | Kind::Int64 | Kind::Stride => "int64_t",
        Kind::Choice(_) => "int",
        Kind::Unsigned => "unsigned",
        Kind::Usize => "size_t",
        Kind::Value(element) => match value_type(element, variant) {
            DataType::F32 => "float",
            DataType::C32 => "float_pair",
            DataType::C64 => "double_pair",
            _ => "double",
        },
        Kind::Operand(_) if variant.batching == Batching::Batched => "void**",
        Kind::Handle | Kind::Object(_) | Kind::Pointer(_) | Kind::Operand(_) => "void*",
    }
}
