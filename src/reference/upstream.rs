//! The fixed tolerances of `hipsparse-test` and `rocblas-test`, for comparison with the derived bounds.

use super::compare::Expected;
use crate::data::scalar::{DataType, Value, modulus};

/// One of upstream's ways of comparing a result with its reference.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rule {
    /// Each part must be within four units in the last place.
    Ulps,
    /// hipSPARSE's near check, which allows each part an error relative to its expected value.
    Relative,
    /// rocBLAS's near check, which allows an absolute error that grows with the length of the sum.
    Absolute,
    /// The check of rocBLAS's solvers, in which the relative 1-norm of the error must be at most `40 * eps * n`.
    Norm,
    /// rocBLAS's near check of a gemm on gfx11, whose inputs have this 16-bit type.
    Gfx11(DataType),
}

fn epsilon(ty: DataType) -> f64 {
    2f64.powi(1 - ty.digits() as i32)
}

impl Rule {
    /// Returns a function that maps an element's index to its error ratio and to the error that this rule allows.
    pub fn judge<'a>(
        self,
        ty: DataType,
        got: &'a [Value],
        expected: &'a Expected,
    ) -> impl Fn(usize) -> (f64, f64) + 'a {
        let want = &expected.values.values;
        let length = expected.longest_sum.max(1) as f64;
        let norm = |values: &mut dyn Iterator<Item = Value>| {
            if self == Self::Norm {
                values.map(modulus).sum()
            } else {
                0.0
            }
        };
        let error_norm: f64 = norm(&mut got.iter().zip(want).map(|(got, want)| got - want));
        let allowed_norm = 40.0 * epsilon(ty) * length * norm(&mut want.iter().copied());
        move |index| {
            // Upstream's reference is computed in, or rounded to, the result's type.
            let got = got[index];
            let want = ty.round(want[index]);
            if self == Self::Norm {
                return (ratio(error_norm, allowed_norm), allowed_norm);
            }
            let part = |got: f64, want: f64| {
                let allowed = self.allowed(ty, want, length);
                let is_same = got == want || (got.is_nan() && want.is_nan());
                let error_ratio = if is_same {
                    0.0
                } else {
                    ratio((got - want).abs(), allowed)
                };
                (error_ratio, allowed)
            };
            let re = part(got.re, want.re);
            let im = part(got.im, want.im);
            if im.0 > re.0 { im } else { re }
        }
    }

    fn allowed(self, ty: DataType, want: f64, length: f64) -> f64 {
        use DataType::{BF16, C32, C64, F16, F32, F64, I8, I32, I64};
        match (self, ty) {
            (_, I8 | I32 | I64) => 0.0,
            (Self::Gfx11(BF16), _) => length / 10.0,
            (Self::Gfx11(_), _) => length / 100.0,
            (Self::Relative, F16) => (1e-2 * want.abs()).max(1e-3),
            (Self::Relative, BF16) => (1e-1 * want.abs()).max(1e-2),
            (Self::Relative, F32 | C32) => (1e-3 * want.abs()).max(10.0 * epsilon(ty)),
            (Self::Relative, F64 | C64) => (1e-10 * want.abs()).max(10.0 * epsilon(ty)),
            (Self::Absolute, F16) => length / 900.0,
            (Self::Absolute, BF16) => length / 100.0,
            (Self::Absolute, F32 | F64) => length * epsilon(ty),
            (Self::Absolute, C32) => length * 1e-4 * std::f64::consts::FRAC_1_SQRT_2,
            (Self::Absolute, C64) => length * 1e-6 * std::f64::consts::FRAC_1_SQRT_2,
            // Narrower types are widened to f32 first.
            (Self::Ulps | Self::Norm, _) => {
                4.0 * epsilon(if ty.size() == 2 { F32 } else { ty }) * want.abs().log2().floor().exp2()
            }
        }
    }
}

fn ratio(error: f64, allowed: f64) -> f64 {
    if error == 0.0 {
        return 0.0;
    }
    let ratio = error / allowed;
    if ratio.is_nan() { f64::INFINITY } else { ratio }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::dense::Dense;

    fn passes(rule: Rule, ty: DataType, got: Value, want: Value) -> bool {
        rule.judge(ty, &[got], &Expected::exactly(Dense::column(vec![want])))(0).0 <= 1.0
    }

    #[test]
    fn the_near_check_judges_a_small_imaginary_part_alone() {
        assert!(!passes(
            Rule::Relative,
            DataType::C64,
            Value::new(100.0, 3.3e-15),
            Value::new(100.0, 0.0)
        ));
    }

    #[test]
    fn the_near_check_accepts_half_of_a_floats_digits() {
        assert!(passes(
            Rule::Relative,
            DataType::F32,
            (1.0 + 2f64.powi(-12)).into(),
            1.0.into()
        ));
    }

    #[test]
    fn the_exact_check_allows_four_steps() {
        let ulps = |count: f64| {
            passes(
                Rule::Ulps,
                DataType::F32,
                (1.0 + count * 2f64.powi(-23)).into(),
                1.0.into(),
            )
        };
        assert!(ulps(4.0) && !ulps(5.0));
    }
}
