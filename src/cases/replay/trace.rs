//! A line of rocBLAS's trace log: a function's name, its arguments without names, and the handle's atomics mode.

use std::sync::LazyLock;

use regex::Regex;

use super::call::{Call, Notation};
use super::symbols::Symbol;
use super::{Problem, pattern};
use crate::api::param::Kind;
use crate::api::vendor::Vendor;
use crate::data::options::Batching::{Batched, Plain, Strided};

/// An offset that some batched functions log, although they take none.
const OFFSET: &str = "0";
const ADDRESSES: [&str; 13] = [
    "A", "B", "C", "D", "x", "y", "c", "s", "param", "d1", "d2", "invA", "result",
];

pub fn parse(name: &str, arguments: &str) -> Result<Call, Problem> {
    static ARGUMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"\([^)]*\)|[^,]+"));
    let symbol = Symbol::find(name)?;
    let mut values = Vec::from_iter(ARGUMENT.find_iter(arguments).map(|found| found.as_str()));
    let mut call = Call::new(Notation::Trace);
    symbol.describe(&mut call);
    if let Some(mode) = values.pop_if(|last| last.starts_with("atomics_")) {
        call.set("atomics_mode", mode);
    }
    let fits = |layout: &Vec<&str>| {
        layout.len() == values.len() && layout.iter().zip(&values).all(|(key, value)| could_be(key, value))
    };
    let layout = layouts(symbol)
        .into_iter()
        .find(fits)
        .ok_or_else(|| Problem::Arguments(name.into()))?;
    // A suite gives the types of a level-1 function in the order of its parameters.
    let mut type_fields = ["a_type", "b_type", "c_type"].into_iter();
    for (&key, value) in layout
        .iter()
        .zip(&values)
        .filter(|(key, _)| !ADDRESSES.contains(key) && **key != OFFSET)
    {
        match (key, value.trim_matches(['(', ')']).split_once(',')) {
            ("alpha" | "beta", Some((real, imaginary))) => {
                call.set(key, real);
                call.set(&format!("{key}i"), imaginary);
            }
            ("alpha_type" | "x_type" | "y_type" | "result_type" | "cs_type", _) => {
                call.set(type_fields.next().unwrap_or(key), value);
            }
            _ => call.set_logged(key, value),
        }
    }
    let address = |key| layout.iter().position(|own| *own == key).map(|place| values[place]);
    let are_one = |first, second| Some(address(first)? == address(second)?);
    match symbol.routine().as_str() {
        "gemm_ex" if are_one("C", "D") == Some(false) => call.set("outofplace", "true"),
        "trmm" if are_one("B", "C") == Some(false) => call.set("outofplace", "true"),
        // A vector times itself has a kernel of its own.
        "dot" | "dotc" | "dot_ex" | "dotc_ex"
            if are_one("x", "y") == Some(true)
                && !call.tells_apart("incx", "incy")
                && !call.tells_apart("stride_x", "stride_y") =>
        {
            call.set("algo", "1")
        }
        _ => {}
    }
    Ok(call)
}

fn could_be(key: &str, value: &str) -> bool {
    // Windows writes 16 digits and no `0x`.
    let is_address = value.starts_with("0x") || (value.len() == 16 && value.bytes().all(|b| b.is_ascii_hexdigit()));
    match key {
        OFFSET => value == OFFSET,
        _ if ADDRESSES.contains(&key) => is_address || ["0", "(nil)", "nullptr"].contains(&value),
        _ => !value.starts_with("0x"),
    }
}

/// The orders in which rocBLAS may log the arguments: its departures from the header, then the header's own.
fn layouts(symbol: Symbol) -> Vec<Vec<&'static str>> {
    let batching = symbol.variant.batching;
    let params = symbol.function.params_of(Vendor::Amd, batching).map(|(_, param)| param);
    let declared = Vec::from_iter(
        params
            .filter(|param| !matches!(param.kind, Kind::Handle))
            .map(|param| param.name),
    );
    let without = |keys: &[&str]| Vec::from_iter(declared.iter().copied().filter(|key| !keys.contains(key)));
    let written = |layout: &'static str| Vec::from_iter(layout.split(' '));
    let departures = match (symbol.routine().as_str(), batching) {
        ("her" | "her2" | "hpr" | "hpr2" | "spr" | "spr2" | "syr2", Batched) => {
            let mut layout = without(&["batch_count"]);
            layout.insert(3, OFFSET);
            vec![layout]
        }
        ("syr", Batched) => vec![without(&["batch_count"])],
        ("syr", Strided) => vec![without(&["stride_x", "stride_a"])],
        ("hpr" | "hpr2", Strided) => vec![without(&["stride_a"])],
        ("rotm", Strided) => vec![without(&["stride_param"])],
        ("trmv", Strided) => vec![written(
            "uplo transA diag n A lda x incx stride_a incx stride_x batch_count",
        )],
        ("tpmv", Strided) => vec![written(
            "uplo transA diag n A x incx stride_a incx stride_x batch_count",
        )],
        ("nrm2_ex", Batched) => vec![written("n x x_type incx result_type batch_count computeType")],
        ("nrm2_ex", Strided) => vec![written("n x x_type incx stride_x result_type batch_count computeType")],
        // These do not log a scalar that is on the device, or a bf16 one.
        ("axpy_ex", Strided) => vec![without(&["alpha", "stride_x", "stride_y"]), without(&["alpha"])],
        ("axpy_ex" | "scal_ex" | "geam_ex", _) | ("syrk_ex" | "herk_ex", Plain) => vec![without(&["alpha", "beta"])],
        // Before ROCm 6 the product replaced B.
        ("trmm", _) => vec![without(&["C", "ldc", "stride_c"])],
        _ => Vec::new(),
    };
    departures
        .into_iter()
        .chain([without(&["result"]), declared.clone()])
        .collect()
}
