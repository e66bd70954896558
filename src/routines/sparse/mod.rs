//! hipSPARSE's routines.

mod conversion;
mod csr;
mod dense;
mod expected_csr;
mod extra;
mod generic;
mod handle;
mod level1;
mod multiply;
mod pivot;
mod precond;
mod reorder;
mod solve;
mod sparse_vector;
mod triangular;

use crate::data::options::Batching;
use crate::data::scalar::DataType;
use crate::harness::routine::{Body, Declare, Form, Routine};
use crate::suite::field::{Field, Role};
use crate::suite::library::Library;
use crate::suite::name::Name;
use crate::suite::record::{FieldValue, Record};

pub fn routines() -> impl Iterator<Item = &'static Routine> {
    let arithmetic = [
        level1::ROUTINES,
        multiply::ROUTINES,
        solve::ROUTINES,
        extra::ROUTINES,
        reorder::ROUTINES,
    ];
    let groups = arithmetic.into_iter().chain(precond::GROUPS).chain(conversion::GROUPS);
    groups.chain([generic::ROUTINES, handle::ROUTINES]).flatten().copied()
}

/// A routine that takes the four float types, unless `accepting` says otherwise.
const fn routine(name: &'static str, group: &'static str, declare: Declare) -> Routine {
    Routine {
        library: Library::Sparse,
        name,
        group,
        body: Body::Run(declare),
        forms: &[Batching::Plain],
        name_parts: |name| typed(name, &[]),
        accepts: |case| case.has_type(Field::ComputeType, DataType::FLOATS),
        also_accepts_batched: |_| false,
        strides: None,
        is_ours: false,
    }
}

fn takes_real(case: &Record) -> bool {
    case.has_type(Field::ComputeType, DataType::REAL_FLOATS)
}

/// The usual name: the compute type, then `fields`.
fn typed(name: &mut Name, fields: &[Field]) {
    name.field(Field::ComputeType).mute_if_bad_arg().fields(fields);
}

pub fn write_name(form: Option<&Form>, name: &mut Name) {
    match form {
        Some(form) => (form.routine.name_parts)(name),
        None => typed(name, &[]),
    }
    // Fields that upstream lacks show only when they are not at their first value, so its names stay as they are.
    for field in [Field::Pattern, Field::Pivot, Field::Placement] {
        name.field_if(name.record.flag(field), field);
    }
    let is_integer =
        matches!(name.record.value(Field::Initialization), FieldValue::Enum(_, Some(l)) if l.name == "rand_int");
    name.word_if(is_integer, "int");
    name.word_if(name.record.flag(Field::OwnStream), "stream");
    for field in Role::UnusualCall.fields() {
        name.word_if(name.record.flag(field), field.into());
    }
}
