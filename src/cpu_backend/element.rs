//! The types in which the host library computes.

use std::ops::Neg;

use half::f16;
use num_complex::{Complex, Complex32, Complex64};
use num_traits::NumAssign;

use crate::data::scalar::{DataType, Value};

pub trait Element: bytemuck::Pod + NumAssign + Neg<Output = Self> + Send {
    const TYPE: DataType;

    fn conj(self) -> Self {
        self
    }

    fn conj_if(self, conjugate: bool) -> Self {
        if conjugate { self.conj() } else { self }
    }

    fn widen(self) -> Value {
        Self::TYPE.decode(bytemuck::bytes_of(&self))
    }

    fn narrow(value: Value) -> Self {
        let mut element = Self::zeroed();
        Self::TYPE.encode(value, bytemuck::bytes_of_mut(&mut element));
        element
    }

    /// The modulus, rounded to working precision.
    fn magnitude(self) -> f64 {
        Self::narrow(Value::from(self.widen().norm())).widen().re
    }

    /// Division that does not overflow in squaring a complex divisor.
    fn over(self, divisor: Self) -> Self {
        if !Self::TYPE.is_complex() {
            return self / divisor;
        }
        let scale = Self::narrow(Value::from((-divisor.widen().l1_norm().log2().floor()).exp2()));
        (self * scale) / (divisor * scale)
    }

    /// `alpha * sum + beta * self`, where a zero `beta` means that `self` is not read.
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
