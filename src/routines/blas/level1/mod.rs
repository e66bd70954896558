//! Level 1: vectors. A size or a batch count below 1 is a quick return, never an invalid size.

mod elementwise;
mod reductions;
mod rotations;

use elementwise::{axpy, copy, scal, swap};
use reductions::{asum, dot, extreme, nrm2};
use rotations::{rot, rotg, rotm, rotmg};

use super::problem::Problem;
use super::{is_complex, is_float, is_float_or_half, is_real, routine};
use crate::data::scalar::DataType;
use crate::device::api::blas::Mirror::{Conjugate, Plain};
use crate::device::api::blas::level1::*;
use crate::reference::sums::Extreme;
use crate::routines::Routine;
use crate::routines::harness::{Step, Trial};
use crate::suite::field::Field::{self, *};
use crate::suite::name::Name;
use crate::suite::record::Record;

const ONE_VECTOR: &[Field] = &[Incx, StrideX, BatchCount];
const TWO_VECTORS: &[Field] = &[Incx, StrideX, Incy, StrideY, BatchCount];
const FOUR_TYPES: &[Field] = &[AType, BType, CType, ComputeType];

const fn plain(name: &'static str, run: fn(&mut Trial) -> Step) -> Routine {
    routine(name, "blas1", run).strides(|strides| _ = strides.product(StrideX, N, Incx).product(StrideY, N, Incy))
}

const fn mixed(name: &'static str, run: fn(&mut Trial) -> Step) -> Routine {
    Routine { group: "blas1_ex", ..plain(name, run) }
}

pub const ROUTINES: &[Routine] = &[
    plain("asum", |trial| trial.test(&ASUM, &asum)).named(name_one_vector),
    plain("axpy", |trial| trial.test(&AXPY, &axpy))
        .accepting(is_float_or_half)
        .named(|name| _ = name.typed().fields(&[N, Alpha, Alphai]).listed(TWO_VECTORS).scalar_strides(&[StrideC])),
    plain("copy", |trial| trial.test(&COPY, &copy)).named(name_two_vectors),
    plain("dot", |trial| trial.test(if trial.ty().is_complex() { &DOTU } else { &DOT }, &|p| dot(p, Plain)))
        .accepting(|case| is_float(case) || case.has_type(AType, &[DataType::F16, DataType::BF16]))
        .named(name_dot),
    plain("dotc", |trial| trial.test(&DOTC, &|p| dot(p, Conjugate))).accepting(is_complex).named(name_dot),
    plain("iamax", |trial| trial.test(&IAMAX, &|p| extreme(p, Extreme::Largest))).named(name_one_vector),
    plain("iamin", |trial| trial.test(&IAMIN, &|p| extreme(p, Extreme::Smallest))).named(name_one_vector),
    plain("nrm2", |trial| trial.test(&NRM2, &nrm2)).named(name_one_vector),
    plain("rot", |trial| trial.test(if is_by_real(&trial.case, ComputeType) { &ROT_BY_REAL } else { &ROT }, &rot))
        .named(|name| _ = unlike(unlike(name.typed(), BType), ComputeType).field(N).listed(TWO_VECTORS)),
    plain("rotg", |trial| trial.test(&ROTG, &rotg))
        .strides(|strides| {
            [StrideA, StrideB, StrideC, StrideD].into_iter().for_each(|of| _ = strides.suggest(of, strides.scale))
        })
        .named(|name| _ = unlike(name.typed(), BType).listed(&[StrideA, StrideB, StrideC, StrideD, BatchCount])),
    plain("rotm", |trial| trial.test(&ROTM, &rotm))
        .accepting(is_real)
        .named(|name| _ = name.typed().listed(&[N, Incx, StrideX, Incy, StrideY, StrideC, BatchCount])),
    plain("rotmg", |trial| trial.test(&ROTMG, &rotmg))
        .accepting(is_real)
        .strides(|strides| {
            let scale = strides.scale.trunc();
            strides.suggest(StrideA, scale).suggest(StrideB, scale).suggest(StrideC, 5.0 * scale);
            strides.suggest(StrideX, scale).suggest(StrideY, scale);
        })
        .named(|name| _ = name.typed().listed(&[StrideX, StrideC, BatchCount])),
    plain("scal", |trial| trial.test(if is_by_real(&trial.case, BType) { &SCAL_BY_REAL } else { &SCAL }, &scal))
        .named(name_scal),
    plain("swap", |trial| trial.test(&SWAP, &swap)).named(name_two_vectors),
    mixed("axpy_ex", |trial| trial.test(&AXPY_EX, &axpy)).accepting(|case| case.suits(&AXPY_EX)).named(|name| {
        _ = name.mixed(FOUR_TYPES).fields(&[N, Alpha, Alphai]).listed(TWO_VECTORS).scalar_strides(&[StrideC])
    }),
    mixed("dot_ex", |trial| trial.test(&DOT_EX, &|p| dot(p, Plain)))
        .accepting(|case| case.suits(&DOT_EX))
        .named(name_two_mixed_vectors),
    mixed("dotc_ex", |trial| trial.test(&DOTC_EX, &|p| dot(p, Conjugate)))
        .accepting(|case| case.suits(&DOTC_EX))
        .named(name_dotc_ex),
    mixed("nrm2_ex", |trial| trial.test(&NRM2_EX, &nrm2))
        .accepting(|case| case.suits(&NRM2_EX))
        .named(|name| name.mixed(&[AType, BType, ComputeType]).field(N).listed(ONE_VECTOR).without_width()),
    mixed("rot_ex", |trial| trial.test(&ROT_EX, &rot))
        .accepting(|case| case.suits(&ROT_EX))
        .named(name_two_mixed_vectors),
    mixed("scal_ex", |trial| trial.test(&SCAL_EX, &scal)).accepting(|case| case.suits(&SCAL_EX)).named(|name| {
        _ = name
            .mixed(&[AType, BType, ComputeType])
            .fields(&[N, Alpha, Alphai])
            .listed(ONE_VECTOR)
            .scalar_strides(&[StrideC])
    }),
];

/// Whether complex vectors meet a real scalar, whose type is in `field`.
fn is_by_real(case: &Record, field: Field) -> bool {
    is_complex(case) && case.has_type(field, DataType::REAL_FLOATS)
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
    name.mixed(FOUR_TYPES).field(N).listed(TWO_VECTORS);
}

/// Before ROCm 7, upstream's names for the batched forms have no strides and no batch count.
fn name_dotc_ex(name: &mut Name) {
    let vectors = if name.is_of_rocm_7() { TWO_VECTORS } else { &[Incx, Incy] };
    name.mixed(FOUR_TYPES).field(N).listed(vectors);
}

/// From ROCm 7, a bad-argument case shows a real alpha's type too.
fn name_scal(name: &mut Name) {
    if name.is_of_rocm_7() {
        unlike(name.field(AType), BType).or_bad_arg();
    } else {
        unlike(name.typed(), BType);
    }
    name.fields(&[N, Alpha, Alphai]).listed(ONE_VECTOR).scalar_strides(&[StrideC]);
}

fn name_dot(name: &mut Name) {
    name.typed().field(N).listed(TWO_VECTORS).field(Algo);
}

impl Problem<'_, '_> {
    /// The length of the vectors, unless there is nothing to do.
    fn length(&self) -> Option<i64> {
        Some(self.case.int(N)).filter(|&n| n > 0 && self.batch_count() > 0)
    }

    /// As `length`, for a function that takes a vector without a positive increment to be empty.
    fn forward_length(&self) -> Option<i64> {
        self.length().filter(|_| self.case.int(Incx) > 0)
    }
}
