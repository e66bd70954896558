//! Scalar types, matrix formats, generators and matrix files.

pub mod arena;
pub mod array;
pub mod bytes;
pub mod dense;
pub mod formats;
pub mod generate;
pub mod market;
pub mod matrix_file;
pub mod options;
pub mod random;
#[cfg(test)]
mod samples;
pub mod scalar;
pub mod solvable;
pub mod sparse;
pub mod view;
