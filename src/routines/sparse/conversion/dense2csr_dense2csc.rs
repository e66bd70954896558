//! Tests of `hipsparseXdense2csr` and `hipsparseXdense2csc`.

use super::compressed_by;
use super::dense_conversion::{DenseConversion, dense_name, nonzeros};
use crate::api::sparse::C;
use crate::api::sparse::formats::{hipsparseXdense2csc, hipsparseXdense2csr};
use crate::data::array::Array;
use crate::data::options::Direction;
use crate::data::scalar::DataType;
use crate::device::buffers::Role;
use crate::harness::{CaseResult, Checks, Inputs, Runner, Test};
use crate::routines::Routine;
use crate::routines::sparse::common::csr_matrix::CsrParameters;
use crate::routines::sparse::common::dense_operand::DenseOperand;
use crate::routines::sparse::common::expected_csr::ExpectedCsr;
use crate::routines::sparse::routine;

pub const DENSE2CSR: Routine = routine("dense2csr", "conversion", |fields| {
    Box::new(FromDense(DenseConversion::declare(fields, Direction::Row)))
})
.named(dense_name);

pub const DENSE2CSC: Routine = routine("dense2csc", "conversion", |fields| {
    Box::new(FromDense(DenseConversion::declare(fields, Direction::Column)))
})
.named(dense_name);

/// Checks that the nonzero elements of a dense matrix become the entries of a CSR or CSC matrix.
struct FromDense(DenseConversion);

impl Test for FromDense {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let DenseConversion {
            sparse: CsrParameters { ty, ref source, base },
            layout,
            direction,
        } = self.0;
        let matrix = nonzeros(source, inputs, ty)?;
        let dense = DenseOperand::of_sparse(inputs, ty, &matrix, layout)?;
        let lines = compressed_by(&matrix, direction);
        let counts = Array::from_indices(DataType::I32, &lines.row_lengths(), 0);
        let expected = ExpectedCsr::new(ty, lines, base);
        expected.check(runner, checks, |session| {
            let handle = session.handle;
            let m = matrix.rows;
            let n = matrix.cols;
            let a = dense.upload(session, Role::Input)?;
            let counts = session.input("nnzPerRow", &counts)?;
            let c = expected.allocate(session)?.with_non_null_arrays(session, C)?;
            match direction {
                Direction::Row => session.compute(hipsparseXdense2csr {
                    handle,
                    m,
                    n,
                    descr: c.descr,
                    A: a,
                    ld: dense.ld,
                    nnzPerRow: counts,
                    csrVal: c.values,
                    csrRowPtr: c.row_ptr,
                    csrColInd: c.col_ind,
                })?,
                Direction::Column => session.compute(hipsparseXdense2csc {
                    handle,
                    m,
                    n,
                    descr: c.descr,
                    A: a,
                    ld: dense.ld,
                    nnzPerColumn: counts,
                    cscVal: c.values,
                    cscRowInd: c.col_ind,
                    cscColPtr: c.row_ptr,
                })?,
            }
            Ok(c)
        })
    }
}
