//! Converts values that come from a flag or a log.
//!
//! A suite's value may be wrapped or reinterpreted with a warning, as upstream does it. Here that is an error.

use super::datatypes::Datatypes;
use super::error::Position;
use super::item::IntRange;
use super::library::Library;
use super::schema::{Column, FieldType, Strings};
use super::yaml::{Documents, Kind, Node, Scalar, resolve};

/// The reason why a text is not a valid value for a field.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadValue(String);

/// The values of anything that a suite could have after a key: a single value, a range, or a list of those.
pub struct Values(Vec<Scalar>);

impl Values {
    /// Parses `text` as YAML. It must give at least one value, and at most `limit`.
    pub fn parse(text: &str, limit: usize) -> Result<Self, BadValue> {
        let root = Documents::new(text).next().map_err(|error| BadValue(error.message))?;
        let mut values = Self(Vec::new());
        if let Some(root) = root {
            values.add(&root, limit)?;
        }
        if values.0.is_empty() {
            Err(BadValue("it gives no value".into()))
        } else {
            Ok(values)
        }
    }

    fn add(&mut self, node: &Node, limit: usize) -> Result<(), BadValue> {
        match &node.kind {
            Kind::Map(_) => return Err(BadValue("a field cannot have a map as its value".into())),
            Kind::List(elements) => {
                for element in elements {
                    self.add(element, limit)?;
                }
            }
            Kind::Scalar(Scalar::Text(text)) if let Some(range) = IntRange::parse(text) => {
                let count = range.count().map_err(|zero_step| BadValue(zero_step.to_string()))?;
                self.0
                    .extend((0..count).take(limit + 1).map(|index| range.value(index)));
            }
            Kind::Scalar(scalar) => self.0.push(scalar.clone()),
        }
        if self.0.len() > limit {
            Err(BadValue(format!("it passes the limit of {limit} values")))
        } else {
            Ok(())
        }
    }

    /// Converts each value to the word that `column` stores.
    pub fn words(&self, column: &Column, library: Library, strings: &mut Strings) -> Result<Vec<u64>, BadValue> {
        self.0
            .iter()
            .map(|value| column.word_of(value, library, strings))
            .collect()
    }
}

impl Column {
    /// Converts a value as a program prints it, without its quotes, to the word that this column stores.
    pub fn read(&self, text: &str, library: Library, strings: &mut Strings) -> Result<u64, BadValue> {
        let value = match &self.ty {
            FieldType::Text { .. } | FieldType::Letter => Scalar::Text(text.into()),
            FieldType::Float => text.parse().map_or_else(|_| resolve(text), Scalar::Float),
            FieldType::Bool => resolve(&text.to_lowercase()),
            // YAML's rules would read `010` as 8.
            FieldType::Integer { .. } | FieldType::Enum(_) => {
                text.parse().map_or_else(|_| Scalar::Text(text.into()), Scalar::Int)
            }
        };
        self.word_of(&value, library, strings)
    }

    fn word_of(&self, value: &Scalar, library: Library, strings: &mut Strings) -> Result<u64, BadValue> {
        match (&self.ty, value) {
            (FieldType::Bool, Scalar::Bool(_) | Scalar::Int(0 | 1)) => {}
            (FieldType::Bool, _) => return Err(BadValue(format!("`{}` takes true or false", self.name))),
            (FieldType::Enum(labels), &Scalar::Int(number))
                if labels.iter().any(|label| i128::from(label.number) == number) =>
            {
                return Ok(number as u64);
            }
            _ => {}
        }
        let types = Datatypes::default();
        let word = types
            .word(value, Position::default(), self, library, strings)
            .map_err(|why| BadValue(why.message))?;
        types
            .conversion_warning(value, word, self)
            .map_or(Ok(word), |why| Err(BadValue(why)))
    }
}
