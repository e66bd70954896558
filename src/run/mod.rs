//! The supervisor, which never touches a GPU library, and the worker processes that do.

mod board;
mod in_process;
pub mod injection;
pub mod known_bugs;
mod lane;
mod ledger;
pub mod machine;
mod process;
mod protocol;
mod recurrence;
pub mod supervisor;
pub mod worker;

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

pub use board::MAX_THREADS;
use injection::Injection;
use machine::Choice;

use crate::routines::harness::Settings;

/// Set by SIGINT and SIGTERM, and when nobody reads the console any more.
pub static INTERRUPTED: AtomicBool = AtomicBool::new(false);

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
    pub known_bugs: known_bugs::Policy,
    pub fail_fast: bool,
    pub in_process: bool,
    pub dump: Option<PathBuf>,
    /// The start of a command that reruns a case: the program, and whatever decides its cases and their data.
    pub rerun_words: Vec<String>,
}
