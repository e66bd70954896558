//! Tests of `hipsparseXcsru2csr` and its inverse, `hipsparseXcsr2csru`.

use super::sorting::ShuffledMatrix;
use crate::api::call::Created;
use crate::api::sparse::conversion::{
    hipsparseCreateCsru2csrInfo, hipsparseXcsr2csru, hipsparseXcsru2csr, hipsparseXcsru2csr_bufferSizeExt,
};
use crate::data::array::Array;
use crate::data::options::Direction;
use crate::harness::{CaseResult, Checks, Inputs, Output, Runner, Session, Test};
use crate::routines::Routine;
use crate::routines::sparse::common::csr_matrix::{CsrParameters, create_descr};
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field::{self, BaseA};

pub const CSRU2CSR: Routine = routine("csru2csr", "conversion", |fields| {
    Box::new(Csru2csr(CsrParameters::declare(fields, Field::M, Field::N)))
})
.named(|name| typed(name, &[Field::M, Field::N, BaseA]));

struct CsrEntries {
    col_ind: Output,
    values: Output,
}

/// Checks that csru2csr sorts the columns and values of each row, and that csr2csru restores their original order.
struct Csru2csr(CsrParameters);

impl Test for Csru2csr {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let shuffled = ShuffledMatrix::new(&self.0, inputs, Direction::Row)?;
        let m = shuffled.m;
        let n = shuffled.n;
        let nnz = shuffled.lines.nnz();
        let row_ptr = shuffled.offsets();
        let col_ind = shuffled.shuffled_indices(&shuffled.lines.columns);
        let values = Array::from_values(self.0.ty, &shuffled.shuffle(&shuffled.lines.values));
        let runs = runner.run(|session| {
            let handle = session.handle;
            let descr = create_descr(session, self.0.base)?;
            let row_ptr = session.input("rowPtrA", &row_ptr)?;
            let col_ind = session.in_out("colIndA", &col_ind)?;
            let values = session.in_out("valA", &values)?;
            let read = |session: &mut Session| -> CaseResult<CsrEntries> {
                Ok(CsrEntries {
                    col_ind: session.read(col_ind)?,
                    values: session.read(values)?,
                })
            };
            let info = session.create(hipsparseCreateCsru2csrInfo { info: Created })?;
            let buffer = session.workspace(|size| hipsparseXcsru2csr_bufferSizeExt {
                handle,
                m,
                n,
                nnz,
                csrVal: values,
                csrRowPtr: row_ptr,
                csrColInd: col_ind,
                info,
                pBufferSizeInBytes: size,
            })?;
            let call = hipsparseXcsru2csr {
                handle,
                m,
                n,
                nnz,
                descrA: descr,
                csrVal: values,
                csrRowPtr: row_ptr,
                csrColInd: col_ind,
                info,
                pBuffer: buffer,
            };
            session.compute(call)?;
            let sorted = read(session)?;
            session.call(hipsparseXcsr2csru(call))?;
            Ok((sorted, read(session)?))
        })?;
        for (sorted, restored) in &runs {
            checks.compare_indices(&sorted.col_ind, &shuffled.lines.columns, shuffled.base)?;
            checks.compare_exactly(&sorted.values, &shuffled.lines.values)?;
            checks.compare_exactly(&restored.col_ind, &col_ind.values())?;
            checks.compare_exactly(&restored.values, &values.values())?;
        }
        Ok(())
    }
}
