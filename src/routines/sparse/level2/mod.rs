//! Level 2: a sparse matrix and dense vectors.

mod bsrsv2;

use crate::routines::Routine;

pub const ROUTINES: &[&Routine] = &[&bsrsv2::ROUTINE];
