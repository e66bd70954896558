//! Tests of `hipsparseXbsrsm2_solve`, with its workspace query, analysis and zero-pivot query.
//!
//! `common/triangular_solve.rs` generates A, and checks the solution by its residual.

use super::right_hand_sides::RightHandSides;
use crate::api::call::Created;
use crate::api::sparse::level3::{
    hipsparseCreateBsrsm2Info, hipsparseXbsrsm2_analysis, hipsparseXbsrsm2_bufferSize, hipsparseXbsrsm2_solve,
    hipsparseXbsrsm2_zeroPivot,
};
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Output, Runner, Session, Test};
use crate::routines::Routine;
use crate::routines::sparse::common::csr_matrix::BlockFormat;
use crate::routines::sparse::common::dense_operand::{DenseLayout, DenseOperand};
use crate::routines::sparse::common::triangular_solve::{SolveParameters, SolverMatrix};
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field::{self, Alpha, Alphai, BaseA, BlockDim, DirA, Ldc, TransA, TransB};

pub const BSRSM2: Routine = routine("bsrsm2", "level3", Bsrsm2::declare).named(|name| {
    typed(name, &[Field::M, Field::N, BlockDim, Alpha, Alphai]);
    name.fields(&[TransA, TransB, DirA, BaseA]);
});

/// Checks the solution X of `op(A) * op(X) = alpha * op(B)` for a triangular matrix A in BSR.
struct Bsrsm2 {
    solve: SolveParameters,
    b: RightHandSides,
    x: DenseLayout,
}

impl Bsrsm2 {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let format = BlockFormat::declare(fields);
        Box::new(Self {
            solve: SolveParameters::declare(fields, format),
            b: RightHandSides::declare(fields),
            x: DenseLayout::column_major(fields, Ldc),
        })
    }

    /// Makes all calls of one solve, and returns the solution unless the matrix is singular.
    fn call(
        &self,
        session: &mut Session,
        matrix: &SolverMatrix,
        b: &DenseOperand,
        x: &DenseOperand,
    ) -> CaseResult<Option<Output>> {
        let SolveParameters {
            format,
            trans_a,
            alpha,
            policy,
            ..
        } = self.solve;
        let RightHandSides { trans_b, nrhs, .. } = self.b;
        let mb = matrix.size() / format.dim;
        let handle = session.handle;
        let a = matrix.upload(session)?;
        let info = session.create(hipsparseCreateBsrsm2Info { info: Created })?;
        let alpha = session.scalar("alpha", self.solve.ty(), alpha)?;
        let right = b.upload(session, Role::Input)?;
        let solution = x.upload(session, Role::Output)?;
        let buffer = session.workspace(|size| hipsparseXbsrsm2_bufferSize {
            handle,
            dirA: format.direction,
            transA: trans_a,
            transX: trans_b,
            mb,
            nrhs,
            nnzb: a.nnz,
            descrA: a.descr,
            bsrSortedValA: a.values,
            bsrSortedRowPtrA: a.row_ptr,
            bsrSortedColIndA: a.col_ind,
            blockDim: format.dim,
            info,
            pBufferSizeInBytes: size,
        })?;
        session.call(hipsparseXbsrsm2_analysis {
            handle,
            dirA: format.direction,
            transA: trans_a,
            transX: trans_b,
            mb,
            nrhs,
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
        session.compute(hipsparseXbsrsm2_solve {
            handle,
            dirA: format.direction,
            transA: trans_a,
            transX: trans_b,
            mb,
            nrhs,
            nnzb: a.nnz,
            alpha,
            descrA: a.descr,
            bsrSortedValA: a.values,
            bsrSortedRowPtrA: a.row_ptr,
            bsrSortedColIndA: a.col_ind,
            blockDim: format.dim,
            info,
            B: right,
            ldb: b.ld,
            X: solution,
            ldx: x.ld,
            policy,
            pBuffer: buffer,
        })?;
        matrix.read_solution(session, solution, |position| hipsparseXbsrsm2_zeroPivot {
            handle,
            info,
            position,
        })
    }
}

impl Test for Bsrsm2 {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let RightHandSides { trans_b, nrhs, layout } = self.b;
        let ty = self.solve.ty();
        let matrix = SolverMatrix::new(&self.solve, inputs)?;

        let shape = trans_b.shape(matrix.size(), nrhs);
        let b = DenseOperand::matrix(inputs, "B", ty, shape, layout, Content::Random)?;
        let x = DenseOperand::matrix(inputs, "X", ty, shape, self.x, Content::Unread)?;
        let runs = runner.run(|session| self.call(session, &matrix, &b, &x))?;
        matrix.compare(checks, trans_b, &b, &x, runs)
    }
}
