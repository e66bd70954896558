//! Tests of `hipsparseXcsrmm` and `hipsparseXcsrmm2`.

use crate::api::sparse::A;
use crate::api::sparse::level3::{hipsparseXcsrmm, hipsparseXcsrmm2};
use crate::data::options::Operation;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, Runner, Test};
use crate::routines::Routine;
use crate::routines::sparse::common::csr_matrix::CsrParameters;
use crate::routines::sparse::common::sparse_dense_product::{
    DenseMatrixParameters, Scalars, SparseDenseProduct, product_name,
};
use crate::routines::sparse::routine;
use crate::suite::field::Field::{self, BaseA, DirA, TransA, TransB};

pub const CSRMM: Routine = routine("csrmm", "level3", Csrmm::declare)
    .named(|name| product_name(name, &[Field::K], &[TransA, TransB, DirA, BaseA]));

/// Checks `C = alpha * op(A) * op(B) + beta * C` for a matrix A in CSR.
struct Csrmm {
    a: CsrParameters,
    trans_a: Operation,
    dense: DenseMatrixParameters,
    scalars: Scalars,
}

impl Csrmm {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        Box::new(Self {
            a: CsrParameters::declare(fields, Field::M, Field::K),
            trans_a: fields.choice(TransA),
            dense: DenseMatrixParameters::declare(fields),
            scalars: Scalars::declare(fields),
        })
    }
}

impl Test for Csrmm {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let matrix = self.a.matrix(inputs)?;
        let csr = self.a.encode(inputs, &matrix);
        let product = SparseDenseProduct::with_matrices(inputs, self.scalars, matrix.apply(self.trans_a), &self.dense)?;
        let outputs = runner.run(|session| {
            let a = csr.upload(session, A)?;
            let terms = product.upload(session)?;
            // csrmm has no operation on B. Cases that transpose nothing call it, and all others call csrmm2.
            if self.trans_a == Operation::None && self.dense.trans_b == Operation::None {
                session.compute(hipsparseXcsrmm {
                    handle: session.handle,
                    transA: self.trans_a,
                    m: matrix.rows,
                    n: self.dense.n,
                    k: matrix.cols,
                    nnz: a.nnz,
                    alpha: terms.alpha,
                    descrA: a.descr,
                    csrSortedValA: a.values,
                    csrSortedRowPtrA: a.row_ptr,
                    csrSortedColIndA: a.col_ind,
                    B: terms.x,
                    ldb: product.x.ld,
                    beta: terms.beta,
                    C: terms.y,
                    ldc: product.y.ld,
                })?;
            } else {
                session.compute(hipsparseXcsrmm2 {
                    handle: session.handle,
                    transA: self.trans_a,
                    transB: self.dense.trans_b,
                    m: matrix.rows,
                    n: self.dense.n,
                    k: matrix.cols,
                    nnz: a.nnz,
                    alpha: terms.alpha,
                    descrA: a.descr,
                    csrSortedValA: a.values,
                    csrSortedRowPtrA: a.row_ptr,
                    csrSortedColIndA: a.col_ind,
                    B: terms.x,
                    ldb: product.x.ld,
                    beta: terms.beta,
                    C: terms.y,
                    ldc: product.y.ld,
                })?;
            }
            session.read(terms.y)
        })?;
        product.compare(checks, &outputs)
    }
}
