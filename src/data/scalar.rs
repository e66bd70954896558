//! Element types. A type is a run-time value here, so that one routine body serves them all.

use half::{bf16, f16};
use num_complex::Complex;

/// The widest type in which references compute. Every element type converts to it without loss, integers up to 2^53.
pub type Value = Complex<f64>;

pub const ZERO: Value = Value::new(0.0, 0.0);
pub const ONE: Value = Value::new(1.0, 0.0);

/// Returns the value with this real part and no imaginary part.
pub fn real(value: f64) -> Value {
    Value::new(value, 0.0)
}

/// Returns `|value|`. It avoids the cost of `hypot` where squaring neither overflows nor underflows.
#[inline]
pub fn modulus(value: Value) -> f64 {
    if value.im == 0.0 {
        return value.re.abs();
    }
    let squared = value.norm_sqr();
    if squared.is_normal() {
        squared.sqrt()
    } else {
        value.norm()
    }
}

/// The type of an array's elements. The discriminants are those of `hipDataType`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::FromRepr)]
#[repr(u8)]
pub enum DataType {
    #[strum(to_string = "f32_r")]
    F32 = 0,
    #[strum(to_string = "f64_r")]
    F64 = 1,
    #[strum(to_string = "f16_r")]
    F16 = 2,
    #[strum(to_string = "i8_r")]
    I8 = 3,
    #[strum(to_string = "f32_c")]
    C32 = 4,
    #[strum(to_string = "f64_c")]
    C64 = 5,
    #[strum(to_string = "i32_r")]
    I32 = 10,
    #[strum(to_string = "bf16_r")]
    BF16 = 14,
    #[strum(to_string = "i64_r")]
    I64 = 24,
}

impl DataType {
    pub const REAL_FLOATS: &[Self] = &[Self::F32, Self::F64];
    pub const COMPLEX_FLOATS: &[Self] = &[Self::C32, Self::C64];
    pub const FLOATS: &[Self] = &[Self::F32, Self::F64, Self::C32, Self::C64];

    /// Returns the size of one element in bytes.
    #[inline(always)]
    pub const fn size(self) -> usize {
        match self {
            Self::I8 => 1,
            Self::F16 | Self::BF16 => 2,
            Self::F32 | Self::I32 => 4,
            Self::F64 | Self::C32 | Self::I64 => 8,
            Self::C64 => 16,
        }
    }

    pub const fn is_complex(self) -> bool {
        matches!(self, Self::C32 | Self::C64)
    }

    pub const fn is_integer(self) -> bool {
        matches!(self, Self::I8 | Self::I32 | Self::I64)
    }

    /// Returns the type of each part of a complex type. A real type is returned unchanged.
    pub const fn real_part(self) -> Self {
        match self {
            Self::C32 => Self::F32,
            Self::C64 => Self::F64,
            other => other,
        }
    }

    /// Returns the number of bits in the significand, with the implicit one. For an integer, it is the width without
    /// the sign.
    pub const fn digits(self) -> u32 {
        match self {
            Self::I8 => 7,
            Self::BF16 => 8,
            Self::F16 => 11,
            Self::F32 | Self::C32 => 24,
            Self::I32 => 31,
            Self::F64 | Self::C64 => 53,
            Self::I64 => 63,
        }
    }

    /// Calls `work(self)` with the type as a constant.
    ///
    /// An `#[inline(always)]` closure is thus compiled once for each common type, and its loops do not branch on the
    /// type for every element.
    #[inline(always)]
    pub fn specialise<R>(self, work: impl FnOnce(Self) -> R) -> R {
        match self {
            Self::F32 => work(Self::F32),
            Self::F64 => work(Self::F64),
            Self::C32 => work(Self::C32),
            Self::C64 => work(Self::C64),
            Self::I32 => work(Self::I32),
            Self::BF16 => work(Self::BF16),
            Self::F16 => work(Self::F16),
            Self::I8 | Self::I64 => work(self),
        }
    }

    /// Returns `value` rounded to this type.
    #[inline(always)]
    pub fn round(self, value: Value) -> Value {
        let mut bytes = [0; 16];
        self.encode(value, &mut bytes[..self.size()]);
        self.decode(&bytes[..self.size()])
    }

    /// Writes one element. `bytes` must have the element's size.
    #[inline(always)]
    pub fn encode(self, value: Value, bytes: &mut [u8]) {
        match self {
            Self::F16 => put(bytes, f16::from_f64(value.re)),
            Self::BF16 => put(bytes, bf16::from_f64(value.re)),
            Self::F32 => put(bytes, value.re as f32),
            Self::F64 => put(bytes, value.re),
            Self::C32 => put(bytes, [value.re as f32, value.im as f32]),
            Self::C64 => put(bytes, value),
            Self::I8 => put(bytes, value.re as i8),
            Self::I32 => put(bytes, value.re as i32),
            Self::I64 => put(bytes, value.re as i64),
        }
    }

    /// Reads one element. `bytes` must have the element's size.
    #[inline(always)]
    pub fn decode(self, bytes: &[u8]) -> Value {
        use bytemuck::pod_read_unaligned as get;
        match self {
            Self::F16 => real(widen_half(get(bytes)).into()),
            Self::BF16 => real(get::<bf16>(bytes).to_f32().into()),
            Self::F32 => real(get::<f32>(bytes).into()),
            Self::F64 => real(get(bytes)),
            Self::C32 => {
                let [re, im] = get::<[f32; 2]>(bytes);
                Value::new(re.into(), im.into())
            }
            Self::C64 => get(bytes),
            Self::I8 => real(get::<i8>(bytes).into()),
            Self::I32 => real(get::<i32>(bytes).into()),
            Self::I64 => real(get::<i64>(bytes) as f64),
        }
    }

    /// Returns eight bytes of the pattern that fills guards, gaps and outputs that are not yet written.
    ///
    /// For floats it is a signalling NaN. Arithmetic turns that into a quiet one, so even a stray `y[n] += 0` changes
    /// the bits. For integers it is far outside the range of valid indices.
    pub const fn poison(self) -> [u8; 8] {
        let word: u64 = match self.real_part() {
            Self::F16 => 0xfda5_fda5_fda5_fda5,
            Self::BF16 => 0xffa5_ffa5_ffa5_ffa5,
            Self::F32 => 0xffa5_a5a5_ffa5_a5a5,
            Self::F64 => 0xfff5_a5a5_a5a5_a5a5,
            _ => 0xa5a5_a5a5_a5a5_a5a5,
        };
        word.to_ne_bytes()
    }

    /// Returns eight bytes of poison like [`Self::poison`], for a library that rejects NaN wherever it is. Each
    /// element is far larger than any generated value.
    pub const fn finite_poison(self) -> [u8; 8] {
        let word: u64 = match self.real_part() {
            Self::F16 => 0xf1a5_f1a5_f1a5_f1a5,
            Self::BF16 => 0xd9a5_d9a5_d9a5_d9a5,
            Self::F32 => 0xd9a5_a5a5_d9a5_a5a5,
            Self::F64 => 0xd5a5_a5a5_a5a5_a5a5,
            _ => return self.poison(),
        };
        word.to_ne_bytes()
    }

    /// Returns the smallest positive normal number, or 0 for an integer type.
    pub fn smallest_normal(self) -> f64 {
        match self.real_part() {
            Self::F16 => half::f16::MIN_POSITIVE.into(),
            Self::F32 | Self::BF16 => f32::MIN_POSITIVE.into(),
            Self::F64 => f64::MIN_POSITIVE,
            _ => 0.0,
        }
    }

    /// Returns whether a part of `value` is NaN, infinite, or subnormal in this type.
    pub fn is_abnormal(self, value: Value) -> bool {
        let is_abnormal = |part: f64| !part.is_finite() || (part != 0.0 && part.abs() < self.smallest_normal());
        is_abnormal(value.re) || is_abnormal(value.im)
    }
}

/// Converts the bits of an f16 to f32. `f16::to_f32` checks the CPU's features at every call, which prevents
/// vectorisation.
#[inline(always)]
fn widen_half(bits: u16) -> f32 {
    const INFINITY: u32 = 0x7c00;
    /// The factor 2^112, where 112 is the difference between the two types' exponent biases.
    const REBIAS: f32 = f32::from_bits((127 + 112) << 23);
    let sign = u32::from(bits & 0x8000) << 16;
    let size = u32::from(bits & 0x7fff);
    let wide = if size < INFINITY {
        (f32::from_bits(size << 13) * REBIAS).to_bits()
    } else {
        0xff << 23 | size << 13
    };
    f32::from_bits(sign | wide)
}

#[inline(always)]
fn put<T: bytemuck::Pod>(bytes: &mut [u8], value: T) {
    bytes.copy_from_slice(bytemuck::bytes_of(&value));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_keeps_only_what_the_type_holds() {
        let value = Value::new(1.0 + 2f64.powi(-30), 3.0);
        assert_eq!(DataType::F32.round(value), ONE);
        assert_eq!(DataType::C32.round(value), Value::new(1.0, 3.0));
        assert_eq!(DataType::C64.round(value), value);
    }

    #[test]
    fn every_half_widens_to_its_own_value() {
        for (found, expected) in (0..=u16::MAX).map(|bits| (widen_half(bits), f16::from_bits(bits).to_f32())) {
            assert!(
                found.to_bits() == expected.to_bits() || found.is_nan() && expected.is_nan(),
                "{expected}"
            );
        }
    }

    #[test]
    fn float_poison_is_nan() {
        for ty in [DataType::F16, DataType::BF16, DataType::F32, DataType::F64] {
            assert!(ty.decode(&ty.poison()[..ty.size()]).re.is_nan(), "{ty}");
        }
    }

    #[test]
    fn the_modulus_of_a_huge_value_is_finite() {
        assert_eq!(modulus(Value::new(3.0, -4.0) * 2f64.powi(700)), 5.0 * 2f64.powi(700));
    }
}
