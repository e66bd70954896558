//! A rule's `when`: how it is parsed, and how it is evaluated.
//!
//! Facts arrive in stages. The machine is known first, then a case's parameters, then its matrix, then each call. So a
//! condition has three truth values, and can be asked at any stage whether it may still hold.

use super::facts::{Fact, Facts};
use super::key::{Key, Literal, Subject};
use super::names::Names;
use super::tree::{Parsed, Value};
use crate::api::call::Arg;
use crate::api::param::Kind;
use crate::suite::suggestion;

/// The value of a condition, in three-valued logic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Truth {
    False,
    /// The condition depends on something that is not known yet.
    Unknown,
    True,
}

impl From<bool> for Truth {
    fn from(holds: bool) -> Self {
        if holds { Self::True } else { Self::False }
    }
}

/// A test of a machine, a case, a call or an element.
pub struct Condition(Node);

enum Node {
    All(Vec<Node>),
    Any(Vec<Node>),
    Not(Box<Node>),
    OneOf(Key, Vec<Literal>),
    Compare(Key, Comparison, Operand),
}

#[derive(Clone, Copy, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
enum Comparison {
    Equals,
    DiffersFrom,
    AtLeast,
    AtMost,
    GreaterThan,
    LessThan,
    MultipleOf,
}

enum Operand {
    Number(f64),
    Key(Key),
}

/// Parses the conditions of one place in a rule.
pub(super) struct Parser<'a> {
    pub names: &'a Names<'a>,
    /// The subjects that are known where these conditions are evaluated.
    pub subjects: &'a [Subject],
    /// A description of where they are evaluated, for messages.
    pub place: &'a str,
}

impl Parser<'_> {
    /// Parses `key: test` pairs, all of which must hold.
    pub fn all_of<'v>(&self, pairs: impl IntoIterator<Item = &'v Value>) -> Parsed<Condition> {
        let nodes = pairs.into_iter().map(|pair| self.pair(pair)).collect::<Parsed<_>>()?;
        Ok(Condition(Node::All(nodes)))
    }

    /// Parses an optional map of such pairs. Without one, the condition always holds.
    pub fn optional(&self, map: Option<&Value>) -> Parsed<Condition> {
        let entries = map.map(Value::entries).transpose()?;
        self.all_of(entries.iter().flat_map(|entries| &entries.values))
    }

    fn map(&self, map: &Value) -> Parsed<Node> {
        self.optional(Some(map)).map(|condition| condition.0)
    }

    fn pair(&self, value: &Value) -> Parsed<Node> {
        match &*value.key {
            "all" => value.one_or_more(|item| self.map(item)).map(Node::All),
            "any" if value.is_map() => Err(value.error("`any` takes a list, such as [{alpha: 0}, {K: 0}]")),
            "any" => value.one_or_more(|item| self.map(item)).map(Node::Any),
            "not" => Ok(Node::Not(Box::new(self.map(value)?))),
            name => self.test(&self.key(name, value)?, value),
        }
    }

    fn key(&self, name: &str, at: &Value) -> Parsed<Key> {
        let key = Key::parse(name, at, self.names)?;
        if !self.subjects.contains(&key.subject()) {
            return Err(at.error(format!(
                "`{name}` describes {}, which {} cannot test",
                key.subject(),
                self.place
            )));
        }
        Ok(key)
    }

    fn test(&self, key: &Key, test: &Value) -> Parsed<Node> {
        if !test.is_map() {
            return Ok(Node::OneOf(
                key.clone(),
                test.one_or_more(|value| key.literal(value, self.names))?,
            ));
        }
        let mut nodes = Vec::new();
        for part in &test.entries()?.values {
            if &*part.key == "not" {
                let mut inner = part.clone();
                inner.key = test.key.clone();
                nodes.push(Node::Not(Box::new(self.test(key, &inner)?)));
                continue;
            }
            let comparison = part.key.parse().map_err(|_| {
                let known = <Comparison as strum::VariantNames>::VARIANTS;
                let hint = suggestion(&part.key, known.iter().copied());
                part.error(format!("`{}` is none of not, {}{hint}", part.key, known.join(", ")))
            })?;
            let operand = match part.as_number() {
                Some(number) => Operand::Number(number),
                None => Operand::Key(self.key(part.text()?, part)?),
            };
            nodes.push(Node::Compare(key.clone(), comparison, operand));
        }
        Ok(Node::All(nodes))
    }
}

impl Condition {
    /// Returns whether the facts show that the condition holds.
    pub fn holds(&self, facts: &Facts) -> bool {
        self.truth(facts) == Truth::True
    }

    /// Returns whether the condition holds, or still could once more is known.
    pub fn may_hold(&self, facts: &Facts) -> bool {
        self.truth(facts) != Truth::False
    }

    pub fn truth(&self, facts: &Facts) -> Truth {
        self.0.truth(facts)
    }
}

impl Node {
    fn truth(&self, facts: &Facts) -> Truth {
        match self {
            Self::All(nodes) => Self::combine(nodes, facts, Truth::False),
            Self::Any(nodes) => Self::combine(nodes, facts, Truth::True),
            Self::Not(node) => opposite(node.truth(facts)),
            Self::OneOf(key, literals) => facts.test(key, &|fact| {
                literals.iter().any(|literal| is_equal(fact, literal)).into()
            }),
            Self::Compare(key, comparison, Operand::Number(number)) => {
                facts.test(key, &|fact| comparison.holds(fact, Fact::Number(*number)).into())
            }
            Self::Compare(key, comparison, Operand::Key(other)) => facts.test(key, &|left| {
                facts.test(other, &|right| comparison.holds(left, right).into())
            }),
        }
    }

    /// Evaluates `nodes` until one is `decisive`, which is `False` for "all" and `True` for "any".
    fn combine(nodes: &[Self], facts: &Facts, decisive: Truth) -> Truth {
        let mut result = opposite(decisive);
        for node in nodes {
            match node.truth(facts) {
                Truth::Unknown => result = Truth::Unknown,
                truth if truth == decisive => return decisive,
                _ => {}
            }
        }
        result
    }
}

fn opposite(truth: Truth) -> Truth {
    match truth {
        Truth::False => Truth::True,
        Truth::Unknown => Truth::Unknown,
        Truth::True => Truth::False,
    }
}

fn is_equal(fact: Fact, literal: &Literal) -> bool {
    match (fact, literal) {
        (Fact::Scalar(value), Literal::Number(number)) => value.re == *number && value.im == 0.0,
        (_, Literal::Number(number)) => fact.as_number() == Some(*number),
        (Fact::Stored(value, family), Literal::Stored(values)) => values[family as usize] == Some(value),
        (Fact::Text(text), Literal::Pattern(pattern)) => pattern.matches(text),
        (Fact::Text(text), Literal::Word(word)) => word.eq_ignore_ascii_case(text),
        (Fact::Argument(Kind::Choice(choices), Arg::Int(key)), Literal::Word(word)) => choices
            .member(key)
            .is_some_and(|member| word.eq_ignore_ascii_case(member.amd.0)),
        (Fact::Argument(_, argument), Literal::Null) => argument.is_null(),
        _ => false,
    }
}

impl Comparison {
    fn holds(self, left: Fact, right: Fact) -> bool {
        let are_equal = || match (left, right) {
            (Fact::Argument(_, left), Fact::Argument(_, right)) => left == right,
            (Fact::Scalar(left), Fact::Scalar(right)) => left == right,
            (Fact::Text(left), Fact::Text(right)) => left == right,
            _ => right
                .as_number()
                .is_some_and(|number| is_equal(left, &Literal::Number(number))),
        };
        match (self, left.as_number().zip(right.as_number())) {
            (Self::Equals, _) => are_equal(),
            (Self::DiffersFrom, _) => !are_equal(),
            (_, None) => false,
            (Self::AtLeast, Some((left, right))) => left >= right,
            (Self::AtMost, Some((left, right))) => left <= right,
            (Self::GreaterThan, Some((left, right))) => left > right,
            (Self::LessThan, Some((left, right))) => left < right,
            (Self::MultipleOf, Some((left, right))) => left % right == 0.0,
        }
    }
}
