//! The journal, which stores a run's events as JSON Lines.
//!
//! [`Writer`] appends events as they come, so a run that is killed leaves a usable journal. [`Reader`] reads one back,
//! whether it is complete or was cut short.

mod reader;
mod writer;

use std::io;
use std::path::PathBuf;

pub use reader::Reader;
use walkdir::WalkDir;
pub use writer::Writer;

use super::error::{ReportError, cannot_read};
use super::event::RunInfo;

/// Returns `paths`, with each directory replaced by the `.jsonl` and `.jsonl.gz` files under it.
pub fn find_all(paths: &[PathBuf]) -> Result<Vec<PathBuf>, ReportError> {
    let mut journals = Vec::new();
    for path in paths {
        let found_before = journals.len();
        for entry in WalkDir::new(path).follow_links(true).sort_by_file_name() {
            let entry = entry.map_err(|error| {
                let unreadable = error.path().unwrap_or(path).to_owned();
                let cause = error.into_io_error().unwrap_or(io::Error::other("links form a loop"));
                cannot_read(&unreadable, cause)
            })?;
            let name = entry.file_name().to_string_lossy();
            let has_journal_extension = name.trim_end_matches(".gz").ends_with(".jsonl");
            let was_named_directly = entry.depth() == 0;
            if !entry.file_type().is_dir() && (has_journal_extension || was_named_directly) {
                journals.push(entry.into_path());
            }
        }
        if journals.len() == found_before {
            return Err(ReportError::NoJournal(path.clone()));
        }
    }
    Ok(journals)
}

/// Reads the `run` line of each journal.
pub fn read_run_lines(paths: &[PathBuf]) -> Result<Vec<RunInfo>, ReportError> {
    paths.iter().map(|path| Ok(Reader::open(path)?.run)).collect()
}
