//! Tests of `hipsparseXgemmi`.

use crate::api::sparse::level3::hipsparseXgemmi;
use crate::api::sparse::typed::B;
use crate::data::dense::Dense;
use crate::data::options::{Base, Operation, Order};
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, MatrixSource, Runner, Test};
use crate::reference::compare::Expected;
use crate::reference::deviation::{Deviation, Deviations};
use crate::routines::Routine;
use crate::routines::sparse::common::csr_matrix::CsrArrays;
use crate::routines::sparse::common::dense_operand::{DenseLayout, DenseOperand};
use crate::routines::sparse::common::sparse_dense_product::{Scalars, SparseDenseProduct, product_name};
use crate::routines::sparse::routine;
use crate::suite::field::Field::{self, Lda, Ldc};

pub const GEMMI: Routine =
    routine("gemmi", "level3", Gemmi::declare).named(|name| product_name(name, &[Field::K], &[]));

/// Checks `C = alpha * A * B + beta * C` for a dense matrix A and a matrix B in CSC.
struct Gemmi {
    b: MatrixSource,
    m: usize,
    lda: usize,
    ldc: usize,
    scalars: Scalars,
}

impl Gemmi {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        Box::new(Self {
            b: MatrixSource::declare(fields, Field::K, Field::N),
            m: fields.size(Field::M),
            lda: fields.size(Lda),
            ldc: fields.size(Ldc),
            scalars: Scalars::declare(fields),
        })
    }
}

impl Test for Gemmi {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        // The reference works on the transposed equation, `C^T = alpha * B^T * A^T + beta * C^T`. There B is in CSR,
        // and A and C are row-major.
        let Scalars { ty, beta, .. } = self.scalars;
        let m = self.m;
        let b_transposed = self.b.matrix(inputs, ty)?.apply(Operation::Transpose);
        let n = b_transposed.rows;
        let k = b_transposed.cols;
        let csc = CsrArrays::new(inputs, ty, &b_transposed, Base::Zero);
        let row_major = |ld| DenseLayout { order: Order::Row, ld };
        let x = DenseOperand::matrix(inputs, "A", ty, (k, m), row_major(self.lda), Content::Random)?;
        let y = DenseOperand::matrix(inputs, "C", ty, (n, m), row_major(self.ldc), Content::unless_zero(beta))?;
        let product = SparseDenseProduct {
            scalars: self.scalars,
            a: b_transposed,
            x,
            op_x: Operation::None,
            y,
        };

        let outputs = runner.run(|session| {
            let b = csc.upload(session, B)?;
            let terms = product.upload(session)?;
            session.compute(hipsparseXgemmi {
                handle: session.handle,
                m,
                n,
                k,
                nnz: b.nnz,
                alpha: terms.alpha,
                A: terms.x,
                lda: product.x.ld,
                cscValB: b.values,
                cscColPtrB: b.row_ptr,
                cscRowIndB: b.col_ind,
                beta: terms.beta,
                C: terms.y,
                ldc: product.y.ld,
            })?;
            session.read(terms.y)
        })?;
        let variants = |deviations: Deviations, _| {
            deviations
                .is_only(Deviation::IgnoresLeadingDimension)
                .then(|| expected_ignoring_ldc(&product.y, &product.formula().expected()))
        };
        checks.compare_formula_with(&product.y.operand, &outputs, &|_| product.formula(), &variants)
    }
}

/// Returns the result of a library that ignores `ldc`, and so updates only the first `m * n` elements of C's array.
fn expected_ignoring_ldc(c: &DenseOperand, expected: &Expected) -> Expected {
    let old = c.values_before();
    let value = |row: usize, col: usize| {
        let is_updated = row * c.ld + col < old.rows * old.cols;
        if is_updated {
            expected.values[(row, col)]
        } else {
            old[(row, col)]
        }
    };
    Expected {
        values: Dense::from_fn(old.rows, old.cols, value),
        ..expected.clone()
    }
}
