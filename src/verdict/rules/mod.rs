//! Rules say what is expected of a library beyond its API: its known bugs, its limits, and the user's exclusions.
//!
//! All three kinds share one YAML format, which `docs/rules.md` describes. The built-in rules are the files under
//! `suites/rules/`. A user's files are read after them, and add rules or change them by `id`.
//!
//! This module reads rules and evaluates their conditions. `expectations` selects those that hold on one machine, the
//! harness compares what a case shows with each known bug's symptoms, and `judge` gives the verdict.

mod condition;
pub mod examples;
mod facts;
mod files;
mod key;
mod names;
mod read;
mod symptom;
mod tree;
mod version;

use std::sync::OnceLock;

use strum::VariantArray;

pub use condition::{Condition, Truth};
pub use facts::{Case, Element, Facts, Platform, Usage};
pub use files::RulesFile;
pub use names::RoutineName;
pub use symptom::{CallPattern, Holds, Symptom, WrongStatus};
pub use tree::{RulesError, quoted};
pub use version::{Version, Versions};

use crate::device::backend::BackendKind;
use crate::suite::field::Field;
use crate::suite::filter::Filter;
use crate::suite::library::Library;

/// Every rule of a run: the built-in ones, as the user's files leave them, and the user's own.
///
/// Parsing all built-in rules would be a large part of a short run, so a library's are read when they are first needed.
pub struct Rules {
    /// The built-in rules of each [`Implementation`]. They are left empty if `from_files` has them.
    built_in: [OnceLock<RuleSet>; Implementation::VARIANTS.len()],
    /// The rules of the user's files. If those may change a built-in rule, it also has all the built-in ones.
    from_files: RuleSet,
    routines: Vec<RoutineName>,
    /// A hash of the user's files, or 0 if they hold no rule.
    pub hash: u64,
    /// True if the user's files add or change a known bug or a limit.
    pub changes_verdicts: bool,
}

/// The rules of one or more files, by kind.
#[derive(Default)]
struct RuleSet {
    bugs: Vec<KnownBug>,
    limits: Vec<Limit>,
    exclusions: Vec<Exclusion>,
    expired: Vec<Expired>,
}

impl Rules {
    /// Returns the known bugs of all libraries.
    pub fn bugs(&self) -> impl Iterator<Item = &KnownBug> {
        self.sets_for(Implementation::VARIANTS).flat_map(|set| &set.bugs)
    }

    /// Returns the known bugs that the user's files add or change.
    pub fn user_defined_bugs(&self) -> impl Iterator<Item = &KnownBug> {
        self.from_files.bugs.iter().filter(|bug| bug.is_user_defined)
    }

    /// Returns the known bugs that may be about `library`. Each one's scope says whether it is.
    pub fn candidate_bugs(&self, library: Option<Implementation>) -> impl Iterator<Item = &KnownBug> {
        self.sets_for(library.as_slice()).flat_map(|set| &set.bugs)
    }

    /// Returns the limits that may be about `library`. Each one's scope says whether it is.
    pub fn candidate_limits(&self, library: Option<Implementation>) -> impl Iterator<Item = &Limit> {
        self.sets_for(library.as_slice()).flat_map(|set| &set.limits)
    }

    /// Returns the exclusions, all of which are the user's.
    pub fn exclusions(&self) -> &[Exclusion] {
        &self.from_files.exclusions
    }

    /// Returns the user's rules whose `until` has passed. They have no effect.
    pub fn expired(&self) -> &[Expired] {
        &self.from_files.expired
    }

    /// Returns the built-in rules of `libraries`, followed by the rules of the user's files.
    fn sets_for<'a>(&'a self, libraries: &[Implementation]) -> impl Iterator<Item = &'a RuleSet> + use<'a> {
        let built_in = |&library: &Implementation| {
            self.built_in[library as usize].get_or_init(|| RuleSet::built_in(library, &self.routines))
        };
        let sets: Vec<&RuleSet> = libraries.iter().map(built_in).collect();
        sets.into_iter().chain([&self.from_files])
    }
}

/// A vendor's library that rules can be about.
#[derive(
    Clone, Copy, Debug, PartialEq, strum::Display, strum::EnumString, strum::VariantArray, strum::VariantNames,
)]
#[strum(ascii_case_insensitive)]
pub enum Implementation {
    #[strum(to_string = "hipSPARSE")]
    Hipsparse,
    #[strum(to_string = "rocBLAS")]
    Rocblas,
    #[strum(to_string = "cuSPARSE")]
    Cusparse,
    #[strum(to_string = "cuBLAS")]
    Cublas,
}

impl Implementation {
    /// Returns the library that runs the routines of `family` on a backend. The CPU backend has none.
    pub fn of(backend: BackendKind, family: Library) -> Option<Self> {
        match (backend, family) {
            (BackendKind::Host, _) => None,
            (BackendKind::Hip, Library::Sparse) => Some(Self::Hipsparse),
            (BackendKind::Hip, Library::Blas) => Some(Self::Rocblas),
            (BackendKind::Cuda, Library::Sparse) => Some(Self::Cusparse),
            (BackendKind::Cuda, Library::Blas) => Some(Self::Cublas),
        }
    }

    /// Returns the path of the file that holds this library's built-in rules.
    fn rules_path(self) -> String {
        format!("suites/rules/{self}.yaml").to_lowercase()
    }

    /// Returns the family of routines that this library implements.
    pub fn family(self) -> Library {
        match self {
            Self::Hipsparse | Self::Cusparse => Library::Sparse,
            Self::Rocblas | Self::Cublas => Library::Blas,
        }
    }
}

/// The libraries, versions and conditions for which a rule holds.
pub struct Scope {
    /// The library that the rule is about. `None` means whichever library runs the case.
    pub library: Option<Implementation>,
    pub versions: Versions,
    pub when: Condition,
}

impl Scope {
    /// Returns whether the rule holds for `case` on some machine.
    pub fn may_hold_for(&self, case: &Case) -> bool {
        self.library
            .is_none_or(|library| library.family() == case.record.library())
            && self.when.may_hold(&Facts {
                case: Some(case),
                ..Facts::default()
            })
    }
}

/// A promise that a library breaks. It excuses only its own symptoms, and only while its example shows them.
pub struct KnownBug {
    pub id: String,
    pub scope: Scope,
    /// The family of routines that its examples belong to.
    pub family: Library,
    pub reason: String,
    /// The promise that is broken.
    pub source: Option<String>,
    /// The place where the vendor's code goes wrong.
    pub cause: Option<String>,
    pub grade: Grade,
    pub workaround: Option<String>,
    /// The workaround as changes to a case. Each case that meets the bug is run again with them, and must pass.
    pub alternative: Vec<(Field, f64)>,
    pub symptoms: Vec<Symptom>,
    pub examples: Vec<examples::Example>,
    /// True if a user's file gave its conditions or its examples.
    pub is_user_defined: bool,
}

/// The strength of the evidence that a known bug is the vendor's to fix.
#[derive(Clone, Copy, Debug, Default, PartialEq, strum::Display, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Grade {
    /// The fault was found in the vendor's source.
    Confirmed,
    /// The behaviour is certain, but the vendor could deny the promise.
    Arguable,
    /// The symptom was seen, and the source was not examined.
    #[default]
    Observed,
}

/// Something that a library never promised. Only a limit turns a refused call or a missing symbol into a skip.
pub struct Limit {
    pub scope: Scope,
    pub calls: CallPattern,
    pub response: Response,
    pub reason: String,
    /// The document in which the vendor states the limit, or how it was observed.
    pub source: Option<String>,
}

/// A library's response to a call that is beyond a limit.
pub enum Response {
    /// The library returns one of these statuses. Any other status is still a failure.
    Returns(Vec<WrongStatus>),
    /// The library may do anything, so the call is not made.
    Undefined,
    /// The library does not export the function.
    MissingSymbol,
    /// The library lacks these enum constants. They are never passed, since hipSPARSE throws for an unknown one.
    MissingConstants(Vec<String>),
}

/// A user's rule that mutes some cases on some machines, whatever they do.
pub struct Exclusion {
    /// The rule's pattern or its id, by which notes name it.
    pub label: String,
    pub scope: Scope,
    pub pattern: Option<Filter>,
    pub muting: ExclusionKind,
    pub reason: String,
}

/// The effect of an exclusion on its cases.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExclusionKind {
    Skip,
    /// The cases run, and their failures do not fail the run.
    Tolerate,
}

/// A rule whose last day has passed.
pub struct Expired {
    pub label: String,
    pub last_day: String,
    pub reason: String,
}

#[cfg(test)]
mod tests;
