//! Tests of `hipsparseXcsrgeam` and `hipsparseXcsrgeam2`.

use super::matrix_name;
use crate::api::call::Pointer;
use crate::api::sparse::A;
use crate::api::sparse::extra::{
    hipsparseXcsrgeam, hipsparseXcsrgeam2, hipsparseXcsrgeam2_bufferSizeExt, hipsparseXcsrgeam2Nnz,
    hipsparseXcsrgeamNnz,
};
use crate::api::sparse::typed::B;
use crate::data::options::Base;
use crate::data::scalar::Value;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, Runner, Session, Test};
use crate::reference::combine::Combination;
use crate::routines::Routine;
use crate::routines::sparse::common::csr_matrix::{CsrArrays, CsrParameters, DeviceCsr};
use crate::routines::sparse::common::expected_csr::ExpectedCsr;
use crate::routines::sparse::routine;
use crate::suite::field::Field::{self, Alpha, Alphai, BaseA, BaseB, BaseC, Beta, Betai};
use crate::suite::name::Name;

pub const CSRGEAM: Routine = routine("csrgeam", "extra", |fields| Csrgeam::declare(fields, csrgeam)).named(sum_name);

pub const CSRGEAM2: Routine = routine("csrgeam2", "extra", |fields| Csrgeam::declare(fields, csrgeam2)).named(sum_name);

fn sum_name(name: &mut Name) {
    matrix_name(name, &[Alpha, Alphai, Beta, Betai, BaseA, BaseB, BaseC]);
}

/// Checks `C = alpha * A + beta * B` for three matrices in CSR.
struct Csrgeam {
    a: CsrParameters,
    base_b: Base,
    base_c: Base,
    alpha: Value,
    beta: Value,
    calls: CsrgeamCalls,
}

impl Csrgeam {
    fn declare(fields: &mut Fields, calls: CsrgeamCalls) -> Box<dyn Test> {
        Box::new(Self {
            a: CsrParameters::declare(fields, Field::M, Field::N),
            base_b: fields.choice(BaseB),
            base_c: fields.choice(BaseC),
            alpha: fields.alpha(),
            beta: fields.beta(),
            calls,
        })
    }
}

impl Test for Csrgeam {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let ty = self.a.ty;
        let a = self.a.matrix(inputs)?;
        let b = self.a.source.random(inputs, ty, a.rows, a.cols)?;
        let csr_a = self.a.encode(inputs, &a);
        let csr_b = CsrArrays::new(inputs, ty, &b, self.base_b);
        let sum = checks.reference(|| {
            Combination::of(&a)
                .scaled(self.alpha)
                .plus(Combination::of(&b).scaled(self.beta))
        });
        let expected = ExpectedCsr::combination_variant(ty, sum, self.base_c);
        expected.check(runner, checks, |session| {
            let terms = DeviceTerms {
                m: a.rows,
                n: a.cols,
                alpha: session.scalar("alpha", ty, self.alpha)?,
                a: csr_a.upload(session, A)?,
                beta: session.beta(ty, self.beta)?,
                b: csr_b.upload(session, B)?,
            };
            (self.calls)(session, terms, &expected)
        })
    }
}

/// A function that counts the entries of C, allocates them and fills them in.
type CsrgeamCalls = fn(&mut Session, DeviceTerms, &ExpectedCsr) -> CaseResult<DeviceCsr>;

/// The arguments that describe both terms of the sum.
struct DeviceTerms {
    m: usize,
    n: usize,
    alpha: Pointer,
    a: DeviceCsr,
    beta: Pointer,
    b: DeviceCsr,
}

fn csrgeam(session: &mut Session, terms: DeviceTerms, expected: &ExpectedCsr) -> CaseResult<DeviceCsr> {
    let handle = session.handle;
    let DeviceTerms {
        m,
        n,
        alpha,
        a,
        beta,
        b,
    } = terms;
    let c = expected.allocate_row_ptr(session)?;
    expected.expect_nnz(session, |nnz| hipsparseXcsrgeamNnz {
        handle,
        m,
        n,
        descrA: a.descr,
        nnzA: a.nnz,
        csrRowPtrA: a.row_ptr,
        csrColIndA: a.col_ind,
        descrB: b.descr,
        nnzB: b.nnz,
        csrRowPtrB: b.row_ptr,
        csrColIndB: b.col_ind,
        descrC: c.descr,
        csrRowPtrC: c.row_ptr,
        nnzTotalDevHostPtr: nnz,
    })?;
    let c = expected.allocate_entries(session, c)?;
    session.compute(hipsparseXcsrgeam {
        handle,
        m,
        n,
        alpha,
        descrA: a.descr,
        nnzA: a.nnz,
        csrValA: a.values,
        csrRowPtrA: a.row_ptr,
        csrColIndA: a.col_ind,
        beta,
        descrB: b.descr,
        nnzB: b.nnz,
        csrValB: b.values,
        csrRowPtrB: b.row_ptr,
        csrColIndB: b.col_ind,
        descrC: c.descr,
        csrValC: c.values,
        csrRowPtrC: c.row_ptr,
        csrColIndC: c.col_ind,
    })?;
    Ok(c)
}

fn csrgeam2(session: &mut Session, terms: DeviceTerms, expected: &ExpectedCsr) -> CaseResult<DeviceCsr> {
    let handle = session.handle;
    let DeviceTerms {
        m,
        n,
        alpha,
        a,
        beta,
        b,
    } = terms;
    let c = expected.allocate_row_ptr(session)?;
    let buffer = session.workspace(|size| hipsparseXcsrgeam2_bufferSizeExt {
        handle,
        m,
        n,
        alpha,
        descrA: a.descr,
        nnzA: a.nnz,
        csrSortedValA: a.values,
        csrSortedRowPtrA: a.row_ptr,
        csrSortedColIndA: a.col_ind,
        beta,
        descrB: b.descr,
        nnzB: b.nnz,
        csrSortedValB: b.values,
        csrSortedRowPtrB: b.row_ptr,
        csrSortedColIndB: b.col_ind,
        descrC: c.descr,
        csrSortedValC: c.values,
        csrSortedRowPtrC: c.row_ptr,
        csrSortedColIndC: c.col_ind,
        pBufferSizeInBytes: size,
    })?;
    expected.expect_nnz(session, |nnz| hipsparseXcsrgeam2Nnz {
        handle,
        m,
        n,
        descrA: a.descr,
        nnzA: a.nnz,
        csrSortedRowPtrA: a.row_ptr,
        csrSortedColIndA: a.col_ind,
        descrB: b.descr,
        nnzB: b.nnz,
        csrSortedRowPtrB: b.row_ptr,
        csrSortedColIndB: b.col_ind,
        descrC: c.descr,
        csrSortedRowPtrC: c.row_ptr,
        nnzTotalDevHostPtr: nnz,
        workspace: buffer,
    })?;
    let c = expected.allocate_entries(session, c)?;
    session.compute(hipsparseXcsrgeam2 {
        handle,
        m,
        n,
        alpha,
        descrA: a.descr,
        nnzA: a.nnz,
        csrSortedValA: a.values,
        csrSortedRowPtrA: a.row_ptr,
        csrSortedColIndA: a.col_ind,
        beta,
        descrB: b.descr,
        nnzB: b.nnz,
        csrSortedValB: b.values,
        csrSortedRowPtrB: b.row_ptr,
        csrSortedColIndB: b.col_ind,
        descrC: c.descr,
        csrSortedValC: c.values,
        csrSortedRowPtrC: c.row_ptr,
        csrSortedColIndC: c.col_ind,
        pBuffer: buffer,
    })?;
    Ok(c)
}
