//! Tests the program as its users meet it: started as a process, and judged by its output and its exit status.
//!
//! The modules follow the folders of `src/`. Tests that need more than a C compiler are in `tests/external/`.

mod cases;
mod cli;
mod device;
mod harness;
mod project;
mod report;
mod reproduce;
mod routines;
mod run;
mod suite;
#[path = "../support/mod.rs"]
mod support;
mod verdict;
