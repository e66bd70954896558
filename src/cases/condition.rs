//! The `KEY=VALUE` arguments of `--where` and `--set`, and their meaning as a condition on a record.

use std::fmt;
use std::str::FromStr;

use crate::suite::filter::Glob;
use crate::suite::record::{FieldValue, Record};

/// A field's name and the unparsed text of its value.
#[derive(Clone, Debug)]
pub struct KeyValue {
    pub key: String,
    pub text: String,
}

/// The error for an argument that is not `KEY=VALUE`.
#[derive(Debug, thiserror::Error)]
#[error("expected a field's name, `=` and a value, as in N=33")]
pub struct KeyValueError;

impl FromStr for KeyValue {
    type Err = KeyValueError;

    fn from_str(word: &str) -> Result<Self, KeyValueError> {
        let (key, text) = word
            .split_once('=')
            .filter(|(key, _)| !key.trim().is_empty())
            .ok_or(KeyValueError)?;
        Ok(Self {
            key: key.trim().into(),
            text: text.trim().into(),
        })
    }
}

impl fmt::Display for KeyValue {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}={}", self.key, self.text)
    }
}

/// One condition of `--where`. Its value is parsed in every way that some type of field needs.
pub struct Condition<'a> {
    key: &'a str,
    glob: Glob,
    /// The pattern for labels and letters, which match in upper or lower case.
    lower_case: Glob,
    integer: Option<i64>,
    real: Option<f64>,
}

impl<'a> Condition<'a> {
    pub fn new(KeyValue { key, text }: &'a KeyValue) -> Self {
        let glob = Glob::new(text);
        let lower_case = Glob::new(&text.to_lowercase());
        Self {
            key,
            glob,
            lower_case,
            integer: text.parse().ok(),
            real: text.parse().ok(),
        }
    }

    /// Returns whether the record has the field, with a matching value.
    pub fn holds_for(&self, record: &Record) -> bool {
        let Some(slot) = record.schema.slot_named(self.key) else {
            return false;
        };
        let matches_word = |word: &str| self.lower_case.matches(&word.to_lowercase());
        match record.value_at(slot) {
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
            value @ FieldValue::Float(number) => {
                self.real == Some(number) || matches_word(&number.to_string()) || matches_word(&value.to_string())
            }
        }
    }
}
