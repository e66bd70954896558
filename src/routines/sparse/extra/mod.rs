//! Sums and products of two sparse matrices, whose result is sparse.

mod product;
mod sum;

use product::{Csrgemm, Csrgemm2, Term};
use sum::{Csrgeam, csrgeam, csrgeam2};

use super::{routine, typed};
use crate::routines::Routine;
use crate::suite::field::Field::{self, Alpha, Alphai, BaseA, BaseB, BaseC, Beta, Betai, TransA, TransB};
use crate::suite::name::Name;

pub const ROUTINES: &[&Routine] = &[
    &routine("csrgeam", "extra", |fields| Csrgeam::declare(fields, csrgeam)).named(sum_name),
    &routine("csrgeam2", "extra", |fields| Csrgeam::declare(fields, csrgeam2)).named(sum_name),
    &routine("csrgemm", "extra", Csrgemm::declare)
        .named(|name| sized(name, &[Field::K, TransA, TransB, BaseA, BaseB, BaseC])),
    &routine("csrgemm2_a", "extra", |fields| Csrgemm2::declare(fields, Term::Product))
        .named(|name| sized(name, &[Field::K, Alpha, Alphai, TransA, TransB, BaseA, BaseB, BaseC])),
    &routine("csrgemm2_b", "extra", |fields| Csrgemm2::declare(fields, Term::Addend))
        .named(|name| sized(name, &[Beta, Betai, BaseA, BaseB, BaseC])),
];

/// Upstream spells `N` where `M` is meant, so cases that differ only in `M` are told apart by their `_tN`.
fn sized(name: &mut Name, fields: &[Field]) {
    typed(name, &[Field::N, Field::N]);
    name.fields(fields);
}

fn sum_name(name: &mut Name) {
    sized(name, &[Alpha, Alphai, Beta, Betai, BaseA, BaseB, BaseC]);
}
