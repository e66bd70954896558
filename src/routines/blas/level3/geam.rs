//! `C = alpha * op(A) + beta * op(B)`, and then in place of each term that is laid out as C is.

use crate::api::blas::level3::rocblas_Xgeam;
use crate::api::call::{Call, Object, Pointer};
use crate::data::options::Operation;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Test};
use crate::reference::sums::Sums;
use crate::routines::blas::operands::{Matrix, MatrixArguments};
use crate::routines::blas::scalar::Scalar;
use crate::routines::blas::setup::{CaptureMode, Setup};
use crate::suite::field::Field;

/// Where the sum is written.
#[derive(Clone, Copy, PartialEq)]
enum Target {
    C,
    A,
    B,
}

pub struct Geam {
    setup: Setup,
    trans_a: Operation,
    trans_b: Operation,
    m: i64,
    n: i64,
    alpha: Scalar,
    a: Matrix,
    beta: Scalar,
    b: Matrix,
    c: Matrix,
}

impl Geam {
    pub fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let ty = fields.ty();
        Setup::declare_with_alpha(fields, CaptureMode::Host, |fields, setup| Self {
            setup,
            trans_a: fields.choice(Field::TransA),
            trans_b: fields.choice(Field::TransB),
            m: fields.integer(Field::M),
            n: fields.integer(Field::N),
            alpha: Scalar::alpha(fields, &setup, ty),
            a: Matrix::a(fields, &setup, ty),
            beta: Scalar::beta(fields, &setup, ty),
            b: Matrix::b(fields, &setup, ty),
            c: Matrix::c(fields, &setup, ty),
        })
    }

    fn call(&self, handle: Object, alpha: Pointer, beta: Pointer, [a, b, c]: [MatrixArguments; 3]) -> Call {
        rocblas_Xgeam(rocblas_Xgeam {
            handle,
            transA: self.trans_a,
            transB: self.trans_b,
            m: self.m,
            n: self.n,
            alpha,
            A: a.data,
            lda: a.ld,
            stride_a: a.stride,
            beta,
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

impl Test for Geam {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let Self {
            trans_a, trans_b, m, n, ..
        } = *self;
        let (a_shape, b_shape) = (trans_a.shape(m, n), trans_b.shape(m, n));
        let has_short_ld =
            self.a.is_too_short_for(a_shape) || self.b.is_too_short_for(b_shape) || self.c.is_too_short_for((m, n));
        if let Some(early) = self.setup.early(&[m, n], has_short_ld) {
            return self.setup.returns_early(device, checks, early, |session| {
                let (alpha, beta) = (self.alpha.unneeded(session)?, self.beta.unneeded(session)?);
                Ok(self.call(
                    session.handle,
                    alpha,
                    beta,
                    [self.a.null(), self.b.null(), self.c.unlike_any_other(session)?],
                ))
            });
        }
        let a = self.a.distinct(inputs, a_shape, self.alpha.multiplies(device))?;
        let b = self
            .b
            .distinct(inputs, b_shape, Content::unless_zero(self.beta.value))?;
        let c = self.c.distinct(inputs, (m, n), Content::Unread)?;
        let targets = [
            (Target::C, &c, Operation::None, self.c.ld),
            (Target::A, &a, trans_a, self.a.ld),
            (Target::B, &b, trans_b, self.b.ld),
        ];
        for (target, result, operation, ld) in targets {
            if operation != Operation::None || ld != self.c.ld {
                continue;
            }
            let role = |own| if target == own { Role::Output } else { Role::Input };
            let outputs = self.setup.run(inputs, device, |session| {
                let (alpha, beta) = (self.alpha.pass(session)?, self.beta.pass(session)?);
                let (a, b) = (
                    self.a.pass(session, &a, role(Target::A))?,
                    self.b.pass(session, &b, role(Target::B))?,
                );
                let c = match target {
                    Target::C => self.c.pass(session, &c, Role::Output)?,
                    Target::A => a,
                    Target::B => b,
                };
                self.setup
                    .compute(session, self.call(session.handle, alpha, beta, [a, b, c]))?;
                session.read(c.data)
            })?;
            checks.compare_operand(result, &outputs, |member| {
                let (a, b) = (a.values_at(member).apply(trans_a), b.values_at(member).apply(trans_b));
                Sums::of(a)
                    .update(self.alpha.value, self.beta.value, b)
                    .within(self.c.ty())
            })?;
        }
        Ok(())
    }
}
