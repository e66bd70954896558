//! Compares dense operands: each matrix of a batch with its reference, and the gaps with what they held before.

use std::time::{Duration, Instant};

use super::Checks;
use crate::data::dense::Dense;
use crate::harness::case_error::CaseResult;
use crate::harness::comparison::worst_ratio;
use crate::harness::operand::Operand;
use crate::harness::output::{Output, OutputDetails};
use crate::os::parallel::{MAX_THREADS, parallel_map};
use crate::reference::compare::Expected;
use crate::reference::deviation::Deviations;
use crate::reference::subnormal::Alternatives;
use crate::verdict::Tolerance;

/// The minimum time of comparing that justifies a thread. It is several times what starting one takes.
const MIN_TIME_PER_THREAD: Duration = Duration::from_millis(2);
/// The minimum number of matrices for each thread. Each thread decodes one at a time, and a case has reserved memory
/// for
/// decoding one in this many.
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
        let referenced = operand.view.referenced_count();
        // The sessions of a case mostly agree to the bit, and then one comparison holds for them all.
        let are_identical = self.try_shortcut(|| outputs.iter().skip(1).all(|output| output.array == outputs[0].array));
        let distinct = if are_identical {
            &outputs[..outputs.len().min(1)]
        } else {
            outputs
        };
        let mut got = Dense::zeros(0, 0);
        let start = Instant::now();
        for batch_index in 0..operand.count {
            // The first matrix has shown what one costs. If any of the others is wrong, this loop goes on to describe
            // it.
            if batch_index == 1
                && self.needs_only_pass_or_fail()
                && let Some(ratio) = compare_rest_in_parallel(operand, distinct, &expected, start.elapsed())
            {
                self.accuracy.add(ratio);
                self.count_checked(referenced * outputs.len() * (operand.count - 1));
                return Ok(());
            }
            let expected = for_referenced_elements(expected(batch_index), referenced);
            // Elements that the view does not reference are gaps. They keep the expected value, and so compare equal.
            got.rows = expected.values.rows;
            got.cols = expected.values.cols;
            got.values.clone_from(&expected.values.values);
            let details = OutputDetails {
                positions: Some(&|| operand.positions(batch_index)),
                before: Some(&|| operand.values_at(batch_index)),
                variants: Some(&|deviations| variants(deviations, batch_index)),
                ..OutputDetails::default()
            };
            let explained_before = self.attempt.bugs.explained_elements();
            for (index, output) in outputs.iter().enumerate() {
                // A symptom may hold in only one pointer mode, so wrong values are judged in each.
                if index >= distinct.len() && self.attempt.bugs.explained_elements() == explained_before {
                    self.count_checked(referenced);
                    continue;
                }
                operand
                    .view
                    .read_into(&output.array, operand.start(batch_index), &mut got);
                let compared =
                    self.compare_values_with(operand.part(output, batch_index), &got.values, &expected, details);
                if let Some(count) = &mut self.values_checked {
                    *count -= (got.values.len() - referenced) as u64;
                }
                compared?;
            }
        }
        Ok(())
    }

    /// Compares like `compare_operand_with`, but computes no bounds for a matrix that equals `exact(batch_index)` in
    /// every output.
    ///
    /// `exact` returns the right values, or `None` where the library is unlikely to match them to the bit.
    pub fn compare_operand_exact_first(
        &mut self,
        operand: &Operand,
        outputs: &[Output],
        exact: impl Fn(usize) -> Option<Dense> + Sync,
        expected: impl Fn(usize) -> Expected + Sync,
        variants: impl Fn(Deviations, usize) -> Option<Expected>,
    ) -> CaseResult {
        let may_skip_bounds = self.needs_only_pass_or_fail();
        let exact_or_bounded = |batch_index| {
            if may_skip_bounds
                && let Some(values) = exact(batch_index)
                && outputs
                    .iter()
                    .all(|output| operand.values_after(output, batch_index) == values)
            {
                return Expected::exactly(values);
            }
            expected(batch_index)
        };
        self.compare_operand_with(operand, outputs, exact_or_bounded, variants)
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

/// Compares all matrices but the first on several threads, and returns the worst ratio of an error to its bound.
///
/// Returns `None` if the work does not justify threads, or if some value is wrong.
fn compare_rest_in_parallel(
    operand: &Operand,
    outputs: &[Output],
    expected: &(impl Fn(usize) -> Expected + Sync),
    time_for_one: Duration,
) -> Option<f64> {
    let justified = time_for_one.as_secs_f64() * operand.count as f64 / MIN_TIME_PER_THREAD.as_secs_f64();
    let threads = MAX_THREADS
        .get()
        .min(operand.count / MIN_MATRICES_PER_THREAD)
        .min(justified as usize);
    if threads < 2 {
        return None;
    }
    let worst_of_share = |first: usize| {
        let mut worst = 0.0_f64;
        for batch_index in (first..operand.count).step_by(threads) {
            let expected = expected(batch_index);
            // Elements that the view does not reference keep the expected value, and so compare equal.
            let mut got = expected.values.clone();
            for output in outputs {
                operand
                    .view
                    .read_into(&output.array, operand.start(batch_index), &mut got);
                worst = worst.max(worst_ratio(output.array.ty, &got.values, &expected));
            }
        }
        worst
    };
    let worst = parallel_map(1..=threads, threads, worst_of_share)
        .into_iter()
        .fold(0.0, f64::max);
    (worst <= 1.0).then_some(worst)
}
