//! The supervisor, which never touches a GPU library, and the worker processes that do.

mod blame;
pub mod delta_debugging;
mod dispatcher;
mod dump;
pub mod examples;
mod failure_budget;
mod in_process;
pub mod injection;
mod job;
mod late_writes;
mod launcher;
mod log;
pub mod machine;
mod process;
mod protocol;
mod recurrence;
mod rerun_line;
mod sampler;
mod scheduler;
mod status_table;
pub mod supervisor;
pub mod trials;
pub mod variables;
mod witnesses;
pub mod worker;

use std::time::{Duration, Instant};

pub use dump::Dump;
use injection::Injection;
pub use job::Job;
use machine::Choice;
pub use scheduler::instructions_for;
pub use status_table::MAX_THREADS;

use crate::harness::Settings;
use crate::verdict::rules::Rules;

#[derive(Clone)]
pub struct Options {
    pub machine: Choice,
    /// A worker for each.
    pub devices: Vec<usize>,
    pub settings: Settings,
    pub timeout: Duration,
    pub deadline: Option<Instant>,
    pub injections: Vec<Injection>,
    /// How many failed cases are rerun to learn whether they recur.
    pub reruns: usize,
    pub rules: &'static Rules,
    pub known_bugs: crate::verdict::judge::KnownBugs,
    /// Whether the filter asks for the category `known_bug` by name. Its cases then run even if they endanger the device.
    pub asks_for_known_bugs: bool,
    pub fail_fast: bool,
    pub in_process: bool,
    pub dump: Option<Dump>,
    /// The start of a command that reruns a case: the program, and whatever decides its cases and their data.
    pub rerun_words: Vec<String>,
}
