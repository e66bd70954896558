//! Tests of `hipsparseXgemvi`.

use crate::api::sparse::level2::{hipsparseXgemvi, hipsparseXgemvi_bufferSize};
use crate::data::dense::Dense;
use crate::data::options::{Base, Operation};
use crate::data::sparse::Sparse;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Test};
use crate::routines::Routine;
use crate::routines::sparse::common::dense_operand::{DenseLayout, DenseOperand};
use crate::routines::sparse::common::sparse_dense_product::{Scalars, SparseDenseProduct, product_name};
use crate::routines::sparse::common::sparse_indices::SparseIndices;
use crate::routines::sparse::routine;
use crate::suite::field::Field::{self, BaseA, Lda, TransA};

pub const GEMVI: Routine =
    routine("gemvi", "level2", Gemvi::declare).named(|name| product_name(name, &[Field::Nnz], &[TransA, BaseA]));

/// Checks `y = alpha * op(A) * x + beta * y` for a dense matrix A and a sparse vector x.
struct Gemvi {
    m: usize,
    n: usize,
    a: DenseLayout,
    trans_a: Operation,
    nnz: usize,
    base: Base,
    scalars: Scalars,
}

impl Gemvi {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        Box::new(Self {
            m: fields.size(Field::M),
            n: fields.size(Field::N),
            a: DenseLayout::column_major(fields, Lda),
            trans_a: fields.choice(TransA),
            nnz: fields.size(Field::Nnz),
            base: fields.choice(BaseA),
            scalars: Scalars::declare(fields),
        })
    }
}

impl Test for Gemvi {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let Self {
            m,
            n,
            trans_a,
            base,
            scalars,
            ..
        } = *self;
        let ty = scalars.ty;
        let kind = inputs.kind;
        let (rows, cols) = trans_a.shape(m, n);
        let SparseIndices {
            positions,
            array: indices,
        } = SparseIndices::new(inputs, cols, self.nnz, base)?;
        let nnz = positions.len();
        // The library must not read elements of A that no entry of x multiplies, so they are NaN.
        let is_read = |row, col| positions.binary_search(&trans_a.shape(row, col).1).is_ok();
        let content = Content::FromFn(&|row, col, random| {
            if is_read(row, col) {
                random.value(ty, kind)
            } else {
                f64::NAN.into()
            }
        });
        let a = DenseOperand::matrix(inputs, "A", ty, (m, n), self.a, content)?;
        let op_a = a.values_before().apply(trans_a);
        let read_columns = Dense::from_fn(rows, nnz, |row, entry| op_a[(row, positions[entry])]);
        let product = SparseDenseProduct::with_vectors(inputs, scalars, Sparse::from_dense(&read_columns))?;

        let outputs = runner.run(|session| {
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
