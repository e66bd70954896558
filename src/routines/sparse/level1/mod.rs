//! Level 1: operations on a sparse vector x and a dense vector y.
//!
//! Each routine is in the file whose name contains its own. `vector_pair` generates the two vectors for all of them.

mod axpyi;
mod doti_dotci;
mod gthr_gthrz;
mod roti;
mod sctr;
mod vector_pair;

use super::typed;
use crate::routines::Routine;
use crate::suite::field::Field;
use crate::suite::name::Name;

pub const ROUTINES: &[&Routine] = &[
    &axpyi::AXPYI,
    &doti_dotci::DOTI,
    &doti_dotci::DOTCI,
    &gthr_gthrz::GTHR,
    &gthr_gthrz::GTHRZ,
    &roti::ROTI,
    &sctr::SCTR,
];

/// Writes a level 1 case name: the type, `N`, `nnz` and then `rest`.
fn vector_name(name: &mut Name, rest: &[Field]) {
    typed(name, &[Field::N, Field::Nnz]);
    name.fields(rest);
}
