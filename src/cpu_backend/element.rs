//! The number types in which the CPU backend computes.

use std::ops::Neg;

use half::f16;
use num_complex::{Complex, Complex32, Complex64};
use num_traits::NumAssign;

use crate::data::scalar::{DataType, Value};

/// A number type in which a call can be computed. Arithmetic is rounded to it, as on a GPU.
pub trait Element: bytemuck::Pod + NumAssign + Neg<Output = Self> + Send {
    const TYPE: DataType;

    fn conj(self) -> Self {
        self
    }

    fn conj_if(self, conjugate: bool) -> Self {
        if conjugate { self.conj() } else { self }
    }

    /// Converts this number to complex `f64`, exactly.
    fn widen(self) -> Value {
        Self::TYPE.decode(bytemuck::bytes_of(&self))
    }

    /// Rounds `value` to this type.
    fn narrow(value: Value) -> Self {
        let mut element = Self::zeroed();
        Self::TYPE.encode(value, bytemuck::bytes_of_mut(&mut element));
        element
    }

    /// Returns the modulus, rounded to this type's precision.
    fn magnitude(self) -> f64 {
        Self::narrow(Value::from(self.widen().norm())).widen().re
    }

    /// Divides, after scaling both numbers so that squaring a complex divisor cannot overflow.
    fn divided_by(self, divisor: Self) -> Self {
        if !Self::TYPE.is_complex() {
            return self / divisor;
        }
        let scale = Self::narrow(Value::from((-divisor.widen().l1_norm().log2().floor()).exp2()));
        (self * scale) / (divisor * scale)
    }

    /// Returns `alpha * sum + beta * self`. If `beta` is zero, `self` is ignored, even if it is NaN.
    fn updated(self, alpha: Self, sum: Self, beta: Self) -> Self {
        if beta.is_zero() {
            alpha * sum
        } else {
            alpha * sum + beta * self
        }
    }
}

impl Element for f16 {
    const TYPE: DataType = DataType::F16;
}

impl Element for f32 {
    const TYPE: DataType = DataType::F32;
}

impl Element for f64 {
    const TYPE: DataType = DataType::F64;
}

impl Element for i32 {
    const TYPE: DataType = DataType::I32;
}

impl Element for Complex32 {
    const TYPE: DataType = DataType::C32;

    fn conj(self) -> Self {
        Complex::conj(&self)
    }
}

impl Element for Complex64 {
    const TYPE: DataType = DataType::C64;

    fn conj(self) -> Self {
        Complex::conj(&self)
    }
}
