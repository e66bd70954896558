//! Checks the result of a gemm.

use super::{Gemm, Operands};
use crate::api::blas::level3::ALTERNATIVE_HALF_FLAG;
use crate::data::options::Batching;
use crate::data::scalar::DataType;
use crate::harness::{CaseResult, Checks, Output};
use crate::reference::deviation::Update;
use crate::reference::formula::Formula;
use crate::reference::matrix_ref::MatrixRef;
use crate::reference::subnormal::{Alternatives, flushed};
use crate::reference::sums::Sums;
use crate::reference::tolerance::{Adder, Arithmetic};

impl Gemm {
    /// Compares each of `outputs` with the product of `operands`.
    pub(super) fn compare(
        &self,
        checks: &mut Checks,
        operands: &Operands,
        arithmetic: Arithmetic,
        outputs: &[Output],
    ) -> CaseResult {
        let result = operands.result();
        let alpha = self.alpha.value;
        let beta = self.beta.value;
        let factors = |batch_index| self.problem.factors(&operands.a, &operands.b, batch_index);
        let formula = |batch_index| {
            let (a, b) = factors(batch_index);
            Formula::product(a, b)
                .update(alpha, beta, operands.c.at(batch_index))
                .within(arithmetic)
        };
        if self.may_flush_factors(arithmetic) {
            return checks.compare_operand_with_either(result, outputs, |batch_index| {
                let flushed = |factor: MatrixRef| flushed(factor.to_dense(), arithmetic.input);
                let (a, b) = factors(batch_index);
                Alternatives {
                    kept: formula(batch_index).expected(),
                    flushed: Sums::product(flushed(a), flushed(b))
                        .update(alpha, beta, operands.c.values_at(batch_index))
                        .within(arithmetic),
                }
            });
        }
        checks.compare_formula_with(result, outputs, &formula, &|deviations, batch_index| {
            let (a, b) = factors(batch_index);
            let update = Update {
                alpha,
                beta,
                old: operands.c.values_at(batch_index),
                arithmetic,
            };
            deviations.update_variant(Formula::product(a, b).to_sums(), update)
        })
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
}
