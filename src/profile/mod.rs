//! What is known of the library under test: its conventions, its limits and its known bugs, by version and GPU.

mod case;
mod conventions;
mod cublas;
mod cusparse;
mod enums;
mod hipsparse;
mod known_bug;
mod limit;
mod rocblas;
mod version;

pub use case::Case;
pub use conventions::{BlockedEllLayout, Conventions};
use enums::{EnumChange, Members};
pub use known_bug::KnownBug;
pub use limit::{Limit, Response, Usage};
use rustc_hash::FxHashMap;
use version::Version;
#[cfg(test)]
pub use version::Versions;

use crate::device::backend::BackendKind;
use crate::device::function::Function;
use crate::device::info::LibraryInfo;
use crate::device::param::Choices;
use crate::suite::schema::Library;

/// Everything recorded about one library, in all of its versions.
pub struct Implementation {
    pub name: &'static str,
    conventions: Conventions,
    enums: &'static [EnumChange],
    pub limits: &'static [&'static [Limit]],
    pub bugs: &'static [&'static [KnownBug]],
}

/// The CPU library has AMD's conventions, and does all that is asked of it.
static BUILT_IN: Implementation =
    Implementation { name: "built-in", conventions: Conventions::AMD, enums: &[], limits: &[], bugs: &[] };

/// What holds for one version of a library on one GPU.
pub struct Profile {
    pub conventions: Conventions,
    pub bugs: Vec<&'static KnownBug>,
    pub limits: Vec<&'static Limit>,
    pub architecture: String,
    /// The name and the version.
    title: String,
    enums: Vec<&'static EnumChange>,
    /// By the address of a function.
    limits_by_function: FxHashMap<usize, Vec<&'static Limit>>,
    limits_of_every_function: Vec<&'static Limit>,
}

fn address(function: &Function) -> usize {
    std::ptr::from_ref(function).addr()
}

impl Profile {
    fn new(implementation: &'static Implementation, version: Option<Version>, architecture: &str) -> Self {
        let limits = implementation.limits.iter().copied().flatten();
        let limits: Vec<&Limit> = limits.filter(|limit| limit.versions.contains(version)).collect();
        let limits_of_every_function = limits.iter().copied().filter(|limit| limit.functions.is_empty()).collect();
        let mut limits_by_function = FxHashMap::<usize, Vec<&Limit>>::default();
        for &limit in &limits {
            for function in limit.functions {
                limits_by_function.entry(address(function)).or_default().push(limit);
            }
        }
        let is_present = |bug: &&KnownBug| {
            let has_gpu = bug.architectures.iter().any(|start| architecture.starts_with(start));
            bug.versions.contains(version) && (has_gpu || bug.architectures.is_empty())
        };
        let name = implementation.name;
        Self {
            conventions: implementation.conventions,
            bugs: implementation.bugs.iter().copied().flatten().filter(is_present).collect(),
            architecture: architecture.into(),
            title: version.map_or_else(|| name.into(), |version| format!("{name} {version}")),
            enums: implementation.enums.iter().filter(|change| change.versions.contains(version)).collect(),
            limits,
            limits_by_function,
            limits_of_every_function,
        }
    }

    pub fn limits_on<'a>(&'a self, usage: &'a Usage) -> impl Iterator<Item = &'static Limit> + 'a {
        let of_function = self.limits_by_function.get(&address(usage.call.function())).into_iter().flatten();
        of_function.chain(&self.limits_of_every_function).copied().filter(move |limit| (limit.applies)(usage))
    }

    /// The bugs whose parameters the case has.
    pub fn bugs_of<'a>(&'a self, case: &'a Case) -> impl Iterator<Item = &'static KnownBug> + 'a {
        self.bugs.iter().copied().filter(move |bug| bug.may_strike(case))
    }

    /// Why the member `key` may not be passed, if this version lacks it.
    pub fn lacks(&self, choices: &Choices, key: i64) -> Option<String> {
        let is_absent = |change: &&EnumChange| matches!(change.members, Members::Absent(keys) if keys.contains(&key));
        let member = choices.member(key)?.amd.0;
        let is_lacking = self.enums.iter().filter(|change| change.is_of(choices)).any(is_absent);
        is_lacking.then(|| format!("{} has no {}{member}", self.title, choices.amd.prefix))
    }

    /// The number of the member `key`, where this version's is not the function table's.
    pub fn renumbered(&self, choices: &Choices, key: i64) -> Option<i64> {
        self.enums.iter().filter(|change| change.is_of(choices)).find_map(|change| match change.members {
            Members::Numbered(numbers) => numbers.iter().find(|(own, _)| *own == key).map(|(_, number)| *number),
            Members::Absent(_) => None,
        })
    }
}

/// The profiles of a machine's libraries, resolved once.
pub struct Profiles {
    sparse: Profile,
    blas: Profile,
}

impl Profiles {
    pub fn new(backend: BackendKind, libraries: &[LibraryInfo], architecture: &str) -> Self {
        let [sparse, blas] = match backend {
            BackendKind::Hip => [&hipsparse::HIPSPARSE, &rocblas::ROCBLAS],
            // hipSPARSE over the CUDA runtime is cuSPARSE too, of a version that it does not tell.
            BackendKind::Cuda => [&cusparse::CUSPARSE, &cublas::CUBLAS],
            BackendKind::Host => [&BUILT_IN; 2],
        }
        .map(|implementation| {
            let loaded = libraries.iter().find(|library| library.name == implementation.name);
            Profile::new(implementation, loaded.and_then(|library| Version::parse(&library.version)), architecture)
        });
        Self { sparse, blas }
    }

    pub fn of(&self, library: Library) -> &Profile {
        match library {
            Library::Sparse => &self.sparse,
            Library::Blas => &self.blas,
        }
    }

    pub fn bugs(&self) -> impl Iterator<Item = &'static KnownBug> {
        self.sparse.bugs.iter().chain(&self.blas.bugs).copied()
    }
}

#[cfg(test)]
mod tests;
