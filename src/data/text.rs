//! Bytes as text: UTF-8, or whatever a byte-order mark says, as PowerShell 5's `>` writes.

use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

/// `bytes` as UTF-8, with no byte-order mark.
pub fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

/// All of the text, if it has no more than `limit` bytes.
pub fn read(bytes: impl Read, limit: usize) -> io::Result<String> {
    let mut text = Vec::new();
    if decoded(bytes).take(limit as u64 + 1).read_to_end(&mut text)? > limit {
        return Err(io::Error::other(format!("it passes the limit of {} MiB", limit >> 20)));
    }
    String::from_utf8(text).map_err(|error| io::Error::other(format!("it is not UTF-8 text: {error}")))
}

/// As `read`. YAML that was copied from a web page has no-break spaces where its syntax needs plain ones.
pub fn read_yaml(bytes: impl Read, limit: usize) -> io::Result<String> {
    Ok(read(bytes, limit)?.replace('\u{a0}', " "))
}
