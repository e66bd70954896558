//! Reads this process's environment: its variables, its host and its command line.

use std::time::UNIX_EPOCH;

use crate::os;
use crate::report::event::{JOURNAL_VERSION, RunInfo};

/// The variable that tells `hipsparse-test` where its matrices are.
pub const MATRICES_DIR_VARIABLE: &str = "HIPSPARSE_CLIENTS_MATRICES_DIR";

/// Returns the trimmed value of an environment variable, unless it is unset or blank.
pub fn variable(name: &str) -> Option<String> {
    let value = std::env::var(name).ok()?;
    let value = value.trim();
    (!value.is_empty()).then(|| value.to_owned())
}

pub fn host_name() -> String {
    sysinfo::System::host_name().unwrap_or_default()
}

/// Returns this process's command line, quoted for a shell.
pub fn command_line() -> String {
    let words: Vec<String> = std::env::args_os()
        .map(|word| os::quote(&word.to_string_lossy()))
        .collect();
    words.join(" ")
}

/// Describes a run that starts now and has no cases yet. It holds all that is known before any flag is read.
pub fn new_run_info() -> RunInfo {
    let host = host_name();
    RunInfo {
        version: JOURNAL_VERSION,
        runner: host.clone(),
        host,
        repeats: 1,
        program: concat!("sparse-test ", env!("CARGO_PKG_VERSION")).into(),
        command: command_line(),
        started: UNIX_EPOCH.elapsed().map_or(0.0, |time| time.as_secs_f64()),
        ..RunInfo::default()
    }
}
