//! Matches cases against a document's `Known bugs`.

use regex::Regex;

use super::Mistake;
use super::field::Field;
use super::item::{Compiler, Fields, Item, Key};
use super::schema::{FieldType, Schema, Strings};
use super::yaml::{Kind, Node, Scalar};

enum Condition {
    Function(Regex),
    Integer(usize, i64),
    Float(usize, f64),
    /// On a key outside `Arguments`.
    Foreign(Key, Scalar),
    Never,
}

pub struct KnownBug {
    conditions: Vec<Condition>,
    /// The GPUs that have the bug, as a string's number; `None` if all have it.
    pub platforms: Option<u64>,
}

impl KnownBug {
    pub fn compile(node: &Node, defaults: &Fields, compiler: &mut Compiler) -> Result<Self, Mistake> {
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
                // Upstream has removed a test's own by the time that it matches.
                _ if name == "stride_scale" => {
                    let key = compiler.key(name);
                    let is_it = |(own, item): &(Key, Item)| match (item, &value.kind) {
                        (Item::Value(default), Kind::Scalar(scalar)) => *own == key && default.scalar == *scalar,
                        _ => false,
                    };
                    bug.conditions
                        .extend((!defaults.iter().any(is_it)).then_some(Condition::Never));
                    let message = "a known bug sees only the default of `stride_scale`, and no test's own";
                    compiler.losses.push(Mistake::new(value.at, message));
                }
                _ => bug.conditions.push(equality(compiler.key(name), value, compiler)),
            }
        }
        Ok(bug)
    }

    pub fn matches(&self, schema: &Schema, strings: &Strings, words: &[u64], items: &[Option<&Item>]) -> bool {
        self.conditions.iter().all(|condition| match condition {
            Condition::Function(pattern) => schema
                .slot(Field::Function)
                .is_some_and(|slot| pattern.is_match(strings.get(words[slot]))),
            Condition::Integer(slot, value) => words[*slot] as i64 == *value,
            Condition::Float(slot, value) => f64::from_bits(words[*slot]) == *value,
            Condition::Foreign(key, scalar) => {
                matches!(items[*key], Some(Item::Value(value)) if value.scalar == *scalar)
            }
            Condition::Never => false,
        })
    }
}

fn equality(key: Key, node: &Node, compiler: &mut Compiler) -> Condition {
    let Kind::Scalar(scalar) = &node.kind else {
        return Condition::Never;
    };
    let Some(column) = compiler.schema.columns.get(key) else {
        return Condition::Foreign(key, scalar.clone());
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

/// A shell pattern with `*`, `?`, `[set]` and `[!set]`.
fn wildcard(node: &Node) -> Result<Regex, Mistake> {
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
    Regex::new(&format!("^{pattern}$")).map_err(|_| Mistake::new(node.at, "this is not a valid pattern"))
}
