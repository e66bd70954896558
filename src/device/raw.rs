//! A call as a backend receives it, with addresses in place of buffers and objects.

use crate::api::function::{Function, Variant};
use crate::api::param::Param;
use crate::data::scalar::{Value, real};

/// One argument of a `RawCall`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RawArg {
    /// An integer, or the key of an enum's member.
    Int(i64),
    /// The number of an enum's member, in a library version that numbers it differently from the table.
    Renumbered(i64),
    Number(Value),
    Address(u64),
    /// The `address` of a batched operand. Its matrices start at `first`, and lie `step` bytes apart.
    Batch {
        address: u64,
        first: u64,
        step: i64,
    },
}

impl RawArg {
    /// Returns the argument as an integer register holds it.
    pub fn word(self) -> u64 {
        match self {
            Self::Int(number) | Self::Renumbered(number) => number as u64,
            Self::Number(number) => number.re as u64,
            Self::Address(address) | Self::Batch { address, .. } => address,
        }
    }

    /// Returns the argument as a float.
    pub fn number(self) -> Value {
        match self {
            Self::Number(number) => number,
            other => real(other.word() as i64 as f64),
        }
    }
}

/// One variant of a function, with arguments that are ready for C.
pub struct RawCall<'a> {
    pub function: &'static Function,
    pub variant: Variant,
    /// The argument for each of the function's parameters, even those that this variant lacks.
    pub args: &'a [RawArg],
}

impl RawCall<'_> {
    /// Returns the argument for `param`.
    ///
    /// # Panics
    /// Panics if the function has no such parameter.
    #[inline]
    pub fn arg(&self, param: Param) -> RawArg {
        let Some(position) = self.function.position(param) else {
            panic!("{} has no `{}`", self.function.name, param.name)
        };
        self.args[position]
    }

    /// Returns the argument for `param` as an integer.
    pub fn int(&self, param: Param) -> i64 {
        self.arg(param).word() as i64
    }
}
