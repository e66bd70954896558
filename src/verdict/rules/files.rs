//! Reads rules files, and applies the user's on top of the built-in ones.

use std::path::Path;

use serde::{Deserialize, Serialize};
use strum::VariantArray;
use xxhash_rust::xxh3::xxh3_64;

use super::names::RoutineName;
use super::read::{Kind, kind_of};
use super::tree::{Entries, Parsed, RulesError, Value};
use super::{Implementation, RuleSet, Rules};
use crate::os::text;
use crate::suite::{embedded, suggestion};

const FORMAT_VERSION: &str = "1";
const MAX_BYTES: usize = 16 << 20;

/// The text of a user's rules file. Workers get this, so that they judge by the same rules even if the file changes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RulesFile {
    pub name: String,
    pub text: String,
}

impl RulesFile {
    pub fn read(path: &Path) -> Result<Self, RulesError> {
        let name = path.display().to_string();
        match std::fs::File::open(path).and_then(|file| text::read_yaml(file, MAX_BYTES)) {
            Ok(text) => Ok(Self { name, text }),
            Err(cause) => Err(RulesError::Unreadable { file: name, cause }),
        }
    }
}

/// Returns the rules of one file as they are written. Each has its file's `library`, unless it names its own.
pub(super) fn written_rules(file: &str, text: &str) -> Parsed<Vec<Entries>> {
    let mut rules = Vec::new();
    for document in Value::documents(file, text)?
        .iter()
        .filter(|document| !document.is_empty())
    {
        let top = document.entries()?;
        top.allow_only(&[&["version", "library", "definitions", "rules"]], "a rules file")?;
        if let Some(version) = top.remark("version")?.filter(|version| version != FORMAT_VERSION) {
            let message = format!("this is format version {version}; this program reads version {FORMAT_VERSION}");
            return Err(top.require("version", "a rules file")?.error(message));
        }
        for item in top
            .get("rules")
            .filter(|list| !list.is_null())
            .map(Value::items)
            .unwrap_or_default()
        {
            let mut rule = item.entries()?;
            if rule.get("library").is_none() {
                rule.values.extend(top.get("library").cloned());
            }
            rules.push(rule);
        }
    }
    Ok(rules)
}

/// A rule as it stands after all files have been applied.
pub(super) struct Merged {
    pub entries: Entries,
    pub id: Option<String>,
    pub is_built_in: bool,
}

/// Adds one file's rules. One with the `id` of an earlier rule replaces that rule if it has a `kind`. Otherwise it
/// replaces only the keys that it gives.
fn merge(merged: &mut Vec<Merged>, file: Vec<Entries>, is_built_in: bool) -> Parsed<()> {
    let mut ids_of_file = rustc_hash::FxHashSet::default();
    for entries in file {
        let Some(written_id) = entries.get("id").cloned() else {
            merged.push(Merged {
                entries,
                id: None,
                is_built_in,
            });
            continue;
        };
        let id = written_id.text()?;
        if !id
            .chars()
            .all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter))
        {
            return Err(written_id.error("an `id` has only letters, digits, `-`, `_` and `.`"));
        }
        if !ids_of_file.insert(id.to_owned()) {
            return Err(written_id.error(format!("this file already has a rule `{id}`")));
        }
        let is_whole = entries.get("kind").is_some();
        match merged.iter_mut().find(|rule| rule.id.as_deref() == Some(id)) {
            Some(earlier) if is_whole => {
                *earlier = Merged {
                    entries,
                    id: Some(id.into()),
                    is_built_in,
                }
            }
            Some(earlier) => {
                earlier.entries.values.retain(|value| entries.get(&value.key).is_none());
                earlier.entries.values.extend(entries.values);
                earlier.entries.map = entries.map;
                earlier.is_built_in = is_built_in;
            }
            None if is_whole || entries.get("pattern").is_some() || entries.get("when").is_some() => {
                merged.push(Merged {
                    entries,
                    id: Some(id.into()),
                    is_built_in,
                });
            }
            None => {
                let hint = suggestion(id, merged.iter().filter_map(|rule| rule.id.as_deref()));
                return Err(written_id.error(format!("there is no rule `{id}` to change{hint}")));
            }
        }
    }
    Ok(())
}

/// Returns the built-in rules of `libraries`, as they are written.
fn built_in_rules(libraries: &[Implementation]) -> Parsed<Vec<Merged>> {
    let mut merged = Vec::new();
    for (path, text) in embedded::rules() {
        if libraries.iter().any(|library| path == library.rules_path()) {
            merge(&mut merged, written_rules(path, text)?, true)?;
        }
    }
    Ok(merged)
}

/// Returns whether a user's rule may change a built-in one, judging only by the text of the built-in files.
///
/// A rule with an `id` and no `kind` counts too, so that a misspelt `id` is compared with the built-in ones.
fn may_change_built_in(rule: &Entries) -> bool {
    let Some(id) = rule.get("id").and_then(Value::spelling) else {
        return false;
    };
    rule.get("kind").is_none() || embedded::rules().any(|(_, text)| text.contains(id))
}

impl Rules {
    /// Reads the user's `files` in order, on top of the built-in rules.
    pub fn read(files: &[RulesFile], routines: Vec<RoutineName>) -> Result<Self, RulesError> {
        let mut rules = Self {
            built_in: Default::default(),
            from_files: RuleSet::default(),
            routines,
            hash: 0,
            changes_verdicts: false,
        };
        let mut written_files = Vec::new();
        for RulesFile { name, text } in files {
            let written = written_rules(name, text)?;
            if !written.is_empty() {
                let lines = text.lines().collect::<Vec<_>>().join("\n");
                rules.hash = rules.hash.rotate_left(1) ^ xxh3_64(lines.as_bytes());
            }
            written_files.push(written);
        }

        let mut merged = Vec::new();
        if written_files.iter().flatten().any(may_change_built_in) {
            merged = built_in_rules(Implementation::VARIANTS)?;
            rules.built_in = std::array::from_fn(|_| RuleSet::default().into());
        }
        let built_in_count = merged.len();
        for written in written_files {
            merge(&mut merged, written, false)?;
        }
        for (index, rule) in merged.iter().enumerate() {
            let is_exclusion = matches!(kind_of(&rule.entries)?, Kind::Skip | Kind::Tolerate);
            rules.changes_verdicts |= !rule.is_built_in && (index < built_in_count || !is_exclusion);
            rules.from_files.add(rule, &rules.routines)?;
        }
        Ok(rules)
    }
}

impl RuleSet {
    /// Reads the built-in rules of `library`.
    pub(super) fn built_in(library: Implementation, routines: &[RoutineName]) -> Self {
        let read = || -> Parsed<Self> {
            let mut set = Self::default();
            for rule in &built_in_rules(&[library])? {
                set.add(rule, routines)?;
            }
            Ok(set)
        };
        read().unwrap_or_else(|error| panic!("a built-in rule is invalid: {error}"))
    }
}
