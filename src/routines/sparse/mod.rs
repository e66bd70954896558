//! hipSPARSE's routines, in one folder for each of the library's own groups.
//!
//! | Folder | Kind of routine, with examples |
//! |---|---|
//! | `level1` | A sparse and a dense vector: axpyi, doti, gthr, roti, sctr |
//! | `level2` | A matrix and a vector: csrmv, bsrmv, hybmv, gemvi, csrsv2, bsrsv2 |
//! | `level3` | A sparse and a dense matrix: csrmm, bsrmm, gemmi, csrsm2, bsrsm2 |
//! | `extra` | Two sparse matrices: csrgeam, csrgemm |
//! | `precond` | Incomplete factorisations and banded solvers: csric02, csrilu02, gtsv2, gpsv |
//! | `conversion` | Changes of format, sorting and pruning |
//! | `reorder` | Graph colouring: csrcolor |
//! | `generic` | The generic API: SpMV, SpMM, SDDMM, SpSV, SpSM, SpGEMM and the descriptors |
//! | `auxiliary` | The life cycle of a handle |
//! | `sequences` | Sequences of calls on one descriptor or info object |
//! | `common` | No routines, only the operands and checks that several groups share |
//!
//! The *generic API* takes its types at run time, through descriptors. All other groups make up the *typed API*, which
//! has a function for each type.
//!
//! Each file is named after its routines, and holds their registry entries and their tests. The `mod.rs` of each group
//! lists the entries. `level1/axpyi.rs` is the smallest example, and `level2/csrmv.rs` the smallest with a matrix.
//!
//! *Upstream* means AMD's hipsparse-test, whose routine and case names are kept here.

mod auxiliary;
mod common;
mod conversion;
mod extra;
mod generic;
mod level1;
mod level2;
mod level3;
mod precond;
mod reorder;
mod sequences;

use crate::data::scalar::DataType;
use crate::harness::routine::{Body, Declare, Form};
use crate::routines::Routine;
use crate::suite::field::Field;
use crate::suite::field::Role;
use crate::suite::library::Library;
use crate::suite::name::Name;
use crate::suite::record::{FieldValue, Record};

/// Returns every hipSPARSE routine. The order decides the order of cases and the contents of shards.
pub fn routines() -> impl Iterator<Item = &'static Routine> {
    let groups = [
        level1::ROUTINES,
        level2::PRODUCTS,
        level3::PRODUCTS,
        level2::SOLVES,
        level3::SOLVES,
        extra::ROUTINES,
        reorder::ROUTINES,
        precond::ROUTINES,
        conversion::ROUTINES,
        generic::ROUTINES,
        auxiliary::ROUTINES,
        sequences::ROUTINES,
    ];
    groups.into_iter().flatten().copied()
}

/// Returns a registry entry that accepts the four floating-point types. `Routine::accepting` overrides that.
const fn routine(name: &'static str, group: &'static str, declare: Declare) -> Routine {
    Routine::new(Library::Sparse, name, group, Body::Run(declare))
        .named(|name| typed(name, &[]))
        .accepting(|case| case.has_type(Field::ComputeType, DataType::FLOATS))
}

fn takes_real(case: &Record) -> bool {
    case.has_type(Field::ComputeType, DataType::REAL_FLOATS)
}

/// Writes the usual parameter part of a case's name: the compute type, then `fields`.
fn typed(name: &mut Name, fields: &[Field]) {
    name.field(Field::ComputeType).mute_if_bad_arg().fields(fields);
}

/// Writes the parameter part of a case's name. `form` is `None` if no routine claims the record.
pub fn write_name(form: Option<&Form>, name: &mut Name) {
    match form {
        Some(form) => (form.routine.name_parts)(name),
        None => typed(name, &[]),
    }
    // Fields that upstream lacks appear only when they differ from their default, so that its case names are unchanged.
    for field in [Field::Pattern, Field::Pivot, Field::Placement] {
        name.field_if(name.record.flag(field), field);
    }
    let initialization = name.record.value(Field::Initialization);
    let is_integer = matches!(initialization, FieldValue::Enum(_, Some(label)) if label.name == "rand_int");
    name.word_if(is_integer, "int");
    name.word_if(name.record.flag(Field::OwnStream), "stream");
    name.field_if(name.record.flag(Field::DataExponent), Field::DataExponent);
    for field in Role::UnusualCall
        .fields()
        .chain([Field::RepeatabilityCheck, Field::LeakCheck, Field::ReuseObjects])
    {
        name.word_if(name.record.flag(field), field.into());
    }
}
