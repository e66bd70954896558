//! Tests of `hipsparseXcsrgemm`.

use super::matrix_name;
use super::product_factors::{ProductFactors, ProductParameters};
use crate::api::sparse::A;
use crate::api::sparse::extra::{hipsparseXcsrgemm, hipsparseXcsrgemmNnz};
use crate::api::sparse::typed::B;
use crate::data::options::Base;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, Runner, Test};
use crate::routines::Routine;
use crate::routines::sparse::common::expected_csr::ExpectedCsr;
use crate::routines::sparse::routine;
use crate::suite::field::Field::{self, BaseA, BaseB, BaseC, TransA, TransB};

pub const CSRGEMM: Routine = routine("csrgemm", "extra", Csrgemm::declare)
    .named(|name| matrix_name(name, &[Field::K, TransA, TransB, BaseA, BaseB, BaseC]));

/// Checks `C = op(A) * op(B)` for three matrices in CSR.
struct Csrgemm {
    factors: ProductParameters,
    base_c: Base,
}

impl Csrgemm {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let trans_a = fields.choice(TransA);
        let trans_b = fields.choice(TransB);
        Box::new(Self {
            factors: ProductParameters::declare(fields, trans_a, trans_b),
            base_c: fields.choice(BaseC),
        })
    }
}

impl Test for Csrgemm {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let ProductParameters { trans_a, trans_b, .. } = self.factors;
        let factors = ProductFactors::new(&self.factors, inputs)?;
        let m = factors.op_a.rows;
        let n = factors.op_b.cols;
        let k = factors.op_a.cols;
        let expected =
            ExpectedCsr::combination_variant(self.factors.a.ty, checks.reference(|| factors.product()), self.base_c);
        expected.check(runner, checks, |session| {
            let a = factors.csr_a.upload(session, A)?;
            let b = factors.csr_b.upload(session, B)?;
            let handle = session.handle;
            let c = expected.allocate_row_ptr(session)?;
            expected.expect_nnz(session, |nnz| hipsparseXcsrgemmNnz {
                handle,
                transA: trans_a,
                transB: trans_b,
                m,
                n,
                k,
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
            session.compute(hipsparseXcsrgemm {
                handle,
                transA: trans_a,
                transB: trans_b,
                m,
                n,
                k,
                descrA: a.descr,
                nnzA: a.nnz,
                csrValA: a.values,
                csrRowPtrA: a.row_ptr,
                csrColIndA: a.col_ind,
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
        })
    }
}
