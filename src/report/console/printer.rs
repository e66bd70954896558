//! Buffers the console's lines, and writes them to standard output around the progress bar.

use std::fmt::Write as _;
use std::io::{self, Write};
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anstream::AutoStream;
use indicatif::ProgressBar;

use super::masking::masked;
use super::screen::Screen;
use crate::os::INTERRUPTED;
use crate::report::ci_commands::escape_ci_commands;
use crate::report::wording::on_one_line;

const MAX_BUFFERED_BYTES: usize = 1 << 16;

/// A colour, with its ANSI code.
#[derive(Clone, Copy, PartialEq)]
enum Colour {
    Red = 31,
    Green = 32,
    Yellow = 33,
}

/// The colour and the label in the brackets that start a line, as in `[       OK ]`.
#[derive(Clone, Copy)]
pub struct Tag(Colour, &'static str);

impl Tag {
    pub const SEPARATOR: Self = Self(Colour::Green, "==========");
    pub const RUN: Self = Self(Colour::Green, " RUN      ");
    pub const RUNNING: Self = Self(Colour::Green, " RUNNING  ");
    pub const BENCH: Self = Self(Colour::Green, "  BENCH   ");
    pub const OK: Self = Self(Colour::Green, "       OK ");
    pub const CASE_SKIPPED: Self = Self(Colour::Green, "  SKIPPED ");
    pub const PASSED: Self = Self(Colour::Green, "  PASSED  ");
    pub const TOTAL_SKIPPED: Self = Self(Colour::Yellow, "  SKIPPED ");
    pub const NOT_RUN: Self = Self(Colour::Yellow, " NOT RUN  ");
    pub const KNOWN_BUGS: Self = Self(Colour::Yellow, "KNOWN BUGS");
    pub const UNCHECKED: Self = Self(Colour::Yellow, "UNCHECKED ");
    pub const FLAKY: Self = Self(Colour::Yellow, "  FLAKY   ");
    pub const TOLERATED: Self = Self(Colour::Yellow, "TOLERATED ");
    pub const FAILED: Self = Self(Colour::Red, "  FAILED  ");
}

/// The console's output. Lines are buffered until `flush`.
pub struct Printer {
    out: Box<dyn Write + Send>,
    is_coloured: bool,
    buffer: String,
    last_write: Instant,
    pub progress_bar: Option<ProgressBar>,
}

impl Printer {
    pub fn new(is_coloured: bool) -> Self {
        // `anstream` makes colours work in a Windows console. Plain text needs no translation.
        let out: Box<dyn Write + Send> = if is_coloured {
            Box::new(AutoStream::always(io::stdout()))
        } else {
            Box::new(io::stdout())
        };
        Self {
            out,
            is_coloured,
            buffer: String::new(),
            last_write: Instant::now(),
            progress_bar: None,
        }
    }

    /// Prints text that a green run may print, and so masks it.
    ///
    /// Each line after the first gets `| ` unless it is indented or quoted, so that it cannot pass for one of ours.
    pub fn line(&mut self, text: &str) {
        let text = masked(text.trim_end());
        let lines = text.split(['\n', '\r']).filter(|line| !line.is_empty());
        for (index, line) in lines.enumerate() {
            if index > 0 && !line.starts_with([' ', '|']) {
                self.buffer += "| ";
            }
            self.buffer.extend([line, "\n"]);
        }
    }

    /// Prints a count, right-aligned under the tags, and then `text`.
    pub fn count_line(&mut self, count: usize, text: &str) {
        self.line(&format!("{count:>12} {text}"));
    }

    /// Prints text as it is. Only the verdict and the details of a failure may skip the masking.
    pub fn unmasked(&mut self, text: &str) {
        self.buffer.extend([text, "\n"]);
    }

    /// Prints text that was laid out for a person. No script searches that, so it is not masked.
    pub fn show(&mut self, screen: &Screen) {
        self.buffer += &screen.text();
    }

    /// Prints one line that starts with a tag. The text is masked unless the tag is red.
    pub fn tagged(&mut self, Tag(colour, label): Tag, text: &str) {
        let mut text = if colour == Colour::Red {
            text.into()
        } else {
            masked(text)
        };
        if text.contains(char::is_control) {
            text = on_one_line(&text).into();
        }
        // The escape sequences are GoogleTest's, byte for byte, because tools match them in logs.
        let _ = if self.is_coloured {
            writeln!(self.buffer, "\x1b[0;{}m[{label}] \x1b[m{text}", colour as u8)
        } else {
            writeln!(self.buffer, "[{label}] {text}")
        };
    }

    pub fn advance_progress_bar(&self) {
        if let Some(bar) = &self.progress_bar {
            bar.inc(1);
        }
    }

    /// Returns the time since anything was last written.
    pub fn silence(&self) -> Duration {
        self.last_write.elapsed()
    }

    pub fn is_full(&self) -> bool {
        self.buffer.len() > MAX_BUFFERED_BYTES
    }

    /// Writes out the buffered lines. If nobody is reading them, it interrupts the run.
    pub fn flush(&mut self) {
        if self.buffer.is_empty() {
            return;
        }
        let mut write = || {
            self.out.write_all(escape_ci_commands(&self.buffer).as_bytes())?;
            self.out.flush()
        };
        let written = match &self.progress_bar {
            Some(bar) => bar.suspend(write),
            None => write(),
        };
        if written.is_err() {
            // The run ends as it would on SIGPIPE, but its reports are still completed.
            INTERRUPTED.store(true, Relaxed);
        }
        self.buffer.clear();
        self.last_write = Instant::now();
    }
}
