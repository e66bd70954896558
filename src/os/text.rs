//! Decodes input files as text.
//!
//! The input may be gzipped. It is UTF-8 unless a byte-order mark says otherwise, as in the UTF-16 files that
//! PowerShell 5's `>` writes.

use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

/// Returns `bytes` as UTF-8, with no byte-order mark, and with LF at the end of each line.
///
/// Gzipped input is decompressed. Reading it fails if it was cut short.
pub fn decoded<'a>(bytes: impl Read + 'a) -> io::Result<impl Read + 'a> {
    Ok(normalised(decompressed(bytes)?))
}

/// Works like [`decoded`], but gzipped input that was cut short simply ends there, as the log of a killed job does.
pub fn decoded_log<'a>(bytes: impl Read + 'a) -> io::Result<impl Read + 'a> {
    Ok(normalised(AllowTruncation(decompressed(bytes)?)))
}

/// Decompresses the input if it starts with gzip's magic number.
///
/// The file's name cannot decide that: standard input has none, and `--resume` writes plain text under any name.
fn decompressed<'a>(mut bytes: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
    let mut start = Vec::new();
    (&mut bytes).take(GZIP_MAGIC.len() as u64).read_to_end(&mut start)?;
    let is_gzipped = start == GZIP_MAGIC;
    let whole = io::Cursor::new(start).chain(bytes);
    Ok(if is_gzipped {
        Box::new(MultiGzDecoder::new(whole))
    } else {
        Box::new(whole)
    })
}

fn normalised(bytes: impl Read) -> impl Read {
    let text = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(bytes);
    LineFeeds {
        text,
        follows_return: false,
    }
}

/// A reader that treats an unexpected end of its input as an ordinary one.
struct AllowTruncation<R>(R);

impl<R: Read> Read for AllowTruncation<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(0),
            other => other,
        }
    }
}

/// A reader that turns CRLF and a lone CR into LF.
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
            // Returning 0 would signal the end of the text.
            if kept > 0 || length == 0 {
                return Ok(kept);
            }
        }
    }
}

/// Reads the whole text, or fails if it is longer than `limit` bytes.
pub fn read(bytes: impl Read, limit: usize) -> io::Result<String> {
    let mut text = Vec::new();
    if decoded(bytes)?.take(limit as u64 + 1).read_to_end(&mut text)? > limit {
        return Err(io::Error::other(format!("it passes the limit of {} MiB", limit >> 20)));
    }
    String::from_utf8(text).map_err(|error| io::Error::other(format!("it is not UTF-8 text: {error}")))
}

/// Works like [`read`], but replaces no-break spaces, which YAML that was copied from a web page often has.
pub fn read_yaml(bytes: impl Read, limit: usize) -> io::Result<String> {
    Ok(read(bytes, limit)?.replace('\u{a0}', " "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_ending_is_one_line_feed_wherever_the_reads_split_it() {
        let saved = b"a\r\nb\rc\n\r\n\r\rd";
        for split in 0..saved.len() {
            let in_three_reads = saved[..split].chain(&saved[split..=split]).chain(&saved[split + 1..]);
            assert_eq!(read(in_three_reads, 99).unwrap(), "a\nb\nc\n\n\n\nd");
        }
    }

    #[test]
    fn gzip_that_is_cut_anywhere_is_a_shorter_log_but_never_a_shorter_suite() {
        let text: String = (0..200).map(|number| format!("line {number}\n")).collect();
        let mut zipped = Vec::new();
        flate2::read::GzEncoder::new(text.as_bytes(), flate2::Compression::fast())
            .read_to_end(&mut zipped)
            .unwrap();
        assert_eq!(read(&zipped[..], 1 << 20).unwrap(), text);
        for length in 2..zipped.len() {
            assert!(read(&zipped[..length], 1 << 20).is_err(), "{length}");
            let log = io::read_to_string(decoded_log(&zipped[..length]).unwrap()).unwrap();
            assert!(text.starts_with(&log), "{length}");
            assert!(length < zipped.len() / 2 || !log.is_empty(), "{length}");
        }
    }
}
