//! The solves of level 2: `op(A) * y = alpha * x`.

use super::{SolveParameters, System};
use crate::api::call::{Created, Object, Pointer};
use crate::api::sparse::choices::SolvePolicy;
use crate::api::sparse::level2::{
    hipsparseCreateBsrsv2Info, hipsparseCreateCsrsv2Info, hipsparseXbsrsv2_analysis, hipsparseXbsrsv2_bufferSize,
    hipsparseXbsrsv2_solve, hipsparseXbsrsv2_zeroPivot, hipsparseXcsrsv2_analysis, hipsparseXcsrsv2_bufferSize,
    hipsparseXcsrsv2_solve, hipsparseXcsrsv2_zeroPivot,
};
use crate::data::options::Operation;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Test};
use crate::routines::sparse::csr::{BlockFormat, DeviceCsr};
use crate::routines::sparse::dense::DenseOperand;

/// The calls of one solve by csrsv2, which share these arguments.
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

pub struct Csrsv2(SolveParameters);

impl Csrsv2 {
    pub fn declare(fields: &mut Fields) -> Box<dyn Test> {
        Box::new(Self(SolveParameters::declare(fields, BlockFormat::CSR)))
    }
}

impl Test for Csrsv2 {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let SolveParameters {
            trans_a, alpha, policy, ..
        } = self.0;
        let (ty, system) = (self.0.ty(), System::new(&self.0, inputs)?);
        let x = DenseOperand::vector(inputs, "x", ty, system.size(), Content::Random)?;
        let y = DenseOperand::vector(inputs, "y", ty, system.size(), Content::Unread)?;
        let runs = device.run(|session| {
            let calls = Csrsv2Calls {
                handle: session.handle,
                trans_a,
                m: system.size(),
                a: system.upload(session)?,
                info: session.create(hipsparseCreateCsrsv2Info { info: Created })?,
                policy,
            };
            let alpha = session.scalar("alpha", ty, alpha)?;
            let (right, solution) = (x.upload(session, Role::Input)?, y.upload(session, Role::Output)?);
            let buffer = session.workspace(|size| calls.buffer_size(size))?;
            session.call(calls.analysis(buffer))?;
            session.compute(calls.solve(alpha, right, solution, buffer))?;
            system.read_solution(session, solution, |position| calls.zero_pivot(position))
        })?;
        system.compare(checks, Operation::None, &x, &y, runs)
    }
}

pub struct Bsrsv2(SolveParameters);

impl Bsrsv2 {
    pub fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let format = BlockFormat::declare(fields);
        Box::new(Self(SolveParameters::declare(fields, format)))
    }
}

impl Test for Bsrsv2 {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let SolveParameters {
            format,
            trans_a,
            alpha,
            policy,
            ..
        } = self.0;
        let (ty, system) = (self.0.ty(), System::new(&self.0, inputs)?);
        let x = DenseOperand::vector(inputs, "x", ty, system.size(), Content::Random)?;
        let y = DenseOperand::vector(inputs, "y", ty, system.size(), Content::Unread)?;
        let mb = system.size() / format.dim;
        let runs = device.run(|session| {
            let (handle, a) = (session.handle, system.upload(session)?);
            let info = session.create(hipsparseCreateBsrsv2Info { info: Created })?;
            let alpha = session.scalar("alpha", ty, alpha)?;
            let (right, solution) = (x.upload(session, Role::Input)?, y.upload(session, Role::Output)?);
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
            system.read_solution(session, solution, |position| hipsparseXbsrsv2_zeroPivot {
                handle,
                info,
                position,
            })
        })?;
        system.compare(checks, Operation::None, &x, &y, runs)
    }
}
