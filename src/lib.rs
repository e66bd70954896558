//! Tests hipSPARSE and rocBLAS against CPU references, in place of `hipsparse-test` and `rocblas-test`.
//!
//! The product is the `sparse-test` program. This library exists for that binary and its tests;
//! `docs/architecture.md` describes its parts.

mod cli;
mod data;
mod device;
mod host;
mod judge;
mod os;
mod parameters;
mod profile;
mod reference;
mod report;
mod reproducer;
mod routines;
mod rules;
mod run;
mod select;
mod shrink;
mod suite;
mod verdict;

#[doc(hidden)]
pub mod testing;

pub use cli::main;
