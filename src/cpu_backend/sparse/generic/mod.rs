//! The generic API's operations.

mod combine;
mod convert;
mod multiply;
mod solve;
mod vectors;

use crate::api::param::Param;
use crate::api::status::Status;
use crate::cpu_backend::Entry;
use crate::cpu_backend::context::{Context, Done};

pub fn table() -> Vec<Entry> {
    [
        &super::descriptors::table(),
        combine::TABLE,
        convert::TABLE,
        multiply::TABLE,
        solve::TABLE,
        vectors::TABLE,
    ]
    .concat()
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
