//! A second stream, on which one case's copies overlap with the kernels of other cases.
//!
//! Nothing orders the two streams by itself. An upload on this one is waited for before the library is called.
//! A download follows an event that is recorded behind the library's work. That takes longer than a small copy does,
//! so a small download goes to the library's stream instead.

use super::{DeviceError, Runtime};
use crate::api::call::{Created, Object};
use crate::api::runtime::{
    EVENT_DISABLE_TIMING, hipEventCreateWithFlags, hipEventRecord, hipStreamSynchronize, hipStreamWaitEvent,
};

/// The size of the largest download that goes to the library's stream.
const MAX_IN_ORDER_DOWNLOAD: usize = 64 << 10;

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
    /// True if nothing has been put on the stream since it was last waited for.
    is_idle: bool,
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
            is_idle: true,
        });
        Ok(())
    }

    /// Returns the stream that copies, fills and our own kernels go to, for a caller that adds one.
    pub(in crate::device) fn stream_for_copies(&mut self) -> Object {
        let Some(copies) = &mut self.copy_stream else {
            return self.stream;
        };
        copies.is_idle = false;
        copies.stream
    }

    /// Returns whether the copy stream may hold work that has not been waited for.
    pub(super) fn has_copies_in_flight(&self) -> bool {
        self.copy_stream.as_ref().is_some_and(|copies| !copies.is_idle)
    }

    /// Returns whether a download of `len` bytes would go to the library's stream, and so needs no event.
    pub(in crate::device) fn downloads_in_order(&self, len: usize) -> bool {
        self.copy_stream
            .as_ref()
            .is_none_or(|copies| copies.is_idle && len <= MAX_IN_ORDER_DOWNLOAD)
    }

    /// Waits for all work on `stream`, which is the library's or the one for copies.
    pub(super) fn wait_for_stream(&mut self, stream: Object) -> Result<(), DeviceError> {
        self.call(hipStreamSynchronize { stream })?;
        self.uploading.retain(|(uploading_on, _)| *uploading_on != stream);
        match &mut self.copy_stream {
            Some(copies) if copies.stream == stream => copies.is_idle = true,
            _ => self.set_library_work(LibraryWork::Ordered),
        }
        Ok(())
    }

    /// Records that work may have been added to the library's stream.
    pub(in crate::device) fn note_library_work(&mut self) {
        self.set_library_work(LibraryWork::Submitted);
    }

    /// Records the event behind the library's work so far, so that copies need not wait for work that other cases add
    /// to its stream later.
    pub(in crate::device) fn mark_library_work(&mut self) -> Result<(), DeviceError> {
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
