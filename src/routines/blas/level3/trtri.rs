//! Tests trtri, which inverts a triangular matrix.

use super::TENSILE;
use crate::api::blas::level3::rocblas_Xtrtri;
use crate::api::call::{Call, Object};
use crate::data::options::{Operation, Side};
use crate::data::scalar::ONE;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::routine::{LogRules, Routine};
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Test};
use crate::routines::blas::operands::{Matrix, MatrixArguments, OperandSpec};
use crate::routines::blas::routine;
use crate::routines::blas::setup::{CaptureMode, Setup};
use crate::routines::blas::triangular::{RightHandSide, Triangle, TriangularEquation};
use crate::suite::field::Field::{self, AType, BatchCount, Diag, Lda, N, StrideA, Uplo};

pub const TRTRI: Routine = routine("trtri", TENSILE, Trtri::declare)
    .leading_dimensions(|ld, values| (ld == Lda).then(|| values(N)))
    .named(|name| {
        name.field(AType).concatenated(&[Uplo, Diag]);
        name.form_fields(&[N, Lda, StrideA, BatchCount]).end_without_i64();
    })
    .log(LogRules {
        redundant_keys: &[("ldinvA", "lda"), ("stride_invA", "stride_a")],
        ..LogRules::DEFAULT
    });

/// Computes `invA = A^-1`, where A is triangular.
///
/// The library may clear the other triangle of invA, or leave it as it was.
struct Trtri {
    setup: Setup,
    triangle: Triangle,
    n: i64,
    a: Matrix,
    inverse: Matrix,
}

impl Trtri {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let setup = Setup::declare(fields, CaptureMode::Host);
        let ty = fields.ty();
        let a = Matrix::a(fields, &setup, ty);
        // The inverse is laid out as A is, unless the case says otherwise.
        let mut inverse = Matrix {
            spec: OperandSpec::declare(fields, &setup, "invA", ty, Field::StrideInverse),
            ld: fields.integer(Field::LdInverse),
        };
        if inverse.spec.stride == 0 {
            inverse.spec.stride = a.spec.stride;
        }
        if inverse.ld == 0 {
            inverse.ld = a.ld;
        }
        Box::new(Self {
            setup,
            triangle: Triangle::declare(fields),
            n: fields.integer(N),
            a,
            inverse,
        })
    }

    fn call(&self, handle: Object, a: MatrixArguments, inverse: MatrixArguments) -> Call {
        let Triangle { uplo, diag } = self.triangle;
        rocblas_Xtrtri(rocblas_Xtrtri {
            handle,
            uplo,
            diag,
            n: self.n,
            A: a.data,
            lda: a.ld,
            stride_a: a.stride,
            invA: inverse.data,
            ldinvA: inverse.ld,
            stride_invA: inverse.stride,
            batch_count: self.setup.batch_count,
        })
    }
}

impl Test for Trtri {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let shape = (self.n, self.n);
        let has_short_ld = self.a.has_short_ld(shape) || self.inverse.has_short_ld(shape);
        if let Some(early) = self.setup.early_return(&[self.n], has_short_ld) {
            return self.setup.expect_early_return(runner, checks, early, |session| {
                Ok(self.call(session.handle, self.a.null(), self.inverse.null()))
            });
        }

        let inverse = self.inverse.generate_disjoint(inputs, shape, Content::Unread)?;
        let view = self.a.view(shape).with(self.triangle.structure());
        let a = self.triangle.generate_solvable(inputs, &self.a.spec, view, ONE)?;
        let outputs = self.setup.run(inputs, runner, |session| {
            let a = self.a.upload(session, &a, Role::Input)?;
            let inverse = self.inverse.upload(session, &inverse, Role::Output)?;
            self.setup.compute(session, self.call(session.handle, a, inverse))?;
            session.read(inverse.data)
        })?;
        let equation = TriangularEquation {
            side: Side::Left,
            uplo: self.triangle.uplo,
            operation: Operation::None,
            alpha: ONE,
            a: &a,
            x: &inverse,
            right: RightHandSide::Identity,
        };
        equation.compare(checks, &outputs)
    }
}
