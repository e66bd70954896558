//! The temporary device buffers that the generic API asks its caller for.

use crate::api::call::{Call, Pointer};
use crate::harness::{CaseResult, Session};

/// Makes the size query that `query` builds, and allocates a workspace of that size.
pub fn workspace<C: Into<Call>>(session: &mut Session, query: impl FnOnce(Pointer) -> C) -> CaseResult<Pointer> {
    let bytes = session.workspace_size(query)?;
    workspace_of_size(session, bytes)
}

/// Allocates a workspace. An empty one is null, as from `hipMalloc(0)`, unless the case sets `spare_buffer`.
fn workspace_of_size(session: &mut Session, bytes: usize) -> CaseResult<Pointer> {
    if session.execution().has_spare_buffer {
        session.scratch("buffer", bytes)
    } else {
        session.scratch_or_null("buffer", bytes)
    }
}

/// The source of workspaces for a sequence of operations.
#[derive(Default)]
pub struct Workspaces {
    /// The largest size in bytes that a query has returned so far.
    largest: usize,
    is_sharing: bool,
    shared: Option<Pointer>,
}

impl Workspaces {
    /// Returns the workspace for the next operation.
    ///
    /// This is a new one of the size that `query` reports. After [`Self::start_sharing`], no query is made, and every
    /// operation gets the same workspace of the largest size.
    pub fn next<C: Into<Call>>(
        &mut self,
        session: &mut Session,
        query: impl FnOnce(Pointer) -> C,
    ) -> CaseResult<Pointer> {
        if !self.is_sharing {
            let bytes = session.workspace_size(query)?;
            self.largest = self.largest.max(bytes);
            return workspace_of_size(session, bytes);
        }
        if let Some(shared) = self.shared {
            return Ok(shared);
        }
        let shared = workspace_of_size(session, self.largest)?;
        self.shared = Some(shared);
        Ok(shared)
    }

    /// Makes all later operations share one workspace.
    pub fn start_sharing(&mut self) {
        self.is_sharing = true;
    }
}
