//! What is registered of a routine.

use super::Test;
use super::parameters::Fields;
use crate::data::options::Batching;
use crate::data::random::DataKind;
use crate::reference::upstream::Rule;
use crate::suite::library::Library;
use crate::suite::name::Name;
use crate::suite::record::Record;
use crate::suite::strides::StrideRule;
use crate::verdict::rules::Case;

/// Ends the `function` of a rocBLAS case that belongs to a routine, but calls its internal interface.
pub const INTERNAL_MARK: &str = "_internal_interfaces";

/// Reads a case's parameters.
pub type Declare = fn(&mut Fields) -> Box<dyn Test>;

#[derive(Clone, Copy)]
pub enum Body {
    Run(Declare),
    /// Its cases are listed and counted, and not run for this reason.
    OutOfScope(&'static str),
}

pub struct Routine {
    pub library: Library,
    /// Of the plain form.
    pub name: &'static str,
    pub group: &'static str,
    pub body: Body,
    pub forms: &'static [Batching],
    /// The parameter part of a case's name.
    pub name_parts: fn(&mut Name),
    /// Whether upstream's test takes a record's types. It drops the others.
    pub accepts: fn(&Record) -> bool,
    /// Types that only its batched forms take.
    pub also_accepts_batched: fn(&Record) -> bool,
    pub strides: Option<StrideRule>,
    /// Upstream has no such routine.
    pub is_ours: bool,
}

impl Routine {
    pub const fn named(self, name_parts: fn(&mut Name)) -> Self {
        Self { name_parts, ..self }
    }

    pub const fn accepting(self, accepts: fn(&Record) -> bool) -> Self {
        Self { accepts, ..self }
    }

    pub const fn also_accepting_batched(self, also_accepts_batched: fn(&Record) -> bool) -> Self {
        Self {
            also_accepts_batched,
            ..self
        }
    }

    pub const fn strides(self, rule: StrideRule) -> Self {
        Self {
            strides: Some(rule),
            ..self
        }
    }

    pub const fn ours(self) -> Self {
        Self { is_ours: true, ..self }
    }

    /// How upstream judges this routine's values, unless the routine says otherwise.
    pub fn upstream_rule(&self, kind: DataKind) -> Rule {
        match (self.library, self.group, kind) {
            (Library::Sparse, "conversion", _) | (Library::Blas, _, DataKind::Integers) => Rule::Ulps,
            (Library::Sparse, ..) => Rule::Relative,
            (Library::Blas, _, DataKind::Full) => Rule::Absolute,
        }
    }
}

/// One form of a routine: what a suite's `function` names.
pub struct Form {
    pub routine: &'static Routine,
    pub batching: Batching,
    pub name: String,
}

impl Form {
    /// Returns a case of this form, as rules see it.
    pub fn case<'a>(&'a self, record: &'a Record, has_given_matrix: bool) -> Case<'a> {
        Case {
            routine: self.routine.name,
            form: &self.name,
            batching: self.batching,
            record,
            has_given_matrix,
        }
    }

    pub fn accepts(&self, record: &Record) -> bool {
        (self.routine.accepts)(record)
            || (self.batching != Batching::Plain && (self.routine.also_accepts_batched)(record))
    }
}

/// `function` without its mark of a bad-argument case, and whether it had one.
pub fn split_bad_arg(function: &str) -> (&str, bool) {
    let function = function.strip_suffix(INTERNAL_MARK).unwrap_or(function);
    function
        .strip_suffix("_bad_arg")
        .map_or((function, false), |routine| (routine, true))
}
