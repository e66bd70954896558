//! Tests of `hipsparseXbsrmv`.

use crate::api::sparse::A;
use crate::api::sparse::level2::hipsparseXbsrmv;
use crate::data::options::Operation;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, Runner, Test};
use crate::routines::Routine;
use crate::routines::sparse::common::bsr_matrix::{BsrMatrix, BsrParameters};
use crate::routines::sparse::common::sparse_dense_product::{Scalars, SparseDenseProduct, product_name};
use crate::routines::sparse::routine;
use crate::suite::field::Field::{self, BaseA, BlockDim, DirA, TransA};

pub const BSRMV: Routine =
    routine("bsrmv", "level2", Bsrmv::declare).named(|name| product_name(name, &[BlockDim], &[DirA, BaseA]));

/// Checks `y = alpha * op(A) * x + beta * y` for a matrix A in BSR.
struct Bsrmv {
    a: BsrParameters,
    trans_a: Operation,
    scalars: Scalars,
}

impl Bsrmv {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let a = BsrParameters::declare(fields, Field::N);
        Box::new(Self {
            a,
            trans_a: fields.choice(TransA),
            scalars: Scalars::declare(fields),
        })
    }
}

impl Test for Bsrmv {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let bsr = BsrMatrix::new(&self.a, inputs)?;
        let product = SparseDenseProduct::with_vectors(inputs, self.scalars, bsr.matrix.apply(self.trans_a))?;
        let outputs = runner.run(|session| {
            let a = bsr.arrays.upload(session, A)?;
            let terms = product.upload(session)?;
            session.compute(hipsparseXbsrmv {
                handle: session.handle,
                dirA: self.a.format.direction,
                transA: self.trans_a,
                mb: bsr.block_rows,
                nb: bsr.block_cols,
                nnzb: a.nnz,
                alpha: terms.alpha,
                descrA: a.descr,
                bsrSortedValA: a.values,
                bsrSortedRowPtrA: a.row_ptr,
                bsrSortedColIndA: a.col_ind,
                blockDim: self.a.format.dim,
                x: terms.x,
                beta: terms.beta,
                y: terms.y,
            })?;
            session.read(terms.y)
        })?;
        product.compare(checks, &outputs)
    }
}
