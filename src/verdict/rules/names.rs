//! Checks the routines, functions and enum constants that a rule names.

use super::tree::{Parsed, Value};
use crate::api;
use crate::api::param::{Kind, Param};
use crate::api::vendor::Vendor;
use crate::suite::filter::Glob;
use crate::suite::library::Library;
use crate::suite::suggestion;

/// A name that a suite's `function` can have.
#[derive(Clone, Copy)]
pub struct RoutineName {
    pub family: Library,
    pub name: &'static str,
}

/// The routines, functions and constants that the names in one rule may refer to.
pub(super) struct Names<'a> {
    pub routines: &'a [RoutineName],
    /// The family of the rule's library, if it names one.
    pub family: Option<Library>,
    /// True if names must be looked up. That takes some milliseconds, so for the built-in rules only a test does it.
    pub are_checked: bool,
}

impl Names<'_> {
    /// Returns the routines that the rule may name.
    pub fn routines(&self) -> impl Iterator<Item = RoutineName> {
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
            Kind::Choice(choices) => choices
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
