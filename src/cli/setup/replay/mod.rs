//! Implements `--from`, which replays the cases of journals, console logs and rocBLAS's logs.
//!
//! This file opens the logs. `journal` reads those that are journals, and `crate::cases::replay` parses the others.
//! `settings` gives the replay the settings of the original runs, and `notes` says what became of the logs' lines.

mod journal;
mod notes;
mod settings;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub use notes::{about_replayed_cases, about_unusable_lines};
pub use settings::{restore_options, restore_settings};

use crate::cases::replay::lines::peek_for_journal;
use crate::cases::replay::{Log, LogError};
use crate::cli::error::{CliError, Context};
use crate::os::text;
use crate::report::journal::Reader;
use crate::suite::source::Input;

/// Reads all the values of `--from` into one log.
pub fn read_logs(paths: &[PathBuf]) -> Result<Log, CliError> {
    let mut log = Log::default();
    log.is_sequence = paths.iter().all(|path| as_inline_record(path).is_some());
    for path in paths {
        let name = display_name(path);
        read_log(&mut log, &name, path).context(|| format!("--from {name}"))?;
    }
    Ok(log)
}

/// Returns the name that messages use for a value of `--from`.
pub fn display_name(path: &Path) -> String {
    if path.as_os_str() == "-" {
        "standard input".into()
    } else if as_inline_record(path).is_some() {
        "the command line".into()
    } else {
        path.display().to_string()
    }
}

/// Returns the value of `--from` if it is a record and not a path, as it is in some `rerun:` lines.
fn as_inline_record(path: &Path) -> Option<&str> {
    path.to_str()
        .filter(|text| text.contains('{') && text.contains("function") && !path.exists())
}

fn read_log(log: &mut Log, name: &str, path: &Path) -> Result<(), LogError> {
    let bytes: Box<dyn Read> = match as_inline_record(path) {
        Some(record) => Box::new(record.as_bytes()),
        None if path.as_os_str() == "-" => Box::new(io::stdin()),
        None => Box::new(File::open(path)?),
    };
    let (is_journal, text) = peek_for_journal(text::decoded_log(bytes)?)?;
    if is_journal {
        journal::read(log, name, text)
    } else {
        log.read(name, text)
    }
}

/// Returns a file of `--yaml` that looks like a log, and so was probably meant for `--from`.
pub fn find_log_among_suites(inputs: &[Input]) -> Option<&PathBuf> {
    inputs.iter().find_map(|input| match input {
        Input::File(path) if looks_like_log(path) => Some(path),
        _ => None,
    })
}

fn looks_like_log(path: &PathBuf) -> bool {
    // A suite that declares its own record has lines that could pass for a log's.
    if !path.is_file() || has_tests_section(path).unwrap_or(false) {
        return false;
    }
    let Ok(log) = read_logs(std::slice::from_ref(path)) else {
        return false;
    };
    Reader::open(path).is_ok() || log.is_console || !log.mentions.is_empty() || log.unusable.count > 0
}

fn has_tests_section(path: &Path) -> io::Result<bool> {
    let start = io::read_to_string(text::decoded(File::open(path)?)?.take(1 << 20))?;
    Ok(start.lines().any(|line| line.starts_with("Tests:")))
}
