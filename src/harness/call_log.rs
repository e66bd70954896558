//! A session's calls as text: for `--trace`, and for a failure to show.

use std::io::{self, Write};

use super::session::Pass;
use crate::api::status::Reply;
use crate::data::options::PointerMode;
use crate::device::runtime::StreamKind;
use crate::verdict::{CallPosition, Failure};

#[derive(Clone, Copy)]
pub(super) struct LoggedCall {
    pub symbol: &'static str,
    /// In its session, from 1.
    number: usize,
}

#[derive(Default)]
pub(super) struct CallLog {
    /// `None` if the session never opened.
    pub mode: Option<PointerMode>,
    /// The call that a fault is put down to.
    pub last: Option<LoggedCall>,
    lines: String,
    count: usize,
}

impl CallLog {
    pub fn open(pass: &Pass) -> Self {
        pass.monitor.open_session(pass.mode);
        if pass.is_traced {
            let stream = if pass.execution.stream() == StreamKind::Null {
                "the null"
            } else {
                "a non-blocking"
            };
            print(&format!("In {} pointer mode, on {stream} stream:\n", pass.mode));
        }
        Self {
            mode: Some(pass.mode),
            lines: String::with_capacity(2048),
            ..Self::default()
        }
    }

    /// Before the call is made, so that its line outlives a crash.
    pub fn begin(&mut self, pass: &Pass, symbol: &'static str, describe: impl FnOnce(&mut String)) {
        let start = self.lines.len();
        describe(&mut self.lines);
        self.lines.push('\n');
        self.count += 1;
        self.last = Some(LoggedCall {
            symbol,
            number: self.count,
        });
        let line = &self.lines[start..];
        pass.monitor.calling(line);
        if pass.is_traced {
            // The status can end the same line only if no other thread prints meanwhile.
            print(&format!(
                "  {}",
                if pass.execution.concurrent == 1 {
                    line.trim_end()
                } else {
                    line
                }
            ));
        }
    }

    pub fn end(pass: &Pass, symbol: &str, reply: Option<Reply>) {
        if pass.is_traced {
            let call = if pass.execution.concurrent == 1 {
                String::new()
            } else {
                format!("  {symbol}")
            };
            print(&reply.map_or(format!("{call} was not made\n"), |reply| format!("{call} = {reply}\n")));
        }
    }

    pub fn show_in(&self, failure: &mut Failure) {
        if let (Some(mode), Some(LoggedCall { number, .. })) = (self.mode, self.last) {
            failure.set_calls(self.lines.lines().take(number), CallPosition { mode, number });
        }
    }
}

/// In a worker this goes to its log, which the supervisor shows with the case.
fn print(text: &str) {
    let mut out = io::stdout().lock();
    let _ = out.write_all(text.as_bytes()).and_then(|()| out.flush());
}
