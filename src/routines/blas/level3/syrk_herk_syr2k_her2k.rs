//! Tests the rank-k and rank-2k updates of a symmetric or Hermitian matrix.
//!
//! These are syrk, syrkx, syr2k and syrk_ex, and their Hermitian versions herk, herkx, her2k and herk_ex.

use super::{INPUT_FIELDS, OUTPUT_FIELDS, TENSILE};
use crate::api::blas::Conjugation;
use crate::api::blas::Conjugation::{Conjugate, Plain};
use crate::api::blas::level3::{
    rocblas_Xher2k, rocblas_Xherk, rocblas_Xherkx, rocblas_Xsyr2k, rocblas_Xsyrk, rocblas_Xsyrkx, rocblas_herk_ex,
    rocblas_syrk_ex,
};
use crate::api::blas::types::{HERK_TYPES, SYRK_TYPES};
use crate::api::call::{Call, Object, Pointer};
use crate::data::options::{Fill, Operation};
use crate::data::random::DataKind;
use crate::data::scalar::{DataType, ZERO};
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::routine::{Declare, LogRules, Routine, TraceLayout};
use crate::harness::{CaseResult, Checks, Content, Inputs, Operand, Runner, Test};
use crate::reference::formula::Formula;
use crate::routines::blas::early_return::EarlyReturn;
use crate::routines::blas::operands::{Matrix, MatrixArguments};
use crate::routines::blas::scalar::Scalar;
use crate::routines::blas::setup::{CaptureMode, Setup};
use crate::routines::blas::sum_of_products::SumOfProducts;
use crate::routines::blas::{Typing, has_complex_type, has_types, routine};
use crate::routines::leading_dimensions::{FieldValues, product_ld};
use crate::suite::field::Field::{
    self, AType, Alpha, Beta, CType, ComputeType, K, Lda, Ldb, Ldc, N, StrideA, TransA, Uplo,
};
use crate::suite::name::Name;

pub const SYRK: Routine = routine("syrk", TENSILE, |fields| RankK::declare(fields, Plain, RankKKind::Syrk))
    .leading_dimensions(one_factor_ld)
    .named(name_syrk);

pub const HERK: Routine = routine("herk", TENSILE, |fields| {
    RankK::declare(fields, Conjugate, RankKKind::Syrk)
})
.accepting(has_complex_type)
.leading_dimensions(one_factor_ld)
.named(name_syrk);

pub const SYR2K: Routine = routine("syr2k", "blas3", |fields| {
    RankK::declare(fields, Plain, RankKKind::Syr2k)
})
.leading_dimensions(two_factors_ld)
.named(name_syr2k);

pub const HER2K: Routine = routine("her2k", "blas3", |fields| {
    RankK::declare(fields, Conjugate, RankKKind::Syr2k)
})
.accepting(has_complex_type)
.leading_dimensions(two_factors_ld)
.named(name_her2k);

pub const SYRKX: Routine = routine("syrkx", TENSILE, |fields| {
    RankK::declare(fields, Plain, RankKKind::Syrkx)
})
.leading_dimensions(two_factors_ld)
.named(name_syr2k);

pub const HERKX: Routine = routine("herkx", TENSILE, |fields| {
    RankK::declare(fields, Conjugate, RankKKind::Syrkx)
})
.accepting(has_complex_type)
.leading_dimensions(two_factors_ld)
.named(name_her2k);

pub const SYRK_EX: Routine = rank_k_ex("syrk_ex", |fields| RankK::declare(fields, Plain, RankKKind::SyrkEx))
    .accepting(|record| has_types(record, &TYPE_FIELDS, SYRK_TYPES));

pub const HERK_EX: Routine = rank_k_ex("herk_ex", |fields| RankK::declare(fields, Conjugate, RankKKind::SyrkEx))
    .accepting(|record| has_types(record, &TYPE_FIELDS, HERK_TYPES));

/// The fields that hold the types of A and C, and the compute type.
const TYPE_FIELDS: [Field; 3] = [AType, CType, ComputeType];

const fn rank_k_ex(name: &'static str, declare: Declare) -> Routine {
    routine(name, TENSILE, declare)
        .unbatched()
        .leading_dimensions(one_factor_ld)
        .named(|name| {
            name.concatenated(&TYPE_FIELDS)
                .mute_if_bad_arg()
                .concatenated(&[Uplo, TransA]);
            name.fields(&[N, K, Alpha, Lda, Beta, Ldc]);
        })
        .log(LogRules {
            // rocBLAS does not trace scalars that are on the device.
            trace_layouts: |_| &[TraceLayout::Without(&["alpha", "beta"])],
            ..LogRules::EX
        })
}

fn one_factor_ld(ld: Field, values: FieldValues) -> Option<i64> {
    match ld {
        Lda | Ldc => product_ld(ld, values, N),
        _ => None,
    }
}

fn two_factors_ld(ld: Field, values: FieldValues) -> Option<i64> {
    // B has the same shape as A.
    one_factor_ld(if ld == Ldb { Lda } else { ld }, values)
}

fn name_rank_k<'n, 'a>(name: &'n mut Name<'a>) -> &'n mut Name<'a> {
    name.main_type().concatenated(&[Uplo, TransA]).fields(&[N, K]).alpha()
}

fn name_syrk(name: &mut Name) {
    name_rank_k(name)
        .form_fields(&[Lda, StrideA])
        .beta()
        .form_fields(OUTPUT_FIELDS);
}

fn name_syr2k(name: &mut Name) {
    name_rank_k(name)
        .form_fields(INPUT_FIELDS)
        .beta()
        .form_fields(OUTPUT_FIELDS);
}

fn name_her2k(name: &mut Name) {
    name_rank_k(name)
        .form_fields(INPUT_FIELDS)
        .real_beta()
        .form_fields(OUTPUT_FIELDS);
}

/// The kinds of update, each named after its symmetric version.
#[derive(Clone, Copy, PartialEq)]
enum RankKKind {
    /// An update in which B is A.
    Syrk,
    /// An update in which B is A, and all problems of the batch have the same A.
    SharedSyrk,
    /// An update in which B is A, with mixed types.
    SyrkEx,
    /// An update with two factors, whose product the library may assume to be symmetric.
    Syrkx,
    /// An update with two factors, which also adds the transpose of their scaled product.
    Syr2k,
}

/// Computes one triangle of `C = alpha * op(A) * op(B)^T + beta * C`, with `^H` in place of `^T` for a Hermitian C.
pub struct RankK {
    setup: Setup,
    conjugation: Conjugation,
    kind: RankKKind,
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
    /// Declares a batch of syrk or herk that needs memory for only one A.
    pub fn declare_with_shared_factor(fields: &mut Fields, conjugation: Conjugation) -> Box<dyn Test> {
        Self::declare(fields, conjugation, RankKKind::SharedSyrk)
    }

    fn declare(fields: &mut Fields, conjugation: Conjugation, kind: RankKKind) -> Box<dyn Test> {
        let typing = if kind == RankKKind::SyrkEx {
            Typing::Ex
        } else {
            Typing::ByLetter
        };
        let has_b = matches!(kind, RankKKind::Syrkx | RankKKind::Syr2k);
        let [a_type, c_type, compute_type] = typing.types(fields, TYPE_FIELDS);
        let beta_type = if conjugation == Conjugate {
            compute_type.real_part()
        } else {
            compute_type
        };
        let operation = fields.choice(TransA);
        fields.invalid_if(conjugation.rejects(operation, a_type));
        Setup::declare_with_alpha(fields, CaptureMode::Host, |fields, setup| Self {
            setup,
            conjugation,
            kind,
            uplo: fields.choice(Uplo),
            operation,
            n: fields.integer(N),
            k: fields.integer(K),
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
            uplo, operation, n, k, ..
        } = *self;
        let batch_count = self.setup.batch_count;
        let one_factor = rocblas_Xsyrk {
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
        let two_factors = rocblas_Xsyr2k {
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
        match (self.kind, self.conjugation) {
            (RankKKind::Syrk | RankKKind::SharedSyrk, Plain) => rocblas_Xsyrk(one_factor),
            (RankKKind::Syrk | RankKKind::SharedSyrk, Conjugate) => rocblas_Xherk(one_factor),
            (RankKKind::SyrkEx, Plain) => rocblas_syrk_ex(ex),
            (RankKKind::SyrkEx, Conjugate) => rocblas_herk_ex(ex),
            (RankKKind::Syrkx, Plain) => rocblas_Xsyrkx(two_factors),
            (RankKKind::Syrkx, Conjugate) => rocblas_Xherkx(two_factors),
            (RankKKind::Syr2k, Plain) => rocblas_Xsyr2k(two_factors),
            (RankKKind::Syr2k, Conjugate) => rocblas_Xher2k(two_factors),
        }
    }

    /// Returns why the call must return early, if it must.
    fn early_return(&self) -> Option<EarlyReturn> {
        if self.conjugation.rejects(self.operation, self.a.ty()) {
            return Some(EarlyReturn::InvalidValue);
        }
        let shape = self.operation.shape(self.n, self.k);
        let has_short_ld = self.a.has_short_ld(shape)
            || self.b.is_some_and(|b| b.has_short_ld(shape))
            || self.c.has_short_ld((self.n, self.n));
        self.setup.early_return(&[self.n], self.k < 0 || has_short_ld)
    }

    /// Overwrites B so that `op(B)` is `op(A)` times a real diagonal matrix, which makes their product symmetric.
    fn make_product_symmetric(&self, inputs: &mut Inputs, a: &Operand, b: &mut Operand) {
        let weights = inputs.random.values(DataType::F64, DataKind::Integers, self.k as usize);
        for batch_index in 0..a.count {
            let values = a.values_at(batch_index);
            a.view.for_each(|row, col, _| {
                let (_, k_index) = self.operation.shape(row, col);
                let weight = weights[k_index].re.clamp(-2.0, 2.0);
                b.set(batch_index, (row, col), values[(row, col)] * weight);
            });
        }
    }

    /// Returns the formula for one problem of the batch.
    fn formula<'a>(&self, [a, b, c]: [&'a Operand; 3], batch_index: usize) -> Formula<'a> {
        let transpose = self.conjugation.operation();
        let [a, b] = [a, b].map(|operand| operand.at(batch_index).apply(self.operation));
        let update = if self.kind == RankKKind::Syr2k {
            Formula::product_and_mirror_image(self.alpha.value, a, b, transpose)
        } else {
            Formula::product(a, b.apply(transpose)).scaled(self.alpha.value)
        };
        let sum = update.plus(Formula::of(c.at(batch_index)).scaled(self.beta.value));
        // herkx takes a complex alpha, and still stores a real diagonal.
        if self.conjugation == Conjugate {
            sum.with_real_diagonal()
        } else {
            sum
        }
    }
}

impl Test for RankK {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let right = self.b.unwrap_or(self.a);
        if let Some(early) = self.early_return() {
            return self.setup.expect_early_return(runner, checks, early, |session| {
                let alpha = self.alpha.placeholder(session)?;
                let beta = self.beta.placeholder(session)?;
                Ok(self.call(
                    session.handle,
                    alpha,
                    beta,
                    [self.a.null(), right.null(), self.c.null()],
                ))
            });
        }

        let shape = self.operation.shape(self.n, self.k);
        let arithmetic = self.sums.arithmetic(runner);
        let content = self.alpha.factor_content(inputs, runner, self.k, arithmetic);
        let a = if self.kind == RankKKind::SharedSyrk {
            self.a.spec.generate_shared(inputs, self.a.view(shape), content)?
        } else {
            self.a.generate_disjoint(inputs, shape, content)?
        };
        let mut b = self
            .b
            .map(|b| b.generate_disjoint(inputs, shape, content))
            .transpose()?;
        if let Some(b) = &mut b
            && self.kind == RankKKind::Syrkx
            && self.alpha.value != ZERO
        {
            self.make_product_symmetric(inputs, &a, b);
        }
        let view = self
            .c
            .view((self.n, self.n))
            .with(self.conjugation.structure(self.uplo));
        let c = self
            .c
            .spec
            .generate_disjoint(inputs, view, Content::unless_zero(self.beta.value))?;
        let outputs = self.setup.run(inputs, runner, |session| {
            let alpha = self.alpha.upload(session)?;
            let beta = self.beta.upload(session)?;
            let a = self.a.upload(session, &a, Role::Input)?;
            let b = match &b {
                Some(b) => right.upload(session, b, Role::Input)?,
                None => a,
            };
            let c = self.c.upload(session, &c, Role::Output)?;
            self.setup
                .compute(session, self.call(session.handle, alpha, beta, [a, b, c]))?;
            session.read(c.data)
        })?;

        let operands = [&a, b.as_ref().unwrap_or(&a), &c];
        checks.compare_formula(&c, &outputs, |batch_index| {
            self.formula(operands, batch_index).within(arithmetic)
        })
    }
}
