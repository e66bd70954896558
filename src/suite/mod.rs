//! The suite reader, which turns YAML suites into a stream of records, one for each case.
//!
//! It reads hipSPARSE's and rocBLAS's own suites, and must give the same cases in the same order as their Python
//! generators do. `docs/suites.md` describes the format.
//!
//! # From bytes to records
//!
//! 1. [`source`] decodes a file, and replaces each `include:` line with the text of the file that it names. It
//!    remembers the origin of every line, for error messages. [`embedded`] supplies the built-in files.
//! 2. [`yaml`] parses that text one document at a time, with PyYAML's rules for scalars, merges and duplicate keys.
//! 3. `document` compiles a document's sections. `datatypes` turns `Datatypes` and `Arguments` into a [`schema`],
//!    which lists the record's columns. `item` converts each value of each test once, before any expansion.
//! 4. [`expand`] walks the Cartesian product of each test's bundles, lists and ranges, depth first.
//! 5. `finish` derives the leading dimensions and [`strides`] that a case omits, and applies the `known_bugs`.
//! 6. The expander drops duplicates, and passes each other case to an [`expand::Consumer`].
//!
//! A [`record::Record`] holds one 64-bit *word* for each column: an integer, the bits of a float, or the number of an
//! interned string. Code reads it by [`field::Field`]. [`name`] builds a case's name from it, [`filter`] matches such
//! names, and [`portable`] writes it back as a suite. [`values`] converts values that come from flags and logs.
//!
//! # Invariants
//!
//! - The reader knows no routine. The consumer supplies each function's layout rules in an [`expand::Route`], and
//!   [`library`] holds what differs between the two libraries.
//! - Where upstream silently ignores or changes something, the reader does the same, and records a warning.
//! - Bad input never causes a panic. It gives a [`SuiteError`] with the file, the line and the chain of includes.
//!
//! # Streaming and limits
//!
//! rocBLAS's suites have about two million cases, so no list of them is built here. The reader holds one suite's text,
//! one document's tree, the current case, and a 128-bit hash of each earlier case. A consumer that keeps a case packs
//! it with [`record::Catalog::pack`], which stores only the columns that differ from their defaults.
//!
//! A small file can expand enormously, so each stage has a limit:
//!
//! | Stage | Limit |
//! |---|---|
//! | Includes | 32 levels, 10,000 files and 64 MiB of text |
//! | One document | 64 levels of nesting, 5 million nodes with aliases expanded, and 5 million values from ranges |
//! | A record | 255 fields |
//! | All suites together | 20 million cases, counted before a test is expanded |

mod datatypes;
mod document;
pub mod embedded;
mod error;
pub mod expand;
pub mod field;
pub mod filter;
mod finish;
mod item;
mod known_bugs;
pub mod library;
pub mod name;
pub mod portable;
pub mod record;
pub mod schema;
pub mod source;
mod spelling;
pub mod strides;
pub mod values;
pub mod yaml;

pub use error::{SuiteError, suggestion};
