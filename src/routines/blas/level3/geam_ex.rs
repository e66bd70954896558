//! `D = min(alpha * (A + B), beta * C)` over k, or `D = beta * C` plus the sum of `min(alpha * A, alpha * B)`.

use super::product::{Product, TYPES};
use crate::api::blas::choices::Semiring;
use crate::api::blas::level3::rocblas_geam_ex;
use crate::api::call::{Call, Object, Pointer};
use crate::data::options::Operation;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Test};
use crate::reference::sums::Sums;
use crate::routines::blas::Typing;
use crate::routines::blas::early::Early;
use crate::routines::blas::operands::{Matrix, MatrixArguments};
use crate::routines::blas::scalar::Scalar;
use crate::routines::blas::setup::{CaptureMode, Setup};
use crate::suite::field::Field;

pub struct GeamEx {
    setup: Setup,
    semiring: Semiring,
    product: Product,
    alpha: Scalar,
    beta: Scalar,
    d: Matrix,
}

impl GeamEx {
    pub fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let [a_type, b_type, c_type, d_type, compute_type] = Typing::Ex.types(fields, TYPES);
        Setup::declare_with_alpha(fields, CaptureMode::Host, |fields, setup| Self {
            setup,
            semiring: fields.choice(Field::GeamOp),
            product: Product::declare(fields, &setup, Field::M, [a_type, b_type, c_type]),
            alpha: Scalar::alpha(fields, &setup, compute_type),
            beta: Scalar::beta(fields, &setup, compute_type),
            d: Matrix::d(fields, &setup, d_type),
        })
    }

    fn call(&self, handle: Object, alpha: Pointer, beta: Pointer, [a, b, c, d]: [MatrixArguments; 4]) -> Call {
        let product = &self.product;
        rocblas_geam_ex(rocblas_geam_ex {
            handle,
            transA: product.trans_a,
            transB: product.trans_b,
            m: product.m,
            n: product.n,
            k: product.k,
            alpha,
            A: a.data,
            a_type: product.a.ty(),
            lda: a.ld,
            B: b.data,
            b_type: product.b.ty(),
            ldb: b.ld,
            beta,
            C: c.data,
            c_type: product.c.ty(),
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
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let product = &self.product;
        let is_conjugated = [product.trans_a, product.trans_b].contains(&Operation::ConjugateTranspose);
        if let Some(early) = is_conjugated
            .then_some(Early::InvalidValue)
            .or(product.early(&self.setup, Some(&self.d)))
        {
            return self.setup.returns_early(device, checks, early, |session| {
                let (alpha, beta) = (self.alpha.unneeded(session)?, self.beta.unneeded(session)?);
                let matrices = [
                    product.a.null(),
                    product.b.null(),
                    product.c.null(),
                    self.d.unlike_any_other(session)?,
                ];
                Ok(self.call(session.handle, alpha, beta, matrices))
            });
        }
        let a = product
            .a
            .shared(inputs, product.a_shape(), self.alpha.multiplies(device))?;
        let b = product
            .b
            .shared(inputs, product.b_shape(), self.alpha.multiplies(device))?;
        let c = product
            .c
            .shared(inputs, product.c_shape(), self.beta.multiplies(device))?;
        let d = self.d.distinct(inputs, product.c_shape(), Content::Unread)?;
        let outputs = self.setup.run(inputs, device, |session| {
            let (alpha, beta) = (self.alpha.pass(session)?, self.beta.pass(session)?);
            let (a, b) = (
                product.a.pass(session, &a, Role::Input)?,
                product.b.pass(session, &b, Role::Input)?,
            );
            let (c, d) = (
                product.c.pass(session, &c, Role::Input)?,
                self.d.pass(session, &d, Role::Output)?,
            );
            self.setup
                .compute(session, self.call(session.handle, alpha, beta, [a, b, c, d]))?;
            session.read(d.data)
        })?;
        checks.compare_operand(&d, &outputs, |member| {
            let ((a, b), alpha) = (product.factors(&a, &b, member), self.alpha.value);
            let (a, b) = (Sums::of(a).scaled(alpha), Sums::of(b).scaled(alpha));
            let c = Sums::of(c.values_at(member)).scaled(self.beta.value);
            match self.semiring {
                Semiring::MinPlus => c.min_plus(&a, &b),
                Semiring::PlusMin => c.plus_min(&a, &b),
            }
            .within(self.d.ty())
        })
    }
}
