//! rocBLAS's routines. Each serves the plain, batched and strided-batched forms, and both integer widths.

mod auxiliary;
mod early;
mod handle;
mod level1;
mod level2;
mod level3;
mod names;
mod operands;
mod scalar;
mod scope;
mod setup;
mod solving;
mod sums;

pub use names::write_name;
pub use scope::out_of_scope;

use crate::api::blas::types::TypeSets;
use crate::data::options::Batching;
use crate::data::scalar::DataType;
use crate::harness::parameters::Fields;
use crate::harness::routine::{Body, Declare, Routine};
use crate::suite::field::Field;
use crate::suite::library::Library;
use crate::suite::record::Record;

pub fn routines() -> impl Iterator<Item = &'static Routine> {
    let upstream = [
        auxiliary::ROUTINES,
        level1::ROUTINES,
        level2::ROUTINES,
        level3::ROUTINES,
        scope::ROUTINES,
    ];
    upstream.into_iter().flatten().copied().chain([&auxiliary::HANDLE])
}

/// The bits of a suite's `api` field.
const API_64: i64 = 1;
const API_FORTRAN: i64 = 2;
const API_INTERNAL: i64 = 4;

/// Whether a function's letter names its one type, or its arguments name several.
#[derive(Clone, Copy, PartialEq)]
enum Typing {
    ByLetter,
    Ex,
}

impl Typing {
    /// The types that `named_by` give an `_ex` function. The other has the case's main type throughout.
    fn types<const COUNT: usize>(self, fields: &mut Fields, named_by: [Field; COUNT]) -> [DataType; COUNT] {
        match self {
            Self::ByLetter => [fields.ty(); COUNT],
            Self::Ex => named_by.map(|field| fields.data_type(field)),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Rank {
    One,
    /// The product's mirror image is added too.
    Two,
}

/// A routine with all three forms that takes the four float types, unless its entry says otherwise.
const fn routine(name: &'static str, group: &'static str, declare: Declare) -> Routine {
    with_body(name, group, Body::Run(declare))
}

const fn with_body(name: &'static str, group: &'static str, body: Body) -> Routine {
    Routine {
        library: Library::Blas,
        name,
        group,
        body,
        forms: Batching::ALL,
        name_parts: names::type_only,
        accepts: is_float,
        also_accepts_batched: |_| false,
        strides: None,
        is_ours: false,
    }
}

impl Routine {
    const fn unbatched(self) -> Self {
        Self {
            forms: &[Batching::Plain],
            ..self
        }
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

/// Whether `fields` hold one of the combinations of types that an `_ex` function takes.
fn has_types(case: &Record, fields: &[Field], sets: TypeSets) -> bool {
    sets.iter().any(|set| {
        fields
            .iter()
            .zip(*set)
            .all(|(&field, &ty)| case.data_type(field) == Some(ty))
    })
}
