//! The `KEY=VALUE` argument of `--set`.

use std::fmt;
use std::str::FromStr;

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
