//! Compiles the top-level sections of one YAML document into the form that the expander needs.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::datatypes::Datatypes;
use super::error::{ParseError, Position, suggestion};
use super::item::{BundleRule, Compiler, Fields, Item, Key};
use super::known_bugs::KnownBug;
use super::schema::{FieldType, Schema, Strings};
use super::yaml::{Kind, Map, Node, Scalar};

/// One YAML document of a suite, compiled for expansion.
pub struct Document {
    pub schema: Schema,
    /// The name of each key, indexed by [`Key`].
    pub key_names: Vec<String>,
    /// Every key, sorted by the code points of its name. Upstream expands lists in this order.
    pub expansion_order: Vec<Key>,
    /// The items of `Dictionary lists to expand`.
    pub rules: Vec<BundleRule>,
    pub defaults: Fields,
    /// The items of `Tests`, each with its position.
    pub tests: Vec<(Position, Fields)>,
    pub known_bugs: Vec<KnownBug>,
    /// The `Functions` section, which maps the name of an API function to the fields that it stands for.
    pub functions: BTreeMap<String, Fields>,
    pub api_name_key: Key,
    pub stride_scale_key: Key,
    /// Each use of a key that nothing reads.
    pub ignored_keys: Vec<(String, Position)>,
    pub warnings: Vec<ParseError>,
    /// The position of the `Arguments` section.
    pub arguments_at: Position,
    /// True if a leading dimension that a test omits gets the minimum that its routine accepts.
    pub has_tight_defaults: bool,
}

impl Document {
    /// Compiles a document. Returns `None` if it has no tests.
    pub fn read(root: &Node, is_bare_list: bool, strings: &mut Strings) -> Result<Option<Self>, ParseError> {
        let sections = Sections(root.map("a suite's document")?);
        if sections.list("Tests")?.is_empty() {
            return sections.misspelling_of("Tests").map_or(Ok(None), Err);
        }
        let (datatypes, mut schema) = read_schema(sections)?;
        let arguments_at = sections.position("Arguments");

        let mut compiler = Compiler::new(&schema, &datatypes, strings);
        compiler.ignores_letter_case = is_bare_list;
        compiler.warnings = ignored_sections(root, sections);
        if compiler.keys.len() < schema.columns.len() {
            return Err(ParseError::new(arguments_at, "`Arguments` declares a field twice"));
        }
        for rule in sections.list("Dictionary lists to expand")? {
            let rule = bundle_rule(rule, &mut compiler)?;
            compiler.rules.push(rule);
        }
        let defaults = compiler.fields(sections.map("Defaults")?)?;
        let mut functions = BTreeMap::new();
        for (name, (_, fields)) in sections.map("Functions")? {
            functions.insert(name.clone(), compiler.fields(fields.map("an item of `Functions`")?)?);
        }
        let mut tests = Vec::new();
        for test in sections.list("Tests")? {
            tests.push((test.at, compiler.fields_of(test, "an item of `Tests`")?));
        }
        let mut known_bugs = Vec::new();
        for bug in sections.list("Known bugs")? {
            known_bugs.push(KnownBug::compile(bug, &defaults, &mut compiler)?);
        }

        let api_name_key = compiler.key(schema.library.descriptor().api_name_key);
        let stride_scale_key = compiler.key("stride_scale");
        let mut read_keys = vec![api_name_key, stride_scale_key, compiler.key("name")];
        if is_bare_list {
            read_keys.push(compiler.key("call_count"));
        }
        let key_names = compiler.key_names();
        let ignored_keys = ignored_keys(&compiler, &read_keys, &key_names);

        let Compiler {
            keys, rules, warnings, ..
        } = compiler;
        record_defaults(&mut schema, &defaults, strings);
        Ok(Some(Self {
            schema,
            key_names,
            expansion_order: keys.into_values().collect(),
            rules,
            defaults,
            tests,
            known_bugs,
            functions,
            api_name_key,
            stride_scale_key,
            ignored_keys,
            warnings,
            arguments_at,
            has_tight_defaults: sections.is_true("Tight defaults"),
        }))
    }
}

/// The top-level map of a document. A section that is missing reads as empty.
#[derive(Clone, Copy)]
struct Sections<'a>(&'a Map);

impl<'a> Sections<'a> {
    fn get(self, name: &str) -> Option<&'a Node> {
        self.0.get(name).map(|(_, node)| &**node)
    }

    fn position(self, name: &str) -> Position {
        self.0.get(name).map(|(at, _)| *at).unwrap_or_default()
    }

    fn list(self, name: &str) -> Result<&'a [Rc<Node>], ParseError> {
        self.get(name).map_or(Ok(&[]), |node| node.list(&format!("`{name}`")))
    }

    fn map(self, name: &str) -> Result<&'a Map, ParseError> {
        self.get(name)
            .map_or(Ok(const { &Map::new() }), |node| node.map(&format!("`{name}`")))
    }

    fn is_true(self, name: &str) -> bool {
        self.get(name)
            .is_some_and(|node| matches!(node.kind, Kind::Scalar(Scalar::Bool(true))))
    }

    /// Reports a section whose name is nearly `section`.
    ///
    /// Unknown sections are allowed, since suites keep their anchors there. A misspelt one would be ignored silently.
    fn misspelling_of(self, section: &str) -> Option<ParseError> {
        let is_near = |name: &str| name != section && !suggestion(name, [section]).is_empty();
        let (name, (at, _)) = self.0.iter().find(|(name, _)| is_near(name))?;
        Some(ParseError::new(
            *at,
            format!("unknown section `{name}`; did you mean `{section}`?"),
        ))
    }
}

fn read_schema(sections: Sections) -> Result<(Datatypes, Schema), ParseError> {
    let mut datatypes = Datatypes::default();
    if let Some(declarations) = sections.get("Datatypes") {
        datatypes.declare(declarations)?;
    }
    let Some(arguments) = sections.get("Arguments") else {
        let message = "this document has no `Arguments`; include a common file";
        return Err(ParseError::new(sections.position("Tests"), message));
    };
    let schema = datatypes.schema(arguments, sections.get("Added arguments"), sections.map("Defaults")?)?;
    Ok((datatypes, schema))
}

/// Returns a warning for each `Tests` or `Known bugs` section that is misspelt, or replaced by a later one.
fn ignored_sections(root: &Node, sections: Sections) -> Vec<ParseError> {
    let mut warnings = Vec::new();
    for name in ["Tests", "Known bugs"] {
        for (_, at) in root.replaced.iter().filter(|(key, _)| key == name) {
            let message = format!("this `{name}` is lost to a later one; put `---` and the includes between them");
            warnings.push(ParseError::new(*at, message));
        }
        if let Some(warning) = sections.misspelling_of(name) {
            warnings.push(warning);
        }
    }
    warnings
}

/// Returns each use of a key that is neither a field, nor a bundle's key, nor one of `read_keys`.
fn ignored_keys(compiler: &Compiler, read_keys: &[Key], key_names: &[String]) -> Vec<(String, Position)> {
    let is_read = |key: Key| read_keys.contains(&key) || compiler.rules.iter().any(|rule| rule.key() == key);
    let ignored = compiler.extra_key_uses.iter().filter(|(key, _)| !is_read(*key));
    ignored.map(|&(key, at)| (key_names[key].clone(), at)).collect()
}

fn bundle_rule(node: &Node, compiler: &mut Compiler) -> Result<BundleRule, ParseError> {
    if let Kind::Map(pair) = &node.kind
        && pair.len() == 1
        && let Some((key, (_, partner))) = pair.first_key_value()
    {
        let key = compiler.key(key);
        let partner = compiler.key(partner.text("the partner of a key")?);
        return Ok(BundleRule::Pair(key, partner));
    }
    let name = node.text("an item of `Dictionary lists to expand`")?;
    Ok(BundleRule::Plain(compiler.key(name)))
}

/// Stores the single values of the `Defaults` section in `schema`. A text field without one defaults to "".
fn record_defaults(schema: &mut Schema, defaults: &Fields, strings: &mut Strings) {
    for (default, column) in schema.defaults.iter_mut().zip(&schema.columns) {
        if let FieldType::Text { .. } = column.ty {
            *default = strings.intern("");
        }
    }
    for (key, item) in defaults {
        if let (Some(default), Item::Value(value)) = (schema.defaults.get_mut(*key), item) {
            *default = *value.word.as_ref().unwrap_or(default);
        }
    }
}
