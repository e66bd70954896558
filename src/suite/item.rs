//! A test entry compiled for expansion: keys become numbers and scalars are converted once.

use std::collections::BTreeMap;

use super::Mistake;
use super::schema::{Column, Datatypes, FieldType, Schema, Strings};
use super::source::Mark;
use super::yaml::{Kind, MAX_NODES, Map, Node, Scalar};

/// A key's number. The fields of `Arguments` come first, in their order.
pub type Key = usize;
pub type Fields = Vec<(Key, Item)>;

pub enum Item {
    Value(Value),
    List(Vec<Item>),
    /// Fields to lay over the case.
    Bundle(Fields),
    /// `function: {name: precision}`: values for a key and its partner, taken together.
    Pairs(Vec<(Item, Item)>),
}

pub struct Value {
    pub scalar: Scalar,
    /// The value as its field holds it. A mistake counts only if no later bundle overwrites it.
    pub word: Result<u64, Box<Mistake>>,
    /// Written as `f32_c` or the like, in an enum field.
    pub is_complex_label: bool,
    pub at: Mark,
}

/// An item of `Dictionary lists to expand`.
#[derive(Clone, Copy)]
pub enum BundleRule {
    Plain(Key),
    Pair(Key, Key),
}

impl Item {
    /// An upper limit on the cases that this item multiplies out to.
    pub fn cases(&self) -> f64 {
        match self {
            Self::Value(_) => 1.0,
            // An empty list gives no case, but the walk to it still costs time.
            Self::List(items) => items.iter().map(Self::cases).sum::<f64>().max(1.0),
            Self::Bundle(fields) => fields.iter().map(|(_, item)| item.cases()).product(),
            Self::Pairs(pairs) => pairs.iter().map(|(_, partner)| partner.cases()).sum::<f64>().max(1.0),
        }
    }

    pub fn is_empty_list(&self) -> bool {
        matches!(self, Self::List(items) if items.iter().all(Self::is_empty_list))
    }

    /// Whether a bundle in it may lay a value over `key`.
    pub fn sets(&self, key: Key) -> bool {
        match self {
            Self::Value(_) => false,
            Self::List(items) => items.iter().any(|item| item.sets(key)),
            Self::Bundle(fields) => fields.iter().any(|(own, item)| *own == key || item.sets(key)),
            Self::Pairs(_) => true,
        }
    }

    /// Calls `visit` with each value in it, and the key that it is for.
    pub fn for_each_value(&self, key: Key, visit: &mut impl FnMut(Key, &Value)) {
        match self {
            Self::Value(value) => visit(key, value),
            Self::List(items) => items.iter().for_each(|item| item.for_each_value(key, visit)),
            Self::Bundle(fields) => fields.iter().for_each(|(key, item)| item.for_each_value(*key, visit)),
            Self::Pairs(_) => {}
        }
    }
}

pub struct Compiler<'a> {
    pub schema: &'a Schema,
    pub datatypes: &'a Datatypes,
    pub strings: &'a mut Strings,
    pub keys: BTreeMap<String, Key>,
    pub rules: Vec<BundleRule>,
    /// Each use of a key that is not a field of the record.
    pub foreign_uses: Vec<(Key, Mark)>,
    /// What is expanded as upstream does it, though that is not what it says.
    pub losses: Vec<Mistake>,
    /// A library's log spells a field as its API does: `m` for `M`.
    pub ignores_letter_case: bool,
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
            foreign_uses: Vec::new(),
            losses: Vec::new(),
            ignores_letter_case: false,
            range_values: 0,
        }
    }

    pub fn key(&mut self, name: &str) -> Key {
        if let Some(&key) = self.keys.get(name) {
            return key;
        }
        let is_it = |column: &Column| column.name.eq_ignore_ascii_case(name);
        if let Some(key) = self
            .schema
            .columns
            .iter()
            .position(is_it)
            .filter(|_| self.ignores_letter_case)
        {
            return key;
        }
        self.keys.insert(name.into(), self.keys.len());
        self.keys.len() - 1
    }

    /// The fields of a test or of a bundle.
    pub fn fields_of(&mut self, node: &Node, what: &str) -> Result<Fields, Mistake> {
        for (key, at) in &node.replaced {
            self.losses.push(Mistake::new(
                *at,
                format!("this `{key}` is lost to a later one; is a `-` missing?"),
            ));
        }
        self.fields(node.map(what)?)
    }

    pub fn fields(&mut self, map: &Map) -> Result<Fields, Mistake> {
        let mut fields = Vec::with_capacity(map.len());
        for (name, (at, node)) in map {
            let key = self.key(name);
            if key >= self.schema.columns.len() {
                self.foreign_uses.push((key, *at));
            }
            fields.push((key, self.item(key, node)?));
        }
        Ok(fields)
    }

    fn item(&mut self, key: Key, node: &Node) -> Result<Item, Mistake> {
        let rule = self
            .rules
            .iter()
            .copied()
            .find(|rule| matches!(rule, BundleRule::Plain(k) | BundleRule::Pair(k, _) if *k == key));
        let item = match (&node.kind, rule) {
            (Kind::List(elements), Some(BundleRule::Plain(_))) => {
                let bundles = elements
                    .iter()
                    .map(|element| self.fields_of(element, "each item of this bundle"));
                Item::List(
                    bundles
                        .map(|fields| fields.map(Item::Bundle))
                        .collect::<Result<_, _>>()?,
                )
            }
            (Kind::Map(_), Some(BundleRule::Plain(_))) => {
                Item::List(vec![Item::Bundle(self.fields_of(node, "a bundle")?)])
            }
            (Kind::Map(map), Some(BundleRule::Pair(_, partner))) => {
                let mut pairs = Vec::new();
                for (name, (at, value)) in map {
                    pairs.push((
                        Item::Value(self.value(key, Scalar::Text(name.clone()), *at)),
                        self.item(partner, value)?,
                    ));
                }
                Item::Pairs(pairs)
            }
            (Kind::Map(_), None) => {
                let mut value = self.value(key, Scalar::Null, node.at);
                value.word = Err(Box::new(Mistake::new(
                    node.at,
                    "a map is a value only of a key in `Dictionary lists to expand`",
                )));
                Item::Value(value)
            }
            (Kind::List(elements), _) => Item::List(
                elements
                    .iter()
                    .map(|element| self.item(key, element))
                    .collect::<Result<_, _>>()?,
            ),
            (Kind::Scalar(scalar), Some(BundleRule::Plain(_))) if key >= self.schema.columns.len() => {
                let message = format!(
                    "`{}` takes a map of fields or a list of such maps, so this value is ignored",
                    self.name(key)
                );
                self.losses.push(Mistake::new(node.at, message));
                Item::Value(self.value(key, scalar.clone(), node.at))
            }
            (Kind::Scalar(scalar), _) => match scalar {
                Scalar::Text(text) if let Some(range) = parse_range(text) => self.range(key, range, node.at)?,
                _ => Item::Value(self.value(key, scalar.clone(), node.at)),
            },
        };
        if item.is_empty_list() {
            self.losses.push(Mistake::new(
                node.at,
                format!("this list or range of `{}` is empty, and gives no case", self.name(key)),
            ));
        }
        Ok(item)
    }

    fn name(&self, key: Key) -> &str {
        self.keys
            .iter()
            .find(|(_, own)| **own == key)
            .map_or("", |(name, _)| name)
    }

    pub fn value(&mut self, key: Key, scalar: Scalar, at: Mark) -> Value {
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
        let distortion = word
            .as_ref()
            .ok()
            .and_then(|&word| self.datatypes.distortion(&scalar, word, column));
        self.losses.extend(distortion.map(|message| Mistake::new(at, message)));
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

    /// Counts from `first` by `step`, and stops before reaching or passing `last + 1`.
    fn range(&mut self, key: Key, [first, last, step]: [i128; 3], at: Mark) -> Result<Item, Mistake> {
        let count =
            range_length([first, last, step]).ok_or_else(|| Mistake::new(at, "the step of a range cannot be 0"))?;
        if count > (MAX_NODES - self.range_values) as i128 {
            return Err(Mistake::new(
                at,
                format!("this document's ranges pass the limit of {MAX_NODES} values"),
            ));
        }
        self.range_values += count as usize;
        Ok(Item::List(
            (0..count)
                .map(|i| Item::Value(self.value(key, Scalar::Int(first + i * step), at)))
                .collect(),
        ))
    }
}

/// `None` for a step of 0.
pub fn range_length([first, last, step]: [i128; 3]) -> Option<i128> {
    Some((last + 1 - first + step - step.signum()).checked_div(step)?.max(0))
}

/// `a..b` or `a..b..step`.
pub fn parse_range(text: &str) -> Option<[i128; 3]> {
    let mut parts = text
        .split("..")
        .map(|part| part.trim().parse::<i64>().ok().map(i128::from));
    let range = [parts.next()??, parts.next()??, parts.next().unwrap_or(Some(1))?];
    parts.next().is_none().then_some(range)
}
