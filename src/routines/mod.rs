//! The registry of routines. A routine makes its inputs, calls the library, and names its reference.

mod blas;
pub mod harness;
mod sparse;

use std::sync::LazyLock;

use harness::{Step, Trial};

use crate::device::function::Batching;
use crate::suite::field::Field;
use crate::suite::name::Name;
use crate::suite::record::{FieldValue, Record};
use crate::suite::schema::Library;
use crate::suite::strides::StrideRule;

#[derive(Clone, Copy)]
pub enum Body {
    Run(fn(&mut Trial) -> Step),
    /// Its cases are listed and counted, and skipped for this reason.
    Skip(&'static str),
}

pub struct Routine {
    pub library: Library,
    /// Of the plain form.
    pub name: &'static str,
    pub group: &'static str,
    pub body: Body,
    pub forms: &'static [Batching],
    /// The parameter part of a case's name.
    pub name_parts: fn(&mut Name),
    /// Whether upstream's test takes a record's types. It drops the others.
    pub accepts: fn(&Record) -> bool,
    pub strides: Option<StrideRule>,
    /// Upstream has no such routine.
    pub is_ours: bool,
}

impl Routine {
    pub const fn named(self, name_parts: fn(&mut Name)) -> Self {
        Self { name_parts, ..self }
    }

    pub const fn accepting(self, accepts: fn(&Record) -> bool) -> Self {
        Self { accepts, ..self }
    }

    pub const fn strides(self, rule: StrideRule) -> Self {
        Self { strides: Some(rule), ..self }
    }

    pub const fn ours(self) -> Self {
        Self { is_ours: true, ..self }
    }
}

/// One form of a routine: what a suite's `function` names.
pub struct Form {
    pub routine: &'static Routine,
    pub batching: Batching,
    pub name: String,
}

/// In the order in which cases run.
pub static FORMS: LazyLock<Vec<Form>> = LazyLock::new(|| {
    let forms = |routine: &'static Routine| {
        routine.forms.iter().map(move |&batching| Form { routine, batching, name: batching.spell(routine.name) })
    };
    sparse::routines().chain(blas::routines()).flat_map(forms).collect()
});

/// `function` without its mark of a bad-argument case, and whether it had one.
pub fn split_bad_arg(function: &str) -> (&str, bool) {
    let function = function.strip_suffix(blas::INTERNAL_MARK).unwrap_or(function);
    function.strip_suffix("_bad_arg").map_or((function, false), |routine| (routine, true))
}

/// The place in `FORMS` of what a suite's `function` names.
pub fn find(library: Library, function: &str) -> Option<usize> {
    let name = match split_bad_arg(function).0 {
        // Upstream's suite uses both names.
        "gtsv" => "gtsv2",
        name => name,
    };
    FORMS.iter().position(|form| form.routine.library == library && form.name == name)
}

/// Upstream derives strides only for the strided-batched form, and not for its bad-argument case.
pub fn stride_rule(library: Library, function: &str) -> Option<StrideRule> {
    let form = &FORMS[find(library, function)?];
    form.routine.strides.filter(|_| form.batching == Batching::Strided && form.name == function)
}

/// Appends the parameter part of a case's name. `form` is `None` where no routine claims the record.
pub fn write_name(form: Option<&Form>, record: &Record, text: &mut String) {
    let mut name = Name::new(record, split_bad_arg(record.text(Field::Function)).1, text);
    let parts = form.map(|form| form.routine.name_parts);
    match record.library() {
        Library::Sparse => sparse::write_name(parts, &mut name),
        Library::Blas => blas::write_name(parts, &mut name),
    }
    name.finish();
}

/// Why a record is out of this program's scope, whatever the machine.
pub fn out_of_scope(record: &Record) -> Option<&'static str> {
    if record.library() == Library::Blas { blas::out_of_scope(record) } else { None }
}

/// A record's element types, as `f32_r` or, where they differ, `i8_r,i32_r`.
pub fn types_of(record: &Record) -> String {
    use Field::*;
    let fields: &[_] = if record.library() == Library::Blas {
        &[AType, BType, CType, ComputeType]
    } else {
        &[AType, XType, YType, ComputeType]
    };
    let mut labels: Vec<&str> = Vec::new();
    for field in fields {
        if let FieldValue::Enum(_, Some(label)) = record.value(*field) {
            labels.extend(Some(label.short.as_str()).filter(|label| labels.last() != Some(label)));
        }
    }
    labels.join(",")
}
