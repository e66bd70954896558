//! Reports: the journal of a run, and everything that people and CI systems read about it.
//!
//! A run is one stream of [`event::Event`]s. It starts with `Run`, has one `Case` for each selected case and repeat,
//! and ends with `Summary`. Every report is a [`Sink`] of that stream, so it works the same on a live run and on a
//! stored journal. Nothing here imports the supervisor or its workers.
//!
//! ```text
//! the supervisor, or a journal::Reader
//!   -> Reporter, whose Tally decides the exit status
//!        -> googletest::Report, journal::Writer, html::Report, console::Console, github::Actions
//! ```
//!
//! | Part | Modules |
//! |---|---|
//! | The stream and its file | `event`, `provenance`, `journal` |
//! | Counting | `tally` and `exit` for the status; `run_summary`, `by_matrix` and `common_factors` for people |
//! | Reports of one run | `console`, `googletest`, `github`, `html` |
//! | Readers of several journals | `merge`, `compare`, `triage`, `copies` |
//! | Shared by the reports | `failure_text`, `table`, `wording`, `ci_commands`, `output_file`, `error` |
//!
//! Names, reasons and a library's output are not trusted. Each report escapes them for its own format.

mod by_matrix;
pub mod ci_commands;
mod common_factors;
pub mod compare;
pub mod console;
pub mod copies;
pub mod error;
pub mod event;
mod exit;
pub mod failure_text;
pub mod github;
pub mod googletest;
pub mod html;
pub mod journal;
pub mod merge;
pub mod output_file;
pub mod provenance;
mod reporter;
pub mod run_summary;
mod sink;
pub mod table;
pub mod tally;
pub mod triage;
mod wording;

use std::collections::BTreeMap;

pub use exit::Exit;
pub use reporter::Reporter;
pub use sink::Sink;
pub use wording::{abbreviated_list, counted, nonzero_counts};

/// Returns `map.entry(key).or_default()`, but copies the key only if it is new. This runs for every case.
pub fn entry_or_default<'a, T: Default>(map: &'a mut BTreeMap<String, T>, key: &str) -> &'a mut T {
    if !map.contains_key(key) {
        map.insert(key.into(), T::default());
    }
    map.get_mut(key).expect("the key was just inserted")
}
