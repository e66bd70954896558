//! Gives cases their `fields`, from which reports tell what a fault's cases share. A sample of the passes is enough for that.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use crate::cases::plan::Case;
use crate::harness::declarations;
use crate::harness::parameters::Domain;
use crate::routines::types_of;
use crate::suite::field::Role;
use crate::suite::record::FieldValue;

/// So many passes of each routine are taken, and about as many again each time that their number trebles.
const FIRST_PASSES: u64 = 24;

/// The passes so far, by the place of their routine in `FORMS`.
#[derive(Default)]
pub struct Sampler(FxHashMap<Option<usize>, u64>);

impl Sampler {
    pub fn fields_of_pass(&mut self, case: &Case) -> Option<String> {
        let passes = self.0.entry(case.target.form).or_default();
        *passes += 1;
        // By a hash, since a suite's values repeat in step with any regular choice.
        (xxhash_rust::xxh3::xxh3_64(&case.packed) % *passes < FIRST_PASSES).then(|| fields_of(case))
    }
}

pub fn fields_of(case: &Case) -> String {
    // The layout follows from the sizes, and the types are written first.
    let is_left_out = |role| {
        matches!(
            role,
            Role::LeadingDimension | Role::Stride | Role::Measurement | Role::ElementType
        )
    };
    let (record, mut text) = (&case.record, String::with_capacity(256));
    let _ = write!(text, "types={}", types_of(record));
    for declared in case
        .target
        .form()
        .into_iter()
        .flat_map(|form| declarations(form, record, case.given.is_some()))
    {
        let field = declared.field;
        let _ = match record.value(field) {
            _ if !record.has(field) || is_left_out(field.role()) => Ok(()),
            FieldValue::Enum(_, Some(label)) => write!(text, " {field}={}", label.short),
            FieldValue::Letter(letter) => write!(text, " {field}={}", letter.to_ascii_uppercase()),
            FieldValue::Float(number) => write!(text, " {field}={number}"),
            FieldValue::Text(_) if declared.domain == Domain::File => {
                write!(
                    text,
                    " {field}={}",
                    record.matrix_name().unwrap_or("none").replace(' ', "_")
                )
            }
            value => write!(text, " {field}={value}"),
        };
    }
    text
}
