//! The YAML of a rules file, with the file and line of every value, so that each mistake can name its place.

use std::rc::Rc;
use std::str::FromStr;

use strum::VariantNames;

use crate::suite::suggestion;
use crate::suite::yaml::{Documents, Kind, Node, Scalar};

/// A rules file that cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum RulesError {
    #[error("cannot read {file}: {cause}")]
    Unreadable { file: String, cause: std::io::Error },
    #[error("{file}, line {line}: {message}")]
    Mistake { file: String, line: usize, message: String },
}

pub(super) type Parsed<T> = Result<T, RulesError>;

/// One value of a rules file.
#[derive(Clone)]
pub(super) struct Value {
    pub file: Rc<str>,
    /// The key that it belongs to, for messages.
    pub key: Rc<str>,
    /// Counted from 1.
    pub line: usize,
    node: Rc<Node>,
}

impl Value {
    /// Parses each YAML document of a file.
    pub fn documents(file: &str, text: &str) -> Parsed<Vec<Self>> {
        let mut parser = Documents::new(text);
        let mut documents = Vec::new();
        loop {
            match parser.next() {
                Ok(Some(node)) => {
                    let line = node.at.line as usize + 1;
                    documents.push(Self {
                        file: file.into(),
                        key: "a rules file".into(),
                        line,
                        node,
                    });
                }
                Ok(None) => return Ok(documents),
                Err(error) => {
                    let line = error.at.line as usize + 1;
                    return Err(RulesError::Mistake {
                        file: file.into(),
                        line,
                        message: error.message,
                    });
                }
            }
        }
    }

    pub fn error(&self, message: impl Into<String>) -> RulesError {
        RulesError::Mistake {
            file: self.file.to_string(),
            line: self.line,
            message: message.into(),
        }
    }

    pub fn is_map(&self) -> bool {
        matches!(self.node.kind, Kind::Map(_))
    }

    pub fn is_null(&self) -> bool {
        matches!(self.node.kind, Kind::Scalar(Scalar::Null))
    }

    /// Returns whether this is nothing at all, or a map of nothing.
    pub fn is_empty(&self) -> bool {
        self.is_null() || matches!(&self.node.kind, Kind::Map(map) if map.is_empty())
    }

    /// Returns a single value as it was typed, even if that is `null` or nothing.
    pub fn spelling(&self) -> Option<&str> {
        match &self.node.kind {
            Kind::Scalar(Scalar::Text(text)) => Some(text.trim()),
            _ => self.node.spelling.as_deref(),
        }
    }

    /// Returns a single value as it was typed. A blank one is refused: taken for absent, it would widen the rule.
    pub fn text(&self) -> Parsed<&str> {
        match self.spelling() {
            None => Err(self.error(format!("`{}` takes a single value", self.key))),
            Some(text) if text.is_empty() || self.is_null() => Err(self.blank()),
            Some(text) => Ok(text),
        }
    }

    fn blank(&self) -> RulesError {
        self.error(format!("`{}` is blank; give it a value, or remove it", self.key))
    }

    pub fn as_number(&self) -> Option<f64> {
        match self.node.kind {
            Kind::Scalar(Scalar::Int(number)) => Some(number as f64),
            Kind::Scalar(Scalar::Bool(flag)) => Some(u8::from(flag).into()),
            _ => self.spelling()?.parse().ok().filter(|number: &f64| number.is_finite()),
        }
    }

    /// Parses the name of one of an enum's variants.
    pub fn variant<T: FromStr + VariantNames>(&self) -> Parsed<T> {
        self.text()?.parse().map_err(|_| self.not_one_of(T::VARIANTS))
    }

    pub fn not_one_of(&self, choices: &[&str]) -> RulesError {
        let text = self.spelling().unwrap_or_default();
        self.error(format!(
            "`{text}` is not a value of `{}`, which takes {}",
            self.key,
            choices.join(", ")
        ))
    }

    /// Returns the items of a list, which may be empty. Any other value counts as a list of one.
    pub fn items(&self) -> Vec<Self> {
        let item = |node: &Rc<Node>| Self {
            line: node.at.line as usize + 1,
            node: node.clone(),
            ..self.clone()
        };
        match &self.node.kind {
            Kind::List(nodes) => nodes.iter().map(item).collect(),
            Kind::Scalar(_) | Kind::Map(_) => vec![self.clone()],
        }
    }

    /// Parses a single value, or each item of a list that is not empty.
    pub fn one_or_more<T>(&self, parse: impl FnMut(&Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let items = self.items();
        if items.is_empty() {
            return Err(self.blank());
        }
        items.iter().map(parse).collect()
    }

    /// Returns the entries of a map that is not empty, in the order in which they were written.
    pub fn entries(&self) -> Parsed<Entries> {
        let map = match &self.node.kind {
            Kind::Map(map) if !map.is_empty() => map,
            Kind::Map(_) | Kind::Scalar(Scalar::Null) => return Err(self.blank()),
            _ => return Err(self.error(format!("`{}` takes a map of `key: value` pairs", self.key))),
        };
        if let Some((key, at)) = self.node.replaced.first() {
            let first = Self {
                line: at.line as usize + 1,
                ..self.clone()
            };
            return Err(first.error(format!("`{key}` is given twice")));
        }
        let mut pairs: Vec<_> = map.iter().collect();
        pairs.sort_by_key(|(_, (at, _))| (at.line, at.column));
        let values = pairs.into_iter().map(|(key, (at, node))| Self {
            file: self.file.clone(),
            key: key.as_str().into(),
            line: at.line as usize + 1,
            node: node.clone(),
        });
        Ok(Entries {
            map: self.clone(),
            values: values.collect(),
        })
    }

    /// Writes the value as YAML on one line, with its aliases expanded.
    pub fn to_flow(&self) -> String {
        flow(&self.node)
    }
}

fn flow(node: &Node) -> String {
    match &node.kind {
        Kind::Scalar(Scalar::Text(text)) => quoted(text),
        Kind::Scalar(_) => node.spelling.as_deref().unwrap_or_default().into(),
        Kind::List(items) => format!(
            "[{}]",
            items.iter().map(|item| flow(item)).collect::<Vec<_>>().join(", ")
        ),
        Kind::Map(map) => {
            let pairs: Vec<_> = map
                .iter()
                .map(|(key, (_, value))| format!("{}: {}", quoted(key), flow(value)))
                .collect();
            format!("{{{}}}", pairs.join(", "))
        }
    }
}

/// Quotes text so that YAML reads it as text. JSON's strings are valid YAML.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// The entries of one map.
#[derive(Clone)]
pub(super) struct Entries {
    pub map: Value,
    pub values: Vec<Value>,
}

impl Entries {
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.values.iter().find(|value| &*value.key == key)
    }

    /// Returns the value of `key`. If there is none, the message says that `what` needs one.
    pub fn require(&self, key: &str, what: &str) -> Parsed<&Value> {
        self.get(key)
            .ok_or_else(|| self.map.error(format!("{what} needs `{key}`")))
    }

    /// Returns the text of a key that only informs the reader, and so may be blank.
    pub fn remark(&self, key: &str) -> Parsed<Option<String>> {
        let value = self
            .get(key)
            .filter(|value| !value.is_null() && value.spelling() != Some(""));
        value.map(|value| value.text().map(String::from)).transpose()
    }

    /// Refuses any key that is not in one of the lists, since ignoring a misspelt condition would widen the rule.
    pub fn allow_only(&self, lists: &[&[&str]], what: &str) -> Parsed<()> {
        let known = || lists.iter().flat_map(|keys| keys.iter().copied());
        let Some(unknown) = self.values.iter().find(|value| known().all(|key| key != &*value.key)) else {
            return Ok(());
        };
        let mut hint = suggestion(&unknown.key, known());
        if hint.is_empty() {
            hint = format!(", which takes {}", known().collect::<Vec<_>>().join(", "));
        }
        Err(unknown.error(format!("unknown field `{}` in {what}{hint}", unknown.key)))
    }
}
