//! Tests geam_ex, which multiplies two matrices in the min-plus or the plus-min semiring.

use super::gemm_problem::{GEMM_TYPE_FIELDS, GemmProblem};
use crate::api::blas::choices::Semiring;
use crate::api::blas::level3::rocblas_geam_ex;
use crate::api::blas::types::GEAM_TYPES;
use crate::api::call::{Call, Object, Pointer};
use crate::api::param::Choice;
use crate::data::options::Operation;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::routine::{LogRules, Routine, TraceLayout};
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Test};
use crate::reference::sums::Sums;
use crate::routines::blas::early_return::EarlyReturn;
use crate::routines::blas::operands::{Matrix, MatrixArguments};
use crate::routines::blas::scalar::Scalar;
use crate::routines::blas::setup::{CaptureMode, Setup};
use crate::routines::blas::{Typing, has_types, routine};
use crate::suite::field::Field::{GeamOp, K, Lda, Ldb, Ldc, Ldd, M, N, TransA, TransB};

pub const GEAM_EX: Routine = routine("geam_ex", "blas_ex", GeamEx::declare)
    .unbatched()
    .accepting(|record| has_types(record, &GEMM_TYPE_FIELDS, GEAM_TYPES))
    .named(|name| {
        name.word(Semiring::of_key(name.record.int(GeamOp)).map_or("", Into::into));
        name.main_type()
            .concatenated(&[TransA, TransB])
            .fields(&[M, N, K])
            .alpha()
            .field(Lda);
        name.real_beta().fields(&[Ldb, Ldc, Ldd]).end_without_i64();
    })
    .log(LogRules {
        // rocBLAS does not trace scalars that are on the device.
        trace_layouts: |_| &[TraceLayout::Without(&["alpha", "beta"])],
        ..LogRules::EX
    });

/// Computes one of two formulas, where A and B stand for `op(A)` and `op(B)`, and `l` runs from 0 to k.
///
/// - Min-plus: `D[i, j] = min(beta * C[i, j], min over l of alpha * (A[i, l] + B[l, j]))`.
/// - Plus-min: `D[i, j] = beta * C[i, j] + sum over l of min(alpha * A[i, l], alpha * B[l, j])`.
struct GeamEx {
    setup: Setup,
    semiring: Semiring,
    problem: GemmProblem,
    alpha: Scalar,
    beta: Scalar,
    d: Matrix,
}

impl GeamEx {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let [a_type, b_type, c_type, d_type, compute_type] = Typing::Ex.types(fields, GEMM_TYPE_FIELDS);
        Setup::declare_with_alpha(fields, CaptureMode::Host, |fields, setup| Self {
            setup,
            semiring: fields.choice(GeamOp),
            problem: GemmProblem::declare(fields, &setup, M, [a_type, b_type, c_type]),
            alpha: Scalar::alpha(fields, &setup, compute_type),
            beta: Scalar::beta(fields, &setup, compute_type),
            d: Matrix::d(fields, &setup, d_type),
        })
    }

    fn call(&self, handle: Object, alpha: Pointer, beta: Pointer, [a, b, c, d]: [MatrixArguments; 4]) -> Call {
        let problem = &self.problem;
        rocblas_geam_ex(rocblas_geam_ex {
            handle,
            transA: problem.trans_a,
            transB: problem.trans_b,
            m: problem.m,
            n: problem.n,
            k: problem.k,
            alpha,
            A: a.data,
            a_type: problem.a.ty(),
            lda: a.ld,
            B: b.data,
            b_type: problem.b.ty(),
            ldb: b.ld,
            beta,
            C: c.data,
            c_type: problem.c.ty(),
            ldc: c.ld,
            D: d.data,
            d_type: self.d.ty(),
            ldd: d.ld,
            compute_type: self.alpha.ty,
            geam_ex_op: self.semiring,
        })
    }
}

impl Test for GeamEx {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let problem = &self.problem;
        let is_conjugated = [problem.trans_a, problem.trans_b].contains(&Operation::ConjugateTranspose);
        let early = if is_conjugated {
            Some(EarlyReturn::InvalidValue)
        } else {
            problem.early_return(&self.setup, Some(&self.d))
        };
        if let Some(early) = early {
            return self.setup.expect_early_return(runner, checks, early, |session| {
                let alpha = self.alpha.placeholder(session)?;
                let beta = self.beta.placeholder(session)?;
                let matrices = [
                    problem.a.null(),
                    problem.b.null(),
                    problem.c.null(),
                    self.d.unique_placeholder(session)?,
                ];
                Ok(self.call(session.handle, alpha, beta, matrices))
            });
        }

        let factor_content = self.alpha.operand_content(runner);
        let a = problem.a.generate(inputs, problem.a_shape(), factor_content)?;
        let b = problem.b.generate(inputs, problem.b_shape(), factor_content)?;
        let c = problem
            .c
            .generate(inputs, problem.c_shape(), self.beta.operand_content(runner))?;
        let d = self.d.generate_disjoint(inputs, problem.c_shape(), Content::Unread)?;
        let outputs = self.setup.run(inputs, runner, |session| {
            let alpha = self.alpha.upload(session)?;
            let beta = self.beta.upload(session)?;
            let a = problem.a.upload(session, &a, Role::Input)?;
            let b = problem.b.upload(session, &b, Role::Input)?;
            let c = problem.c.upload(session, &c, Role::Input)?;
            let d = self.d.upload(session, &d, Role::Output)?;
            self.setup
                .compute(session, self.call(session.handle, alpha, beta, [a, b, c, d]))?;
            session.read(d.data)
        })?;

        checks.compare_operand(&d, &outputs, |batch_index| {
            let (a, b) = problem.factors(&a, &b, batch_index);
            let alpha = self.alpha.value;
            let a = Sums::of(a.to_dense()).scaled(alpha);
            let b = Sums::of(b.to_dense()).scaled(alpha);
            let c = Sums::of(c.at(batch_index).to_dense()).scaled(self.beta.value);
            let result = match self.semiring {
                Semiring::MinPlus => c.min_plus(&a, &b),
                Semiring::PlusMin => c.plus_min(&a, &b),
            };
            result.within(self.d.ty())
        })
    }
}
