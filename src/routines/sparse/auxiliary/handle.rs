//! Tests of `hipsparseCreate` and `hipsparseDestroy`.

use crate::api::sparse::conversion::hipsparseXcsr2coo;
use crate::data::array::Array;
use crate::data::options::Base;
use crate::data::scalar::DataType;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, MatrixSource, Runner, Test};
use crate::routines::Routine;
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field;

pub const HANDLE: Routine = routine("handle", "auxiliary", HandleLifetime::declare)
    .named(|name| typed(name, &[Field::M, Field::N, Field::BaseA]))
    .ours();

/// Checks that a new handle works, by creating it, calling csr2coo with it and destroying it.
struct HandleLifetime {
    ty: DataType,
    source: MatrixSource,
    base: Base,
}

impl HandleLifetime {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let source = MatrixSource::declare(fields, Field::M, Field::N);
        Box::new(Self {
            ty: fields.ty(),
            source,
            base: fields.choice(Field::BaseA),
        })
    }
}

impl Test for HandleLifetime {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let matrix = self.source.matrix(inputs, self.ty)?;
        let offsets = Array::from_indices(DataType::I32, &matrix.offsets, self.base.offset());
        let runs = runner.run(|session| {
            let offsets = session.input("rowPtrA", &offsets)?;
            session.with_new_handles(|session, handle| {
                let call = hipsparseXcsr2coo {
                    handle,
                    csrRowPtr: offsets,
                    nnz: matrix.nnz(),
                    m: matrix.rows,
                    cooRowInd: session.output("rowInd", DataType::I32, matrix.nnz())?,
                    idxBase: self.base,
                };
                session.compute(call)?;
                session.read(call.cooRowInd)
            })
        })?;
        let rows = matrix.row_indices();
        for output in runs.iter().flatten() {
            checks.compare_indices(output, &rows, self.base.offset())?;
        }
        Ok(())
    }
}
