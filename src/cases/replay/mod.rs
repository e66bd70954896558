//! Replays a log, for `--from`: runs the cases that it names, and the calls that it records.
//!
//! A log may be the console output of this program or of AMD's, any text with case names in it, or an application's
//! output with rocBLAS's logs and messages, with anything around it that a CI system adds. It goes through four stages:
//!
//! 1. **Scan** (`scan`). Each of the `lines` that is about a case or a call becomes a *mention* in a [`Log`] (`log`).
//!    `googletest_line` reads a test program's console, and `name_list` finds names elsewhere. `settings`,
//!    `command_words` and `pasted_rerun` read rerun commands. `run_endings` tells green runs, `human_log` tells abridged
//!    ones, and `other_libraries` finds foreign calls.
//! 2. **Parse** (`trace`, `bench`, `key_values`, `tensile_problem`). A call's text becomes a `LoggedCall` (`call`),
//!    whose keys are our fields. `symbols` decodes the name of a rocBLAS function.
//! 3. **Complete** (`test_entry`). The call becomes a test entry, as a suite would hold it. `logged_call_defaults` and
//!    `printed_record` fill in what the log leaves out, and each guess gets a remark for the user.
//! 4. **Plan** (`build_plan`, `sequences`). A mention selects the suites' case of that name if there is one. Otherwise
//!    its test entry is expanded into a new case.
//!
//! What is special about a routine in a log is stated in its registry entry, as [`crate::harness::routine::LogRules`].
//! A line that gives no case is counted and reported with its [`UnusableReason`], and never stops the replay.

mod bench;
mod build_plan;
mod call;
pub mod command_words;
pub mod googletest_line;
mod human_log;
mod key_values;
pub mod lines;
mod log;
mod logged_call_defaults;
mod name_list;
mod other_libraries;
mod pasted_rerun;
mod printed_record;
mod run_endings;
mod scan;
mod sequences;
mod settings;
mod symbols;
mod tensile_problem;
mod test_entry;
mod trace;

use regex::Regex;

use crate::suite::values::BadValue;

pub use build_plan::ReplaySummary;
pub use log::{FailedCase, Log, LogError, LogLine, UnusableLines};
pub use printed_record::self_contained_record;
pub use settings::{RunSettings, SuiteChoice};

/// The reason why a line that is about a case or a call gives no case.
#[derive(Debug, thiserror::Error)]
pub enum UnusableReason {
    #[error("unknown function `{name}`{suggestion}")]
    UnknownFunction { name: String, suggestion: String },
    #[error("the suites have no case of this name, and the line has no whole record")]
    UnknownName,
    #[error("hipsparse-test has this case in its code, and no suite has it; --filter selects that routine's cases")]
    CompiledIn,
    #[error("only rocBLAS's calls can be replayed, and this is a call of {0}")]
    ForeignCall(&'static str),
    #[error("this program stands in for the other library's tests")]
    OtherLibrary,
    #[error("these are not the arguments that rocBLAS logs for {0}")]
    Arguments(String),
    #[error("unknown option `{0}`")]
    UnknownOption(String),
    #[error("`{0}` has no value")]
    NoValue(String),
    #[error("it is cut short, or is not a record of single values")]
    Malformed,
    #[error("{0} cannot be replayed")]
    Unsupported(&'static str),
    #[error(transparent)]
    Value(#[from] BadValue),
    #[error("{0}")]
    Journal(String),
}

/// Compiles a constant regular expression.
pub fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}
