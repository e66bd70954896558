//! The calls of `hipsparseXbsrsm2_solve`, with its workspace query, analysis and zero-pivot query.
//!
//! `common/triangular_solve.rs` has the test.

use crate::api::call::{Call, Created, Pointer};
use crate::api::sparse::level3::{
    hipsparseCreateBsrsm2Info, hipsparseXbsrsm2_analysis, hipsparseXbsrsm2_bufferSize, hipsparseXbsrsm2_solve,
    hipsparseXbsrsm2_zeroPivot,
};
use crate::harness::Homogeneity;
use crate::harness::parameters::Fields;
use crate::routines::Routine;
use crate::routines::sparse::common::csr_matrix::BlockFormat;
use crate::routines::sparse::common::dense_operand::DenseLayout;
use crate::routines::sparse::common::triangular_solve::{
    Operands, RightHandSides, Solve, SolverArguments, SolverCalls,
};
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field::{self, Alpha, Alphai, BaseA, BlockDim, DirA, Ldc, TransA, TransB};

pub const BSRSM2: Routine = routine("bsrsm2", "level3", |fields| Box::new(Solve::declare(fields, &Bsrsm2)))
    .named(|name| {
        typed(name, &[Field::M, Field::N, BlockDim, Alpha, Alphai]);
        name.fields(&[TransA, TransB, DirA, BaseA]);
    })
    .scalable(Homogeneity::Invariant);

/// The solver of `op(A) * op(X) = alpha * op(B)` for a triangular matrix A in BSR.
pub struct Bsrsm2;

impl SolverCalls for Bsrsm2 {
    fn declare_format(&self, fields: &mut Fields) -> BlockFormat {
        BlockFormat::declare(fields)
    }

    fn declare_operands(&self, fields: &mut Fields) -> Operands {
        Operands::Matrices(RightHandSides::declare(fields), DenseLayout::column_major(fields, Ldc))
    }

    fn create_info(&self) -> Call {
        hipsparseCreateBsrsm2Info { info: Created }.into()
    }

    fn buffer_size(&self, arguments: SolverArguments, size: Pointer) -> Call {
        Call::from(hipsparseXbsrsm2_bufferSize {
            handle: arguments.handle,
            dirA: arguments.format.direction,
            transA: arguments.trans_a,
            transX: arguments.dense.trans_b,
            mb: arguments.rows,
            nrhs: arguments.dense.nrhs,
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
        Call::from(hipsparseXbsrsm2_analysis {
            handle: arguments.handle,
            dirA: arguments.format.direction,
            transA: arguments.trans_a,
            transX: arguments.dense.trans_b,
            mb: arguments.rows,
            nrhs: arguments.dense.nrhs,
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
        Call::from(hipsparseXbsrsm2_solve {
            handle: arguments.handle,
            dirA: arguments.format.direction,
            transA: arguments.trans_a,
            transX: arguments.dense.trans_b,
            mb: arguments.rows,
            nrhs: arguments.dense.nrhs,
            nnzb: arguments.a.nnz,
            descrA: arguments.a.descr,
            bsrSortedValA: arguments.a.values,
            bsrSortedRowPtrA: arguments.a.row_ptr,
            bsrSortedColIndA: arguments.a.col_ind,
            blockDim: arguments.format.dim,
            info: arguments.info,
            alpha: arguments.dense.alpha,
            B: arguments.dense.right,
            ldb: arguments.dense.ldb,
            X: arguments.dense.solution,
            ldx: arguments.dense.ldx,
            policy: arguments.policy,
            pBuffer: buffer,
        })
    }

    fn zero_pivot(&self, SolverArguments { handle, info, .. }: SolverArguments, position: Pointer) -> Call {
        hipsparseXbsrsm2_zeroPivot { handle, info, position }.into()
    }
}
