//! Tests numerics checking: with `ROCBLAS_CHECK_NUMERICS=4`, a call fails if an operand holds an abnormal value.
//!
//! Upstream calls the library's C++ checkers. These tests reach the same checkers through dot_ex, gemm_ex and symv.

use crate::api::blas::level1::rocblas_dot_ex;
use crate::api::blas::level2::rocblas_Xsymv;
use crate::api::blas::level3::rocblas_gemm_ex;
use crate::api::blas::types::GEMM_TYPES;
use crate::api::blas::variables::CHECK_NUMERICS;
use crate::api::call::{Algorithm, Call, Pointer};
use crate::api::function::Width;
use crate::api::status::Status;
use crate::data::options::{Batching, Fill, Operation, PointerMode};
use crate::data::scalar::{DataType, ONE, Value, ZERO, real};
use crate::data::view::{Structure, View};
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::routine::{Declare, Routine};
use crate::harness::{Batch, CaseResult, Checks, Content, Environment, Inputs, Operand, Runner, Session, Test};
use crate::routines::blas::{has_types, routine};
use crate::suite::field::Field::{AType, BType, BatchCount, CType, ComputeType, DType, Incx, Lda, M, N, TransA, Uplo};

pub const CHECK_NUMERICS_VECTOR: Routine = numerics_routine("check_numerics_vector", VectorCheck::declare)
    .unbatched()
    .named(|name| {
        name.fields(&[AType, N, Incx, BatchCount]);
    });

pub const CHECK_NUMERICS_MATRIX: Routine = numerics_routine("check_numerics_matrix", MatrixCheck::declare)
    .forms(&[Batching::Plain, Batching::Batched])
    .named(|name| {
        name.fields(&[AType, Uplo, TransA, M, N, BatchCount]);
    });

const fn numerics_routine(name: &'static str, declare: Declare) -> Routine {
    routine(name, "auxiliary", declare)
        .accepting(|record| {
            has_types(record, &[AType, BType, CType, DType, ComputeType], GEMM_TYPES)
                && !record.has_type(AType, &[DataType::I8])
        })
        .unexplored()
        .environment(|_| Environment::with_variables(&[(CHECK_NUMERICS, "4")]))
}

/// Returns each value to try in an operand of `ty`, with the status that it must cause.
fn probes(ty: DataType) -> Vec<(Value, Status)> {
    let mut probes = vec![(ZERO, Status::Success), (real(ty.smallest_normal()), Status::Success)];
    for abnormal in [f64::NAN, f64::NEG_INFINITY, ty.smallest_normal() / 2.0] {
        probes.push((real(abnormal), Status::CheckNumericsFail));
        if ty.is_complex() {
            probes.push((Value::new(1.0, abnormal), Status::CheckNumericsFail));
        }
    }
    probes
}

/// Puts each probe at `position` in the last matrix of `operand`, and checks the status of the call that `call` builds.
fn try_probes(
    runner: &mut Runner,
    operand: &mut Operand,
    position: (usize, usize),
    call: impl Fn(&mut Session, Pointer) -> CaseResult<Call> + Sync,
) -> CaseResult {
    for (value, status) in probes(operand.array.ty) {
        operand.set(operand.count - 1, position, value);
        runner
            .run_in(&[PointerMode::Host], |session| {
                let data = operand.upload(session, Role::Input)?;
                let call = call(session, data)?;
                session.expect(call, status)
            })
            .map_err(|error| error.with_suffix(&format!("\nwith {value:e} in `{}`", operand.name)))?;
    }
    Ok(())
}

/// Generates `count` matrices, in the form that the runner's calls have.
fn generate(
    inputs: &mut Inputs,
    runner: &Runner,
    name: &'static str,
    ty: DataType,
    view: View,
    count: usize,
    content: Content,
) -> CaseResult<Operand> {
    let batch = Batch {
        batching: runner.execution.variant.batching,
        count,
        stride: 0,
    };
    Operand::batch(inputs, name, ty, view, content, batch)
}

/// Checks a vector, and then a batch of vectors.
struct VectorCheck {
    ty: DataType,
    n: i64,
    inc: i64,
    batch_count: i64,
}

impl VectorCheck {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        Box::new(Self {
            ty: fields.ty(),
            n: fields.integer(N),
            inc: fields.integer(Incx),
            batch_count: fields.integer(BatchCount),
        })
    }

    /// Returns the product of `x` with itself.
    fn call(&self, session: &mut Session, x: Pointer, batch_count: i64) -> CaseResult<Call> {
        let result_bytes = batch_count.max(1) as usize * self.ty.size();
        let call = rocblas_dot_ex {
            handle: session.handle,
            n: self.n,
            x,
            x_type: self.ty,
            incx: self.inc,
            stride_x: 0,
            y: x,
            y_type: self.ty,
            incy: self.inc,
            stride_y: 0,
            batch_count,
            result: session.host_scratch("result", result_bytes)?,
            result_type: self.ty,
            execution_type: if self.ty == DataType::BF16 {
                DataType::F32
            } else {
                self.ty
            },
        };
        Ok(call.into())
    }
}

impl Test for VectorCheck {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        if [self.n, self.inc].iter().any(|&size| i32::try_from(size).is_err()) {
            runner.execution.variant.width = Width::Bits64;
        }
        for (batching, count) in [(Batching::Plain, 1), (Batching::Batched, self.batch_count)] {
            runner.execution.variant.batching = batching;
            if self.n <= 0 || count <= 0 {
                runner.run_in(&[PointerMode::Host], |session| {
                    let call = self.call(session, Pointer::NULL, count)?;
                    session.call(call)
                })?;
                continue;
            }
            let view = View::vector(self.n as usize, self.inc);
            let mut x = generate(inputs, runner, "x", self.ty, view, count as usize, Content::Random)?;
            try_probes(runner, &mut x, (view.rows - 1, 0), |session, x| {
                self.call(session, x, count)
            })?;
        }
        checks.nothing_to_compare()
    }
}

/// Checks a general matrix, and then the stored triangle of a symmetric one.
///
/// Each is multiplied by a vector of zeros, so that the result is 0 whenever the matrix is finite.
struct MatrixCheck {
    ty: DataType,
    result_type: DataType,
    compute_type: DataType,
    operation: Operation,
    uplo: Fill,
    m: usize,
    n: usize,
    lda: usize,
    count: usize,
}

impl MatrixCheck {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let m = fields.positive(M);
        let is_batched = fields.context.batching != Batching::Plain;
        Box::new(Self {
            ty: fields.ty(),
            result_type: fields.data_type(CType),
            compute_type: fields.data_type(ComputeType),
            operation: fields.choice(TransA),
            uplo: fields.choice(Uplo),
            m,
            n: fields.positive(N),
            lda: fields.size(Lda).max(m),
            count: if is_batched { fields.positive(BatchCount) } else { 1 },
        })
    }

    /// Generates a vector of zeros for each matrix of the batch.
    fn zeros(
        &self,
        inputs: &mut Inputs,
        runner: &Runner,
        name: &'static str,
        ty: DataType,
        len: usize,
    ) -> CaseResult<Operand> {
        let content = Content::FromFn(&|_, _, _| ZERO);
        generate(inputs, runner, name, ty, View::vector(len, 1), self.count, content)
    }

    fn check_general(&self, inputs: &mut Inputs, runner: &mut Runner) -> CaseResult {
        let (rows, cols) = self.operation.shape(self.m, self.n);
        let view = View::matrix(self.m, self.n, self.lda);
        let mut a = generate(inputs, runner, "A", self.ty, view, self.count, Content::Random)?;
        let b = self.zeros(inputs, runner, "B", self.ty, cols)?;
        let c = self.zeros(inputs, runner, "C", self.result_type, rows)?;
        try_probes(runner, &mut a, (self.m - 1, self.n - 1), |session, a| {
            let c = c.upload(session, Role::Workspace)?;
            let call = rocblas_gemm_ex {
                handle: session.handle,
                transA: self.operation,
                transB: Operation::None,
                m: rows as i64,
                n: 1,
                k: cols as i64,
                alpha: session.scalar("alpha", self.compute_type, ONE)?,
                a,
                a_type: self.ty,
                lda: self.lda as i64,
                stride_a: 0,
                b: b.upload(session, Role::Input)?,
                b_type: self.ty,
                ldb: cols as i64,
                stride_b: 0,
                beta: session.scalar("beta", self.compute_type, ONE)?,
                c,
                c_type: self.result_type,
                ldc: rows as i64,
                stride_c: 0,
                d: c,
                d_type: self.result_type,
                ldd: rows as i64,
                stride_d: 0,
                batch_count: self.count as i64,
                compute_type: self.compute_type,
                algo: Algorithm(0),
                solution_index: 0,
                flags: 0,
            };
            Ok(call.into())
        })
    }

    fn check_symmetric(&self, inputs: &mut Inputs, runner: &mut Runner) -> CaseResult {
        let n = self.n;
        let lda = self.lda.max(n);
        let view = View::matrix(n, n, lda).with(Structure::Symmetric(self.uplo));
        let mut a = generate(inputs, runner, "A", self.ty, view, self.count, Content::Random)?;
        let x = self.zeros(inputs, runner, "x", self.ty, n)?;
        let y = self.zeros(inputs, runner, "y", self.ty, n)?;
        let corner = if self.uplo == Fill::Lower {
            (n - 1, 0)
        } else {
            (0, n - 1)
        };
        try_probes(runner, &mut a, corner, |session, a| {
            let call = rocblas_Xsymv {
                handle: session.handle,
                uplo: self.uplo,
                n: n as i64,
                alpha: session.scalar("alpha", self.ty, ONE)?,
                A: a,
                lda: lda as i64,
                stride_a: 0,
                x: x.upload(session, Role::Input)?,
                incx: 1,
                stride_x: 0,
                beta: session.scalar("beta", self.ty, ONE)?,
                y: y.upload(session, Role::Workspace)?,
                incy: 1,
                stride_y: 0,
                batch_count: self.count as i64,
            };
            Ok(call.into())
        })
    }
}

impl Test for MatrixCheck {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        self.check_general(inputs, runner)?;
        if DataType::FLOATS.contains(&self.ty) {
            self.check_symmetric(inputs, runner)?;
        }
        checks.nothing_to_compare()
    }
}
