//! The comparisons that a routine makes between its outputs and its reference.
//!
//! This file compares whole arrays and lists of values. `operands` compares dense vectors and matrices, with their
//! batches and gaps, and `formulas` does that tile by tile.
//! Each comparison counts its values, tells the observers what is expected, and leaves the judgement
//! to the attempt's `Comparator`.

mod formulas;
mod operands;

use super::attempt::Attempt;
use super::case_error::{CaseError, CaseResult};
use super::comparison::{Accuracy, Against, Comparison};
use super::output::{Output, OutputDetails, Part, Positions};
use super::progress::{Progress, Stage};
use crate::data::array::Array;
use crate::data::dense::Dense;
use crate::data::random::DataKind;
use crate::data::scalar::{DataType, Value, real};
use crate::reference::compare::{Expected, Residual};
use crate::reference::deviation::Deviation;
use crate::reference::upstream::Rule;
use crate::verdict::{Cause, Tolerance};

/// Compares a case's outputs with its reference, and counts what was compared. A case that checks nothing fails.
pub struct Checks<'a> {
    /// The rule by which upstream judges this routine's values.
    pub upstream: Rule,
    /// The number of values that have been checked, or `None` before the first check.
    pub(super) values_checked: Option<u64>,
    pub(super) accuracy: Accuracy,
    tolerance: Tolerance,
    kind: DataKind,
    attempt: &'a Attempt<'a>,
    progress: &'a Progress<'a>,
}

impl<'a> Checks<'a> {
    pub(super) fn new(
        attempt: &'a Attempt<'a>,
        progress: &'a Progress<'a>,
        upstream: Rule,
        tolerance: Tolerance,
        kind: DataKind,
    ) -> Self {
        Self {
            upstream,
            values_checked: None,
            accuracy: Accuracy::default(),
            tolerance,
            kind,
            attempt,
            progress,
        }
    }

    /// Computes a reference that is needed before the library is called, and counts that as reference time. Time after
    /// the call is already counted so.
    pub fn reference<R>(&self, compute: impl FnOnce() -> R) -> R {
        self.progress.during(Stage::Reference, compute)
    }

    /// Passes a case that is only about a status or a pivot, which the session has already checked.
    pub fn nothing_to_compare(&mut self) -> CaseResult {
        self.count_checked(0);
        Ok(())
    }

    /// Counts values that the routine checked by itself, such as through `require`.
    pub fn count_checked(&mut self, values: usize) {
        *self.values_checked.get_or_insert(0) += values as u64;
    }

    /// Counts multiply-adds for `--bench`. Each is two real operations, or eight if `ty` is complex.
    pub fn count_products(&mut self, ty: DataType, products: u64) {
        if let Some(speed) = self.progress.speed.borrow_mut().as_mut() {
            speed.operations += products as f64 * if ty.is_complex() { 8.0 } else { 2.0 };
        }
    }

    /// Returns whether some value was neither right nor wrong, so that no property of the result can be required.
    pub fn is_out_of_range(&self) -> bool {
        self.accuracy.is_out_of_range
    }

    /// Returns whether the case's data are small integers, on which most results are exact.
    pub fn has_integer_data(&self) -> bool {
        self.kind == DataKind::Integers
    }

    /// Returns whether the quick test `is_right` shows that the full reference can be skipped. The test is not run if
    /// the attempt needs that reference anyway.
    pub fn try_shortcut(&self, is_right: impl FnOnce() -> bool) -> bool {
        self.attempt.comparator.allows_shortcuts() && is_right()
    }

    /// Calls `check` for each session's result in `runs`, but not again for one that `is_same` as the last.
    ///
    /// The sessions of a case mostly agree to the bit, and then one comparison holds for them all.
    pub fn check_each_distinct<R>(
        &mut self,
        runs: impl IntoIterator<Item = R>,
        is_same: impl Fn(&R, &R) -> bool,
        mut check: impl FnMut(&mut Self, &R) -> CaseResult,
    ) -> CaseResult {
        self.count_checked(0);
        let mut last: Option<(R, u64)> = None;
        for run in runs {
            // A symptom may hold in only one pointer mode, so wrong values are judged in each.
            if let Some((last, values)) = &last
                && self.try_shortcut(|| !self.attempt.bugs.has_findings() && is_same(last, &run))
            {
                self.count_checked(*values as usize);
                continue;
            }
            let before = self.values_checked.unwrap_or(0);
            check(self, &run)?;
            last = Some((run, self.values_checked.unwrap_or(0) - before));
        }
        Ok(())
    }

    /// Calls `check` for each of `outputs`, like [`Self::check_each_distinct`].
    ///
    /// This compares whole outputs, so a loop over a batch belongs inside `check`.
    pub fn check_each_output<'o>(
        &mut self,
        outputs: impl IntoIterator<Item = &'o Output>,
        mut check: impl FnMut(&mut Self, &'o Output) -> CaseResult,
    ) -> CaseResult {
        self.check_each_distinct(
            outputs,
            |a, b| a.array == b.array,
            |checks, output| check(checks, output),
        )
    }

    /// Checks a property of a result that has no single right value. `otherwise` returns the failure's message.
    pub fn require(&mut self, holds: bool, otherwise: impl FnOnce() -> String) -> CaseResult {
        if holds {
            return Ok(());
        }
        self.attempt
            .comparator
            .reject(CaseError::library(Cause::Mismatch, otherwise()))
    }

    /// Fails the case because a property of `output` shows `deviation`, unless that is the symptom of a known bug.
    pub fn fail_by_deviation(&mut self, output: &Output, deviation: Deviation, message: String) -> CaseResult {
        self.attempt.comparator.reject_deviation(output, deviation, message)
    }

    /// Compares the whole of `output` with `expected`.
    pub fn compare(&mut self, output: &Output, expected: &Expected) -> CaseResult {
        self.compare_with(output, expected, OutputDetails::default())
    }

    /// Compares like `compare`, with the details that the symptoms of known bugs need.
    pub fn compare_with(&mut self, output: &Output, expected: &Expected, details: OutputDetails) -> CaseResult {
        let values = &expected.values.values;
        if expected.bounds.is_empty() && self.try_shortcut(|| holds_exactly(&output.array, values.iter().copied())) {
            self.count_checked(values.len());
            return Ok(());
        }
        let before = output
            .initial
            .as_ref()
            .map(|initial| || Dense::column(initial.values()));
        let details = OutputDetails {
            positions: Some(&|| Positions::of(0..values.len())),
            before: before.as_ref().map(|before| before as _),
            ..details
        };
        self.compare_values_with(output, &output.array.values(), expected, details)
    }

    /// Checks that `output` equals `expected`. Use it for data that the library only moves or counts.
    pub fn compare_array(&mut self, output: &Output, expected: &Array) -> CaseResult {
        self.compare_array_with(output, expected, OutputDetails::default())
    }

    /// Compares like `compare_array`, with the details that the symptoms of known bugs need.
    pub fn compare_array_with(&mut self, output: &Output, expected: &Array, details: OutputDetails) -> CaseResult {
        if self.try_shortcut(|| output.array == *expected) {
            self.count_checked(expected.len());
            return Ok(());
        }
        self.compare_with(output, &Expected::exactly(Dense::column(expected.values())), details)
    }

    /// Checks that `output` holds exactly `values`.
    pub fn compare_exactly(&mut self, output: &Output, values: &[Value]) -> CaseResult {
        self.compare(output, &Expected::exactly(Dense::column(values.to_vec())))
    }

    /// Checks that `output` holds the zero-based `indices`, each plus `base`.
    pub fn compare_indices(&mut self, output: &Output, indices: &[usize], base: usize) -> CaseResult {
        let values = indices.iter().map(|index| real((index + base) as f64));
        if self.try_shortcut(|| holds_exactly(&output.array, values)) {
            self.count_checked(indices.len());
            return Ok(());
        }
        self.compare(output, &Expected::indices(indices, base))
    }

    /// Compares the values `got`, which the routine took from `part`, with `expected`.
    pub fn compare_values<'o>(&mut self, part: impl Into<Part<'o>>, got: &[Value], expected: &Expected) -> CaseResult {
        self.compare_values_with(part, got, expected, OutputDetails::default())
    }

    /// Compares like `compare_values`, with details such as where the values lie in their output.
    pub fn compare_values_with<'o>(
        &mut self,
        part: impl Into<Part<'o>>,
        got: &[Value],
        expected: &Expected,
        details: OutputDetails,
    ) -> CaseResult {
        let part = part.into();
        self.notify_expected(part.output, &|| Some((details.positions?(), expected.clone())));
        self.submit(&Comparison {
            part,
            got,
            against: Against::Values(expected),
            direct_reference: &|| expected.clone(),
            upstream: self.upstream,
            details,
        })
    }

    /// Compares the elements of `output` at `indices` with `expected`. All others must be as they were in `before`, bit
    /// for bit.
    pub fn compare_at(
        &mut self,
        output: &Output,
        before: &Array,
        indices: &[usize],
        expected: &Expected,
    ) -> CaseResult {
        // The comparison below replaces this expectation for the elements at `indices`.
        self.notify_unchanged(output, before, |_| true);
        if let Some(index) = first_change_outside(indices, before, &output.array) {
            let Output { name, mode, .. } = output;
            let message =
                format!("element {index} of `{name}` was written in {mode} pointer mode, but is not selected");
            self.attempt.comparator.reject_written_gaps(output, message)?;
        }
        let selected = |array: &Array| Dense::column(indices.iter().map(|&index| array.get(index)).collect());
        let details = OutputDetails {
            positions: Some(&|| Positions::of(indices.iter().copied())),
            before: Some(&|| selected(before)),
            ..OutputDetails::default()
        };
        self.compare_values_with(output, &selected(&output.array).values, expected, details)
    }

    /// Checks a solution or a factor `got` by its residual. Upstream's rules compare it with `reference` instead.
    pub fn compare_residual<'o>(
        &mut self,
        part: impl Into<Part<'o>>,
        got: &[Value],
        residual: &Residual,
        reference: impl Fn() -> Dense,
        details: OutputDetails,
    ) -> CaseResult {
        let part = part.into();
        self.notify_expected(part.output, &|| {
            let positions = details.positions?;
            let expected = match details.solution {
                Some(solution) => solution(),
                None => details.factors?()?,
            };
            Some((positions(), expected))
        });
        self.submit(&Comparison {
            part,
            got,
            against: Against::Residual(residual),
            direct_reference: &|| Expected {
                longest_sum: residual.expected.longest_sum,
                ..Expected::exactly(reference())
            },
            upstream: self.upstream,
            details,
        })
    }

    /// Counts the values of a comparison, and hands it to the comparator.
    fn submit(&mut self, comparison: &Comparison) -> CaseResult {
        let output = comparison.part.output;
        let (values, expected) = comparison.bounded_values();
        let expected_len = expected.values.values.len();
        self.require(values.len() == expected_len, || {
            format!(
                "`{}` has {} elements, expected {expected_len}",
                output.name,
                values.len()
            )
        })?;
        self.count_checked(comparison.got.len());
        self.count_products(output.array.ty, expected.products);
        self.attempt.comparator.compare(comparison, &mut self.accuracy)
    }

    fn notify_expected(&self, output: &Output, expected: &dyn Fn() -> Option<(Positions, Expected)>) {
        for observer in self.attempt.observers {
            observer.output_expected(output, expected);
        }
    }

    /// Tells the observers that the elements that `is_unchanged` accepts must stay as they are in `before`.
    fn notify_unchanged(&self, output: &Output, before: &Array, is_unchanged: impl Fn(usize) -> bool) {
        self.notify_expected(output, &|| {
            let indices = || (0..before.len()).filter(|&index| is_unchanged(index));
            let values = indices().map(|index| before.get(index)).collect();
            Some((Positions::of(indices()), Expected::exactly(Dense::column(values))))
        });
    }
}

/// Returns whether `array` holds exactly `values`, as a conversion's large arrays nearly always do. It copies nothing.
fn holds_exactly(array: &Array, mut values: impl ExactSizeIterator<Item = Value>) -> bool {
    if values.len() != array.len() {
        return false;
    }
    array.ty.specialise(
        #[inline(always)]
        |ty| {
            for element in array.bytes.chunks_exact(ty.size()) {
                if Some(ty.decode(element)) != values.next() {
                    return false;
                }
            }
            true
        },
    )
}

/// Returns the first index, other than `indices`, at which `after` differs from `before`.
fn first_change_outside(indices: &[usize], before: &Array, after: &Array) -> Option<usize> {
    let size = after.ty.size();
    let mut restored = after.clone();
    for index in indices {
        let bytes = index * size..(index + 1) * size;
        restored.bytes[bytes.clone()].copy_from_slice(&before.bytes[bytes]);
    }
    if restored == *before {
        return None;
    }
    (0..restored.len()).find(|&index| restored.element(index) != before.element(index))
}
