//! The sizes, options and matrices of `op(A) * op(B)`, which gemm shares with its relatives.

use crate::data::dense::Dense;
use crate::data::options::Operation;
use crate::data::scalar::DataType;
use crate::harness::Operand;
use crate::harness::parameters::Fields;
use crate::routines::blas::early::Early;
use crate::routines::blas::operands::{Matrix, Shape};
use crate::routines::blas::setup::Setup;
use crate::suite::field::Field;

/// The fields that name the types of A, B, C and D, and the compute type.
pub const TYPES: [Field; 5] = [
    Field::AType,
    Field::BType,
    Field::CType,
    Field::DType,
    Field::ComputeType,
];

pub struct Product {
    pub trans_a: Operation,
    pub trans_b: Operation,
    pub m: i64,
    pub n: i64,
    pub k: i64,
    pub a: Matrix,
    pub b: Matrix,
    pub c: Matrix,
}

impl Product {
    /// `rows` is the field that gives C's.
    pub fn declare(fields: &mut Fields, setup: &Setup, rows: Field, [a_type, b_type, c_type]: [DataType; 3]) -> Self {
        Self {
            trans_a: fields.choice(Field::TransA),
            trans_b: fields.choice(Field::TransB),
            m: fields.integer(rows),
            n: fields.integer(Field::N),
            k: fields.integer(Field::K),
            a: Matrix::a(fields, setup, a_type),
            b: Matrix::b(fields, setup, b_type),
            c: Matrix::c(fields, setup, c_type),
        }
    }

    /// As it is stored.
    pub fn a_shape(&self) -> Shape {
        self.trans_a.shape(self.m, self.k)
    }

    pub fn b_shape(&self) -> Shape {
        self.trans_b.shape(self.k, self.n)
    }

    pub fn c_shape(&self) -> Shape {
        (self.m, self.n)
    }

    pub fn early(&self, setup: &Setup, d: Option<&Matrix>) -> Option<Early> {
        let has_short_ld = self.a.is_too_short_for(self.a_shape())
            || self.b.is_too_short_for(self.b_shape())
            || [&self.c]
                .into_iter()
                .chain(d)
                .any(|matrix| matrix.is_too_short_for(self.c_shape()));
        setup.early(&[self.m, self.n], self.k < 0 || has_short_ld)
    }

    /// `op(A)` and `op(B)`.
    pub fn factors(&self, a: &Operand, b: &Operand, member: usize) -> (Dense, Dense) {
        (
            a.values_at(member).apply(self.trans_a),
            b.values_at(member).apply(self.trans_b),
        )
    }
}
