//! Parses a line of rocBLAS's trace log: a function's name, its arguments without names, and the atomics mode.

use std::sync::LazyLock;

use regex::Regex;

use super::call::{LoggedCall, Notation};
use super::symbols::Symbol;
use super::{UnusableReason, pattern};
use crate::api::param::Kind;
use crate::api::vendor::Vendor;
use crate::harness::routine::{LogRules, TraceLayout};

/// The key, and the only value, of an offset that some batched functions log although they take none.
const OFFSET: &str = "0";
/// The parameters that are logged as addresses.
const ADDRESSES: [&str; 13] = [
    "A", "B", "C", "D", "x", "y", "c", "s", "param", "d1", "d2", "invA", "result",
];

/// Parses a traced call of the function `name`. `arguments` is the rest of its line.
pub fn parse(name: &str, arguments: &str) -> Result<LoggedCall, UnusableReason> {
    // A complex scalar is one argument, although it has a comma between its parentheses.
    static ARGUMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"\([^)]*\)|[^,]+"));
    let symbol = Symbol::find(name)?;
    let mut values: Vec<_> = ARGUMENT.find_iter(arguments).map(|found| found.as_str()).collect();
    let mut call = LoggedCall::new(Notation::Trace);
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
        .ok_or_else(|| UnusableReason::Arguments(name.into()))?;
    set_arguments(&mut call, &layout, &values);
    set_aliasing(&mut call, &symbol.routine.log, &layout, &values);
    Ok(call)
}

/// Sets a field for each argument that is not an address. `layout` has the key of each of `values`.
fn set_arguments(call: &mut LoggedCall, layout: &[&str], values: &[&str]) {
    // A suite gives the types of a level-1 function in the order of its parameters.
    let mut type_fields = ["a_type", "b_type", "c_type"].into_iter();
    for (&key, value) in layout.iter().zip(values) {
        if ADDRESSES.contains(&key) || key == OFFSET {
            continue;
        }
        match key {
            "alpha" | "beta" => call.set_scalar(key, value),
            "alpha_type" | "x_type" | "y_type" | "result_type" | "cs_type" => {
                call.set(type_fields.next().unwrap_or(key), value);
            }
            _ => call.set_logged(key, value),
        }
    }
}

/// Sets the fields that say whether two operands are the same array, which only their addresses show.
fn set_aliasing(call: &mut LoggedCall, rules: &LogRules, layout: &[&str], values: &[&str]) {
    let address = |key| layout.iter().position(|name| *name == key).map(|index| values[index]);
    let are_same = |(first, second)| Some(address(first)? == address(second)?);
    if let Some(keys) = rules.out_of_place
        && are_same(keys.addresses) == Some(false)
    {
        call.set("outofplace", "true");
    }
    if rules.has_same_vector_kernel
        && are_same(("x", "y")) == Some(true)
        && !call.has_different("incx", "incy")
        && !call.has_different("stride_x", "stride_y")
    {
        call.set("algo", "1");
    }
}

/// Returns whether `value` looks like an argument for the parameter `key`.
fn could_be(key: &str, value: &str) -> bool {
    // Windows writes 16 digits and no `0x`.
    let is_address = value.starts_with("0x") || (value.len() == 16 && value.bytes().all(|b| b.is_ascii_hexdigit()));
    match key {
        OFFSET => value == OFFSET,
        _ if ADDRESSES.contains(&key) => is_address || ["0", "(nil)", "nullptr"].contains(&value),
        _ => !value.starts_with("0x"),
    }
}

/// Returns the lists of keys in which rocBLAS may log the arguments: the routine's exceptions, and then the header's.
fn layouts(symbol: Symbol) -> Vec<Vec<&'static str>> {
    let batching = symbol.variant.batching;
    let params = symbol.function.params_of(Vendor::Amd, batching).map(|(_, param)| param);
    let declared: Vec<_> = params
        .filter(|param| !matches!(param.kind, Kind::Handle))
        .map(|param| param.name)
        .collect();
    let without =
        |keys: &[&str]| -> Vec<&'static str> { declared.iter().copied().filter(|key| !keys.contains(key)).collect() };
    let mut layouts = Vec::new();
    for &exception in (symbol.routine.log.trace_layouts)(batching) {
        layouts.push(match exception {
            TraceLayout::Without(keys) => without(keys),
            TraceLayout::OffsetWithoutBatchCount(position) => {
                let mut layout = without(&["batch_count"]);
                layout.insert(position, OFFSET);
                layout
            }
            TraceLayout::Exactly(keys) => keys.split(' ').collect(),
        });
    }
    layouts.push(without(&["result"]));
    layouts.push(declared);
    layouts
}
