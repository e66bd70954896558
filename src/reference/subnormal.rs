//! The reference for a product on a device whose matrix instructions read a subnormal factor as zero.
//!
//! The library decides whether a product uses those instructions or ones that keep subnormals, so each element has two
//! correct values. A bound that covered both would be as large as the sum itself, and would check nothing.

use super::compare::Expected;
use crate::data::dense::Dense;
use crate::data::scalar::{DataType, ZERO, modulus};

/// Returns `factor` with every value that is subnormal in the real type `ty` replaced by zero.
pub fn flushed(mut factor: Dense, ty: DataType) -> Dense {
    let smallest = ty.smallest_normal();
    for value in &mut factor.values {
        if value.re.abs() < smallest {
            *value = ZERO;
        }
    }
    factor
}

/// The two correct results of one product: with its subnormal factors kept, and with them flushed to zero.
pub struct Alternatives {
    pub kept: Expected,
    pub flushed: Expected,
}

impl Alternatives {
    /// Returns, for each element, the alternative that is nearer to what the library gave.
    pub fn nearest_to(self, got: &Dense) -> Expected {
        let Self {
            kept: mut expected,
            flushed,
        } = self;
        for (index, &got) in got.values.iter().enumerate() {
            let flushed_value = flushed.values.values[index];
            if modulus(got - flushed_value) < modulus(got - expected.values.values[index]) {
                expected.values.values[index] = flushed_value;
                expected.bounds[index] = flushed.bounds[index];
            }
        }
        expected
    }

    /// Returns bounds that admit both alternatives, for a check that is written before the result is known.
    pub fn covering_both(self) -> Expected {
        let Self {
            kept: mut expected,
            flushed,
        } = self;
        for (index, bound) in expected.bounds.iter_mut().enumerate() {
            *bound += modulus(expected.values.values[index] - flushed.values.values[index]);
        }
        expected
    }
}
