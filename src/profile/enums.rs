//! Members of a C enum that some versions lack, or number differently from the function table.

use super::version::Versions;
use crate::device::param::Choices;

pub struct EnumChange {
    pub versions: Versions,
    pub choices: &'static Choices,
    pub members: Members,
}

pub enum Members {
    /// Keys that must never be passed: hipSPARSE throws through its C API for a value that it does not know.
    Absent(&'static [i64]),
    /// Each key with its number in these versions.
    Numbered(&'static [(i64, i64)]),
}

impl EnumChange {
    pub(super) fn is_of(&self, choices: &Choices) -> bool {
        self.choices.amd.c_type == choices.amd.c_type
    }
}
