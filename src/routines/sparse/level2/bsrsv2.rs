//! Tests of `hipsparseXbsrsv2_solve`, with its workspace query, analysis and zero-pivot query.
//!
//! `common/triangular_solve.rs` generates A, and checks the solution by its residual.

use crate::api::call::Created;
use crate::api::sparse::level2::{
    hipsparseCreateBsrsv2Info, hipsparseXbsrsv2_analysis, hipsparseXbsrsv2_bufferSize, hipsparseXbsrsv2_solve,
    hipsparseXbsrsv2_zeroPivot,
};
use crate::data::options::Operation;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Output, Runner, Session, Test};
use crate::routines::Routine;
use crate::routines::sparse::common::csr_matrix::BlockFormat;
use crate::routines::sparse::common::dense_operand::DenseOperand;
use crate::routines::sparse::common::triangular_solve::{SolveParameters, SolverMatrix};
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field::{self, Alpha, Alphai, BaseA, BlockDim, DiagType, DirA, FillMode, TransA};

pub const BSRSV2: Routine = routine("bsrsv2", "level2", Bsrsv2::declare).named(|name| {
    typed(name, &[Field::M, BlockDim, Alpha, Alphai]);
    name.fields(&[DiagType, FillMode, Field::SolvePolicy, TransA, DirA, BaseA]);
});

/// Checks the solution y of `op(A) * y = alpha * x` for a triangular matrix A in BSR.
struct Bsrsv2(SolveParameters);

impl Bsrsv2 {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let format = BlockFormat::declare(fields);
        Box::new(Self(SolveParameters::declare(fields, format)))
    }

    /// Makes all calls of one solve, and returns the solution unless the matrix is singular.
    fn solve(
        &self,
        session: &mut Session,
        matrix: &SolverMatrix,
        x: &DenseOperand,
        y: &DenseOperand,
    ) -> CaseResult<Option<Output>> {
        let SolveParameters {
            format,
            trans_a,
            alpha,
            policy,
            ..
        } = self.0;
        let mb = matrix.size() / format.dim;
        let handle = session.handle;
        let a = matrix.upload(session)?;
        let info = session.create(hipsparseCreateBsrsv2Info { info: Created })?;
        let alpha = session.scalar("alpha", self.0.ty(), alpha)?;
        let right = x.upload(session, Role::Input)?;
        let solution = y.upload(session, Role::Output)?;
        let buffer = session.workspace(|size| hipsparseXbsrsv2_bufferSize {
            handle,
            dirA: format.direction,
            transA: trans_a,
            mb,
            nnzb: a.nnz,
            descrA: a.descr,
            bsrSortedValA: a.values,
            bsrSortedRowPtrA: a.row_ptr,
            bsrSortedColIndA: a.col_ind,
            blockDim: format.dim,
            info,
            pBufferSizeInBytes: size,
        })?;
        session.call(hipsparseXbsrsv2_analysis {
            handle,
            dirA: format.direction,
            transA: trans_a,
            mb,
            nnzb: a.nnz,
            descrA: a.descr,
            bsrSortedValA: a.values,
            bsrSortedRowPtrA: a.row_ptr,
            bsrSortedColIndA: a.col_ind,
            blockDim: format.dim,
            info,
            policy,
            pBuffer: buffer,
        })?;
        session.compute(hipsparseXbsrsv2_solve {
            handle,
            dirA: format.direction,
            transA: trans_a,
            mb,
            nnzb: a.nnz,
            alpha,
            descrA: a.descr,
            bsrSortedValA: a.values,
            bsrSortedRowPtrA: a.row_ptr,
            bsrSortedColIndA: a.col_ind,
            blockDim: format.dim,
            info,
            f: right,
            x: solution,
            policy,
            pBuffer: buffer,
        })?;
        matrix.read_solution(session, solution, |position| hipsparseXbsrsv2_zeroPivot {
            handle,
            info,
            position,
        })
    }
}

impl Test for Bsrsv2 {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let ty = self.0.ty();
        let matrix = SolverMatrix::new(&self.0, inputs)?;
        let x = DenseOperand::vector(inputs, "x", ty, matrix.size(), Content::Random)?;
        let y = DenseOperand::vector(inputs, "y", ty, matrix.size(), Content::Unread)?;
        let runs = runner.run(|session| self.solve(session, &matrix, &x, &y))?;
        matrix.compare(checks, Operation::None, &x, &y, runs)
    }
}
