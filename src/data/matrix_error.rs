//! The errors and the size limit that all matrix file formats share.

use std::io;
use std::path::PathBuf;

/// The largest number of rows or columns that a file may declare. Row offsets cost memory even if there are no entries.
pub const MAX_DIMENSION: usize = 100_000_000;

/// The reason why a matrix could not be read or written.
#[derive(Debug, thiserror::Error)]
pub enum MatrixErrorKind {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("line {line}: {cause}")]
    AtLine { line: usize, cause: String },
    #[error("{0}")]
    Content(String),
}

/// A failure to read or write a matrix file, with the file's path.
#[derive(Debug, thiserror::Error)]
#[error("{}: {kind}", path.display())]
pub struct MatrixError {
    pub path: PathBuf,
    pub kind: MatrixErrorKind,
}
