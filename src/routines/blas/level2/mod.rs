//! Level 2: a matrix and vectors.

mod matrix;
mod product;
mod triangular;
mod update;

use product::Product;
use triangular::{Task, Triangular};
use update::Update;

use super::{Rank, is_complex, is_real, routine};
use crate::api::blas::Conjugation::{Conjugate, Plain};
use crate::api::blas::Storage::{Band, Full, Packed};
use crate::data::scalar::DataType::{BF16, F16, F32};
use crate::harness::routine::Declare;
use crate::routines::Routine;
use crate::suite::field::Field::{
    self, AType, Alpha, Alphai, BatchCount, Beta, CType, ComputeType, Diag, Incx, Incy, K, Kl, Ku, Lda, M, N, StrideA,
    StrideC, StrideD, StrideX, StrideY, TransA, Uplo,
};
use crate::suite::name::Name;
use crate::suite::record::Record;
use crate::suite::strides::Strides;

/// How the names of products, and of functions on one vector, end.
const PRODUCT: &[Field] = &[StrideA, Incx, StrideX, Beta, Incy, StrideY, BatchCount];
const IN_PLACE: &[Field] = &[StrideA, Incx, StrideX, BatchCount];
/// The fields that hold the strides of alpha and beta.
const BOTH_SCALARS: &[Field] = &[StrideC, StrideD];

const fn blas2(name: &'static str, declare: Declare) -> Routine {
    routine(name, "blas2", declare)
}

pub const ROUTINES: &[&Routine] = &[
    &blas2("gemv", |fields| Product::general(fields, Full))
        .also_accepting_batched(is_narrow_gemv)
        .strides(product_strides)
        .named(|name| {
            let is_mixed = name.is_batched() && name.record.has_type(AType, &[F16, BF16]);
            name.fields(if is_mixed {
                &[AType, CType, ComputeType]
            } else {
                &[AType]
            });
            name.fields(&[TransA, M, N, Alpha, Lda])
                .listed(PRODUCT)
                .scalar_strides(BOTH_SCALARS);
        }),
    &blas2("gbmv", |fields| Product::general(fields, Band))
        .strides(|strides| product_strides(strides.product(StrideA, N, Lda)))
        .named(|name| _ = name.fields(&[AType, TransA, M, N, Kl, Ku, Alpha, Lda]).listed(PRODUCT)),
    &blas2("symv", |fields| Product::mirrored(fields, Full, Plain)).named(|name| {
        _ = name
            .typed()
            .fields(&[Uplo, N, Alpha, Lda])
            .listed(PRODUCT)
            .scalar_strides(BOTH_SCALARS)
    }),
    &blas2("sbmv", |fields| Product::mirrored(fields, Band, Plain))
        .accepting(is_real)
        .strides(square_strides)
        .named(|name| {
            let is_counted = !name.is_strided();
            name.typed().fields(&[Uplo, N, K, Lda, Alpha]).listed_uncounted(PRODUCT);
            name.scalar_strides(if is_counted { BOTH_SCALARS } else { &[] });
        }),
    &blas2("spmv", |fields| Product::mirrored(fields, Packed, Plain))
        .accepting(is_real)
        .named(name_packed_product),
    &blas2("hemv", |fields| Product::mirrored(fields, Full, Conjugate))
        .accepting(is_complex)
        .strides(square_strides)
        .named(|name| {
            _ = name
                .fields(&[AType, Uplo, N, Alpha, Lda])
                .listed(PRODUCT)
                .scalar_strides(BOTH_SCALARS)
        }),
    &blas2("hbmv", |fields| Product::mirrored(fields, Band, Conjugate))
        .accepting(is_complex)
        .strides(square_strides)
        .named(|name| _ = name.fields(&[AType, Uplo, N, K, Alpha, Lda]).listed_uncounted(PRODUCT)),
    &blas2("hpmv", |fields| Product::mirrored(fields, Packed, Conjugate))
        .accepting(is_complex)
        .strides(|strides| {
            let n = strides.get(N).unwrap_or(0) as f64;
            let packed = n * (n + 1.0) * strides.scale / 2.0;
            strides
                .product(StrideX, N, Incx)
                .product(StrideY, N, Incy)
                .suggest(StrideA, packed);
        })
        .named(name_packed_product),
    &blas2("ger", |fields| Update::general(fields, Plain))
        .accepting(is_real)
        .strides(update_strides)
        .named(name_ger),
    &blas2("geru", |fields| Update::general(fields, Plain))
        .accepting(is_complex)
        .strides(update_strides)
        .named(name_ger),
    &blas2("gerc", |fields| Update::general(fields, Conjugate))
        .accepting(is_complex)
        .strides(update_strides)
        .named(name_ger),
    &blas2("syr", |fields| Update::mirrored(fields, Full, Plain, Rank::One)).named(|name| {
        _ = name
            .typed()
            .listed(&[Uplo, N, Alpha, Incx, StrideX, Lda, StrideA, BatchCount])
            .scalar_strides(&[StrideC])
    }),
    &blas2("spr", |fields| Update::mirrored(fields, Packed, Plain, Rank::One))
        .strides(packed_strides)
        .named(|name| {
            _ = name
                .typed()
                .fields(&[Uplo, N])
                .alpha()
                .listed(&[Incx, StrideX, StrideA, BatchCount])
        }),
    &blas2("syr2", |fields| Update::mirrored(fields, Full, Plain, Rank::Two))
        .strides(square_strides)
        .named(|name| {
            name.typed()
                .fields(&[Uplo, N])
                .alpha()
                .listed(&[Lda, Incx, StrideX, Incy, StrideY, StrideA, BatchCount]);
        }),
    &blas2("spr2", |fields| Update::mirrored(fields, Packed, Plain, Rank::Two))
        .accepting(is_real)
        .strides(packed_strides)
        .named(|name| {
            _ = name
                .typed()
                .listed_uncounted(&[Uplo, N, Alpha, Incx, StrideX, Incy, StrideY, StrideA, BatchCount])
        }),
    &blas2("her", |fields| Update::mirrored(fields, Full, Conjugate, Rank::One))
        .accepting(is_complex)
        .strides(square_strides)
        .named(|name| {
            _ = name
                .typed()
                .listed(&[Uplo, N, Lda, Alpha, Incx, StrideX, StrideA, BatchCount])
        }),
    &blas2("hpr", |fields| Update::mirrored(fields, Packed, Conjugate, Rank::One))
        .accepting(is_complex)
        .strides(packed_strides)
        .named(|name| {
            _ = name
                .typed()
                .listed(&[Uplo, N, Alpha, Incx, StrideX, StrideA, BatchCount])
        }),
    &blas2("her2", |fields| Update::mirrored(fields, Full, Conjugate, Rank::Two))
        .accepting(is_complex)
        .strides(square_strides)
        .named(name_her2),
    &blas2("hpr2", |fields| Update::mirrored(fields, Packed, Conjugate, Rank::Two))
        .accepting(is_complex)
        .strides(packed_strides)
        .named(name_her2),
    // Upstream's names for trmv, tpmv and trsv have M, although the size is N.
    &blas2("trmv", |fields| Triangular::declare(fields, Full, Task::Multiply))
        .strides(triangular_strides)
        .named(|name| {
            _ = name
                .fields(&[AType, Uplo, TransA, Diag, M, Lda])
                .listed_uncounted(IN_PLACE)
        }),
    &blas2("tbmv", |fields| Triangular::declare(fields, Band, Task::Multiply))
        .strides(tbmv_strides)
        .named(|name| {
            if name.is_bad_arg() {
                name.word("_bad_arg").omit_separator();
            }
            name.fields(&[AType, Uplo, TransA, Diag, N, K, Lda]).listed(IN_PLACE);
        }),
    &blas2("tpmv", |fields| Triangular::declare(fields, Packed, Task::Multiply))
        .strides(|strides| _ = strides.product(StrideX, N, Incx).product(StrideA, N, N))
        .named(|name| _ = name.fields(&[AType, Uplo, TransA, Diag, M]).listed_uncounted(IN_PLACE)),
    &routine("trsv", "blas2_tensile", |fields| {
        Triangular::declare(fields, Full, Task::Solve)
    })
    .strides(triangular_strides)
    .named(|name| {
        _ = name
            .field(AType)
            .concatenated(&[Uplo, TransA, Diag])
            .fields(&[M, Lda])
            .listed(IN_PLACE)
    }),
    &blas2("tbsv", |fields| Triangular::declare(fields, Band, Task::Solve))
        .strides(triangular_strides)
        .named(|name| {
            _ = name
                .typed()
                .unmute()
                .concatenated(&[Uplo, TransA, Diag])
                .fields(&[N, K, Lda])
                .listed(IN_PLACE)
        }),
    &blas2("tpsv", |fields| Triangular::declare(fields, Packed, Task::Solve))
        .strides(packed_strides)
        .named(|name| {
            _ = name
                .typed()
                .unmute()
                .concatenated(&[Uplo, TransA, Diag])
                .field(N)
                .listed(IN_PLACE)
        }),
];

/// The batched forms also take 16-bit matrices, which they multiply in f32.
fn is_narrow_gemv(case: &Record) -> bool {
    let has_output = case.int(CType) == case.int(AType) || case.has_type(CType, &[F32]);
    case.has_type(AType, &[F16, BF16]) && has_output && case.has_type(ComputeType, &[F32])
}

fn name_packed_product(name: &mut Name) {
    name.typed()
        .fields(&[Uplo, N, Alpha])
        .listed(PRODUCT)
        .scalar_strides(BOTH_SCALARS);
}

fn name_ger(name: &mut Name) {
    let (case, name) = (name.record, name.typed().fields(&[M, N]));
    if is_complex(case) {
        name.complex(case.float(Alpha), case.float(Alphai))
    } else {
        name.field(Alpha)
    }
    .listed(&[Incx, StrideX, Incy, StrideY, Lda, StrideA, BatchCount])
    .scalar_strides(&[StrideC]);
}

fn name_her2(name: &mut Name) {
    name.typed()
        .fields(&[Uplo, N])
        .alpha()
        .listed(&[Incx, Incy, StrideX, StrideY, StrideA, BatchCount]);
}

fn triangular_strides(strides: &mut Strides) {
    strides.product(StrideX, N, Incx).product(StrideA, N, Lda);
}

fn product_strides(strides: &mut Strides) {
    let (x, y) = if matches!(strides.letter(TransA), 'T' | 'C') {
        (M, N)
    } else {
        (N, M)
    };
    strides.product(StrideX, x, Incx).product(StrideY, y, Incy);
}

fn update_strides(strides: &mut Strides) {
    strides.product(StrideX, M, Incx).product(StrideY, N, Incy);
}

fn square_strides(strides: &mut Strides) {
    strides
        .product(StrideX, N, Incx)
        .product(StrideY, N, Incy)
        .product(StrideA, N, Lda);
}

fn packed_strides(strides: &mut Strides) {
    strides
        .product(StrideX, N, Incx)
        .product(StrideY, N, Incy)
        .product(StrideA, N, N);
}

fn tbmv_strides(strides: &mut Strides) {
    let n = strides.get(N).unwrap_or(0) as f64 * strides.scale;
    if let Some(lda) = strides.get(Lda) {
        strides.suggest(StrideA, n * lda as f64);
    }
    strides.suggest(StrideX, n * strides.get(Incx).unwrap_or(0).unsigned_abs() as f64);
}
