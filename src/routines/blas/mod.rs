//! rocBLAS's routines. Each body serves the plain, batched and strided-batched forms, and both integer widths.
//!
//! Relatives share a body too: the declaration of a function says which operands, options and types it has.

mod auxiliary;
mod binding;
mod handle;
mod handle_lifetime;
mod level1;
mod level2;
mod level3;
mod member_scalars;
mod names;
mod problem;
mod scope;
mod solving;

pub use names::write_name;
pub use scope::{INTERNAL_MARK, out_of_scope};

use super::harness::{Step, Trial};
use super::{Body, Routine};
use crate::data::scalar::DataType;
use crate::device::function::Batching;
use crate::suite::field::Field;
use crate::suite::record::Record;
use crate::suite::schema::Library;

pub fn routines() -> impl Iterator<Item = &'static Routine> {
    [auxiliary::ROUTINES, level1::ROUTINES, level2::ROUTINES, level3::ROUTINES, scope::ROUTINES]
        .into_iter()
        .flatten()
        .chain(handle_lifetime::ROUTINES)
}

/// What a routine's body needs.
mod prelude {
    pub(super) use super::binding::Early;
    pub(super) use super::problem::{Bound, Problem};
    pub use crate::data::dense::Dense;
    pub use crate::data::options::*;
    pub use crate::data::scalar::{DataType, ONE, Value, ZERO, real};
    pub use crate::data::view::{Structure, View};
    pub use crate::device::api::blas::*;
    pub use crate::reference::compare::Expected;
    pub use crate::reference::sums::Sums;
    pub use crate::routines::harness::{Content, Output, Step};
    pub use crate::suite::field::Field;
}

/// The bits of a suite's `api` field.
const API_64: i64 = 1;
const API_FORTRAN: i64 = 2;
const API_INTERNAL: i64 = 4;

/// A routine with all three forms that takes the four float types, unless its entry says otherwise.
const fn routine(name: &'static str, group: &'static str, run: fn(&mut Trial) -> Step) -> Routine {
    Routine {
        library: Library::Blas,
        name,
        group,
        body: Body::Run(run),
        forms: Batching::ALL,
        name_parts: names::type_only,
        accepts: is_float,
        strides: None,
        is_ours: false,
    }
}

impl Routine {
    const fn unbatched(self) -> Self {
        Self { forms: &[Batching::Plain], ..self }
    }
}

fn is_float(case: &Record) -> bool {
    case.has_type(Field::AType, DataType::FLOATS)
}

fn is_real(case: &Record) -> bool {
    case.has_type(Field::AType, DataType::REAL_FLOATS)
}

fn is_complex(case: &Record) -> bool {
    case.has_type(Field::AType, DataType::COMPLEX_FLOATS)
}

fn is_float_or_half(case: &Record) -> bool {
    is_float(case) || case.has_type(Field::AType, &[DataType::F16])
}
