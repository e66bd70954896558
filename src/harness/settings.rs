//! What the supervisor tells a worker: once, and for each attempt.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::fault_injection::Drill;
use crate::reproduce::program::Order;
use crate::verdict::Tolerance;
use crate::verdict::judge::KnownBugs;
use crate::verdict::rules::{KnownBug, RulesFile};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Settings {
    pub seed: u64,
    pub tolerance: Tolerance,
    pub matrix_directories: Vec<PathBuf>,
    /// The files of `--matrix`. One of them replaces the matrix of each case.
    pub given_matrices: Vec<PathBuf>,
    /// Bytes of host memory for all cases in flight.
    pub memory: u64,
    pub threads: usize,
    pub bench: bool,
    /// Print each library call.
    pub trace: bool,
    /// The user's rules files, if they add or change a known bug or a limit.
    pub rules_files: Vec<RulesFile>,
    /// The machine's label, which rules can test.
    pub runner: String,
}

/// Which known bugs an attempt may run into although they can take the device down.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Risk {
    #[default]
    None,
    /// The bug with this id.
    Only(String),
    Any,
}

impl Risk {
    pub fn allows(&self, bug: &KnownBug) -> bool {
        match self {
            Self::None => false,
            Self::Only(id) => *id == bug.id,
            Self::Any => true,
        }
    }
}

/// What is asked of one attempt, beside running it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Instructions {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub drills: Vec<Drill>,
    /// Where to write the case's data if it fails.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dump: Option<PathBuf>,
    /// Write that data even if it passes.
    #[serde(skip_serializing_if = "is_default")]
    pub dumps_pass: bool,
    /// Write the case as a C program. Only a dry attempt can.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub program: Option<Box<Order>>,
    /// Stands for whichever matrix file the case names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matrix_file: Option<PathBuf>,
    /// A failure that is going to be excused is not dumped.
    #[serde(skip_serializing_if = "is_default")]
    pub known_bugs: KnownBugs,
    #[serde(skip_serializing_if = "is_default")]
    pub risk: Risk,
    /// A place in `Settings::given_matrices`.
    #[serde(skip_serializing_if = "is_default")]
    pub given_matrix: usize,
    /// The case is known to fail, perhaps by a crash, so its inputs are dumped before the call.
    #[serde(skip_serializing_if = "is_default")]
    pub is_rerun: bool,
    /// Check all unused memory after each session, so that a stray store there is charged to this case.
    #[serde(skip_serializing_if = "is_default")]
    pub sweeps_pool: bool,
    /// Make no library call, but go on as if each had done what it must.
    #[serde(skip_serializing_if = "is_default")]
    pub is_dry: bool,
    #[serde(skip)]
    pub is_timed: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
