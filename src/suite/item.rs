//! Compiles a test entry for expansion. Keys become numbers, and each scalar is converted once.
//!
//! A *bundle* is a map of fields that are set together, such as the types behind `precision: *f32`. Only the keys in
//! the document's `Dictionary lists to expand` can hold bundles.

use std::collections::BTreeMap;

use super::datatypes::Datatypes;
use super::error::{ParseError, Position};
use super::schema::{Column, FieldType, Schema, Strings};
use super::yaml::{Kind, MAX_NODES, Map, Node, Scalar};

/// The number of a key. The fields of `Arguments` come first and in order, so a field's key is also its column.
pub type Key = usize;
/// The keys that a test or a bundle sets, each with its item.
pub type Fields = Vec<(Key, Item)>;

/// The compiled form of what a suite writes after a key.
pub enum Item {
    Value(Value),
    /// Alternatives, each of which gives its own cases. A range compiles to a list.
    List(Vec<Item>),
    /// Fields that are set together, overriding the case's current values.
    Bundle(Fields),
    /// Values for a key and its partner key that are taken together, as in `function: {name: precision}`.
    Pairs(Vec<(Item, Item)>),
}

/// A single value of a key.
pub struct Value {
    pub scalar: Scalar,
    /// The value as its field stores it. An error counts only if no later bundle overrides the value.
    pub word: Result<u64, Box<ParseError>>,
    /// True if the value is an enum label that names a complex type, such as `f32_c`.
    pub is_complex_label: bool,
    pub at: Position,
}

/// An item of `Dictionary lists to expand`.
#[derive(Clone, Copy)]
pub enum BundleRule {
    /// The key holds a bundle, or a list of bundles.
    Plain(Key),
    /// The first key holds a map from its own values to those of the second key.
    Pair(Key, Key),
}

impl BundleRule {
    /// Returns the key that this rule applies to.
    pub fn key(self) -> Key {
        match self {
            Self::Plain(key) | Self::Pair(key, _) => key,
        }
    }
}

impl Item {
    /// Returns an upper bound on the number of cases that this item expands to.
    pub fn max_cases(&self) -> f64 {
        match self {
            Self::Value(_) => 1.0,
            // An empty list gives no case, but the walk to it still costs time.
            Self::List(items) => items.iter().map(Self::max_cases).sum::<f64>().max(1.0),
            Self::Bundle(fields) => fields.iter().map(|(_, item)| item.max_cases()).product(),
            Self::Pairs(pairs) => pairs
                .iter()
                .map(|(_, partner)| partner.max_cases())
                .sum::<f64>()
                .max(1.0),
        }
    }

    /// Returns whether this is a list that has no values at any depth.
    pub fn is_empty_list(&self) -> bool {
        matches!(self, Self::List(items) if items.iter().all(Self::is_empty_list))
    }

    /// Returns whether a bundle in this item may override `key`.
    pub fn may_set(&self, key: Key) -> bool {
        match self {
            Self::Value(_) => false,
            Self::List(items) => items.iter().any(|item| item.may_set(key)),
            Self::Bundle(fields) => fields
                .iter()
                .any(|(set_key, item)| *set_key == key || item.may_set(key)),
            Self::Pairs(_) => true,
        }
    }

    /// Calls `visit` with each value in this item and the key that it belongs to. Pairs are skipped.
    pub fn visit_values(&self, key: Key, visit: &mut impl FnMut(Key, &Value)) {
        match self {
            Self::Value(value) => visit(key, value),
            Self::List(items) => {
                for item in items {
                    item.visit_values(key, visit);
                }
            }
            Self::Bundle(fields) => {
                for (key, item) in fields {
                    item.visit_values(*key, visit);
                }
            }
            Self::Pairs(_) => {}
        }
    }
}

/// The state of compiling one document's YAML nodes into [`Item`]s.
pub struct Compiler<'a> {
    pub schema: &'a Schema,
    pub datatypes: &'a Datatypes,
    pub strings: &'a mut Strings,
    pub keys: BTreeMap<String, Key>,
    pub rules: Vec<BundleRule>,
    /// Each use of a key that is not a field of the record.
    pub extra_key_uses: Vec<(Key, Position)>,
    /// Everything that expands as it does upstream, but probably not as its author meant.
    pub warnings: Vec<ParseError>,
    /// True if keys match fields in any letter case. A library's log spells a field as its API does: `m` for `M`.
    pub ignores_letter_case: bool,
    /// The number of values that the document's ranges have produced so far.
    range_values: usize,
}

impl<'a> Compiler<'a> {
    pub fn new(schema: &'a Schema, datatypes: &'a Datatypes, strings: &'a mut Strings) -> Self {
        let keys = schema
            .columns
            .iter()
            .map(|column| column.name.clone())
            .zip(0..)
            .collect();
        Self {
            schema,
            datatypes,
            strings,
            keys,
            rules: Vec::new(),
            extra_key_uses: Vec::new(),
            warnings: Vec::new(),
            ignores_letter_case: false,
            range_values: 0,
        }
    }

    /// Returns the number of the key `name`, and assigns a new one if the name is unknown.
    pub fn key(&mut self, name: &str) -> Key {
        if let Some(&key) = self.keys.get(name) {
            return key;
        }
        let has_name = |column: &Column| column.name.eq_ignore_ascii_case(name);
        if self.ignores_letter_case
            && let Some(key) = self.schema.columns.iter().position(has_name)
        {
            return key;
        }
        self.keys.insert(name.into(), self.keys.len());
        self.keys.len() - 1
    }

    /// Returns the name of each key, indexed by [`Key`].
    pub fn key_names(&self) -> Vec<String> {
        let mut names = vec![String::new(); self.keys.len()];
        for (name, &key) in &self.keys {
            names[key].clone_from(name);
        }
        names
    }

    /// Compiles a test or a bundle, and warns of its duplicate keys. `what` describes the node in an error message.
    pub fn fields_of(&mut self, node: &Node, what: &str) -> Result<Fields, ParseError> {
        for (key, at) in &node.replaced {
            self.warnings.push(ParseError::new(
                *at,
                format!("this `{key}` is lost to a later one; is a `-` missing?"),
            ));
        }
        self.fields(node.map(what)?)
    }

    /// Compiles each key of `map`.
    pub fn fields(&mut self, map: &Map) -> Result<Fields, ParseError> {
        let mut fields = Vec::with_capacity(map.len());
        for (name, (at, node)) in map {
            let key = self.key(name);
            if key >= self.schema.columns.len() {
                self.extra_key_uses.push((key, *at));
            }
            fields.push((key, self.item(key, node)?));
        }
        Ok(fields)
    }

    fn item(&mut self, key: Key, node: &Node) -> Result<Item, ParseError> {
        let rule = self.rules.iter().copied().find(|rule| rule.key() == key);
        let item = match (&node.kind, rule) {
            (Kind::List(elements), Some(BundleRule::Plain(_))) => {
                let mut bundles = Vec::with_capacity(elements.len());
                for element in elements {
                    bundles.push(Item::Bundle(self.fields_of(element, "each item of this bundle")?));
                }
                Item::List(bundles)
            }
            (Kind::Map(_), Some(BundleRule::Plain(_))) => {
                Item::List(vec![Item::Bundle(self.fields_of(node, "a bundle")?)])
            }
            (Kind::Map(map), Some(BundleRule::Pair(_, partner))) => {
                let mut pairs = Vec::new();
                for (name, (at, value)) in map {
                    let value_of_key = Item::Value(self.value(key, Scalar::Text(name.clone()), *at));
                    pairs.push((value_of_key, self.item(partner, value)?));
                }
                Item::Pairs(pairs)
            }
            (Kind::Map(_), None) => {
                let mut value = self.value(key, Scalar::Null, node.at);
                let message = "only a key in `Dictionary lists to expand` can have a map as its value";
                value.word = Err(Box::new(ParseError::new(node.at, message)));
                Item::Value(value)
            }
            (Kind::List(elements), _) => {
                let items = elements.iter().map(|element| self.item(key, element));
                Item::List(items.collect::<Result<_, _>>()?)
            }
            (Kind::Scalar(scalar), Some(BundleRule::Plain(_))) if key >= self.schema.columns.len() => {
                let message = format!(
                    "`{}` takes a map of fields or a list of such maps, so this value is ignored",
                    self.name(key)
                );
                self.warnings.push(ParseError::new(node.at, message));
                Item::Value(self.value(key, scalar.clone(), node.at))
            }
            (Kind::Scalar(Scalar::Text(text)), _) if let Some(range) = IntRange::parse(text) => {
                self.range(key, range, node.at)?
            }
            (Kind::Scalar(scalar), _) => Item::Value(self.value(key, scalar.clone(), node.at)),
        };
        if item.is_empty_list() {
            self.warnings.push(ParseError::new(
                node.at,
                format!("this list or range of `{}` is empty, and gives no case", self.name(key)),
            ));
        }
        Ok(item)
    }

    fn name(&self, key: Key) -> &str {
        self.keys
            .iter()
            .find(|(_, known)| **known == key)
            .map_or("", |(name, _)| name)
    }

    /// Converts `scalar` for the field of `key`, and warns if the field cannot hold it as written.
    pub fn value(&mut self, key: Key, scalar: Scalar, at: Position) -> Value {
        let Some(column) = self.schema.columns.get(key) else {
            return Value {
                scalar,
                word: Ok(0),
                is_complex_label: false,
                at,
            };
        };
        let word = self
            .datatypes
            .word(&scalar, at, column, self.schema.library, self.strings);
        if let Ok(word) = word
            && let Some(message) = self.datatypes.conversion_warning(&scalar, word, column)
        {
            self.warnings.push(ParseError::new(at, message));
        }
        let is_complex_label = match (&column.ty, &scalar) {
            (FieldType::Enum(_), Scalar::Text(label)) => {
                let label = label.to_ascii_lowercase();
                let width = label.strip_prefix('f').and_then(|rest| rest.strip_suffix("_c"));
                width.is_some_and(|width| width.parse::<u32>().is_ok())
            }
            _ => false,
        };
        Value {
            scalar,
            word: word.map_err(Box::new),
            is_complex_label,
            at,
        }
    }

    /// Compiles a range to the list of its values.
    fn range(&mut self, key: Key, range: IntRange, at: Position) -> Result<Item, ParseError> {
        let count = range
            .count()
            .map_err(|zero_step| ParseError::new(at, zero_step.to_string()))?;
        if count > (MAX_NODES - self.range_values) as i128 {
            return Err(ParseError::new(
                at,
                format!("this document's ranges pass the limit of {MAX_NODES} values"),
            ));
        }
        self.range_values += count as usize;
        let items = (0..count).map(|index| Item::Value(self.value(key, range.value(index), at)));
        Ok(Item::List(items.collect()))
    }
}

/// A range of integers, written `first..last` or `first..last..step`.
///
/// As upstream does, it counts from `first` by `step`, and stops before reaching or passing `last + 1`.
#[derive(Clone, Copy)]
pub struct IntRange {
    first: i128,
    last: i128,
    step: i128,
}

/// The error for a range that would never end.
#[derive(Debug, thiserror::Error)]
#[error("the step of a range cannot be 0")]
pub struct ZeroStep;

impl IntRange {
    /// Parses a range, or returns `None` if `text` is not one.
    pub fn parse(text: &str) -> Option<Self> {
        let mut parts = text
            .split("..")
            .map(|part| part.trim().parse::<i64>().ok().map(i128::from));
        let range = Self {
            first: parts.next()??,
            last: parts.next()??,
            step: parts.next().unwrap_or(Some(1))?,
        };
        parts.next().is_none().then_some(range)
    }

    /// Returns the number of values in the range.
    pub fn count(self) -> Result<i128, ZeroStep> {
        let Self { first, last, step } = self;
        let count = (last + 1 - first + step - step.signum())
            .checked_div(step)
            .ok_or(ZeroStep)?;
        Ok(count.max(0))
    }

    /// Returns the value at `index`.
    pub fn value(self, index: i128) -> Scalar {
        Scalar::Int(self.first + index * self.step)
    }
}
