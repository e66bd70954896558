//! The routines under test, and the registry that lists them.
//!
//! | Module | Contents |
//! |---|---|
//! | `sparse` | hipSPARSE's routines |
//! | `blas` | rocBLAS's routines |
//! | `leading_dimensions` | The minimum leading dimensions of a case, for code that changes its dimensions |
//!
//! A routine has two parts. Its *test* reads a case's parameters, generates inputs, calls the library and compares the
//! outputs with a reference; [`crate::harness`] shows an example. Its *entry*, a [`Routine`], holds what the rest of
//! the program needs to know: the name, the types, how cases are named, the strides, and so on.
//!
//! [`FORMS`] expands the entries into their plain, batched and strided-batched forms. Its order is the order in which
//! cases run, and so decides the shards and the cases that `explore` generates for a seed.

mod blas;
mod leading_dimensions;
mod sparse;

use std::sync::LazyLock;

pub use crate::harness::routine::{Body, Form, Routine, split_bad_arg};
pub use leading_dimensions::{keep_padding, min_leading_dimension};

use crate::api::function::Function;
use crate::data::options::Batching;
use crate::suite::field::Field;
use crate::suite::library::Library;
use crate::suite::name::Name;
use crate::suite::record::{FieldValue, Record};
use crate::suite::strides::{LeadingDimensionRule, StrideRule};
use crate::verdict::rules::{RoutineName, Rules, RulesError, RulesFile};

/// Every form of every routine, in the order in which their cases run.
pub static FORMS: LazyLock<Vec<Form>> = LazyLock::new(|| {
    let mut forms = Vec::new();
    for routine in sparse::routines().chain(blas::routines()) {
        for &batching in routine.forms {
            forms.push(Form {
                routine,
                batching,
                name: batching.spell(routine.name),
            });
        }
    }
    forms
});

/// Returns the built-in rules with the user's `files` applied. A process does this once, and keeps them until it ends.
pub fn read_rules(files: &[RulesFile]) -> Result<&'static Rules, RulesError> {
    Ok(Box::leak(Box::new(Rules::read(files, routine_names())?)))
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

/// Returns the index in [`FORMS`] of the form that a suite's `function` names.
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

/// Returns the routine that is named after a function of rocBLAS, if there is one.
pub fn find_by_blas_function(function: &Function) -> Option<&'static Routine> {
    let name = function.name.trim_start_matches("rocblas_").replace('?', "");
    blas::routines().find(|routine| routine.name == name || routine.log.function_alias == Some(&name))
}

/// Returns the rule that derives the strides of a suite's `function`.
///
/// Upstream derives them only for the strided-batched form, and not for its bad-argument case.
pub fn stride_rule(library: Library, function: &str) -> Option<StrideRule> {
    let form = &FORMS[find(library, function)?];
    let is_derived = form.batching == Batching::Strided && form.name == function;
    if is_derived { form.routine.strides } else { None }
}

/// Returns the rule that fills in the leading dimensions which a test of `function` leaves out.
///
/// A bad-argument case has none, since it sets its own dimensions.
pub fn leading_dimension_rule(library: Library, function: &str) -> Option<LeadingDimensionRule> {
    let (_, is_bad_arg) = split_bad_arg(function);
    if is_bad_arg {
        return None;
    }
    FORMS[find(library, function)?].routine.leading_dimensions
}

/// Appends the parameter part of a case's name to `text`. `form` is `None` if the record's routine is unknown.
pub fn write_name(form: Option<&Form>, record: &Record, text: &mut String) {
    let batching = form.map_or(Batching::Plain, |form| form.batching);
    let (_, is_bad_arg) = split_bad_arg(record.text(Field::Function));
    let mut name = Name::new(record, batching, is_bad_arg, text);
    match record.library() {
        Library::Sparse => sparse::write_name(form, &mut name),
        Library::Blas => blas::write_name(form, &mut name),
    }
    name.finish();
}

/// Returns why a record asks for something outside this program's scope, if it does.
pub fn out_of_scope(record: &Record) -> Option<&'static str> {
    match record.library() {
        Library::Sparse => None,
        Library::Blas => blas::out_of_scope_reason(record),
    }
}

/// Returns a record's element types, as `f32_r` or, where they differ, `i8_r,i32_r`.
pub fn types_of(record: &Record) -> String {
    let mut labels: Vec<&str> = Vec::new();
    for field in record.library().descriptor().shown_types {
        if let FieldValue::Enum(_, Some(label)) = record.value(field) {
            labels.push(&label.short);
        }
    }
    labels.dedup();
    labels.join(",")
}
