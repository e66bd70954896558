//! The file that takes whatever a worker and its libraries print.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

const MAX_OUTPUT: u64 = 1 << 20;

#[derive(Default)]
pub struct Printed {
    pub text: String,
    /// How much of the file it stands for.
    pub bytes: u64,
}

/// The text from the file's position on. Of a flood, the end is kept.
pub fn read_log(log: &mut File) -> Printed {
    let mut first = [0];
    if !matches!(log.read(&mut first), Ok(1)) {
        return Printed::default();
    }
    let mut read_rest = || -> io::Result<Printed> {
        let (start, end) = (log.stream_position()? - 1, log.metadata()?.len());
        let from = log.seek(SeekFrom::Start(start.max(end.saturating_sub(MAX_OUTPUT))))?;
        let mut bytes =
            if from > start { format!("[{} bytes left out]\n", from - start).into_bytes() } else { Vec::new() };
        log.take(end - from).read_to_end(&mut bytes)?;
        Ok(Printed { text: String::from_utf8_lossy(&bytes).into_owned(), bytes: end - start })
    };
    read_rest().unwrap_or_default()
}
