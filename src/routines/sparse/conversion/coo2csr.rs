//! Tests of `hipsparseXcoo2csr`.

use crate::api::sparse::conversion::hipsparseXcoo2csr;
use crate::data::array::Array;
use crate::data::scalar::DataType;
use crate::harness::{CaseResult, Checks, Inputs, Runner, Test};
use crate::routines::Routine;
use crate::routines::sparse::common::csr_matrix::CsrParameters;
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field::{self, BaseA, GraphTest};

pub const COO2CSR: Routine = routine("coo2csr", "conversion", |fields| {
    Box::new(Coo2csr(CsrParameters::declare(fields, Field::M, Field::N)))
})
.named(|name| typed(name, &[Field::M, Field::N, BaseA, GraphTest]));

/// Checks that sorted COO row indices are compressed into CSR row offsets.
struct Coo2csr(CsrParameters);

impl Test for Coo2csr {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let matrix = self.0.matrix(inputs)?;
        let base = self.0.base;
        let row_ind = Array::from_indices(DataType::I32, &matrix.row_indices(), base.offset());
        // A matrix with no rows has no offsets to write, so the array may be null.
        let offsets = if matrix.rows == 0 { &[] } else { &matrix.offsets[..] };
        let outputs = runner.run(|session| {
            let call = hipsparseXcoo2csr {
                handle: session.handle,
                cooRowInd: session.input("rowInd", &row_ind)?,
                nnz: matrix.nnz(),
                m: matrix.rows,
                csrRowPtr: session.output("rowPtrA", DataType::I32, offsets.len())?,
                idxBase: base,
            };
            session.compute(call)?;
            session.read(call.csrRowPtr)
        })?;
        for row_ptr in &outputs {
            checks.compare_indices(row_ptr, offsets, base.offset())?;
        }
        Ok(())
    }
}
