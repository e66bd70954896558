//! Preconditioners: incomplete factorisations and banded solvers.
//!
//! | Routines | Shared code |
//! |---|---|
//! | `csric02_bsric02`, `csrilu02_bsrilu02`, `csrilusv` | `factor_matrix` has the matrix, `factor_calls` the calls |
//! | `gtsv2`, `gtsv2_strided_batch`, `gtsv_interleaved_batch`, `gpsv_interleaved_batch` | `banded_solve` |

mod banded_solve;
pub mod csric02_bsric02;
pub mod csrilu02_bsrilu02;
mod csrilusv;
pub mod factor_calls;
pub mod factor_matrix;
mod gpsv_interleaved_batch;
mod gtsv2;
mod gtsv2_strided_batch;
mod gtsv_interleaved_batch;

use crate::routines::Routine;

pub const ROUTINES: &[&Routine] = &[
    &csric02_bsric02::CSRIC02,
    &csric02_bsric02::BSRIC02,
    &csrilu02_bsrilu02::CSRILU02,
    &csrilu02_bsrilu02::BSRILU02,
    &csrilusv::CSRILUSV,
    &gtsv2::GTSV2,
    &gtsv2::GTSV2_NOPIVOT,
    &gtsv2_strided_batch::GTSV2_STRIDED_BATCH,
    &gtsv_interleaved_batch::GTSV_INTERLEAVED_BATCH,
    &gpsv_interleaved_batch::GPSV_INTERLEAVED_BATCH,
    &gtsv2::GTSV2_GARBAGE,
    &gtsv2::GTSV2_NOPIVOT_GARBAGE,
    &gtsv2_strided_batch::GTSV2_STRIDED_BATCH_GARBAGE,
    &gtsv2::GTSV2_PIVOTING,
];
