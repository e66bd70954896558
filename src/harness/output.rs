//! What a library returned.

use std::ops::Range;

use crate::data::array::Array;
use crate::data::options::PointerMode;
use crate::reproduce::program::ReadId;

/// An array as the library left it.
pub struct Output {
    pub name: &'static str,
    pub mode: PointerMode,
    pub array: Array,
    /// What it held before the call. That is kept only for fault injection, and for a case that may meet a known bug.
    pub(super) initial: Option<Array>,
    /// Where the case is being written as a program, the step that read it.
    pub(super) read: Option<ReadId>,
}

impl Output {
    /// For a buffer that holds several operands.
    pub fn slice(&self, bytes: Range<usize>) -> Self {
        let read = self.read.map(|read| ReadId {
            first: read.first + bytes.start / self.array.ty.size(),
            ..read
        });
        let slice = |array: &Array| Array {
            ty: array.ty,
            bytes: array.bytes[bytes.clone()].into(),
        };
        Self {
            array: slice(&self.array),
            initial: self.initial.as_ref().map(slice),
            read,
            ..*self
        }
    }

    /// Returns whether the library is known to have left the whole array as it was.
    pub(super) fn is_unchanged(&self) -> bool {
        self.initial.as_ref() == Some(&self.array)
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
