//! Describes how a routine adds up products, and chooses data for which its sums can still be checked.

use crate::data::random::DataKind;
use crate::data::scalar::DataType;
use crate::harness::parameters::Fields;
use crate::harness::{Content, Inputs, Runner};
use crate::reference::tolerance::{Adder, Arithmetic, Precision, max_checkable_sum_length};
use crate::suite::field::Field;

/// The factor of a product of f16 matrices that has subnormal values.
#[derive(Clone, Copy, PartialEq)]
pub enum Subnormal {
    First,
    Second,
}

/// The types of a matrix product or a dot product, for which a device may have special instructions.
#[derive(Clone, Copy)]
pub struct SumOfProducts {
    pub precision: Precision,
    /// The factor that the case's `initialization` makes subnormal, if any.
    pub subnormal: Option<Subnormal>,
}

impl SumOfProducts {
    pub fn declare(fields: &mut Fields, input: DataType, compute: DataType, output: DataType) -> Self {
        let subnormal = match fields.label(Field::Initialization) {
            Some("denorm") => Some(Subnormal::First),
            Some("denorm2") => Some(Subnormal::Second),
            _ => None,
        };
        Self {
            precision: Precision { input, compute, output },
            subnormal,
        }
    }

    /// Returns the arithmetic with which the runner's device computes these sums.
    pub fn arithmetic(&self, runner: &Runner) -> Arithmetic {
        let mut arithmetic = runner.sum_of_products(self.precision);
        if arithmetic.adder == Adder::Gfx11 && self.subnormal.is_some() {
            arithmetic.adder = Adder::Gfx11OnSubnormals;
        }
        arithmetic
    }
}

/// Returns the content for one factor of sums that each have `terms` products.
///
/// If the sums are so long that their error bound would hide a wrong result, most of the factor is zero.
pub fn factor_content(inputs: &Inputs, terms: i64, arithmetic: Arithmetic) -> Content<'static> {
    let mut max_terms = max_checkable_sum_length(arithmetic.compute);
    if inputs.kind == DataKind::Integers {
        max_terms = max_terms.min(arithmetic.adder.max_integer_sum_length());
    }
    let sparsity = (terms as usize).div_ceil(max_terms);
    if sparsity <= 1 {
        return Content::Random;
    }
    inputs.note("the sums are too long for their type, so one operand is mostly zeros");
    Content::OneIn(sparsity)
}
