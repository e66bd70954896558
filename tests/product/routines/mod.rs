//! Tests the routines and their references at the edges of what they take.

mod blas_features;
mod extreme_values;
mod random_cases;
#[cfg(target_os = "linux")]
mod rounding;
