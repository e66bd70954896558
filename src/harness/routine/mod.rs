//! The registry entry of a routine: everything that other parts of the program need to know about it.
//!
//! An entry is a constant next to the routine's code. It starts from [`Routine::new`], and each builder method replaces
//! one default. The suite reader, `explore`, `shrink` and `--from` ask the entry, and never match a routine by name.

mod log_rules;

pub use log_rules::{LogRules, LoggedTypes, OutOfPlace, TraceLayout, TypeRule};

use super::Test;
use super::environment::Environment;
use super::parameters::Fields;
use super::scaling::Homogeneity;
use crate::data::options::Batching;
use crate::data::random::DataKind;
use crate::reference::upstream::Rule;
use crate::suite::library::Library;
use crate::suite::name::Name;
use crate::suite::record::Record;
use crate::suite::strides::{LeadingDimensionRule, StrideRule};
use crate::verdict::rules::Case;

/// The suffix of `function` in a rocBLAS case that calls a routine's internal interface.
pub const INTERNAL_SUFFIX: &str = "_internal_interfaces";

/// A function that reads a case's parameters and returns its test.
pub type Declare = fn(&mut Fields) -> Box<dyn Test>;

/// What happens to the cases of a routine.
#[derive(Clone, Copy)]
pub enum Body {
    Run(Declare),
    /// The cases are listed and counted, and then skipped with this reason.
    OutOfScope(&'static str),
}

/// A routine's entry in the registry.
pub struct Routine {
    pub library: Library,
    /// The name of the plain form, as a suite's `function` spells it.
    pub name: &'static str,
    /// Upstream's test name, such as `blas2` or `conversion`. It is part of each case's name.
    pub group: &'static str,
    /// The word that stands for the routine in case names, where upstream does not use the form's name.
    pub test_suite: Option<&'static str>,
    pub body: Body,
    /// Returns what a case needs of the worker that runs it.
    pub environment: fn(&Record) -> Environment,
    /// The forms that exist: plain, batched or strided-batched.
    pub forms: &'static [Batching],
    /// Writes the parameter part of a case's name.
    pub name_parts: fn(&mut Name),
    /// Returns whether upstream's test takes a record's types. Upstream drops the other records.
    pub accepts: fn(&Record) -> bool,
    /// Returns whether the batched forms take a record's types, even if `accepts` does not.
    pub also_accepts_batched: fn(&Record) -> bool,
    /// The rule that derives the strided-batched form's strides from a suite's `stride_scale`.
    pub strides: Option<StrideRule>,
    /// The rule for the minimum leading dimensions. Those of a matrix product need none.
    pub leading_dimensions: Option<LeadingDimensionRule>,
    /// How many times more a case costs than its dimensions suggest.
    pub cost_factor: f64,
    /// How `--from` reads the routine's calls in rocBLAS's logs.
    pub log: LogRules,
    /// How the result follows a factor on the data, if a suite may scale them.
    pub homogeneity: Option<Homogeneity>,
    /// The routine whose calls this one repeats on one object. That routine's rules hold for this one too.
    pub sequence_of: Option<&'static str>,
    /// True if upstream has no such routine.
    pub is_ours: bool,
    /// True if `explore` generates cases of it.
    pub is_explored: bool,
}

impl Routine {
    /// Returns an entry with only the plain form, which accepts every type and puts no parameter in its names.
    pub const fn new(library: Library, name: &'static str, group: &'static str, body: Body) -> Self {
        Self {
            library,
            name,
            group,
            test_suite: None,
            body,
            environment: |_| Environment::USUAL,
            forms: &[Batching::Plain],
            name_parts: |_| (),
            accepts: |_| true,
            also_accepts_batched: |_| false,
            strides: None,
            leading_dimensions: None,
            cost_factor: 1.0,
            log: LogRules::DEFAULT,
            homogeneity: None,
            sequence_of: None,
            is_ours: false,
            is_explored: true,
        }
    }

    pub const fn forms(self, forms: &'static [Batching]) -> Self {
        Self { forms, ..self }
    }

    /// Leaves the routine with only its plain form.
    pub const fn unbatched(self) -> Self {
        self.forms(&[Batching::Plain])
    }

    /// Sets the function that writes the parameter part of a case's name.
    pub const fn named(self, name_parts: fn(&mut Name)) -> Self {
        Self { name_parts, ..self }
    }

    pub const fn in_test_suite(self, test_suite: &'static str) -> Self {
        Self {
            test_suite: Some(test_suite),
            ..self
        }
    }

    pub const fn environment(self, environment: fn(&Record) -> Environment) -> Self {
        Self { environment, ..self }
    }

    /// Keeps `explore` from generating cases of a routine that tests one fixed thing.
    pub const fn unexplored(self) -> Self {
        Self {
            is_explored: false,
            ..self
        }
    }

    /// Sets the types that every form takes.
    pub const fn accepting(self, accepts: fn(&Record) -> bool) -> Self {
        Self { accepts, ..self }
    }

    /// Adds types that only the batched forms take.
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

    pub const fn leading_dimensions(self, rule: LeadingDimensionRule) -> Self {
        Self {
            leading_dimensions: Some(rule),
            ..self
        }
    }

    pub const fn cost_factor(self, cost_factor: f64) -> Self {
        Self { cost_factor, ..self }
    }

    pub const fn log(self, log: LogRules) -> Self {
        Self { log, ..self }
    }

    /// Lets a suite scale the routine's data.
    pub const fn scalable(self, homogeneity: Homogeneity) -> Self {
        Self {
            homogeneity: Some(homogeneity),
            ..self
        }
    }

    /// Makes this a sequence of the calls of the routine `name`.
    pub const fn sequence_of(self, name: &'static str) -> Self {
        Self {
            sequence_of: Some(name),
            ..self
        }
    }

    /// Marks a routine that upstream does not have.
    pub const fn ours(self) -> Self {
        Self { is_ours: true, ..self }
    }

    /// Returns how upstream judges this routine's values. A routine may override it for a case.
    pub fn upstream_rule(&self, kind: DataKind) -> Rule {
        match (self.library, self.group, kind) {
            (Library::Sparse, "conversion", _) | (Library::Blas, _, DataKind::Integers) => Rule::Ulps,
            (Library::Sparse, ..) => Rule::Relative,
            (Library::Blas, _, DataKind::Full) => Rule::Absolute,
        }
    }
}

/// One form of a routine, such as `gemv_batched`. A suite's `function` names a form.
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
            sequence_of: self.routine.sequence_of,
            form: &self.name,
            batching: self.batching,
            record,
            has_given_matrix,
        }
    }

    /// Returns whether this form takes the types of `record`.
    pub fn accepts(&self, record: &Record) -> bool {
        (self.routine.accepts)(record)
            || (self.batching != Batching::Plain && (self.routine.also_accepts_batched)(record))
    }
}

/// Splits a suite's `function` into the name of its form, and whether it asks for a bad-argument case.
pub fn split_bad_arg(function: &str) -> (&str, bool) {
    let function = function.strip_suffix(INTERNAL_SUFFIX).unwrap_or(function);
    match function.strip_suffix("_bad_arg") {
        Some(form) => (form, true),
        None => (function, false),
    }
}
