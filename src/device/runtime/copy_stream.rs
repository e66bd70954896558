//! A second stream, on which one case's copies overlap with the kernels of other cases.
//!
//! Nothing orders the two streams by itself. An upload on this one is waited for before the library is called.
//! A download follows an event that is recorded behind the library's work.

use super::{DeviceError, Runtime};
use crate::api::call::{Created, Object};
use crate::api::runtime::{EVENT_DISABLE_TIMING, hipEventCreateWithFlags, hipEventRecord, hipStreamWaitEvent};

/// The state of the work that this runtime has put on the library's stream.
#[derive(Clone, Copy, PartialEq)]
enum LibraryWork {
    /// Some of it is not covered by the event.
    Submitted,
    /// The event has been recorded behind all of it.
    Recorded,
    /// Every later copy waits for all of it.
    Ordered,
}

/// A non-blocking stream for copies, with the event that orders them after the library's work.
pub(super) struct CopyStream {
    stream: Object,
    event: Object,
    library_work: LibraryWork,
}

impl Runtime {
    /// Sends all later copies, fills and checksums to a stream of their own.
    pub(in crate::device) fn add_copy_stream(&mut self) -> Result<(), DeviceError> {
        let stream = self.create_stream()?;
        let event = self.create(hipEventCreateWithFlags {
            event: Created,
            flags: EVENT_DISABLE_TIMING,
        })?;
        self.copy_stream = Some(CopyStream {
            stream,
            event,
            library_work: LibraryWork::Ordered,
        });
        Ok(())
    }

    /// Returns the stream that copies, fills and our own kernels go to.
    pub(in crate::device) fn stream_for_copies(&self) -> Object {
        self.copy_stream.as_ref().map_or(self.stream, |copies| copies.stream)
    }

    /// Records that work may have been added to the library's stream.
    pub(in crate::device) fn note_library_work(&mut self) {
        self.set_library_work(LibraryWork::Submitted);
    }

    /// Records the event behind the library's work so far, so that copies need not wait for work that other cases add
    /// to its stream later.
    pub fn mark_library_work(&mut self) -> Result<(), DeviceError> {
        if let Some(copies) = &self.copy_stream
            && copies.library_work == LibraryWork::Submitted
        {
            self.call(hipEventRecord {
                event: copies.event,
                stream: self.stream,
            })?;
            self.set_library_work(LibraryWork::Recorded);
        }
        Ok(())
    }

    /// Makes all later copies wait for the library's work so far. The host does not wait.
    pub(in crate::device) fn order_copies_after_library(&mut self) -> Result<(), DeviceError> {
        self.mark_library_work()?;
        if let Some(copies) = &self.copy_stream
            && copies.library_work == LibraryWork::Recorded
        {
            self.call(hipStreamWaitEvent {
                stream: copies.stream,
                event: copies.event,
                flags: 0,
            })?;
            self.set_library_work(LibraryWork::Ordered);
        }
        Ok(())
    }

    fn set_library_work(&mut self, state: LibraryWork) {
        if let Some(copies) = &mut self.copy_stream {
            copies.library_work = state;
        }
    }
}
