//! Standard output, for the commands that print no run.

use std::io::{self, Write};

use super::usage::Usage;
use crate::report::markup::inert;

/// Writes a command's output. A closed pipe ends it quietly.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Usage> {
    let mut out = io::BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Usage::Refused(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

/// As `print`, for a short text that echoes the user's own.
pub fn print_inert(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Usage> {
    print(|out| {
        let mut text = Vec::new();
        write(&mut text)?;
        out.write_all(inert(&String::from_utf8_lossy(&text)).as_bytes())
    })
}
