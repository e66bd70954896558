//! Prints the output of commands, other than the events of a run.

use std::fmt::Display;
use std::io::{self, Write};

use anstream::AutoStream;

use super::error::{CliError, Context};
use crate::report::ci_commands::escape_ci_commands;
use crate::report::console::Screen;

/// Lets `write` write to a buffered standard output. A closed pipe is not an error.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), CliError> {
    let mut out = io::BufWriter::with_capacity(1 << 16, io::stdout().lock());
    unless_pipe_closed(write(&mut out).and_then(|()| out.flush()))
}

/// Prints text that was laid out for a terminal, with any CI command in it escaped.
pub fn print_screen(screen: &Screen) -> Result<(), CliError> {
    // `anstream` makes colours work in a Windows console.
    let mut out = AutoStream::always(io::stdout());
    unless_pipe_closed(out.write_all(escape_ci_commands(&screen.text()).as_bytes()))
}

fn unless_pipe_closed(written: io::Result<()>) -> Result<(), CliError> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context(|| "cannot write the output".into()),
    }
}

/// Prints text that may quote the user's files, with any CI command in it escaped.
pub fn print_text(text: &str) -> Result<(), CliError> {
    print(|out| out.write_all(escape_ci_commands(text).as_bytes()))
}

/// Prints lines as `print_text` does, each with a line break after it.
pub fn print_lines(lines: impl IntoIterator<Item = String>) -> Result<(), CliError> {
    let text: String = lines.into_iter().map(|line| line + "\n").collect();
    print_text(&text)
}

/// Prints `Note: ...` to standard error.
pub fn print_note(note: &str) {
    let _ = writeln!(io::stderr(), "Note: {}", escape_ci_commands(note));
}

/// Prints `error: ...` to standard error.
pub fn print_error(error: impl Display) {
    let _ = writeln!(io::stderr(), "error: {}", escape_ci_commands(&error.to_string()));
}
