//! `KEY=TEXT`, as `--where` and `--set` take it, and what it means as a condition.

use std::fmt;
use std::str::FromStr;

use crate::suite::filter::Glob;
use crate::suite::record::{FieldValue, Record};

#[derive(Clone, Debug)]
pub struct Pair {
    pub key: String,
    pub text: String,
}

#[derive(Debug, thiserror::Error)]
#[error("expected a field's name, `=` and a value, as in N=33")]
pub struct NoPair;

impl FromStr for Pair {
    type Err = NoPair;

    fn from_str(word: &str) -> Result<Self, NoPair> {
        let (key, text) = word
            .split_once('=')
            .filter(|(key, _)| !key.trim().is_empty())
            .ok_or(NoPair)?;
        Ok(Self {
            key: key.trim().into(),
            text: text.trim().into(),
        })
    }
}

impl fmt::Display for Pair {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}={}", self.key, self.text)
    }
}

pub struct Condition<'a> {
    key: &'a str,
    glob: Glob,
    /// For labels and letters, whose case does not count.
    lower_case: Glob,
    integer: Option<i64>,
    real: Option<f64>,
}

impl<'a> Condition<'a> {
    pub fn new(Pair { key, text }: &'a Pair) -> Self {
        let (glob, lower_case) = (Glob::new(text), Glob::new(&text.to_lowercase()));
        Self {
            key,
            glob,
            lower_case,
            integer: text.parse().ok(),
            real: text.parse().ok(),
        }
    }

    pub fn holds_for(&self, record: &Record) -> bool {
        let Some(slot) = record.schema.slot_named(self.key) else {
            return false;
        };
        let is_spelt = |word: &str| self.lower_case.matches(&word.to_lowercase());
        match record.value_at(slot) {
            FieldValue::Text(text) => self.glob.matches(text),
            FieldValue::Letter(letter) => is_spelt(&letter.to_string()),
            FieldValue::Enum(number, Some(label)) => {
                is_spelt(&label.name) || is_spelt(&label.short) || self.integer == Some(number)
            }
            FieldValue::Bool(flag) => is_spelt(&flag.to_string()) || self.integer == Some(flag.into()),
            FieldValue::Int(number) | FieldValue::Enum(number, None) => match (self.integer, self.real) {
                (Some(wanted), _) => wanted == number,
                (None, Some(wanted)) => wanted == number as f64,
                (None, None) => is_spelt(&number.to_string()),
            },
            value @ FieldValue::Float(number) => {
                self.real == Some(number) || is_spelt(&number.to_string()) || is_spelt(&value.to_string())
            }
        }
    }
}
