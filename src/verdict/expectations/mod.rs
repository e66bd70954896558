//! Works out what to expect of each loaded library on one GPU: its conventions, and the rules that hold for it.

mod conventions;
mod renumbering;

use std::sync::{Arc, PoisonError, RwLock};

pub use conventions::{BlockedEllLayout, Conventions};
use rustc_hash::FxHashMap;

use super::rules::{
    Case, Exclusion, Facts, Implementation, KnownBug, Limit, Platform, Response, Rules, Scope, Usage, Version,
};
use crate::api::function::Function;
use crate::api::param::Choices;
use crate::device::backend::BackendKind;
use crate::device::info::{DeviceInfo, LibraryInfo};
use crate::suite::library::Library;

/// The conventions and rules that hold for one version of a library on one GPU.
pub struct Expectations {
    pub conventions: Conventions,
    pub bugs: Vec<&'static KnownBug>,
    pub limits: Vec<&'static Limit>,
    pub exclusions: Vec<&'static Exclusion>,
    pub platform: Platform,
    /// The library's name and version, as it reports them.
    pub title: String,
    pub version: Version,
    /// The vendor's library. This is `None` for the CPU backend, which does all that is asked of it.
    implementation: Option<Implementation>,
    has_old_numbers: bool,
    /// The limits that name each symbol, found when it is first called.
    limits_by_symbol: RwLock<FxHashMap<&'static str, Arc<[&'static Limit]>>>,
    /// The limits whose response is `MissingConstants`.
    constant_limits: Vec<&'static Limit>,
}

/// A machine, as far as rules can depend on it.
#[derive(Clone, Copy)]
pub struct Installation<'a> {
    pub backend: BackendKind,
    pub libraries: &'a [LibraryInfo],
    pub device: &'a DeviceInfo,
    /// The machine's label, from `--runner`.
    pub runner: &'a str,
}

impl Expectations {
    fn new(rules: &'static Rules, machine: Installation, family: Library) -> Self {
        let implementation = Implementation::of(machine.backend, family);
        let conventions = match implementation {
            None | Some(Implementation::Hipsparse | Implementation::Rocblas) => Conventions::AMD,
            Some(Implementation::Cusparse) => Conventions::CUSPARSE,
            Some(Implementation::Cublas) => Conventions::CUBLAS,
        };
        let loaded = machine.libraries.iter().find(|library| library.family() == family);
        let reported = loaded.map_or(Version::NEWEST, |library| Version::reported(&library.version));
        // hipSPARSE over the CUDA runtime is cuSPARSE too, of a version that it does not tell.
        let is_wrapped = loaded.is_some_and(|library| library.name.parse().ok() != implementation);
        let version = if is_wrapped { Version::NEWEST } else { reported };

        let platform = Platform {
            architecture: machine.device.architecture.to_lowercase(),
            runner: machine.runner.to_lowercase(),
            driver: machine.device.driver.to_lowercase(),
            kernel_driver: machine.device.kernel_driver.to_lowercase(),
        };
        let holds = |scope: &Scope| {
            let is_of_version = match scope.library {
                None => scope.versions.contains(reported),
                library => library == implementation && scope.versions.contains(version),
            };
            loaded.is_some() && is_of_version && scope.when.may_hold(&Facts::of_machine(&platform))
        };
        let loaded_implementation = loaded.and(implementation);
        let limits: Vec<&Limit> = rules
            .candidate_limits(loaded_implementation)
            .filter(|limit| holds(&limit.scope))
            .collect();
        let is_of_constants = |limit: &&Limit| matches!(limit.response, Response::MissingConstants(_));
        Self {
            conventions,
            bugs: rules
                .candidate_bugs(loaded_implementation)
                .filter(|bug| bug.family == family && holds(&bug.scope))
                .collect(),
            exclusions: rules
                .exclusions()
                .iter()
                .filter(|exclusion| holds(&exclusion.scope))
                .collect(),
            constant_limits: limits.iter().copied().filter(is_of_constants).collect(),
            limits,
            title: loaded
                .map(|library| format!("{} {}", library.name, library.version))
                .unwrap_or_default(),
            version,
            implementation,
            has_old_numbers: implementation == Some(Implementation::Hipsparse)
                && Some(version) < Version::parse(renumbering::RENUMBERED_IN),
            limits_by_symbol: RwLock::default(),
            platform,
        }
    }

    /// Returns what is known of a case before it runs.
    pub fn facts<'a>(&'a self, case: &'a Case) -> Facts<'a> {
        Facts {
            case: Some(case),
            ..Facts::of_machine(&self.platform)
        }
    }

    /// Returns the bugs that a case may meet. Some of them also depend on its matrix, which is not known yet.
    pub fn bugs_of<'a>(&'a self, case: &'a Case) -> impl Iterator<Item = &'static KnownBug> + 'a {
        self.bugs
            .iter()
            .copied()
            .filter(move |bug| bug.scope.when.may_hold(&self.facts(case)))
    }

    pub fn bug(&self, id: &str) -> Option<&'static KnownBug> {
        self.bugs.iter().copied().find(|bug| bug.id == id)
    }

    /// Returns the limits that a call of `symbol` is beyond.
    pub fn limits_on(&self, case: &Case, usage: &Usage, symbol: &'static str) -> Vec<&'static Limit> {
        if self.limits.is_empty() {
            return Vec::new();
        }
        let facts = Facts {
            call: Some(usage),
            ..self.facts(case)
        };
        let limits = self.limits_naming(usage.call.function(), symbol);
        limits
            .iter()
            .copied()
            .filter(|limit| limit.scope.when.holds(&facts))
            .collect()
    }

    fn limits_naming(&self, function: &Function, symbol: &'static str) -> Arc<[&'static Limit]> {
        if let Some(limits) = self
            .limits_by_symbol
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .get(symbol)
        {
            return limits.clone();
        }
        let names = function.names_in_rules(symbol);
        let is_of_calls = |limit: &&Limit| matches!(limit.response, Response::Returns(_) | Response::Undefined);
        let limits = self
            .limits
            .iter()
            .copied()
            .filter(is_of_calls)
            .filter(|limit| limit.calls.matches(&names));
        let mut cache = self.limits_by_symbol.write().unwrap_or_else(PoisonError::into_inner);
        cache.entry(symbol).or_insert(limits.collect()).clone()
    }

    /// Returns whether this version is known not to export `symbol`.
    pub fn may_lack(&self, case: &Case, function: &Function, symbol: &str) -> bool {
        let names = function.names_in_rules(symbol);
        let allows = |limit: &&Limit| {
            matches!(limit.response, Response::MissingSymbol)
                && limit.calls.matches(&names)
                && limit.scope.when.holds(&self.facts(case))
        };
        self.implementation.is_none() || self.limits.iter().any(allows)
    }

    /// Returns why the enum constant `key` may not be passed, if this version lacks it.
    pub fn lacks(&self, case: &Case, choices: &Choices, key: i64) -> Option<String> {
        let prefix = choices.amd.prefix;
        let member = choices.member(key)?.amd.0;
        let names_it = |limit: &&Limit| match &limit.response {
            Response::MissingConstants(names) => names.iter().any(|name| name.strip_prefix(prefix) == Some(member)),
            _ => false,
        };
        let mut limits = self.constant_limits.iter().copied().filter(names_it);
        let is_lacking = limits.any(|limit| limit.scope.when.holds(&self.facts(case)));
        is_lacking.then(|| format!("{} has no {prefix}{member}", self.title))
    }

    /// Returns the number of the enum constant `key`, where this version's is not the function table's.
    pub fn renumbered(&self, choices: &Choices, key: i64) -> Option<i64> {
        if self.has_old_numbers {
            renumbering::old_number(choices, key)
        } else {
            None
        }
    }
}

/// The expectations of each of a machine's libraries. A library that is not loaded has no rules.
pub struct LibraryExpectations {
    sparse: Expectations,
    blas: Expectations,
}

impl LibraryExpectations {
    pub fn new(rules: &'static Rules, machine: Installation) -> Self {
        Self {
            sparse: Expectations::new(rules, machine, Library::Sparse),
            blas: Expectations::new(rules, machine, Library::Blas),
        }
    }

    pub fn of(&self, library: Library) -> &Expectations {
        match library {
            Library::Sparse => &self.sparse,
            Library::Blas => &self.blas,
        }
    }

    pub fn bugs(&self) -> impl Iterator<Item = &'static KnownBug> {
        self.sparse.bugs.iter().chain(&self.blas.bugs).copied()
    }

    /// Returns whether an exclusion holds for either library.
    pub fn have(&self, exclusion: &Exclusion) -> bool {
        self.sparse
            .exclusions
            .iter()
            .chain(&self.blas.exclusions)
            .any(|held| std::ptr::eq(*held, exclusion))
    }
}
