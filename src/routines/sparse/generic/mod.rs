//! The generic API.

mod applications;
mod described;
mod multiply;

use crate::routines::Routine;

pub const ROUTINES: &[&Routine] = &[
    &multiply::SPMV_CSR,
    &multiply::SPMV_COO,
    &multiply::SPMM_CSR,
    &applications::SPMV_CSR_JAX,
    &applications::SPMV_COO_JAX,
    &applications::SPMM_CSR_JAX,
    &applications::SPMM_COO_JAX,
    &applications::SPMV_CSR_BOTH_WAYS,
];
