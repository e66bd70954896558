//! The function table: every C function that anything here calls, declared once for all backends.

pub mod blas;
pub mod c_types;
pub mod call;
pub mod function;
pub mod param;
pub mod runtime;
pub mod sparse;
pub mod status;
mod table;
pub mod vendor;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use function::Function;
use vendor::Vendor;

pub fn all() -> impl Iterator<Item = &'static Function> {
    runtime::ALL.iter().copied().chain(sparse::all()).chain(blas::all())
}

/// Every symbol that either vendor may export, with its function.
static SYMBOLS: LazyLock<FxHashMap<String, &Function>> = LazyLock::new(|| {
    let mut symbols = FxHashMap::default();
    for function in all() {
        for variant in function.variants() {
            for vendor in [Vendor::Amd, Vendor::Nvidia] {
                symbols.extend(
                    function
                        .symbols(vendor, variant)
                        .into_iter()
                        .map(|symbol| (symbol, function)),
                );
            }
        }
    }
    symbols
});

/// Returns every symbol that either vendor may export, in no order.
pub fn symbols() -> impl Iterator<Item = &'static str> {
    SYMBOLS.keys().map(String::as_str)
}

pub fn function_exported_as(symbol: &str) -> Option<&'static Function> {
    SYMBOLS.get(symbol).copied()
}
