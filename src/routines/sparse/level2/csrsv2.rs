//! The calls of `hipsparseXcsrsv2_solve`, with its workspace query, analysis and zero-pivot query.
//!
//! `common/triangular_solve.rs` has the test.

use crate::api::call::{Call, Created, Pointer};
use crate::api::sparse::level2::{
    hipsparseCreateCsrsv2Info, hipsparseXcsrsv2_analysis, hipsparseXcsrsv2_bufferSize, hipsparseXcsrsv2_solve,
    hipsparseXcsrsv2_zeroPivot,
};
use crate::harness::Homogeneity;
use crate::harness::parameters::Fields;
use crate::routines::Routine;
use crate::routines::sparse::common::csr_matrix::BlockFormat;
use crate::routines::sparse::common::triangular_solve::{Operands, Solve, SolverArguments, SolverCalls};
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field::{self, Alpha, Alphai, BaseA, DiagType, FillMode, TransA};

pub const CSRSV2: Routine = routine("csrsv2", "level2", |fields| Box::new(Solve::declare(fields, &Csrsv2)))
    .named(|name| {
        typed(name, &[Field::M, Alpha, Alphai]);
        name.fields(&[DiagType, FillMode, Field::SolvePolicy, TransA, BaseA]);
    })
    .scalable(Homogeneity::Invariant);

/// The solver of `op(A) * y = alpha * x` for a triangular matrix A in CSR.
pub struct Csrsv2;

impl SolverCalls for Csrsv2 {
    fn declare_format(&self, _: &mut Fields) -> BlockFormat {
        BlockFormat::CSR
    }

    fn declare_operands(&self, _: &mut Fields) -> Operands {
        Operands::Vectors
    }

    fn create_info(&self) -> Call {
        hipsparseCreateCsrsv2Info { info: Created }.into()
    }

    fn buffer_size(&self, arguments: SolverArguments, size: Pointer) -> Call {
        Call::from(hipsparseXcsrsv2_bufferSize {
            handle: arguments.handle,
            transA: arguments.trans_a,
            m: arguments.rows,
            nnz: arguments.a.nnz,
            descrA: arguments.a.descr,
            csrSortedValA: arguments.a.values,
            csrSortedRowPtrA: arguments.a.row_ptr,
            csrSortedColIndA: arguments.a.col_ind,
            info: arguments.info,
            pBufferSizeInBytes: size,
        })
    }

    fn analysis(&self, arguments: SolverArguments, buffer: Pointer) -> Call {
        Call::from(hipsparseXcsrsv2_analysis {
            handle: arguments.handle,
            transA: arguments.trans_a,
            m: arguments.rows,
            nnz: arguments.a.nnz,
            descrA: arguments.a.descr,
            csrSortedValA: arguments.a.values,
            csrSortedRowPtrA: arguments.a.row_ptr,
            csrSortedColIndA: arguments.a.col_ind,
            info: arguments.info,
            policy: arguments.policy,
            pBuffer: buffer,
        })
    }

    fn solve(&self, arguments: SolverArguments, buffer: Pointer) -> Call {
        Call::from(hipsparseXcsrsv2_solve {
            handle: arguments.handle,
            transA: arguments.trans_a,
            m: arguments.rows,
            nnz: arguments.a.nnz,
            descrA: arguments.a.descr,
            csrSortedValA: arguments.a.values,
            csrSortedRowPtrA: arguments.a.row_ptr,
            csrSortedColIndA: arguments.a.col_ind,
            info: arguments.info,
            alpha: arguments.dense.alpha,
            f: arguments.dense.right,
            x: arguments.dense.solution,
            policy: arguments.policy,
            pBuffer: buffer,
        })
    }

    fn zero_pivot(&self, SolverArguments { handle, info, .. }: SolverArguments, position: Pointer) -> Call {
        hipsparseXcsrsv2_zeroPivot { handle, info, position }.into()
    }
}
