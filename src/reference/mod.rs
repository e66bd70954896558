//! The CPU references, and the tolerances by which a library's result is held to them.
//!
//! All of it works in double precision on the canonical forms of `data`, and none of it is used by `host`.

pub mod banded;
pub mod coloring;
pub mod combine;
pub mod compare;
pub mod deviation;
pub mod factor;
pub mod factor_error;
pub mod pivots;
pub mod prune;
pub mod range;
pub mod sampled;
pub mod solve;
pub mod subnormal;
pub mod sums;
pub mod tolerance;
pub mod upstream;

#[cfg(test)]
mod properties;
