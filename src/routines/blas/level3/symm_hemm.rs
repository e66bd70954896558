//! Tests symm and hemm, which multiply a symmetric or Hermitian matrix and a general one.

use super::sided_dimensions::{SidedDimensions, sided_ld_with_c};
use super::{INPUT_FIELDS, OUTPUT_FIELDS};
use crate::api::blas::Conjugation;
use crate::api::blas::level3::{rocblas_Xhemm, rocblas_Xsymm};
use crate::api::call::{Call, Object, Pointer};
use crate::data::options::Fill;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::routine::Routine;
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Test};
use crate::reference::formula::Formula;
use crate::routines::blas::operands::{Matrix, MatrixArguments};
use crate::routines::blas::scalar::Scalar;
use crate::routines::blas::setup::{CaptureMode, Setup};
use crate::routines::blas::{has_complex_type, routine};
use crate::suite::field::Field::{self, M, N, Uplo};
use crate::suite::name::Name;

pub const SYMM: Routine = routine("symm", "blas3", |fields| Symm::declare(fields, Conjugation::Plain))
    .leading_dimensions(sided_ld_with_c)
    .named(name_symm);

pub const HEMM: Routine = routine("hemm", "blas3", |fields| Symm::declare(fields, Conjugation::Conjugate))
    .accepting(has_complex_type)
    .leading_dimensions(sided_ld_with_c)
    .named(name_symm);

fn name_symm(name: &mut Name) {
    name.main_type().concatenated(&[Field::Side, Uplo]).fields(&[M, N]);
    name.alpha().form_fields(INPUT_FIELDS).beta().form_fields(OUTPUT_FIELDS);
}

/// Computes `C = alpha * A * B + beta * C`, or `C = alpha * B * A + beta * C` with A on the right.
struct Symm {
    setup: Setup,
    conjugation: Conjugation,
    dimensions: SidedDimensions,
    uplo: Fill,
    alpha: Scalar,
    a: Matrix,
    b: Matrix,
    beta: Scalar,
    c: Matrix,
}

impl Symm {
    fn declare(fields: &mut Fields, conjugation: Conjugation) -> Box<dyn Test> {
        let ty = fields.ty();
        Setup::declare_with_alpha(fields, CaptureMode::Host, |fields, setup| Self {
            setup,
            conjugation,
            dimensions: SidedDimensions::declare(fields),
            uplo: fields.choice(Uplo),
            alpha: Scalar::alpha(fields, &setup, ty),
            a: Matrix::a(fields, &setup, ty),
            b: Matrix::b(fields, &setup, ty),
            beta: Scalar::beta(fields, &setup, ty),
            c: Matrix::c(fields, &setup, ty),
        })
    }

    fn call(&self, handle: Object, alpha: Pointer, beta: Pointer, [a, b, c]: [MatrixArguments; 3]) -> Call {
        let SidedDimensions { side, m, n } = self.dimensions;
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
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let SidedDimensions { side, m, n } = self.dimensions;
        let shape = self.dimensions.shape();
        let square = self.dimensions.square();
        let has_short_ld = self.a.has_short_ld(square) || self.b.has_short_ld(shape) || self.c.has_short_ld(shape);
        if let Some(early) = self.setup.early_return(&[m, n], has_short_ld) {
            return self.setup.expect_early_return(runner, checks, early, |session| {
                let alpha = self.alpha.placeholder(session)?;
                let beta = self.beta.placeholder(session)?;
                Ok(self.call(
                    session.handle,
                    alpha,
                    beta,
                    [self.a.null(), self.b.null(), self.c.null()],
                ))
            });
        }

        let view = self.a.view(square).with(self.conjugation.structure(self.uplo));
        let a = self
            .a
            .spec
            .generate_disjoint(inputs, view, self.alpha.operand_content(runner))?;
        let b = self
            .b
            .generate_disjoint(inputs, shape, self.alpha.operand_content(runner))?;
        let c = self
            .c
            .generate_disjoint(inputs, shape, Content::unless_zero(self.beta.value))?;
        let outputs = self.setup.run(inputs, runner, |session| {
            let alpha = self.alpha.upload(session)?;
            let beta = self.beta.upload(session)?;
            let a = self.a.upload(session, &a, Role::Input)?;
            let b = self.b.upload(session, &b, Role::Input)?;
            let c = self.c.upload(session, &c, Role::Output)?;
            self.setup
                .compute(session, self.call(session.handle, alpha, beta, [a, b, c]))?;
            session.read(c.data)
        })?;

        checks.compare_formula(&c, &outputs, |batch_index| {
            Formula::sided_product(side, a.at(batch_index), b.at(batch_index))
                .update(self.alpha.value, self.beta.value, c.at(batch_index))
                .within(self.c.ty())
        })
    }
}
