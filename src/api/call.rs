//! A call as a value: an entry of the function table, and all of its arguments.
//!
//! Safe code cannot put an address into a call. A `Pointer` names a buffer of the `Scope` that makes the call, which
//! checks its bounds, and an `Object` is something that a library returned. The constructors that take a bare address
//! are `unsafe`, and only `device` uses them.

use super::function::Function;
use super::param::{Choice, Kind};
use crate::data::scalar::Value;

/// A function with its arguments. It is built from the function's struct in the table.
#[derive(Clone)]
pub struct Call {
    function: &'static Function,
    /// The argument for each of the function's parameters.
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

    /// Returns the kind and the argument of the parameter `name`, which is the table's name for it or the header's.
    pub fn named(&self, name: &str) -> Option<(Kind, Arg)> {
        let Function {
            params, header_names, ..
        } = self.function;
        let in_table = params.iter().position(|param| param.name == name);
        let position = in_table.or_else(|| header_names.iter().position(|&header_name| header_name == name))?;
        Some((params[position].kind, self.args[position]))
    }

    /// Returns a copy of this call with one argument replaced.
    pub fn with(&self, position: usize, arg: Arg) -> Self {
        let mut changed = self.clone();
        changed.args[position] = arg;
        changed
    }
}

/// One argument of a call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arg {
    /// An integer, or the key of an enum's member.
    Int(i64),
    /// A real or complex float that is passed by value.
    Number(Value),
    Pointer(Pointer),
    Object(Object),
    /// The out-parameter that receives a new object.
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

/// The index of a buffer in its scope.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BufferId(usize);

impl BufferId {
    pub fn new(number: usize) -> Self {
        Self(number)
    }

    /// Returns the index. Buffers are numbered from 0, in the order in which they were added.
    pub fn number(self) -> usize {
        self.0
    }
}

/// A pointer argument. It becomes an address only when the call is made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pointer(Target);

/// The memory that a `Pointer` refers to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Null,
    /// The target of `Pointer::PLACEHOLDER`.
    Placeholder,
    /// An array with no elements, which is passed as null, as `hipMalloc(0)` gives.
    Empty(BufferId),
    /// The byte at `offset` in a buffer.
    Buffer {
        id: BufferId,
        offset: usize,
    },
    /// The evenly spaced matrices or vectors of a batch. `first` and `step` are in bytes, and allow a batched call to
    /// be made as a loop.
    Batch {
        id: BufferId,
        first: usize,
        step: i64,
        pointers: Option<BufferId>,
    },
    /// A bare address, which only the calls of `Runtime` take.
    Address(u64),
}

impl Pointer {
    pub const NULL: Self = Self(Target::Null);
    /// A non-null pointer that must not be dereferenced. Applications pass one when they only query sizes.
    pub const PLACEHOLDER: Self = Self(Target::Placeholder);

    /// Returns a pointer to the start of a buffer.
    pub fn to_buffer(id: BufferId) -> Self {
        Self(Target::Buffer { id, offset: 0 })
    }

    /// Returns a pointer to a buffer that has no elements, which is passed as null.
    pub fn to_empty(id: BufferId) -> Self {
        Self(Target::Empty(id))
    }

    /// Returns a pointer to a batch whose matrices start here and lie `step` bytes apart.
    /// If `pointers` is given, the library receives that array of their addresses.
    pub fn to_batch(self, step: i64, pointers: Option<Self>) -> Self {
        let pointers = match pointers {
            None => None,
            Some(Self(Target::Buffer { id, .. })) => Some(id),
            Some(_) => return self,
        };
        match self.0 {
            Target::Buffer { id, offset } => Self(Target::Batch {
                id,
                first: offset,
                step,
                pointers,
            }),
            // Matrices with no elements are null, but the array of their pointers is not.
            Target::Empty(id) if pointers.is_some() => Self(Target::Batch {
                id,
                first: 0,
                step: 0,
                pointers,
            }),
            _ => self,
        }
    }

    pub fn target(self) -> Target {
        self.0
    }

    pub fn is_null(self) -> bool {
        matches!(self.0, Target::Null | Target::Empty(_))
    }

    /// Returns the buffer that this points into, if any.
    pub fn buffer(self) -> Option<BufferId> {
        match self.0 {
            Target::Empty(id) | Target::Buffer { id, .. } | Target::Batch { id, .. } => Some(id),
            Target::Null | Target::Placeholder | Target::Address(_) => None,
        }
    }

    /// Returns a pointer that is `bytes` further into the same buffer.
    pub fn plus(self, bytes: usize) -> Self {
        match self.0 {
            Target::Buffer { id, offset } => Self(Target::Buffer {
                id,
                offset: offset + bytes,
            }),
            _ => self,
        }
    }

    /// Wraps a bare address, for a call that `Runtime` makes.
    ///
    /// # Safety
    /// Every call that is given the result must be entitled to access `address` in the way that it does.
    pub unsafe fn at(address: u64) -> Self {
        Self(Target::Address(address))
    }

    /// Wraps a pointer to host memory that a call reads.
    ///
    /// # Safety
    /// `target` must be valid for all that such a call reads, for as long as it reads.
    pub unsafe fn to<T>(target: *const T) -> Self {
        Self(Target::Address(target.expose_provenance() as u64))
    }

    /// Wraps a pointer to host memory that a call writes.
    ///
    /// # Safety
    /// `target` must be valid for all that such a call writes, and otherwise unused for as long as it writes.
    pub unsafe fn to_mut<T>(target: *mut T) -> Self {
        Self(Target::Address(target.expose_provenance() as u64))
    }
}

/// An opaque object of a library or the runtime, such as a handle, a descriptor or a stream.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Object(u64);

impl Object {
    pub const NULL: Self = Self(0);
    /// The shared handle of a dry run, which makes no calls. A scope never passes it to a library.
    pub const STAND_IN: Self = Self(u64::MAX);

    /// Returns a distinct object for a call that was not really made. `number` starts at 1.
    pub fn stand_in(number: usize) -> Self {
        Self(Self::STAND_IN.0 - number as u64)
    }

    /// Wraps the value of an opaque C pointer.
    ///
    /// # Safety
    /// `raw` must be 0, or what a library or the runtime returned when it created an object.
    pub unsafe fn from_raw(raw: u64) -> Self {
        Self(raw)
    }

    /// Returns the value that is passed to C.
    pub fn raw(self) -> u64 {
        self.0
    }
}

/// The out-parameter through which a function returns the object that it makes.
#[derive(Clone, Copy)]
pub struct Created;

/// A getter's out-parameter, with the value that it must receive.
#[derive(Clone, Copy)]
pub struct Reports<T>(pub T);

/// AMD's number for an algorithm. It is not an enum, so that an algorithm newer than the table can be passed.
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
