//! Tests the routines and their references at the edges of what they take.

mod blas_features;
mod extreme_values;
#[cfg(target_os = "linux")]
mod library_features;
mod random_cases;
#[cfg(target_os = "linux")]
mod rounding;
