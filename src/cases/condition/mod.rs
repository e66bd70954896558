//! The conditions of `--where`, and their meaning for a record.
//!
//! `parse` reads them, both as `KEY=VALUE` and in the words with which a summary says what failures share. `key_value`
//! has the simpler argument of `--set`.

mod key_value;
mod parse;

pub use key_value::KeyValue;

use crate::routines::types_of;
use crate::suite::field::Field;
use crate::suite::filter::Glob;
use crate::suite::record::{FieldValue, Record};
use crate::suite::schema::{FieldType, Schema};

/// One argument of `--where`. A case must meet all of its conditions.
#[derive(Clone, Debug)]
pub struct Conditions(pub Vec<Condition>);

/// One test of a case.
#[derive(Clone, Debug)]
pub struct Condition {
    /// The condition as it was written, for messages.
    pub text: String,
    pub subject: Subject,
    /// The values that the subject may have.
    alternatives: Vec<Alternative>,
    /// True if the subject must have none of those values.
    pub is_negated: bool,
    /// True if only a number can be tested in this way.
    pub is_comparison: bool,
}

/// The part of a case that a condition tests.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    /// The field with this name.
    Field(String),
    /// The element types, as `types_of` writes them.
    Types,
    /// The ids of the known bugs that the case may meet.
    KnownBug,
    /// The condition is a bare word: the case's types, the pattern of its matrix, or a flag that is on.
    Word,
}

#[derive(Clone, Debug)]
enum Alternative {
    Value(Box<Value>),
    /// The numbers from `min` to `max`. With a step, only those a whole number of steps away from `start`.
    Range {
        min: f64,
        max: f64,
        steps: Option<Steps>,
    },
}

#[derive(Clone, Copy, Debug)]
struct Steps {
    start: f64,
    size: f64,
}

/// A value or a glob, parsed in every way that some type of field needs.
#[derive(Clone, Debug)]
struct Value {
    glob: Glob,
    /// The pattern for labels and letters, which match in upper or lower case.
    lower_case: Glob,
    integer: Option<i64>,
    real: Option<f64>,
}

impl Alternative {
    fn value(text: &str) -> Self {
        Self::Value(Box::new(Value {
            glob: Glob::new(text),
            lower_case: Glob::new(&text.to_lowercase()),
            integer: text.parse().ok(),
            real: text.parse().ok(),
        }))
    }

    fn matches(&self, value: FieldValue) -> bool {
        match self {
            Self::Value(wanted) => wanted.matches(value),
            &Self::Range { min, max, steps } => {
                let number = match value {
                    FieldValue::Int(number) | FieldValue::Enum(number, _) => number as f64,
                    FieldValue::Float(number) => number,
                    FieldValue::Bool(_) | FieldValue::Letter(_) | FieldValue::Text(_) => return false,
                };
                (min..=max).contains(&number) && steps.is_none_or(|steps| (number - steps.start) % steps.size == 0.0)
            }
        }
    }
}

impl Value {
    fn matches(&self, value: FieldValue) -> bool {
        let matches_word = |word: &str| self.lower_case.matches(&word.to_lowercase());
        match value {
            FieldValue::Text(text) => self.glob.matches(text),
            FieldValue::Letter(letter) => matches_word(&letter.to_string()),
            FieldValue::Enum(number, Some(label)) => {
                matches_word(&label.name) || matches_word(&label.short) || self.integer == Some(number)
            }
            FieldValue::Bool(flag) => matches_word(&flag.to_string()) || self.integer == Some(flag.into()),
            FieldValue::Int(number) | FieldValue::Enum(number, None) => match (self.integer, self.real) {
                (Some(wanted), _) => wanted == number,
                (None, Some(wanted)) => wanted == number as f64,
                (None, None) => matches_word(&number.to_string()),
            },
            FieldValue::Float(number) => {
                self.real == Some(number) || matches_word(&number.to_string()) || matches_word(&value.to_string())
            }
        }
    }
}

impl Condition {
    /// Returns whether `text` is one of the values that the condition names, whether or not it is negated.
    pub fn names(&self, text: &str) -> bool {
        self.names_value(FieldValue::Text(text))
    }

    fn names_value(&self, value: FieldValue) -> bool {
        self.alternatives.iter().any(|alternative| alternative.matches(value))
    }

    /// Returns whether the record meets the condition. One that lacks the field never does.
    ///
    /// `meets_named_bug` says whether the case may meet one of the known bugs that the condition [names](Self::names).
    pub fn holds_for(&self, record: &Record, meets_named_bug: impl FnOnce() -> bool) -> bool {
        let is_named = match &self.subject {
            Subject::Field(key) => {
                let Some(slot) = record.schema.slot_named(key) else {
                    return false;
                };
                let is_matrix = record.schema.slot(Field::Filename) == Some(slot);
                self.names_value(record.value_at(slot)) || (is_matrix && self.names(&matrix_word(record)))
            }
            Subject::Types => self.names(&types_of(record)),
            Subject::KnownBug => meets_named_bug(),
            Subject::Word => match record.schema.slot_named(&self.text) {
                Some(slot) => matches!(record.value_at(slot), FieldValue::Bool(true)),
                None => self.names(&types_of(record)) || self.names_value(record.value(Field::Pattern)),
            },
        };
        is_named != self.is_negated
    }

    /// Returns whether a condition that is a bare word has a meaning for the records of `schema`.
    pub fn is_word_of(&self, schema: &Schema) -> bool {
        if let Some(slot) = schema.slot_named(&self.text) {
            return schema.columns[slot].ty == FieldType::Bool;
        }
        let is_label_of = |field, word: &str| match schema.slot(field).map(|slot| &schema.columns[slot].ty) {
            Some(FieldType::Enum(labels)) => labels.iter().any(|label| label.short == word),
            _ => false,
        };
        let mut words = self.text.split(',');
        is_label_of(Field::Pattern, &self.text) || words.all(|word| is_label_of(Field::ComputeType, word))
    }
}

/// Returns the one word by which a summary names a record's matrix file.
pub fn matrix_word(record: &Record) -> String {
    record.matrix_name().unwrap_or("none").replace(' ', "_")
}
