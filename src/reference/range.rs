//! Whether values fit a type. Where they do not, one right library overflows and another does not, so no result is wrong.

use crate::data::scalar::{DataType, Value, ZERO, modulus};

/// Generated operands are no smaller than one over this, and no larger than it.
const SPREAD_OF_OPERANDS: f64 = 16.0;

pub fn smallest_normal(ty: DataType) -> f64 {
    match ty.real_part() {
        DataType::F16 => half::f16::MIN_POSITIVE.into(),
        DataType::F32 | DataType::BF16 => f32::MIN_POSITIVE.into(),
        DataType::F64 => f64::MIN_POSITIVE,
        _ => 0.0,
    }
}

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

/// Whether `ty` holds the product of any two of `values`.
pub fn can_multiply(values: &[Value], ty: DataType) -> bool {
    let limit = largest(ty).sqrt() / SPREAD_OF_OPERANDS;
    values.iter().all(|&value| modulus(value) <= limit)
}

/// A complex division squares its divisor, and a real one may take its reciprocal.
pub fn can_divide_by(value: Value, ty: DataType) -> bool {
    value == ZERO || modulus(value) >= smallest_normal(ty).sqrt() * SPREAD_OF_OPERANDS
}

/// The scalars that have multiplied a sum. A library may apply them before it adds, or after.
#[derive(Clone, Copy, Debug)]
pub struct Scaling {
    /// The product of those under 1, and of those over it.
    shrinkage: f64,
    gain: f64,
    /// A sparse library may multiply by a zero scalar. BLAS promises not to read what such a scalar multiplies.
    applies_zero: bool,
    /// The largest sum of magnitudes that such a zero has multiplied.
    largest_zeroed: f64,
    /// Of two matrices that are multiplied, and at least 1. A scalar may meet an entry of either one first.
    largest_entry: f64,
}

impl Scaling {
    pub const NONE: Self = Self {
        shrinkage: 1.0,
        gain: 1.0,
        applies_zero: false,
        largest_zeroed: 0.0,
        largest_entry: 1.0,
    };
    /// As `NONE`, for sums of a sparse matrix's entries.
    pub const SPARSE: Self = Self {
        applies_zero: true,
        ..Self::NONE
    };

    /// For the product of two sparse matrices with these entries.
    pub fn of_product<'a>(entries: impl Iterator<Item = &'a Value>) -> Self {
        let sizes = entries.map(|&entry| modulus(entry)).filter(|size| size.is_finite());
        Self {
            largest_entry: sizes.fold(1.0, f64::max),
            ..Self::SPARSE
        }
    }

    pub fn times(self, size: f64) -> Self {
        Self {
            shrinkage: self.shrinkage * size.min(1.0),
            gain: self.gain * size.max(1.0),
            ..self
        }
    }

    pub fn times_zero(self, magnitudes: &[f64]) -> Self {
        let sizes = magnitudes.iter().filter(|_| self.applies_zero);
        let largest_zeroed = sizes
            .map(|&size| if size.is_nan() { f64::INFINITY } else { size })
            .fold(0.0, f64::max);
        Self {
            largest_zeroed,
            ..Self::NONE
        }
    }

    /// Whether a zero scalar may have met an infinity or a NaN, or another may have made an entry overflow.
    pub fn may_spoil_any_sum(self, compute: DataType) -> bool {
        self.largest_zeroed.max(self.largest_entry * self.gain) > largest(compute)
    }

    /// For a sum of terms of both.
    pub fn or(self, other: Self) -> Self {
        Self {
            shrinkage: self.shrinkage.min(other.shrinkage),
            gain: self.gain.max(other.gain),
            applies_zero: self.applies_zero || other.applies_zero,
            largest_zeroed: self.largest_zeroed.max(other.largest_zeroed),
            largest_entry: self.largest_entry.max(other.largest_entry),
        }
    }

    /// The largest sum of magnitudes that cannot overflow `compute` on its way.
    pub fn largest_safe(self, compute: DataType) -> f64 {
        let room = largest(compute) / if self.gain > 1.0 { SPREAD_OF_OPERANDS } else { 1.0 };
        let loses_an_operand = self.gain > room || self.shrinkage < smallest_normal(compute) * SPREAD_OF_OPERANDS;
        if loses_an_operand { 0.0 } else { room * self.shrinkage }
    }

    /// What a term that is flushed to zero loses, beyond the least normal number, once it has been scaled. Only a
    /// matrix file has entries that small, and the 16-bit types take none of its values.
    pub fn scaled_underflow(self, compute: DataType) -> f64 {
        if compute.size() > 2 {
            smallest_normal(compute) * (self.gain * self.largest_entry - 1.0)
        } else {
            0.0
        }
    }
}

/// Whether `got`, which is not within `bound` of `want`, may be right all the same. An infinite bound says that the sum
/// may overflow. A bound of NaN says that an infinity or a NaN is among its inputs, and that must show.
pub fn leaves_open(got: Value, want: Value, bound: f64) -> bool {
    bound.is_infinite() || (bound.is_nan() && (want.is_finite() || !got.is_finite()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::dense::Dense;
    use crate::data::scalar::real;
    use crate::reference::sums::Sums;

    fn bounds(entries: [f64; 2], alpha: f64) -> Vec<f64> {
        Sums::of(Dense::column(entries.map(real).into()))
            .scaled(real(alpha))
            .within(DataType::F32)
            .bounds
    }

    #[test]
    fn only_the_sums_that_may_overflow_lose_their_bound() {
        assert_eq!(bounds([3e38, 1.0], 2.0), [f64::INFINITY, 0.0]);
        assert!(bounds([3e38, 1.0], 1.0).iter().all(|bound| bound.is_finite()));
    }

    #[test]
    fn an_infinite_input_must_show_unless_it_meets_a_zero() {
        let (infinite, bounds) = (real(f64::INFINITY), bounds([1.0, 0.0], f64::INFINITY));
        assert!(!leaves_open(real(1.0), infinite, bounds[0]));
        assert!(leaves_open(real(f64::NAN), infinite, bounds[0]));
        assert!(leaves_open(ZERO, real(f64::NAN), bounds[1]));
    }
}
