//! `--resume`: what a run takes over from the journal of its own beginning.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::usage::Usage;
use crate::report::event::{CaseId, Event, FaultKind, RunInfo};
use crate::report::journal::Reader;
use crate::report::provenance::UNRECORDED;
use crate::run::supervisor::ChangedSetting;
use crate::verdict::Outcome;

pub struct Resumed<'a> {
    path: &'a Path,
    pub run: RunInfo,
    /// The cases and repeats that need not run again.
    pub finished: FxHashSet<CaseId>,
}

/// A failure that was never rerun goes back to being an attempt.
fn carried_over(event: Event) -> Option<Event> {
    let case = match event {
        Event::Case(case) => case,
        // No case that is left to run would show it again.
        Event::Fault {
            kind: FaultKind::Library,
            ..
        } => return Some(event),
        _ => return None,
    };
    match &case.verdict.outcome {
        // The reason for a skip, such as a lack of memory, may be gone.
        Outcome::NotRun { .. } | Outcome::Skipped { .. } => None,
        Outcome::Failed(failure) if failure.recurs.is_none() => Some(Event::Attempt(case)),
        Outcome::Failed(_) | Outcome::Passed => Some(Event::Case(case)),
    }
}

impl<'a> Resumed<'a> {
    /// Its libraries are compared later, once this run has loaded its own.
    pub fn open(path: &'a Path, info: &RunInfo) -> Result<Self, Usage> {
        let journal = Reader::open(path)?;
        let mut resumed = Self {
            path,
            run: journal.run.clone(),
            finished: FxHashSet::default(),
        };
        if let Some(what) = resumed
            .run
            .difference(info)
            .or((resumed.run.shard != info.shard).then(|| "shard".into()))
        {
            return Err(resumed.refusal(ChangedSetting(what)));
        }
        for event in journal {
            if let Some(Event::Case(case) | Event::Attempt(case)) = carried_over(event?)
                && (case.index >= info.total && !info.is_open_ended || !resumed.finished.insert(case.id()))
            {
                let (path, name) = (path.display(), case.name);
                return Err(Usage::Refused(format!(
                    "{path} is damaged: {name} is in it twice, or is no case of this run"
                )));
            }
        }
        Ok(resumed)
    }

    pub fn refusal(&self, ChangedSetting(what): ChangedSetting) -> Usage {
        let (path, command) = (self.path.display(), &self.run.command);
        Usage::Refused(format!(
            "{path} is of a run with another {what}; it can be resumed only as it was run:\n  {command}"
        ))
    }

    pub fn events(&self) -> Result<impl Iterator<Item = Event> + use<>, Usage> {
        let note = self.run.provenance.is_none().then(|| Event::Note {
            text: UNRECORDED.into(),
        });
        Ok(note
            .into_iter()
            .chain(Reader::open(self.path)?.flatten().filter_map(carried_over)))
    }
}
