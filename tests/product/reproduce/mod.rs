//! Tests turning a failure into a bug report.

#[cfg(target_os = "linux")]
mod shrink;
