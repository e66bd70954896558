//! Tests that need something from outside the project: a tool, a vendor's headers, or upstream's suites.
//!
//! Each is a function that asks `requirements` for what it needs, and is listed in its module's `TESTS`. If something is
//! missing, the test is reported as ignored, with the reason.

#![cfg_attr(
    not(target_os = "linux"),
    allow(dead_code, reason = "most of these tests run only on Linux")
)]

#[cfg(target_os = "linux")]
mod browser;
#[cfg(target_os = "linux")]
mod ctest;
#[cfg(target_os = "linux")]
mod googletest;
mod matrices;
#[cfg(target_os = "linux")]
mod reproducers;
mod requirements;
#[path = "../support/mod.rs"]
mod support;
mod test_list;
mod upstream_suites;
#[cfg(target_os = "linux")]
mod upstream_suites_on_faulty_libraries;
#[cfg(target_os = "linux")]
mod vendor_files;
mod workflow;

use std::process::ExitCode;

use libtest_mimic::Arguments;
use test_list::Test;

fn main() -> ExitCode {
    let modules = [
        #[cfg(target_os = "linux")]
        browser::TESTS,
        #[cfg(target_os = "linux")]
        ctest::TESTS,
        #[cfg(target_os = "linux")]
        googletest::TESTS,
        matrices::TESTS,
        #[cfg(target_os = "linux")]
        reproducers::TESTS,
        upstream_suites::TESTS,
        #[cfg(target_os = "linux")]
        upstream_suites_on_faulty_libraries::TESTS,
        #[cfg(target_os = "linux")]
        vendor_files::TESTS,
        workflow::TESTS,
    ];
    let trials = modules.into_iter().flatten().map(Test::trial).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
