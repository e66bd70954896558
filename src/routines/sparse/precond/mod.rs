//! Preconditioners: incomplete factorisations and banded solvers.

mod banded;
mod banded_calls;
mod factor;
mod factor_and_solve;
mod factor_calls;

use crate::routines::Routine;

pub const GROUPS: [&[&Routine]; 3] = [factor::ROUTINES, factor_and_solve::ROUTINES, banded::ROUTINES];
