//! The error bounds, each with its derivation. `docs/tolerances.md` explains them to users.
//!
//! The model is the standard one (Higham, *Accuracy and Stability of Numerical Algorithms*, chapter 3): each operation
//! gives the exact result times 1 + d, where |d| is at most the unit roundoff u.
//!
//! The bound of a sum depends on four things:
//!
//! - Its *magnitude*, which is the sum of its terms' absolute values.
//! - The number of roundings that any one term passes through.
//! - The [`Grain`] of its terms, which tells when no rounding can happen at all.
//! - Its [`Arithmetic`]: the input, compute and output types, and the hardware that adds.
//!
//! [`SumBound::allowed_error`] combines them, and is the place to start reading.

use std::ops::Deref;

use crate::data::number::Number;
use crate::data::scalar::{DataType, Value};
use crate::os::simd::with_avx2;

/// Returns the unit roundoff u of `ty`: 2^-8 for bf16, 2^-11 for f16, 2^-24 for f32, 2^-53 for f64 and 0 for integers.
pub fn unit_roundoff(ty: DataType) -> f64 {
    if ty.is_integer() {
        0.0
    } else {
        power_of_two(-(ty.digits() as i32))
    }
}

/// Rounds `value` to `ty` as a GPU does, which computes a 16-bit value in f32 first and so rounds it twice.
pub fn round_like_gpu(ty: DataType, value: Value) -> Value {
    let computed = if ty.size() == 2 {
        DataType::F32.round(value)
    } else {
        value
    };
    ty.round(computed)
}

fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent.clamp(-1022, 1023) + 1023) as u64) << 52)
}

/// Returns an upper bound on `(1 + u)^n - 1`, the relative error of `n` roundings in a row.
#[inline]
fn growth(u: f64, n: f64) -> f64 {
    if n * u < 0.01 {
        n * u / (1.0 - n * u)
    } else {
        (n * u).exp_m1()
    }
}

/// The exponent of the largest power of two that divides all of a set of values.
///
/// For example, 12 and -8 have grain 2, and 0.375 has grain -3. A sum of multiples of 2^grain is exact in any order, as
/// long as its magnitude, counted in units of 2^grain, fits the significand.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Eq, Ord)]
pub struct Grain(pub i32);

impl Grain {
    /// The grain of zero, which every power of two divides.
    pub const COARSEST: Self = Self(1 << 12);
    /// The grain of quotients and roots, which are never assumed to be exact.
    pub const FINEST: Self = Self(-Self::COARSEST.0);

    /// Returns the grain of `values`. Infinities and NaNs are ignored, since no sum that has one is exact anyway.
    pub fn of<T: Number>(values: &[T]) -> Self {
        const LANES: usize = 16;
        const FRACTION: u64 = (1 << 52) - 1;
        // Subtracting a part without its lowest set bit gives the value of that bit. Counting trailing zeros would not
        // vectorise.
        let fold_part = |min_bit: f64, part: f64| {
            let bits = part.abs().to_bits();
            let higher_bits = if bits & FRACTION == 0 { 0 } else { bits & (bits - 1) };
            let lowest = part.abs() - f64::from_bits(higher_bits);
            if (lowest < min_bit) & (lowest > 0.0) {
                lowest
            } else {
                min_bit
            }
        };
        let (chunks, rest) = bytemuck::cast_slice::<_, f64>(values).as_chunks::<LANES>();
        let mut min_bit = rest
            .iter()
            .fold(f64::INFINITY, |min_bit, &part| fold_part(min_bit, part));
        if !chunks.is_empty() {
            let mut lanes = [min_bit; LANES];
            with_avx2(
                #[inline(always)]
                || {
                    for chunk in chunks {
                        for lane in 0..LANES {
                            lanes[lane] = fold_part(lanes[lane], chunk[lane]);
                        }
                    }
                },
            );
            min_bit = lanes.into_iter().fold(min_bit, f64::min);
        }
        if !min_bit.is_finite() {
            return Self::COARSEST;
        }
        // This is the exponent of the significand's last bit, plus the significand's trailing zeros.
        let bits = min_bit.to_bits();
        Self(((bits >> 52) as i32).max(1) - 1075 + (bits | 1 << 52).trailing_zeros() as i32)
    }

    /// Returns the grain of the products of a value of this grain and a value of `other`.
    pub fn times(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

/// The types that a result passes through.
#[derive(Clone, Copy, Debug)]
pub struct Precision {
    pub input: DataType,
    pub compute: DataType,
    pub output: DataType,
}

impl From<DataType> for Precision {
    fn from(ty: DataType) -> Self {
        Self {
            input: ty,
            compute: ty,
            output: ty,
        }
    }
}

/// The kind of hardware that adds up the products.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Adder {
    /// IEEE arithmetic, which returns a sum exactly whenever it is representable.
    Ieee,
    /// gfx11's dot and matrix instructions for 16-bit factors, which give 1 * 1 + (-1) * 1 = -2^-24.
    Gfx11,
    /// gfx11's instructions, where one factor of each product may be as small as a quarter of the smallest normal
    /// number.
    Gfx11OnSubnormals,
    /// gfx90a's matrix instructions for 16-bit factors. They add as `Ieee` does, but read a subnormal factor as zero.
    Gfx90a,
}

impl Adder {
    /// Returns the adder that a device of `architecture` may use for a sum of products of type `input`.
    pub fn of(architecture: &str, input: DataType) -> Self {
        let is_half = matches!(input, DataType::F16 | DataType::BF16);
        if is_half && architecture.starts_with("gfx11") {
            Self::Gfx11
        } else if is_half && architecture.starts_with("gfx90a") {
            Self::Gfx90a
        } else {
            Self::Ieee
        }
    }

    /// Returns whether this adder is exact whenever every partial sum is representable.
    pub fn adds_exactly(self) -> bool {
        matches!(self, Self::Ieee | Self::Gfx90a)
    }

    /// Returns the error of a sum that IEEE arithmetic would give exactly, relative to the sum's magnitude.
    ///
    /// It does not grow with the length of the sum. Once a partial sum is four times as large as the products that are
    /// added to it, what they lose in alignment is rounded away again. `docs/tolerances.md` derives 21 roundoffs for
    /// one chain of additions (72 on subnormals), and 36 more for joining chains and scaling. The totals are rounded up
    /// to powers of two.
    fn error_of_exact_sum(self) -> f64 {
        let roundoffs = match self {
            Self::Ieee | Self::Gfx90a => 0.0,
            Self::Gfx11 => 64.0,
            Self::Gfx11OnSubnormals => 128.0,
        };
        roundoffs * unit_roundoff(DataType::F32)
    }

    /// Returns what aligning the addends loses in addition to the roundings, relative to the sum's magnitude.
    ///
    /// A step cuts three addends to a common grid, and each loses at most one unit of it. A unit is at most one
    /// roundoff of the larger product, or four roundoffs if a factor is subnormal.
    fn error_of_alignment(self) -> f64 {
        let roundoffs = match self {
            Self::Ieee | Self::Gfx90a => 0.0,
            Self::Gfx11 => 3.0,
            Self::Gfx11OnSubnormals => 12.0,
        };
        roundoffs * unit_roundoff(DataType::F32)
    }

    /// Returns the largest number of small-integer products for which a sum's bound still reveals a dropped term.
    ///
    /// The products average under 5 in magnitude, and the smallest is 1. Up to this length the bound stays under 1/2,
    /// so no error within it can hide a dropped term.
    pub fn max_integer_sum_length(self) -> usize {
        match self {
            Self::Ieee | Self::Gfx90a => usize::MAX,
            _ => (0.5 / (5.0 * self.error_of_exact_sum())) as usize,
        }
    }
}

/// The types of a sum, and the hardware that adds it up.
#[derive(Clone, Copy, Debug)]
pub struct Arithmetic {
    pub precision: Precision,
    pub adder: Adder,
}

impl Deref for Arithmetic {
    type Target = Precision;

    fn deref(&self) -> &Precision {
        &self.precision
    }
}

impl From<Precision> for Arithmetic {
    fn from(precision: Precision) -> Self {
        Self {
            precision,
            adder: Adder::Ieee,
        }
    }
}

impl From<DataType> for Arithmetic {
    fn from(ty: DataType) -> Self {
        Precision::from(ty).into()
    }
}

/// The error bound for sums that share their arithmetic and their grain.
pub struct SumBound {
    /// The relative error of one operation in the compute type.
    roundoff: f64,
    /// The relative error of rounding to the output type, or 0 if that type is not narrower.
    output_roundoff: f64,
    is_complex: bool,
    /// The absolute error of flushing one intermediate result to zero.
    underflow: f64,
    /// The absolute error of flushing the output to zero, or 0 if its type is not narrower.
    output_underflow: f64,
    /// The largest magnitude for which a sum is exact in the compute type.
    max_exact_in_compute: f64,
    /// The largest magnitude for which a sum is exact in the output type.
    max_exact_in_output: f64,
    adder: Adder,
}

impl SumBound {
    pub fn new(Arithmetic { precision, adder }: Arithmetic, grain: Grain) -> Self {
        let Precision { input, compute, output } = precision;
        let is_complex = compute.is_complex();
        let max_exact = |ty: DataType| {
            if ty.is_integer() {
                f64::INFINITY
            } else if power_of_two(grain.0) < ty.smallest_normal() {
                // A partial sum may be subnormal, and may then be flushed to zero.
                0.0
            } else {
                // The parts of a complex product, by three multiplications or four, reach twice the product of the
                // moduli. That costs one bit.
                power_of_two(grain.0 + ty.digits() as i32 - i32::from(is_complex))
            }
        };
        // Matrix units, which take 16-bit inputs, may truncate their sums where IEEE would round.
        let truncation = if input.size() == 2 && compute.size() > 2 {
            2.0
        } else {
            1.0
        };
        let is_narrowed = output.digits() < compute.digits();
        Self {
            roundoff: truncation * unit_roundoff(compute),
            output_roundoff: if is_narrowed { unit_roundoff(output) } else { 0.0 },
            is_complex,
            underflow: compute.smallest_normal(),
            output_underflow: if is_narrowed { output.smallest_normal() } else { 0.0 },
            max_exact_in_compute: max_exact(compute),
            max_exact_in_output: max_exact(output),
            adder,
        }
    }

    /// Allows each flush to zero to lose `more`, in addition to the smallest normal number.
    pub fn with_extra_underflow(self, more: f64) -> Self {
        Self {
            underflow: self.underflow + more,
            ..self
        }
    }

    /// Returns the allowed error of one sum.
    ///
    /// `size` is the modulus of the sum, and `magnitude` is the sum of its terms' moduli. No term passes through more
    /// than `roundings` operations. The bound is the error in the compute type, plus that of rounding to the output.
    #[inline]
    pub fn allowed_error(&self, size: f64, magnitude: f64, roundings: u32) -> f64 {
        self.after(roundings).allowed_error(size, magnitude)
    }

    /// Returns the bound for sums in which no term passes through more than `roundings` operations.
    ///
    /// If every operation rounds, the worst case is this:
    ///
    /// 1. In a sum of n terms, in any order and any grouping, a term passes through at most n - 1 additions. Atomics
    ///    and split sums are only other orders, and a fused multiply-add only omits a rounding. So the error is at
    ///    most `growth(roundings) * magnitude`.
    /// 2. Each part of a complex sum is a real sum of twice as many terms, whose absolute values add up to no more
    ///    than `magnitude`. The errors of the two parts give a modulus at most sqrt(2) times as large as either.
    /// 3. The reference has an error of the same form, in f64.
    /// 4. Each operation may also flush a subnormal result to zero.
    #[inline]
    pub fn after(&self, roundings: u32) -> RoundedSumBound<'_> {
        let (steps_per_rounding, modulus_factor) = if self.is_complex {
            (2.0, std::f64::consts::SQRT_2)
        } else {
            (1.0, 1.0)
        };
        let steps = steps_per_rounding * f64::from(roundings);
        let relative = growth(self.roundoff, steps) + growth(unit_roundoff(DataType::F64), steps);
        RoundedSumBound {
            sums: self,
            modulus_factor,
            relative: relative + self.adder.error_of_alignment(),
            absolute: steps * self.underflow,
            if_representable: self.adder.error_of_exact_sum(),
        }
    }
}

/// A [`SumBound`] for one number of roundings. What is left to do for each sum is cheap, and can be vectorised.
pub struct RoundedSumBound<'a> {
    sums: &'a SumBound,
    modulus_factor: f64,
    /// The error of each part of a sum, relative to its magnitude.
    relative: f64,
    /// The error of each part from flushes to zero.
    absolute: f64,
    /// The error, relative to the magnitude, of a sum whose partial sums are all representable.
    if_representable: f64,
}

impl RoundedSumBound<'_> {
    /// Returns the allowed error of one sum, like [`SumBound::allowed_error`].
    #[inline(always)]
    pub fn allowed_error(&self, size: f64, magnitude: f64) -> f64 {
        let sums = self.sums;
        let in_compute = self.error_in_compute(magnitude);
        if magnitude <= sums.max_exact_in_output {
            // The output type holds the true sum, so rounding moves a value no further than that value is off.
            return if sums.output_roundoff > 0.0 {
                2.0 * in_compute
            } else {
                in_compute
            };
        }
        in_compute + sums.output_roundoff * (size + in_compute) + sums.output_underflow
    }

    /// Returns the error of a sum before it is rounded to the output type.
    #[inline(always)]
    fn error_in_compute(&self, magnitude: f64) -> f64 {
        let error = self.modulus_factor * (self.relative * magnitude + self.absolute);
        if magnitude <= self.sums.max_exact_in_compute {
            error.min(self.if_representable * magnitude)
        } else {
            error
        }
    }
}

/// Returns the largest number of terms for which a sum in `ty` can still be checked usefully.
///
/// Up to this length, small integers, whose products average 4 in magnitude, add up exactly with room left for alpha.
/// The bound for other data stays under 1/32 of the sum's magnitude.
pub fn max_checkable_sum_length(ty: DataType) -> usize {
    1 << (ty.digits().min(36) - 5)
}

/// The number of roundings that a division or a square root counts as.
///
/// A GPU may multiply by a reciprocal that is two units in the last place off, which is four roundoffs. Rounding the
/// product is the fifth.
pub const ROUNDINGS_OF_DIVISION: u32 = 5;

/// The number of roundings that constructing a plane rotation counts as.
///
/// Nothing cancels, so relative errors add up. Let d be the count for a division or a root; a scaled hypotenuse then
/// costs 2d + 2. The longest path leads to a complex sine, and costs 8d + 7 in all:
/// - The norm is two hypotenuses in a row: a division and a modulus (d, and 2d + 2), and then d + 2 for the rest of the
///   second hypotenuse.
/// - The phase is a modulus and a division (3d + 2).
/// - A product and a last division finish the sine (d + 1).
pub const ROUNDINGS_OF_ROTATION: u32 = 8 * ROUNDINGS_OF_DIVISION + 7;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::scalar::real;

    #[test]
    fn the_grain_is_the_lowest_set_bit() {
        assert_eq!(Grain::of(&[real(12.0), real(0.0), real(-8.0)]), Grain(2));
        assert_eq!(Grain::of(&[Value::new(3.0, 0.375)]), Grain(-3));
    }

    #[test]
    fn integer_sums_are_exact_only_while_they_fit() {
        let bound = SumBound::new(DataType::F32.into(), Grain(0));
        assert_eq!(bound.allowed_error(1.0, 16_777_216.0, 1000), 0.0);
        assert!(bound.allowed_error(1.0, 16_777_217.0, 1000) > 1000.0);
    }

    #[test]
    fn only_half_inputs_on_gfx11_have_the_inexact_adder() {
        for (architecture, input, adder) in [
            ("gfx1100", DataType::F16, Adder::Gfx11),
            ("gfx1151", DataType::BF16, Adder::Gfx11),
            ("gfx1100", DataType::F32, Adder::Ieee),
            ("gfx1100", DataType::I8, Adder::Ieee),
            ("gfx1030", DataType::F16, Adder::Ieee),
            ("gfx1201", DataType::F16, Adder::Ieee),
        ] {
            assert_eq!(Adder::of(architecture, input), adder, "{input} on {architecture}");
        }
    }

    #[test]
    fn gfx11_may_miss_zero_but_not_by_half_a_term() {
        let precision = Precision {
            input: DataType::F16,
            compute: DataType::F32,
            output: DataType::F32,
        };
        for adder in [Adder::Gfx11, Adder::Gfx11OnSubnormals] {
            let bound = SumBound::new(Arithmetic { precision, adder }, Grain(0));
            assert!((2f64.powi(-24)..2f64.powi(-18)).contains(&bound.allowed_error(0.0, 2.0, 2)));
            let terms = adder.max_integer_sum_length();
            assert!(bound.allowed_error(0.0, 5.0 * terms as f64, terms as u32) <= 0.5);
        }
    }

    #[test]
    fn one_rounding_allows_one_roundoff() {
        let bound = SumBound::new(DataType::F32.into(), Grain(-60)).allowed_error(1.0, 1.0, 1);
        assert!((bound / 2f64.powi(-24) - 1.0).abs() < 1e-6, "{bound}");
    }

    #[test]
    fn an_exact_sum_may_still_round_to_a_narrower_output() {
        let precision = Precision {
            input: DataType::F16,
            compute: DataType::F32,
            output: DataType::F16,
        };
        let bound = SumBound::new(precision.into(), Grain(0));
        assert_eq!(bound.allowed_error(2000.0, 2048.0, 100), 0.0);
        assert!((2.0..2.1).contains(&bound.allowed_error(4097.0, 5000.0, 100)));
    }
}
