//! Compares a dense operand with the formula of its result, by the cheapest method that can pass it.
//!
//! 1. On integer data, a large product is confirmed by Freivalds's check.
//! 2. Otherwise each tile is compared by itself, on several threads. A tile that is exact needs no bounds.
//! 3. Only if some element is wrong is a whole reference built, to describe it and match it with known bugs.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::Checks;
use crate::data::array::Array;
use crate::data::random::Random;
use crate::harness::case_error::CaseResult;
use crate::harness::operand::Operand;
use crate::harness::output::Output;
use crate::os::parallel::{MAX_THREADS, parallel_max};
use crate::reference::compare::Expected;
use crate::reference::deviation::Deviations;
use crate::reference::formula::{BoundedFormula, Results};

impl Checks<'_> {
    /// Compares each matrix of `operand`, in every output, with `formula(batch_index)`. The gaps must be unchanged.
    pub fn compare_formula<'f>(
        &mut self,
        operand: &Operand,
        outputs: &[Output],
        formula: impl Fn(usize) -> BoundedFormula<'f> + Sync,
    ) -> CaseResult {
        self.compare_formula_with(operand, outputs, &formula, &|_, _| None)
    }

    /// Compares like `compare_formula`, for a routine that offers `variants` of each reference to match known bugs.
    pub fn compare_formula_with<'f>(
        &mut self,
        operand: &Operand,
        outputs: &[Output],
        formula: &(dyn Fn(usize) -> BoundedFormula<'f> + Sync),
        variants: &dyn Fn(Deviations, usize) -> Option<Expected>,
    ) -> CaseResult {
        self.check_gaps(operand, outputs)?;
        let may_be_exact = self.has_integer_data();
        if self.try_pass(operand, outputs, |arrays| {
            ratio_if_right(operand, arrays, formula, may_be_exact)
        }) {
            return Ok(());
        }
        self.compare_each_matrix(
            operand,
            outputs,
            |batch_index| formula(batch_index).expected(),
            variants,
        )
    }
}

/// Returns the largest ratio of an error to its bound in `arrays`, or `None` if some element is wrong.
fn ratio_if_right<'f>(
    operand: &Operand,
    arrays: &[&Array],
    formula: &(dyn Fn(usize) -> BoundedFormula<'f> + Sync),
    may_be_exact: bool,
) -> Option<f64> {
    if operand.count == 0 {
        return Some(0.0);
    }
    let results = |batch_index| Results {
        arrays,
        start: operand.start(batch_index),
        view: operand.view,
    };
    let first = formula(0);
    if may_be_exact && first.suits_freivalds(&operand.view) {
        // The check spreads a single large product over the threads by itself.
        let threads = if operand.count < MAX_THREADS.get() {
            1
        } else {
            usize::MAX
        };
        let confirmed = parallel_max(operand.count, threads, |batch_index| {
            let random = &mut Random::new(batch_index as u64);
            formula(batch_index)
                .is_confirmed_by_freivalds(&results(batch_index), random)
                .then_some(0.0)
        });
        if confirmed.is_some() {
            return confirmed;
        }
    }

    // The matrices of a batch differ only in their values and scalars, so one tiling serves them all.
    let tiling = first.tiling();
    let tiles = tiling.count();
    let may_be_exact = AtomicBool::new(may_be_exact && first.has_cheap_values());
    parallel_max(operand.count * tiles, usize::MAX, |index| {
        let batch_index = index / tiles;
        let tile = &tiling.tile(index % tiles);
        let results = &results(batch_index);
        let later;
        let formula = if batch_index == 0 {
            &first
        } else {
            later = formula(batch_index);
            &later
        };
        if may_be_exact.load(Relaxed) {
            if formula.is_exact_in(tile, results) {
                return Some(0.0);
            }
            may_be_exact.store(false, Relaxed);
        }
        Some(formula.worst_ratio_in(tile, results)).filter(|&ratio| ratio <= 1.0)
    })
}
