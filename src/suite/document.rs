//! Reads the top-level keys of one YAML document into what the expander needs.

use std::collections::BTreeMap;

use super::item::{BundleRule, Compiler, Fields, Item, Key};
use super::known_bugs::KnownBug;
use super::schema::{Datatypes, FieldType, Schema, Strings};
use super::source::Mark;
use super::yaml::{Kind, Map, Node, Scalar};
use super::{Mistake, suggestion};

pub struct Document {
    pub schema: Schema,
    pub key_names: Vec<String>,
    /// Every key in code-point order, which is the order in which lists expand.
    pub expansion_order: Vec<Key>,
    pub rules: Vec<BundleRule>,
    pub defaults: Fields,
    pub tests: Vec<(Mark, Fields)>,
    pub known_bugs: Vec<KnownBug>,
    /// API name to the fields that it stands for.
    pub functions: BTreeMap<String, Fields>,
    pub api_name_key: Key,
    pub stride_scale_key: Key,
    /// Keys that nothing reads, each with a place where it is used.
    pub ignored_keys: Vec<(String, Mark)>,
    pub losses: Vec<Mistake>,
    pub arguments_at: Mark,
    /// A leading dimension that a test leaves out is the least that its routine takes.
    pub has_tight_defaults: bool,
}

impl Document {
    /// `None` for a document without tests.
    pub fn read(root: &Node, is_bare_list: bool, strings: &mut Strings) -> Result<Option<Self>, Mistake> {
        let sections = root.map("a suite's document")?;
        let section = |name: &str| sections.get(name).map(|(_, node)| &**node);
        let list = |name: &str| section(name).map_or(Ok(&[][..]), |node| node.list(&format!("`{name}`")));
        let map = |name: &str| section(name).map_or(Ok(const { &Map::new() }), |node| node.map(&format!("`{name}`")));
        if list("Tests")?.is_empty() {
            return misspelt(sections, "Tests").map_or(Ok(None), Err);
        }
        let mut datatypes = Datatypes::default();
        section("Datatypes").map(|node| datatypes.declare(node)).transpose()?;
        let no_arguments = || {
            Mistake::new(
                sections["Tests"].0,
                "this document has no `Arguments`; include a common file",
            )
        };
        let arguments = section("Arguments").ok_or_else(no_arguments)?;
        let mut schema = datatypes.schema(arguments, section("Added arguments"), map("Defaults")?)?;

        let mut compiler = Compiler::new(&schema, &datatypes, strings);
        compiler.ignores_letter_case = is_bare_list;
        for name in ["Tests", "Known bugs"] {
            let replaced = root.replaced.iter().filter(|(own, _)| own == name);
            let message = format!("this `{name}` is lost to a later one; put `---` and the includes between them");
            compiler.losses.extend(
                replaced
                    .map(|(_, at)| Mistake::new(*at, &message))
                    .chain(misspelt(sections, name)),
            );
        }
        if compiler.keys.len() < schema.columns.len() {
            return Err(Mistake::new(
                sections["Arguments"].0,
                "`Arguments` declares a field twice",
            ));
        }
        for rule in list("Dictionary lists to expand")? {
            let rule = bundle_rule(rule, &mut compiler)?;
            compiler.rules.push(rule);
        }
        let defaults = compiler.fields(map("Defaults")?)?;
        let mut functions = BTreeMap::new();
        for (name, (_, fields)) in map("Functions")? {
            functions.insert(name.clone(), compiler.fields(fields.map("an item of `Functions`")?)?);
        }
        let compile_test = |test: &std::rc::Rc<Node>| Ok((test.at, compiler.fields_of(test, "an item of `Tests`")?));
        let tests = list("Tests")?
            .iter()
            .map(compile_test)
            .collect::<Result<_, Mistake>>()?;
        let known_bugs = list("Known bugs")?
            .iter()
            .map(|bug| KnownBug::compile(bug, &defaults, &mut compiler));
        let known_bugs = known_bugs.collect::<Result<_, _>>()?;

        let api_name_key = compiler.key(schema.library.descriptor().api_name_key);
        let stride_scale_key = compiler.key("stride_scale");
        let mut read_keys = vec![api_name_key, stride_scale_key, compiler.key("name")];
        read_keys.extend(is_bare_list.then(|| compiler.key("call_count")));
        read_keys.extend(
            compiler
                .rules
                .iter()
                .map(|(BundleRule::Plain(key) | BundleRule::Pair(key, _))| *key),
        );

        let Compiler {
            keys,
            rules,
            mut foreign_uses,
            losses,
            ..
        } = compiler;
        let mut key_names = vec![String::new(); keys.len()];
        keys.iter().for_each(|(name, &key)| key_names[key].clone_from(name));
        foreign_uses.retain(|(key, _)| !read_keys.contains(key));
        let ignored_keys = foreign_uses
            .into_iter()
            .map(|(key, at)| (key_names[key].clone(), at))
            .collect();
        record_defaults(&mut schema, &defaults, strings);
        let expansion_order = keys.into_values().collect();
        Ok(Some(Self {
            schema,
            key_names,
            expansion_order,
            rules,
            defaults,
            tests,
            known_bugs,
            functions,
            api_name_key,
            stride_scale_key,
            ignored_keys,
            losses,
            arguments_at: sections["Arguments"].0,
            has_tight_defaults: section("Tight defaults")
                .is_some_and(|node| matches!(node.kind, Kind::Scalar(Scalar::Bool(true)))),
        }))
    }
}

fn bundle_rule(node: &Node, compiler: &mut Compiler) -> Result<BundleRule, Mistake> {
    match &node.kind {
        Kind::Map(pair) if let (1, Some((key, (_, partner)))) = (pair.len(), pair.first_key_value()) => Ok(
            BundleRule::Pair(compiler.key(key), compiler.key(partner.text("the partner of a key")?)),
        ),
        _ => Ok(BundleRule::Plain(
            compiler.key(node.text("an item of `Dictionary lists to expand`")?),
        )),
    }
}

/// Unknown sections are places for anchors, but one that is nearly `section` would lose what it holds unseen.
fn misspelt(sections: &Map, section: &str) -> Option<Mistake> {
    let (name, (at, _)) = sections
        .iter()
        .find(|(name, _)| *name != section && !suggestion(name, [section]).is_empty())?;
    Some(Mistake::new(
        *at,
        format!("unknown section `{name}`; did you mean `{section}`?"),
    ))
}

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
