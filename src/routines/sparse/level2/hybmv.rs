//! Tests of `hipsparseXhybmv`.

use crate::api::sparse::level2::hipsparseXhybmv;
use crate::data::options::Operation;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, Runner, Test};
use crate::routines::Routine;
use crate::routines::sparse::common::hyb_matrix::{HybMatrix, HybParameters};
use crate::routines::sparse::common::sparse_dense_product::{Scalars, SparseDenseProduct, product_name};
use crate::routines::sparse::routine;
use crate::suite::field::Field::{self, BaseA, TransA};

pub const HYBMV: Routine =
    routine("hybmv", "level2", Hybmv::declare).named(|name| product_name(name, &[], &[Field::Part, BaseA]));

/// Checks `y = alpha * op(A) * x + beta * y` for a matrix A in HYB.
struct Hybmv {
    a: HybParameters,
    trans_a: Operation,
    scalars: Scalars,
}

impl Hybmv {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        Box::new(Self {
            a: HybParameters::declare(fields),
            trans_a: fields.choice(TransA),
            scalars: Scalars::declare(fields),
        })
    }
}

impl Test for Hybmv {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let matrix = self.a.csr.matrix(inputs)?;
        // For this routine, `ell_width` is a multiple of the mean row length.
        let scaled_nnz = self.a.ell_width.saturating_mul(matrix.nnz() as i64);
        let width = scaled_nnz.checked_div(matrix.rows as i64).unwrap_or(0);
        let hyb = HybMatrix::new(&self.a, inputs, &matrix, width).with_valid_width(inputs);
        let product = SparseDenseProduct::with_vectors(inputs, self.scalars, matrix.apply(self.trans_a))?;
        let outputs = runner.run(|session| {
            let a = hyb.convert(session)?;
            let terms = product.upload(session)?;
            session.compute(hipsparseXhybmv {
                handle: session.handle,
                transA: self.trans_a,
                alpha: terms.alpha,
                descrA: a.descr,
                hybA: a.hyb,
                x: terms.x,
                beta: terms.beta,
                y: terms.y,
            })?;
            session.read(terms.y)
        })?;
        product.compare(checks, &outputs)
    }
}
