//! The journal: a run's events as JSON Lines.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::Sink;
use super::event::{CaseEvent, Event, JOURNAL_VERSION, RunInfo};

const MAX_LINE: u64 = 16 << 20;

pub struct Writer {
    path: PathBuf,
    out: BufWriter<File>,
    /// Written in place of `path` until the first flush, while the old file is still being read.
    draft: Option<TempPath>,
    result: io::Result<()>,
}

pub fn cannot_write(path: &Path, error: &io::Error) -> String {
    format!("cannot write {}: {error}", path.display())
}

/// Creates the file, and the directories that lead to it.
pub fn create_file(path: &Path) -> Result<File, String> {
    let create = || path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| File::create(path));
    create().map_err(|error| cannot_write(path, &error))
}

impl Writer {
    pub fn create(path: &Path) -> Result<Self, String> {
        Ok(Self {
            path: path.into(),
            out: BufWriter::with_capacity(1 << 16, create_file(path)?),
            draft: None,
            result: Ok(()),
        })
    }

    /// For a journal that may also be an input: the old file stays whole until the first flush.
    pub fn replace(path: &Path) -> Result<Self, String> {
        if !path.is_file() {
            return Self::create(path);
        }
        let draft = || {
            let draft = tempfile::Builder::new().tempfile_in(std::path::absolute(path)?.parent().unwrap_or(path))?;
            draft.as_file().set_permissions(path.metadata()?.permissions())?;
            Ok(draft.into_parts())
        };
        let (file, draft) = draft().map_err(|error| cannot_write(path, &error))?;
        Ok(Self { path: path.into(), out: BufWriter::with_capacity(1 << 16, file), draft: Some(draft), result: Ok(()) })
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
            let persist = |draft: TempPath| draft.persist(&self.path).map_err(io::Error::from);
            self.result = self.out.flush().and_then(|()| self.draft.take().map_or(Ok(()), persist));
        }
    }

    fn fault(&mut self) -> Option<String> {
        self.result.as_ref().err().map(|error| cannot_write(&self.path, error))
    }
}

/// A journal's events after its `run` line, with one `case` event for each finished case.
///
/// Where the journal was cut short, a broken last line is passed over, and an `attempt` whose `case` line
/// never came stands in for it. Attempts themselves are not given.
pub struct Reader<R = BufReader<File>> {
    pub run: RunInfo,
    name: String,
    input: R,
    line: Vec<u8>,
    number: usize,
    attempts: BTreeMap<(usize, u32, String), CaseEvent>,
}

impl Reader {
    pub fn open(path: &Path) -> Result<Self, String> {
        let file = File::open(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
        Reader::new(path.display().to_string(), BufReader::with_capacity(1 << 16, file))
    }
}

impl<R: BufRead> Reader<R> {
    pub fn new(name: String, input: R) -> Result<Self, String> {
        let mut reader =
            Self { run: RunInfo::default(), name, input, line: Vec::new(), number: 0, attempts: BTreeMap::new() };
        match reader.read_event() {
            Ok(Some(Event::Run(run))) if run.version == JOURNAL_VERSION => Ok(Self { run: run.completed(), ..reader }),
            Ok(Some(Event::Run(run))) => Err(format!(
                "{}: this is journal version {}; this program reads version {JOURNAL_VERSION}",
                reader.name, run.version
            )),
            Ok(_) => Err(format!("{}: this is not a journal: it does not start with a `run` line", reader.name)),
            Err(cause) => Err(cause),
        }
    }

    fn read_event(&mut self) -> Result<Option<Event>, String> {
        loop {
            self.line.clear();
            self.number += 1;
            let at_line = |cause: &dyn std::fmt::Display| format!("{}:{}: {cause}", self.name, self.number);
            let len =
                (&mut self.input).take(MAX_LINE).read_until(b'\n', &mut self.line).map_err(|error| at_line(&error))?;
            let text = self.line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.line).trim_ascii();
            match serde_json::from_slice(text) {
                Ok(event) => return Ok(Some(event)),
                Err(_) if len as u64 == MAX_LINE => {
                    return Err(at_line(&format!("the line passes the limit of {MAX_LINE} bytes")));
                }
                Err(_) if !self.line.ends_with(b"\n") => return Ok(None),
                Err(_) if text.is_empty() => {}
                Err(error) => return Err(at_line(&format!("this is not a line of a journal: {error}"))),
            }
        }
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<Event, String>;

    fn next(&mut self) -> Option<Self::Item> {
        let key = |case: &CaseEvent| (case.index, case.repeat, case.name.clone());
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
                Ok(Some(Event::Run(_))) => {
                    Some(Err(format!("{}:{}: a second run starts here; use `merge`", self.name, self.number)))
                }
                Ok(None) => self.attempts.pop_first().map(|(_, attempt)| Ok(Event::Case(attempt))),
                other => other.transpose(),
            };
        }
    }
}
