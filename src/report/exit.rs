//! The program's exit statuses.

use serde::{Deserialize, Serialize};

/// The exit status of a command. A journal's summary records it by name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Exit {
    Passed = 0,
    Failed = 1,
    /// The command line, a suite or a matrix file is invalid, or a report could not be written.
    Usage = 2,
    /// The machine cannot run tests.
    Machine = 3,
    /// Nothing was checked, or some cases were not run.
    #[default]
    Incomplete = 4,
}
