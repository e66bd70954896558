//! Tests the supervisor with workers that really crash, hang and are killed.

mod containment;
#[cfg(target_os = "linux")]
mod environments;
#[cfg(target_os = "linux")]
mod library_threads;
mod provenance;
#[cfg(target_os = "linux")]
mod signals;
#[cfg(target_os = "linux")]
mod slots;
