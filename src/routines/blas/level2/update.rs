//! `A += alpha * x * y'`: ger, and the updates of rank 1 and 2 of a symmetric or Hermitian A.

use super::matrix::StoredMatrix;
use crate::api::blas::level2::{
    rocblas_Xger, rocblas_Xgerc, rocblas_Xgeru, rocblas_Xher, rocblas_Xher2, rocblas_Xhpr, rocblas_Xhpr2, rocblas_Xspr,
    rocblas_Xspr2, rocblas_Xsyr, rocblas_Xsyr2,
};
use crate::api::blas::{Conjugation, Storage};
use crate::api::call::{Call, Object, Pointer};
use crate::data::options::Fill;
use crate::data::view::Structure;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Test};
use crate::reference::sums::Sums;
use crate::routines::blas::Rank;
use crate::routines::blas::operands::{MatrixArguments, Vector, VectorArguments};
use crate::routines::blas::scalar::Scalar;
use crate::routines::blas::setup::{CaptureMode, Setup};
use crate::suite::field::Field;

#[derive(Clone, Copy, PartialEq)]
enum Target {
    General,
    /// At rank 1, y is x.
    Triangle(Fill, Rank),
}

pub struct Update {
    setup: Setup,
    target: Target,
    conjugation: Conjugation,
    alpha: Scalar,
    x: Vector,
    y: Option<Vector>,
    a: StoredMatrix,
}

impl Update {
    pub fn general(fields: &mut Fields, conjugation: Conjugation) -> Box<dyn Test> {
        Self::declare(fields, Storage::Full, conjugation, Target::General)
    }

    pub fn mirrored(fields: &mut Fields, storage: Storage, conjugation: Conjugation, rank: Rank) -> Box<dyn Test> {
        let uplo = fields.choice(Field::Uplo);
        Self::declare(fields, storage, conjugation, Target::Triangle(uplo, rank))
    }

    fn declare(fields: &mut Fields, storage: Storage, conjugation: Conjugation, target: Target) -> Box<dyn Test> {
        let (ty, has_y) = (fields.ty(), !matches!(target, Target::Triangle(_, Rank::One)));
        let alpha_type = if conjugation == Conjugation::Conjugate && !has_y {
            ty.real_part()
        } else {
            ty
        };
        let structure = match target {
            Target::General => Structure::General,
            Target::Triangle(uplo, _) => conjugation.structure(uplo),
        };
        Setup::declare_with_alpha(fields, CaptureMode::Either, |fields, mut setup| {
            setup.handle.declare_member_alphas(fields);
            Self {
                setup,
                target,
                conjugation,
                alpha: Scalar::alpha(fields, &setup, alpha_type),
                x: Vector::x(fields, &setup, ty),
                y: has_y.then(|| Vector::y(fields, &setup, ty)),
                a: StoredMatrix::declare(fields, &setup, ty, storage, structure),
            }
        })
    }

    fn call(&self, handle: Object, alpha: Pointer, x: VectorArguments, y: VectorArguments, a: MatrixArguments) -> Call {
        let (n, batch_count, is_packed) = (self.a.n, self.setup.batch_count, self.a.storage == Storage::Packed);
        let (
            VectorArguments {
                data: x,
                inc: incx,
                stride: stride_x,
            },
            VectorArguments {
                data: y,
                inc: incy,
                stride: stride_y,
            },
        ) = (x, y);
        let MatrixArguments {
            data: a,
            ld: lda,
            stride: stride_a,
        } = a;
        match self.target {
            Target::General => {
                let arguments = rocblas_Xger {
                    handle,
                    m: self.a.m,
                    n,
                    alpha,
                    x,
                    incx,
                    stride_x,
                    y,
                    incy,
                    stride_y,
                    A: a,
                    lda,
                    stride_a,
                    batch_count,
                };
                match self.conjugation {
                    Conjugation::Plain if self.x.ty().is_complex() => rocblas_Xgeru(arguments),
                    Conjugation::Plain => rocblas_Xger(arguments),
                    Conjugation::Conjugate => rocblas_Xgerc(arguments),
                }
            }
            Target::Triangle(uplo, Rank::One) => {
                let full = rocblas_Xsyr {
                    handle,
                    uplo,
                    n,
                    alpha,
                    x,
                    incx,
                    stride_x,
                    A: a,
                    lda,
                    stride_a,
                    batch_count,
                };
                let packed = rocblas_Xspr {
                    handle,
                    uplo,
                    n,
                    alpha,
                    x,
                    incx,
                    stride_x,
                    AP: a,
                    stride_a,
                    batch_count,
                };
                match self.conjugation {
                    Conjugation::Plain if is_packed => rocblas_Xspr(packed),
                    Conjugation::Plain => rocblas_Xsyr(full),
                    Conjugation::Conjugate if is_packed => rocblas_Xhpr(packed),
                    Conjugation::Conjugate => rocblas_Xher(full),
                }
            }
            Target::Triangle(uplo, Rank::Two) => {
                let full = rocblas_Xsyr2 {
                    handle,
                    uplo,
                    n,
                    alpha,
                    x,
                    incx,
                    stride_x,
                    y,
                    incy,
                    stride_y,
                    A: a,
                    lda,
                    stride_a,
                    batch_count,
                };
                let packed = rocblas_Xspr2 {
                    handle,
                    uplo,
                    n,
                    alpha,
                    x,
                    incx,
                    stride_x,
                    y,
                    incy,
                    stride_y,
                    AP: a,
                    stride_a,
                    batch_count,
                };
                match self.conjugation {
                    Conjugation::Plain if is_packed => rocblas_Xspr2(packed),
                    Conjugation::Plain => rocblas_Xsyr2(full),
                    Conjugation::Conjugate if is_packed => rocblas_Xhpr2(packed),
                    Conjugation::Conjugate => rocblas_Xher2(full),
                }
            }
        }
    }
}

impl Test for Update {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let right = self.y.unwrap_or(self.x);
        if let Some(early) = self.a.early(&self.setup, [&self.x, &right]) {
            return self.setup.returns_early(device, checks, early, |session| {
                let alpha = self.alpha.unneeded(session)?;
                Ok(self.call(session.handle, alpha, self.x.null(), right.null(), self.a.matrix.null()))
            });
        }
        let content = self.alpha.multiplies(device);
        let a = self.a.matrix.members.distinct(inputs, self.a.view(), Content::Random)?;
        let x = self.a.input_beside(inputs, &self.x, self.a.m, content)?;
        let y = self
            .y
            .map(|y| self.a.input_beside(inputs, &y, self.a.n, content))
            .transpose()?;
        let outputs = self.setup.run(inputs, device, |session| {
            let (alpha, x) = (self.alpha.pass(session)?, self.x.pass(session, &x, Role::Input)?);
            let y = y.as_ref().map_or(Ok(x), |y| right.pass(session, y, Role::Input))?;
            let a = self.a.matrix.pass(session, &a, Role::Output)?;
            self.setup.compute(session, self.call(session.handle, alpha, x, y, a))?;
            session.read(a.data)
        })?;
        checks.compare_operand(&a, &outputs, |member| {
            let right = y
                .as_ref()
                .unwrap_or(&x)
                .values_at(member)
                .apply(self.conjugation.operation());
            let mut sums = Sums::product(&x.values_at(member), &right).scaled(self.alpha.of(member));
            if let Target::Triangle(_, Rank::Two) = self.target {
                sums = sums.plus_mirror_image(self.conjugation.operation());
            }
            sums.plus(Sums::of(a.values_at(member))).within(self.x.ty())
        })
    }
}
