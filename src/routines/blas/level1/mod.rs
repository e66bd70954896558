//! Level 1: vectors.

mod axpy;

use super::planned;
use crate::routines::Routine;
use crate::suite::field::Field::*;
use crate::suite::strides::Strides;

pub const ROUTINES: &[&Routine] = &[&axpy::ROUTINE];

pub const PLANNED: &[Routine] = &[
    planned("asum", "blas1").strides(vector_strides),
    planned("copy", "blas1").strides(vector_strides),
    planned("dot", "blas1").strides(vector_strides),
    planned("dotc", "blas1").strides(vector_strides),
    planned("iamax", "blas1").strides(vector_strides),
    planned("iamin", "blas1").strides(vector_strides),
    planned("nrm2", "blas1").strides(vector_strides),
    planned("rot", "blas1").strides(vector_strides),
    planned("rotm", "blas1").strides(vector_strides),
    planned("scal", "blas1").strides(vector_strides),
    planned("swap", "blas1").strides(vector_strides),
    planned("rotg", "blas1").strides(|strides| {
        let scale = strides.scale;
        strides.suggest(StrideA, scale).suggest(StrideB, scale).suggest(StrideC, scale).suggest(StrideD, scale);
    }),
    planned("rotmg", "blas1").strides(|strides| {
        let scale = strides.scale.trunc();
        strides.suggest(StrideA, scale).suggest(StrideB, scale).suggest(StrideX, scale).suggest(StrideY, scale);
        strides.suggest(StrideC, 5.0 * scale);
    }),
    planned("axpy_ex", "blas1_ex").strides(vector_strides),
    planned("dot_ex", "blas1_ex").strides(vector_strides),
    planned("dotc_ex", "blas1_ex").strides(vector_strides),
    planned("nrm2_ex", "blas1_ex").strides(vector_strides),
    planned("rot_ex", "blas1_ex").strides(vector_strides),
    planned("scal_ex", "blas1_ex").strides(vector_strides),
];

fn vector_strides(strides: &mut Strides) {
    strides.product(StrideX, N, Incx).product(StrideY, N, Incy);
}
