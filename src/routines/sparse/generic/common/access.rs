//! Mutable and constant descriptors.

use crate::api::call::{Call, Pointer};
use crate::data::scalar::DataType;
use crate::harness::{CaseResult, Session};

/// The kind of a descriptor. A constant one cannot be changed, and has its own create and get functions.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Mutable,
    Constant,
}

impl Access {
    /// Returns the one of two functions that belongs to this kind of descriptor.
    pub fn choose<T>(self, mutable: fn(T) -> Call, constant: fn(T) -> Call) -> fn(T) -> Call {
        match self {
            Self::Mutable => mutable,
            Self::Constant => constant,
        }
    }

    /// Checks that a descriptor reports `values`. A mutable one is then given another array, and must report that.
    /// Returns the array that the descriptor ends up with.
    pub fn check_values<S: Into<Call>>(
        self,
        session: &mut Session,
        ty: DataType,
        values: Pointer,
        getter: impl Fn(Pointer) -> Call,
        setter: impl Fn(Pointer) -> S,
    ) -> CaseResult<Pointer> {
        session.call(getter(values))?;
        if self == Self::Constant {
            return Ok(values);
        }
        // A descriptor never dereferences its pointers, so the size of this array does not matter.
        let others = session.output("values", ty, 1)?;
        session.call(setter(others))?;
        session.call(getter(others))?;
        Ok(others)
    }
}
