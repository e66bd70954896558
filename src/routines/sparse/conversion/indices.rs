//! Conversions that touch only indices, and the identity permutation.

use crate::api::sparse::conversion::{hipsparseCreateIdentityPermutation, hipsparseXcoo2csr, hipsparseXcsr2coo};
use crate::data::array::Array;
use crate::data::scalar::DataType;
use crate::harness::{CaseResult, Checks, Inputs, Runner, Test};
use crate::routines::Routine;
use crate::routines::sparse::csr::CsrParameters;
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field::{self, BaseA, GraphTest};

pub const ROUTINES: &[&Routine] = &[
    &routine("coo2csr", "conversion", |fields| {
        Box::new(Coo2csr(CsrParameters::declare(fields, Field::M, Field::N)))
    })
    .named(|name| typed(name, &[Field::M, Field::N, BaseA, GraphTest])),
    &routine("csr2coo", "conversion", |fields| {
        Box::new(Csr2coo(CsrParameters::declare(fields, Field::M, Field::N)))
    })
    .named(|name| typed(name, &[Field::M, Field::N, BaseA, GraphTest])),
    &routine("identity", "conversion", |fields| {
        Box::new(Identity {
            n: fields.size(Field::N),
        })
    })
    .named(|name| typed(name, &[Field::N])),
];

struct Coo2csr(CsrParameters);

impl Test for Coo2csr {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let (matrix, base) = (self.0.matrix(inputs)?, self.0.base);
        let row_ind = Array::from_indices(DataType::I32, &matrix.row_indices(), base.offset());
        // With no rows there are no offsets to write: the array may be null.
        let offsets = if matrix.rows == 0 { &[] } else { &matrix.offsets[..] };
        let outputs = device.run(|session| {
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
        outputs
            .iter()
            .try_for_each(|row_ptr| checks.compare_indices(row_ptr, offsets, base.offset()))
    }
}

struct Csr2coo(CsrParameters);

impl Test for Csr2coo {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let (matrix, base) = (self.0.matrix(inputs)?, self.0.base);
        let row_ptr = Array::from_indices(DataType::I32, &matrix.offsets, base.offset());
        let outputs = device.run(|session| {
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
        outputs
            .iter()
            .try_for_each(|row_ind| checks.compare_indices(row_ind, &rows, base.offset()))
    }
}

struct Identity {
    n: usize,
}

impl Test for Identity {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let n = self.n;
        inputs.reserve(DataType::I32, n, n)?;
        let outputs = device.run(|session| {
            let p = session.output("P", DataType::I32, n)?;
            session.compute(hipsparseCreateIdentityPermutation {
                handle: session.handle,
                n,
                p,
            })?;
            session.read(p)
        })?;
        let identity = Vec::from_iter(0..n);
        outputs.iter().try_for_each(|p| checks.compare_indices(p, &identity, 0))
    }
}
