//! Tests loading the libraries, and the checks of device memory.

mod far_offsets;
mod loader;
#[cfg(target_os = "linux")]
mod unused_memory;
