//! A selected case, its routine, and its full name.

use std::borrow::Cow;

use super::{GivenMatrix, Origin};
use crate::data::options::Batching;
use crate::routines::{self, FORMS, Form};
use crate::suite::field::Field;
use crate::suite::library::{CategoryPosition, Library};
use crate::suite::name::push_int;
use crate::suite::record::Record;
use crate::verdict::rules;

/// The cases of one routine, known to us or not.
pub struct Target {
    pub library: Library,
    pub routine: String,
    /// Its place in `FORMS`.
    pub form: Option<usize>,
    /// Its cases in the suites, selected or not.
    pub records: usize,
    /// `file:line` of the first.
    pub first_location: String,
}

pub struct Case<'a> {
    pub record: Record<'a>,
    pub packed: Cow<'a, [u8]>,
    pub target: &'a Target,
    /// `file:line` of the test entry that it came from.
    pub place: &'a str,
    pub given: Option<&'a GivenMatrix>,
    /// `None` for a case as a suite has it.
    pub origin: Option<&'a Origin>,
    /// Or the number of a drawn case.
    pub(super) twin: u32,
    pub(super) mark: &'static str,
}

impl Target {
    pub fn form(&self) -> Option<&'static Form> {
        self.form.map(|form| &FORMS[form])
    }

    /// How all its cases' names start. `None` where that is the category, which may be anything.
    pub(super) fn name_prefix(&self) -> Option<String> {
        match self.library.descriptor().category_position {
            CategoryPosition::TestSuite => None,
            CategoryPosition::TestName => Some(format!("_/{}.{}/", self.routine, self.group())),
        }
    }

    fn group(&self) -> &'static str {
        self.form().map_or("unknown", |form| form.routine.group)
    }
}

impl Case<'_> {
    pub fn name(&self) -> String {
        self.name_in_suite() + self.given.map_or("", |given| &given.suffix)
    }

    /// The name that a filter knows, which does not depend on `--matrix`.
    pub fn name_in_suite(&self) -> String {
        self.name_in(self.record.text(Field::Category))
    }

    /// Returns the case as rules see it.
    pub fn for_rules(&self) -> rules::Case<'_> {
        let (record, has_given_matrix) = (&self.record, self.given.is_some());
        match self.target.form() {
            Some(form) => form.case(record, has_given_matrix),
            None => rules::Case {
                routine: "",
                form: "",
                batching: Batching::Plain,
                record,
                has_given_matrix,
            },
        }
    }

    pub(super) fn name_in(&self, category: &str) -> String {
        let mut name = String::with_capacity(128);
        self.write_stem(category, &mut name);
        if let Some(Origin::Drawn) = self.origin {
            name.push_str(Origin::NUMBER_MARK);
            push_int(self.twin.into(), &mut name);
        } else {
            push_twin(self.twin, &mut name);
        }
        name + self.mark
    }

    /// Writes the name without its `_tN`, and gives the start of the part that twins share.
    pub(super) fn write_stem(&self, category: &str, name: &mut String) -> usize {
        let (routine, group) = (self.target.routine.as_str(), self.target.group());
        name.clear();
        match self.target.library.descriptor().category_position {
            CategoryPosition::TestSuite => name.extend([category, "/", routine, ".", group, "/"]),
            CategoryPosition::TestName => name.extend(["_/", routine, ".", group, "/", category, "_"]),
        }
        let start = name.len();
        routines::write_name(self.target.form(), &self.record, name);
        start
    }

    /// Its category's place in the order in which upstream runs them. `None` if upstream never runs it.
    pub(super) fn category_rank(&self) -> Option<usize> {
        let Some(registered) = self.target.library.descriptor().registered_categories else {
            return Some(0);
        };
        registered
            .iter()
            .position(|&category| category == self.record.text(Field::Category))
    }
}

pub(super) fn push_twin(twin: u32, name: &mut String) {
    if twin > 1 {
        name.push_str("_t");
        push_int(twin.into(), name);
    }
}
