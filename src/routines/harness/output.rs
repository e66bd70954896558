//! What a library returned.

use crate::data::array::Array;
use crate::data::options::PointerMode;

/// An array as the library left it.
pub struct Output {
    pub name: &'static str,
    pub mode: PointerMode,
    pub array: Array,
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
