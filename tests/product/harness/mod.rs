//! Tests that the checks find real faults, and blame nothing else on the library.

#[cfg(target_os = "linux")]
mod faulty_libraries;
#[cfg(target_os = "linux")]
mod graphs;
#[cfg(target_os = "linux")]
mod leaks;
#[cfg(target_os = "linux")]
mod left_behind;
#[cfg(target_os = "linux")]
mod range;
#[cfg(target_os = "linux")]
mod repeatability;
#[cfg(target_os = "linux")]
mod sequences;
#[cfg(target_os = "linux")]
mod unusual_calls;
mod verdicts;
#[cfg(target_os = "linux")]
mod wrong_algorithms;
