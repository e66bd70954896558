//! Gives cases their `fields`, from which reports work out what a fault's cases have in common.
//!
//! Every failure gets them. A sample of the passes is enough for the comparison.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use crate::cases::condition::matrix_word;
use crate::cases::plan::Case;
use crate::harness::declarations;
use crate::harness::parameters::Domain;
use crate::routines::types_of;
use crate::suite::field::Role;
use crate::suite::record::FieldValue;

/// The number of each routine's first passes that are sampled. About as many again are sampled each time that the
/// number of passes triples.
const FIRST_PASSES: u64 = 24;

/// Counts the passes so far, by the index of their routine in `FORMS`.
#[derive(Default)]
pub struct Sampler(FxHashMap<Option<usize>, u64>);

impl Sampler {
    /// Counts a pass, and returns its fields if it is in the sample.
    pub fn fields_of_pass(&mut self, case: &Case) -> Option<String> {
        let passes = self.0.entry(case.target.form).or_default();
        *passes += 1;
        // A hash decides, because a suite's values would repeat in step with any regular pattern.
        let is_sampled = xxhash_rust::xxh3::xxh3_64(&case.packed) % *passes < FIRST_PASSES;
        is_sampled.then(|| fields_of(case))
    }
}

/// Returns the fields that a case's routine reads, as `name=value` separated by spaces.
pub fn fields_of(case: &Case) -> String {
    // The layout follows from the sizes, and the types are written first.
    let is_left_out = |role| {
        matches!(
            role,
            Role::LeadingDimension | Role::Stride | Role::Measurement | Role::ElementType
        )
    };
    let record = &case.record;
    let mut text = String::with_capacity(256);
    let _ = write!(text, "types={}", types_of(record));
    let Some(form) = case.target.form() else { return text };
    for declared in declarations(form, record, case.given.is_some()) {
        let field = declared.field;
        if !record.has(field) || is_left_out(field.role()) {
            continue;
        }
        let _ = match record.value(field) {
            FieldValue::Enum(_, Some(label)) => write!(text, " {field}={}", label.short),
            FieldValue::Letter(letter) => write!(text, " {field}={}", letter.to_ascii_uppercase()),
            FieldValue::Float(number) => write!(text, " {field}={number}"),
            FieldValue::Text(_) if declared.domain == Domain::File => write!(text, " {field}={}", matrix_word(record)),
            value => write!(text, " {field}={value}"),
        };
    }
    text
}
