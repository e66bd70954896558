//! Preconditioners: incomplete factorisations and banded solvers.

mod banded;
mod factor;
mod factor_and_solve;

use crate::routines::Routine;

pub const GROUPS: [&[&Routine]; 3] = [factor::ROUTINES, factor_and_solve::ROUTINES, banded::ROUTINES];
