//! Values that come from outside a suite: from a flag or a log. Unlike a suite's, none is taken other than as written.

use super::item::{parse_range, range_length};
use super::library::Library;
use super::schema::{Column, Datatypes, FieldType, Strings};
use super::source::Mark;
use super::yaml::{Documents, Kind, Node, Scalar, resolve};

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadValue(String);

/// What a suite could have after a key: a value, a range, or a list of those.
pub struct Values(Vec<Scalar>);

impl Values {
    pub fn parse(text: &str, limit: usize) -> Result<Self, BadValue> {
        let root = Documents::new(text)
            .next()
            .map_err(|mistake| BadValue(mistake.message))?;
        let mut values = Self(Vec::new());
        root.map(|root| values.add(&root, limit)).transpose()?;
        if values.0.is_empty() {
            Err(BadValue("it gives no value".into()))
        } else {
            Ok(values)
        }
    }

    fn add(&mut self, node: &Node, limit: usize) -> Result<(), BadValue> {
        match &node.kind {
            Kind::Map(_) => return Err(BadValue("a field takes no map".into())),
            Kind::List(elements) => elements.iter().try_for_each(|element| self.add(element, limit))?,
            Kind::Scalar(Scalar::Text(text)) if let Some(range @ [first, _, step]) = parse_range(text) => {
                let length = range_length(range).ok_or_else(|| BadValue("the step of a range cannot be 0".into()))?;
                self.0.extend(
                    (0..length)
                        .take(limit + 1)
                        .map(|place| Scalar::Int(first + place * step)),
                );
            }
            Kind::Scalar(scalar) => self.0.push(scalar.clone()),
        }
        if self.0.len() > limit {
            Err(BadValue(format!("it passes the limit of {limit} values")))
        } else {
            Ok(())
        }
    }

    pub fn words(&self, column: &Column, library: Library, strings: &mut Strings) -> Result<Vec<u64>, BadValue> {
        self.0
            .iter()
            .map(|value| column.word_of(value, library, strings))
            .collect()
    }
}

impl Column {
    /// A value as a program prints it, without its quotes.
    pub fn read(&self, text: &str, library: Library, strings: &mut Strings) -> Result<u64, BadValue> {
        let value = match &self.ty {
            FieldType::Text { .. } | FieldType::Letter => Scalar::Text(text.into()),
            FieldType::Float => text.parse().map_or_else(|_| resolve(text), Scalar::Float),
            FieldType::Bool => resolve(&text.to_lowercase()),
            // Not by YAML's rules, in which `010` is 8.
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
            .word(value, Mark::default(), self, library, strings)
            .map_err(|why| BadValue(why.message))?;
        types
            .distortion(value, word, self)
            .map_or(Ok(word), |why| Err(BadValue(why)))
    }
}
