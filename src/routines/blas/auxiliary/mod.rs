//! Copies between the host and the device, and a handle's modes and life.

mod lifetime;
mod modes;
mod transfer;

use lifetime::Lifetime;
use modes::{AtomicsModes, PointerModes, WithoutAtomics};
use transfer::{Copied, RoundTrip, Waiting};

use super::{is_float_or_half, is_real, routine};
use crate::harness::routine::Declare;
use crate::routines::Routine;
use crate::suite::field::Field;
use crate::suite::name::Name;

pub const ROUTINES: &[&Routine] = &[
    &routine("set_get_pointer_mode", "auxiliary", |_| Box::new(PointerModes))
        .unbatched()
        .named(|_| ()),
    &routine("set_get_atomics_mode", "auxiliary_tensile", |_| Box::new(AtomicsModes))
        .unbatched()
        .named(|_| ()),
    &routine("atomics_mode", "auxiliary_tensile", WithoutAtomics::declare)
        .unbatched()
        .named(|name| _ = name.clear().field(Field::AType)),
    &copies("set_get_vector", name_vector, |fields| {
        RoundTrip::declare(fields, Copied::Vector, Waiting::InTheCall)
    }),
    &copies("set_get_vector_async", name_vector, |fields| {
        RoundTrip::declare(fields, Copied::Vector, Waiting::OnTheStream)
    }),
    &copies("set_get_matrix", name_matrix, |fields| {
        RoundTrip::declare(fields, Copied::Matrix, Waiting::InTheCall)
    }),
    &copies("set_get_matrix_async", name_matrix, |fields| {
        RoundTrip::declare(fields, Copied::Matrix, Waiting::OnTheStream)
    }),
];

pub static HANDLE: Routine = routine("handle", "auxiliary", Lifetime::declare)
    .unbatched()
    .accepting(is_real)
    .named(|name| _ = name.typed().field(Field::N))
    .ours();

const fn copies(name: &'static str, parts: fn(&mut Name), declare: Declare) -> Routine {
    routine(name, "auxiliary", declare)
        .unbatched()
        .accepting(is_float_or_half)
        .named(parts)
}

fn name_vector(name: &mut Name) {
    name.typed().fields(&[Field::N, Field::Incx, Field::Incy, Field::Ldd]);
}

fn name_matrix(name: &mut Name) {
    name.typed()
        .omit_separator()
        .fields(&[Field::M, Field::N, Field::Lda, Field::Ldb, Field::Ldd]);
}
