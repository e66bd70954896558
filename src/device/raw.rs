//! A call as a backend gets it, with addresses in place of buffers and objects.

use crate::api::function::{Function, Variant};
use crate::api::param::Param;
use crate::data::scalar::{Value, real};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RawArg {
    /// An integer, or the key of an enum's member.
    Int(i64),
    /// The number of an enum's member in a version that differs from the table.
    Renumbered(i64),
    Number(Value),
    Address(u64),
    /// An address that stands for evenly spaced members.
    Batch {
        address: u64,
        first: u64,
        step: i64,
    },
}

impl RawArg {
    /// As a register holds it. Floats are passed another way.
    pub fn word(self) -> u64 {
        match self {
            Self::Int(number) | Self::Renumbered(number) => number as u64,
            Self::Number(number) => number.re as u64,
            Self::Address(address) | Self::Batch { address, .. } => address,
        }
    }

    pub fn number(self) -> Value {
        match self {
            Self::Number(number) => number,
            other => real(other.word() as i64 as f64),
        }
    }
}

pub struct RawCall<'a> {
    pub function: &'static Function,
    pub variant: Variant,
    /// One for each of the function's parameters, even those that this variant lacks.
    pub args: &'a [RawArg],
}

impl RawCall<'_> {
    /// # Panics
    /// If the function has no such parameter.
    #[inline]
    pub fn arg(&self, param: Param) -> RawArg {
        let position = self.function.position(param);
        self.args[position.unwrap_or_else(|| panic!("{} has no `{}`", self.function.name, param.name))]
    }

    pub fn int(&self, param: Param) -> i64 {
        self.arg(param).word() as i64
    }
}
