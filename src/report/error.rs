//! The errors of reading journals and writing reports.

use std::io;
use std::path::{Path, PathBuf};

use super::event::JOURNAL_VERSION;

/// The reason why a journal cannot be read, or a report cannot be written.
#[derive(Debug, thiserror::Error)]
pub enum ReportError {
    #[error("cannot read {}: {source}", path.display())]
    Read { path: PathBuf, source: io::Error },
    #[error("cannot write {}: {source}", path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error("{} exists and is not {kind}, so it is kept; name another file, or remove it", path.display())]
    OtherKind { path: PathBuf, kind: String },
    #[error("cannot create a temporary file: {0}")]
    Temporary(#[source] io::Error),
    #[error("{journal}: this is journal version {version}; this program reads version {JOURNAL_VERSION}")]
    Version { journal: String, version: u32 },
    #[error("{journal}: this is not a journal: it does not start with a `run` line")]
    NoRunLine { journal: String },
    #[error("{} holds no file that ends in .jsonl or .jsonl.gz", .0.display())]
    NoJournal(PathBuf),
    #[error("{} does not list the build `{build}`", order.display())]
    UnlistedBuild { order: PathBuf, build: String },
    #[error("{journal}:{line}: {problem}")]
    AtLine {
        journal: String,
        line: usize,
        problem: LineProblem,
    },
    #[error("{} and {} are not shards of one run: they differ in their {what}", first.display(), other.display())]
    DifferentRuns {
        first: PathBuf,
        other: PathBuf,
        what: String,
    },
}

/// The reason why one line of a journal cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum LineProblem {
    #[error(transparent)]
    Io(io::Error),
    #[error("the line exceeds the limit of {0} bytes")]
    TooLong(u64),
    #[error("this is not a line of a journal: {0}")]
    Malformed(#[source] serde_json::Error),
    #[error("a second run starts here; use `merge`")]
    SecondRun,
}

pub fn cannot_read(path: &Path, source: io::Error) -> ReportError {
    ReportError::Read {
        path: path.into(),
        source,
    }
}

pub fn cannot_write(path: &Path, source: io::Error) -> ReportError {
    ReportError::Write {
        path: path.into(),
        source,
    }
}
