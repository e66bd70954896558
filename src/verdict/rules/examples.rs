//! Reads a rule's `example`, the smallest case that shows it. The built-in examples make up the `known_bug` tier.

use std::sync::LazyLock;

use super::files;
use super::tree::{Entries, Parsed, quoted};
use super::{Implementation, RulesError};
use crate::suite::embedded;
use crate::suite::expand::KNOWN_BUG;
use crate::suite::library::Library;

/// One test of a suite, without its category.
pub struct Example {
    pub file: String,
    pub line: usize,
    pub function: String,
    /// The test's other `key: value` pairs, as YAML on one line.
    pairs: String,
}

impl Example {
    /// Reads a rule's examples. One that names no `function` takes the first of the rule's `when`.
    pub(super) fn all_of(rule: &Entries) -> Parsed<Vec<Self>> {
        let Some(examples) = rule.get("example") else {
            return Ok(Vec::new());
        };
        let when = rule.get("when").map(|when| when.entries()).transpose()?;
        let first_function = when
            .as_ref()
            .and_then(|when| when.get("function")?.items().into_iter().next());
        let id = rule.require("id", "a rule with an example")?.text()?;
        examples.one_or_more(|example| {
            let fields = example.entries()?;
            let function = fields.get("function").or(first_function.as_ref());
            let function = function.ok_or_else(|| example.error("this example needs `function`"))?;
            // A rocBLAS case has this in its name, which holds at most 64 characters.
            let name: String = id.replace('-', "_").chars().take(64).collect();
            let mut pairs = vec![format!("name: {}", quoted(&name))];
            for field in fields
                .values
                .iter()
                .filter(|field| !["function", "name", "category"].contains(&&*field.key))
            {
                pairs.push(format!("{}: {}", quoted(&field.key), field.to_flow()));
            }
            let file = example.file.to_string();
            let line = example.line;
            Ok(Self {
                file,
                line,
                function: function.text()?.into(),
                pairs: pairs.join(", "),
            })
        })
    }
}

/// Writes a suite of `examples`. Each stands on the line that it has in its rules file, so that `--explain` and the
/// suite reader's messages point there.
pub fn suite_text(family: Library, examples: &[Example], category: &str) -> String {
    let mut text = format!("include: {}\nTests:\n", family.descriptor().common_file);
    let mut next_line = 3;
    for Example {
        line, function, pairs, ..
    } in examples
    {
        text += &"\n".repeat(line.saturating_sub(next_line));
        text += &format!("- {{category: {category}, function: {}, {pairs}}}\n", quoted(function));
        next_line = next_line.max(*line) + 1;
    }
    text
}

/// Returns all the built-in suites: the files under `suites/`, and the examples of the built-in rules.
pub fn built_in_suites() -> impl Iterator<Item = embedded::File> {
    static TIER: LazyLock<Vec<(&str, String)>> = LazyLock::new(|| {
        let suites = embedded::rules().map(|(path, text)| Ok((path, tier_of(path, text)?)));
        suites.collect::<Parsed<_>>().expect("a test reads the built-in rules")
    });
    let tier = TIER
        .iter()
        .filter(|(_, text)| !text.is_empty())
        .map(|(path, text)| (*path, text.as_str()));
    embedded::suites().chain(tier)
}

/// Returns the suite of one library's built-in examples, or nothing if it has none.
fn tier_of(path: &str, text: &str) -> Result<String, RulesError> {
    let mut examples = Vec::new();
    let mut library = None;
    for rule in files::written_rules(path, text)? {
        examples.extend(Example::all_of(&rule)?);
        library = rule
            .get("library")
            .map(|name| name.variant::<Implementation>())
            .transpose()?;
    }
    Ok(match library {
        Some(library) if !examples.is_empty() => suite_text(library.family(), &examples, KNOWN_BUG),
        _ => String::new(),
    })
}
