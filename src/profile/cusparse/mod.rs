//! cuSPARSE.

mod bugs;
mod generic_limits;
mod typed_limits;

use super::{Conventions, Implementation};

/// The source of a limit for which NVIDIA's manual has no word either way.
const OBSERVED: &str = "observed with 12.6.3 on an H100; no promise of it was found";
const MANUAL: &str = "cuSPARSE's manual, or the diagnostic that the library prints";

pub static CUSPARSE: Implementation = Implementation {
    name: "cuSPARSE",
    conventions: Conventions::CUSPARSE,
    enums: &[],
    limits: &[typed_limits::REFUSED, typed_limits::UNCHECKED, typed_limits::EMPTY, generic_limits::LIMITS],
    bugs: &[bugs::BUGS],
};
