//! Keeps many growing texts in one temporary file, so that a report of a million cases needs little memory.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

/// A text's buffer is moved to the file once it has this many bytes.
const CHUNK_BYTES: usize = 1 << 15;

/// One text: its chunks in a [`Spool`], and then a tail that is still in memory.
#[derive(Default)]
pub struct SpooledText {
    /// The offset and the length of each chunk.
    chunks: Vec<(u64, usize)>,
    tail: Vec<u8>,
}

/// The temporary file that holds the chunks of all texts.
pub struct Spool(File);

impl Spool {
    pub fn new() -> io::Result<Self> {
        tempfile::tempfile().map(Self)
    }

    /// Appends whatever `write` writes to `text`. It is never split between two chunks.
    pub fn append(&self, text: &mut SpooledText, write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> io::Result<()> {
        write(&mut text.tail)?;
        if text.tail.len() >= CHUNK_BYTES {
            let mut file = &self.0;
            let offset = file.seek(SeekFrom::End(0))?;
            file.write_all(&text.tail)?;
            text.chunks.push((offset, text.tail.len()));
            text.tail.clear();
        }
        Ok(())
    }

    /// Reads `text` back, one chunk at a time.
    pub fn read(&self, text: &SpooledText) -> impl Iterator<Item = io::Result<Vec<u8>>> {
        let chunks = text.chunks.iter().map(|&(offset, len)| self.read_chunk(offset, len));
        chunks.chain([Ok(text.tail.clone())])
    }

    fn read_chunk(&self, offset: u64, len: usize) -> io::Result<Vec<u8>> {
        let mut file = &self.0;
        let mut chunk = vec![0; len];
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(&mut chunk)?;
        Ok(chunk)
    }
}
