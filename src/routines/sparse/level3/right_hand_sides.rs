//! The right-hand sides of csrsm2 and bsrsm2.

use crate::data::options::Operation;
use crate::harness::parameters::Fields;
use crate::routines::sparse::common::dense_operand::DenseLayout;
use crate::suite::field::Field::{self, Ldb, TransB};

/// The parameters of the dense matrix B. Each column of `op(B)` is one right-hand side.
pub struct RightHandSides {
    pub trans_b: Operation,
    pub nrhs: usize,
    pub layout: DenseLayout,
}

impl RightHandSides {
    pub fn declare(fields: &mut Fields) -> Self {
        Self {
            trans_b: fields.choice(TransB),
            nrhs: fields.size(Field::N),
            layout: DenseLayout::column_major(fields, Ldb),
        }
    }
}
