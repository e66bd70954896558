//! Decides whether values are right, and describes those that are not.
//!
//! `Checks` works out what to compare, and hands each comparison to the attempt's [`Comparator`]. Nearly all
//! of them pass at once. For the rest, `wrong_values` looks for known bugs that explain the wrong elements, and
//! `mismatch` describes what is left.

mod mismatch;
mod reference_comparator;
mod wrong_values;

pub use mismatch::tolerance_remark;
pub(super) use reference_comparator::ReferenceComparator;

use super::case_error::{CaseError, CaseResult};
use super::output::{Output, OutputDetails, Part};
use crate::data::dense::Dense;
use crate::data::scalar::Value;
use crate::reference::compare::{Expected, Residual};
use crate::reference::deviation::Deviation;
use crate::reference::subnormal::Alternatives;
use crate::reference::upstream::Rule;

/// Judges what the library produced. `ReferenceComparator` holds it to the reference, and `DryRun` accepts anything.
pub(super) trait Comparator: Sync {
    /// Returns whether a quick test of an output may stand in for its full reference.
    fn allows_shortcuts(&self) -> bool;

    /// Returns the values to expect where each element has two right values. `got` is what the library left.
    fn choose(&self, alternatives: Alternatives, got: &Dense) -> Expected;

    /// Compares values with their reference, and adds the errors to `accuracy`.
    fn compare(&self, comparison: &Comparison, accuracy: &mut Accuracy) -> CaseResult;

    /// Ends the case with `error`, which follows from something that the library did.
    fn reject(&self, error: CaseError) -> CaseResult;

    /// Fails the case for a write to the gaps of `output`, unless a known bug explains it.
    fn reject_written_gaps(&self, output: &Output, message: String) -> CaseResult;

    /// Fails the case because `output` shows `deviation`, unless that is the symptom of a known bug.
    fn reject_deviation(&self, output: &Output, deviation: Deviation, message: String) -> CaseResult;
}

/// The thing that an output is compared with.
#[derive(Clone, Copy)]
pub(super) enum Against<'a> {
    Values(&'a Expected),
    Residual(&'a Residual),
}

/// One set of values to judge.
pub(super) struct Comparison<'a> {
    pub part: Part<'a>,
    pub got: &'a [Value],
    pub against: Against<'a>,
    /// Computes the reference for `got` itself, which upstream's rules use even where we use a residual.
    pub direct_reference: &'a dyn Fn() -> Expected,
    pub upstream: Rule,
    pub details: OutputDetails<'a>,
}

impl Comparison<'_> {
    /// Returns the values that our own bounds apply to, and what they should be.
    pub fn bounded_values(&self) -> (&[Value], &Expected) {
        match self.against {
            Against::Values(expected) => (self.got, expected),
            Against::Residual(residual) => (&residual.rebuilt, &residual.expected),
        }
    }
}

/// The errors of a case's outputs so far, against their references.
#[derive(Default)]
pub(super) struct Accuracy {
    /// The largest ratio of an error to its bound.
    pub error_ratio: f64,
    /// True if some value could be judged neither right nor wrong. The checks go on, since a later one may still fail.
    pub is_out_of_range: bool,
}

impl Accuracy {
    pub fn add(&mut self, error_ratio: f64) {
        self.error_ratio = self.error_ratio.max(error_ratio);
    }
}
