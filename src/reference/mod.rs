//! The CPU references, and the error bounds that a library's result must meet.
//!
//! References compute in real or complex `f64`, so one serves every element type, storage format and batched form. A
//! dense result that is a sum of products is described by a [`formula`], which reads the operands as they are stored
//! ([`matrix_ref`]). For the other references, a routine decodes its operands to [`Dense`](crate::data::dense::Dense)
//! or [`Sparse`](crate::data::sparse::Sparse) matrices. A reference gives one of two things, both defined in
//! [`compare`]:
//!
//! - An `Expected` holds the result's values, each with its allowed error. It is used where the result is a direct
//!   formula of the inputs.
//! - A `Residual` multiplies the library's result back and compares that with the input. It is used for solves and
//!   factorisations, where a badly conditioned problem would make any bound on the result itself useless.
//!
//! | Modules | Reference for |
//! |---|---|
//! | [`formula`], [`sums`], [`sampled`], [`combine`] | Sums of products: nearly all of BLAS, SpMV, SpMM, SDDMM, SpGEMM and SpGEAM |
//! | [`solve`], [`banded`] | Triangular, tridiagonal and pentadiagonal solves |
//! | [`factor`], [`factor_error`], [`pivots`] | IC(0) and ILU(0), their error bounds, and their zero pivots |
//! | [`prune`], [`coloring`] | Pruning, compression and graph colouring |
//!
//! [`tolerance`] derives the bounds, and [`range`] finds the results that overflow or underflow makes inconclusive.
//! [`subnormal`] and [`deviation`] model devices and libraries that are known to compute something else. [`upstream`]
//! has the fixed tolerances of AMD's programs, for comparison.
//!
//! # Invariants
//!
//! - A bound is a worst case. It holds for any order of summation, and none is tuned to make a case pass.
//! - Where every partial sum is representable, the bound is 0, except on the GPUs that [`tolerance::Adder`] names.
//! - No arithmetic is shared with `cpu_backend`. If it were, comparing the two could not find a bug in it.

pub mod banded;
pub mod coloring;
pub mod combine;
pub mod compare;
mod comparison_matrix;
pub mod deviation;
pub mod factor;
pub mod factor_error;
pub mod formula;
pub mod matrix_ref;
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
