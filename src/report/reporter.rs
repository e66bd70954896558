//! Sends one stream of events to all the reports of a command.

use super::error::ReportError;
use super::event::{Event, FaultKind};
use super::tally::Tally;
use super::{Exit, Sink};

/// Passes each event to several sinks in order, counts the verdicts, and ends the stream with its summary.
#[derive(Default)]
pub struct Reporter<'a> {
    sinks: Vec<Box<dyn Sink + 'a>>,
    tally: Tally,
    is_flush_deferred: bool,
}

impl<'a> Reporter<'a> {
    /// Adds a sink, which gets each event after the sinks that were added before it.
    pub fn add(&mut self, sink: impl Sink + 'a) {
        self.sinks.push(Box::new(sink));
    }

    /// Flushes nothing until the next explicit `flush`. A journal that replaces its own input needs this.
    pub fn defer_flush(&mut self) {
        self.is_flush_deferred = true;
    }

    /// Ends the stream of a run that took `seconds`, and returns the run's exit status.
    pub fn finish(mut self, seconds: f64) -> Exit {
        self.close(seconds);
        self.tally.summary(seconds).exit
    }

    /// Ends the stream of an earlier run. The returned status says only whether the reports were written.
    pub fn finish_replay(mut self, seconds: f64) -> Exit {
        self.close(seconds);
        if self.tally.has_fault(FaultKind::Output) {
            Exit::Usage
        } else {
            Exit::Passed
        }
    }

    /// Sends the summary to each sink in turn.
    ///
    /// A run whose report cannot be written must not look green, so the sinks that are still open are told of it.
    fn close(&mut self, seconds: f64) {
        self.flush();
        let mut errors = Vec::new();
        for mut sink in std::mem::take(&mut self.sinks) {
            match sink.take_error() {
                Some(error) => errors.push(error),
                None => self.sinks.push(sink),
            }
        }
        for error in errors {
            self.report_write_error(&error);
        }
        while !self.sinks.is_empty() {
            let mut sink = self.sinks.remove(0);
            sink.event(&Event::Summary(self.tally.summary(seconds)));
            sink.flush();
            if let Some(error) = sink.take_error() {
                self.report_write_error(&error);
            }
        }
    }

    fn report_write_error(&mut self, error: &ReportError) {
        self.event(&Event::Fault {
            kind: FaultKind::Output,
            message: error.to_string(),
        });
    }
}

impl Sink for Reporter<'_> {
    fn event(&mut self, event: &Event) {
        self.tally.count(event);
        for sink in &mut self.sinks {
            sink.event(event);
        }
        // All sinks are flushed together and in order, so the console never shows a verdict that the journal lacks.
        if !self.is_flush_deferred && self.sinks.iter().any(|sink| sink.is_full()) {
            self.flush();
        }
    }

    fn flush(&mut self) {
        self.is_flush_deferred = false;
        for sink in &mut self.sinks {
            sink.flush();
        }
    }

    fn progress(&mut self, running: &str) {
        for sink in &mut self.sinks {
            sink.progress(running);
        }
    }
}
