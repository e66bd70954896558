//! The journal: a run's events as JSON Lines.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::Sink;
use super::error::{LineProblem, ReportError, cannot_write};
use super::event::{CaseEvent, CaseId, Event, JOURNAL_VERSION, RunInfo};
use super::output_file::{FileKind, create_parent};
use crate::os;
use crate::os::text;

const MAX_LINE: u64 = 16 << 20;

pub struct Writer {
    path: PathBuf,
    out: BufWriter<File>,
    draft: Option<Draft>,
    result: io::Result<()>,
}

/// Written in place of a journal until the first flush, while the old file is still being read.
struct Draft {
    path: TempPath,
    /// Keeps other runs off it meanwhile.
    old: File,
}

/// Opens a journal as it is, unless another run is writing it.
fn claim(path: &Path) -> io::Result<File> {
    create_parent(path)?;
    os::open_as_only_writer(path)?.ok_or_else(|| io::Error::other("another run is writing it"))
}

impl Writer {
    fn to(file: File, path: &Path, draft: Option<Draft>) -> Self {
        Self {
            path: path.into(),
            out: BufWriter::with_capacity(1 << 16, file),
            draft,
            result: Ok(()),
        }
    }

    pub fn create(path: &Path) -> Result<Self, ReportError> {
        FileKind::Journal.check_replaceable(path)?;
        let emptied = |file: File| {
            if path.is_file() {
                file.set_len(0).map(|()| file)
            } else {
                Ok(file)
            }
        };
        Ok(Self::to(
            claim(path)
                .and_then(emptied)
                .map_err(|error| cannot_write(path, error))?,
            path,
            None,
        ))
    }

    /// For a journal that may also be an input: the old file stays whole until the first flush.
    pub fn replace(path: &Path) -> Result<Self, ReportError> {
        if !path.is_file() {
            return Self::create(path);
        }
        FileKind::Journal.check_replaceable(path)?;
        let draft = || {
            let old = claim(path)?;
            let draft = tempfile::Builder::new().make_in(std::path::absolute(path)?.parent().unwrap_or(path), claim)?;
            draft.as_file().set_permissions(path.metadata()?.permissions())?;
            let (file, draft_path) = draft.into_parts();
            Ok(Self::to(file, path, Some(Draft { path: draft_path, old })))
        };
        draft().map_err(|error| cannot_write(path, error))
    }
}

impl Sink for Writer {
    fn event(&mut self, event: &Event) {
        if self.result.is_ok() {
            self.result = serde_json::to_writer(&mut self.out, event)
                .map_err(io::Error::from)
                .and_then(|()| self.out.write_all(b"\n"));
        }
    }

    fn flush(&mut self) {
        if self.result.is_ok() {
            let persist = |Draft { path, old }| {
                // Windows replaces no file that is open.
                drop(old);
                path.persist(&self.path).map_err(io::Error::from)
            };
            self.result = self
                .out
                .flush()
                .and_then(|()| self.draft.take().map_or(Ok(()), persist));
        }
    }

    fn fault(&mut self) -> Option<ReportError> {
        std::mem::replace(&mut self.result, Ok(()))
            .err()
            .map(|error| cannot_write(&self.path, error))
    }
}

/// A journal's events after its `run` line, with one `case` event for each finished case.
///
/// Where the journal was cut short, a broken last line is passed over, and an `attempt` whose `case` line
/// never came stands in for it. Attempts themselves are not given.
pub struct Reader<R = Box<dyn BufRead>> {
    pub run: RunInfo,
    name: String,
    input: R,
    line: Vec<u8>,
    number: usize,
    attempts: BTreeMap<(CaseId, String), CaseEvent>,
}

/// `paths`, with each directory replaced by the `.jsonl` and `.jsonl.gz` files under it.
pub fn gather(paths: &[PathBuf]) -> Result<Vec<PathBuf>, ReportError> {
    let mut journals = Vec::new();
    for path in paths {
        let before = journals.len();
        for entry in walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name() {
            let entry = entry.map_err(|error| {
                let path = error.path().unwrap_or(path).into();
                ReportError::Read {
                    path,
                    cause: error.into_io_error().unwrap_or(io::Error::other("links form a loop")),
                }
            })?;
            let is_named = entry
                .file_name()
                .to_string_lossy()
                .trim_end_matches(".gz")
                .ends_with(".jsonl");
            if !entry.file_type().is_dir() && (is_named || entry.depth() == 0) {
                journals.push(entry.into_path());
            }
        }
        if journals.len() == before {
            return Err(ReportError::NoJournal(path.clone()));
        }
    }
    Ok(journals)
}

impl Reader {
    pub fn open(path: &Path) -> Result<Self, ReportError> {
        let text = File::open(path)
            .and_then(text::decoded_log)
            .map_err(|cause| ReportError::Read {
                path: path.into(),
                cause,
            })?;
        Reader::new(
            path.display().to_string(),
            Box::new(BufReader::with_capacity(1 << 16, text)),
        )
    }
}

impl<R: BufRead> Reader<R> {
    pub fn new(name: String, input: R) -> Result<Self, ReportError> {
        let mut reader = Self {
            run: RunInfo::default(),
            name,
            input,
            line: Vec::new(),
            number: 0,
            attempts: BTreeMap::new(),
        };
        match reader.read_event() {
            Ok(Some(Event::Run(run))) if run.version == JOURNAL_VERSION => Ok(Self {
                run: run.completed(),
                ..reader
            }),
            Ok(Some(Event::Run(run))) => Err(ReportError::Version {
                journal: reader.name,
                version: run.version,
            }),
            Ok(_) => Err(ReportError::NoRunLine { journal: reader.name }),
            Err(cause) => Err(cause),
        }
    }

    fn at_line(&self, problem: LineProblem) -> ReportError {
        ReportError::AtLine {
            journal: self.name.clone(),
            line: self.number,
            problem,
        }
    }

    fn read_event(&mut self) -> Result<Option<Event>, ReportError> {
        loop {
            self.line.clear();
            self.number += 1;
            let len = (&mut self.input)
                .take(MAX_LINE)
                .read_until(b'\n', &mut self.line)
                .map_err(|error| self.at_line(LineProblem::Io(error)))?;
            let text = self.line.trim_ascii();
            match serde_json::from_slice(text) {
                Ok(event) => return Ok(Some(event)),
                Err(_) if len as u64 == MAX_LINE => {
                    return Err(self.at_line(LineProblem::TooLong(MAX_LINE)));
                }
                Err(_) if !self.line.ends_with(b"\n") => return Ok(None),
                Err(_) if text.is_empty() => {}
                Err(error) => return Err(self.at_line(LineProblem::Malformed(error))),
            }
        }
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<Event, ReportError>;

    fn next(&mut self) -> Option<Self::Item> {
        let key = |case: &CaseEvent| (case.id(), case.name.clone());
        loop {
            return match self.read_event() {
                Ok(Some(Event::Attempt(attempt))) => {
                    self.attempts.insert(key(&attempt), attempt);
                    continue;
                }
                Ok(Some(Event::Case(case))) if case.verdict.failure().is_some() => {
                    self.attempts.remove(&key(&case));
                    Some(Ok(Event::Case(case)))
                }
                Ok(Some(Event::Run(_))) => Some(Err(self.at_line(LineProblem::SecondRun))),
                Ok(None) => self.attempts.pop_first().map(|(_, attempt)| Ok(Event::Case(attempt))),
                other => other.transpose(),
            };
        }
    }
}
