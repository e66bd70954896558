//! Turns a failure into a bug report: `shrink` finds the smallest failing case, and `program` writes a case as C.

pub mod program;
pub mod shrink;
