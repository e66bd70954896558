//! Tests of `hipsparseXcsrsm2_solve`, with its workspace query, analysis and zero-pivot query.
//!
//! `common/triangular_solve.rs` generates A, and checks the solution by its residual.

use super::right_hand_sides::RightHandSides;
use crate::api::call::{Algorithm, Created};
use crate::api::sparse::level3::{
    hipsparseCreateCsrsm2Info, hipsparseXcsrsm2_analysis, hipsparseXcsrsm2_bufferSizeExt, hipsparseXcsrsm2_solve,
    hipsparseXcsrsm2_zeroPivot,
};
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Test};
use crate::routines::Routine;
use crate::routines::sparse::common::csr_matrix::BlockFormat;
use crate::routines::sparse::common::dense_operand::DenseOperand;
use crate::routines::sparse::common::triangular_solve::{SolveParameters, SolverMatrix};
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field::{self, Alpha, Alphai, BaseA, DiagType, FillMode, TransA, TransB};

pub const CSRSM2: Routine = routine("csrsm2", "level3", Csrsm2::declare).named(|name| {
    typed(name, &[Field::M, Field::N, Alpha, Alphai]);
    name.fields(&[TransA, TransB, DiagType, FillMode, Field::SolvePolicy, BaseA]);
});

/// Checks the solution X of `op(A) * op(X) = alpha * op(B)` for a triangular matrix A in CSR. X overwrites B.
struct Csrsm2 {
    solve: SolveParameters,
    b: RightHandSides,
}

impl Csrsm2 {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        Box::new(Self {
            solve: SolveParameters::declare(fields, BlockFormat::CSR),
            b: RightHandSides::declare(fields),
        })
    }
}

impl Test for Csrsm2 {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let SolveParameters {
            trans_a, alpha, policy, ..
        } = self.solve;
        let RightHandSides { trans_b, nrhs, layout } = self.b;
        let ty = self.solve.ty();
        let matrix = SolverMatrix::new(&self.solve, inputs)?;
        let m = matrix.size();
        let algo = Algorithm(0);
        let b = DenseOperand::matrix(inputs, "B", ty, trans_b.shape(m, nrhs), layout, Content::Random)?;
        let runs = runner.run(|session| {
            let handle = session.handle;
            let a = matrix.upload(session)?;
            let info = session.create(hipsparseCreateCsrsm2Info { info: Created })?;
            let alpha = session.scalar("alpha", ty, alpha)?;
            let solution = b.upload(session, Role::Output)?;
            let buffer = session.workspace(|size| hipsparseXcsrsm2_bufferSizeExt {
                handle,
                algo,
                transA: trans_a,
                transB: trans_b,
                m,
                nrhs,
                nnz: a.nnz,
                alpha,
                descrA: a.descr,
                csrSortedValA: a.values,
                csrSortedRowPtrA: a.row_ptr,
                csrSortedColIndA: a.col_ind,
                B: solution,
                ldb: b.ld,
                info,
                policy,
                pBufferSizeInBytes: size,
            })?;
            let call = hipsparseXcsrsm2_solve {
                handle,
                algo,
                transA: trans_a,
                transB: trans_b,
                m,
                nrhs,
                nnz: a.nnz,
                alpha,
                descrA: a.descr,
                csrSortedValA: a.values,
                csrSortedRowPtrA: a.row_ptr,
                csrSortedColIndA: a.col_ind,
                B: solution,
                ldb: b.ld,
                info,
                policy,
                pBuffer: buffer,
            };
            session.call(hipsparseXcsrsm2_analysis(call))?;
            session.compute(call)?;
            matrix.read_solution(session, solution, |position| hipsparseXcsrsm2_zeroPivot {
                handle,
                info,
                position,
            })
        })?;
        matrix.compare(checks, trans_b, &b, &b, runs)
    }
}
