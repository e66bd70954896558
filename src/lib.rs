//! Tests hipSPARSE and rocBLAS against CPU references, in place of `hipsparse-test` and `rocblas-test`.
//!
//! The product is the `sparse-test` program. This library exists for that binary and its tests;
//! `docs/architecture.md` describes its parts.

mod api;
mod cases;
mod cli;
mod cpu_backend;
mod data;
mod device;
mod harness;
mod os;
mod reference;
mod report;
mod reproduce;
mod routines;
mod run;
mod suite;
mod verdict;

#[doc(hidden)]
pub mod testing;

pub use cli::main;
