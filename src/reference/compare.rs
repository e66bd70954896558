//! Compares a result with its expected values, element by element.

use super::range::largest;
use crate::data::dense::Dense;
use crate::data::scalar::{DataType, Value, modulus, real};

/// The values that a library must return, each with its allowed error.
#[derive(Clone, Debug)]
pub struct Expected {
    pub values: Dense,
    /// The allowed error of each element. It is empty if all elements must be exact.
    pub bounds: Vec<f64>,
    /// The number of terms in the longest sum. Only upstream's tolerance rules use it.
    pub longest_sum: usize,
    /// The number of multiplications needed to compute the values, for `--bench`. It is 0 where none are counted.
    pub products: u64,
}

impl Expected {
    /// Expects `values` with no error at all.
    pub fn exactly(values: Dense) -> Self {
        Self {
            values,
            bounds: Vec::new(),
            longest_sum: 0,
            products: 0,
        }
    }

    /// Expects the zero-based `indices`, shifted by `base`.
    pub fn indices(indices: &[usize], base: usize) -> Self {
        Self::exactly(Dense::column(
            indices.iter().map(|index| real((index + base) as f64)).collect(),
        ))
    }

    /// Returns the allowed error of the element at `index`.
    #[inline]
    pub fn bound(&self, index: usize) -> f64 {
        self.bounds.get(index).copied().unwrap_or(0.0)
    }
}

/// The check of a solve or a factorisation: its result is multiplied back, and compared with its input.
pub struct Residual {
    /// The input as rebuilt from the library's result, such as `A * x` or `L * U`.
    pub rebuilt: Vec<Value>,
    /// The original input, with the allowed error of each element.
    pub expected: Expected,
    /// True if the library's inputs are far from overflow and underflow in their type.
    pub operands_fit: bool,
}

/// Returns the error of `got` divided by `bound`. A ratio of at most 1 is acceptable.
///
/// An infinity or a NaN has ratio 0 where the reference has one too, or where overflow is within the bound.
#[inline]
pub fn error_ratio(ty: DataType, got: Value, want: Value, bound: f64) -> f64 {
    if got == want {
        return 0.0;
    }
    let ratio = modulus(got - want) / bound;
    if ratio <= 1.0 && bound.is_finite() {
        return ratio;
    }
    // The reference works in complex numbers, where an infinity times a real number has an imaginary part of NaN.
    let want = if ty.is_complex() { want } else { real(want.re) };
    let overflowed = |got: f64, want: f64| got.is_infinite() && got.signum() * want + bound > largest(ty);
    let is_expected = if ty.is_complex() && want.is_infinite() {
        // Complex arithmetic turns an infinity into NaN in either part, depending on the formula.
        !got.is_finite()
    } else if want.is_nan() {
        got.is_nan()
    } else if want.is_infinite() {
        got == want
    } else {
        bound.is_finite() && (overflowed(got.re, want.re) || overflowed(got.im, want.im))
    };
    if is_expected {
        0.0
    } else if ratio > 1.0 {
        ratio
    } else {
        f64::INFINITY
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passes(ty: DataType, got: f64, want: f64, bound: f64) -> bool {
        error_ratio(ty, real(got), real(want), bound) <= 1.0
    }

    #[test]
    fn nan_and_infinity_pass_only_where_expected() {
        let nan = f64::NAN;
        let inf = f64::INFINITY;
        assert!(passes(DataType::F32, nan, nan, nan) && passes(DataType::F32, inf, inf, inf));
        assert_eq!(error_ratio(DataType::F32, real(inf), Value::new(inf, nan), nan), 0.0);
        assert!(passes(DataType::F16, inf, 70_000.0, 1.0));
        for (got, want, bound) in [
            (nan, 1.0, 1.0),
            (1.0, nan, nan),
            (inf, 1.0, 1.0),
            (-inf, inf, inf),
            (1.0, inf, inf),
        ] {
            assert!(!passes(DataType::F32, got, want, bound), "{got} for {want}");
        }
    }

    #[test]
    fn a_bound_that_is_not_finite_accepts_nothing_wrong() {
        assert!(!passes(DataType::F64, 2.0, 1.0, f64::INFINITY));
        assert!(!passes(DataType::F64, 2.0, 1.0, f64::NAN));
    }

    #[test]
    fn a_complex_error_is_its_modulus() {
        assert_eq!(
            error_ratio(DataType::C64, Value::new(103.0, 4.0), real(100.0), 10.0),
            0.5
        );
    }
}
