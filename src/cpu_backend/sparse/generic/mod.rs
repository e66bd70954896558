//! Implements the operations of hipSPARSE's generic API. Each file is named for those that it holds.

mod dense_conversion;
mod spgemm_spgeam;
mod spmv_spmm_sddmm;
mod spsv_spsm;
mod vectors;

use crate::api::param::Param;
use crate::api::status::Status;
use crate::cpu_backend::Entry;
use crate::cpu_backend::context::{CallResult, Context};

/// Returns the implementation of every generic operation.
pub fn table() -> Vec<Entry> {
    [
        spgemm_spgeam::TABLE,
        dense_conversion::TABLE,
        spmv_spmm_sddmm::TABLE,
        spsv_spsm::TABLE,
        vectors::TABLE,
    ]
    .concat()
}

fn require_matching_sizes(sizes_agree: bool) -> CallResult {
    if sizes_agree { Ok(()) } else { Err(Status::InvalidSize) }
}

/// The descriptor of an operation that has several steps. It counts those that are done.
struct Steps(usize);

impl Steps {
    fn create(context: &mut Context) -> CallResult {
        context.create(Self(0))
    }

    /// Marks `step`, counted from 0, as done. A step may be repeated, but must not come before an earlier one.
    fn advance(context: &mut Context, descriptor: Param, step: usize) -> CallResult {
        let Self(done) = context.object(descriptor)?;
        if step > *done {
            return Err(Status::InvalidValue);
        }
        *done = step + 1;
        Ok(())
    }
}
