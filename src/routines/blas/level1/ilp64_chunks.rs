//! Tests three fixed problems for which the 64-bit interface splits its work, or takes a path of its own.

use super::axpy::Axpy;
use super::dot::Dot;
use super::rot_rotm::Rot;
use crate::api::blas::Conjugation;
use crate::data::options::Batching;
use crate::data::scalar::DataType;
use crate::harness::Test;
use crate::harness::parameters::Fields;
use crate::harness::routine::{Declare, Routine};
use crate::routines::blas::{API_64, Typing, has_real_type, routine};
use crate::suite::field::Field::{self, AType, Algo, Api, BatchCount, Incx, Incy, N, StrideX, StrideY};

/// The smallest number that the 32-bit interface cannot take.
const BEYOND_INT32: i64 = 1 << 31;

pub const CHUNK_ROUTINES: &[&Routine] = &[
    &chunk_routine(
        "axpy_ilp64_chunk",
        "axpy_ilp64_chunk_gtest",
        "pre_checkin",
        declare_axpy,
    )
    .forms(&[Batching::Strided])
    .accepting(has_real_type)
    .named(|name| {
        name.field(AType).word("bc").field(BatchCount).close();
    }),
    &chunk_routine(
        "dot_ilp64_single_block_chunk",
        "dot_ilp64_chunk_gtest",
        "nightly",
        declare_dot,
    ),
    &chunk_routine(
        "rot_ilp64_negative_inc_chunk",
        "rot_ilp64_chunk_gtest",
        "blas1",
        declare_rot,
    ),
];

const fn chunk_routine(name: &'static str, test_suite: &'static str, group: &'static str, declare: Declare) -> Routine {
    routine(name, group, declare)
        .in_test_suite(test_suite)
        .unbatched()
        .unexplored()
        .accepting(|record| record.has_type(AType, &[DataType::F32]))
        .named(|name| name.close())
}

/// Gives the increment in `field` this magnitude, and keeps the sign that the suite gives it.
fn fix_magnitude(fields: &mut Fields, field: Field, magnitude: i64) {
    let is_negative = fields.integer(field) < 0;
    fields.fix(field, if is_negative { -magnitude } else { magnitude });
}

/// Declares a batch of single elements with 64-bit increments. The suite chooses a batch that needs several launches.
fn declare_axpy(fields: &mut Fields) -> Box<dyn Test> {
    let increment = BEYOND_INT32 + 1;
    for (field, value) in [
        (Api, API_64),
        (N, 1),
        (Incx, increment),
        (Incy, increment),
        (StrideX, 1),
        (StrideY, 1),
    ] {
        fields.fix(field, value);
    }
    Axpy::declare(fields, Typing::ByLetter)
}

/// Declares a dot product that fits one block of threads, and has a 64-bit increment.
fn declare_dot(fields: &mut Fields) -> Box<dyn Test> {
    for (field, value) in [(Api, API_64), (N, 2), (Algo, 0)] {
        fields.fix(field, value);
    }
    fix_magnitude(fields, Incx, 1);
    fix_magnitude(fields, Incy, BEYOND_INT32);
    Dot::declare(fields, Typing::ByLetter, Conjugation::Plain)
}

/// Declares a rotation of the shortest vectors that are split into chunks.
fn declare_rot(fields: &mut Fields) -> Box<dyn Test> {
    fields.fix(Api, API_64);
    fields.fix(N, BEYOND_INT32);
    fix_magnitude(fields, Incx, 1);
    fix_magnitude(fields, Incy, 1);
    Rot::declare(fields, Typing::ByLetter)
}
