//! Puts new contents in a buffer between two calls, as an application does that keeps its arrays.

use super::Session;
use crate::api::call::BufferId;
use crate::data::array::Array;
use crate::harness::case_error::CaseResult;
use crate::harness::observer::SessionEvent;

impl Session<'_> {
    /// Overwrites a device buffer once the library has finished with it.
    pub(super) fn overwrite_buffer(&mut self, id: BufferId, contents: &Array) -> CaseResult {
        self.notify(SessionEvent::BufferOverwritten(id, contents));
        self.finish_uploads()?;
        self.scope.restore(id, contents)?;
        self.finish_uploads()
    }
}
