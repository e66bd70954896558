//! The function table: every C function that this program calls, declared once for all backends.
//!
//! This module only describes calls. `device` makes them, and `cpu_backend` implements them.
//!
//! | Files | Contents |
//! |---|---|
//! | [`runtime`], [`sparse`], [`blas`] | The entries for HIP, hipSPARSE and rocBLAS |
//! | `table`, [`function`], [`param`] | The macro that declares an entry, and the types that it fills in |
//! | [`call`] | A call as a value: an entry and its arguments |
//! | [`binding`] | What differs between hipSPARSE, cuSPARSE, rocBLAS, cuBLAS and the runtimes |
//! | [`naming`], [`c_types`], [`status`] | Symbol names, C type names and status codes, derived from the bindings |
//!
//! # Reading an entry
//!
//! ```text
//! SCTR: hipsparseXsctr {
//!     handle: Object = HANDLE, nnz: usize = X_NNZ, xVal: Pointer = X, xInd: Pointer = X_INDICES, y: Pointer = Y,
//!     idxBase: Base = BASE,
//! } = sparse("hipsparse?sctr");
//! ```
//!
//! - `SCTR` is a static [`Function`], by which backends and rules identify the function.
//! - `hipsparseXsctr` is a struct that a routine fills in to make a call. Its fields have the names and the order of
//!   the parameters in AMD's header, so a call with a missing or an extra argument does not compile.
//! - The constant after each `=` is a [`param::Param`]. It gives the C type, and the bad arguments that the library
//!   must reject. Functions share a `Param` where the parameter has the same purpose.
//! - In `"hipsparse?sctr"`, `?` stands for the type letter. One entry covers every type, batched form and integer
//!   width, and NVIDIA's version of the function too.
//!
//! # Adding an entry
//!
//! 1. Copy the prototype from AMD's header into the `functions!` block of its group. For rocBLAS, use the
//!    strided-batched form.
//! 2. Reuse the existing `Param`s where they fit. Mark one `.unchecked()` if the library does not validate it.
//! 3. State any exception with [`Function`]'s builder methods, such as `types` or `nvidia_name`.
//! 4. Implement the function in `cpu_backend`.
//!
//! The header tests then compare the entry with the vendors' real prototypes.

pub mod binding;
pub mod blas;
pub mod c_types;
pub mod call;
pub mod function;
pub mod naming;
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

/// Returns every entry of the function table.
pub fn all() -> impl Iterator<Item = &'static Function> {
    runtime::ALL.iter().copied().chain(sparse::all()).chain(blas::all())
}

/// The function behind each symbol that either vendor may export.
static SYMBOLS: LazyLock<FxHashMap<String, &Function>> = LazyLock::new(|| {
    let mut symbols = FxHashMap::default();
    for function in all() {
        for variant in function.variants() {
            for vendor in [Vendor::Amd, Vendor::Nvidia] {
                for symbol in function.symbols(vendor, variant) {
                    symbols.insert(symbol, function);
                }
            }
        }
    }
    symbols
});

/// Returns every symbol that either vendor may export, in no order.
pub fn symbols() -> impl Iterator<Item = &'static str> {
    SYMBOLS.keys().map(String::as_str)
}

/// Returns the function that either vendor exports under the name `symbol`.
pub fn function_exported_as(symbol: &str) -> Option<&'static Function> {
    SYMBOLS.get(symbol).copied()
}
