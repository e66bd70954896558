//! What a library returned.

use std::ops::Range;

use crate::data::array::Array;
use crate::data::options::PointerMode;
use crate::reproducer::ReadId;

/// An array as the library left it.
pub struct Output {
    pub name: &'static str,
    pub mode: PointerMode,
    pub array: Array,
    /// Where the case is being written as a program, the step that read it.
    pub(super) read: Option<ReadId>,
}

impl Output {
    /// For a buffer that holds several operands.
    pub fn slice(&self, bytes: Range<usize>) -> Self {
        let read = self.read.map(|read| ReadId { first: read.first + bytes.start / self.array.ty.size(), ..read });
        Self { array: Array { ty: self.array.ty, bytes: self.array.bytes[bytes].into() }, read, ..*self }
    }
}

/// The part of an output that is being judged.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub output: &'a Output,
    /// Its place in a batch of several.
    pub member: Option<usize>,
}

impl<'a> From<&'a Output> for Part<'a> {
    fn from(output: &'a Output) -> Self {
        Self { output, member: None }
    }
}
