//! Checks the result of a gemm.
//!
//! A large product of integers is first checked with Freivalds's method, in quadratic time. If that cannot confirm it,
//! the result is compared with the full reference, which also finds the wrong elements.

use super::{Gemm, GemmKind, Operands};
use crate::api::blas::level3::ALTERNATIVE_HALF_FLAG;
use crate::data::dense::Dense;
use crate::data::options::{Batching, Operation};
use crate::data::random::{DataKind, Random};
use crate::data::scalar::{DataType, ZERO};
use crate::harness::{CaseResult, Checks, Inputs, Output};
use crate::os::parallel::{columns_per_thread, parallel_map};
use crate::reference::deviation::Update;
use crate::reference::subnormal::{Alternatives, flushed};
use crate::reference::sums::{Fingerprint, Sums};
use crate::reference::tolerance::{Adder, Arithmetic};
use crate::routines::blas::level3::gemm_problem::GemmProblem;

/// The smallest m, n and k for which Freivalds's check is tried. Below it, the full reference is cheap.
const MIN_FREIVALDS_DIMENSION: i64 = 32;

impl Gemm {
    /// Compares each of `outputs` with the product of `operands`.
    pub(super) fn compare(
        &self,
        inputs: &mut Inputs,
        checks: &mut Checks,
        operands: &Operands,
        arithmetic: Arithmetic,
        outputs: &[Output],
    ) -> CaseResult {
        let result = operands.result();
        if checks.try_shortcut(|| self.passes_freivalds_check(inputs, operands, outputs)) {
            let elements = result.view.rows * result.view.cols * result.count;
            let terms = self.problem.k as u64 + u64::from(self.beta.value != ZERO);
            checks.count_checked(elements * outputs.len());
            checks.count_products(arithmetic.output, elements as u64 * terms);
            return checks.check_gaps(result, outputs);
        }

        let factors = |batch_index| self.problem.factors(&operands.a, &operands.b, batch_index);
        let reference = |a: &Dense, b: &Dense, batch_index| {
            Sums::product(a, b)
                .update(self.alpha.value, self.beta.value, operands.c.values_at(batch_index))
                .within(arithmetic)
        };
        if self.may_flush_factors(arithmetic) {
            checks.compare_operand_with_either(result, outputs, |batch_index| {
                let (a, b) = factors(batch_index);
                Alternatives {
                    kept: reference(&a, &b, batch_index),
                    flushed: reference(
                        &flushed(a, arithmetic.input),
                        &flushed(b, arithmetic.input),
                        batch_index,
                    ),
                }
            })
        } else {
            let expected = |batch_index| {
                let (a, b) = factors(batch_index);
                reference(&a, &b, batch_index)
            };
            checks.compare_operand_with(result, outputs, expected, |deviations, batch_index| {
                let (a, b) = factors(batch_index);
                let old = operands.c.values_at(batch_index);
                let update = Update {
                    alpha: self.alpha.value,
                    beta: self.beta.value,
                    old,
                    arithmetic,
                };
                deviations.update_variant(Sums::product(&a, &b), update)
            })
        }
    }

    /// Returns whether the case has subnormal factors that the library may read as zero.
    ///
    /// rocBLAS's manual offers one way to keep them on gfx90a: a flag of gemm_ex and gemm_strided_batched_ex, for f16
    /// matrices that are computed in f32.
    fn may_flush_factors(&self, arithmetic: Arithmetic) -> bool {
        let takes_flag = self.ex_parameters().is_some()
            && self.setup.batching != Batching::Batched
            && arithmetic.compute == DataType::F32
            && arithmetic.output == DataType::F16;
        let must_keep = takes_flag && self.flags & ALTERNATIVE_HALF_FLAG != 0;
        arithmetic.adder == Adder::Gfx90a && self.sums.subnormal.is_some() && !must_keep
    }

    /// Returns whether Freivalds's check shows that every output is exactly right.
    ///
    /// False may also mean that the check does not apply.
    fn passes_freivalds_check(&self, inputs: &mut Inputs, operands: &Operands, outputs: &[Output]) -> bool {
        let result = operands.result();
        let GemmProblem {
            trans_a,
            trans_b,
            m,
            n,
            k,
            ..
        } = self.problem;
        // bf16 holds no odd number beyond 256, so such a result is hardly ever exact.
        let may_be_exact = inputs.kind == DataKind::Integers && result.array.ty != DataType::BF16;
        if m.min(n).min(k) < MIN_FREIVALDS_DIMENSION || !may_be_exact || matches!(self.kind, GemmKind::Gemmt(_)) {
            return false;
        }
        let mut arrays: Vec<_> = outputs.iter().map(|output| &output.array).collect();
        arrays.dedup();
        let scalars = (self.alpha.value, self.beta.value);
        let confirms = |batch_index, random: &mut Random| {
            let terms = [
                (&operands.a, trans_a),
                (&operands.b, trans_b),
                (&operands.c, Operation::None),
            ];
            let terms = terms.map(|(operand, operation)| operand.stored(&operand.array, batch_index, operation));
            Fingerprint::of(terms, scalars, random).is_some_and(|fingerprint| {
                arrays
                    .iter()
                    .all(|array| fingerprint.confirms(result.stored(array, batch_index, Operation::None)))
            })
        };

        // Each thread checks a chunk of the batch, with a random generator of its own.
        let chunk_size = columns_per_thread(result.count, 4 * (m * k + k * n + m * n) as usize);
        let chunks = (0..result.count)
            .step_by(chunk_size)
            .map(|first| (first, Random::new(inputs.random.bits())));
        let confirms_chunk = |(first, mut random)| {
            (first..result.count)
                .take(chunk_size)
                .all(|batch_index| confirms(batch_index, &mut random))
        };
        !parallel_map(chunks, inputs.threads, confirms_chunk).contains(&false)
    }
}
