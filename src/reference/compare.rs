//! Compares a result with its expected values, element by element.

use super::range::largest;
use crate::data::dense::Dense;
use crate::data::number::Number;
use crate::data::scalar::{DataType, Value, modulus, real};
use crate::os::simd::with_avx2;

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

    /// Returns the largest [`error_ratio`] of `got`, which holds values of `ty`.
    pub fn worst_ratio(&self, ty: DataType, got: &[Value]) -> f64 {
        worst_ratio(ty, got, &self.values.values, &self.bounds)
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

/// Returns whether two slices of the same length hold equal numbers. Unlike `==`, it can be vectorised.
pub fn are_equal<T: Number>(got: &[T], want: &[T]) -> bool {
    assert_eq!(got.len(), want.len(), "there must be an expected value for each result");
    let pairs = bytemuck::cast_slice::<T, f64>(got)
        .iter()
        .zip(bytemuck::cast_slice::<T, f64>(want));
    with_avx2(
        #[inline(always)]
        || pairs.fold(true, |are_equal, (got, want)| are_equal & (got == want)),
    )
}

/// Returns the largest [`error_ratio`] of any element. The values are right if it is at most 1.
///
/// `bounds` is empty if all elements must be exact.
pub fn worst_ratio<T: Number>(ty: DataType, got: &[T], want: &[T], bounds: &[f64]) -> f64 {
    if are_equal(got, want) {
        return 0.0;
    }
    // This loop has no branch, and decides nearly every comparison.
    if bounds.len() == want.len() {
        let bits_of_squares = got.iter().zip(want).zip(bounds).map(|((&got, &want), &bound)| {
            let bound = if bound < f64::INFINITY { bound } else { f64::NAN };
            let square = ((got - want) / bound).squared_modulus();
            // The bit patterns of non-negative floats sort as their values do, with NaN last.
            if got == want { 0 } else { square.abs().to_bits() as i64 }
        });
        let largest = with_avx2(
            #[inline(always)]
            || bits_of_squares.fold(0, i64::max),
        );
        let square = f64::from_bits(largest as u64);
        if square < 1.0 {
            return square.sqrt();
        }
    }
    let bound = |index| bounds.get(index).copied().unwrap_or(0.0);
    (0..want.len())
        .map(|index| error_ratio(ty, got[index].to_value(), want[index].to_value(), bound(index)))
        .fold(0.0, f64::max)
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
    // Some references work in complex numbers, where an infinity times a real number has an imaginary part of NaN.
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
    fn the_worst_ratio_is_that_of_the_worst_element() {
        let special = [0.0, 1.0, 1.5, 3.0, 1e-170, 1e-200, 1e200, f64::INFINITY, f64::NAN];
        for (got, want) in special.into_iter().flat_map(|got| special.map(|want| (got, want))) {
            for bound in special {
                let alone = error_ratio(DataType::F64, real(got), real(want), bound).max(0.25);
                let worst = worst_ratio(DataType::F64, &[1.0, got, 5.0], &[1.0, want, 6.0], &[0.0, bound, 4.0]);
                assert_eq!(worst, alone, "{got} for {want}, within {bound}");
            }
        }
    }

    #[test]
    fn a_complex_error_is_its_modulus() {
        assert_eq!(
            error_ratio(DataType::C64, Value::new(103.0, 4.0), real(100.0), 10.0),
            0.5
        );
    }
}
