//! Parses the keys of one rule into a known bug, a limit or an exclusion.

use std::time::SystemTime;

use super::condition::Parser;
use super::examples::Example;
use super::files::Merged;
use super::key::{Literal, Subject, field_literal};
use super::names::{Names, RoutineName};
use super::symptom::{CallPattern, Symptom};
use super::tree::{Entries, Parsed, Value};
use super::version::{Version, Versions};
use super::{Exclusion, ExclusionKind, Expired, Implementation, KnownBug, Limit, Response, RuleSet, Scope};
use crate::suite::field::Field;
use crate::suite::filter::Filter;
use crate::suite::library::Library;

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
pub(super) enum Kind {
    Bug,
    Unsupported,
    #[default]
    Skip,
    Tolerate,
}

pub(super) fn kind_of(rule: &Entries) -> Parsed<Kind> {
    rule.get("kind").map_or(Ok(Kind::default()), Value::variant)
}

impl RuleSet {
    /// Parses one rule, and adds it to those of its kind.
    pub(super) fn add(&mut self, rule: &Merged, routines: &[RoutineName]) -> Parsed<()> {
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
