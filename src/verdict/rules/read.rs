//! Reads the built-in rules and the user's files into `Rules`.

use std::path::Path;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::condition::Parser;
use super::examples::Example;
use super::key::{Literal, Subject, field_literal};
use super::symptom::{CallPattern, Symptom};
use super::tree::{Entries, Parsed, RulesError, Value};
use super::version::{Version, Versions};
use super::{Exclusion, ExclusionKind, Expired, Implementation, KnownBug, Limit, Response, RuleSet, Rules, Scope};
use crate::api;
use crate::api::param::{Kind as ParamKind, Param};
use crate::api::vendor::Vendor;
use crate::os::text;
use crate::suite::field::Field;
use crate::suite::filter::{Filter, Glob};
use crate::suite::library::Library;
use crate::suite::{embedded, suggestion};

const FORMAT_VERSION: &str = "1";
const MAX_BYTES: usize = 16 << 20;

/// The conditions that may also stand beside `when`.
const MACHINE_KEYS: &[&str] = &["os", "architecture", "runner", "driver", "kernel_driver"];
const COMMON_KEYS: &[&str] = &[
    "id", "kind", "library", "versions", "since", "before", "when", "until", "reason", "ticket", "source",
];
const BUG_KEYS: &[&str] = &["expect", "example", "grade", "cause", "workaround", "alternative"];
const LIMIT_KEYS: &[&str] = &["calls", "expect", "example"];
const EXCLUSION_KEYS: &[&str] = &["pattern"];

#[derive(Clone, Copy, Default, PartialEq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
enum Kind {
    Bug,
    Unsupported,
    #[default]
    Skip,
    Tolerate,
}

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

/// A name that a suite's `function` can have.
#[derive(Clone, Copy)]
pub struct RoutineName {
    pub family: Library,
    pub name: &'static str,
}

/// The routines, functions and constants that the names in one rule may refer to.
pub(super) struct Names<'a> {
    routines: &'a [RoutineName],
    /// The family of the rule's library, if it names one.
    pub family: Option<Library>,
    /// True if names must be looked up. That takes some milliseconds, so for the built-in rules only a test does it.
    pub are_checked: bool,
}

impl Names<'_> {
    fn routines(&self) -> impl Iterator<Item = RoutineName> {
        self.routines
            .iter()
            .copied()
            .filter(|routine| self.family.is_none_or(|family| family == routine.family))
    }

    pub fn routine_pattern(&self, value: &Value) -> Parsed<Glob> {
        let text = value.text()?;
        let routine = Glob::new(text.strip_suffix("_bad_arg").unwrap_or(text));
        if self.are_checked && !self.routines().any(|known| routine.matches(known.name)) {
            let hint = suggestion(text, self.routines().map(|known| known.name));
            return Err(value.error(format!("`{text}` matches no routine{hint}")));
        }
        Ok(Glob::new(text))
    }

    /// Parses the name of an enum constant, as AMD's headers spell it.
    pub fn constant(&self, value: &Value) -> Parsed<String> {
        let text = value.text()?;
        let has_it = |param: &Param| match param.kind {
            ParamKind::Choice(choices) => choices
                .members
                .iter()
                .any(|member| text.strip_prefix(choices.amd.prefix) == Some(member.amd.0)),
            _ => false,
        };
        if self.are_checked && !api::all().flat_map(|function| function.params).any(has_it) {
            return Err(value.error(format!("`{text}` is no enum constant that this program passes")));
        }
        Ok(text.into())
    }

    pub fn function_pattern(&self, value: &Value) -> Parsed<Glob> {
        let pattern = Glob::new(value.text()?);
        if !self.are_checked {
            return Ok(pattern);
        }
        let vendors = [Vendor::Amd, Vendor::Nvidia];
        let generic_names = || api::all().flat_map(|function| vendors.map(|vendor| function.generic_name(vendor)));
        if generic_names().any(|name| pattern.matches(&name)) || api::symbols().any(|name| pattern.matches(name)) {
            return Ok(pattern);
        }
        let known: Vec<String> = generic_names().collect();
        let hint = suggestion(&pattern.text, known.iter().map(String::as_str));
        Err(value.error(format!(
            "`{}` matches no function that this program calls{hint}",
            pattern.text
        )))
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
struct Merged {
    entries: Entries,
    id: Option<String>,
    is_built_in: bool,
}

fn kind_of(rule: &Entries) -> Parsed<Kind> {
    rule.get("kind").map_or(Ok(Kind::default()), Value::variant)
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
            for (path, text) in embedded::rules() {
                merge(&mut merged, written_rules(path, text)?, true)?;
            }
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
            let mut merged = Vec::new();
            for (path, text) in embedded::rules().filter(|&(path, _)| path == library.rules_path()) {
                merge(&mut merged, written_rules(path, text)?, true)?;
            }
            let mut set = Self::default();
            for rule in &merged {
                set.add(rule, routines)?;
            }
            Ok(set)
        };
        read().unwrap_or_else(|error| panic!("a built-in rule is invalid: {error}"))
    }

    fn add(&mut self, rule: &Merged, routines: &[RoutineName]) -> Parsed<()> {
        let entries = &rule.entries;
        let kind = kind_of(entries)?;
        let (what, keys, subjects): (_, _, &[Subject]) = match kind {
            Kind::Bug => (
                "a rule of kind bug",
                BUG_KEYS,
                &[Subject::Machine, Subject::Case, Subject::Matrix],
            ),
            Kind::Unsupported => (
                "a rule of kind unsupported",
                LIMIT_KEYS,
                &[Subject::Machine, Subject::Case, Subject::Call],
            ),
            Kind::Skip => (
                "a rule of kind skip",
                EXCLUSION_KEYS,
                &[Subject::Machine, Subject::Case],
            ),
            Kind::Tolerate => (
                "a rule of kind tolerate",
                EXCLUSION_KEYS,
                &[Subject::Machine, Subject::Case],
            ),
        };
        entries.allow_only(&[COMMON_KEYS, MACHINE_KEYS, keys], what)?;

        let library = entries
            .get("library")
            .map(Value::variant::<Implementation>)
            .transpose()?;
        let are_checked = !rule.is_built_in || cfg!(test);
        let names = Names {
            routines,
            family: library.map(Implementation::family),
            are_checked,
        };
        let when = entries.get("when").map(Value::entries).transpose()?;
        let beside_when = MACHINE_KEYS.iter().filter_map(|key| entries.get(key));
        let conditions = beside_when.chain(when.iter().flat_map(|when| &when.values));
        let when = Parser {
            names: &names,
            subjects,
            place: what,
        }
        .all_of(conditions)?;
        let scope = Scope {
            library,
            versions: versions_of(entries)?,
            when,
        };

        let mut reason = entries.require("reason", what)?.text()?.to_owned();
        if let Some(ticket) = entries.remark("ticket")? {
            reason += &format!(" ({ticket})");
        }
        let pattern = entries.get("pattern").map(Value::text).transpose()?;
        let label = pattern
            .or(rule.id.as_deref())
            .map_or_else(|| place_of(&entries.map), String::from);
        let expired = last_day_if_past(entries)?.map(|last_day| Expired {
            label: label.clone(),
            last_day,
            reason: reason.clone(),
        });

        // An expired rule is read all the same, so that its mistakes are found.
        let mut discarded = Self::default();
        let target = if expired.is_some() { &mut discarded } else { &mut *self };
        match kind {
            Kind::Bug => target.bugs.push(known_bug(rule, scope, reason, &names)?),
            Kind::Unsupported => target.limits.push(limit(entries, scope, reason, &names)?),
            Kind::Skip => target
                .exclusions
                .push(exclusion(entries, label, scope, reason, ExclusionKind::Skip)?),
            Kind::Tolerate => {
                target
                    .exclusions
                    .push(exclusion(entries, label, scope, reason, ExclusionKind::Tolerate)?);
            }
        }
        self.expired.extend(expired);
        Ok(())
    }
}

fn place_of(value: &Value) -> String {
    format!("{}:{}", value.file, value.line)
}

fn versions_of(rule: &Entries) -> Parsed<Versions> {
    let version = |value: &Value| {
        let text = value.text()?;
        Version::parse(text).ok_or_else(|| value.error(format!("`{text}` is not a version such as 4.1.0")))
    };
    let mut versions = Versions::default();
    if let Some(value) = rule.get("versions") {
        let text = value.text()?;
        let error = || {
            value.error(format!(
                "`{text}` is not a range of versions such as \">=3.2.0, <4.5.0\""
            ))
        };
        versions = Versions::parse(text).ok_or_else(error)?;
    }
    if let Some(value) = rule.get("since") {
        versions = versions.since(version(value)?);
    }
    if let Some(value) = rule.get("before") {
        versions = versions.before(version(value)?);
    }
    Ok(versions)
}

/// Returns the rule's `until` if that day is over. A day ends in UTC, so that all shards agree.
fn last_day_if_past(rule: &Entries) -> Parsed<Option<String>> {
    let Some(value) = rule.get("until") else {
        return Ok(None);
    };
    let day = value.text()?;
    let end = humantime::parse_rfc3339(&format!("{day}T23:59:59Z"))
        .map_err(|_| value.error(format!("`{day}` is not a date such as 2027-01-31")))?;
    Ok((end < SystemTime::now()).then(|| day.into()))
}

fn known_bug(rule: &Merged, scope: Scope, reason: String, names: &Names) -> Parsed<KnownBug> {
    const WHAT: &str = "a known bug";
    let entries = &rule.entries;
    let id = entries.require("id", WHAT)?.text()?.into();
    entries.require("when", WHAT)?;
    let symptoms = entries
        .require("expect", WHAT)?
        .one_or_more(|symptom| Symptom::parse(symptom, names))?;
    let written_example = entries.require("example", WHAT)?;
    let examples = Example::all_of(entries)?;

    let function = examples[0].function.trim_end_matches("_bad_arg");
    let families: Vec<Library> = names
        .routines()
        .filter(|routine| routine.name == function)
        .map(|routine| routine.family)
        .collect();
    let family = match families[..] {
        [family] => family,
        [] => return Err(written_example.error(format!("this example needs a `function`; `{function}` is none"))),
        _ => {
            return Err(entries.map.error(format!(
                "both libraries have `{function}`, so this rule needs `library`"
            )));
        }
    };
    Ok(KnownBug {
        id,
        scope,
        family,
        reason,
        source: entries.remark("source")?,
        cause: entries.remark("cause")?,
        grade: entries
            .get("grade")
            .map(Value::variant)
            .transpose()?
            .unwrap_or_default(),
        workaround: entries.remark("workaround")?,
        alternative: entries
            .get("alternative")
            .map(|map| alternative(map, family))
            .transpose()?
            .unwrap_or_default(),
        symptoms,
        examples,
        is_user_defined: !rule.is_built_in,
    })
}

fn alternative(map: &Value, family: Library) -> Parsed<Vec<(Field, f64)>> {
    let mut changes = Vec::new();
    for value in &map.entries()?.values {
        let unchangeable = || value.error(format!("`{}` is no field that an alternative can change", value.key));
        let field = value.key.parse().map_err(|_| unchangeable())?;
        let Literal::Stored(stored) = field_literal(field, value, Some(family))? else {
            return Err(unchangeable());
        };
        changes.push((field, stored[family as usize].ok_or_else(unchangeable)?));
    }
    Ok(changes)
}

fn limit(entries: &Entries, scope: Scope, reason: String, names: &Names) -> Parsed<Limit> {
    let response = Response::parse(entries.require("expect", "a limit")?, names)?;
    let calls = match (entries.get("calls"), entries.get("when"), &response) {
        (Some(calls), ..) => CallPattern::parse(calls, names)?,
        (None, Some(_), _) | (None, _, Response::MissingConstants(_)) => CallPattern::every_function(),
        (None, None, _) => return Err(entries.map.error("a limit needs `calls` or `when`")),
    };
    Ok(Limit {
        scope,
        calls,
        response,
        reason,
        source: entries.remark("source")?,
    })
}

fn exclusion(
    entries: &Entries,
    label: String,
    scope: Scope,
    reason: String,
    muting: ExclusionKind,
) -> Parsed<Exclusion> {
    let pattern = match entries.get("pattern") {
        Some(value) if value.text()?.starts_with('-') => {
            return Err(value.error("a pattern starts with the cases to exclude"));
        }
        Some(value) => Some(Filter::new(value.text()?, None)),
        None if entries.get("when").is_some() => None,
        None => return Err(entries.map.error("an exclusion needs `pattern` or `when`")),
    };
    Ok(Exclusion {
        label,
        scope,
        pattern,
        muting,
        reason,
    })
}
