//! Tests of `hipsparseXcsrsv2_solve`, with its workspace query, analysis and zero-pivot query.
//!
//! `common/triangular_solve.rs` generates A, and checks the solution by its residual.

use crate::api::call::{Created, Object, Pointer};
use crate::api::sparse::choices::SolvePolicy;
use crate::api::sparse::level2::{
    hipsparseCreateCsrsv2Info, hipsparseXcsrsv2_analysis, hipsparseXcsrsv2_bufferSize, hipsparseXcsrsv2_solve,
    hipsparseXcsrsv2_zeroPivot,
};
use crate::data::options::Operation;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Test};
use crate::routines::Routine;
use crate::routines::sparse::common::csr_matrix::{BlockFormat, DeviceCsr};
use crate::routines::sparse::common::dense_operand::DenseOperand;
use crate::routines::sparse::common::triangular_solve::{SolveParameters, SolverMatrix};
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field::{self, Alpha, Alphai, BaseA, DiagType, FillMode, TransA};

pub const CSRSV2: Routine = routine("csrsv2", "level2", Csrsv2::declare).named(|name| {
    typed(name, &[Field::M, Alpha, Alphai]);
    name.fields(&[DiagType, FillMode, Field::SolvePolicy, TransA, BaseA]);
});

/// Checks the solution y of `op(A) * y = alpha * x` for a triangular matrix A in CSR.
struct Csrsv2(SolveParameters);

impl Csrsv2 {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        Box::new(Self(SolveParameters::declare(fields, BlockFormat::CSR)))
    }
}

impl Test for Csrsv2 {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let SolveParameters {
            trans_a, alpha, policy, ..
        } = self.0;
        let ty = self.0.ty();
        let matrix = SolverMatrix::new(&self.0, inputs)?;
        let x = DenseOperand::vector(inputs, "x", ty, matrix.size(), Content::Random)?;
        let y = DenseOperand::vector(inputs, "y", ty, matrix.size(), Content::Unread)?;
        let runs = runner.run(|session| {
            let calls = Csrsv2Calls {
                handle: session.handle,
                trans_a,
                m: matrix.size(),
                a: matrix.upload(session)?,
                info: session.create(hipsparseCreateCsrsv2Info { info: Created })?,
                policy,
            };
            let alpha = session.scalar("alpha", ty, alpha)?;
            let right = x.upload(session, Role::Input)?;
            let solution = y.upload(session, Role::Output)?;
            let buffer = session.workspace(|size| calls.buffer_size(size))?;
            session.call(calls.analysis(buffer))?;
            session.compute(calls.solve(alpha, right, solution, buffer))?;
            matrix.read_solution(session, solution, |position| calls.zero_pivot(position))
        })?;
        matrix.compare(checks, Operation::None, &x, &y, runs)
    }
}

/// The arguments that all calls of one csrsv2 solve share. Each method builds one of the calls.
#[derive(Clone, Copy)]
pub struct Csrsv2Calls {
    pub handle: Object,
    pub trans_a: Operation,
    pub m: usize,
    pub a: DeviceCsr,
    pub info: Object,
    pub policy: SolvePolicy,
}

impl Csrsv2Calls {
    pub fn buffer_size(self, size: Pointer) -> hipsparseXcsrsv2_bufferSize {
        let Self {
            handle,
            trans_a,
            m,
            a,
            info,
            ..
        } = self;
        hipsparseXcsrsv2_bufferSize {
            handle,
            transA: trans_a,
            m,
            nnz: a.nnz,
            descrA: a.descr,
            csrSortedValA: a.values,
            csrSortedRowPtrA: a.row_ptr,
            csrSortedColIndA: a.col_ind,
            info,
            pBufferSizeInBytes: size,
        }
    }

    pub fn analysis(self, buffer: Pointer) -> hipsparseXcsrsv2_analysis {
        let Self {
            handle,
            trans_a,
            m,
            a,
            info,
            policy,
        } = self;
        hipsparseXcsrsv2_analysis {
            handle,
            transA: trans_a,
            m,
            nnz: a.nnz,
            descrA: a.descr,
            csrSortedValA: a.values,
            csrSortedRowPtrA: a.row_ptr,
            csrSortedColIndA: a.col_ind,
            info,
            policy,
            pBuffer: buffer,
        }
    }

    pub fn solve(self, alpha: Pointer, right: Pointer, solution: Pointer, buffer: Pointer) -> hipsparseXcsrsv2_solve {
        let Self {
            handle,
            trans_a,
            m,
            a,
            info,
            policy,
        } = self;
        hipsparseXcsrsv2_solve {
            handle,
            transA: trans_a,
            m,
            nnz: a.nnz,
            alpha,
            descrA: a.descr,
            csrSortedValA: a.values,
            csrSortedRowPtrA: a.row_ptr,
            csrSortedColIndA: a.col_ind,
            info,
            f: right,
            x: solution,
            policy,
            pBuffer: buffer,
        }
    }

    pub fn zero_pivot(self, position: Pointer) -> hipsparseXcsrsv2_zeroPivot {
        hipsparseXcsrsv2_zeroPivot {
            handle: self.handle,
            info: self.info,
            position,
        }
    }
}
