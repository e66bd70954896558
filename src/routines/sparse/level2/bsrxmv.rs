//! Tests of `hipsparseXbsrxmv`.

use crate::api::sparse::A;
use crate::api::sparse::level2::hipsparseXbsrxmv;
use crate::data::array::Array;
use crate::data::dense::Dense;
use crate::data::options::Operation;
use crate::data::scalar::DataType;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, Runner, Test};
use crate::reference::compare::Expected;
use crate::routines::Routine;
use crate::routines::sparse::common::bsr_matrix::{BsrMatrix, BsrParameters};
use crate::routines::sparse::common::csr_matrix::BlockFormat;
use crate::routines::sparse::common::sparse_dense_product::{Scalars, SparseDenseProduct, product_name};
use crate::routines::sparse::routine;
use crate::suite::field::Field::{self, BaseA, BlockDim, DirA};

pub const BSRXMV: Routine =
    routine("bsrxmv", "level2", Bsrxmv::declare).named(|name| product_name(name, &[BlockDim], &[DirA, BaseA]));

/// Checks `y = alpha * A * x + beta * y` for the block rows of a BSR matrix that a mask selects.
///
/// The mask leaves out every third block row. Each odd block row ends one block early, to test the end pointers.
struct Bsrxmv {
    a: BsrParameters,
    scalars: Scalars,
}

impl Bsrxmv {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        Box::new(Self {
            a: BsrParameters::declare(fields, Field::N),
            scalars: Scalars::declare(fields),
        })
    }
}

impl Test for Bsrxmv {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let BsrMatrix {
            matrix,
            arrays,
            block_rows,
            block_cols,
        } = BsrMatrix::new(&self.a, inputs)?;
        let BlockFormat { dim, direction } = self.a.format;
        let mask: Vec<usize> = (0..block_rows).filter(|block_row| block_row % 3 != 2).collect();
        let ends_early = |block_row: usize| block_row % 2 == 1 && !matrix.span(block_row * dim).is_empty();
        let end = |block_row| matrix.offsets[(block_row + 1) * dim] / (dim * dim) - usize::from(ends_early(block_row));
        let used =
            matrix.filter(|(row, col, _)| !ends_early(row / dim) || col < matrix.columns[matrix.span(row).end - dim]);
        let product = SparseDenseProduct::with_vectors(inputs, self.scalars, used)?;
        let encode = |indices: &[usize]| Array::from_indices(DataType::I32, indices, self.a.csr.base.offset());
        let mask_ptr = encode(&mask);
        let ends: Vec<usize> = (0..block_rows).map(end).collect();
        let end_ptr = encode(&ends);

        let outputs = runner.run(|session| {
            let a = arrays.upload(session, A)?;
            let terms = product.upload(session)?;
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

        let rows: Vec<usize> = mask
            .iter()
            .flat_map(|block_row| block_row * dim..(block_row + 1) * dim)
            .collect();
        let expected = select_rows(product.formula().expected(), &rows);
        for y in &outputs {
            checks.compare_at(y, &product.y.operand.array, &rows, &expected)?;
        }
        Ok(())
    }
}

/// Returns the part of `all` that belongs to `rows`.
fn select_rows(all: Expected, rows: &[usize]) -> Expected {
    Expected {
        values: Dense::column(rows.iter().map(|&row| all.values.values[row]).collect()),
        bounds: rows.iter().map(|&row| all.bound(row)).collect(),
        ..all
    }
}
