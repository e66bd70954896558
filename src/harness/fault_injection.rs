//! Faults caused on purpose, to show that they are caught. Nothing that detects a fault knows of them.

use serde::{Deserialize, Serialize};

use crate::data::array::Array;
use crate::data::scalar::{Value, modulus};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString, strum::VariantNames,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Drill {
    Segfault,
    DeviceLost,
    Hang,
    ReferenceCrash,
    SetupPanic,
    Guard,
    WritesInput,
    NoOp,
    WrongElement,
    LowPrecision,
    ReadsOutput,
}

impl Drill {
    /// Those that damage a result.
    pub const DAMAGING: [Self; 4] = [Self::NoOp, Self::WrongElement, Self::LowPrecision, Self::ReadsOutput];

    /// Makes `after` what a library with this fault would have left of `before`. `choice` picks an element.
    pub(super) fn damage(self, before: &Array, after: &mut Array, choice: u64) {
        let written: Vec<usize> = (0..after.len())
            .filter(|&index| before.element(index) != after.element(index))
            .collect();
        match self {
            Self::NoOp => after.clone_from(before),
            Self::WrongElement if !written.is_empty() => {
                let index = written[choice as usize % written.len()];
                let largest = written
                    .iter()
                    .map(|&index| modulus(after.get(index)))
                    .fold(1.0, f64::max);
                after.set(
                    index,
                    after.get(index) + if after.ty.is_integer() { 1.0 } else { largest },
                );
            }
            Self::LowPrecision if !after.ty.is_integer() => {
                let mask = u64::MAX << (53 - after.ty.digits().div_ceil(2));
                let cut = |part: f64| f64::from_bits(part.to_bits() & mask);
                for index in written {
                    let value = after.get(index);
                    after.set(index, Value::new(cut(value.re), cut(value.im)));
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
