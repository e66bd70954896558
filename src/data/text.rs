//! Bytes as text: UTF-8, or whatever a byte-order mark says, as PowerShell 5's `>` writes.

use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

/// `bytes` as UTF-8, with no byte-order mark, and with LF at the end of each line.
pub fn decoded(bytes: impl Read) -> impl Read {
    let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    LineFeeds { text, follows_return: false }
}

/// Gives LF for CRLF and for a lone CR.
struct LineFeeds<R> {
    text: R,
    follows_return: bool,
}

impl<R: Read> Read for LineFeeds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.text.read(buffer)?;
            // Large matrices and journals pass through here, and most have nothing to rewrite.
            if !self.follows_return && !buffer[..length].contains(&b'\r') {
                return Ok(length);
            }
            let mut kept = 0;
            for index in 0..length {
                let byte = buffer[index];
                if !(self.follows_return && byte == b'\n') {
                    buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                    kept += 1;
                }
                self.follows_return = byte == b'\r';
            }
            // To give nothing would mean the end of the text.
            if kept > 0 || length == 0 {
                return Ok(kept);
            }
        }
    }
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

#[test]
fn every_line_ending_is_one_line_feed_wherever_the_reads_split_it() {
    let saved = b"a\r\nb\rc\n\r\n\r\rd";
    for split in 0..saved.len() {
        let in_three_reads = saved[..split].chain(&saved[split..=split]).chain(&saved[split + 1..]);
        assert_eq!(read(in_three_reads, 99).unwrap(), "a\nb\nc\n\n\n\nd");
    }
}
