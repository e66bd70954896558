//! `C = alpha * op(A) * B` with a triangular A, or with A on the right.

use super::sided::Sided;
use crate::api::blas::level3::rocblas_Xtrmm;
use crate::api::call::{Call, Object, Pointer};
use crate::data::options::Operation;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Test};
use crate::reference::sums::Sums;
use crate::reference::upstream::Rule;
use crate::routines::blas::operands::{Matrix, MatrixArguments};
use crate::routines::blas::scalar::Scalar;
use crate::routines::blas::setup::{CaptureMode, Setup};
use crate::routines::blas::solving::Triangle;
use crate::suite::field::Field;

pub struct Trmm {
    setup: Setup,
    sizes: Sided,
    triangle: Triangle,
    operation: Operation,
    alpha: Scalar,
    a: Matrix,
    b: Matrix,
    c: Matrix,
    /// Otherwise C is B.
    is_apart: bool,
}

impl Trmm {
    pub fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let ty = fields.ty();
        Setup::declare_with_alpha(fields, CaptureMode::Host, |fields, setup| Self {
            setup,
            sizes: Sided::declare(fields),
            triangle: Triangle::declare(fields),
            operation: fields.choice(Field::TransA),
            alpha: Scalar::alpha(fields, &setup, ty),
            a: Matrix::a(fields, &setup, ty),
            b: Matrix::b(fields, &setup, ty),
            c: Matrix::c(fields, &setup, ty),
            is_apart: fields.flag(Field::Outofplace),
        })
    }

    fn call(&self, handle: Object, alpha: Pointer, [a, b, c]: [MatrixArguments; 3]) -> Call {
        let (Sided { side, m, n }, Triangle { uplo, diag }) = (self.sizes, self.triangle);
        rocblas_Xtrmm(rocblas_Xtrmm {
            handle,
            side,
            uplo,
            transA: self.operation,
            diag,
            m,
            n,
            alpha,
            A: a.data,
            lda: a.ld,
            stride_a: a.stride,
            B: b.data,
            ldb: b.ld,
            stride_b: b.stride,
            C: c.data,
            ldc: c.ld,
            stride_c: c.stride,
            batch_count: self.setup.batch_count,
        })
    }
}

impl Test for Trmm {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let (Sided { side, m, n }, shape, square) = (self.sizes, self.sizes.shape(), self.sizes.square());
        let has_short_ld =
            self.a.is_too_short_for(square) || self.b.is_too_short_for(shape) || self.c.is_too_short_for(shape);
        if let Some(early) = self.setup.early(&[m, n], has_short_ld) {
            return self.setup.returns_early(device, checks, early, |session| {
                Ok(self.call(
                    session.handle,
                    self.alpha.unneeded(session)?,
                    [self.a.null(), self.b.null(), self.c.null()],
                ))
            });
        }
        let view = self.a.view(square).with(self.triangle.structure());
        let a = self.a.members.distinct(inputs, view, self.alpha.multiplies(device))?;
        let b = self.b.distinct(inputs, shape, self.alpha.multiplies(device))?;
        let c = self
            .is_apart
            .then(|| self.c.distinct(inputs, shape, Content::Unread))
            .transpose()?;
        let outputs = self.setup.run(inputs, device, |session| {
            let (alpha, a) = (self.alpha.pass(session)?, self.a.pass(session, &a, Role::Input)?);
            let b = self
                .b
                .pass(session, &b, if self.is_apart { Role::Input } else { Role::Output })?;
            let c = c.as_ref().map_or(Ok(b), |c| self.c.pass(session, c, Role::Output))?;
            self.setup
                .compute(session, self.call(session.handle, alpha, [a, b, c]))?;
            session.read(c.data)
        })?;
        checks.upstream = Rule::Ulps;
        checks.compare_operand(c.as_ref().unwrap_or(&b), &outputs, |member| {
            let product = Sums::sided_product(side, &a.values_at(member).apply(self.operation), &b.values_at(member));
            product.scaled(self.alpha.value).within(self.c.ty())
        })
    }
}
