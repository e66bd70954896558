//! Level 2: operations on a matrix and a vector.
//!
//! Each routine is in the file that has its name. The products share `common::sparse_dense_product`, and the triangular
//! solves share `common::triangular_solve`.

mod bsrmv;
pub mod bsrsv2;
mod bsrxmv;
mod csrmv;
pub mod csrsv2;
mod gemvi;
mod hybmv;

use crate::routines::Routine;

pub const PRODUCTS: &[&Routine] = &[
    &csrmv::CSRMV,
    &bsrmv::BSRMV,
    &bsrxmv::BSRXMV,
    &hybmv::HYBMV,
    &gemvi::GEMVI,
];
pub const SOLVES: &[&Routine] = &[&csrsv2::CSRSV2, &bsrsv2::BSRSV2];
