//! Tests of the library's auxiliary functions. `handle` covers the life cycle of a handle.

mod handle;

use crate::routines::Routine;

pub const ROUTINES: &[&Routine] = &[&handle::HANDLE];
