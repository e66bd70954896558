//! `C = alpha * op(A) * op(B)' + beta * C` in one triangle: syrk, herk and their relatives.

use crate::api::blas::Conjugation;
use crate::api::blas::level3::{
    rocblas_Xher2k, rocblas_Xherk, rocblas_Xherkx, rocblas_Xsyr2k, rocblas_Xsyrk, rocblas_Xsyrkx, rocblas_herk_ex,
    rocblas_syrk_ex,
};
use crate::api::call::{Call, Object, Pointer};
use crate::data::options::{Fill, Operation};
use crate::data::random::DataKind;
use crate::data::scalar::{DataType, ZERO};
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Operand, Runner, Test};
use crate::reference::sums::Sums;
use crate::routines::blas::Typing;
use crate::routines::blas::early::Early;
use crate::routines::blas::operands::{Matrix, MatrixArguments};
use crate::routines::blas::scalar::Scalar;
use crate::routines::blas::setup::{CaptureMode, Setup};
use crate::routines::blas::sums::SumOfProducts;
use crate::suite::field::Field;

/// The fields that name the types of A and C, and the compute type.
pub const TYPES: [Field; 3] = [Field::AType, Field::CType, Field::ComputeType];

#[derive(Clone, Copy, PartialEq)]
pub enum Factors {
    /// B is A.
    One(Typing),
    /// syrkx and herkx, which may assume that the product is symmetric.
    TwoAlike,
    /// syr2k and her2k, which add the product's mirror image too.
    TwoMirrored,
}

pub struct RankK {
    setup: Setup,
    conjugation: Conjugation,
    factors: Factors,
    uplo: Fill,
    operation: Operation,
    n: i64,
    k: i64,
    alpha: Scalar,
    a: Matrix,
    b: Option<Matrix>,
    beta: Scalar,
    c: Matrix,
    sums: SumOfProducts,
}

impl RankK {
    pub fn declare(fields: &mut Fields, conjugation: Conjugation, factors: Factors) -> Box<dyn Test> {
        let (typing, has_b) = match factors {
            Factors::One(typing) => (typing, false),
            Factors::TwoAlike | Factors::TwoMirrored => (Typing::ByLetter, true),
        };
        let [a_type, c_type, compute_type] = typing.types(fields, TYPES);
        let beta_type = if conjugation == Conjugation::Conjugate {
            compute_type.real_part()
        } else {
            compute_type
        };
        let operation = fields.choice(Field::TransA);
        fields.invalid_if(conjugation.rejects(operation, a_type));
        Setup::declare_with_alpha(fields, CaptureMode::Host, |fields, setup| Self {
            setup,
            conjugation,
            factors,
            uplo: fields.choice(Field::Uplo),
            operation,
            n: fields.integer(Field::N),
            k: fields.integer(Field::K),
            alpha: Scalar::alpha(fields, &setup, if has_b { compute_type } else { beta_type }),
            a: Matrix::a(fields, &setup, a_type),
            b: has_b.then(|| Matrix::b(fields, &setup, a_type)),
            beta: Scalar::beta(fields, &setup, beta_type),
            c: Matrix::c(fields, &setup, c_type),
            sums: SumOfProducts::declare(fields, a_type, compute_type, c_type),
        })
    }

    fn call(&self, handle: Object, alpha: Pointer, beta: Pointer, [a, b, c]: [MatrixArguments; 3]) -> Call {
        let Self {
            uplo,
            operation,
            n,
            k,
            setup: Setup { batch_count, .. },
            ..
        } = *self;
        let one = rocblas_Xsyrk {
            handle,
            uplo,
            transA: operation,
            n,
            k,
            alpha,
            A: a.data,
            lda: a.ld,
            stride_a: a.stride,
            beta,
            C: c.data,
            ldc: c.ld,
            stride_c: c.stride,
            batch_count,
        };
        let ex = rocblas_syrk_ex {
            handle,
            uplo,
            transA: operation,
            n,
            k,
            alpha,
            A: a.data,
            a_type: self.a.ty(),
            lda: a.ld,
            beta,
            C: c.data,
            c_type: self.c.ty(),
            ldc: c.ld,
            execution_type: self.sums.precision.compute,
        };
        let two = rocblas_Xsyr2k {
            handle,
            uplo,
            trans: operation,
            n,
            k,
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
            batch_count,
        };
        match (self.factors, self.conjugation) {
            (Factors::One(Typing::ByLetter), Conjugation::Plain) => rocblas_Xsyrk(one),
            (Factors::One(Typing::ByLetter), Conjugation::Conjugate) => rocblas_Xherk(one),
            (Factors::One(Typing::Ex), Conjugation::Plain) => rocblas_syrk_ex(ex),
            (Factors::One(Typing::Ex), Conjugation::Conjugate) => rocblas_herk_ex(ex),
            (Factors::TwoAlike, Conjugation::Plain) => rocblas_Xsyrkx(two),
            (Factors::TwoAlike, Conjugation::Conjugate) => rocblas_Xherkx(two),
            (Factors::TwoMirrored, Conjugation::Plain) => rocblas_Xsyr2k(two),
            (Factors::TwoMirrored, Conjugation::Conjugate) => rocblas_Xher2k(two),
        }
    }

    /// Makes op(B) op(A) times a real diagonal.
    fn keep_symmetric(&self, inputs: &mut Inputs, a: &Operand, b: &mut Operand) {
        let weights = inputs.random.values(DataType::F64, DataKind::Integers, self.k as usize);
        for member in 0..a.count {
            let values = a.values_at(member);
            a.view.for_each(|row, col, _| {
                let weight = weights[self.operation.shape(row, col).1].re.clamp(-2.0, 2.0);
                b.set(member, (row, col), values[(row, col)] * weight);
            });
        }
    }
}

impl Test for RankK {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let Self {
            conjugation,
            operation,
            n,
            k,
            ..
        } = *self;
        let (shape, right) = (operation.shape(n, k), self.b.unwrap_or(self.a));
        let has_short_ld =
            self.a.is_too_short_for(shape) || right.is_too_short_for(shape) || self.c.is_too_short_for((n, n));
        let refused = conjugation
            .rejects(operation, self.a.ty())
            .then_some(Early::InvalidValue);
        if let Some(early) = refused.or(self.setup.early(&[n], k < 0 || has_short_ld)) {
            return self.setup.returns_early(device, checks, early, |session| {
                let (alpha, beta) = (self.alpha.unneeded(session)?, self.beta.unneeded(session)?);
                Ok(self.call(
                    session.handle,
                    alpha,
                    beta,
                    [self.a.null(), right.null(), self.c.null()],
                ))
            });
        }
        let arithmetic = self.sums.on(device);
        let content = self.alpha.multiplies_sums(inputs, device, k, arithmetic);
        let a = self.a.distinct(inputs, shape, content)?;
        let mut b = self.b.map(|b| b.distinct(inputs, shape, content)).transpose()?;
        if let Some(b) = b
            .as_mut()
            .filter(|_| self.factors == Factors::TwoAlike && self.alpha.value != ZERO)
        {
            self.keep_symmetric(inputs, &a, b);
        }
        let view = self.c.view((n, n)).with(conjugation.structure(self.uplo));
        let c = self
            .c
            .members
            .distinct(inputs, view, Content::unless_zero(self.beta.value))?;
        let outputs = self.setup.run(inputs, device, |session| {
            let (alpha, beta) = (self.alpha.pass(session)?, self.beta.pass(session)?);
            let a = self.a.pass(session, &a, Role::Input)?;
            let b = b.as_ref().map_or(Ok(a), |b| right.pass(session, b, Role::Input))?;
            let c = self.c.pass(session, &c, Role::Output)?;
            self.setup
                .compute(session, self.call(session.handle, alpha, beta, [a, b, c]))?;
            session.read(c.data)
        })?;
        checks.compare_operand(&c, &outputs, |member| {
            let right = b
                .as_ref()
                .unwrap_or(&a)
                .values_at(member)
                .apply(operation)
                .apply(conjugation.operation());
            let mut sums = Sums::product(&a.values_at(member).apply(operation), &right).scaled(self.alpha.value);
            if self.factors == Factors::TwoMirrored {
                sums = sums.plus_mirror_image(conjugation.operation());
            }
            let mut expected = sums
                .plus(Sums::of(c.values_at(member)).scaled(self.beta.value))
                .within(arithmetic);
            if conjugation == Conjugation::Conjugate {
                // herkx takes a complex alpha, and still stores a real diagonal.
                (0..n as usize).for_each(|index| expected.values[(index, index)].im = 0.0);
            }
            expected
        })
    }
}
