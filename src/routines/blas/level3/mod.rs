//! Level 3: matrices.

mod gemm;
mod trmm;

use super::planned;
use crate::routines::Routine;
use crate::suite::field::Field::{self, *};
use crate::suite::strides::Strides;

pub const ROUTINES: &[&Routine] = &[&gemm::ROUTINE, &trmm::ROUTINE];

pub const PLANNED: &[Routine] = &[
    planned("trsm", "blas3_tensile").strides(solve_strides),
    planned("trsm_ex", "blas3_tensile").strides(solve_strides),
    planned("dgmm", "blas3").strides(|strides| {
        strides.product(StrideA, N, Lda).product(StrideC, N, Ldc);
        strides.product(StrideX, side_size(strides), Incx);
    }),
    planned("geam", "blas3").strides(|strides| {
        let [a, b] = [TransA, TransB].map(|field| if strides.letter(field).eq_ignore_ascii_case(&'N') { N } else { M });
        strides.product(StrideA, a, Lda).product(StrideB, b, Ldb).product(StrideC, N, Ldc);
    }),
    planned("geam_ex", "blas3"),
    planned("gemm_ex", "blas3_tensile"),
    planned("gemmt", "blas3"),
    planned("symm", "blas3"),
    planned("hemm", "blas3"),
    planned("syrk", "blas3"),
    planned("syr2k", "blas3"),
    planned("syrkx", "blas3"),
    planned("herk", "blas3"),
    planned("her2k", "blas3"),
    planned("herkx", "blas3"),
    planned("trtri", "blas3"),
];

/// The order of the matrix that stands on the case's `side`.
fn side_size(strides: &Strides) -> Field {
    if strides.letter(Side).eq_ignore_ascii_case(&'L') { M } else { N }
}

fn solve_strides(strides: &mut Strides) {
    strides.product(StrideA, side_size(strides), Lda).product(StrideB, N, Ldb);
}
