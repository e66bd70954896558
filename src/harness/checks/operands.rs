//! Compares dense operands: each matrix of a batch with its reference, and the gaps with what they held before.

use super::Checks;
use crate::data::array::Array;
use crate::harness::case_error::CaseResult;
use crate::harness::operand::Operand;
use crate::harness::output::{Output, OutputDetails};
use crate::os::parallel::parallel_max;
use crate::reference::compare::Expected;
use crate::reference::deviation::Deviations;
use crate::reference::subnormal::Alternatives;
use crate::verdict::Tolerance;

/// The minimum number of matrices for each thread. Each thread decodes one at a time, and a case has reserved memory
/// for decoding one in this many.
const MIN_MATRICES_PER_THREAD: usize = 4;

impl Checks<'_> {
    /// Compares each matrix of `operand`, in every output, with `expected(batch_index)`. The gaps must be unchanged.
    pub fn compare_operand(
        &mut self,
        operand: &Operand,
        outputs: &[Output],
        expected: impl Fn(usize) -> Expected + Sync,
    ) -> CaseResult {
        self.compare_operand_with(operand, outputs, expected, |_, _| None)
    }

    /// Compares like `compare_operand`, for a routine that offers `variants` of each reference to match known bugs.
    pub fn compare_operand_with(
        &mut self,
        operand: &Operand,
        outputs: &[Output],
        expected: impl Fn(usize) -> Expected + Sync,
        variants: impl Fn(Deviations, usize) -> Option<Expected>,
    ) -> CaseResult {
        self.check_gaps(operand, outputs)?;
        let worst_ratio = |batch_index, arrays: &[&Array]| {
            let expected = expected(batch_index);
            let ratio = |array: &&Array| {
                expected.worst_ratio(array.ty, &operand.read_over(array, batch_index, &expected.values))
            };
            arrays.iter().map(ratio).fold(0.0, f64::max)
        };
        if self.try_pass_batch(operand, outputs, worst_ratio) {
            return Ok(());
        }
        self.compare_each_matrix(operand, outputs, expected, variants)
    }

    /// Passes `outputs` if every matrix of the batch is within its bounds, and returns whether it has.
    ///
    /// `worst_ratio` returns the largest ratio of an error to its bound, for one batch index in the outputs' arrays. It
    /// runs on several threads. Nothing is described here, so after `false` the caller must compare in full.
    pub fn try_pass_batch(
        &mut self,
        operand: &Operand,
        outputs: &[Output],
        worst_ratio: impl Fn(usize, &[&Array]) -> f64 + Sync,
    ) -> bool {
        self.try_pass(operand, outputs, |arrays| {
            parallel_max(operand.count, operand.count / MIN_MATRICES_PER_THREAD, |batch_index| {
                Some(worst_ratio(batch_index, arrays)).filter(|&ratio| ratio <= 1.0)
            })
        })
    }

    /// Passes `outputs` if `ratio_if_right` returns the worst error ratio of their distinct arrays, and returns whether
    /// it has.
    pub(super) fn try_pass(
        &mut self,
        operand: &Operand,
        outputs: &[Output],
        ratio_if_right: impl FnOnce(&[&Array]) -> Option<f64>,
    ) -> bool {
        if !self.needs_only_pass_or_fail() {
            return false;
        }
        let Some(ratio) = ratio_if_right(&distinct_arrays(outputs)) else {
            return false;
        };
        self.accuracy.add(ratio);
        self.count_checked(operand.view.referenced_count() * operand.count * outputs.len());
        true
    }

    /// Compares one matrix after the other, and describes the first that is wrong.
    pub(super) fn compare_each_matrix(
        &mut self,
        operand: &Operand,
        outputs: &[Output],
        expected: impl Fn(usize) -> Expected,
        variants: impl Fn(Deviations, usize) -> Option<Expected>,
    ) -> CaseResult {
        let referenced = operand.view.referenced_count();
        for batch_index in 0..operand.count {
            let expected = for_referenced_elements(expected(batch_index), referenced);
            let details = OutputDetails {
                positions: Some(&|| operand.positions(batch_index)),
                before: Some(&|| operand.values_at(batch_index)),
                variants: Some(&|deviations| variants(deviations, batch_index)),
                ..OutputDetails::default()
            };
            for output in outputs {
                let got = operand.read_over(&output.array, batch_index, &expected.values);
                let compared = self.compare_values_with(operand.part(output, batch_index), &got, &expected, details);
                if let Some(count) = &mut self.values_checked {
                    *count -= (got.len() - referenced) as u64;
                }
                compared?;
            }
        }
        Ok(())
    }

    /// Compares like `compare_operand`, where each element may match either of two right results.
    pub fn compare_operand_with_either(
        &mut self,
        operand: &Operand,
        outputs: &[Output],
        alternatives: impl Fn(usize) -> Alternatives + Sync,
    ) -> CaseResult {
        let comparator = self.attempt.comparator;
        for output in outputs {
            self.compare_operand(operand, std::slice::from_ref(output), |batch_index| {
                comparator.choose(alternatives(batch_index), &operand.values_after(output, batch_index))
            })?;
        }
        Ok(())
    }

    /// Checks that the gaps of `operand` are unchanged: its padding, the space between strides, and the other triangle.
    pub fn check_gaps(&mut self, operand: &Operand, outputs: &[Output]) -> CaseResult {
        self.count_checked(0);
        let before = &operand.array;
        let has_no_gaps = operand.view.referenced_count() * operand.count == before.len();
        if has_no_gaps || self.try_shortcut(|| outputs.iter().all(|output| operand.has_same_gaps(&output.array))) {
            return Ok(());
        }
        let mut is_gap = vec![true; before.len()];
        operand.for_each_offset(|offset| is_gap[offset] = false);
        for output in outputs {
            self.notify_unchanged(output, before, |index| is_gap[index]);
            let Output { name, mode, array, .. } = output;
            let mut written =
                (0..before.len()).filter(|&index| is_gap[index] && before.element(index) != array.element(index));
            if let Some(first) = written.next() {
                let count = 1 + written.count();
                let first = operand.spread.offset_of(first);
                let message = format!(
                    "{count} elements in the gaps of `{name}` were written in {mode} pointer mode, from offset {first}"
                );
                self.attempt.comparator.reject_written_gaps(output, message)?;
            }
        }
        Ok(())
    }

    /// Returns whether the only question is if the outputs are within our own bounds.
    fn needs_only_pass_or_fail(&self) -> bool {
        self.try_shortcut(|| self.tolerance == Tolerance::Derived && self.progress.speed.borrow().is_none())
    }
}

/// Scales the count of products in `expected` down to the `referenced` elements, which are all that the library
/// computes.
fn for_referenced_elements(mut expected: Expected, referenced: usize) -> Expected {
    let total = expected.values.values.len().max(1);
    expected.products = (expected.products as f64 * referenced as f64 / total as f64) as u64;
    expected
}

/// Returns the arrays of `outputs` without repeats. The sessions of a case mostly agree to the bit.
fn distinct_arrays(outputs: &[Output]) -> Vec<&Array> {
    let mut arrays: Vec<&Array> = outputs.iter().map(|output| &output.array).collect();
    arrays.dedup();
    arrays
}
