//! Keeps a command from destroying a user's file with its own output.
//!
//! A file that the user names is replaced only by one of the same kind. A name that this program chooses, such as the
//! folder of a bug report, is always one that is not in use.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::error::{ReportError, cannot_read, cannot_write};
use crate::data::matrix_file;
use crate::os::text;

/// The number of bytes at the start of a file that are read to tell its kind.
pub const HEAD_BYTES: u64 = 1 << 16;
/// The start of every HTML report. Earlier reports are recognised by it, so it must not change.
pub const HTML_DOCTYPE: &str = "<!doctype html>";

/// A kind of file that a command writes to a path of the user's choice.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub enum FileKind {
    #[strum(to_string = "a journal")]
    Journal,
    #[strum(to_string = "an HTML report")]
    HtmlReport,
    #[strum(to_string = "a GoogleTest XML report")]
    GoogleTestXml,
    #[strum(to_string = "a GoogleTest JSON report")]
    GoogleTestJson,
    #[strum(to_string = "a matrix")]
    Matrix,
}

impl FileKind {
    /// Returns whether the file at `path`, whose text starts with `head`, is of this kind.
    fn matches(self, path: &Path, head: &str) -> bool {
        match self {
            Self::Journal => starts_as_journal(head),
            Self::HtmlReport => head.starts_with(HTML_DOCTYPE) && head.contains("<title>sparse-test: "),
            Self::GoogleTestXml => head.starts_with('<') && head.contains("<testsuites"),
            Self::GoogleTestJson => head.starts_with('{') && head.contains(r#""testsuites":"#),
            Self::Matrix => head.starts_with("%%MatrixMarket") || matrix_file::read(path).is_ok(),
        }
    }

    /// Checks that a file of this kind may be written to `path`.
    ///
    /// The path must be free, or hold an empty file, a device, a pipe or a file of this kind. Links are followed.
    pub fn check_replaceable(self, path: &Path) -> Result<(), ReportError> {
        if !path.is_file() {
            return Ok(());
        }
        let head = read_head(path).map_err(|error| cannot_read(path, error))?;
        let is_blank = path.metadata().is_ok_and(|file| file.len() == head.len() as u64) && head.trim().is_empty();
        if is_blank || self.matches(path, head.trim_start()) {
            Ok(())
        } else {
            Err(ReportError::OtherKind {
                path: path.into(),
                kind: self.to_string(),
            })
        }
    }

    /// Creates or empties a file of this kind, and creates the directories that lead to it.
    pub fn create(self, path: &Path) -> Result<File, ReportError> {
        self.check_replaceable(path)?;
        create_parent(path)
            .and_then(|()| File::create(path))
            .map_err(|error| cannot_write(path, error))
    }
}

fn read_head(path: &Path) -> io::Result<String> {
    let mut head = Vec::new();
    text::decoded_log(File::open(path)?)?
        .take(HEAD_BYTES)
        .read_to_end(&mut head)?;
    Ok(String::from_utf8_lossy(&head).into_owned())
}

/// Returns whether a text starts with a journal's `run` line, which may be cut short.
pub fn starts_as_journal(head: &str) -> bool {
    let first_line = head.trim_start().lines().next().unwrap_or_default().replace(' ', "");
    first_line.starts_with('{') && first_line.contains(r#""type":"run""#)
}

/// Creates the directories that lead to `path`.
pub fn create_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

/// Returns `name`, or else the first of `name-2`, `name-3` and so on, for which `is_taken` is false.
pub fn first_free_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut candidate = name.to_owned();
    let mut number = 1;
    while is_taken(&candidate) {
        number += 1;
        candidate = format!("{name}-{number}");
    }
    candidate
}

/// Returns a path in `directory` at which there is nothing yet, not even a broken link.
///
/// Its name is `stem`, a number if one is needed, and `extension`, which is empty or starts with a dot.
pub fn unused_path(directory: &Path, stem: &str, extension: &str) -> PathBuf {
    let path_of = |stem: &str| directory.join(format!("{stem}{extension}"));
    path_of(&first_free_name(stem, |stem| path_of(stem).symlink_metadata().is_ok()))
}
