//! Destroying a handle, which is the same in both libraries.

use super::Entry;
use super::context::{Context, Done};
use crate::device::api::handles::{DESTROY_BLAS, DESTROY_SPARSE};

pub const TABLE: &[Entry] = &[(&DESTROY_SPARSE, destroy), (&DESTROY_BLAS, destroy)];

fn destroy(context: &mut Context) -> Done {
    context.handle()?;
    context.destroy()
}
