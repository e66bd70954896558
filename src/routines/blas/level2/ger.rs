//! Tests ger, geru and gerc, which add an outer product to a general matrix.
//!
//! `rank_update.rs` generates the operands, computes the reference and compares A.

use super::rank_update::{RankUpdate, UpdateArguments, UpdateKind};
use super::{general_ld, level2};
use crate::api::blas::level2::{rocblas_Xger, rocblas_Xgerc, rocblas_Xgeru};
use crate::api::blas::{Conjugation, Storage};
use crate::api::call::Call;
use crate::harness::parameters::Fields;
use crate::harness::routine::{Declare, Routine};
use crate::harness::{CaseResult, Checks, Inputs, Runner, Test};
use crate::routines::blas::{has_complex_type, has_real_type};
use crate::suite::field::Field::{
    Alpha, Alphai, BatchCount, Incx, Incy, Lda, M, N, StrideA, StrideC, StrideX, StrideY,
};
use crate::suite::name::Name;

pub const GER: Routine = ger("ger", |fields| Ger::declare(fields, Conjugation::Plain)).accepting(has_real_type);

pub const GERU: Routine = ger("geru", |fields| Ger::declare(fields, Conjugation::Plain)).accepting(has_complex_type);

pub const GERC: Routine =
    ger("gerc", |fields| Ger::declare(fields, Conjugation::Conjugate)).accepting(has_complex_type);

const fn ger(name: &'static str, declare: Declare) -> Routine {
    level2(name, declare)
        .strides(|strides| {
            strides.product(StrideX, M, Incx).product(StrideY, N, Incy);
        })
        .leading_dimensions(general_ld)
        .named(name_ger)
}

fn name_ger(name: &mut Name) {
    let record = name.record;
    name.main_type().fields(&[M, N]);
    if has_complex_type(record) {
        name.complex(record.float(Alpha), record.float(Alphai));
    } else {
        name.field(Alpha);
    }
    name.form_fields(&[Incx, StrideX, Incy, StrideY, Lda, StrideA, BatchCount])
        .scalar_strides(&[StrideC]);
}

/// Computes `A += alpha * x * y^T`, or `A += alpha * x * y^H` for gerc.
struct Ger {
    update: RankUpdate,
}

impl Ger {
    fn declare(fields: &mut Fields, conjugation: Conjugation) -> Box<dyn Test> {
        RankUpdate::declare(fields, Storage::Full, conjugation, UpdateKind::General, |update| Self {
            update,
        })
    }

    fn call(&self, arguments: UpdateArguments) -> Call {
        let UpdateArguments { handle, alpha, x, y, a } = arguments;
        let update = &self.update;
        let arguments = rocblas_Xger {
            handle,
            m: update.a.m,
            n: update.a.n,
            alpha,
            x: x.data,
            incx: x.inc,
            stride_x: x.stride,
            y: y.data,
            incy: y.inc,
            stride_y: y.stride,
            A: a.data,
            lda: a.ld,
            stride_a: a.stride,
            batch_count: update.setup.batch_count,
        };
        match update.conjugation {
            Conjugation::Plain if update.x.ty().is_complex() => rocblas_Xgeru(arguments),
            Conjugation::Plain => rocblas_Xger(arguments),
            Conjugation::Conjugate => rocblas_Xgerc(arguments),
        }
    }
}

impl Test for Ger {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        self.update
            .run(inputs, runner, checks, |arguments| self.call(arguments))
    }
}
