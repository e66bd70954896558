//! Level 2: operations on a matrix and vectors.
//!
//! The routines fall into three families. Each has a shared file, which generates the operands and checks the result,
//! and two files that are named after their routines, which hold the calls and the registry entries.
//!
//! | Shared file | Routines |
//! |---|---|
//! | `matrix_vector` | `gemv_gbmv`, `symv_hemv_sbmv_hbmv_spmv_hpmv` |
//! | `rank_update` | `ger`, `syr_her_spr_hpr` |
//! | `triangular_problem` | `trmv_tbmv_tpmv`, `trsv_tbsv_tpsv` |
//!
//! All of them use `stored_matrix`, which hides the difference between full, band and packed storage.

mod gemv_gbmv;
mod ger;
mod matrix_vector;
mod rank_update;
mod stored_matrix;
mod symv_hemv_sbmv_hbmv_spmv_hpmv;
mod syr_her_spr_hpr;
mod triangular_problem;
mod trmv_tbmv_tpmv;
mod trsv_tbsv_tpsv;

use super::routine;
use crate::harness::routine::{Declare, Routine};
use crate::routines::leading_dimensions::FieldValues;
use crate::suite::field::Field::{self, Incx, Incy, K, Lda, M, N, StrideA, StrideX, StrideY};
use crate::suite::strides::Strides;

/// The routines of level 2, in the order in which their cases run.
pub const ROUTINES: &[&Routine] = &[
    &gemv_gbmv::GEMV,
    &gemv_gbmv::GBMV,
    &symv_hemv_sbmv_hbmv_spmv_hpmv::SYMV,
    &symv_hemv_sbmv_hbmv_spmv_hpmv::SBMV,
    &symv_hemv_sbmv_hbmv_spmv_hpmv::SPMV,
    &symv_hemv_sbmv_hbmv_spmv_hpmv::HEMV,
    &symv_hemv_sbmv_hbmv_spmv_hpmv::HBMV,
    &symv_hemv_sbmv_hbmv_spmv_hpmv::HPMV,
    &ger::GER,
    &ger::GERU,
    &ger::GERC,
    &syr_her_spr_hpr::SYR,
    &syr_her_spr_hpr::SPR,
    &syr_her_spr_hpr::SYR2,
    &syr_her_spr_hpr::SPR2,
    &syr_her_spr_hpr::HER,
    &syr_her_spr_hpr::HPR,
    &syr_her_spr_hpr::HER2,
    &syr_her_spr_hpr::HPR2,
    &trmv_tbmv_tpmv::TRMV,
    &trmv_tbmv_tpmv::TBMV,
    &trmv_tbmv_tpmv::TPMV,
    &trsv_tbsv_tpsv::TRSV,
    &trsv_tbsv_tpsv::TBSV,
    &trsv_tbsv_tpsv::TPSV,
];

/// Returns the entry of a level-2 routine.
const fn level2(name: &'static str, declare: Declare) -> Routine {
    routine(name, "blas2", declare)
}

/// Returns the minimum leading dimension of an M by N matrix in full storage.
fn general_ld(ld: Field, values: FieldValues) -> Option<i64> {
    (ld == Lda).then(|| values(M))
}

/// Returns the minimum leading dimension of an N by N matrix in full storage.
fn square_ld(ld: Field, values: FieldValues) -> Option<i64> {
    (ld == Lda).then(|| values(N))
}

/// Returns the minimum leading dimension of a band matrix that stores K diagonals beside the main one.
fn band_ld(ld: Field, values: FieldValues) -> Option<i64> {
    (ld == Lda).then(|| values(K).saturating_add(1))
}

/// Derives the strides for two vectors and a square matrix with a leading dimension.
fn square_strides(strides: &mut Strides) {
    strides
        .product(StrideX, N, Incx)
        .product(StrideY, N, Incy)
        .product(StrideA, N, Lda);
}

/// Derives the strides for two vectors and a packed matrix, for which upstream leaves room for N by N elements.
fn packed_strides(strides: &mut Strides) {
    strides
        .product(StrideX, N, Incx)
        .product(StrideY, N, Incy)
        .product(StrideA, N, N);
}
