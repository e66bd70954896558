//! Writes a journal.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::os;
use crate::report::Sink;
use crate::report::error::{ReportError, cannot_write};
use crate::report::event::Event;
use crate::report::output_file::{FileKind, create_parent};

/// The sink that writes a journal. It locks the file, so that two runs cannot write the same one.
pub struct Writer {
    path: PathBuf,
    out: BufWriter<File>,
    replacement: Option<Replacement>,
    error: Option<io::Error>,
}

/// A temporary file that takes the place of an old journal at the first flush. Until then, the old one can be read.
struct Replacement {
    path: TempPath,
    /// The old journal, which is held open to keep its lock.
    old_journal: File,
}

impl Writer {
    /// Creates a journal, or empties the one that is there.
    pub fn create(path: &Path) -> Result<Self, ReportError> {
        FileKind::Journal.check_replaceable(path)?;
        let file = open_locked(path).map_err(|error| cannot_write(path, error))?;
        // A device or a pipe cannot be truncated.
        if path.is_file() {
            file.set_len(0).map_err(|error| cannot_write(path, error))?;
        }
        Ok(Self::new(file, path, None))
    }

    /// Creates a journal in place of one that may also be an input. The old file is untouched until the first flush.
    pub fn replace(path: &Path) -> Result<Self, ReportError> {
        if !path.is_file() {
            return Self::create(path);
        }
        FileKind::Journal.check_replaceable(path)?;
        Self::with_replacement(path).map_err(|error| cannot_write(path, error))
    }

    fn with_replacement(path: &Path) -> io::Result<Self> {
        let old_journal = open_locked(path)?;
        let absolute = std::path::absolute(path)?;
        let temporary = tempfile::Builder::new().make_in(absolute.parent().unwrap_or(path), open_locked)?;
        temporary.as_file().set_permissions(path.metadata()?.permissions())?;
        let (file, temporary_path) = temporary.into_parts();
        let replacement = Replacement {
            path: temporary_path,
            old_journal,
        };
        Ok(Self::new(file, path, Some(replacement)))
    }

    fn new(file: File, path: &Path, replacement: Option<Replacement>) -> Self {
        Self {
            path: path.into(),
            out: BufWriter::with_capacity(1 << 16, file),
            replacement,
            error: None,
        }
    }

    fn write_event(&mut self, event: &Event) -> io::Result<()> {
        serde_json::to_writer(&mut self.out, event)?;
        self.out.write_all(b"\n")
    }

    fn flush_and_replace(&mut self) -> io::Result<()> {
        self.out.flush()?;
        if let Some(replacement) = self.replacement.take() {
            // Windows cannot replace a file that is open.
            drop(replacement.old_journal);
            replacement.path.persist(&self.path)?;
        }
        Ok(())
    }
}

/// Opens a journal for writing without changing it, unless another run is writing it.
fn open_locked(path: &Path) -> io::Result<File> {
    create_parent(path)?;
    os::open_as_only_writer(path)?.ok_or_else(|| io::Error::other("another run is writing it"))
}

impl Sink for Writer {
    fn event(&mut self, event: &Event) {
        if self.error.is_none() {
            self.error = self.write_event(event).err();
        }
    }

    fn flush(&mut self) {
        if self.error.is_none() {
            self.error = self.flush_and_replace().err();
        }
    }

    fn take_error(&mut self) -> Option<ReportError> {
        self.error.take().map(|error| cannot_write(&self.path, error))
    }
}
