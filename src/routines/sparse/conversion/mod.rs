//! Conversions, sorts and pruning.

mod blocks;
mod columns;
mod dense;
pub mod hyb;
mod indices;
mod prune;
mod sort;

use crate::routines::Routine;

pub const GROUPS: [&[&Routine]; 7] = [
    indices::ROUTINES,
    sort::ROUTINES,
    columns::ROUTINES,
    blocks::ROUTINES,
    dense::ROUTINES,
    hyb::ROUTINES,
    prune::ROUTINES,
];
