//! hipSPARSE's routines.

mod conversion;
mod extra;
mod full;
mod generic;
mod handle;
mod level1;
mod multiply;
mod precond;
mod reorder;
mod solve;
mod stored;
mod triangular;
mod wanted;

use super::harness::{Step, Trial};
use super::{Body, Routine};
use crate::data::scalar::DataType;
use crate::device::function::Batching;
use crate::suite::field::Field;
use crate::suite::name::Name;
use crate::suite::record::{FieldValue, Record};
use crate::suite::schema::Library;

pub fn routines() -> impl Iterator<Item = &'static Routine> {
    let arithmetic = [level1::ROUTINES, multiply::ROUTINES, solve::ROUTINES, extra::ROUTINES, reorder::ROUTINES];
    let groups = arithmetic.into_iter().chain(precond::GROUPS).chain(conversion::GROUPS);
    groups.chain([generic::ROUTINES, handle::ROUTINES]).flatten().copied()
}

/// What a routine's file needs.
mod prelude {
    pub(super) use super::stored::Stored;
    pub(super) use super::{routine, takes_real, typed};
    pub use crate::data::array::Array;
    pub use crate::data::dense::Dense;
    pub use crate::data::options::*;
    pub use crate::data::scalar::{DataType, Value, ZERO};
    pub use crate::data::sparse::Sparse;
    pub use crate::device::api::sparse::*;
    pub use crate::routines::Routine;
    pub use crate::routines::harness::matrices::Seeds;
    pub use crate::routines::harness::{Output, Session, Step, Trial};
    pub use crate::suite::field::Field;
}

/// What the routines of the typed API need besides. `M`, `N` and `K` are parameters, and the rest are fields.
mod typed_prelude {
    pub(super) use super::full::Full;
    pub(super) use super::prelude::*;
    pub(super) use super::stored::{bind_info, describe};
    pub(super) use super::wanted::Wanted;
    pub use crate::device::api::sparse::typed::*;
    pub use crate::device::api::sparse::{C, M, N};
    pub use crate::device::buffers::Role;
    pub use crate::device::function::Function;
    pub use crate::reference::compare::Expected;
    pub use crate::routines::harness::Content;
    pub use crate::suite::field::Field::{
        Alpha, Alphai, BaseA, BaseB, BaseC, Beta, Betai, BlockDim, DirA, GraphTest, Lda, Ldb, Ldc, SolvePolicy, TransA,
        TransB,
    };
}

/// A routine that takes the four float types, unless `accepting` says otherwise.
const fn routine(name: &'static str, group: &'static str, run: fn(&mut Trial) -> Step) -> Routine {
    Routine {
        library: Library::Sparse,
        name,
        group,
        body: Body::Run(run),
        forms: &[Batching::Plain],
        name_parts: |name| typed(name, &[]),
        accepts: |case| case.has_type(Field::ComputeType, DataType::FLOATS),
        strides: None,
        is_ours: false,
    }
}

fn takes_real(case: &Record) -> bool {
    case.has_type(Field::ComputeType, DataType::REAL_FLOATS)
}

/// The usual name: the compute type, then `fields`.
fn typed(name: &mut Name, fields: &[Field]) {
    name.field(Field::ComputeType).or_bad_arg().fields(fields);
}

pub fn write_name(parts: Option<fn(&mut Name)>, name: &mut Name) {
    parts.unwrap_or(|name| typed(name, &[]))(name);
    // Fields that upstream lacks show only when they are not at their first value, so its names stay as they are.
    for field in [Field::Pattern, Field::Pivot, Field::Placement] {
        name.field_if(name.record.flag(field), field);
    }
    let is_integer =
        matches!(name.record.value(Field::Initialization), FieldValue::Enum(_, Some(l)) if l.name == "rand_int");
    name.word_if(is_integer, "int");
    name.word_if(name.record.flag(Field::OwnStream), "stream");
}
