//! Keeps a session's calls as text, for `--trace` and for the report of a failure.

use std::io::{self, Write};

use super::SessionPlan;
use crate::api::status::StatusCode;
use crate::data::options::PointerMode;
use crate::device::runtime::StreamKind;
use crate::verdict::{CallPosition, Failure};

/// A call in a `CallLog`.
#[derive(Clone, Copy)]
pub struct LoggedCall {
    pub symbol: &'static str,
    /// The call's number in its session, from 1.
    number: usize,
}

/// The calls of one session, one on each line.
#[derive(Default)]
pub struct CallLog {
    /// The session's pointer mode, or `None` if it never opened.
    pub mode: Option<PointerMode>,
    /// The call that is blamed for a fault.
    pub last: Option<LoggedCall>,
    lines: String,
    count: usize,
}

impl CallLog {
    /// Starts the log of a session, and tells the monitor.
    pub(super) fn open(plan: &SessionPlan) -> Self {
        plan.attempt.monitor.open_session(plan.mode);
        if plan.attempt.is_traced {
            let stream = if plan.execution.stream() == StreamKind::Null {
                "the null"
            } else {
                "a non-blocking"
            };
            print(&format!("In {} pointer mode, on {stream} stream:\n", plan.mode));
        }
        Self {
            mode: Some(plan.mode),
            lines: String::with_capacity(2048),
            ..Self::default()
        }
    }

    /// Logs a call that is about to be made, so that its line outlives a crash. `describe` appends the line.
    pub(super) fn add(&mut self, plan: &SessionPlan, symbol: &'static str, describe: impl FnOnce(&mut String)) {
        let start = self.lines.len();
        describe(&mut self.lines);
        self.lines.push('\n');
        self.count += 1;
        self.last = Some(LoggedCall {
            symbol,
            number: self.count,
        });
        let line = &self.lines[start..];
        plan.attempt.monitor.calling(line);
        if plan.attempt.is_traced {
            // The status can end the same line only if no other thread prints meanwhile.
            let line = if plan.execution.concurrent == 1 {
                line.trim_end()
            } else {
                line
            };
            print(&format!("  {line}"));
        }
    }

    /// Adds the blamed call, and those before it, to `failure`.
    pub fn attach_to(&self, failure: &mut Failure) {
        if let (Some(mode), Some(LoggedCall { number, .. })) = (self.mode, self.last) {
            failure.set_calls(self.lines.lines().take(number), CallPosition { mode, number });
        }
    }
}

/// Prints the status of the call just logged, for `--trace`. `None` means that the call could not be made.
pub(super) fn trace_status(plan: &SessionPlan, symbol: &str, status: Option<StatusCode>) {
    if !plan.attempt.is_traced {
        return;
    }
    let prefix = if plan.execution.concurrent == 1 {
        String::new()
    } else {
        format!("  {symbol}")
    };
    match status {
        Some(status) => print(&format!("{prefix} = {status}\n")),
        None => print(&format!("{prefix} was not made\n")),
    }
}

/// Prints to standard output. In a worker that is its log, which the supervisor shows with the case.
fn print(text: &str) {
    let mut out = io::stdout().lock();
    let _ = out.write_all(text.as_bytes()).and_then(|()| out.flush());
}
