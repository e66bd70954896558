//! The references for asum, nrm2, iamax and iamin.

use super::Sums;
use crate::data::dense::Dense;
use crate::data::scalar::{DataType, Value, real};
use crate::reference::compare::Expected;
use crate::reference::tolerance::{Arithmetic, Grain, ROUNDINGS_OF_DIVISION, SumBound, round_like_gpu};

/// Returns the absolute values of the elements of `x`. A complex element gives two, one for each part.
fn parts(x: &Dense, ty: DataType) -> Dense {
    let size = |part: f64| real(part.abs());
    Dense::column(if ty.is_complex() {
        bytemuck::cast_slice(&x.values).iter().copied().map(size).collect()
    } else {
        x.values.iter().map(|value| size(value.re)).collect()
    })
}

/// Returns the sum of `|re| + |im|` over `x`.
pub fn absolute_sum(x: &Dense, ty: DataType) -> Expected {
    Sums::of(parts(x, ty)).total().within(ty.real_part())
}

/// Returns the Euclidean norm of `x`.
///
/// An error e in the sum of squares s moves its root by at most `e / sqrt(s)`, and the root itself rounds too. A
/// library may divide each element by a scale before squaring it, and multiply back at the end. The sum then stays
/// exact only if every part is a power of two.
pub fn norm(x: &Dense, precision: impl Into<Arithmetic>) -> Expected {
    let precision: Arithmetic = precision.into();
    let parts = parts(x, precision.input);
    root_of(Sums::of(parts.clone()).times_each(&parts), &parts, precision)
}

/// Returns the norm as a library computes it that rounds each square to the type of `x`.
pub fn norm_of_rounded_squares(x: &Dense, precision: impl Into<Arithmetic>) -> Expected {
    let precision: Arithmetic = precision.into();
    let parts = parts(x, precision.input);
    let squares = parts
        .values
        .iter()
        .map(|part| round_like_gpu(precision.input, part * part));
    root_of(Sums::of(Dense::column(squares.collect())), &parts, precision)
}

/// Returns the square root of the total of `squares`, which are the squares of `parts`.
fn root_of(squares: Sums, parts: &Dense, precision: Arithmetic) -> Expected {
    let mut squares = squares.total();
    squares.multiplications += 2 * ROUNDINGS_OF_DIVISION;
    let is_power_of_two = |part: &Value| part.re.to_bits() << 12 == 0;
    if !parts.values.iter().all(is_power_of_two) {
        squares.grain = Grain::FINEST;
    }
    let squares = squares.within(precision.compute);
    let root = squares.values.values[0].re.sqrt();
    let inherited = if root > 0.0 { squares.bound(0) / root } else { 0.0 };
    let size = root + inherited;
    let rounding = SumBound::new(precision, Grain::FINEST).allowed_error(size, size, ROUNDINGS_OF_DIVISION + 1);
    Expected {
        values: Dense::column(vec![real(root)]),
        bounds: vec![inherited + rounding],
        ..squares
    }
}

/// The element that iamax or iamin looks for.
#[derive(Clone, Copy, PartialEq)]
pub enum Extreme {
    Largest,
    Smallest,
}

impl Extreme {
    /// Returns the one-based index of the first such element by `|re| + |im|`, or 0 for an empty vector.
    pub fn position(self, x: &Dense) -> Expected {
        let key = |index: &usize| x.values[*index].l1_norm() * if self == Self::Largest { -1.0 } else { 1.0 };
        let first = (0..x.values.len()).min_by(|a, b| key(a).total_cmp(&key(b)));
        Expected::indices(&[first.map_or(0, |index| index + 1)], 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reference::tolerance::Precision;

    #[test]
    fn norms_worked_by_hand() {
        let x = Dense::column(vec![Value::new(1.0, -2.0), Value::new(-2.0, 4.0)]);
        let sum = absolute_sum(&x, DataType::C32);
        assert_eq!((sum.values.values[0], sum.bound(0)), (real(9.0), 0.0));
        let norm = norm(
            &x,
            Precision {
                input: DataType::C32,
                compute: DataType::F32,
                output: DataType::F32,
            },
        );
        assert_eq!(norm.values.values[0], real(5.0));
        assert!(
            (norm.bound(0) / 2f64.powi(-24) - 30.0).abs() < 1e-3,
            "six roundings of 5: {}",
            norm.bound(0)
        );
    }

    #[test]
    fn the_first_extreme_by_the_sum_of_parts_wins() {
        let x = Dense::column(vec![real(7.0), Value::new(-4.0, 4.0), real(8.0), real(-1.0), real(1.0)]);
        assert_eq!(Extreme::Largest.position(&x).values.values, [real(2.0)]);
        assert_eq!(Extreme::Smallest.position(&x).values.values, [real(4.0)]);
    }
}
