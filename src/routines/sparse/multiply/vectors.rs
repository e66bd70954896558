//! `y = alpha * op(A) * x + beta * y`, for a matrix in HYB, and for a dense matrix with a sparse x.

use super::{Product, Scalars};
use crate::api::sparse::level2::{hipsparseXgemvi, hipsparseXgemvi_bufferSize, hipsparseXhybmv};
use crate::data::dense::Dense;
use crate::data::options::{Base, Operation};
use crate::data::sparse::Sparse;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Test};
use crate::routines::sparse::conversion::hyb::{Hyb, HybParameters};
use crate::routines::sparse::dense::{DenseOperand, Storage};
use crate::routines::sparse::sparse_vector::Places;
use crate::suite::field::Field::{self, BaseA, Lda, TransA};

pub struct Hybmv {
    a: HybParameters,
    trans_a: Operation,
    scalars: Scalars,
}

impl Hybmv {
    pub fn declare(fields: &mut Fields) -> Box<dyn Test> {
        Box::new(Self {
            a: HybParameters::declare(fields),
            trans_a: fields.choice(TransA),
            scalars: Scalars::declare(fields),
        })
    }
}

impl Test for Hybmv {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let matrix = self.a.csr.matrix(inputs)?;
        // Here the case's `ell_width` counts in mean row lengths.
        let width = self
            .a
            .ell_width
            .saturating_mul(matrix.nnz() as i64)
            .checked_div(matrix.rows as i64)
            .unwrap_or(0);
        let hyb = Hyb::new(&self.a, inputs, &matrix, width).made_acceptable(inputs);
        let product = Product::with_vectors(inputs, self.scalars, matrix.apply(self.trans_a))?;
        let outputs = device.run(|session| {
            let (a, terms) = (hyb.convert(session)?, product.upload(session)?);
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

pub struct Gemvi {
    m: usize,
    n: usize,
    a: Storage,
    trans_a: Operation,
    nnz: usize,
    base: Base,
    scalars: Scalars,
}

impl Gemvi {
    pub fn declare(fields: &mut Fields) -> Box<dyn Test> {
        Box::new(Self {
            m: fields.size(Field::M),
            n: fields.size(Field::N),
            a: Storage::column_major(fields, Lda),
            trans_a: fields.choice(TransA),
            nnz: fields.size(Field::Nnz),
            base: fields.choice(BaseA),
            scalars: Scalars::declare(fields),
        })
    }
}

impl Test for Gemvi {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let Self {
            m,
            n,
            trans_a,
            base,
            scalars,
            ..
        } = *self;
        let (ty, kind, (rows, cols)) = (scalars.ty, inputs.kind, trans_a.shape(m, n));
        let Places { places, indices } = Places::new(inputs, cols, self.nnz, base)?;
        let nnz = places.len();
        // What no entry of x multiplies is NaN.
        let is_read = |row, col| places.binary_search(&trans_a.shape(row, col).1).is_ok();
        let content = Content::FromFn(&|row, col, random| {
            if is_read(row, col) {
                random.value(ty, kind)
            } else {
                f64::NAN.into()
            }
        });
        let a = DenseOperand::matrix(inputs, "A", ty, (m, n), self.a, content)?;
        let op_a = a.given().apply(trans_a);
        let read_columns = Dense::from_fn(rows, nnz, |row, entry| op_a[(row, places[entry])]);
        let product = Product::with_vectors(inputs, scalars, Sparse::from_dense(&read_columns))?;

        let outputs = device.run(|session| {
            let handle = session.handle;
            let buffer = session.workspace(|size| hipsparseXgemvi_bufferSize {
                handle,
                transA: trans_a,
                m,
                n,
                nnz,
                pBufferSizeInBytes: size,
            })?;
            let terms = product.upload(session)?;
            let call = hipsparseXgemvi {
                handle,
                transA: trans_a,
                m,
                n,
                alpha: terms.alpha,
                A: a.upload(session, Role::Input)?,
                lda: a.ld,
                nnz,
                x: terms.x,
                xInd: session.input("xInd", &indices)?,
                beta: terms.beta,
                y: terms.y,
                idxBase: base,
                pBuffer: buffer,
            };
            session.compute(call)?;
            session.read(call.y)
        })?;
        product.compare(checks, &outputs)
    }
}
