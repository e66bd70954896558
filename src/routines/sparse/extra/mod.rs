//! Sums and products of two sparse matrices, whose result is sparse too.
//!
//! Each routine is in the file that has its name, and csrgeam2 is with csrgeam. `product_factors` generates the two
//! matrices that csrgemm and csrgemm2 multiply.

mod csrgeam;
mod csrgemm;
mod csrgemm2;
mod product_factors;

use super::typed;
use crate::routines::Routine;
use crate::suite::field::Field;
use crate::suite::name::Name;

pub const ROUTINES: &[&Routine] = &[
    &csrgeam::CSRGEAM,
    &csrgeam::CSRGEAM2,
    &csrgemm::CSRGEMM,
    &csrgemm2::CSRGEMM2_A,
    &csrgemm2::CSRGEMM2_B,
];

/// Writes a case name: the type, `N` twice and then `fields`.
///
/// Upstream writes `N` where it means `M`, so cases that differ only in `M` are told apart by their `_tN` suffix.
fn matrix_name(name: &mut Name, fields: &[Field]) {
    typed(name, &[Field::N, Field::N]);
    name.fields(fields);
}
