//! Preconditioners: incomplete factorisations and banded solvers.

mod csric02;

use crate::routines::Routine;

pub const ROUTINES: &[&Routine] = &[&csric02::ROUTINE];
