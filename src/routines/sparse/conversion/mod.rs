//! Conversions, sorts and pruning.

mod indices;
mod prune;
mod sort;

use crate::routines::Routine;

pub const ROUTINES: &[&Routine] = &[
    &indices::COO2CSR_ROUTINE,
    &indices::IDENTITY_ROUTINE,
    &sort::CSRSORT_ROUTINE,
    &prune::COMPRESS_ROUTINE,
    &prune::PRUNE_ROUTINE,
    &prune::PRUNE_BY_PERCENTAGE_ROUTINE,
];
