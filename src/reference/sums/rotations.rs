//! The references for plane rotations, as BLAS constructs and encodes them.

use crate::data::dense::Dense;
use crate::data::scalar::{DataType, ONE, Value, ZERO, modulus, real};
use crate::reference::compare::{Expected, Residual};
use crate::reference::tolerance::{Grain, ROUNDINGS_OF_ROTATION, SumBound};

/// The multiple of the machine epsilon that rocblas-test allows a rotation.
const UPSTREAM_EPSILONS: usize = 1000;

/// Returns the expected result for pairs of a value and the magnitude that its error bound is relative to.
fn expected(values: &[(Value, f64)], ty: DataType) -> Expected {
    let bound = SumBound::new(ty.into(), Grain::FINEST);
    Expected {
        values: Dense::column(values.iter().map(|(value, _)| *value).collect()),
        bounds: values
            .iter()
            .map(|&(_, magnitude)| bound.allowed_error(0.0, magnitude, ROUNDINGS_OF_ROTATION))
            .collect(),
        longest_sum: UPSTREAM_EPSILONS,
        products: 0,
    }
}

/// Returns `[r, z, c, s]` for the Givens rotation that takes (a, b) to (r, 0). Only real types have z, which encodes c
/// and s.
pub fn givens(a: Value, b: Value, ty: DataType) -> [Value; 4] {
    let size_a = modulus(a);
    let size_b = modulus(b);
    let length = size_a.hypot(size_b);
    if length == 0.0 {
        [ZERO, ZERO, ONE, ZERO]
    } else {
        let leader = if size_a > size_b || (ty.is_complex() && size_a > 0.0) {
            a
        } else {
            b
        };
        let r = leader / modulus(leader) * length;
        let c = real((a / r).re);
        let s = (b / r).conj();
        let z = if size_a > size_b {
            s
        } else if c == ZERO {
            ONE
        } else {
            ONE / c
        };
        [r, z, c, s]
    }
}

/// Returns one of the results of [`givens`] with its error bound.
pub fn expected_rotation_value(value: Value, ty: DataType) -> Expected {
    expected(&[(value, modulus(value))], ty)
}

/// The matrix H of a modified Givens rotation, row by row.
#[derive(Default)]
pub struct ModifiedRotation(pub [[f64; 2]; 2]);

impl ModifiedRotation {
    /// Decodes the five parameters of rotm and rotmg. Returns `None` if the first, the flag, is invalid.
    pub fn decode([flag, h11, h21, h12, h22]: [f64; 5]) -> Option<Self> {
        Some(Self(match flag {
            -2.0 => [[1.0, 0.0], [0.0, 1.0]],
            -1.0 => [[h11, h12], [h21, h22]],
            0.0 => [[1.0, h12], [h21, 1.0]],
            1.0 => [[h11, 1.0], [-1.0, h22]],
            _ => return None,
        }))
    }

    /// Returns the residual of the equations that define H, since several matrices are correct for one problem.
    ///
    /// H must take (x, y) to (new x, 0), and satisfy `H' diag(new weights) H = diag(weights)`.
    pub fn residual(&self, [d1, d2, x, y]: [f64; 4], [new_d1, new_d2, new_x]: [f64; 3], ty: DataType) -> Residual {
        let [[h11, h12], [h21, h22]] = self.0;
        let equations = [
            (h11 * x, h12 * y, new_x),
            (h21 * x, h22 * y, 0.0),
            (new_d1 * h11 * h11, new_d2 * h21 * h21, d1),
            (new_d1 * h11 * h12, new_d2 * h21 * h22, 0.0),
            (new_d1 * h12 * h12, new_d2 * h22 * h22, d2),
        ];
        Residual {
            rebuilt: equations.map(|(first, second, _)| real(first + second)).into(),
            expected: expected(
                &equations.map(|(first, second, sum)| (real(sum), first.abs() + second.abs())),
                ty,
            ),
            operands_fit: true,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_givens(a: Value, b: Value, ty: DataType, wanted: [Option<Value>; 4]) {
        for (found, wanted) in givens(a, b, ty).iter().zip(wanted) {
            assert!(wanted.is_none_or(|wanted| modulus(found - wanted) < 1e-15), "{found:?}");
        }
    }

    #[test]
    fn rotations_worked_by_hand() {
        let reals = |values: [f64; 4]| values.map(|value| Some(real(value)));
        assert_givens(real(4.0), real(-3.0), DataType::F64, reals([5.0, -0.6, 0.8, -0.6]));
        assert_givens(
            real(3.0),
            real(-4.0),
            DataType::F64,
            reals([-5.0, -5.0 / 3.0, -0.6, 0.8]),
        );
        assert_givens(ZERO, real(-2.0), DataType::F64, reals([-2.0, 1.0, 0.0, 1.0]));
        let wanted = [
            Some(Value::new(0.0, 5.0)),
            None,
            Some(real(0.6)),
            Some(Value::new(0.0, 0.8)),
        ];
        assert_givens(Value::new(0.0, 3.0), real(4.0), DataType::C64, wanted);
    }

    #[test]
    fn a_modified_rotation_worked_by_hand() {
        let rotation = ModifiedRotation::decode([0.0, f64::NAN, -0.5, 0.5, f64::NAN]).unwrap();
        let residual = rotation.residual([5.0, 5.0, 2.0, 1.0], [4.0, 4.0, 2.5], DataType::F32);
        assert_eq!(residual.rebuilt, [2.5, 0.0, 5.0, 0.0, 5.0].map(real));
        assert_eq!(residual.rebuilt, residual.expected.values.values);
    }
}
