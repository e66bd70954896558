//! Conversions between formats, sorting and pruning. Values are only moved, so they are compared exactly.
//!
//! | Routines | Shared code |
//! |---|---|
//! | `coo2csr`, `csr2coo`, `identity`, `csr2csc_gebsr2gebsc`, `csr2hyb_hyb2csr` | |
//! | `csrsort_cscsort`, `coosort`, `csru2csr` | `sorting` |
//! | `csr2bsr`, `bsr2csr`, `csr2gebsr`, `gebsr2csr`, `gebsr2gebsr` | `block_conversion` |
//! | `nnz`, `dense2csr_dense2csc`, `csr2dense_csc2dense` | `dense_conversion` |
//! | `csr2csr_compress`, `prune_csr2csr`, `prune_dense2csr` | `pruning` |

mod block_conversion;
mod bsr2csr;
mod coo2csr;
mod coosort;
mod csr2bsr;
mod csr2coo;
mod csr2csc_gebsr2gebsc;
mod csr2csr_compress;
mod csr2dense_csc2dense;
mod csr2gebsr;
mod csr2hyb_hyb2csr;
mod csrsort_cscsort;
mod csru2csr;
mod dense2csr_dense2csc;
mod dense_conversion;
mod gebsr2csr;
mod gebsr2gebsr;
mod identity;
mod nnz;
mod prune_csr2csr;
mod prune_dense2csr;
mod pruning;
mod sorting;

use crate::data::options::{Direction, Operation};
use crate::data::sparse::Sparse;
use crate::routines::Routine;

pub const ROUTINES: &[&Routine] = &[
    &coo2csr::COO2CSR,
    &csr2coo::CSR2COO,
    &identity::IDENTITY,
    &csrsort_cscsort::CSRSORT,
    &csrsort_cscsort::CSCSORT,
    &coosort::COOSORT,
    &csru2csr::CSRU2CSR,
    &csr2csc_gebsr2gebsc::CSR2CSC,
    &csr2csc_gebsr2gebsc::CSR2CSC_EX2,
    &csr2csc_gebsr2gebsc::GEBSR2GEBSC,
    &csr2bsr::CSR2BSR,
    &bsr2csr::BSR2CSR,
    &csr2gebsr::CSR2GEBSR,
    &gebsr2csr::GEBSR2CSR,
    &gebsr2gebsr::GEBSR2GEBSR,
    &nnz::NNZ,
    &dense2csr_dense2csc::DENSE2CSR,
    &dense2csr_dense2csc::DENSE2CSC,
    &csr2dense_csc2dense::CSR2DENSE,
    &csr2dense_csc2dense::CSC2DENSE,
    &csr2hyb_hyb2csr::CSR2HYB,
    &csr2hyb_hyb2csr::HYB2CSR,
    &csr2csr_compress::CSR2CSR_COMPRESS,
    &prune_csr2csr::PRUNE_CSR2CSR,
    &prune_csr2csr::PRUNE_CSR2CSR_BY_PERCENTAGE,
    &prune_dense2csr::PRUNE_DENSE2CSR,
    &prune_dense2csr::PRUNE_DENSE2CSR_BY_PERCENTAGE,
];

/// Returns `matrix` for `Direction::Row` and its transpose for `Direction::Column`. The rows of the result are the
/// lines that CSR or CSC compresses.
fn compressed_by(matrix: &Sparse, direction: Direction) -> Sparse {
    matrix.apply(match direction {
        Direction::Row => Operation::None,
        Direction::Column => Operation::Transpose,
    })
}
