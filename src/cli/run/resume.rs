//! Implements `--resume`, which continues a run from the journal that it left.

use std::path::Path;

use rustc_hash::FxHashSet;

use crate::cli::error::CliError;
use crate::report::event::{CaseId, Event, FaultKind, RunInfo};
use crate::report::journal::Reader;
use crate::report::provenance::MISSING_PROVENANCE_NOTE;
use crate::run::supervisor::ChangedSetting;
use crate::run::variables::holds_a_path;
use crate::verdict::Outcome;

/// The journal of the run that is being resumed.
pub struct Resumed<'a> {
    path: &'a Path,
    pub run: RunInfo,
    finished: FxHashSet<CaseId>,
}

impl<'a> Resumed<'a> {
    /// Reads the journal at `path`, and checks that it belongs to the run that `info` describes.
    ///
    /// The libraries are compared later, once this run has loaded its own.
    pub fn open(path: &'a Path, info: &RunInfo) -> Result<Self, CliError> {
        let journal = Reader::open(path)?;
        let mut resumed = Self {
            path,
            run: journal.run.clone(),
            finished: FxHashSet::default(),
        };
        if let Some(setting) = resumed.run.difference(info) {
            return Err(resumed.mismatch_error(ChangedSetting(setting)));
        }
        if resumed.run.shard != info.shard {
            return Err(resumed.mismatch_error(ChangedSetting("shard".into())));
        }
        for event in journal {
            let Some(Event::Case(case) | Event::Attempt(case)) = carry_over(event?) else {
                continue;
            };
            let is_in_run = info.is_open_ended || case.index < info.total;
            let is_new = resumed.finished.insert(case.id());
            if !is_in_run || !is_new {
                return Err(CliError::invalid(format!(
                    "{} is damaged: {} is in it twice, or is not a case of this run",
                    path.display(),
                    case.name
                )));
            }
        }
        Ok(resumed)
    }

    /// Returns whether a case need not run again.
    pub fn is_finished(&self, id: &CaseId) -> bool {
        self.finished.contains(id)
    }

    /// Returns the error for a journal that differs from this run in `setting`.
    pub fn mismatch_error(&self, ChangedSetting(setting): ChangedSetting) -> CliError {
        let variables = self.run.provenance.iter().flat_map(|provenance| &provenance.variables);
        let variables: String = variables
            // The journal has only a hash of what a path names.
            .filter(|(name, _)| !holds_a_path(name))
            .map(|(name, value)| format!("\n  with {name}={value}"))
            .collect();
        CliError::invalid(format!(
            "{} is from a run with another {setting}; it can be resumed only as it was run:\n  {}{variables}",
            self.path.display(),
            self.run.command
        ))
    }

    /// Reads the journal again, and returns the events that this run takes over.
    pub fn events(&self) -> Result<impl Iterator<Item = Event> + use<>, CliError> {
        let mut notes = Vec::new();
        if self.run.provenance.is_none() {
            notes.push(Event::Note {
                text: MISSING_PROVENANCE_NOTE.into(),
            });
        }
        let events = Reader::open(self.path)?.flatten().filter_map(carry_over);
        Ok(notes.into_iter().chain(events))
    }
}

/// Returns what an event of the earlier run becomes in this one, or `None` if it is dropped.
fn carry_over(event: Event) -> Option<Event> {
    match event {
        Event::Case(case) => match &case.verdict.outcome {
            // These are tried again, since their reason, such as a lack of memory, may be gone.
            Outcome::NotRun { .. } | Outcome::Skipped { .. } => None,
            // A failure that was never rerun becomes an attempt again, so that it gets its reruns.
            Outcome::Failed(failure) if failure.recurs.is_none() => Some(Event::Attempt(case)),
            Outcome::Failed(_) | Outcome::Passed => Some(Event::Case(case)),
        },
        // The cases that are left to run would not show this fault again.
        Event::Fault {
            kind: FaultKind::Library,
            ..
        } => Some(event),
        _ => None,
    }
}
