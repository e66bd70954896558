//! Level 3: operations on a sparse matrix and dense matrices.
//!
//! Each routine is in the file that has its name. The products share `common::sparse_dense_product`, and the triangular
//! solves share `common::triangular_solve`.

mod bsrmm;
pub mod bsrsm2;
mod csrmm;
pub mod csrsm2;
mod gemmi;

use crate::routines::Routine;

pub const PRODUCTS: &[&Routine] = &[&csrmm::CSRMM, &bsrmm::BSRMM, &gemmi::GEMMI];
pub const SOLVES: &[&Routine] = &[&csrsm2::CSRSM2, &bsrsm2::BSRSM2];
