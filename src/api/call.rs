//! A call as a value: a function of the table, and all of its arguments.
//!
//! Nothing outside `device` can make an address. A pointer names a buffer of the `Scope` that makes the call, and an
//! object is what a library returned.

use super::function::Function;
use super::param::{Choice, Kind};
use crate::data::scalar::Value;

/// Made from the table's struct for the function, which has a field for each parameter.
#[derive(Clone)]
pub struct Call {
    function: &'static Function,
    /// One for each of the function's parameters.
    args: Vec<Arg>,
}

impl Call {
    pub fn new(function: &'static Function, args: Vec<Arg>) -> Self {
        assert_eq!(args.len(), function.params.len(), "the arguments of {}", function.name);
        Self { function, args }
    }

    pub fn function(&self) -> &'static Function {
        self.function
    }

    pub fn args(&self) -> &[Arg] {
        &self.args
    }

    /// Returns the argument, and its kind, of the parameter that the function table or else AMD's header calls `name`.
    pub fn named(&self, name: &str) -> Option<(Kind, Arg)> {
        let Function {
            params, header_names, ..
        } = self.function;
        let in_table = params.iter().position(|param| param.name == name);
        let position = in_table.or_else(|| header_names.iter().position(|&own| own == name))?;
        Some((params[position].kind, self.args[position]))
    }

    /// The same call with one argument replaced.
    pub fn with(&self, position: usize, arg: Arg) -> Self {
        let mut changed = self.clone();
        changed.args[position] = arg;
        changed
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arg {
    /// An integer, or the key of an enum's member.
    Int(i64),
    Number(Value),
    Pointer(Pointer),
    Object(Object),
    Created,
    /// An out-parameter, with the integer or key that it must receive.
    ReportsInt(i64),
    /// An out-parameter, with the pointer that it must receive.
    ReportsPointer(Pointer),
}

impl Arg {
    pub fn is_null(self) -> bool {
        match self {
            Self::Pointer(pointer) => pointer.is_null(),
            Self::Object(object) => object == Object::NULL,
            Self::Int(_) | Self::Number(_) | Self::Created | Self::ReportsInt(_) | Self::ReportsPointer(_) => false,
        }
    }
}

/// A buffer's place in its scope.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BufferId(pub usize);

impl BufferId {
    /// Buffers are numbered from 0, in the order of their making.
    pub fn number(self) -> usize {
        self.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pointer(pub Target);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Null,
    Placeholder,
    /// An array with no elements, which is passed as null, as `hipMalloc(0)` gives.
    Empty(BufferId),
    /// `offset` is in bytes.
    Buffer {
        id: BufferId,
        offset: usize,
    },
    /// Evenly spaced members, so that a batched call can be made as a loop. `first` and `step` are in bytes.
    Batch {
        id: BufferId,
        first: usize,
        step: i64,
        pointers: Option<BufferId>,
    },
    /// Only for the runtime's own calls.
    Address(u64),
}

impl Pointer {
    pub const NULL: Self = Self(Target::Null);
    /// Not null, but not to be followed: what an application passes while it only asks for sizes.
    pub const PLACEHOLDER: Self = Self(Target::Placeholder);

    pub fn target(self) -> Target {
        self.0
    }

    pub fn is_null(self) -> bool {
        matches!(self.0, Target::Null | Target::Empty(_))
    }

    pub fn buffer(self) -> Option<BufferId> {
        match self.0 {
            Target::Empty(id) | Target::Buffer { id, .. } | Target::Batch { id, .. } => Some(id),
            Target::Null | Target::Placeholder | Target::Address(_) => None,
        }
    }

    /// So many bytes further into the same buffer.
    pub fn plus(self, bytes: usize) -> Self {
        match self.0 {
            Target::Buffer { id, offset } => Self(Target::Buffer {
                id,
                offset: offset + bytes,
            }),
            _ => self,
        }
    }

    pub fn at(address: u64) -> Self {
        Self(Target::Address(address))
    }

    pub fn to<T>(target: *const T) -> Self {
        Self::at(target.expose_provenance() as u64)
    }

    /// For an out-parameter.
    pub fn to_mut<T>(target: *mut T) -> Self {
        Self::at(target.expose_provenance() as u64)
    }
}

/// A handle, a descriptor, a stream or the like.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Object(pub u64);

impl Object {
    pub const NULL: Self = Self(0);
    /// The shared handle of a run that makes no call. A scope refuses to pass it to a library.
    pub const STAND_IN: Self = Self(u64::MAX);
}

/// The out-parameter through which a function returns the object that it makes.
#[derive(Clone, Copy)]
pub struct Created;

/// A getter's out-parameter, with what it must receive.
#[derive(Clone, Copy)]
pub struct Reports<T>(pub T);

/// AMD's number for an algorithm. It is no enum of ours, so that one newer than the table still reaches the library.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Algorithm(pub i64);

impl From<i64> for Arg {
    fn from(number: i64) -> Self {
        Self::Int(number)
    }
}

impl From<usize> for Arg {
    fn from(number: usize) -> Self {
        Self::Int(number as i64)
    }
}

impl From<bool> for Arg {
    fn from(flag: bool) -> Self {
        Self::Int(flag.into())
    }
}

impl From<Algorithm> for Arg {
    fn from(Algorithm(number): Algorithm) -> Self {
        Self::Int(number)
    }
}

impl<T: Choice> From<T> for Arg {
    fn from(choice: T) -> Self {
        Self::Int(choice.key())
    }
}

impl From<Value> for Arg {
    fn from(number: Value) -> Self {
        Self::Number(number)
    }
}

impl From<Pointer> for Arg {
    fn from(pointer: Pointer) -> Self {
        Self::Pointer(pointer)
    }
}

impl From<Object> for Arg {
    fn from(object: Object) -> Self {
        Self::Object(object)
    }
}

impl From<Created> for Arg {
    fn from(_: Created) -> Self {
        Self::Created
    }
}

impl From<Reports<usize>> for Arg {
    fn from(Reports(number): Reports<usize>) -> Self {
        Self::ReportsInt(number as i64)
    }
}

impl<T: Choice> From<Reports<T>> for Arg {
    fn from(Reports(choice): Reports<T>) -> Self {
        Self::ReportsInt(choice.key())
    }
}

impl From<Reports<Pointer>> for Arg {
    fn from(Reports(pointer): Reports<Pointer>) -> Self {
        Self::ReportsPointer(pointer)
    }
}
