//! The descriptors of the generic API: each must give back what it was told, first and last.

mod dense;
mod sparse_matrix;
mod sparse_vector;

pub use dense::{CONST_DNMAT, CONST_DNVEC, DNMAT, DNVEC};
pub use sparse_matrix::{CONST_SPMAT, SPMAT, matrix_getter};
pub use sparse_vector::{CONST_SPVEC, SPVEC};

use crate::api::call::{Call, Pointer};
use crate::data::scalar::DataType;
use crate::harness::{CaseResult, Session};

/// Whether a descriptor may be changed. A constant one has a creator and getters of its own.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Mutable,
    Constant,
}

impl Access {
    pub fn choose<T>(self, mutable: fn(T) -> Call, constant: fn(T) -> Call) -> fn(T) -> Call {
        match self {
            Self::Mutable => mutable,
            Self::Constant => constant,
        }
    }

    /// Checks that a descriptor reports `values`, and that a mutable one takes others and then reports those. Gives
    /// the values that it is left with.
    fn check_values<S: Into<Call>>(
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
        // A descriptor never follows its pointers, so the size of this array does not matter.
        let others = session.output("values", ty, 1)?;
        session.call(setter(others))?;
        session.call(getter(others))?;
        Ok(others)
    }
}
