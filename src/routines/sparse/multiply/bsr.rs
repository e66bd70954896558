//! The products of a matrix in BSR.

use super::{DenseParameters, Product, Scalars};
use crate::api::sparse::A;
use crate::api::sparse::level2::{hipsparseXbsrmv, hipsparseXbsrxmv};
use crate::api::sparse::level3::hipsparseXbsrmm;
use crate::data::array::Array;
use crate::data::dense::Dense;
use crate::data::options::Operation;
use crate::data::scalar::DataType;
use crate::data::sparse::Sparse;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, PatternUnit, Runner, Test};
use crate::reference::compare::Expected;
use crate::routines::sparse::csr::{BlockFormat, CsrArrays, CsrParameters};
use crate::suite::field::Field::{self, TransA};

struct BsrParameters {
    csr: CsrParameters,
    format: BlockFormat,
}

impl BsrParameters {
    fn declare(fields: &mut Fields, cols: Field) -> Self {
        Self {
            format: BlockFormat::declare(fields),
            csr: CsrParameters::declare(fields, Field::M, cols),
        }
    }
}

struct Bsr {
    /// With every element of every block as an entry.
    matrix: Sparse,
    arrays: CsrArrays,
    block_rows: usize,
    block_cols: usize,
}

impl Bsr {
    fn new(BsrParameters { csr, format }: &BsrParameters, inputs: &mut Inputs) -> CaseResult<Self> {
        let matrix = csr
            .source
            .block_matrix(inputs, csr.ty, format.shape(), PatternUnit::Elements)?;
        let arrays = format.encode(inputs, csr.ty, &matrix, csr.base)?;
        Ok(Self {
            block_rows: matrix.rows / format.dim,
            block_cols: matrix.cols / format.dim,
            matrix,
            arrays,
        })
    }
}

/// `y = alpha * op(A) * x + beta * y`
pub struct Bsrmv {
    a: BsrParameters,
    trans_a: Operation,
    scalars: Scalars,
}

impl Bsrmv {
    pub fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let a = BsrParameters::declare(fields, Field::N);
        Box::new(Self {
            a,
            trans_a: fields.choice(TransA),
            scalars: Scalars::declare(fields),
        })
    }
}

impl Test for Bsrmv {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let bsr = Bsr::new(&self.a, inputs)?;
        let product = Product::with_vectors(inputs, self.scalars, bsr.matrix.apply(self.trans_a))?;
        let outputs = device.run(|session| {
            let (a, terms) = (bsr.arrays.upload(session, A)?, product.upload(session)?);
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

/// As bsrmv, but every third row of blocks is masked out, and every other one that is left ends a block early.
pub struct Bsrxmv {
    a: BsrParameters,
    scalars: Scalars,
}

impl Bsrxmv {
    pub fn declare(fields: &mut Fields) -> Box<dyn Test> {
        Box::new(Self {
            a: BsrParameters::declare(fields, Field::N),
            scalars: Scalars::declare(fields),
        })
    }
}

impl Test for Bsrxmv {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let Bsr {
            matrix,
            arrays,
            block_rows,
            block_cols,
        } = Bsr::new(&self.a, inputs)?;
        let BlockFormat { dim, direction } = self.a.format;
        let mask = Vec::from_iter((0..block_rows).filter(|block_row| block_row % 3 != 2));
        let ends_early = |block_row: usize| block_row % 2 == 1 && !matrix.span(block_row * dim).is_empty();
        let end = |block_row| matrix.offsets[(block_row + 1) * dim] / (dim * dim) - usize::from(ends_early(block_row));
        let used =
            matrix.filter(|(row, col, _)| !ends_early(row / dim) || col < matrix.columns[matrix.span(row).end - dim]);
        let product = Product::with_vectors(inputs, self.scalars, used)?;
        let encode = |indices: &[usize]| Array::from_indices(DataType::I32, indices, self.a.csr.base.offset());
        let (mask_ptr, end_ptr) = (encode(&mask), encode(&Vec::from_iter((0..block_rows).map(end))));

        let outputs = device.run(|session| {
            let (a, terms) = (arrays.upload(session, A)?, product.upload(session)?);
            let call = hipsparseXbsrxmv {
                handle: session.handle,
                dir: direction,
                trans: Operation::None,
                sizeOfMask: mask.len(),
                mb: block_rows,
                nb: block_cols,
                nnzb: a.nnz,
                alpha: terms.alpha,
                descr: a.descr,
                bsrVal: a.values,
                bsrMaskPtr: session.input("maskPtr", &mask_ptr)?,
                bsrRowPtr: a.row_ptr,
                bsrEndPtr: session.input("endPtr", &end_ptr)?,
                bsrColInd: a.col_ind,
                blockDim: dim,
                x: terms.x,
                beta: terms.beta,
                y: terms.y,
            };
            session.compute(call)?;
            session.read(call.y)
        })?;

        let rows = Vec::from_iter(mask.iter().flat_map(|block_row| block_row * dim..(block_row + 1) * dim));
        let all = product.expected();
        let values = Dense::column(rows.iter().map(|&row| all.values.values[row]).collect());
        let expected = Expected {
            values,
            bounds: rows.iter().map(|&row| all.bound(row)).collect(),
            ..all
        };
        outputs
            .iter()
            .try_for_each(|y| checks.compare_at(y, &product.y.operand.array, &rows, &expected))
    }
}

/// `C = alpha * op(A) * op(B) + beta * C`
pub struct Bsrmm {
    a: BsrParameters,
    trans_a: Operation,
    dense: DenseParameters,
    scalars: Scalars,
}

impl Bsrmm {
    pub fn declare(fields: &mut Fields) -> Box<dyn Test> {
        Box::new(Self {
            a: BsrParameters::declare(fields, Field::K),
            trans_a: fields.choice(TransA),
            dense: DenseParameters::declare(fields),
            scalars: Scalars::declare(fields),
        })
    }
}

impl Test for Bsrmm {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let bsr = Bsr::new(&self.a, inputs)?;
        let product = Product::with_matrices(inputs, self.scalars, bsr.matrix.apply(self.trans_a), &self.dense)?;
        let outputs = device.run(|session| {
            let (a, terms) = (bsr.arrays.upload(session, A)?, product.upload(session)?);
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
