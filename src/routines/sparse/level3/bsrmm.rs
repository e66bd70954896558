//! Tests of `hipsparseXbsrmm`.

use crate::api::sparse::A;
use crate::api::sparse::level3::hipsparseXbsrmm;
use crate::data::options::Operation;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, Runner, Test};
use crate::routines::Routine;
use crate::routines::sparse::common::bsr_matrix::{BsrMatrix, BsrParameters};
use crate::routines::sparse::common::sparse_dense_product::{
    DenseMatrixParameters, Scalars, SparseDenseProduct, product_name,
};
use crate::routines::sparse::routine;
use crate::suite::field::Field::{self, BaseA, BlockDim, DirA, TransA, TransB};

pub const BSRMM: Routine = routine("bsrmm", "level3", Bsrmm::declare)
    .named(|name| product_name(name, &[Field::K, BlockDim], &[TransA, TransB, DirA, BaseA]));

/// Checks `C = alpha * op(A) * op(B) + beta * C` for a matrix A in BSR.
struct Bsrmm {
    a: BsrParameters,
    trans_a: Operation,
    dense: DenseMatrixParameters,
    scalars: Scalars,
}

impl Bsrmm {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        Box::new(Self {
            a: BsrParameters::declare(fields, Field::K),
            trans_a: fields.choice(TransA),
            dense: DenseMatrixParameters::declare(fields),
            scalars: Scalars::declare(fields),
        })
    }
}

impl Test for Bsrmm {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let bsr = BsrMatrix::new(&self.a, inputs)?;
        let product =
            SparseDenseProduct::with_matrices(inputs, self.scalars, bsr.matrix.apply(self.trans_a), &self.dense)?;
        let outputs = runner.run(|session| {
            let a = bsr.arrays.upload(session, A)?;
            let terms = product.upload(session)?;
            session.compute(hipsparseXbsrmm {
                handle: session.handle,
                dirA: self.a.format.direction,
                transA: self.trans_a,
                transB: self.dense.trans_b,
                mb: bsr.block_rows,
                n: self.dense.n,
                kb: bsr.block_cols,
                nnzb: a.nnz,
                alpha: terms.alpha,
                descrA: a.descr,
                bsrValA: a.values,
                bsrRowPtrA: a.row_ptr,
                bsrColIndA: a.col_ind,
                blockDim: self.a.format.dim,
                B: terms.x,
                ldb: product.x.ld,
                beta: terms.beta,
                C: terms.y,
                ldc: product.y.ld,
            })?;
            session.read(terms.y)
        })?;
        product.compare(checks, &outputs)
    }
}
