//! The calls of `hipsparseXcsrsm2_solve`, with its workspace query, analysis and zero-pivot query.
//!
//! `common/triangular_solve.rs` has the test.

use crate::api::call::{Algorithm, Call, Created, Pointer};
use crate::api::sparse::level3::{
    hipsparseCreateCsrsm2Info, hipsparseXcsrsm2_analysis, hipsparseXcsrsm2_bufferSizeExt, hipsparseXcsrsm2_solve,
    hipsparseXcsrsm2_zeroPivot,
};
use crate::harness::Homogeneity;
use crate::harness::parameters::Fields;
use crate::routines::Routine;
use crate::routines::sparse::common::csr_matrix::BlockFormat;
use crate::routines::sparse::common::triangular_solve::{
    Operands, RightHandSides, Solve, SolverArguments, SolverCalls,
};
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field::{self, Alpha, Alphai, BaseA, DiagType, FillMode, TransA, TransB};

pub const CSRSM2: Routine = routine("csrsm2", "level3", |fields| Box::new(Solve::declare(fields, &Csrsm2)))
    .named(|name| {
        typed(name, &[Field::M, Field::N, Alpha, Alphai]);
        name.fields(&[TransA, TransB, DiagType, FillMode, Field::SolvePolicy, BaseA]);
    })
    .scalable(Homogeneity::Invariant);

/// The solver of `op(A) * op(X) = alpha * op(B)` for a triangular matrix A in CSR. X overwrites B.
pub struct Csrsm2;

impl SolverCalls for Csrsm2 {
    fn declare_format(&self, _: &mut Fields) -> BlockFormat {
        BlockFormat::CSR
    }

    fn declare_operands(&self, fields: &mut Fields) -> Operands {
        Operands::InPlace(RightHandSides::declare(fields))
    }

    fn create_info(&self) -> Call {
        hipsparseCreateCsrsm2Info { info: Created }.into()
    }

    fn buffer_size(&self, arguments: SolverArguments, size: Pointer) -> Call {
        Call::from(hipsparseXcsrsm2_bufferSizeExt {
            handle: arguments.handle,
            algo: Algorithm(0),
            transA: arguments.trans_a,
            transB: arguments.dense.trans_b,
            m: arguments.rows,
            nrhs: arguments.dense.nrhs,
            nnz: arguments.a.nnz,
            alpha: arguments.dense.alpha,
            descrA: arguments.a.descr,
            csrSortedValA: arguments.a.values,
            csrSortedRowPtrA: arguments.a.row_ptr,
            csrSortedColIndA: arguments.a.col_ind,
            B: arguments.dense.solution,
            ldb: arguments.dense.ldb,
            info: arguments.info,
            policy: arguments.policy,
            pBufferSizeInBytes: size,
        })
    }

    fn analysis(&self, arguments: SolverArguments, buffer: Pointer) -> Call {
        hipsparseXcsrsm2_analysis(solve_call(arguments, buffer))
    }

    fn solve(&self, arguments: SolverArguments, buffer: Pointer) -> Call {
        solve_call(arguments, buffer).into()
    }

    fn zero_pivot(&self, SolverArguments { handle, info, .. }: SolverArguments, position: Pointer) -> Call {
        hipsparseXcsrsm2_zeroPivot { handle, info, position }.into()
    }
}

fn solve_call(arguments: SolverArguments, buffer: Pointer) -> hipsparseXcsrsm2_solve {
    hipsparseXcsrsm2_solve {
        handle: arguments.handle,
        algo: Algorithm(0),
        transA: arguments.trans_a,
        transB: arguments.dense.trans_b,
        m: arguments.rows,
        nrhs: arguments.dense.nrhs,
        nnz: arguments.a.nnz,
        alpha: arguments.dense.alpha,
        descrA: arguments.a.descr,
        csrSortedValA: arguments.a.values,
        csrSortedRowPtrA: arguments.a.row_ptr,
        csrSortedColIndA: arguments.a.col_ind,
        B: arguments.dense.solution,
        ldb: arguments.dense.ldb,
        info: arguments.info,
        policy: arguments.policy,
        pBuffer: buffer,
    }
}
