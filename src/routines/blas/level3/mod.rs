//! Level 3: operations on matrices.
//!
//! Each file or folder is named after its routines, but for two that they share. `gemm_problem` holds the parameters
//! of `op(A) * op(B)`, and `sided_dimensions` those of a square matrix on the left or the right of another.

mod dgmm;
mod geam;
mod geam_ex;
mod gemm;
mod gemm_grouped;
mod gemm_problem;
mod sided_dimensions;
mod symm_hemm;
mod syrk_herk_syr2k_her2k;
mod trmm;
mod trsm;
mod trtri;
mod workspace_canary;

use crate::harness::routine::Routine;
use crate::suite::field::Field::{self, BatchCount, Lda, Ldb, Ldc, StrideA, StrideB, StrideC};

pub use gemm::{GET_SOLUTIONS, Gemm};
pub use workspace_canary::CANARY_ROUTINES;

/// The routines of level 3, in the order in which their cases run.
pub const ROUTINES: &[&Routine] = &[
    &gemm::GEMM,
    &gemm::GEMM_EX,
    &gemm_grouped::GEMM_GROUPED_BATCHED,
    &gemm_grouped::GEMM_GROUPED_BATCHED_EX,
    &gemm::GEMMT,
    &symm_hemm::SYMM,
    &symm_hemm::HEMM,
    &syrk_herk_syr2k_her2k::SYRK,
    &syrk_herk_syr2k_her2k::SYR2K,
    &syrk_herk_syr2k_her2k::SYRKX,
    &syrk_herk_syr2k_her2k::HERK,
    &syrk_herk_syr2k_her2k::HER2K,
    &syrk_herk_syr2k_her2k::HERKX,
    &syrk_herk_syr2k_her2k::SYRK_EX,
    &syrk_herk_syr2k_her2k::HERK_EX,
    &trmm::TRMM,
    &trsm::TRSM,
    &trsm::TRSM_EX,
    &trtri::TRTRI,
    &geam::GEAM,
    &geam_ex::GEAM_EX,
    &dgmm::DGMM,
];

/// Upstream's group for the routines that need its Tensile kernels.
const TENSILE: &str = "blas3_tensile";
/// The fields that show the layout of A and B in a case's name.
const INPUT_FIELDS: &[Field] = &[Lda, StrideA, Ldb, StrideB];
/// The fields that show the layout of C, and end a case's name.
const OUTPUT_FIELDS: &[Field] = &[Ldc, StrideC, BatchCount];
