//! `--exclusions`: one file of rules, each muting some cases on some machines, with its reason.

use std::path::Path;

use serde::Deserialize;

use super::filter::Filter;
use crate::run::machine::Machine;
use crate::select::filter::Glob;

const FORMAT_VERSION: &str = "1";

#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString)]
#[strum(ascii_case_insensitive)]
enum Os {
    Linux,
    Windows,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: Option<String>,
    rules: Option<Vec<Written>>,
}

/// A rule as the file has it. Numbers are read as their text, so that version 4.10 is not 4.1.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    pattern: String,
    os: Option<String>,
    architecture: Option<String>,
    since: Option<String>,
    before: Option<String>,
    reason: String,
    ticket: Option<String>,
}

pub struct Rule {
    pub pattern: String,
    pub filter: Filter,
    os: Option<Os>,
    architecture: Option<Glob>,
    since: Option<Vec<u64>>,
    before: Option<Vec<u64>>,
    pub reason: String,
}

#[derive(Default)]
pub struct Exclusions {
    pub rules: Vec<Rule>,
}

impl Exclusions {
    pub fn read(path: &Path) -> Result<Self, String> {
        let text = std::fs::read_to_string(path).map_err(|error| error.to_string());
        text.and_then(|text| Self::parse(&text)).map_err(|cause| format!("{}: {cause}", path.display()))
    }

    fn parse(text: &str) -> Result<Self, String> {
        let file: File =
            serde_yaml::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| error.to_string())?;
        if let Some(version) = file.version.filter(|version| version != FORMAT_VERSION) {
            return Err(format!("this is format version {version}; this program reads version {FORMAT_VERSION}"));
        }
        let numbered = |(written, number)| Rule::new(written).map_err(|cause| format!("rule {number}: {cause}"));
        Ok(Self { rules: file.rules.into_iter().flatten().zip(1..).map(numbered).collect::<Result<_, _>>()? })
    }

    /// From a case's name, the reason to skip it on `machine`.
    pub fn for_machine<'a>(&'a self, machine: Option<&'a Machine>) -> impl Fn(&str) -> Option<String> + Sync + 'a {
        move |name| {
            let rule = self
                .rules
                .iter()
                .find(|rule| rule.filter.selects(name) && machine.is_some_and(|m| rule.holds_on(m, name)))?;
            Some(format!("excluded: {}", rule.reason))
        }
    }
}

impl Rule {
    fn new(written: Written) -> Result<Self, String> {
        let version = |text: Option<String>| {
            text.map(|text| version_parts(&text).ok_or_else(|| format!("`{text}` is not a version such as 4.1.0")))
                .transpose()
        };
        let os = written
            .os
            .map(|os| os.trim().parse().map_err(|_| format!("`{os}` is neither linux nor windows")))
            .transpose()?;
        let pattern = written.pattern.trim();
        if pattern.is_empty() || pattern.starts_with('-') || written.reason.trim().is_empty() {
            return Err("a rule needs a reason, and a pattern that starts with the cases to exclude".into());
        }
        let ticket = written.ticket.map(|ticket| format!(" ({})", ticket.trim())).unwrap_or_default();
        Ok(Self {
            pattern: pattern.into(),
            filter: Filter::new(pattern, None),
            os,
            architecture: written.architecture.map(|architecture| Glob::new(&architecture.trim().to_lowercase())),
            since: version(written.since)?,
            before: version(written.before)?,
            reason: format!("{}{ticket}", written.reason.trim()),
        })
    }

    fn holds_on(&self, machine: &Machine, name: &str) -> bool {
        let library = machine.libraries.iter().find(|library| library.name.contains("BLAS") == name.starts_with("_/"));
        let version = library.and_then(|library| version_parts(&library.version)).unwrap_or_default();
        self.os.is_none_or(|os| (os == Os::Windows) == cfg!(windows))
            && self.architecture.as_ref().is_none_or(|pattern| pattern.matches(&machine.device.architecture))
            && self.since.as_ref().is_none_or(|since| version >= *since)
            && self.before.as_ref().is_none_or(|before| version < *before)
    }
}

/// The leading numbers of a version, less trailing zeros, so that 4.1 equals 4.1.0.
fn version_parts(text: &str) -> Option<Vec<u64>> {
    let mut parts: Vec<u64> = text.trim().split('.').take(3).map(|part| part.parse().ok()).collect::<Option<_>>()?;
    while parts.pop_if(|part| *part == 0).is_some() {}
    Some(parts)
}
