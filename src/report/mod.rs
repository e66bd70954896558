//! A run is one stream of events. The journal stores it, and everything that people see reads it.

pub mod by_matrix;
mod common_factors;
pub mod compare;
pub mod console;
pub mod copies;
pub mod error;
pub mod event;
pub mod failure_text;
pub mod github;
pub mod googletest;
pub mod html;
pub mod journal;
pub mod markup;
pub mod merge;
pub mod output_file;
pub mod provenance;
pub mod run_summary;
pub mod tally;
pub mod triage;

use error::ReportError;
use event::{Event, FaultKind};
use tally::{Exit, Tally};

pub trait Sink: Send {
    fn event(&mut self, event: &Event);

    /// A good moment to write out what is buffered.
    fn flush(&mut self) {}

    /// It holds so much that it wants a flush now.
    fn is_full(&self) -> bool {
        false
    }

    /// A case that is under way. It is no part of the stream.
    fn progress(&mut self, _running: &str) {}

    /// Why this sink's file could not be written.
    fn fault(&mut self) -> Option<ReportError> {
        None
    }
}

/// Passes a stream to several sinks in order, counts it, and closes it with its summary.
#[derive(Default)]
pub struct Reporter<'a> {
    sinks: Vec<Box<dyn Sink + 'a>>,
    tally: Tally,
    /// Nothing is flushed until the first call of `flush`: a journal that replaces its own input needs that.
    pub is_holding: bool,
}

impl<'a> Reporter<'a> {
    pub fn add(&mut self, sink: impl Sink + 'a) {
        self.sinks.push(Box::new(sink));
    }

    /// A report that cannot be written must not pass for a green run, so the sinks after it are told before they close.
    fn close(&mut self, seconds: f64) {
        self.flush();
        let mut broken = Vec::new();
        self.sinks
            .retain_mut(|sink| sink.fault().map(|error| broken.push(error)).is_none());
        for error in broken {
            self.event(&Event::Fault {
                kind: FaultKind::Output,
                message: error.to_string(),
            });
        }
        while !self.sinks.is_empty() {
            let mut sink = self.sinks.remove(0);
            sink.event(&Event::Summary(self.tally.summary(seconds)));
            sink.flush();
            if let Some(error) = sink.fault() {
                self.event(&Event::Fault {
                    kind: FaultKind::Output,
                    message: error.to_string(),
                });
            }
        }
    }

    pub fn finish(mut self, seconds: f64) -> Exit {
        self.close(seconds);
        self.tally.summary(seconds).exit
    }

    /// As `finish`, for the stream of an earlier run: the status says only whether the reports were written.
    pub fn finish_replay(mut self, seconds: f64) -> Exit {
        self.close(seconds);
        if self.tally.has(FaultKind::Output) {
            Exit::Usage
        } else {
            Exit::Passed
        }
    }
}

impl Sink for Reporter<'_> {
    fn event(&mut self, event: &Event) {
        self.tally.count(event);
        for sink in &mut self.sinks {
            sink.event(event);
        }
        // In order, so that the console never shows a verdict that the journal lacks.
        if !self.is_holding && self.sinks.iter().any(|sink| sink.is_full()) {
            self.flush();
        }
    }

    fn flush(&mut self) {
        self.is_holding = false;
        self.sinks.iter_mut().for_each(|sink| sink.flush());
    }

    fn progress(&mut self, running: &str) {
        self.sinks.iter_mut().for_each(|sink| sink.progress(running));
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

impl<S: Sink> Sink for Option<S> {
    fn event(&mut self, event: &Event) {
        self.iter_mut().for_each(|sink| sink.event(event));
    }
}

/// The second only listens to the events.
impl<First: Sink, Second: Sink> Sink for (First, Second) {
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

/// `1 test`, `2 tests`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first few, and how many more there are.
pub fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const MOST: usize = 6;
    let names = Vec::from_iter(names);
    let first = Vec::from_iter(names.iter().take(MOST).map(AsRef::as_ref)).join(", ");
    if names.len() > MOST {
        format!("{first} and {} more", names.len() - MOST)
    } else {
        first
    }
}

/// Seconds since 1970 as `2026-01-31T23:59:59Z`.
fn timestamp(seconds: f64) -> String {
    const YEAR_9999: u64 = 253_370_764_800;
    let since = std::time::Duration::from_secs((seconds as u64).min(YEAR_9999));
    humantime::format_rfc3339_seconds(std::time::UNIX_EPOCH + since).to_string()
}
