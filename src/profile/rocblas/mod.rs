//! rocBLAS.

mod bugs;
mod limits;

use super::version::Version;
use super::{Conventions, Implementation};

const ROCM_5_5: Version = Version::new(2, 47, 0);
const ROCM_6_0: Version = Version::new(4, 0, 0);
const ROCM_6_4: Version = Version::new(4, 4, 0);
const ROCM_7_2: Version = Version::new(5, 2, 0);

pub static ROCBLAS: Implementation = Implementation {
    name: "rocBLAS",
    conventions: Conventions::AMD,
    enums: &[],
    limits: &[limits::LIMITS],
    bugs: &[bugs::BUGS],
};
