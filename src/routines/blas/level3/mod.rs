//! Level 3: matrices.

mod elementwise;
mod gemm;
mod grouped;
mod solutions;
mod symmetric;
mod triangular;

use elementwise::{dgmm, geam};
use gemm::{geam_ex, gemm};
use grouped::gemm_grouped;
use symmetric::{Rank, rank_k, symm};
use triangular::{trmm, trsm, trtri};

use super::scope::INTERNAL_MARK;
use super::{is_complex, is_float_or_half, is_real, routine};
use crate::data::scalar::DataType;
use crate::device::api::blas::Mirror;
use crate::device::api::blas::Mirror::{Conjugate, Plain};
use crate::device::api::blas::choices::{self, Semiring};
use crate::device::api::blas::grouped::{DGEMM_GROUPED, GEMM_GROUPED_EX, SGEMM_GROUPED};
use crate::device::api::blas::level3::*;
use crate::device::call::Choice;
use crate::device::function;
use crate::routines::Routine;
use crate::routines::harness::{Step, Trial};
use crate::suite::field::Field::{self, *};
use crate::suite::name::Name;
use crate::suite::record::Record;
use crate::suite::strides::Strides;

const TENSILE: &str = "blas3_tensile";
const GEMM_SIZES: &[Field] = &[M, N, K, Alpha, Lda, Ldb, Beta, Ldc];
const GEMM_BATCH: &[Field] = &[BatchCount, StrideA, StrideB, StrideC];
const INPUTS: &[Field] = &[Lda, StrideA, Ldb, StrideB];
const OUTPUT: &[Field] = &[Ldc, StrideC, BatchCount];

pub const ROUTINES: &[Routine] = &[
    routine("gemm", TENSILE, |trial| trial.test(&GEMM, &gemm))
        .accepting(is_float_or_half)
        .named(|name| _ = math_mode(name.typed().joined(&[TransA, TransB]).fields(GEMM_SIZES).listed(GEMM_BATCH))),
    routine("gemm_ex", TENSILE, |trial| trial.test(&GEMM_EX, &gemm)).accepting(|case| case.suits(&GEMM_EX)).named(
        |name| {
            let is_apart = name.record.flag(Outofplace);
            math_mode(name_mixed_product(name)).word_if(is_apart, "out");
        },
    ),
    routine("gemm_grouped_batched", TENSILE, |trial| {
        trial.test(if trial.ty() == DataType::F32 { &SGEMM_GROUPED } else { &DGEMM_GROUPED }, &gemm_grouped)
    })
    .unbatched()
    .accepting(is_real)
    .named(|name| {
        _ = name.typed().joined(&[TransA, TransB]).fields(GEMM_SIZES).field(BatchCount).always().field(StrideX)
    }),
    routine("gemm_grouped_batched_ex", TENSILE, |trial| trial.test(&GEMM_GROUPED_EX, &gemm_grouped))
        .unbatched()
        .accepting(|case| case.suits(&GEMM_GROUPED_EX))
        .named(|name| {
            name.typed().glued().joined(&[BType, CType, DType, ComputeType]).joined(&[TransA, TransB]);
            name.fields(GEMM_SIZES).fields(&[Ldd, BatchCount]).always().field(StrideX);
        }),
    routine("gemmt", "blas_ex", |trial| trial.test(&GEMMT, &gemm)).named(|name| {
        name.typed().joined(&[Uplo, TransA, TransB]).word("").fields(&GEMM_SIZES[1..]);
        if name.is_batched() {
            name.fields(GEMM_BATCH);
        }
    }),
    routine("symm", "blas3", |trial| trial.test(&SYMM, &|p| symm(p, Plain))).named(name_symm),
    routine("hemm", "blas3", |trial| trial.test(&HEMM, &|p| symm(p, Conjugate))).accepting(is_complex).named(name_symm),
    routine("syrk", TENSILE, |trial| trial.test(&SYRK, &|p| rank_k(p, Plain, Rank::One))).named(name_syrk),
    routine("syr2k", "blas3", |trial| trial.test(&SYR2K, &|p| rank_k(p, Plain, Rank::Two))).named(name_syr2k),
    routine("syrkx", TENSILE, |trial| trial.test(&SYRKX, &|p| rank_k(p, Plain, Rank::One))).named(name_syr2k),
    routine("herk", TENSILE, |trial| trial.test(&HERK, &|p| rank_k(p, Conjugate, Rank::One)))
        .accepting(is_complex)
        .named(name_syrk),
    routine("her2k", "blas3", |trial| trial.test(&HER2K, &|p| rank_k(p, Conjugate, Rank::Two)))
        .accepting(is_complex)
        .named(name_her2k),
    routine("herkx", TENSILE, |trial| trial.test(&HERKX, &|p| rank_k(p, Conjugate, Rank::One)))
        .accepting(is_complex)
        .named(name_her2k),
    routine("syrk_ex", TENSILE, |trial| mixed_rank_k(trial, &SYRK_EX, Plain))
        .unbatched()
        .accepting(|case| without_b(case).suits(&SYRK_EX))
        .named(name_mixed_rank_k),
    routine("herk_ex", TENSILE, |trial| mixed_rank_k(trial, &HERK_EX, Conjugate))
        .unbatched()
        .accepting(|case| without_b(case).suits(&HERK_EX))
        .named(name_mixed_rank_k),
    routine("trmm", TENSILE, |trial| trial.test(&TRMM, &trmm))
        .strides(|strides| solve_strides(strides.product(StrideC, N, Ldc)))
        .named(|name| {
            let placement = if name.record.flag(Outofplace) { "outofplace" } else { "inplace" };
            name.typed().joined(&[Side, Uplo, TransA, Diag]).fields(&[M, N]).alpha();
            name.listed(INPUTS).listed(OUTPUT).always().word(placement);
        }),
    routine("trsm", TENSILE, |trial| trial.test(&TRSM, &trsm)).strides(solve_strides).named(name_trsm),
    routine("trsm_ex", TENSILE, |trial| trial.test(&TRSM_EX, &trsm))
        .accepting(|case| case.suits(&TRSM_EX))
        .strides(solve_strides)
        .named(name_trsm),
    routine("trtri", TENSILE, |trial| trial.test(&TRTRI, &trtri))
        .named(|name| name.field(AType).joined(&[Uplo, Diag]).listed(&[N, Lda, StrideA, BatchCount]).without_width()),
    routine("geam", "blas3", |trial| trial.test(&GEAM, &geam))
        .strides(|strides| {
            let [a, b] =
                [TransA, TransB].map(|field| if strides.letter(field).eq_ignore_ascii_case(&'N') { N } else { M });
            strides.product(StrideA, a, Lda).product(StrideB, b, Ldb).product(StrideC, N, Ldc);
        })
        .named(|name| {
            name.typed().joined(&[TransA, TransB]).fields(&[M, N]).alpha().listed(&[Lda, StrideA]);
            name.beta().listed(&[Ldb, StrideB]).listed(OUTPUT);
        }),
    routine("geam_ex", "blas_ex", |trial| trial.test(&GEAM_EX, &geam_ex))
        .unbatched()
        .accepting(|case| case.suits(&GEAM_EX))
        .named(|name| {
            name.word(Semiring::of_key(name.record.int(GeamOp)).map_or("", Into::into));
            name.typed().joined(&[TransA, TransB]).fields(&[M, N, K]).alpha().field(Lda);
            name.real_beta().fields(&[Ldb, Ldc, Ldd]).without_width();
        }),
    routine("dgmm", "blas3", |trial| trial.test(&DGMM, &dgmm))
        .strides(|strides| {
            strides.product(StrideA, N, Lda).product(StrideC, N, Ldc);
            strides.product(StrideX, side_size(strides), Incx);
        })
        .named(|name| _ = name.typed().listed(&[Side, M, N, Lda, StrideA, Incx, StrideX]).listed(OUTPUT)),
];

/// With atomics forbidden, gemm must give the same bits each time.
pub fn gemm_without_atomics(trial: &mut Trial) -> Step {
    trial.case.set(RepeatabilityCheck, 1);
    trial.test(&GEMM, &gemm)
}

/// Other `_ex` functions take their second type from `b_type`. These have no B, and take it from `c_type`.
fn without_b<'a>(case: &Record<'a>) -> Record<'a> {
    let mut shifted = case.clone();
    shifted.set(BType, case.int(CType));
    shifted
}

fn mixed_rank_k(trial: &mut Trial, function: &'static function::Function, mirror: Mirror) -> Step {
    trial.case = without_b(&trial.case);
    trial.test(function, &|problem| rank_k(problem, mirror, Rank::One))
}

fn name_mixed_rank_k(name: &mut Name) {
    name.joined(&[AType, CType, ComputeType]).or_bad_arg().joined(&[Uplo, TransA]);
    name.fields(&[N, K, Alpha, Lda, Beta, Ldc]);
}

pub fn name_mixed_product<'n, 'a>(name: &'n mut Name<'a>) -> &'n mut Name<'a> {
    name.typed().glued().joined(&[BType, CType, DType, ComputeType]).joined(&[TransA, TransB]);
    name.fields(GEMM_SIZES).field(Ldd).listed(GEMM_BATCH)
}

fn math_mode<'n, 'a>(name: &'n mut Name<'a>) -> &'n mut Name<'a> {
    name.word_if(name.record.int(MathMode) == choices::MathMode::Xf32.key(), "xf32")
}

fn name_symm(name: &mut Name) {
    name.typed().joined(&[Side, Uplo]).fields(&[M, N]).alpha().listed(INPUTS).beta().listed(OUTPUT);
}

fn name_rank_k<'n, 'a>(name: &'n mut Name<'a>) -> &'n mut Name<'a> {
    name.typed().joined(&[Uplo, TransA]).fields(&[N, K]).alpha()
}

fn name_syrk(name: &mut Name) {
    name_rank_k(name).listed(&[Lda, StrideA]).beta().listed(OUTPUT);
}

fn name_syr2k(name: &mut Name) {
    name_rank_k(name).listed(INPUTS).beta().listed(OUTPUT);
}

fn name_her2k(name: &mut Name) {
    name_rank_k(name).listed(INPUTS).real_beta().listed(OUTPUT);
}

fn name_trsm(name: &mut Name) {
    if name.record.text(Function).ends_with(INTERNAL_MARK) {
        name.field(AType).glued().word(INTERNAL_MARK);
    } else {
        name.typed().joined(&[Side, Uplo, TransA, Diag]).fields(&[M, N, Alpha]).listed(INPUTS).listed(&[BatchCount]);
    }
}

/// The order of the matrix that stands on the case's `side`.
fn side_size(strides: &Strides) -> Field {
    if strides.letter(Side).eq_ignore_ascii_case(&'L') { M } else { N }
}

fn solve_strides(strides: &mut Strides) {
    strides.product(StrideA, side_size(strides), Lda).product(StrideB, N, Ldb);
}
