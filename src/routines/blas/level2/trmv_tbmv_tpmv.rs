//! Tests trmv, tbmv and tpmv, which multiply a triangular matrix, in full, band or packed storage, by a vector.
//!
//! Upstream's case names for trmv and tpmv show M, although the order of the matrix is N.

use super::triangular_problem::{IN_PLACE_FIELDS, TriangularProblem, triangular_strides};
use super::{band_ld, level2, square_ld};
use crate::api::blas::Storage;
use crate::api::blas::level2::{rocblas_Xtbmv, rocblas_Xtpmv, rocblas_Xtrmv};
use crate::api::call::{Call, Object};
use crate::data::options::Batching;
use crate::harness::parameters::Fields;
use crate::harness::routine::{LogRules, Routine, TraceLayout};
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Test};
use crate::reference::formula::Formula;
use crate::routines::blas::operands::{MatrixArguments, VectorArguments};
use crate::routines::blas::triangular::Triangle;
use crate::suite::field::Field::{AType, Diag, Incx, K, Lda, M, N, StrideA, StrideX, TransA, Uplo};
use crate::suite::strides::Strides;

pub const TRMV: Routine = level2("trmv", |fields| Trmv::declare(fields, Storage::Full))
    .strides(triangular_strides)
    .leading_dimensions(square_ld)
    .named(|name| {
        name.fields(&[AType, Uplo, TransA, Diag, M, Lda]);
        name.form_fields_without_strided_count(IN_PLACE_FIELDS);
    })
    .log(LogRules {
        trace_layouts: trmv_trace_layouts,
        ..LOG_RULES
    });

pub const TBMV: Routine = level2("tbmv", |fields| Trmv::declare(fields, Storage::Band))
    .strides(tbmv_strides)
    .leading_dimensions(band_ld)
    .named(|name| {
        if name.is_bad_arg() {
            name.word("_bad_arg").omit_separator();
        }
        name.fields(&[AType, Uplo, TransA, Diag, N, K, Lda])
            .form_fields(IN_PLACE_FIELDS);
    })
    .log(LOG_RULES);

pub const TPMV: Routine = level2("tpmv", |fields| Trmv::declare(fields, Storage::Packed))
    .strides(|strides| {
        strides.product(StrideX, N, Incx).product(StrideA, N, N);
    })
    .named(|name| {
        name.fields(&[AType, Uplo, TransA, Diag, M]);
        name.form_fields_without_strided_count(IN_PLACE_FIELDS);
    })
    .log(LogRules {
        trace_layouts: tpmv_trace_layouts,
        ..LOG_RULES
    });

const LOG_RULES: LogRules = LogRules {
    had_order_in_m: true,
    ..LogRules::DEFAULT
};

fn trmv_trace_layouts(batching: Batching) -> &'static [TraceLayout] {
    match batching {
        Batching::Strided => &[TraceLayout::Exactly(
            "uplo transA diag n A lda x incx stride_a incx stride_x batch_count",
        )],
        Batching::Plain | Batching::Batched => &[],
    }
}

fn tpmv_trace_layouts(batching: Batching) -> &'static [TraceLayout] {
    match batching {
        Batching::Strided => &[TraceLayout::Exactly(
            "uplo transA diag n A x incx stride_a incx stride_x batch_count",
        )],
        Batching::Plain | Batching::Batched => &[],
    }
}

fn tbmv_strides(strides: &mut Strides) {
    let n = strides.get(N).unwrap_or(0) as f64 * strides.scale;
    if let Some(lda) = strides.get(Lda) {
        strides.suggest(StrideA, n * lda as f64);
    }
    strides.suggest(StrideX, n * strides.get(Incx).unwrap_or(0).unsigned_abs() as f64);
}

/// Computes `x = op(A) * x`, where A is triangular.
struct Trmv {
    problem: TriangularProblem,
}

impl Trmv {
    fn declare(fields: &mut Fields, storage: Storage) -> Box<dyn Test> {
        Box::new(Self {
            problem: TriangularProblem::declare(fields, storage),
        })
    }

    fn call(&self, handle: Object, a: MatrixArguments, x: VectorArguments) -> Call {
        let problem = &self.problem;
        let Triangle { uplo, diag } = problem.triangle;
        let n = problem.a.n;
        let batch_count = problem.setup.batch_count;
        match problem.a.storage {
            Storage::Full => rocblas_Xtrmv(rocblas_Xtrmv {
                handle,
                uplo,
                transA: problem.operation,
                diag,
                n,
                A: a.data,
                lda: a.ld,
                stride_a: a.stride,
                x: x.data,
                incx: x.inc,
                stride_x: x.stride,
                batch_count,
            }),
            Storage::Band => rocblas_Xtbmv(rocblas_Xtbmv {
                handle,
                uplo,
                trans: problem.operation,
                diag,
                n,
                k: problem.a.k(),
                A: a.data,
                lda: a.ld,
                stride_a: a.stride,
                x: x.data,
                incx: x.inc,
                stride_x: x.stride,
                batch_count,
            }),
            Storage::Packed => rocblas_Xtpmv(rocblas_Xtpmv {
                handle,
                uplo,
                transA: problem.operation,
                diag,
                n,
                A: a.data,
                stride_a: a.stride,
                x: x.data,
                incx: x.inc,
                stride_x: x.stride,
                batch_count,
            }),
        }
    }
}

impl Test for Trmv {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let problem = &self.problem;
        if let Some(early) = problem.early_return() {
            return problem.setup.expect_early_return(runner, checks, early, |session| {
                Ok(self.call(session.handle, problem.a.matrix.null(), problem.x.null()))
            });
        }

        let a = problem.a.generate_input(inputs, Content::Random)?;
        let x = problem.x.generate_disjoint(inputs, problem.a.n, Content::Random)?;
        let outputs = problem.compute(inputs, runner, &a, &x, |handle, a, x| self.call(handle, a, x))?;
        checks.compare_formula(&x, &outputs, |batch_index| {
            let matrix = a.at(batch_index).apply(problem.operation);
            Formula::product(matrix, x.at(batch_index)).within(problem.x.ty())
        })
    }
}
