//! Parses YAML into a tree with PyYAML's behaviour, which upstream's suites rely on.
//!
//! The last of duplicate keys wins, merge keys (`<<`) work, and scalars are typed by the rules of YAML 1.1.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use saphyr_parser::{Event, Parser, ScalarStyle, StrInput};

use super::error::{ParseError, Position};

/// The limit on the number of nodes in one document, with each alias counted as the whole tree that it names.
pub const MAX_NODES: usize = 5_000_000;
const MAX_NESTING: usize = 64;

/// A YAML scalar, typed by the rules of YAML 1.1.
#[derive(Clone, Debug, PartialEq)]
pub enum Scalar {
    Null,
    Bool(bool),
    Int(i128),
    Float(f64),
    Text(String),
}

/// A map from each key to the key's position and its value. It is sorted, as upstream sorts a `function` map.
pub type Map = BTreeMap<String, (Position, Rc<Node>)>;

/// The contents of a node.
#[derive(Debug)]
pub enum Kind {
    Scalar(Scalar),
    List(Vec<Rc<Node>>),
    Map(Map),
}

/// A node of the tree. An alias shares the node that its anchor names.
#[derive(Debug)]
pub struct Node {
    pub kind: Kind,
    pub at: Position,
    /// The keys of a map whose values were replaced by a later duplicate, with their positions.
    pub replaced: Vec<(String, Position)>,
    /// The original text of a number, a boolean or a null. The version 4.10 is not the number 4.1.
    pub spelling: Option<Box<str>>,
    /// The number of nodes in this tree, with aliases expanded.
    size: usize,
    height: usize,
}

impl Node {
    fn is_same(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || matches!((&self.kind, &other.kind), (Kind::Scalar(scalar), Kind::Scalar(other)) if scalar == other)
    }

    /// Returns the elements of a list. A null counts as an empty list. `what` describes the node in the error message.
    pub fn list(&self, what: &str) -> Result<&[Rc<Node>], ParseError> {
        match &self.kind {
            Kind::List(elements) => Ok(elements),
            Kind::Scalar(Scalar::Null) => Ok(&[]),
            _ => Err(ParseError::new(self.at, format!("{what} must be a list"))),
        }
    }

    /// Returns the pairs of a map. A null counts as an empty map. `what` describes the node in the error message.
    pub fn map(&self, what: &str) -> Result<&Map, ParseError> {
        match &self.kind {
            Kind::Map(map) => Ok(map),
            Kind::Scalar(Scalar::Null) => Ok(const { &Map::new() }),
            _ => Err(ParseError::new(
                self.at,
                format!("{what} must be a map of `key: value` pairs"),
            )),
        }
    }

    /// Returns the text of a string. `what` describes the node in the error message.
    pub fn text(&self, what: &str) -> Result<&str, ParseError> {
        match &self.kind {
            Kind::Scalar(Scalar::Text(text)) => Ok(text),
            _ => Err(ParseError::new(self.at, format!("{what} must be text"))),
        }
    }
}

/// A parser that returns the documents of a YAML text one at a time.
pub struct Documents<'a> {
    parser: Parser<'a, StrInput<'a>>,
    anchors: FxHashMap<usize, Rc<Node>>,
}

impl<'a> Documents<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            parser: Parser::new_from_str(text),
            anchors: FxHashMap::default(),
        }
    }

    /// Returns the root of the next document, or `None` at the end of the text.
    pub fn next(&mut self) -> Result<Option<Rc<Node>>, ParseError> {
        self.anchors.clear();
        loop {
            match self.event()? {
                (Event::StreamEnd, _) => return Ok(None),
                (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
                (event, at) => return self.node(event, at, 0).map(Some),
            }
        }
    }

    fn event(&mut self) -> Result<(Event<'a>, Position), ParseError> {
        let mark = |at: &saphyr_parser::Marker| Position {
            line: at.line().saturating_sub(1) as u32,
            column: at.col() as u32,
        };
        match self.parser.next_event() {
            Some(Ok((event, span))) => Ok((event, mark(&span.start))),
            Some(Err(error)) => Err(ParseError::new(mark(error.marker()), error.info())),
            None => Ok((Event::StreamEnd, Position::default())),
        }
    }

    /// Builds the node that starts with `event`.
    fn node(&mut self, event: Event<'a>, at: Position, depth: usize) -> Result<Rc<Node>, ParseError> {
        let too_deep = || ParseError::new(at, format!("nesting passes the limit of {MAX_NESTING} levels"));
        if depth > MAX_NESTING {
            return Err(too_deep());
        }
        let mut replaced = Vec::new();
        let mut spelling = None;
        let (kind, anchor) = match event {
            Event::Alias(anchor) => {
                let unknown = || {
                    ParseError::new(
                        at,
                        "this alias must name an anchor that ends earlier in the same document",
                    )
                };
                return self.anchors.get(&anchor).cloned().ok_or_else(unknown);
            }
            Event::Scalar(text, ScalarStyle::Plain, anchor, None) => {
                let scalar = resolve(&text);
                if !matches!(scalar, Scalar::Text(_)) {
                    spelling = Some(text.into());
                }
                (Kind::Scalar(scalar), anchor)
            }
            Event::Scalar(text, _, anchor, _) => (Kind::Scalar(Scalar::Text(text.into_owned())), anchor),
            Event::SequenceStart(anchor, _) => (Kind::List(self.elements(depth)?), anchor),
            Event::MappingStart(anchor, _) => (Kind::Map(self.pairs(depth, &mut replaced)?), anchor),
            _ => return Err(ParseError::new(at, "expected a value")),
        };
        let measure =
            |(size, height): (usize, usize), child: &Rc<Node>| (size + child.size, height.max(child.height + 1));
        let (size, height) = match &kind {
            Kind::Scalar(_) => (1, 0),
            Kind::List(elements) => elements.iter().fold((1, 0), measure),
            Kind::Map(map) => map.values().map(|(_, value)| value).fold((1, 0), measure),
        };
        if size > MAX_NODES {
            return Err(ParseError::new(
                at,
                format!("with its aliases expanded this passes the limit of {MAX_NODES} nodes"),
            ));
        }
        if height > MAX_NESTING {
            return Err(too_deep());
        }
        let node = Rc::new(Node {
            kind,
            at,
            replaced,
            spelling,
            size,
            height,
        });
        if anchor != 0 {
            self.anchors.insert(anchor, node.clone());
        }
        Ok(node)
    }

    fn elements(&mut self, depth: usize) -> Result<Vec<Rc<Node>>, ParseError> {
        let mut elements = Vec::new();
        loop {
            match self.event()? {
                (Event::SequenceEnd, _) => return Ok(elements),
                (event, at) => elements.push(self.node(event, at, depth + 1)?),
            }
        }
    }

    /// Reads the rest of a map, and adds the duplicate keys that it overrides to `replaced`.
    fn pairs(&mut self, depth: usize, replaced: &mut Vec<(String, Position)>) -> Result<Map, ParseError> {
        let mut map = Map::new();
        let mut merged = Vec::new();
        loop {
            let (key, key_at) = match self.event()? {
                (Event::MappingEnd, _) => break,
                (Event::Scalar(key, ..), at) => (key.into_owned(), at),
                (_, at) => return Err(ParseError::new(at, "a key must be plain text")),
            };
            let (event, at) = self.event()?;
            let value = self.node(event, at, depth + 1)?;
            match (key.as_str(), &value.kind) {
                ("<<", Kind::List(sources)) => merged.extend(sources.iter().cloned()),
                ("<<", _) => merged.push(value),
                _ => {
                    let earlier = map.insert(key.clone(), (key_at, value.clone()));
                    if let Some((earlier_at, earlier)) = earlier
                        && !earlier.is_same(&value)
                    {
                        replaced.push((key, earlier_at));
                    }
                }
            }
        }
        for source in merged {
            for (key, value) in source.map("what `<<` merges")? {
                map.entry(key.clone()).or_insert_with(|| value.clone());
            }
        }
        Ok(map)
    }
}

/// Returns the value of an unquoted scalar.
pub fn resolve(text: &str) -> Scalar {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Scalar::Null,
        "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Scalar::Bool(true),
        "false" | "False" | "FALSE" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => Scalar::Bool(false),
        // PyYAML computes its NaN, which leaves the sign bit set; case names show that as `nnan`.
        ".nan" | ".NaN" | ".NAN" => Scalar::Float(-f64::NAN),
        _ => number(text).unwrap_or_else(|| Scalar::Text(text.into())),
    }
}

/// Parses a YAML 1.1 number: a float, or an integer in base 2, 8, 10, 16 or 60 (as in `1:04`).
fn number(text: &str) -> Option<Scalar> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let sign: i8 = if text.starts_with('-') { -1 } else { 1 };
    if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return None;
    }
    let digits = unsigned.replace('_', "");
    let radix = |digits: &str, radix| {
        u64::from_str_radix(digits, radix)
            .ok()
            .filter(|_| !digits.starts_with('+'))
    };
    let whole = match digits.as_str() {
        ".inf" | ".Inf" | ".INF" => return Some(Scalar::Float(f64::from(sign) * f64::INFINITY)),
        _ if digits.contains('.') => {
            let magnitude: f64 = digits.parse().ok()?;
            return is_float_in_yaml(unsigned).then(|| Scalar::Float(f64::from(sign) * magnitude));
        }
        _ if digits.starts_with("0x") => radix(&digits[2..], 16)?,
        _ if digits.starts_with("0b") => radix(&digits[2..], 2)?,
        _ if digits.starts_with('0') => radix(&digits, 8)?,
        _ => {
            let mut parts = digits.split(':');
            let first = radix(parts.next()?, 10)?;
            parts.try_fold(first, |total, part| {
                total.checked_mul(60)?.checked_add(radix(part, 10).filter(|&p| p < 60)?)
            })?
        }
    };
    Some(Scalar::Int(i128::from(sign) * i128::from(whole)))
}

/// Returns whether `unsigned` is a float in YAML 1.1, given that Rust can parse it without its underscores.
///
/// YAML requires a sign in an exponent, and allows an underscore only after a digit of the mantissa.
fn is_float_in_yaml(unsigned: &str) -> bool {
    let is_valid = |exponent: &str| exponent.starts_with(['-', '+']) && !exponent.contains('_');
    !unsigned.starts_with("._")
        && unsigned
            .split_once(['e', 'E'])
            .is_none_or(|(_, exponent)| is_valid(exponent))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_short_float_is_read_as_pyyamls_pattern_says() {
        let float = regex::Regex::new(r"^([0-9][0-9_]*\.[0-9_]*|\.[0-9][0-9_]*)([eE][-+][0-9]+)?$").unwrap();
        let mut texts = vec![String::new()];
        for _ in 0..6 {
            let extended = |text: &String| ['1', '.', '_', 'e', '+'].map(|letter| format!("{text}{letter}"));
            texts = texts.iter().flat_map(extended).collect();
            for text in texts.iter().filter(|text| !text.starts_with('+')) {
                assert_eq!(
                    matches!(resolve(text), Scalar::Float(_)),
                    float.is_match(text),
                    "{text}"
                );
            }
        }
    }

    #[test]
    fn scalars_follow_yaml_1_1() {
        for (text, value) in [
            ("010", 8),
            ("0x0A", 10),
            ("0b11", 3),
            ("1_000", 1000),
            ("1:04", 64),
            ("-0", 0),
        ] {
            assert_eq!(resolve(text), Scalar::Int(value), "{text}");
        }
        for (text, value) in [
            ("1.", 1.0),
            ("-1.0e-5", -1e-5),
            (".5", 0.5),
            ("-.inf", f64::NEG_INFINITY),
        ] {
            assert_eq!(resolve(text), Scalar::Float(value), "{text}");
        }
        for text in ["N", "y", "08", "0o10", "1e-5", "1.0e5", "1..5", "0b", "90a"] {
            assert_eq!(resolve(text), Scalar::Text(text.into()));
        }
        assert_eq!(resolve("OFF"), Scalar::Bool(false));
    }

    #[test]
    fn own_keys_beat_merged_ones_and_earlier_sources_beat_later_ones() {
        let text = "a: &a {x: 1, y: 1}\na: &b {x: 2, y: 2, z: 2}\nc: {y: 3, <<: [*a, *b]}";
        let root = Documents::new(text).next().unwrap().unwrap();
        let merged = root.map("").unwrap()["c"].1.clone();
        let values: Vec<String> = merged
            .map("")
            .unwrap()
            .values()
            .map(|(_, node)| format!("{:?}", node.kind))
            .collect();
        assert_eq!(values, ["Scalar(Int(1))", "Scalar(Int(3))", "Scalar(Int(2))"]);
    }

    #[test]
    fn an_anchor_does_not_reach_the_next_document() {
        let mut documents = Documents::new("a: &a 1\n---\nb: *a");
        assert!(documents.next().is_ok());
        assert_eq!(documents.next().unwrap_err().at.line, 2);
    }
}
