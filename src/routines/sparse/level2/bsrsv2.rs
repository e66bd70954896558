//! The calls of `hipsparseXbsrsv2_solve`, with its workspace query, analysis and zero-pivot query.
//!
//! `common/triangular_solve.rs` has the test.

use crate::api::call::{Call, Created, Pointer};
use crate::api::sparse::level2::{
    hipsparseCreateBsrsv2Info, hipsparseXbsrsv2_analysis, hipsparseXbsrsv2_bufferSize, hipsparseXbsrsv2_solve,
    hipsparseXbsrsv2_zeroPivot,
};
use crate::harness::Homogeneity;
use crate::harness::parameters::Fields;
use crate::routines::Routine;
use crate::routines::sparse::common::csr_matrix::BlockFormat;
use crate::routines::sparse::common::triangular_solve::{Operands, Solve, SolverArguments, SolverCalls};
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field::{self, Alpha, Alphai, BaseA, BlockDim, DiagType, DirA, FillMode, TransA};

pub const BSRSV2: Routine = routine("bsrsv2", "level2", |fields| Box::new(Solve::declare(fields, &Bsrsv2)))
    .named(|name| {
        typed(name, &[Field::M, BlockDim, Alpha, Alphai]);
        name.fields(&[DiagType, FillMode, Field::SolvePolicy, TransA, DirA, BaseA]);
    })
    .scalable(Homogeneity::Invariant);

/// The solver of `op(A) * y = alpha * x` for a triangular matrix A in BSR.
pub struct Bsrsv2;

impl SolverCalls for Bsrsv2 {
    fn declare_format(&self, fields: &mut Fields) -> BlockFormat {
        BlockFormat::declare(fields)
    }

    fn declare_operands(&self, _: &mut Fields) -> Operands {
        Operands::Vectors
    }

    fn create_info(&self) -> Call {
        hipsparseCreateBsrsv2Info { info: Created }.into()
    }

    fn buffer_size(&self, arguments: SolverArguments, size: Pointer) -> Call {
        Call::from(hipsparseXbsrsv2_bufferSize {
            handle: arguments.handle,
            dirA: arguments.format.direction,
            transA: arguments.trans_a,
            mb: arguments.rows,
            nnzb: arguments.a.nnz,
            descrA: arguments.a.descr,
            bsrSortedValA: arguments.a.values,
            bsrSortedRowPtrA: arguments.a.row_ptr,
            bsrSortedColIndA: arguments.a.col_ind,
            blockDim: arguments.format.dim,
            info: arguments.info,
            pBufferSizeInBytes: size,
        })
    }

    fn analysis(&self, arguments: SolverArguments, buffer: Pointer) -> Call {
        Call::from(hipsparseXbsrsv2_analysis {
            handle: arguments.handle,
            dirA: arguments.format.direction,
            transA: arguments.trans_a,
            mb: arguments.rows,
            nnzb: arguments.a.nnz,
            descrA: arguments.a.descr,
            bsrSortedValA: arguments.a.values,
            bsrSortedRowPtrA: arguments.a.row_ptr,
            bsrSortedColIndA: arguments.a.col_ind,
            blockDim: arguments.format.dim,
            info: arguments.info,
            policy: arguments.policy,
            pBuffer: buffer,
        })
    }

    fn solve(&self, arguments: SolverArguments, buffer: Pointer) -> Call {
        Call::from(hipsparseXbsrsv2_solve {
            handle: arguments.handle,
            dirA: arguments.format.direction,
            transA: arguments.trans_a,
            mb: arguments.rows,
            nnzb: arguments.a.nnz,
            descrA: arguments.a.descr,
            bsrSortedValA: arguments.a.values,
            bsrSortedRowPtrA: arguments.a.row_ptr,
            bsrSortedColIndA: arguments.a.col_ind,
            blockDim: arguments.format.dim,
            info: arguments.info,
            alpha: arguments.dense.alpha,
            f: arguments.dense.right,
            x: arguments.dense.solution,
            policy: arguments.policy,
            pBuffer: buffer,
        })
    }

    fn zero_pivot(&self, SolverArguments { handle, info, .. }: SolverArguments, position: Pointer) -> Call {
        hipsparseXbsrsv2_zeroPivot { handle, info, position }.into()
    }
}
