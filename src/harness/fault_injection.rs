//! The kinds of fault that `--inject` and `self-check` cause on purpose, to show that they are caught.

use serde::{Deserialize, Serialize};

use crate::data::array::Array;
use crate::data::scalar::{Value, modulus};

/// A kind of fault that can be injected into a case.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString, strum::VariantNames,
)]
#[strum(serialize_all = "kebab-case")]
pub enum InjectedFault {
    /// The process stores to unmapped memory while the case holds the device.
    Segfault,
    /// A kernel stores far out of bounds.
    DeviceLost,
    /// The case never returns from the library.
    Hang,
    /// The process crashes while it computes the reference.
    ReferenceCrash,
    /// Our own code panics while the case holds the device.
    SetupPanic,
    /// One element past the end of a buffer is written.
    Guard,
    /// One byte of an input is changed.
    WritesInput,
    /// The outputs keep their old contents.
    NoOp,
    /// One element of one output is wrong.
    WrongElement,
    /// The outputs lose half of their significant digits.
    LowPrecision,
    /// The old output is read although beta is 0, so its NaNs survive.
    ReadsOutput,
}

impl InjectedFault {
    /// The faults that corrupt a result.
    pub const CORRUPTING: [Self; 4] = [Self::NoOp, Self::WrongElement, Self::LowPrecision, Self::ReadsOutput];

    /// Changes `after` to what a library with this fault would have left of `before`. `random_bits` picks an element.
    pub(super) fn corrupt(self, before: &Array, after: &mut Array, random_bits: u64) {
        let written: Vec<usize> = (0..after.len())
            .filter(|&index| before.element(index) != after.element(index))
            .collect();
        match self {
            Self::NoOp => after.clone_from(before),
            Self::WrongElement if !written.is_empty() => {
                let index = written[random_bits as usize % written.len()];
                let largest = written
                    .iter()
                    .map(|&index| modulus(after.get(index)))
                    .fold(1.0, f64::max);
                let error = if after.ty.is_integer() { 1.0 } else { largest };
                after.set(index, after.get(index) + error);
            }
            Self::LowPrecision if !after.ty.is_integer() => {
                let mask = u64::MAX << (53 - after.ty.digits().div_ceil(2));
                let truncate = |part: f64| f64::from_bits(part.to_bits() & mask);
                for index in written {
                    let value = after.get(index);
                    after.set(index, Value::new(truncate(value.re), truncate(value.im)));
                }
            }
            Self::ReadsOutput if !after.ty.is_integer() => {
                for index in written.into_iter().filter(|&index| !before.get(index).is_finite()) {
                    after.set(index, after.get(index) + 0.0 * before.get(index));
                }
            }
            _ => {}
        }
    }
}
