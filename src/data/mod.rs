//! Scalars, matrices and their storage, with the generators and the file readers that produce them.
//!
//! An operand exists in two forms:
//!
//! - The *stored* form is what the library under test sees. An [`array::Array`] holds the bytes of one
//!   [`scalar::DataType`], and a [`view::View`] says where a vector's or a matrix's elements lie in it.
//! - The *canonical* form is what the references compute with. [`dense::Dense`] and [`sparse::Sparse`] hold `f64`
//!   values, whatever the element type, layout or sparse format. They are complex, unless a reference asks for a real
//!   [`number::Number`]. A large dense operand is decoded one [`tile::Tile`] at a time.
//!
//! The element type is a run-time value, so that one routine body serves every type. Hot loops get a copy for each type
//! through [`scalar::DataType::specialise`].
//!
//! | Modules | Job |
//! |---|---|
//! | [`options`], [`formats`] | The enums that both libraries share, and the block formats |
//! | [`random`], [`generate`], [`solvable`] | Seeded values, sparsity patterns and well-conditioned systems |
//! | [`matrix_file`], [`market`] | Matrix files, which are untrusted input |
//! | [`bytes`], [`arena`] | The memory behind arrays, which a device can pin once and reuse |
//! | [`spread`] | The storage of an operand whose elements lie far apart |
//!
//! # Invariants
//!
//! - Generated data depend only on the seed, and not on the machine or the number of threads. The order in which random
//!   numbers are used is part of every released case, so it must not change.
//! - Every generated value is exactly representable in its type, so the library and the reference get the same inputs.
//! - Elements that a routine must not touch hold *poison* ([`scalar::DataType::poison`]), which makes a stray read or
//!   write visible.

pub mod arena;
pub mod array;
pub mod bytes;
pub mod dense;
pub mod formats;
pub mod generate;
pub mod market;
mod matrix_error;
pub mod matrix_file;
pub mod number;
pub mod options;
pub mod random;
#[cfg(test)]
mod samples;
pub mod scalar;
pub mod solvable;
pub mod sparse;
pub mod spread;
mod strided;
pub mod tile;
pub mod view;
