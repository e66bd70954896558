//! The trait for anything that consumes a run's events.

use super::error::ReportError;
use super::event::Event;

/// A consumer of a run's events, such as the console or the journal.
pub trait Sink: Send {
    /// Handles the next event of the stream.
    fn event(&mut self, event: &Event);

    /// Writes out whatever is buffered.
    fn flush(&mut self) {}

    /// Returns whether the buffer is so large that it should be flushed now.
    fn is_full(&self) -> bool {
        false
    }

    /// Shows the name of a case that is still running. This is not part of the stream.
    fn progress(&mut self, _running: &str) {}

    /// Takes the error that kept this sink from writing its file, if there was one.
    fn take_error(&mut self) -> Option<ReportError> {
        None
    }
}

impl<S: Sink> Sink for &mut S {
    fn event(&mut self, event: &Event) {
        (**self).event(event);
    }

    fn flush(&mut self) {
        (**self).flush();
    }

    fn progress(&mut self, running: &str) {
        (**self).progress(running);
    }
}

/// A pair sends events to both sinks. Only the first is flushed and shown progress.
impl<Main: Sink, Listener: Sink> Sink for (Main, Listener) {
    fn event(&mut self, event: &Event) {
        self.0.event(event);
        self.1.event(event);
    }

    fn flush(&mut self) {
        self.0.flush();
    }

    fn progress(&mut self, running: &str) {
        self.0.progress(running);
    }
}
