//! Decides whether a case passed, and defines the types that record the decision.
//!
//! - [`rules`] reads the known bugs, limits and exclusions, and evaluates their conditions.
//! - [`expectations`] picks the rules and conventions that hold for the loaded libraries on one GPU.
//! - [`judge`] turns what the harness observed into a [`Verdict`]. It is pure, and no pass arises anywhere else.
//!
//! A [`Verdict`] is written to the journal as it is, so renaming one of its fields changes the journal's format.

pub mod expectations;
mod failure;
pub mod judge;
mod outcome;
pub mod rules;
mod timing;

pub use failure::{
    CallPosition, Cause, Failure, Leak, LeakedMemory, Mismatch, Phase, Recurrence, Tolerance, WrongContents,
};
pub use outcome::{Excuse, Finding, NoValues, Outcome, Sharing, Verdict};
pub use timing::{Speed, Timings};
