//! Tests the rank-1 and rank-2 updates of a symmetric or Hermitian matrix.
//!
//! syr, her, syr2 and her2 take full storage. spr, hpr, spr2 and hpr2 take packed storage.
//!
//! `rank_update.rs` generates the operands, computes the reference and compares A.

use super::rank_update::{RankUpdate, UpdateArguments, UpdateKind};
use super::{level2, packed_strides, square_ld, square_strides};
use crate::api::blas::Conjugation::{Conjugate, Plain};
use crate::api::blas::level2::{
    rocblas_Xher, rocblas_Xher2, rocblas_Xhpr, rocblas_Xhpr2, rocblas_Xspr, rocblas_Xspr2, rocblas_Xsyr, rocblas_Xsyr2,
};
use crate::api::blas::{Conjugation, Storage};
use crate::api::call::Call;
use crate::data::options::{Batching, Fill};
use crate::harness::parameters::Fields;
use crate::harness::routine::{LogRules, Routine, TraceLayout};
use crate::harness::{CaseResult, Checks, Inputs, Runner, Test};
use crate::routines::blas::{has_complex_type, has_real_type};
use crate::suite::field::Field::{Alpha, BatchCount, Incx, Incy, Lda, N, StrideA, StrideC, StrideX, StrideY, Uplo};
use crate::suite::name::Name;

pub const SYR: Routine = level2("syr", |fields| Syr::declare(fields, Storage::Full, Plain))
    .leading_dimensions(square_ld)
    .named(|name| {
        name.main_type()
            .form_fields(&[Uplo, N, Alpha, Incx, StrideX, Lda, StrideA, BatchCount])
            .scalar_strides(&[StrideC]);
    })
    .log(LogRules {
        trace_layouts: |batching| match batching {
            Batching::Plain => &[],
            Batching::Batched => &[TraceLayout::Without(&["batch_count"])],
            Batching::Strided => &[TraceLayout::Without(&["stride_x", "stride_a"])],
        },
        ..LogRules::DEFAULT
    });

pub const HER: Routine = level2("her", |fields| Syr::declare(fields, Storage::Full, Conjugate))
    .accepting(has_complex_type)
    .strides(square_strides)
    .leading_dimensions(square_ld)
    .named(|name| {
        name.main_type()
            .form_fields(&[Uplo, N, Lda, Alpha, Incx, StrideX, StrideA, BatchCount]);
    })
    .log(LOG_RULES);

pub const SPR: Routine = level2("spr", |fields| Syr::declare(fields, Storage::Packed, Plain))
    .strides(packed_strides)
    .named(|name| {
        name.main_type().fields(&[Uplo, N]).alpha();
        name.form_fields(&[Incx, StrideX, StrideA, BatchCount]);
    })
    .log(LOG_RULES);

pub const HPR: Routine = level2("hpr", |fields| Syr::declare(fields, Storage::Packed, Conjugate))
    .accepting(has_complex_type)
    .strides(packed_strides)
    .named(|name| {
        name.main_type()
            .form_fields(&[Uplo, N, Alpha, Incx, StrideX, StrideA, BatchCount]);
    })
    .log(HPR_LOG_RULES);

pub const SYR2: Routine = level2("syr2", |fields| Syr2::declare(fields, Storage::Full, Plain))
    .strides(square_strides)
    .leading_dimensions(square_ld)
    .named(|name| {
        name.main_type()
            .fields(&[Uplo, N])
            .alpha()
            .form_fields(&[Lda, Incx, StrideX, Incy, StrideY, StrideA, BatchCount]);
    })
    .log(LOG_RULES);

pub const HER2: Routine = level2("her2", |fields| Syr2::declare(fields, Storage::Full, Conjugate))
    .accepting(has_complex_type)
    .strides(square_strides)
    .leading_dimensions(square_ld)
    .named(name_her2)
    .log(LOG_RULES);

pub const SPR2: Routine = level2("spr2", |fields| Syr2::declare(fields, Storage::Packed, Plain))
    .accepting(has_real_type)
    .strides(packed_strides)
    .named(|name| {
        name.main_type().fields(&[Uplo, N, Alpha]);
        name.form_fields_without_strided_count(&[Incx, StrideX, Incy, StrideY, StrideA, BatchCount]);
    })
    .log(LOG_RULES);

pub const HPR2: Routine = level2("hpr2", |fields| Syr2::declare(fields, Storage::Packed, Conjugate))
    .accepting(has_complex_type)
    .strides(packed_strides)
    .named(name_her2)
    .log(HPR_LOG_RULES);

/// The trace of a batched form, which has an offset after alpha although the function takes none.
const BATCHED_TRACE: TraceLayout = TraceLayout::OffsetWithoutBatchCount(3);

const LOG_RULES: LogRules = LogRules {
    trace_layouts: |batching| match batching {
        Batching::Batched => &[BATCHED_TRACE],
        Batching::Plain | Batching::Strided => &[],
    },
    ..LogRules::DEFAULT
};

const HPR_LOG_RULES: LogRules = LogRules {
    trace_layouts: |batching| match batching {
        Batching::Plain => &[],
        Batching::Batched => &[BATCHED_TRACE],
        Batching::Strided => &[TraceLayout::Without(&["stride_a"])],
    },
    ..LogRules::DEFAULT
};

fn name_her2(name: &mut Name) {
    name.main_type()
        .fields(&[Uplo, N])
        .alpha()
        .form_fields(&[Incx, Incy, StrideX, StrideY, StrideA, BatchCount]);
}

/// Computes `A += alpha * x * x^T`, or `A += alpha * x * x^H` for a Hermitian A, in one triangle.
struct Syr {
    update: RankUpdate,
    uplo: Fill,
}

impl Syr {
    fn declare(fields: &mut Fields, storage: Storage, conjugation: Conjugation) -> Box<dyn Test> {
        let uplo = fields.choice(Uplo);
        let kind = UpdateKind::RankOne(uplo);
        RankUpdate::declare(fields, storage, conjugation, kind, |update| Self { update, uplo })
    }

    fn call(&self, arguments: UpdateArguments) -> Call {
        let UpdateArguments {
            handle, alpha, x, a, ..
        } = arguments;
        let uplo = self.uplo;
        let n = self.update.a.n;
        let batch_count = self.update.setup.batch_count;
        let full = rocblas_Xsyr {
            handle,
            uplo,
            n,
            alpha,
            x: x.data,
            incx: x.inc,
            stride_x: x.stride,
            A: a.data,
            lda: a.ld,
            stride_a: a.stride,
            batch_count,
        };
        let packed = rocblas_Xspr {
            handle,
            uplo,
            n,
            alpha,
            x: x.data,
            incx: x.inc,
            stride_x: x.stride,
            AP: a.data,
            stride_a: a.stride,
            batch_count,
        };
        match (self.update.a.storage, self.update.conjugation) {
            (Storage::Packed, Plain) => rocblas_Xspr(packed),
            (Storage::Packed, Conjugate) => rocblas_Xhpr(packed),
            (_, Plain) => rocblas_Xsyr(full),
            (_, Conjugate) => rocblas_Xher(full),
        }
    }
}

impl Test for Syr {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        self.update
            .run(inputs, runner, checks, |arguments| self.call(arguments))
    }
}

/// Computes `A += alpha * (x * y^T + y * x^T)` in one triangle.
///
/// For a Hermitian A, the formula is `A += alpha * x * y^H + conj(alpha) * y * x^H`.
struct Syr2 {
    update: RankUpdate,
    uplo: Fill,
}

impl Syr2 {
    fn declare(fields: &mut Fields, storage: Storage, conjugation: Conjugation) -> Box<dyn Test> {
        let uplo = fields.choice(Uplo);
        let kind = UpdateKind::RankTwo(uplo);
        RankUpdate::declare(fields, storage, conjugation, kind, |update| Self { update, uplo })
    }

    fn call(&self, arguments: UpdateArguments) -> Call {
        let UpdateArguments { handle, alpha, x, y, a } = arguments;
        let uplo = self.uplo;
        let n = self.update.a.n;
        let batch_count = self.update.setup.batch_count;
        let full = rocblas_Xsyr2 {
            handle,
            uplo,
            n,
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
            batch_count,
        };
        let packed = rocblas_Xspr2 {
            handle,
            uplo,
            n,
            alpha,
            x: x.data,
            incx: x.inc,
            stride_x: x.stride,
            y: y.data,
            incy: y.inc,
            stride_y: y.stride,
            AP: a.data,
            stride_a: a.stride,
            batch_count,
        };
        match (self.update.a.storage, self.update.conjugation) {
            (Storage::Packed, Plain) => rocblas_Xspr2(packed),
            (Storage::Packed, Conjugate) => rocblas_Xhpr2(packed),
            (_, Plain) => rocblas_Xsyr2(full),
            (_, Conjugate) => rocblas_Xher2(full),
        }
    }
}

impl Test for Syr2 {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        self.update
            .run(inputs, runner, checks, |arguments| self.call(arguments))
    }
}
