//! The observer that records a dry run, and writes it as a C program when the attempt ends.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

use super::transcript::Transcript;
use super::{DATA_FILE, SOURCE_FILE, source_file};
use crate::api::call::BufferId;
use crate::device::scope::Scope;
use crate::harness::observer::{Observer, OpenedSession, OutputKind, SessionEvent, SessionInfo, SessionObserver};
use crate::harness::{Execution, Output, Positions, ProgramPurpose, ProgramRequest, ReadId};
use crate::reference::compare::Expected;
use crate::verdict::{CallPosition, Cause, Outcome, Verdict};

/// The sessions of the earlier cases of a sequence. A worker holds them until the last case is written.
#[derive(Default)]
pub struct Predecessors(Mutex<Vec<Transcript>>);

/// Records one attempt.
pub struct ProgramRecorder<'a> {
    request: &'a ProgramRequest,
    predecessors: &'a Predecessors,
    sessions: Mutex<Vec<Transcript>>,
}

fn lock(sessions: &Mutex<Vec<Transcript>>) -> MutexGuard<'_, Vec<Transcript>> {
    sessions.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> ProgramRecorder<'a> {
    pub fn new(request: &'a ProgramRequest, predecessors: &'a Predecessors) -> Self {
        Self {
            request,
            predecessors,
            sessions: Mutex::default(),
        }
    }

    /// Writes the files, unless this case is a predecessor. Returns a remark on what they leave unchecked, which may be
    /// empty.
    fn write(&self) -> io::Result<String> {
        let mut sessions = std::mem::take(&mut *lock(&self.sessions));
        match self.request.purpose {
            ProgramPurpose::Predecessor => {
                lock(&self.predecessors.0).extend(sessions);
                return Ok(String::new());
            }
            ProgramPurpose::Pass => keep_one_mode(&mut sessions, None),
            ProgramPurpose::Fault { cause, position, .. } => {
                keep_one_mode(&mut sessions, position);
                // Any output may show a mismatch or a stray write, and only the last call can free what would leak.
                if !matches!(
                    cause,
                    Cause::Mismatch | Cause::NotRepeatable | Cause::Guard | Cause::Leak
                ) && let Some(position) = position
                    && let [only] = &mut sessions[..]
                {
                    only.end_after(position.number);
                }
            }
        }
        let remark = remark_on_unchecked_outputs(&sessions);
        let mut all = std::mem::take(&mut *lock(&self.predecessors.0));
        all.extend(sessions);

        let program =
            source_file::write(&all, self.request).ok_or_else(|| io::Error::other("the case makes no call"))?;
        let directory = &self.request.directory;
        fs::create_dir_all(directory)?;
        fs::write(directory.join(SOURCE_FILE), program.text)?;
        if !program.data.is_empty() {
            fs::write(directory.join(DATA_FILE), program.data)?;
        }
        Ok(remark)
    }
}

/// Keeps the sessions in the pointer mode of the call at `position`, or else in that of the first session.
fn keep_one_mode(sessions: &mut Vec<Transcript>, position: Option<CallPosition>) {
    let first_mode = sessions.first().map(|first| first.mode);
    let mode = position.map(|position| position.mode).or(first_mode);
    sessions.retain(|session| Some(session.mode) == mode);
}

fn remark_on_unchecked_outputs(sessions: &[Transcript]) -> String {
    let names: BTreeSet<&str> = sessions.iter().flat_map(Transcript::unchecked_outputs).collect();
    if names.is_empty() {
        return String::new();
    }
    let quoted: Vec<String> = names.iter().map(|name| format!("`{name}`")).collect();
    format!(
        "It does not check {}, for which no one set of values is expected.",
        quoted.join(" or ")
    )
}

impl Observer for ProgramRecorder<'_> {
    fn before_device(&self, execution: &mut Execution) {
        execution.use_single_session();
    }

    fn open_session(&self, scope: &mut Scope, info: SessionInfo) -> OpenedSession<'_> {
        let transcript = Transcript::new(scope, info)?;
        let mut sessions = lock(&self.sessions);
        let index = sessions.len();
        sessions.push(transcript);
        Ok(Some(Box::new(SessionRecorder {
            sessions: &self.sessions,
            index,
        })))
    }

    fn output_expected(&self, output: &Output, expected: &dyn Fn() -> Option<(Positions, Expected)>) {
        if let Some(read) = output.read_id
            && let Some((positions, expected)) = expected()
        {
            lock(&self.sessions)[read.session].expect_values(read, &positions, &expected, 2f64.powi(output.exponent));
        }
    }

    /// Replaces a pass with the outcome of writing the program: a pass whose note is the remark, or why there is none.
    fn finish(&self, verdict: &mut Verdict) {
        if verdict.outcome != Outcome::Passed {
            return;
        }
        *verdict = match self.write() {
            Ok(note) => Verdict {
                note,
                ..Outcome::Passed.into()
            },
            Err(error) => Outcome::NotRun {
                reason: error.to_string(),
            }
            .into(),
        };
    }
}

/// Adds the steps of one session to its transcript.
struct SessionRecorder<'a> {
    sessions: &'a Mutex<Vec<Transcript>>,
    index: usize,
}

impl SessionObserver for SessionRecorder<'_> {
    fn event(&mut self, event: SessionEvent) {
        lock(self.sessions)[self.index].record(event);
    }

    fn output_read(&mut self, buffer: BufferId, _: OutputKind, output: &mut Output) {
        let step = lock(self.sessions)[self.index].record_read(buffer);
        output.read_id = Some(ReadId {
            session: self.index,
            step,
            first: 0,
        });
    }
}
