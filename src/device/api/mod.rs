//! The function table: every C function that anything here calls, declared once for all backends.

pub mod blas;
pub mod runtime;
pub mod sparse;

use super::function::Function;

pub fn all() -> impl Iterator<Item = &'static Function> {
    runtime::ALL.iter().copied().chain(sparse::all()).chain(blas::all())
}
