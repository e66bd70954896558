//! A selected case, its routine, and its full name.

use std::borrow::Cow;

use super::origin::{GivenMatrix, Origin};
use crate::data::options::Batching;
use crate::harness::Environment;
use crate::routines;
use crate::routines::{FORMS, Form};
use crate::suite::field::Field;
use crate::suite::library::{CategoryPosition, Library};
use crate::suite::name::push_int;
use crate::suite::record::Record;
use crate::verdict::rules;

/// The routine that a group of cases is for. A suite may name one that this program does not have.
pub struct Target {
    pub library: Library,
    /// The name of the form, without `_bad_arg`.
    pub routine: String,
    /// The form's index in `FORMS`, or `None` if it is unknown.
    pub form: Option<usize>,
    /// The number of its cases in the suites, selected or not.
    pub records: usize,
    /// The `file:line` of its first case.
    pub first_location: String,
}

/// A case of a plan, with its record unpacked.
pub struct Case<'a> {
    pub record: Record<'a>,
    /// The record as it is sent to a worker.
    pub packed: Cow<'a, [u8]>,
    pub target: &'a Target,
    /// The `file:line` of the test entry that the case came from.
    pub location: &'a str,
    /// The file of `--matrix` that replaces the case's matrix.
    pub given: Option<&'a GivenMatrix>,
    /// The source of the case, or `None` if a suite has it as it is.
    pub origin: Option<&'a Origin>,
    /// The case's number among those with its name, or the number of a generated case.
    pub(super) duplicate_number: u32,
    /// The suffix of a built-in case that runs beside upstream's suites. It is empty for any other case.
    pub(in crate::cases) built_in_suffix: &'static str,
}

impl Target {
    /// Returns the target for a suite's `function`, with no cases yet.
    pub(super) fn new(library: Library, function: &str) -> Self {
        Self {
            library,
            routine: routines::split_bad_arg(function).0.into(),
            form: routines::find(library, function),
            records: 0,
            first_location: String::new(),
        }
    }

    /// Returns whether the cases of a suite's `function` belong to this target.
    pub(super) fn is_for(&self, library: Library, function: &str) -> bool {
        self.library == library && self.routine == routines::split_bad_arg(function).0
    }

    /// Returns a key that sorts targets as the registry does, with a library's unknown routines last.
    pub(super) fn registry_order(&self) -> (Library, usize) {
        (self.library, self.form.unwrap_or(usize::MAX))
    }

    pub fn form(&self) -> Option<&'static Form> {
        self.form.map(|form| &FORMS[form])
    }

    /// Returns the word that stands for the routine in the names of its cases.
    pub(super) fn test_suite(&self) -> &str {
        let upstream_name = self.form().and_then(|form| form.routine.test_suite);
        upstream_name.unwrap_or(&self.routine)
    }

    pub(super) fn group(&self) -> &'static str {
        self.form().map_or("unknown", |form| form.routine.group)
    }
}

impl Case<'_> {
    /// Returns the case's full name.
    pub fn name(&self) -> String {
        self.name_in_suite() + self.given.map_or("", |given| &given.suffix)
    }

    /// Returns the name that a filter is matched against, which does not depend on `--matrix`.
    pub fn name_in_suite(&self) -> String {
        self.name_in(self.record.text(Field::Category))
    }

    /// Returns what the case needs of the worker that runs it.
    pub fn environment(&self) -> Environment {
        match self.target.form() {
            Some(form) => (form.routine.environment)(&self.record),
            None => Environment::USUAL,
        }
    }

    /// Returns the case as rules see it.
    pub fn for_rules(&self) -> rules::Case<'_> {
        let record = &self.record;
        let has_given_matrix = self.given.is_some();
        match self.target.form() {
            Some(form) => form.case(record, has_given_matrix),
            None => rules::Case {
                routine: "",
                sequence_of: None,
                form: "",
                batching: Batching::Plain,
                record,
                has_given_matrix,
            },
        }
    }

    /// Returns the name that the case would have in `category`.
    pub(super) fn name_in(&self, category: &str) -> String {
        let mut name = String::with_capacity(128);
        self.write_stem(category, &mut name);
        if let Some(Origin::Generated) = self.origin {
            name.push_str(Origin::NUMBER_PREFIX);
            push_int(self.duplicate_number.into(), &mut name);
        } else {
            push_duplicate_suffix(self.duplicate_number, &mut name);
        }
        name + self.built_in_suffix
    }

    /// Overwrites `name` with the case's name without its suffixes.
    ///
    /// Returns the offset of the parameter part, by which upstream decides whether two names are duplicates.
    pub(super) fn write_stem(&self, category: &str, name: &mut String) -> usize {
        let routine = self.target.test_suite();
        let group = self.target.group();
        name.clear();
        match self.target.library.descriptor().category_position {
            CategoryPosition::TestSuite => name.extend([category, "/", routine, ".", group, "/"]),
            CategoryPosition::TestName => name.extend(["_/", routine, ".", group, "/", category, "_"]),
        }
        let start = name.len();
        routines::write_name(self.target.form(), &self.record, name);
        start
    }

    /// Returns the position of the case's category in upstream's order, or `None` if upstream never runs it.
    pub(super) fn category_rank(&self) -> Option<usize> {
        let Some(registered) = self.target.library.descriptor().registered_categories else {
            return Some(0);
        };
        registered
            .iter()
            .position(|&category| category == self.record.text(Field::Category))
    }
}

/// Appends the `_tN` that tells a case from earlier ones with the same name. The first has none.
pub(super) fn push_duplicate_suffix(duplicate_number: u32, name: &mut String) {
    if duplicate_number > 1 {
        name.push_str("_t");
        push_int(duplicate_number.into(), name);
    }
}
