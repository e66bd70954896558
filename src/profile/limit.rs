//! A limit: something that a library never promised. Only a limit turns a refused call into a skip.

use std::ops::Deref;

use super::case::Case;
use super::version::Versions;
use crate::data::options::PointerMode;
use crate::device::call::Call;
use crate::device::function::Function;
use crate::device::status::Status;

pub struct Limit {
    pub reason: &'static str,
    pub versions: Versions,
    pub functions: &'static [&'static Function],
    pub applies: fn(&Usage) -> bool,
    pub response: Response,
    /// Where the vendor states it, or how it was observed.
    pub source: &'static str,
}

impl Limit {
    pub const EVERY_FUNCTION: &[&Function] = &[];
}

/// What the library does with a call that is beyond a limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Response {
    /// Any other status that the case does not expect is still a failure.
    Returns(Status),
    /// Anything, so the call is not made.
    Undefined,
}

/// A call that is about to be made, and its circumstances.
pub struct Usage<'a> {
    pub call: &'a Call<'a>,
    pub case: Case<'a>,
    pub mode: PointerMode,
    /// It is being captured into a graph.
    pub is_captured: bool,
}

impl<'a> Deref for Usage<'a> {
    type Target = Call<'a>;

    fn deref(&self) -> &Call<'a> {
        self.call
    }
}
