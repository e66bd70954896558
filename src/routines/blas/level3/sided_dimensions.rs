//! The dimensions of a routine in which a square matrix A stands on the left or the right of an m by n matrix.

use crate::data::options::Side;
use crate::harness::parameters::Fields;
use crate::routines::blas::operands::Shape;
use crate::routines::leading_dimensions::{FieldValues, has_letter};
use crate::suite::field::Field::{self, Lda, Ldb, Ldc, M, N, StrideA, StrideB};
use crate::suite::strides::Strides;

/// The side on which A stands, and the dimensions of the other matrix.
#[derive(Clone, Copy)]
pub struct SidedDimensions {
    pub side: Side,
    pub m: i64,
    pub n: i64,
}

impl SidedDimensions {
    pub fn declare(fields: &mut Fields) -> Self {
        Self {
            side: fields.choice(Field::Side),
            m: fields.integer(M),
            n: fields.integer(N),
        }
    }

    /// Returns the shape of the other matrix.
    pub fn shape(self) -> Shape {
        (self.m, self.n)
    }

    /// Returns the number of rows and columns of A.
    pub fn order(self) -> i64 {
        if self.side == Side::Left { self.m } else { self.n }
    }

    /// Returns the shape of A.
    pub fn square(self) -> Shape {
        (self.order(), self.order())
    }
}

/// Returns the minimum leading dimensions of A and B.
pub fn sided_ld(ld: Field, values: FieldValues) -> Option<i64> {
    match ld {
        Lda if has_letter(values, Field::Side, b'L') => Some(values(M)),
        Lda => Some(values(N)),
        Ldb => Some(values(M)),
        _ => None,
    }
}

/// Returns the minimum leading dimensions of A, B and a result C that has the shape of B.
pub fn sided_ld_with_c(ld: Field, values: FieldValues) -> Option<i64> {
    sided_ld(if ld == Ldc { Ldb } else { ld }, values)
}

/// Returns the field that gives the order of A.
pub fn order_field(strides: &Strides) -> Field {
    if strides.letter(Field::Side).eq_ignore_ascii_case(&'L') {
        M
    } else {
        N
    }
}

/// Derives the strides of A and B.
pub fn sided_strides(strides: &mut Strides) {
    strides
        .product(StrideA, order_field(strides), Lda)
        .product(StrideB, N, Ldb);
}
