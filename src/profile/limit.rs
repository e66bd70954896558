//! A limit: something that a library never promised. Only a limit turns a refused call into a skip.

use super::case::Case;
use super::version::Versions;
use crate::data::options::PointerMode;
use crate::device::api::sparse::descriptors::Format;
use crate::device::call::{Arg, Call};
use crate::device::function::{Function, Variant};
use crate::device::objects::{LiveObject, Objects};
use crate::device::param::Param;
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
    pub call: &'a Call,
    /// Those that its arguments may name.
    pub objects: &'a Objects,
    pub variant: Variant,
    pub case: Case<'a>,
    pub mode: PointerMode,
    /// The GPU's, such as `gfx1201`.
    pub architecture: &'a str,
    /// The case's work is captured into a graph.
    pub is_captured: bool,
}

impl<'a> Usage<'a> {
    pub fn takes(&self, param: Param) -> bool {
        self.call.function().takes(param)
    }

    /// `None` if the function has no such parameter.
    pub fn arg(&self, param: Param) -> Option<Arg> {
        self.call.get(param)
    }

    pub fn is(&self, param: Param, value: impl Into<Arg>) -> bool {
        self.arg(param) == Some(value.into())
    }

    pub fn is_null(&self, param: Param) -> bool {
        self.arg(param).is_some_and(Arg::is_null)
    }

    /// # Panics
    /// If the function has no such integer, which is a mistake in the limit.
    pub fn int(&self, param: Param) -> i64 {
        match self.arg(param) {
            Some(Arg::Int(number)) => number,
            _ => panic!("{} has no integer `{}`", self.call.function().name, param.name),
        }
    }

    pub fn descriptor(&self, param: Param) -> Descriptor<'a> {
        Descriptor(self.arg(param).and_then(|arg| self.object(arg)))
    }

    /// The first argument that describes a sparse matrix.
    pub fn sparse_matrix(&self) -> Descriptor<'a> {
        let mut objects = self.call.args().iter().filter_map(|&arg| self.object(arg));
        Descriptor(objects.find(|object| Format::made_by(object.creator()).is_some()))
    }

    fn object(&self, arg: Arg) -> Option<&'a LiveObject> {
        if let Arg::Object(object) = arg { self.objects.get(object) } else { None }
    }
}

/// What a descriptor argument was told. A null one has no properties.
#[derive(Clone, Copy)]
pub struct Descriptor<'a>(Option<&'a LiveObject>);

impl Descriptor<'_> {
    pub fn has_format(self, format: Format) -> bool {
        self.0.and_then(|object| Format::made_by(object.creator())) == Some(format)
    }

    pub fn property(self, param: Param) -> Option<Arg> {
        self.0?.property(param)
    }

    pub fn is(self, param: Param, value: impl Into<Arg>) -> bool {
        self.property(param) == Some(value.into())
    }

    pub fn int(self, param: Param) -> Option<i64> {
        if let Arg::Int(number) = self.property(param)? { Some(number) } else { None }
    }
}
