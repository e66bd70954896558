//! The registry of routines. A routine declares its parameters, makes its inputs, calls the library, and names its reference.

mod blas;
mod leading_dimensions;
mod sparse;

use std::sync::LazyLock;

pub use crate::harness::routine::{Body, Form, Routine, split_bad_arg};
pub use leading_dimensions::{keep_padding, least_leading};

use crate::data::options::Batching;
use crate::suite::field::Field;
use crate::suite::library::Library;
use crate::suite::name::Name;
use crate::suite::record::{FieldValue, Record};
use crate::suite::strides::{LeadingDimensionRule, StrideRule};
use crate::verdict::rules::{RoutineName, Rules, RulesError, RulesFile};

/// In the order in which cases run.
pub static FORMS: LazyLock<Vec<Form>> = LazyLock::new(|| {
    let forms = |routine: &'static Routine| {
        routine.forms.iter().map(move |&batching| Form {
            routine,
            batching,
            name: batching.spell(routine.name),
        })
    };
    sparse::routines().chain(blas::routines()).flat_map(forms).collect()
});

/// Reads the built-in rules and the user's `files`. A process does this once, and keeps them to its end.
pub fn read_rules(files: &[RulesFile]) -> Result<&'static Rules, RulesError> {
    Ok(Box::leak(Box::new(Rules::read(files, &routine_names())?)))
}

/// Returns the names that a rule's `function` can have.
pub fn routine_names() -> Vec<RoutineName> {
    FORMS
        .iter()
        .map(|form| RoutineName {
            family: form.routine.library,
            name: &form.name,
        })
        .collect()
}

/// The place in `FORMS` of what a suite's `function` names.
pub fn find(library: Library, function: &str) -> Option<usize> {
    let name = match split_bad_arg(function).0 {
        // Upstream's suite uses both names.
        "gtsv" => "gtsv2",
        name => name,
    };
    FORMS
        .iter()
        .position(|form| form.routine.library == library && form.name == name)
}

/// Upstream derives strides only for the strided-batched form, and not for its bad-argument case.
pub fn stride_rule(library: Library, function: &str) -> Option<StrideRule> {
    let form = &FORMS[find(library, function)?];
    form.routine
        .strides
        .filter(|_| form.batching == Batching::Strided && form.name == function)
}

/// A bad-argument case sets its own sizes.
pub fn tight_rule(library: Library, function: &str) -> Option<LeadingDimensionRule> {
    leading_dimensions::rule(FORMS[find(library, function)?].routine.name).filter(|_| !split_bad_arg(function).1)
}

/// Appends the parameter part of a case's name. `form` is `None` where no routine claims the record.
pub fn write_name(form: Option<&Form>, record: &Record, text: &mut String) {
    let batching = form.map_or(Batching::Plain, |form| form.batching);
    let mut name = Name::new(record, batching, split_bad_arg(record.text(Field::Function)).1, text);
    match record.library() {
        Library::Sparse => sparse::write_name(form, &mut name),
        Library::Blas => blas::write_name(form, &mut name),
    }
    name.finish();
}

/// Why a record is out of this program's scope, whatever the machine.
pub fn out_of_scope(record: &Record) -> Option<&'static str> {
    match record.library() {
        Library::Sparse => None,
        Library::Blas => blas::out_of_scope(record),
    }
}

/// A record's element types, as `f32_r` or, where they differ, `i8_r,i32_r`.
pub fn types_of(record: &Record) -> String {
    let fields = record.library().descriptor().shown_types;
    let mut labels: Vec<&str> = Vec::new();
    for field in fields {
        if let FieldValue::Enum(_, Some(label)) = record.value(field) {
            labels.extend(Some(label.short.as_str()).filter(|label| labels.last() != Some(label)));
        }
    }
    labels.join(",")
}
