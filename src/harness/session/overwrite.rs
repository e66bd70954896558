//! Puts new contents in a buffer between two calls, as an application does that keeps its arrays.
//!
//! An input is checked against its first contents when the session ends. So those are put back, unless the library has
//! changed the input meanwhile.

use super::Session;
use crate::api::call::{BufferId, Pointer};
use crate::data::array::Array;
use crate::device::buffers::Role;
use crate::harness::case_error::CaseResult;
use crate::harness::observer::SessionEvent;

/// An input that a routine has overwritten.
pub(super) struct OverwrittenInput {
    id: BufferId,
    first: Array,
    latest: Array,
    /// True if the input has held anything but what the routine last put there.
    is_damaged: bool,
}

impl Session<'_> {
    /// Replaces the contents of the device buffer of `pointer` with as many others.
    pub fn overwrite(&mut self, pointer: Pointer, contents: &Array) -> CaseResult {
        let Some(id) = pointer.buffer().filter(|_| !contents.bytes.is_empty()) else {
            return Ok(());
        };
        if self.scope.buffer(id).role == Role::Input {
            self.flush_uploads()?;
            let found = self.download(id)?;
            match self.overwritten_inputs.iter_mut().find(|input| input.id == id) {
                Some(input) => input.is_damaged |= found != std::mem::replace(&mut input.latest, contents.clone()),
                None => self.overwritten_inputs.push(OverwrittenInput {
                    id,
                    first: found,
                    latest: contents.clone(),
                    is_damaged: false,
                }),
            }
        }
        self.overwrite_buffer(id, contents)
    }

    /// Puts back the first contents of each overwritten input that the library has left alone.
    pub(super) fn restore_inputs(&mut self) -> CaseResult {
        for input in std::mem::take(&mut self.overwritten_inputs) {
            if !input.is_damaged && self.download(input.id)? == input.latest {
                self.overwrite_buffer(input.id, &input.first)?;
            }
        }
        Ok(())
    }

    /// Overwrites a device buffer once the library has finished with it.
    pub(super) fn overwrite_buffer(&mut self, id: BufferId, contents: &Array) -> CaseResult {
        self.notify(SessionEvent::BufferOverwritten(id, contents));
        self.finish_uploads()?;
        self.scope.restore(id, contents)?;
        self.finish_uploads()
    }
}
