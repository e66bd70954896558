//! How a routine adds up products, and data for which its sums can still be judged.

use crate::data::random::DataKind;
use crate::data::scalar::DataType;
use crate::harness::parameters::Fields;
use crate::harness::{Content, Inputs, Runner};
use crate::reference::tolerance::{Adder, Arithmetic, Precision, max_checkable_sum_length};
use crate::suite::field::Field;

/// Which factor of a product of f16 matrices is subnormal.
#[derive(Clone, Copy, PartialEq)]
pub enum Subnormal {
    First,
    Second,
}

/// For matrix products and dot products, which a device may give to instructions of their own.
#[derive(Clone, Copy)]
pub struct SumOfProducts {
    pub precision: Precision,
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

    pub fn on(&self, device: &Runner) -> Arithmetic {
        match device.sum_of_products(self.precision) {
            Arithmetic {
                precision,
                adder: Adder::Gfx11,
            } if self.subnormal.is_some() => Arithmetic {
                precision,
                adder: Adder::Gfx11OnSubnormals,
            },
            arithmetic => arithmetic,
        }
    }
}

/// For one factor of sums of `terms` products. Where the sums are too long for a bound to mean anything,
/// most of it is zero.
pub fn factor_content(inputs: &Inputs, terms: i64, arithmetic: Arithmetic) -> Content<'static> {
    let mut longest = max_checkable_sum_length(arithmetic.compute);
    if inputs.kind == DataKind::Integers {
        longest = longest.min(arithmetic.adder.max_integer_sum_length());
    }
    match (terms as usize).div_ceil(longest) {
        0 | 1 => Content::Random,
        places => {
            inputs.note("the sums are too long for their type, so one operand is mostly zeros");
            Content::OneIn(places)
        }
    }
}
