//! Level 2: a matrix and vectors.

mod bodies;
mod layout;

use bodies::{product, triangular_product, triangular_solve, update};

use super::{is_complex, is_float, is_real, routine};
use crate::data::scalar::DataType::{BF16, F16, F32};
use crate::device::api::blas::Mirror::{Conjugate, Plain};
use crate::device::api::blas::level2::*;
use crate::device::function::Function;
use crate::routines::Routine;
use crate::routines::harness::{Step, Trial};
use crate::suite::field::Field::{self, *};
use crate::suite::name::Name;
use crate::suite::record::Record;
use crate::suite::strides::Strides;

/// How the names of products, and of functions on one vector, end.
const PRODUCT: &[Field] = &[StrideA, Incx, StrideX, Beta, Incy, StrideY, BatchCount];
const IN_PLACE: &[Field] = &[StrideA, Incx, StrideX, BatchCount];
/// The fields that hold the strides of alpha and beta.
const BOTH_SCALARS: &[Field] = &[StrideC, StrideD];

const fn blas2(name: &'static str, run: fn(&mut Trial) -> Step) -> Routine {
    routine(name, "blas2", run)
}

pub const ROUTINES: &[Routine] = &[
    blas2("gemv", |trial| trial.test(gemv_for(&trial.case), &|p| product(p, Plain)))
        .accepting(|case| is_float(case) || is_narrow_gemv(case))
        .strides(product_strides)
        .named(|name| {
            let is_mixed = name.is_batched() && name.record.has_type(AType, &[F16, BF16]);
            name.fields(if is_mixed { &[AType, CType, ComputeType] } else { &[AType] });
            name.fields(&[TransA, M, N, Alpha, Lda]).listed(PRODUCT).scalar_strides(BOTH_SCALARS);
        }),
    blas2("gbmv", |trial| trial.test(&GBMV, &|p| product(p, Plain)))
        .strides(|strides| product_strides(strides.product(StrideA, N, Lda)))
        .named(|name| _ = name.fields(&[AType, TransA, M, N, Kl, Ku, Alpha, Lda]).listed(PRODUCT)),
    blas2("symv", |trial| trial.test(&SYMV, &|p| product(p, Plain)))
        .named(|name| _ = name.typed().fields(&[Uplo, N, Alpha, Lda]).listed(PRODUCT).scalar_strides(BOTH_SCALARS)),
    blas2("sbmv", |trial| trial.test(&SBMV, &|p| product(p, Plain))).accepting(is_real).strides(square_strides).named(
        |name| {
            let is_counted = !name.record.text(Field::Function).contains("_strided");
            name.typed().fields(&[Uplo, N, K, Lda, Alpha]).listed_uncounted(PRODUCT);
            name.scalar_strides(if is_counted { BOTH_SCALARS } else { &[] });
        },
    ),
    blas2("spmv", |trial| trial.test(&SPMV, &|p| product(p, Plain))).accepting(is_real).named(name_packed_product),
    blas2("hemv", |trial| trial.test(&HEMV, &|p| product(p, Conjugate)))
        .accepting(is_complex)
        .strides(square_strides)
        .named(|name| _ = name.fields(&[AType, Uplo, N, Alpha, Lda]).listed(PRODUCT).scalar_strides(BOTH_SCALARS)),
    blas2("hbmv", |trial| trial.test(&HBMV, &|p| product(p, Conjugate)))
        .accepting(is_complex)
        .strides(square_strides)
        .named(|name| _ = name.fields(&[AType, Uplo, N, K, Alpha, Lda]).listed_uncounted(PRODUCT)),
    blas2("hpmv", |trial| trial.test(&HPMV, &|p| product(p, Conjugate)))
        .accepting(is_complex)
        .strides(|strides| {
            let n = strides.get(N).unwrap_or(0) as f64;
            let packed = n * (n + 1.0) * strides.scale / 2.0;
            strides.product(StrideX, N, Incx).product(StrideY, N, Incy).suggest(StrideA, packed);
        })
        .named(name_packed_product),
    blas2("ger", |trial| trial.test(&GER, &|p| update(p, Plain)))
        .accepting(is_real)
        .strides(update_strides)
        .named(name_ger),
    blas2("geru", |trial| trial.test(&GERU, &|p| update(p, Plain)))
        .accepting(is_complex)
        .strides(update_strides)
        .named(name_ger),
    blas2("gerc", |trial| trial.test(&GERC, &|p| update(p, Conjugate)))
        .accepting(is_complex)
        .strides(update_strides)
        .named(name_ger),
    blas2("syr", |trial| trial.test(&SYR, &|p| update(p, Plain))).named(|name| {
        _ = name.typed().listed(&[Uplo, N, Alpha, Incx, StrideX, Lda, StrideA, BatchCount]).scalar_strides(&[StrideC])
    }),
    blas2("spr", |trial| trial.test(&SPR, &|p| update(p, Plain)))
        .strides(packed_strides)
        .named(|name| _ = name.typed().fields(&[Uplo, N]).alpha().listed(&[Incx, StrideX, StrideA, BatchCount])),
    blas2("syr2", |trial| trial.test(&SYR2, &|p| update(p, Plain))).strides(square_strides).named(|name| {
        name.typed().fields(&[Uplo, N]).alpha().listed(&[Lda, Incx, StrideX, Incy, StrideY, StrideA, BatchCount]);
    }),
    blas2("spr2", |trial| trial.test(&SPR2, &|p| update(p, Plain))).accepting(is_real).strides(packed_strides).named(
        |name| _ = name.typed().listed_uncounted(&[Uplo, N, Alpha, Incx, StrideX, Incy, StrideY, StrideA, BatchCount]),
    ),
    blas2("her", |trial| trial.test(&HER, &|p| update(p, Conjugate)))
        .accepting(is_complex)
        .strides(square_strides)
        .named(|name| _ = name.typed().listed(&[Uplo, N, Lda, Alpha, Incx, StrideX, StrideA, BatchCount])),
    blas2("hpr", |trial| trial.test(&HPR, &|p| update(p, Conjugate)))
        .accepting(is_complex)
        .strides(packed_strides)
        .named(|name| _ = name.typed().listed(&[Uplo, N, Alpha, Incx, StrideX, StrideA, BatchCount])),
    blas2("her2", |trial| trial.test(&HER2, &|p| update(p, Conjugate)))
        .accepting(is_complex)
        .strides(square_strides)
        .named(name_her2),
    blas2("hpr2", |trial| trial.test(&HPR2, &|p| update(p, Conjugate)))
        .accepting(is_complex)
        .strides(packed_strides)
        .named(name_her2),
    // Upstream's names for trmv, tpmv and trsv have M, although the size is N.
    blas2("trmv", |trial| trial.test(&TRMV, &triangular_product))
        .strides(triangular_strides)
        .named(|name| _ = name.fields(&[AType, Uplo, TransA, Diag, M, Lda]).listed_uncounted(IN_PLACE)),
    blas2("tbmv", |trial| trial.test(&TBMV, &triangular_product)).strides(tbmv_strides).named(|name| {
        if name.is_bad_arg() {
            name.word("_bad_arg").glued();
        }
        name.fields(&[AType, Uplo, TransA, Diag, N, K, Lda]).listed(IN_PLACE);
    }),
    blas2("tpmv", |trial| trial.test(&TPMV, &triangular_product))
        .strides(|strides| _ = strides.product(StrideX, N, Incx).product(StrideA, N, N))
        .named(|name| _ = name.fields(&[AType, Uplo, TransA, Diag, M]).listed_uncounted(IN_PLACE)),
    routine("trsv", "blas2_tensile", |trial| trial.test(&TRSV, &triangular_solve))
        .strides(triangular_strides)
        .named(|name| _ = name.field(AType).joined(&[Uplo, TransA, Diag]).fields(&[M, Lda]).listed(IN_PLACE)),
    blas2("tbsv", |trial| trial.test(&TBSV, &triangular_solve))
        .strides(triangular_strides)
        .named(|name| _ = name.typed().always().joined(&[Uplo, TransA, Diag]).fields(&[N, K, Lda]).listed(IN_PLACE)),
    blas2("tpsv", |trial| trial.test(&TPSV, &triangular_solve))
        .strides(packed_strides)
        .named(|name| _ = name.typed().always().joined(&[Uplo, TransA, Diag]).field(N).listed(IN_PLACE)),
];

/// The batched forms also take 16-bit matrices, which they multiply in f32.
fn is_narrow_gemv(case: &Record) -> bool {
    let has_output = case.int(CType) == case.int(AType) || case.has_type(CType, &[F32]);
    case.has_type(AType, &[F16, BF16])
        && has_output
        && case.has_type(ComputeType, &[F32])
        && case.text(Field::Function).contains("_batched")
}

fn gemv_for(case: &Record) -> &'static Function {
    match (is_float(case), case.has_type(CType, &[F32])) {
        (true, _) => &GEMV,
        (false, true) => &GEMV_TO_FLOAT,
        (false, false) => &GEMV_IN_FLOAT,
    }
}

fn name_packed_product(name: &mut Name) {
    name.typed().fields(&[Uplo, N, Alpha]).listed(PRODUCT).scalar_strides(BOTH_SCALARS);
}

fn name_ger(name: &mut Name) {
    let (case, name) = (name.record, name.typed().fields(&[M, N]));
    if is_complex(case) { name.complex(case.float(Alpha), case.float(Alphai)) } else { name.field(Alpha) }
        .listed(&[Incx, StrideX, Incy, StrideY, Lda, StrideA, BatchCount])
        .scalar_strides(&[StrideC]);
}

fn name_her2(name: &mut Name) {
    name.typed().fields(&[Uplo, N]).alpha().listed(&[Incx, Incy, StrideX, StrideY, StrideA, BatchCount]);
}

fn triangular_strides(strides: &mut Strides) {
    strides.product(StrideX, N, Incx).product(StrideA, N, Lda);
}

fn product_strides(strides: &mut Strides) {
    let (x, y) = if matches!(strides.letter(TransA), 'T' | 'C') { (M, N) } else { (N, M) };
    strides.product(StrideX, x, Incx).product(StrideY, y, Incy);
}

fn update_strides(strides: &mut Strides) {
    strides.product(StrideX, M, Incx).product(StrideY, N, Incy);
}

fn square_strides(strides: &mut Strides) {
    strides.product(StrideX, N, Incx).product(StrideY, N, Incy).product(StrideA, N, Lda);
}

fn packed_strides(strides: &mut Strides) {
    strides.product(StrideX, N, Incx).product(StrideY, N, Incy).product(StrideA, N, N);
}

fn tbmv_strides(strides: &mut Strides) {
    let n = strides.get(N).unwrap_or(0) as f64 * strides.scale;
    if let Some(lda) = strides.get(Lda) {
        strides.suggest(StrideA, n * lda as f64);
    }
    strides.suggest(StrideX, n * strides.get(Incx).unwrap_or(0).unsigned_abs() as f64);
}
