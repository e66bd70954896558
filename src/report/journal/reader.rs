//! Reads a journal.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use crate::os::text;
use crate::report::error::{LineProblem, ReportError, cannot_read};
use crate::report::event::{CaseEvent, CaseId, Event, JOURNAL_VERSION, RunInfo};

const MAX_LINE_BYTES: u64 = 16 << 20;

/// An iterator over a journal's events after its `run` line, with one `Case` event for each finished case.
///
/// It never yields an `Attempt`. If the journal was cut short, a broken last line is ignored, and each attempt that has
/// no `case` line is yielded at the end as a `Case`.
pub struct Reader<R = Box<dyn BufRead>> {
    pub run: RunInfo,
    /// The journal's name in error messages.
    name: String,
    input: R,
    line: Vec<u8>,
    line_number: usize,
    /// The attempts whose `case` line has not been read yet.
    pending_attempts: BTreeMap<(CaseId, String), CaseEvent>,
}

impl Reader {
    /// Opens a journal, which may be gzipped, and reads its `run` line.
    pub fn open(path: &Path) -> Result<Self, ReportError> {
        let text = File::open(path)
            .and_then(text::decoded_log)
            .map_err(|error| cannot_read(path, error))?;
        let input = Box::new(BufReader::with_capacity(1 << 16, text));
        Reader::new(path.display().to_string(), input)
    }
}

impl<R: BufRead> Reader<R> {
    /// Reads the `run` line of a journal. Error messages call the journal `name`.
    pub fn new(name: String, input: R) -> Result<Self, ReportError> {
        let mut reader = Self {
            run: RunInfo::default(),
            name,
            input,
            line: Vec::new(),
            line_number: 0,
            pending_attempts: BTreeMap::new(),
        };
        let Some(Event::Run(run)) = reader.read_event()? else {
            return Err(ReportError::NoRunLine { journal: reader.name });
        };
        if run.version != JOURNAL_VERSION {
            return Err(ReportError::Version {
                journal: reader.name,
                version: run.version,
            });
        }
        reader.run = run.with_defaults();
        Ok(reader)
    }

    fn error_at_line(&self, problem: LineProblem) -> ReportError {
        ReportError::AtLine {
            journal: self.name.clone(),
            line: self.line_number,
            problem,
        }
    }

    /// Parses the next line that is not blank. Returns `None` at the end of the journal.
    fn read_event(&mut self) -> Result<Option<Event>, ReportError> {
        loop {
            self.line.clear();
            self.line_number += 1;
            let len = (&mut self.input)
                .take(MAX_LINE_BYTES)
                .read_until(b'\n', &mut self.line)
                .map_err(|error| self.error_at_line(LineProblem::Io(error)))?;
            let text = self.line.trim_ascii();
            match serde_json::from_slice(text) {
                Ok(event) => return Ok(Some(event)),
                Err(_) if len as u64 == MAX_LINE_BYTES => {
                    return Err(self.error_at_line(LineProblem::TooLong(MAX_LINE_BYTES)));
                }
                Err(_) if !self.line.ends_with(b"\n") => return Ok(None),
                Err(_) if text.is_empty() => {}
                Err(error) => return Err(self.error_at_line(LineProblem::Malformed(error))),
            }
        }
    }

    fn next_event(&mut self) -> Result<Option<Event>, ReportError> {
        let key = |case: &CaseEvent| (case.id(), case.name.clone());
        while let Some(event) = self.read_event()? {
            match event {
                Event::Attempt(attempt) => {
                    self.pending_attempts.insert(key(&attempt), attempt);
                }
                Event::Case(case) if case.verdict.failure().is_some() => {
                    self.pending_attempts.remove(&key(&case));
                    return Ok(Some(Event::Case(case)));
                }
                Event::Run(_) => return Err(self.error_at_line(LineProblem::SecondRun)),
                other => return Ok(Some(other)),
            }
        }
        Ok(self
            .pending_attempts
            .pop_first()
            .map(|(_, attempt)| Event::Case(attempt)))
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<Event, ReportError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_event().transpose()
    }
}
