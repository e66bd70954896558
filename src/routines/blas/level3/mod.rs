//! Level 3: matrices.

mod dgmm;
mod geam;
mod geam_ex;
mod gemm;
mod grouped;
mod groups;
mod product;
mod rank_k;
mod sided;
mod solutions;
mod symm;
mod trmm;
mod trsm;
mod trtri;

use dgmm::Dgmm;
use geam::Geam;
use geam_ex::GeamEx;
pub use gemm::Gemm;
use grouped::Grouped;
use rank_k::{Factors, RankK};
use symm::Symm;
use trmm::Trmm;
use trsm::Trsm;
use trtri::Trtri;

use super::Typing::{ByLetter, Ex};
use super::{has_types, is_complex, is_float_or_half, is_real, routine};
use crate::api::blas::Conjugation::{Conjugate, Plain};
use crate::api::blas::choices::{self, Semiring};
use crate::api::blas::types::{GEAM_TYPES, GEMM_TYPES, HERK_TYPES, SYRK_TYPES, TRSM_TYPES};
use crate::api::param::Choice;
use crate::harness::routine::INTERNAL_MARK;
use crate::routines::Routine;
use crate::suite::field::Field::{
    self, AType, Alpha, BType, BatchCount, Beta, CType, ComputeType, DType, Diag, Function, GeamOp, Incx, K, Lda, Ldb,
    Ldc, Ldd, M, MathMode, N, Outofplace, Side, StrideA, StrideB, StrideC, StrideX, TransA, TransB, Uplo,
};
use crate::suite::name::Name;
use crate::suite::strides::Strides;

const TENSILE: &str = "blas3_tensile";
const GEMM_SIZES: &[Field] = &[M, N, K, Alpha, Lda, Ldb, Beta, Ldc];
const GEMM_BATCH: &[Field] = &[BatchCount, StrideA, StrideB, StrideC];
const INPUTS: &[Field] = &[Lda, StrideA, Ldb, StrideB];
const OUTPUT: &[Field] = &[Ldc, StrideC, BatchCount];

pub const ROUTINES: &[&Routine] = &[
    &routine("gemm", TENSILE, Gemm::declare)
        .accepting(is_float_or_half)
        .named(|name| {
            _ = math_mode(
                name.typed()
                    .concatenated(&[TransA, TransB])
                    .fields(GEMM_SIZES)
                    .listed(GEMM_BATCH),
            )
        }),
    &routine("gemm_ex", TENSILE, Gemm::declare_ex)
        .accepting(|case| has_types(case, &product::TYPES, GEMM_TYPES))
        .named(|name| {
            let is_apart = name.record.flag(Outofplace);
            math_mode(name_mixed_product(name)).word_if(is_apart, "out");
        }),
    &routine("gemm_grouped_batched", TENSILE, |fields| {
        Grouped::declare(fields, ByLetter)
    })
    .unbatched()
    .accepting(is_real)
    .named(|name| {
        _ = name
            .typed()
            .concatenated(&[TransA, TransB])
            .fields(GEMM_SIZES)
            .field(BatchCount)
            .unmute()
            .field(StrideX)
    }),
    &routine("gemm_grouped_batched_ex", TENSILE, |fields| {
        Grouped::declare(fields, Ex)
    })
    .unbatched()
    .accepting(|case| has_types(case, &product::TYPES, GEMM_TYPES))
    .named(|name| {
        name.typed()
            .omit_separator()
            .concatenated(&[BType, CType, DType, ComputeType])
            .concatenated(&[TransA, TransB]);
        name.fields(GEMM_SIZES)
            .fields(&[Ldd, BatchCount])
            .unmute()
            .field(StrideX);
    }),
    &routine("gemmt", "blas_ex", Gemm::declare_gemmt).named(|name| {
        name.typed()
            .concatenated(&[Uplo, TransA, TransB])
            .word("")
            .fields(&GEMM_SIZES[1..]);
        if name.is_batched() {
            name.fields(GEMM_BATCH);
        }
    }),
    &routine("symm", "blas3", |fields| Symm::declare(fields, Plain)).named(name_symm),
    &routine("hemm", "blas3", |fields| Symm::declare(fields, Conjugate))
        .accepting(is_complex)
        .named(name_symm),
    &routine("syrk", TENSILE, |fields| {
        RankK::declare(fields, Plain, Factors::One(ByLetter))
    })
    .named(name_syrk),
    &routine("syr2k", "blas3", |fields| {
        RankK::declare(fields, Plain, Factors::TwoMirrored)
    })
    .named(name_syr2k),
    &routine("syrkx", TENSILE, |fields| {
        RankK::declare(fields, Plain, Factors::TwoAlike)
    })
    .named(name_syr2k),
    &routine("herk", TENSILE, |fields| {
        RankK::declare(fields, Conjugate, Factors::One(ByLetter))
    })
    .accepting(is_complex)
    .named(name_syrk),
    &routine("her2k", "blas3", |fields| {
        RankK::declare(fields, Conjugate, Factors::TwoMirrored)
    })
    .accepting(is_complex)
    .named(name_her2k),
    &routine("herkx", TENSILE, |fields| {
        RankK::declare(fields, Conjugate, Factors::TwoAlike)
    })
    .accepting(is_complex)
    .named(name_her2k),
    &routine("syrk_ex", TENSILE, |fields| {
        RankK::declare(fields, Plain, Factors::One(Ex))
    })
    .unbatched()
    .accepting(|case| has_types(case, &rank_k::TYPES, SYRK_TYPES))
    .named(name_mixed_rank_k),
    &routine("herk_ex", TENSILE, |fields| {
        RankK::declare(fields, Conjugate, Factors::One(Ex))
    })
    .unbatched()
    .accepting(|case| has_types(case, &rank_k::TYPES, HERK_TYPES))
    .named(name_mixed_rank_k),
    &routine("trmm", TENSILE, Trmm::declare)
        .strides(|strides| solve_strides(strides.product(StrideC, N, Ldc)))
        .named(|name| {
            let placement = if name.record.flag(Outofplace) {
                "outofplace"
            } else {
                "inplace"
            };
            name.typed()
                .concatenated(&[Side, Uplo, TransA, Diag])
                .fields(&[M, N])
                .alpha();
            name.listed(INPUTS).listed(OUTPUT).unmute().word(placement);
        }),
    &routine("trsm", TENSILE, |fields| Trsm::declare(fields, ByLetter))
        .strides(solve_strides)
        .named(name_trsm),
    &routine("trsm_ex", TENSILE, |fields| Trsm::declare(fields, Ex))
        .accepting(|case| has_types(case, &[ComputeType], TRSM_TYPES))
        .strides(solve_strides)
        .named(name_trsm),
    &routine("trtri", TENSILE, Trtri::declare).named(|name| {
        name.field(AType)
            .concatenated(&[Uplo, Diag])
            .listed(&[N, Lda, StrideA, BatchCount])
            .without_width()
    }),
    &routine("geam", "blas3", Geam::declare)
        .strides(|strides| {
            let [a, b] = [TransA, TransB].map(|field| {
                if strides.letter(field).eq_ignore_ascii_case(&'N') {
                    N
                } else {
                    M
                }
            });
            strides
                .product(StrideA, a, Lda)
                .product(StrideB, b, Ldb)
                .product(StrideC, N, Ldc);
        })
        .named(|name| {
            name.typed()
                .concatenated(&[TransA, TransB])
                .fields(&[M, N])
                .alpha()
                .listed(&[Lda, StrideA]);
            name.beta().listed(&[Ldb, StrideB]).listed(OUTPUT);
        }),
    &routine("geam_ex", "blas_ex", GeamEx::declare)
        .unbatched()
        .accepting(|case| has_types(case, &product::TYPES, GEAM_TYPES))
        .named(|name| {
            name.word(Semiring::of_key(name.record.int(GeamOp)).map_or("", Into::into));
            name.typed()
                .concatenated(&[TransA, TransB])
                .fields(&[M, N, K])
                .alpha()
                .field(Lda);
            name.real_beta().fields(&[Ldb, Ldc, Ldd]).without_width();
        }),
    &routine("dgmm", "blas3", Dgmm::declare)
        .strides(|strides| {
            strides.product(StrideA, N, Lda).product(StrideC, N, Ldc);
            strides.product(StrideX, side_size(strides), Incx);
        })
        .named(|name| {
            _ = name
                .typed()
                .listed(&[Side, M, N, Lda, StrideA, Incx, StrideX])
                .listed(OUTPUT)
        }),
];

fn name_mixed_rank_k(name: &mut Name) {
    name.concatenated(&[AType, CType, ComputeType])
        .mute_if_bad_arg()
        .concatenated(&[Uplo, TransA]);
    name.fields(&[N, K, Alpha, Lda, Beta, Ldc]);
}

pub fn name_mixed_product<'n, 'a>(name: &'n mut Name<'a>) -> &'n mut Name<'a> {
    name.typed()
        .omit_separator()
        .concatenated(&[BType, CType, DType, ComputeType])
        .concatenated(&[TransA, TransB]);
    name.fields(GEMM_SIZES).field(Ldd).listed(GEMM_BATCH)
}

fn math_mode<'n, 'a>(name: &'n mut Name<'a>) -> &'n mut Name<'a> {
    name.word_if(name.record.int(MathMode) == choices::MathMode::Xf32.key(), "xf32")
}

fn name_symm(name: &mut Name) {
    name.typed()
        .concatenated(&[Side, Uplo])
        .fields(&[M, N])
        .alpha()
        .listed(INPUTS)
        .beta()
        .listed(OUTPUT);
}

fn name_rank_k<'n, 'a>(name: &'n mut Name<'a>) -> &'n mut Name<'a> {
    name.typed().concatenated(&[Uplo, TransA]).fields(&[N, K]).alpha()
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
        name.field(AType).omit_separator().word(INTERNAL_MARK);
    } else {
        name.typed()
            .concatenated(&[Side, Uplo, TransA, Diag])
            .fields(&[M, N, Alpha])
            .listed(INPUTS)
            .listed(&[BatchCount]);
    }
}

/// The order of the matrix that stands on the case's `side`.
fn side_size(strides: &Strides) -> Field {
    if strides.letter(Side).eq_ignore_ascii_case(&'L') {
        M
    } else {
        N
    }
}

fn solve_strides(strides: &mut Strides) {
    strides
        .product(StrideA, side_size(strides), Lda)
        .product(StrideB, N, Ldb);
}
