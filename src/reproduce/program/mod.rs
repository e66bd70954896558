//! Writes a case as a C program against the vendor's own headers.
//!
//! The program is recorded from a dry run, which calls no library. So it holds what the case means to do and what the
//! results must be, whatever the library did, and writing it cannot crash.
//!
//! `recorder` observes the attempt and makes a `transcript` of each session. `source_file` then turns the transcripts
//! into C. Each session becomes one `block` of `main`, whose statements come from `arrays`, `calls` and `comparisons`.
//! `helpers` holds the C functions that those statements use.

mod arrays;
mod block;
mod calls;
mod comparisons;
mod far_arrays;
mod graphs;
mod helpers;
mod overwrite;
mod recorder;
mod source_file;
mod transcript;

pub use recorder::{Predecessors, ProgramRecorder};

/// The name of the program's file.
pub const SOURCE_FILE: &str = "repro.c";
/// The name of the file for arrays that are too large for the source. The program finds it through `__FILE__`.
pub const DATA_FILE: &str = "repro.c.data";
