//! Every tolerance, with its derivation. `docs/tolerances.md` explains them to users.
//!
//! The model is the standard one (Higham, *Accuracy and Stability of Numerical Algorithms*, chapter 3):
//! each operation gives the exact result times 1 + d, with |d| at most the unit roundoff u.

use std::ops::Deref;

use super::range::smallest_normal;
use crate::data::scalar::{DataType, Value};
use crate::os::simd::with_avx2;

/// 2^-digits: 2^-8 for bf16, 2^-11 for f16, 2^-24 for f32, 2^-53 for f64. Integers do not round.
pub fn unit_roundoff(ty: DataType) -> f64 {
    if ty.is_integer() {
        0.0
    } else {
        power_of_two(-(ty.digits() as i32))
    }
}

fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent.clamp(-1022, 1023) + 1023) as u64) << 52)
}

/// (1 + u)^n - 1: how far `n` roundings in a row can move a value, relative to it.
#[inline]
fn growth(u: f64, n: f64) -> f64 {
    if n * u < 0.01 {
        n * u / (1.0 - n * u)
    } else {
        (n * u).exp_m1()
    }
}

/// The exponent of the largest power of two that divides some values. A sum of multiples of 2^grain is
/// exact, in any order, as long as the sum of their magnitudes fits the significand.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Eq, Ord)]
pub struct Grain(pub i32);

impl Grain {
    /// Of zero, which every power of two divides.
    pub const COARSEST: Self = Self(1 << 12);
    /// Of quotients and roots, which are never taken to be exact.
    pub const FINEST: Self = Self(-Self::COARSEST.0);

    /// Values that are not finite do not count: no sum of theirs is exact.
    pub fn of(values: &[Value]) -> Self {
        const LANES: usize = 16;
        const FRACTION: u64 = (1 << 52) - 1;
        // The worth of a part's lowest set bit, found without counting bits, which vector code cannot.
        let lower = |least: f64, part: f64| {
            let bits = part.abs().to_bits();
            let higher_bits = if bits & FRACTION == 0 { 0 } else { bits & (bits - 1) };
            let lowest = part.abs() - f64::from_bits(higher_bits);
            if (lowest < least) & (lowest > 0.0) {
                lowest
            } else {
                least
            }
        };
        let (chunks, rest) = bytemuck::cast_slice::<_, f64>(values).as_chunks::<LANES>();
        let mut least = rest.iter().fold(f64::INFINITY, |least, &part| lower(least, part));
        if !chunks.is_empty() {
            let mut lanes = [least; LANES];
            with_avx2(
                #[inline(always)]
                || {
                    for chunk in chunks {
                        for lane in 0..LANES {
                            lanes[lane] = lower(lanes[lane], chunk[lane]);
                        }
                    }
                },
            );
            least = lanes.into_iter().fold(least, f64::min);
        }
        let bits = least.to_bits();
        match least.is_finite() {
            true => Self(((bits >> 52) as i32).max(1) - 1075 + (bits | 1 << 52).trailing_zeros() as i32),
            false => Self::COARSEST,
        }
    }

    /// Of products of one value of each.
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

/// What adds up the products.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Adder {
    /// It gives a sum exactly if it can hold it.
    Ieee,
    /// gfx11's dot and matrix instructions for 16-bit factors, which give 1 * 1 + (-1) * 1 = -2^-24.
    Gfx11,
    /// The same, where one factor of each product may be as small as a quarter of the least normal number.
    Gfx11OnSubnormals,
    /// gfx90a's matrix instructions for 16-bit factors. They add as `Ieee` does, but read a subnormal factor as zero.
    Gfx90a,
}

impl Adder {
    /// What a device of `architecture` may use for a sum of products of `input`.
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

    /// Returns whether it gives a sum exactly wherever it can hold every partial sum.
    pub fn adds_exactly(self) -> bool {
        matches!(self, Self::Ieee | Self::Gfx90a)
    }

    /// The error of a sum that IEEE arithmetic would give exactly, over its terms' magnitudes. It does not grow with
    /// the length: once a partial sum is four times the products that join it, what they lose is rounded away again.
    /// docs/tolerances.md derives 21 roundoffs (72 on subnormals), and 36 for joining partial sums and scaling.
    fn error_of_exact_sum(self) -> f64 {
        let roundoffs = match self {
            Self::Ieee | Self::Gfx90a => 0.0,
            Self::Gfx11 => 64.0,
            Self::Gfx11OnSubnormals => 128.0,
        };
        roundoffs * unit_roundoff(DataType::F32)
    }

    /// What aligning the addends loses beyond the roundings, over the terms' magnitudes: three units of a grid that
    /// is at most one roundoff of the larger product, or four if a factor is subnormal.
    fn error_of_alignment(self) -> f64 {
        let roundoffs = match self {
            Self::Ieee | Self::Gfx90a => 0.0,
            Self::Gfx11 => 3.0,
            Self::Gfx11OnSubnormals => 12.0,
        };
        roundoffs * unit_roundoff(DataType::F32)
    }

    /// The most small integers that a sum should have. Their products average under 5 in size, so the bound then stays
    /// under half of the smallest, and no error within it can hide a dropped one.
    pub fn longest_integer_sum(self) -> usize {
        match self {
            Self::Ieee | Self::Gfx90a => usize::MAX,
            _ => (0.5 / (5.0 * self.error_of_exact_sum())) as usize,
        }
    }
}

/// The types of a sum, and what adds it up.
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

/// The allowed error of sums that share their types and their grain.
pub struct SumBound {
    roundoff: f64,
    /// What rounding to a narrower output adds.
    output_roundoff: f64,
    is_complex: bool,
    underflow: f64,
    output_underflow: f64,
    /// Sums of magnitudes up to these are exact in the compute type, and in the output type.
    exact_up_to: [f64; 2],
    adder: Adder,
}

impl SumBound {
    pub fn new(Arithmetic { precision, adder }: Arithmetic, grain: Grain) -> Self {
        let Precision { input, compute, output } = precision;
        let is_complex = compute.is_complex();
        let exact_up_to = [compute, output].map(|ty| match ty {
            _ if ty.is_integer() => f64::INFINITY,
            _ if power_of_two(grain.0) < smallest_normal(ty) => 0.0,
            // A complex product's parts, by three multiplications or four, reach twice the product of the moduli.
            _ => power_of_two(grain.0 + ty.digits() as i32 - i32::from(is_complex)),
        });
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
            underflow: smallest_normal(compute),
            output_underflow: if is_narrowed { smallest_normal(output) } else { 0.0 },
            exact_up_to,
            adder,
        }
    }

    /// Where each flush to zero may lose `more` than the least normal number.
    pub fn losing_in_underflow(self, more: f64) -> Self {
        Self {
            underflow: self.underflow + more,
            ..self
        }
    }

    /// For a sum of modulus `size` whose terms' magnitudes add up to `magnitude`, where no term meets more
    /// than `roundings` operations.
    ///
    /// In a sum of n terms, in any order and any grouping, a term meets at most n - 1 additions; atomics
    /// and split sums are only other orders, and a fused multiply-add only leaves a rounding out. So the
    /// error is at most growth(roundings) * magnitude. A part of a complex sum is a real sum of twice as
    /// many terms, whose magnitudes add up to no more than the moduli do, and two such parts make a
    /// modulus at most sqrt(2) times as large. The reference's own error has the same form in f64.
    /// Each operation may also flush a subnormal result to zero.
    #[inline]
    pub fn of(&self, size: f64, magnitude: f64, roundings: u32) -> f64 {
        let of_any_sum = || {
            let (steps, parts) = if self.is_complex {
                (2.0, std::f64::consts::SQRT_2)
            } else {
                (1.0, 1.0)
            };
            let steps = steps * f64::from(roundings);
            let relative = growth(self.roundoff, steps) + growth(unit_roundoff(DataType::F64), steps);
            parts * ((relative + self.adder.error_of_alignment()) * magnitude + steps * self.underflow)
        };
        let in_compute = match (magnitude <= self.exact_up_to[0], self.adder) {
            (true, Adder::Ieee | Adder::Gfx90a) => 0.0,
            (true, adder) => of_any_sum().min(adder.error_of_exact_sum() * magnitude),
            (false, _) => of_any_sum(),
        };
        if magnitude <= self.exact_up_to[1] {
            // The output holds the true sum, so rounding to it moves a value no further than that value is off.
            return if self.output_roundoff > 0.0 {
                2.0 * in_compute
            } else {
                in_compute
            };
        }
        in_compute + self.output_roundoff * (size + in_compute) + self.output_underflow
    }
}

/// The most terms that a sum in `ty` should have. Small integers, whose products average 4 in size, then add up
/// exactly with room for alpha; and the bound for other data stays under 1/32 of the sum of magnitudes.
pub fn longest_telling_sum(ty: DataType) -> usize {
    1 << (ty.digits().min(36) - 5)
}

/// What a division or a square root counts as. A GPU may multiply by a reciprocal that is itself two
/// units in the last place off, which is four roundoffs, and then rounds the product.
pub const ROUNDINGS_OF_DIVISION: u32 = 5;

/// What making a plane rotation counts as. Nothing cancels in it, so relative errors add. With d for a division
/// or a root, a scaled hypotenuse costs 2d + 2. The longest path, to a complex sine, takes two of those in a row
/// for the norm (a division and a modulus, then the hypotenuse's d + 2), one with a division for the phase, a
/// product and a last division: 8d + 7.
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
        assert_eq!(bound.of(1.0, 16_777_216.0, 1000), 0.0);
        assert!(bound.of(1.0, 16_777_217.0, 1000) > 1000.0);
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
            assert!((2f64.powi(-24)..2f64.powi(-18)).contains(&bound.of(0.0, 2.0, 2)));
            let terms = adder.longest_integer_sum();
            assert!(bound.of(0.0, 5.0 * terms as f64, terms as u32) <= 0.5);
        }
    }

    #[test]
    fn one_rounding_allows_one_roundoff() {
        let bound = SumBound::new(DataType::F32.into(), Grain(-60)).of(1.0, 1.0, 1);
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
        assert_eq!(bound.of(2000.0, 2048.0, 100), 0.0);
        assert!((2.0..2.1).contains(&bound.of(4097.0, 5000.0, 100)));
    }
}
