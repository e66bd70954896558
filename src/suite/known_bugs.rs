//! Matches cases against a document's `Known bugs`.

use regex::Regex;

use super::error::ParseError;
use super::field::Field;
use super::item::{Compiler, Fields, Item, Key};
use super::schema::{FieldType, Schema, Strings};
use super::yaml::{Kind, Node, Scalar};

enum Condition {
    Function(Regex),
    /// The column with this index holds this integer, enum, letter or interned string.
    Integer(usize, i64),
    Float(usize, f64),
    /// A key that is not in `Arguments` has this value.
    ExtraKey(Key, Scalar),
    /// No case can match, as when the value is invalid for its field.
    Never,
}

/// An item of `Known bugs`: a partial record, which matches every case that has all of its values.
pub struct KnownBug {
    conditions: Vec<Condition>,
    /// The interned list of the GPUs that have the bug, or `None` if all have it.
    pub platforms: Option<u64>,
}

impl KnownBug {
    /// Compiles an item of `Known bugs`. `defaults` is the document's `Defaults` section.
    pub fn compile(node: &Node, defaults: &Fields, compiler: &mut Compiler) -> Result<Self, ParseError> {
        let mut bug = Self {
            conditions: Vec::new(),
            platforms: None,
        };
        for (name, (_, value)) in node.map("an item of `Known bugs`")? {
            match name.parse() {
                Ok(Field::Category) if !compiler.schema.library.descriptor().known_bugs_match_category => {}
                Ok(Field::KnownBugPlatforms) if compiler.schema.slot(Field::KnownBugPlatforms).is_some() => {
                    let list = value.text("`known_bug_platforms`")?.replace([',', ':'], " ");
                    let platforms: Vec<&str> = list.split_whitespace().collect();
                    bug.platforms = (!platforms.is_empty()).then(|| compiler.strings.intern(&platforms.join(" ")));
                }
                Ok(Field::Function) => bug.conditions.push(Condition::Function(wildcard(value)?)),
                // Upstream removes a test's `stride_scale` before it matches known bugs, so only the default is left.
                _ if name == "stride_scale" => {
                    let key = compiler.key(name);
                    let is_equal_default = |(default_key, item): &(Key, Item)| match (item, &value.kind) {
                        (Item::Value(default), Kind::Scalar(scalar)) => {
                            *default_key == key && default.scalar == *scalar
                        }
                        _ => false,
                    };
                    if !defaults.iter().any(is_equal_default) {
                        bug.conditions.push(Condition::Never);
                    }
                    let message = "a known bug sees only the default of `stride_scale`, not the value that a test sets";
                    compiler.warnings.push(ParseError::new(value.at, message));
                }
                _ => bug.conditions.push(equality(compiler.key(name), value, compiler)),
            }
        }
        Ok(bug)
    }

    /// Returns whether a case matches. `words` is its record, and `items` also has the keys outside `Arguments`.
    pub fn matches(&self, schema: &Schema, strings: &Strings, words: &[u64], items: &[Option<&Item>]) -> bool {
        self.conditions.iter().all(|condition| match condition {
            Condition::Function(pattern) => schema
                .slot(Field::Function)
                .is_some_and(|slot| pattern.is_match(strings.get(words[slot]))),
            Condition::Integer(slot, value) => words[*slot] as i64 == *value,
            Condition::Float(slot, value) => f64::from_bits(words[*slot]) == *value,
            Condition::ExtraKey(key, scalar) => {
                matches!(items[*key], Some(Item::Value(value)) if value.scalar == *scalar)
            }
            Condition::Never => false,
        })
    }
}

/// Compiles the condition that `key` has the value in `node`.
fn equality(key: Key, node: &Node, compiler: &mut Compiler) -> Condition {
    let Kind::Scalar(scalar) = &node.kind else {
        return Condition::Never;
    };
    let Some(column) = compiler.schema.columns.get(key) else {
        return Condition::ExtraKey(key, scalar.clone());
    };
    let scalar = match *scalar {
        Scalar::Float(number) if number.fract() == 0.0 => Scalar::Int(number as i128),
        _ => scalar.clone(),
    };
    match (compiler.value(key, scalar, node.at).word, &column.ty) {
        (Ok(word), FieldType::Float) => Condition::Float(key, f64::from_bits(word)),
        (Ok(word), _) => Condition::Integer(key, word as i64),
        (Err(_), _) => Condition::Never,
    }
}

/// Compiles a shell pattern with `*`, `?`, `[set]` and `[!set]`.
///
/// [`Glob`](super::filter::Glob) cannot do this: it follows GoogleTest, in whose filters a bracket is an ordinary
/// character.
fn wildcard(node: &Node) -> Result<Regex, ParseError> {
    let escaped = regex::escape(node.text("`function`")?);
    let replacements = [
        (r"\*", ".*"),
        (r"\?", "."),
        (r"\[!", "[^"),
        (r"\[", "["),
        (r"\]", "]"),
        (r"\-", "-"),
    ];
    let pattern = replacements
        .iter()
        .fold(escaped, |pattern, (from, to)| pattern.replace(from, to));
    Regex::new(&format!("^{pattern}$")).map_err(|_| ParseError::new(node.at, "this is not a valid pattern"))
}
