//! The two types in which references compute: `f64` for real data, and complex `f64` for complex data.

use std::ops::{Div, Mul};

use bytemuck::Pod;
use num_traits::NumAssign;

use super::scalar::{Value, modulus, real};

/// A real or complex `f64`. Every element type converts to one of the two without loss.
pub trait Number: NumAssign + Mul<f64, Output = Self> + Div<f64, Output = Self> + Pod + Send + Sync {
    const IS_COMPLEX: bool;

    /// Converts `value`. A real number drops the imaginary part.
    fn from_value(value: Value) -> Self;
    fn to_value(self) -> Value;
    fn conj(self) -> Self;
    fn modulus(self) -> f64;
    fn squared_modulus(self) -> f64;
    /// Returns `|re| + |im|`.
    fn l1_norm(self) -> f64;
}

impl Number for f64 {
    const IS_COMPLEX: bool = false;

    #[inline(always)]
    fn from_value(value: Value) -> Self {
        value.re
    }

    #[inline(always)]
    fn to_value(self) -> Value {
        real(self)
    }

    #[inline(always)]
    fn conj(self) -> Self {
        self
    }

    #[inline(always)]
    fn modulus(self) -> f64 {
        self.abs()
    }

    #[inline(always)]
    fn squared_modulus(self) -> f64 {
        self * self
    }

    #[inline(always)]
    fn l1_norm(self) -> f64 {
        self.abs()
    }
}

impl Number for Value {
    const IS_COMPLEX: bool = true;

    #[inline(always)]
    fn from_value(value: Value) -> Self {
        value
    }

    #[inline(always)]
    fn to_value(self) -> Value {
        self
    }

    #[inline(always)]
    fn conj(self) -> Self {
        Value::conj(&self)
    }

    #[inline(always)]
    fn modulus(self) -> f64 {
        modulus(self)
    }

    #[inline(always)]
    fn squared_modulus(self) -> f64 {
        self.norm_sqr()
    }

    #[inline(always)]
    fn l1_norm(self) -> f64 {
        Value::l1_norm(&self)
    }
}
