//! Tests of `hipsparseXcsr2coo`.

use crate::api::sparse::conversion::hipsparseXcsr2coo;
use crate::data::array::Array;
use crate::data::scalar::DataType;
use crate::harness::{CaseResult, Checks, Inputs, Runner, Test};
use crate::routines::Routine;
use crate::routines::sparse::common::csr_matrix::CsrParameters;
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field::{self, BaseA, GraphTest};

pub const CSR2COO: Routine = routine("csr2coo", "conversion", |fields| {
    Box::new(Csr2coo(CsrParameters::declare(fields, Field::M, Field::N)))
})
.named(|name| typed(name, &[Field::M, Field::N, BaseA, GraphTest]));

/// Checks that CSR row offsets are expanded into one COO row index for each entry.
struct Csr2coo(CsrParameters);

impl Test for Csr2coo {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let matrix = self.0.matrix(inputs)?;
        let base = self.0.base;
        let row_ptr = Array::from_indices(DataType::I32, &matrix.offsets, base.offset());
        let outputs = runner.run(|session| {
            let call = hipsparseXcsr2coo {
                handle: session.handle,
                csrRowPtr: session.input("rowPtrA", &row_ptr)?,
                nnz: matrix.nnz(),
                m: matrix.rows,
                cooRowInd: session.output("rowInd", DataType::I32, matrix.nnz())?,
                idxBase: base,
            };
            session.compute(call)?;
            session.read(call.cooRowInd)
        })?;
        let rows = matrix.row_indices();
        for row_ind in &outputs {
            checks.compare_indices(row_ind, &rows, base.offset())?;
        }
        Ok(())
    }
}
