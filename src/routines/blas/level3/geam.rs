//! Tests geam, which adds two scaled matrices.

use super::OUTPUT_FIELDS;
use crate::api::blas::level3::rocblas_Xgeam;
use crate::api::call::{Call, Object, Pointer};
use crate::data::options::Operation;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::routine::Routine;
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Test};
use crate::reference::formula::Formula;
use crate::routines::blas::operands::{Matrix, MatrixArguments};
use crate::routines::blas::routine;
use crate::routines::blas::scalar::Scalar;
use crate::routines::blas::setup::{CaptureMode, Setup};
use crate::routines::leading_dimensions::stored_rows;
use crate::suite::field::Field::{Lda, Ldb, Ldc, M, N, StrideA, StrideB, StrideC, TransA, TransB};

pub const GEAM: Routine = routine("geam", "blas3", Geam::declare)
    .strides(|strides| {
        let [a_cols, b_cols] = [TransA, TransB].map(|field| {
            if strides.letter(field).eq_ignore_ascii_case(&'N') {
                N
            } else {
                M
            }
        });
        strides
            .product(StrideA, a_cols, Lda)
            .product(StrideB, b_cols, Ldb)
            .product(StrideC, N, Ldc);
    })
    .leading_dimensions(|ld, values| match ld {
        Lda => Some(stored_rows(values, TransA, M, N)),
        Ldb => Some(stored_rows(values, TransB, M, N)),
        _ => None,
    })
    .named(|name| {
        name.main_type().concatenated(&[TransA, TransB]).fields(&[M, N]);
        name.alpha().form_fields(&[Lda, StrideA]);
        name.beta().form_fields(&[Ldb, StrideB]).form_fields(OUTPUT_FIELDS);
    });

/// The matrix to which the sum is written.
#[derive(Clone, Copy, PartialEq)]
enum Destination {
    C,
    A,
    B,
}

/// Computes `C = alpha * op(A) + beta * op(B)`.
///
/// A case then repeats the call in place, with the result in A and in B, if that matrix is laid out as C is.
struct Geam {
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
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let ty = fields.ty();
        Setup::declare_with_alpha(fields, CaptureMode::Host, |fields, setup| Self {
            setup,
            trans_a: fields.choice(TransA),
            trans_b: fields.choice(TransB),
            m: fields.integer(M),
            n: fields.integer(N),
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
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let Self {
            trans_a, trans_b, m, n, ..
        } = *self;
        let a_shape = trans_a.shape(m, n);
        let b_shape = trans_b.shape(m, n);
        let has_short_ld = self.a.has_short_ld(a_shape) || self.b.has_short_ld(b_shape) || self.c.has_short_ld((m, n));
        if let Some(early) = self.setup.early_return(&[m, n], has_short_ld) {
            return self.setup.expect_early_return(runner, checks, early, |session| {
                let alpha = self.alpha.placeholder(session)?;
                let beta = self.beta.placeholder(session)?;
                let matrices = [self.a.null(), self.b.null(), self.c.unique_placeholder(session)?];
                Ok(self.call(session.handle, alpha, beta, matrices))
            });
        }

        let a = self
            .a
            .generate_disjoint(inputs, a_shape, self.alpha.operand_content(runner))?;
        let b = self
            .b
            .generate_disjoint(inputs, b_shape, Content::unless_zero(self.beta.value))?;
        let c = self.c.generate_disjoint(inputs, (m, n), Content::Unread)?;
        let destinations = [
            (Destination::C, &c, Operation::None, self.c.ld),
            (Destination::A, &a, trans_a, self.a.ld),
            (Destination::B, &b, trans_b, self.b.ld),
        ];
        for (destination, result, operation, ld) in destinations {
            if operation != Operation::None || ld != self.c.ld {
                continue;
            }
            let role = |matrix| {
                if matrix == destination {
                    Role::Output
                } else {
                    Role::Input
                }
            };
            let outputs = self.setup.run(inputs, runner, |session| {
                let alpha = self.alpha.upload(session)?;
                let beta = self.beta.upload(session)?;
                let a = self.a.upload(session, &a, role(Destination::A))?;
                let b = self.b.upload(session, &b, role(Destination::B))?;
                let c = match destination {
                    Destination::C => self.c.upload(session, &c, Role::Output)?,
                    Destination::A => a,
                    Destination::B => b,
                };
                self.setup
                    .compute(session, self.call(session.handle, alpha, beta, [a, b, c]))?;
                session.read(c.data)
            })?;
            checks.compare_formula(result, &outputs, |batch_index| {
                let a = a.at(batch_index).apply(trans_a);
                let b = b.at(batch_index).apply(trans_b);
                Formula::of(a)
                    .update(self.alpha.value, self.beta.value, b)
                    .within(self.c.ty())
            })?;
        }
        Ok(())
    }
}
