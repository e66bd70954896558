//! Level 2: a matrix and vectors.

mod trsv;

use super::planned;
use crate::routines::Routine;
use crate::suite::field::Field::*;
use crate::suite::strides::Strides;

pub const ROUTINES: &[&Routine] = &[&trsv::ROUTINE];

pub const PLANNED: &[Routine] = &[
    planned("gemv", "blas2").strides(product_strides),
    planned("gbmv", "blas2").strides(|strides| product_strides(strides.product(StrideA, N, Lda))),
    planned("ger", "blas2").strides(update_strides),
    planned("geru", "blas2").strides(update_strides),
    planned("gerc", "blas2").strides(update_strides),
    planned("hemv", "blas2").strides(square_strides),
    planned("hbmv", "blas2").strides(square_strides),
    planned("sbmv", "blas2").strides(square_strides),
    planned("her", "blas2").strides(square_strides),
    planned("her2", "blas2").strides(square_strides),
    planned("syr2", "blas2").strides(square_strides),
    planned("hpmv", "blas2").strides(|strides| {
        let n = strides.get(N).unwrap_or(0) as f64;
        let packed = n * (n + 1.0) * strides.scale / 2.0;
        strides.product(StrideX, N, Incx).product(StrideY, N, Incy).suggest(StrideA, packed);
    }),
    planned("spr", "blas2").strides(packed_strides),
    planned("spr2", "blas2").strides(packed_strides),
    planned("hpr", "blas2").strides(packed_strides),
    planned("hpr2", "blas2").strides(packed_strides),
    planned("tpsv", "blas2").strides(packed_strides),
    planned("tpmv", "blas2").strides(|strides| _ = strides.product(StrideX, N, Incx).product(StrideA, N, N)),
    planned("trmv", "blas2").strides(triangular_strides),
    planned("tbsv", "blas2").strides(triangular_strides),
    planned("tbmv", "blas2").strides(|strides| {
        let n = strides.get(N).unwrap_or(0) as f64 * strides.scale;
        if let Some(lda) = strides.get(Lda) {
            strides.suggest(StrideA, n * lda as f64);
        }
        strides.suggest(StrideX, n * strides.get(Incx).unwrap_or(0).unsigned_abs() as f64);
    }),
    planned("symv", "blas2"),
    planned("spmv", "blas2"),
    planned("syr", "blas2"),
];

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
