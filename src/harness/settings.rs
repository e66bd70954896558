//! Defines what the supervisor tells a worker: `Settings` once, and `Instructions` with each case.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::fault_injection::InjectedFault;
use crate::verdict::judge::KnownBugs;
use crate::verdict::rules::{KnownBug, RulesFile};
use crate::verdict::{CallPosition, Cause, Tolerance};

/// The settings that hold for every case of a worker.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Settings {
    pub seed: u64,
    pub tolerance: Tolerance,
    pub matrix_directories: Vec<PathBuf>,
    /// The files of `--matrix`. One of them replaces the matrix of each case.
    pub given_matrices: Vec<PathBuf>,
    /// The bytes of host memory that all cases in flight may use together.
    pub memory: u64,
    /// The number of cases that run at once.
    pub threads: usize,
    /// The maximum number of cases that use the device at once.
    pub slots: usize,
    /// True if cases that pass are also timed.
    pub bench: bool,
    /// True if each library call is printed.
    pub trace: bool,
    /// The user's rules files, if they add or change a known bug or a limit.
    pub rules_files: Vec<RulesFile>,
    /// The machine's label, which rules can test.
    pub runner: String,
}

/// The known bugs that an attempt may run into even though they can take the device down.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Risk {
    #[default]
    None,
    /// Only the bug with this id may be risked.
    Only(String),
    Any,
}

impl Risk {
    /// Returns whether a call that triggers `bug` may be made.
    pub fn allows(&self, bug: &KnownBug) -> bool {
        match self {
            Self::None => false,
            Self::Only(id) => *id == bug.id,
            Self::Any => true,
        }
    }
}

/// The instructions for one attempt at a case.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Instructions {
    /// The faults to inject.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub faults: Vec<InjectedFault>,
    /// The directory to write the case's data to if it fails.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dump: Option<PathBuf>,
    /// True if that data is written even if the case passes.
    #[serde(skip_serializing_if = "is_default")]
    pub dumps_pass: bool,
    /// A request to write the case as a C program. It needs `is_dry`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub program: Option<Box<ProgramRequest>>,
    /// A file that replaces whichever matrix file the case names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matrix_file: Option<PathBuf>,
    /// The treatment of known bugs. A failure that is going to be excused is not dumped.
    #[serde(skip_serializing_if = "is_default")]
    pub known_bugs: KnownBugs,
    #[serde(skip_serializing_if = "is_default")]
    pub risk: Risk,
    /// An index into `Settings::given_matrices`.
    #[serde(skip_serializing_if = "is_default")]
    pub given_matrix: usize,
    /// True if the case is known to fail, perhaps by a crash, so that its inputs must be dumped before the call.
    #[serde(skip_serializing_if = "is_default")]
    pub is_rerun: bool,
    /// True if all unused memory is checked after each session, so that a stray store there is charged to this case.
    #[serde(skip_serializing_if = "is_default")]
    pub sweeps_pool: bool,
    /// True for a dry run, which makes no library call and goes on as if each had been right.
    #[serde(skip_serializing_if = "is_default")]
    pub is_dry: bool,
    /// True for the second attempt that `--bench` makes. Only the harness sets it.
    #[serde(skip)]
    pub is_timed: bool,
    /// True for the attempt that confirms a failure with no other case on the device. Only the harness sets it.
    #[serde(skip)]
    pub is_alone: bool,
}

/// A request to write a case as a C program.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProgramRequest {
    pub directory: PathBuf,
    /// The lines of the comment at the top of the program.
    pub heading: Vec<String>,
    pub purpose: ProgramPurpose,
}

/// The thing that a case's C program is meant to show.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ProgramPurpose {
    /// The case must run before the one that fails. Its calls go into the program of the next case.
    Predecessor,
    Pass,
    Fault {
        cause: Cause,
        /// The call that the fault is blamed on.
        position: Option<CallPosition>,
        timeout_seconds: u64,
    },
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
