//! `C = alpha * A * B + beta * C` with a symmetric or Hermitian A, or with A on the right.

use super::sided::Sided;
use crate::api::blas::Conjugation;
use crate::api::blas::level3::{rocblas_Xhemm, rocblas_Xsymm};
use crate::api::call::{Call, Object, Pointer};
use crate::data::options::Fill;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Test};
use crate::reference::sums::Sums;
use crate::routines::blas::operands::{Matrix, MatrixArguments};
use crate::routines::blas::scalar::Scalar;
use crate::routines::blas::setup::{CaptureMode, Setup};
use crate::suite::field::Field;

pub struct Symm {
    setup: Setup,
    conjugation: Conjugation,
    sizes: Sided,
    uplo: Fill,
    alpha: Scalar,
    a: Matrix,
    b: Matrix,
    beta: Scalar,
    c: Matrix,
}

impl Symm {
    pub fn declare(fields: &mut Fields, conjugation: Conjugation) -> Box<dyn Test> {
        let ty = fields.ty();
        Setup::declare_with_alpha(fields, CaptureMode::Host, |fields, setup| Self {
            setup,
            conjugation,
            sizes: Sided::declare(fields),
            uplo: fields.choice(Field::Uplo),
            alpha: Scalar::alpha(fields, &setup, ty),
            a: Matrix::a(fields, &setup, ty),
            b: Matrix::b(fields, &setup, ty),
            beta: Scalar::beta(fields, &setup, ty),
            c: Matrix::c(fields, &setup, ty),
        })
    }

    fn call(&self, handle: Object, alpha: Pointer, beta: Pointer, [a, b, c]: [MatrixArguments; 3]) -> Call {
        let Sided { side, m, n } = self.sizes;
        let arguments = rocblas_Xsymm {
            handle,
            side,
            uplo: self.uplo,
            m,
            n,
            alpha,
            A: a.data,
            lda: a.ld,
            stride_a: a.stride,
            B: b.data,
            ldb: b.ld,
            stride_b: b.stride,
            beta,
            C: c.data,
            ldc: c.ld,
            stride_c: c.stride,
            batch_count: self.setup.batch_count,
        };
        match self.conjugation {
            Conjugation::Plain => rocblas_Xsymm(arguments),
            Conjugation::Conjugate => rocblas_Xhemm(arguments),
        }
    }
}

impl Test for Symm {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let (Sided { side, m, n }, shape, square) = (self.sizes, self.sizes.shape(), self.sizes.square());
        let has_short_ld =
            self.a.is_too_short_for(square) || self.b.is_too_short_for(shape) || self.c.is_too_short_for(shape);
        if let Some(early) = self.setup.early(&[m, n], has_short_ld) {
            return self.setup.returns_early(device, checks, early, |session| {
                let (alpha, beta) = (self.alpha.unneeded(session)?, self.beta.unneeded(session)?);
                Ok(self.call(
                    session.handle,
                    alpha,
                    beta,
                    [self.a.null(), self.b.null(), self.c.null()],
                ))
            });
        }
        let view = self.a.view(square).with(self.conjugation.structure(self.uplo));
        let a = self.a.members.distinct(inputs, view, self.alpha.multiplies(device))?;
        let b = self.b.distinct(inputs, shape, self.alpha.multiplies(device))?;
        let c = self.c.distinct(inputs, shape, Content::unless_zero(self.beta.value))?;
        let outputs = self.setup.run(inputs, device, |session| {
            let (alpha, beta) = (self.alpha.pass(session)?, self.beta.pass(session)?);
            let (a, b) = (
                self.a.pass(session, &a, Role::Input)?,
                self.b.pass(session, &b, Role::Input)?,
            );
            let c = self.c.pass(session, &c, Role::Output)?;
            self.setup
                .compute(session, self.call(session.handle, alpha, beta, [a, b, c]))?;
            session.read(c.data)
        })?;
        checks.compare_operand(&c, &outputs, |member| {
            let product = Sums::sided_product(side, &a.values_at(member), &b.values_at(member));
            product
                .update(self.alpha.value, self.beta.value, c.values_at(member))
                .within(self.c.ty())
        })
    }
}
