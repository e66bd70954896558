//! Tests loading the libraries, and the checks of device memory.

mod loader;
#[cfg(target_os = "linux")]
mod unused_memory;
