//! The generic API's operations.

mod combine;
mod convert;
mod multiply;
mod solve;
mod vectors;

use crate::device::param::Param;
use crate::device::status::Status;
use crate::host::Entry;
use crate::host::context::{Context, Done};

pub fn table() -> Vec<Entry> {
    [&super::descriptors::table(), combine::TABLE, convert::TABLE, multiply::TABLE, solve::TABLE, vectors::TABLE]
        .concat()
}

/// What each of its files needs.
mod prelude {
    pub use num_complex::{Complex32, Complex64};

    pub(super) use super::super::{report_workspace, use_workspace};
    pub(super) use super::{Progress, conform};
    pub use crate::data::options::Operation;
    pub use crate::device::api::sparse::descriptors::*;
    pub use crate::device::api::sparse::generic::*;
    pub use crate::device::api::sparse::{ALPHA, BETA, OP_A, OP_B};
    pub use crate::device::param::Param;
    pub use crate::device::status::Status;
    pub use crate::host::context::{Context, Done};
    pub use crate::host::element::Element;
    pub use crate::host::sparse::descriptors::{Described, DnMat, SpMat};
    pub use crate::host::sparse::matrix::Rows;
    pub(super) use crate::host::{Entry, typed};
}

fn conform(sizes_agree: bool) -> Done {
    if sizes_agree { Ok(()) } else { Err(Status::InvalidSize) }
}

/// The descriptor of an operation that has several steps: how many of them are done.
struct Progress(usize);

impl Progress {
    fn create(context: &mut Context) -> Done {
        context.create(Self(0))
    }

    /// Takes `step`, counted from 0. It may be repeated, but not come before its turn.
    fn take(context: &mut Context, descriptor: Param, step: usize) -> Done {
        let Self(done) = context.object(descriptor)?;
        if step > *done {
            return Err(Status::InvalidValue);
        }
        *done = step + 1;
        Ok(())
    }
}
