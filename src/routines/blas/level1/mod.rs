//! Level 1: vectors. A size or a batch count below 1 is a quick return, never an invalid size.

mod axpy;
mod copy;
mod dot;
mod measure;
mod reduction;
mod rot;
mod rotg;
mod scal;

use axpy::Axpy;
use copy::{Exchange, Move};
use dot::Dot;
use measure::{Measure, Quantity};
use rot::{Rot, Rotm};
use rotg::{Rotg, Rotmg};
use scal::Scal;

use super::Typing::{ByLetter, Ex};
use super::{has_types, is_complex, is_float, is_float_or_half, is_real, routine};
use crate::api::blas::Conjugation::{Conjugate, Plain};
use crate::api::blas::types::{AXPY_TYPES, DOT_TYPES, NRM2_TYPES, ROT_TYPES, SCAL_TYPES};
use crate::data::scalar::DataType;
use crate::harness::parameters::Fields;
use crate::harness::routine::Declare;
use crate::reference::sums::Extreme;
use crate::routines::Routine;
use crate::suite::field::Field::{
    self, AType, Algo, Alpha, Alphai, BType, BatchCount, CType, ComputeType, Incx, Incy, N, StrideA, StrideB, StrideC,
    StrideD, StrideX, StrideY,
};
use crate::suite::name::Name;

const ONE_VECTOR: &[Field] = &[Incx, StrideX, BatchCount];
const TWO_VECTORS: &[Field] = &[Incx, StrideX, Incy, StrideY, BatchCount];
/// Suites give an `_ex` function's types in the order of its parameters.
const THREE_TYPES: [Field; 3] = [AType, BType, ComputeType];
const FOUR_TYPES: [Field; 4] = [AType, BType, CType, ComputeType];

const fn plain(name: &'static str, declare: Declare) -> Routine {
    routine(name, "blas1", declare).strides(|strides| _ = strides.product(StrideX, N, Incx).product(StrideY, N, Incy))
}

const fn mixed(name: &'static str, declare: Declare) -> Routine {
    Routine {
        group: "blas1_ex",
        ..plain(name, declare)
    }
}

pub const ROUTINES: &[&Routine] = &[
    &plain("asum", |fields| Measure::declare(fields, Quantity::AbsoluteSum)).named(name_one_vector),
    &plain("axpy", |fields| Axpy::declare(fields, ByLetter))
        .accepting(is_float_or_half)
        .named(|name| {
            _ = name
                .typed()
                .fields(&[N, Alpha, Alphai])
                .listed(TWO_VECTORS)
                .scalar_strides(&[StrideC])
        }),
    &plain("copy", |fields| Move::declare(fields, Exchange::Copy)).named(name_two_vectors),
    &plain("dot", |fields| Dot::declare(fields, ByLetter, Plain))
        .accepting(|case| is_float(case) || case.has_type(AType, &[DataType::F16, DataType::BF16]))
        .named(name_dot),
    &plain("dotc", |fields| Dot::declare(fields, ByLetter, Conjugate))
        .accepting(is_complex)
        .named(name_dot),
    &plain("iamax", |fields| {
        Measure::declare(fields, Quantity::PlaceOf(Extreme::Largest))
    })
    .named(name_one_vector),
    &plain("iamin", |fields| {
        Measure::declare(fields, Quantity::PlaceOf(Extreme::Smallest))
    })
    .named(name_one_vector),
    &plain("nrm2", |fields| Measure::declare(fields, Quantity::Norm(ByLetter))).named(name_one_vector),
    &plain("rot", |fields| Rot::declare(fields, ByLetter)).named(|name| {
        _ = unlike(unlike(name.typed(), BType), ComputeType)
            .field(N)
            .listed(TWO_VECTORS)
    }),
    &plain("rotg", Rotg::declare)
        .strides(|strides| {
            [StrideA, StrideB, StrideC, StrideD]
                .into_iter()
                .for_each(|of| _ = strides.suggest(of, strides.scale))
        })
        .named(|name| _ = unlike(name.typed(), BType).listed(&[StrideA, StrideB, StrideC, StrideD, BatchCount])),
    &plain("rotm", Rotm::declare).accepting(is_real).named(|name| {
        _ = name
            .typed()
            .listed(&[N, Incx, StrideX, Incy, StrideY, StrideC, BatchCount])
    }),
    &plain("rotmg", Rotmg::declare)
        .accepting(is_real)
        .strides(|strides| {
            let scale = strides.scale.trunc();
            strides
                .suggest(StrideA, scale)
                .suggest(StrideB, scale)
                .suggest(StrideC, 5.0 * scale);
            strides.suggest(StrideX, scale).suggest(StrideY, scale);
        })
        .named(|name| _ = name.typed().listed(&[StrideX, StrideC, BatchCount])),
    &plain("scal", |fields| Scal::declare(fields, ByLetter)).named(name_scal),
    &plain("swap", |fields| Move::declare(fields, Exchange::Swap)).named(name_two_vectors),
    &mixed("axpy_ex", |fields| Axpy::declare(fields, Ex))
        .accepting(|case| has_types(case, &FOUR_TYPES, AXPY_TYPES))
        .named(|name| {
            _ = name
                .mixed(&FOUR_TYPES)
                .fields(&[N, Alpha, Alphai])
                .listed(TWO_VECTORS)
                .scalar_strides(&[StrideC])
        }),
    &mixed("dot_ex", |fields| Dot::declare(fields, Ex, Plain))
        .accepting(|case| has_types(case, &FOUR_TYPES, DOT_TYPES))
        .named(name_two_mixed_vectors),
    &mixed("dotc_ex", |fields| Dot::declare(fields, Ex, Conjugate))
        .accepting(|case| has_types(case, &FOUR_TYPES, DOT_TYPES))
        .named(name_dotc_ex),
    &mixed("nrm2_ex", |fields| Measure::declare(fields, Quantity::Norm(Ex)))
        .accepting(|case| has_types(case, &THREE_TYPES, NRM2_TYPES))
        .named(|name| name.mixed(&THREE_TYPES).field(N).listed(ONE_VECTOR).without_width()),
    &mixed("rot_ex", |fields| Rot::declare(fields, Ex))
        .accepting(|case| has_types(case, &FOUR_TYPES, ROT_TYPES))
        .named(name_two_mixed_vectors),
    &mixed("scal_ex", |fields| Scal::declare(fields, Ex))
        .accepting(|case| has_types(case, &THREE_TYPES, SCAL_TYPES))
        .named(|name| {
            _ = name
                .mixed(&THREE_TYPES)
                .fields(&[N, Alpha, Alphai])
                .listed(ONE_VECTOR)
                .scalar_strides(&[StrideC])
        }),
];

/// The case's main type, unless `field` says that complex vectors meet a real scalar.
fn scalar_type(fields: &mut Fields, field: Field) -> DataType {
    let is_real = fields
        .optional_type(field)
        .is_some_and(|ty| DataType::REAL_FLOATS.contains(&ty));
    if is_real { fields.ty().real_part() } else { fields.ty() }
}

/// A type, where it is not the main one.
fn unlike<'n, 'a>(name: &'n mut Name<'a>, field: Field) -> &'n mut Name<'a> {
    name.field_if(name.record.int(field) != name.record.int(AType), field)
}

fn name_one_vector(name: &mut Name) {
    name.typed().field(N).listed(ONE_VECTOR);
}

fn name_two_vectors(name: &mut Name) {
    name.typed().field(N).listed(TWO_VECTORS);
}

fn name_two_mixed_vectors(name: &mut Name) {
    name.mixed(&FOUR_TYPES).field(N).listed(TWO_VECTORS);
}

/// Before ROCm 7, upstream's names for the batched forms have no strides and no batch count.
fn name_dotc_ex(name: &mut Name) {
    let vectors = if name.is_of_rocm_7() {
        TWO_VECTORS
    } else {
        &[Incx, Incy]
    };
    name.mixed(&FOUR_TYPES).field(N).listed(vectors);
}

/// From ROCm 7, a bad-argument case shows a real alpha's type too.
fn name_scal(name: &mut Name) {
    if name.is_of_rocm_7() {
        unlike(name.field(AType), BType).mute_if_bad_arg();
    } else {
        unlike(name.typed(), BType);
    }
    name.fields(&[N, Alpha, Alphai])
        .listed(ONE_VECTOR)
        .scalar_strides(&[StrideC]);
}

fn name_dot(name: &mut Name) {
    name.typed().field(N).listed(TWO_VECTORS).field(Algo);
}
