//! Reordering routines. The only one is `csrcolor`.

mod csrcolor;

use crate::routines::Routine;

pub const ROUTINES: &[&Routine] = &[&csrcolor::CSRCOLOR];
