//! Tests of `hipsparseXcsr2dense` and `hipsparseXcsc2dense`.

use super::compressed_by;
use super::dense_conversion::{DenseConversion, dense_name};
use crate::api::sparse::A;
use crate::api::sparse::formats::{hipsparseXcsc2dense, hipsparseXcsr2dense};
use crate::data::options::Direction;
use crate::device::buffers::Role;
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Test};
use crate::reference::compare::Expected;
use crate::routines::Routine;
use crate::routines::sparse::common::dense_operand::DenseOperand;
use crate::routines::sparse::routine;

pub const CSR2DENSE: Routine = routine("csr2dense", "conversion", |fields| {
    Box::new(ToDense(DenseConversion::declare(fields, Direction::Row)))
})
.named(dense_name);

pub const CSC2DENSE: Routine = routine("csc2dense", "conversion", |fields| {
    Box::new(ToDense(DenseConversion::declare(fields, Direction::Column)))
})
.named(dense_name);

/// Checks that a CSR or CSC matrix is written out as a dense one, with zeros where it has no entry.
struct ToDense(DenseConversion);

impl Test for ToDense {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let DenseConversion {
            ref sparse,
            layout,
            direction,
        } = self.0;
        let matrix = sparse.matrix(inputs)?;
        let m = matrix.rows;
        let n = matrix.cols;
        let arrays = sparse.encode(inputs, &compressed_by(&matrix, direction));
        let dense = DenseOperand::matrix(inputs, "A", sparse.ty, (m, n), layout, Content::Unread)?;
        let outputs = runner.run(|session| {
            let handle = session.handle;
            let a = arrays.upload(session, A)?;
            let result = dense.upload(session, Role::Output)?;
            match direction {
                Direction::Row => session.compute(hipsparseXcsr2dense {
                    handle,
                    m,
                    n,
                    descr: a.descr,
                    csrVal: a.values,
                    csrRowPtr: a.row_ptr,
                    csrColInd: a.col_ind,
                    A: result,
                    ld: dense.ld,
                })?,
                Direction::Column => session.compute(hipsparseXcsc2dense {
                    handle,
                    m,
                    n,
                    descr: a.descr,
                    cscVal: a.values,
                    cscRowInd: a.col_ind,
                    cscColPtr: a.row_ptr,
                    A: result,
                    ld: dense.ld,
                })?,
            }
            session.read(result)
        })?;
        checks.compare_operand(&dense.operand, &outputs, |_| Expected::exactly(matrix.to_dense()))
    }
}
