//! The solves of level 3: `op(A) * op(X) = alpha * op(B)`.

use super::{SolveParameters, System};
use crate::api::call::{Algorithm, Created};
use crate::api::sparse::level3::{
    hipsparseCreateBsrsm2Info, hipsparseCreateCsrsm2Info, hipsparseXbsrsm2_analysis, hipsparseXbsrsm2_bufferSize,
    hipsparseXbsrsm2_solve, hipsparseXbsrsm2_zeroPivot, hipsparseXcsrsm2_analysis, hipsparseXcsrsm2_bufferSizeExt,
    hipsparseXcsrsm2_solve, hipsparseXcsrsm2_zeroPivot,
};
use crate::data::options::Operation;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Test};
use crate::routines::sparse::csr::BlockFormat;
use crate::routines::sparse::dense::{DenseOperand, Storage};
use crate::suite::field::Field::{self, Ldb, Ldc, TransB};

/// The fields that describe B.
struct RightHandSides {
    trans_b: Operation,
    nrhs: usize,
    storage: Storage,
}

impl RightHandSides {
    fn declare(fields: &mut Fields) -> Self {
        Self {
            trans_b: fields.choice(TransB),
            nrhs: fields.size(Field::N),
            storage: Storage::column_major(fields, Ldb),
        }
    }
}

/// X replaces B.
pub struct Csrsm2 {
    solve: SolveParameters,
    b: RightHandSides,
}

impl Csrsm2 {
    pub fn declare(fields: &mut Fields) -> Box<dyn Test> {
        Box::new(Self {
            solve: SolveParameters::declare(fields, BlockFormat::CSR),
            b: RightHandSides::declare(fields),
        })
    }
}

impl Test for Csrsm2 {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let SolveParameters {
            trans_a, alpha, policy, ..
        } = self.solve;
        let RightHandSides { trans_b, nrhs, storage } = self.b;
        let (ty, system) = (self.solve.ty(), System::new(&self.solve, inputs)?);
        let (m, algo) = (system.size(), Algorithm(0));
        let b = DenseOperand::matrix(inputs, "B", ty, trans_b.shape(m, nrhs), storage, Content::Random)?;
        let runs = device.run(|session| {
            let (handle, a) = (session.handle, system.upload(session)?);
            let info = session.create(hipsparseCreateCsrsm2Info { info: Created })?;
            let (alpha, solution) = (session.scalar("alpha", ty, alpha)?, b.upload(session, Role::Output)?);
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
            system.read_solution(session, solution, |position| hipsparseXcsrsm2_zeroPivot {
                handle,
                info,
                position,
            })
        })?;
        system.compare(checks, trans_b, &b, &b, runs)
    }
}

pub struct Bsrsm2 {
    solve: SolveParameters,
    b: RightHandSides,
    x: Storage,
}

impl Bsrsm2 {
    pub fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let format = BlockFormat::declare(fields);
        Box::new(Self {
            solve: SolveParameters::declare(fields, format),
            b: RightHandSides::declare(fields),
            x: Storage::column_major(fields, Ldc),
        })
    }
}

impl Test for Bsrsm2 {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let SolveParameters {
            format,
            trans_a,
            alpha,
            policy,
            ..
        } = self.solve;
        let RightHandSides { trans_b, nrhs, storage } = self.b;
        let (ty, system) = (self.solve.ty(), System::new(&self.solve, inputs)?);
        let (mb, shape) = (system.size() / format.dim, trans_b.shape(system.size(), nrhs));
        let b = DenseOperand::matrix(inputs, "B", ty, shape, storage, Content::Random)?;
        let x = DenseOperand::matrix(inputs, "X", ty, shape, self.x, Content::Unread)?;
        let runs = device.run(|session| {
            let (handle, a) = (session.handle, system.upload(session)?);
            let info = session.create(hipsparseCreateBsrsm2Info { info: Created })?;
            let alpha = session.scalar("alpha", ty, alpha)?;
            let (right, solution) = (b.upload(session, Role::Input)?, x.upload(session, Role::Output)?);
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
            system.read_solution(session, solution, |position| hipsparseXbsrsm2_zeroPivot {
                handle,
                info,
                position,
            })
        })?;
        system.compare(checks, trans_b, &b, &x, runs)
    }
}
