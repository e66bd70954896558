//! The sizes of a routine with a square matrix on one side of another.

use crate::data::options::Side;
use crate::harness::parameters::Fields;
use crate::routines::blas::operands::Shape;
use crate::suite::field::Field;

#[derive(Clone, Copy)]
pub struct Sided {
    pub side: Side,
    pub m: i64,
    pub n: i64,
}

impl Sided {
    pub fn declare(fields: &mut Fields) -> Self {
        Self {
            side: fields.choice(Field::Side),
            m: fields.integer(Field::M),
            n: fields.integer(Field::N),
        }
    }

    pub fn shape(self) -> Shape {
        (self.m, self.n)
    }

    /// Of the square matrix.
    pub fn order(self) -> i64 {
        if self.side == Side::Left { self.m } else { self.n }
    }

    pub fn square(self) -> Shape {
        (self.order(), self.order())
    }
}
