//! The products of level 3 whose sparse matrix is in CSR or CSC.

use super::{DenseParameters, Product, Scalars};
use crate::api::sparse::A;
use crate::api::sparse::level3::{hipsparseXcsrmm, hipsparseXcsrmm2, hipsparseXgemmi};
use crate::api::sparse::typed::B;
use crate::data::dense::Dense;
use crate::data::options::{Base, Operation, Order};
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, MatrixSource, Runner, Test};
use crate::reference::compare::Expected;
use crate::reference::deviation::{Deviation, Deviations};
use crate::routines::sparse::csr::{CsrArrays, CsrParameters};
use crate::routines::sparse::dense::{DenseOperand, Storage};
use crate::suite::field::Field::{self, Lda, Ldc, TransA};

/// `C = alpha * op(A) * op(B) + beta * C`
pub struct Csrmm {
    a: CsrParameters,
    trans_a: Operation,
    dense: DenseParameters,
    scalars: Scalars,
}

impl Csrmm {
    pub fn declare(fields: &mut Fields) -> Box<dyn Test> {
        Box::new(Self {
            a: CsrParameters::declare(fields, Field::M, Field::K),
            trans_a: fields.choice(TransA),
            dense: DenseParameters::declare(fields),
            scalars: Scalars::declare(fields),
        })
    }
}

impl Test for Csrmm {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let matrix = self.a.matrix(inputs)?;
        let csr = self.a.encode(inputs, &matrix);
        let product = Product::with_matrices(inputs, self.scalars, matrix.apply(self.trans_a), &self.dense)?;
        let outputs = device.run(|session| {
            let (a, terms) = (csr.upload(session, A)?, product.upload(session)?);
            // csrmm lacks an operation on B. It takes the cases that transpose nothing, and csrmm2 the rest.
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

/// `C = alpha * A * B + beta * C`, for a dense A and a B in CSC.
pub struct Gemmi {
    b: MatrixSource,
    m: usize,
    lda: usize,
    ldc: usize,
    scalars: Scalars,
}

impl Gemmi {
    pub fn declare(fields: &mut Fields) -> Box<dyn Test> {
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
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        // Transposed, it is the product of a matrix in CSR and a row-major one.
        let (Scalars { ty, beta, .. }, m) = (self.scalars, self.m);
        let b_transposed = self.b.matrix(inputs, ty)?.apply(Operation::Transpose);
        let (n, k) = (b_transposed.rows, b_transposed.cols);
        let csc = CsrArrays::new(inputs, ty, &b_transposed, Base::Zero);
        let row_major = |ld| Storage { order: Order::Row, ld };
        let x = DenseOperand::matrix(inputs, "A", ty, (k, m), row_major(self.lda), Content::Random)?;
        let y = DenseOperand::matrix(inputs, "C", ty, (n, m), row_major(self.ldc), Content::unless_zero(beta))?;
        let product = Product {
            scalars: self.scalars,
            a: b_transposed,
            x,
            op_x: Operation::None,
            y,
        };

        let outputs = device.run(|session| {
            let (b, terms) = (csc.upload(session, B)?, product.upload(session)?);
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
        let expected = product.expected();
        let without_padding = |deviations: Deviations, _| {
            let old = product.y.given();
            let is_reached = |row: usize, col: usize| row * product.y.ld + col < m * n;
            let value = |row, col| {
                if is_reached(row, col) {
                    expected.values[(row, col)]
                } else {
                    old[(row, col)]
                }
            };
            let is_offered = deviations.is_only(Deviation::IgnoresLeadingDimension);
            is_offered.then(|| Expected {
                values: Dense::from_fn(n, m, value),
                ..expected.clone()
            })
        };
        checks.compare_operand_with(&product.y.operand, &outputs, |_| expected.clone(), without_padding)
    }
}
