//! Tests trsv, tbsv and tpsv, which solve a triangular system, in full, band or packed storage, for one vector.

use super::triangular_problem::{IN_PLACE_FIELDS, TriangularProblem, triangular_strides};
use super::{band_ld, level2, packed_strides, square_ld};
use crate::api::blas::Storage;
use crate::api::blas::level2::{rocblas_Xtbsv, rocblas_Xtpsv, rocblas_Xtrmv, rocblas_Xtrsv};
use crate::api::call::{Call, Object};
use crate::data::options::Side;
use crate::data::scalar::ONE;
use crate::harness::parameters::Fields;
use crate::harness::routine::{LogRules, Routine};
use crate::harness::{CaseResult, Checks, Content, Homogeneity, Inputs, Runner, Test};
use crate::routines::blas::operands::{MatrixArguments, VectorArguments};
use crate::routines::blas::routine;
use crate::routines::blas::triangular::{RightHandSide, Triangle, TriangularEquation};
use crate::suite::field::Field::{AType, Diag, K, Lda, M, N, TransA, Uplo};

pub const TRSV: Routine = routine("trsv", "blas2_tensile", |fields| Trsv::declare(fields, Storage::Full))
    .strides(triangular_strides)
    .leading_dimensions(square_ld)
    .named(|name| {
        // Upstream's name shows M, although the order of the matrix is N.
        name.field(AType).concatenated(&[Uplo, TransA, Diag]);
        name.fields(&[M, Lda]).form_fields(IN_PLACE_FIELDS);
    })
    .log(LogRules {
        had_order_in_m: true,
        ..LogRules::DEFAULT
    })
    .scalable(Homogeneity::Invariant);

pub const TBSV: Routine = level2("tbsv", |fields| Trsv::declare(fields, Storage::Band))
    .strides(triangular_strides)
    .leading_dimensions(band_ld)
    .named(|name| {
        name.main_type().unmute().concatenated(&[Uplo, TransA, Diag]);
        name.fields(&[N, K, Lda]).form_fields(IN_PLACE_FIELDS);
    })
    .scalable(Homogeneity::Invariant);

pub const TPSV: Routine = level2("tpsv", |fields| Trsv::declare(fields, Storage::Packed))
    .strides(packed_strides)
    .named(|name| {
        name.main_type().unmute().concatenated(&[Uplo, TransA, Diag]);
        name.field(N).form_fields(IN_PLACE_FIELDS);
    })
    .scalable(Homogeneity::Invariant);

/// Solves `op(A) * x = b`, where A is triangular, and overwrites b with x.
struct Trsv {
    problem: TriangularProblem,
}

impl Trsv {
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
            // trsv has the same parameters as trmv.
            Storage::Full => rocblas_Xtrsv(rocblas_Xtrmv {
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
            Storage::Band => rocblas_Xtbsv(rocblas_Xtbsv {
                handle,
                uplo,
                transA: problem.operation,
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
            Storage::Packed => rocblas_Xtpsv(rocblas_Xtpsv {
                handle,
                uplo,
                transA: problem.operation,
                diag,
                n,
                AP: a.data,
                stride_a: a.stride,
                x: x.data,
                incx: x.inc,
                stride_x: x.stride,
                batch_count,
            }),
        }
    }
}

impl Test for Trsv {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let problem = &self.problem;
        if let Some(early) = problem.early_return() {
            return problem.setup.expect_early_return(runner, checks, early, |session| {
                Ok(self.call(session.handle, problem.a.matrix.null(), problem.x.null()))
            });
        }

        let b = problem.x.generate_disjoint(inputs, problem.a.n, Content::Random)?;
        let a = problem
            .triangle
            .generate_solvable(inputs, &problem.a.matrix.spec, problem.a.view(), ONE)?;
        let outputs = problem.compute(inputs, runner, &a, &b, |handle, a, x| self.call(handle, a, x))?;
        let equation = TriangularEquation {
            side: Side::Left,
            uplo: problem.triangle.uplo,
            operation: problem.operation,
            alpha: ONE,
            a: &a,
            x: &b,
            right: RightHandSide::OldContents,
        };
        equation.compare(checks, &outputs)
    }
}
