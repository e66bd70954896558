//! Preconditioners: incomplete factorisations and banded solvers.

mod banded;
mod factor;

use crate::routines::Routine;

pub const GROUPS: [&[&Routine]; 2] = [factor::ROUTINES, banded::ROUTINES];
