//! Arguments bound to parameters by name, and one call made with them.

use super::function::{Function, Variant};
use super::param::Param;
use crate::data::options::{Base, Diagonal, Direction, Fill, Operation, Order, PointerMode, Side};
use crate::data::scalar::{DataType, Value, real};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arg {
    /// An integer, or the key of an enum's member.
    Int(i64),
    Number(Value),
    Pointer(u64),
    /// A pointer that stands for evenly spaced members, so that a batched call can be made as a loop.
    Batch {
        address: u64,
        first: u64,
        step: i64,
    },
}

impl Arg {
    pub const NULL: Self = Self::Pointer(0);

    pub fn to<T>(target: *const T) -> Self {
        Self::Pointer(target.expose_provenance() as u64)
    }

    /// For an out-parameter.
    pub fn to_mut<T>(target: *mut T) -> Self {
        Self::Pointer(target.expose_provenance() as u64)
    }

    /// As a register holds it. Floats are passed another way.
    pub fn word(self) -> u64 {
        match self {
            Self::Int(number) => number as u64,
            Self::Number(number) => number.re as u64,
            Self::Pointer(address) | Self::Batch { address, .. } => address,
        }
    }

    pub fn number(self) -> Value {
        match self {
            Self::Number(number) => number,
            other => real(other.word() as i64 as f64),
        }
    }
}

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

impl From<Value> for Arg {
    fn from(number: Value) -> Self {
        Self::Number(number)
    }
}

/// One of our enums whose discriminant is the key of a C enum's member.
pub trait Choice: Copy {
    fn key(self) -> i64;
    fn of_key(key: i64) -> Option<Self>;
}

impl<T: Choice> From<T> for Arg {
    fn from(choice: T) -> Self {
        Self::Int(choice.key())
    }
}

/// Lists the enums that may stand in the function table as arguments.
macro_rules! choices {
    ($($name:ty),*) => {$(
        impl $crate::device::call::Choice for $name {
            fn key(self) -> i64 {
                self as i64
            }

            fn of_key(key: i64) -> Option<Self> {
                Self::from_repr(key.try_into().ok()?)
            }
        }
    )*};
}
pub(crate) use choices;

choices!(Base, DataType, Diagonal, Direction, Fill, Operation, Order, PointerMode, Side);

#[derive(Clone, Default)]
pub struct Bindings(Vec<(u64, Arg)>);

impl Bindings {
    /// For all that a session binds.
    pub fn with_room() -> Self {
        Self(Vec::with_capacity(64))
    }

    pub fn set(&mut self, param: Param, arg: impl Into<Arg>) {
        match self.0.iter_mut().find(|(id, _)| *id == param.id) {
            Some((_, bound)) => *bound = arg.into(),
            None => self.0.push((param.id, arg.into())),
        }
    }

    #[inline]
    pub fn get(&self, param: Param) -> Option<Arg> {
        self.0.iter().find(|(id, _)| *id == param.id).map(|(_, arg)| *arg)
    }

    pub fn of(args: &[(Param, Arg)]) -> Self {
        Self(args.iter().map(|(param, arg)| (param.id, *arg)).collect())
    }
}

pub struct Call<'a> {
    pub function: &'static Function,
    pub variant: Variant,
    pub args: &'a Bindings,
}

impl Call<'_> {
    /// # Panics
    /// If the routine bound nothing to `param`, which is a bug in the routine.
    #[inline]
    pub fn arg(&self, param: Param) -> Arg {
        self.args.get(param).unwrap_or_else(|| panic!("nothing is bound to `{}` of {}", param.name, self.function.name))
    }

    pub fn int(&self, param: Param) -> i64 {
        self.arg(param).word() as i64
    }

    pub fn is(&self, param: Param, value: impl Into<Arg>) -> bool {
        self.args.get(param) == Some(value.into())
    }
}
