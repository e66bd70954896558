//! Checks whether values fit the range of a type.
//!
//! Near overflow or underflow, one correct library returns a number and another an infinity or 0. A mismatch there is
//! inconclusive, and is not a failure.

use crate::data::scalar::{DataType, Value, ZERO, modulus};

/// Generated operands have magnitudes between the reciprocal of this factor and the factor itself.
const SPREAD_OF_OPERANDS: f64 = 16.0;

/// Returns the largest finite value of `ty`.
pub fn largest(ty: DataType) -> f64 {
    match ty.real_part() {
        DataType::F16 => half::f16::MAX.into(),
        DataType::BF16 => half::bf16::MAX.into(),
        DataType::F32 => f32::MAX.into(),
        DataType::I8 => i8::MAX.into(),
        DataType::I32 => i32::MAX.into(),
        _ => f64::MAX,
    }
}

/// Returns whether `ty` can hold the product of any two of `values`.
pub fn can_multiply(values: &[Value], ty: DataType) -> bool {
    let limit = largest(ty).sqrt() / SPREAD_OF_OPERANDS;
    // The 1-norm is cheaper than the modulus, and no smaller.
    values
        .iter()
        .all(|&value| value.l1_norm() <= limit || modulus(value) <= limit)
}

/// Returns whether `value` is 0, or large enough to divide by in `ty` without overflow or underflow.
///
/// A complex division squares its divisor, and a real one may take its reciprocal.
pub fn can_divide_by(value: Value, ty: DataType) -> bool {
    value == ZERO || modulus(value) >= ty.smallest_normal().sqrt() * SPREAD_OF_OPERANDS
}

/// Returns the highest power of generated operands, multiplied by `2^exponent`, that `ty` can add up with every bit of
/// their significands.
pub fn max_power_of_scaled(exponent: i64, ty: DataType) -> f64 {
    /// The binary digits that the operands' spread, a sum's length and its rounding errors take up together.
    const MARGIN: f64 = 46.0;
    ((-ty.smallest_normal().log2() - MARGIN) / exponent.unsigned_abs() as f64).floor()
}

/// A summary of the scalars that have multiplied a sum, which tells when the sum may overflow or underflow.
///
/// A library may apply a scalar before it adds or after, so the limits must hold for either order.
#[derive(Clone, Copy, Debug)]
pub struct Scaling {
    /// The product of the scalars' magnitudes that are less than 1.
    shrinkage: f64,
    /// The product of the scalars' magnitudes that are greater than 1.
    gain: f64,
    /// True if the library may really multiply by a zero scalar, as a sparse one may. BLAS promises not to read what a
    /// zero scalar multiplies.
    applies_zero: bool,
    /// The largest sum of magnitudes that a zero scalar has multiplied.
    largest_zeroed: f64,
    /// The largest entry of two sparse matrices that are multiplied, and at least 1. A library may apply a scalar to an
    /// entry of either matrix first.
    largest_entry: f64,
}

impl Scaling {
    /// The scaling of a dense sum that no scalar has multiplied.
    pub const NONE: Self = Self {
        shrinkage: 1.0,
        gain: 1.0,
        applies_zero: false,
        largest_zeroed: 0.0,
        largest_entry: 1.0,
    };
    /// The scaling of a sum of a sparse matrix's entries that no scalar has multiplied.
    pub const SPARSE: Self = Self {
        applies_zero: true,
        ..Self::NONE
    };

    /// Returns the scaling of a product of two sparse matrices, given the entries of both.
    pub fn of_product<'a>(entries: impl Iterator<Item = &'a Value>) -> Self {
        let sizes = entries.map(|&entry| modulus(entry)).filter(|size| size.is_finite());
        Self {
            largest_entry: sizes.fold(1.0, f64::max),
            ..Self::SPARSE
        }
    }

    /// Records a multiplication by a nonzero scalar of magnitude `size`.
    pub fn times(self, size: f64) -> Self {
        Self {
            shrinkage: self.shrinkage * size.min(1.0),
            gain: self.gain * size.max(1.0),
            ..self
        }
    }

    /// Records a multiplication by zero of sums that have these `magnitudes`.
    pub fn times_zero(self, magnitudes: &[f64]) -> Self {
        let mut largest_zeroed: f64 = 0.0;
        if self.applies_zero {
            for &size in magnitudes {
                largest_zeroed = largest_zeroed.max(if size.is_nan() { f64::INFINITY } else { size });
            }
        }
        Self {
            largest_zeroed,
            ..Self::NONE
        }
    }

    /// Returns whether a zero scalar may have multiplied an infinity or a NaN, or another scalar may have made an entry
    /// overflow. Every sum is then inconclusive.
    pub fn may_corrupt_any_sum(self, compute: DataType) -> bool {
        self.largest_zeroed.max(self.largest_entry * self.gain) > largest(compute)
    }

    /// Returns the worst case of the two scalings, for a sum that has terms from both.
    pub fn or(self, other: Self) -> Self {
        Self {
            shrinkage: self.shrinkage.min(other.shrinkage),
            gain: self.gain.max(other.gain),
            applies_zero: self.applies_zero || other.applies_zero,
            largest_zeroed: self.largest_zeroed.max(other.largest_zeroed),
            largest_entry: self.largest_entry.max(other.largest_entry),
        }
    }

    /// Returns the largest sum of magnitudes for which no intermediate result overflows `compute`.
    pub fn largest_safe(self, compute: DataType) -> f64 {
        let room = largest(compute) / if self.gain > 1.0 { SPREAD_OF_OPERANDS } else { 1.0 };
        let loses_an_operand = self.gain > room || self.shrinkage < compute.smallest_normal() * SPREAD_OF_OPERANDS;
        if loses_an_operand { 0.0 } else { room * self.shrinkage }
    }

    /// Returns how much more than the smallest normal number a flushed term can lose once it is scaled.
    ///
    /// Only a matrix file has entries that small, and the 16-bit types do not use a file's values.
    pub fn scaled_underflow(self, compute: DataType) -> f64 {
        if compute.size() > 2 {
            compute.smallest_normal() * (self.gain * self.largest_entry - 1.0)
        } else {
            0.0
        }
    }
}

/// Returns whether `got` may be correct although it is not within `bound` of `want`.
///
/// An infinite bound means that the sum may overflow, so any result may be correct. A bound of NaN means that an
/// infinity or a NaN is among the inputs. If that makes `want` non-finite, `got` must be non-finite too.
pub fn is_inconclusive(got: Value, want: Value, bound: f64) -> bool {
    bound.is_infinite() || (bound.is_nan() && (want.is_finite() || !got.is_finite()))
}
