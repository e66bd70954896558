//! The references for asum, nrm2, iamax and iamin.

use super::Sums;
use crate::data::dense::Dense;
use crate::data::number::Number;
use crate::data::scalar::{Value, real};
use crate::data::tile::{Tile, pieces};
use crate::os::parallel::{parallel_map, threads_for};
use crate::reference::compare::Expected;
use crate::reference::matrix_ref::MatrixRef;
use crate::reference::tolerance::{Arithmetic, Grain, ROUNDINGS_OF_DIVISION, SumBound, round_like_gpu};

/// The number of elements that are decoded at a time, so that they stay in the cache.
const PIECE_LEN: usize = 1024;

/// Calls `reduce` on consecutive pieces of the vector `x`, and returns the results in order.
///
/// A piece holds the absolute values of its elements' parts, of which a complex element has two.
fn reduce_pieces<R: Send>(x: MatrixRef, reduce: impl Fn(Vec<f64>) -> R + Sync) -> Vec<R> {
    fn absolute_parts<T: Number>(x: MatrixRef, tile: &Tile) -> Vec<f64> {
        let elements = x.tile::<T>(tile).values;
        bytemuck::cast_slice(&elements).iter().copied().map(f64::abs).collect()
    }
    parallel_map(pieces(0..x.rows(), PIECE_LEN), threads_for(4 * x.rows()), |rows| {
        let tile = &Tile::new(rows, 0..1);
        reduce(if x.ty().is_complex() {
            absolute_parts::<Value>(x, tile)
        } else {
            absolute_parts::<f64>(x, tile)
        })
    })
}

/// Returns the total of the `terms` of all pieces of `x`.
fn total(x: MatrixRef, terms: impl Fn(Dense<f64>) -> Sums<f64> + Sync) -> Sums<f64> {
    let totals = reduce_pieces(x, |parts| terms(Dense::column(parts)).total());
    totals.into_iter().fold(Sums::empty(1, 1), Sums::plus)
}

/// Returns the sum of `|re| + |im|` over `x`.
pub fn absolute_sum(x: MatrixRef) -> Expected {
    total(x, Sums::of).within(x.ty().real_part())
}

/// Returns the Euclidean norm of `x`.
///
/// An error e in the sum of squares s moves its root by at most `e / sqrt(s)`, and the root itself rounds too. A
/// library may divide each element by a scale before squaring it, and multiply back at the end. The sum then stays
/// exact only if every part is a power of two.
pub fn norm(x: MatrixRef, precision: impl Into<Arithmetic>) -> Expected {
    root_of_total(x, precision.into(), |parts| Sums {
        multiplications: 1,
        products: parts.rows as u64,
        ..Sums::of(Dense::column(parts.values.iter().map(|part| part * part).collect()))
    })
}

/// Returns the norm as a library computes it that rounds each square to the type of `x`.
pub fn norm_of_rounded_squares(x: MatrixRef, precision: impl Into<Arithmetic>) -> Expected {
    let square = |part: &f64| round_like_gpu(x.ty(), real(part * part)).re;
    root_of_total(x, precision.into(), |parts| {
        Sums::of(Dense::column(parts.values.iter().map(square).collect()))
    })
}

/// Returns the square root of the total of the `squares` of the parts of `x`.
fn root_of_total(x: MatrixRef, precision: Arithmetic, squares: impl Fn(&Dense<f64>) -> Sums<f64> + Sync) -> Expected {
    let mut squares = total(x, |parts| {
        let mut squares = squares(&parts);
        let fractions = parts.values.iter().fold(0, |bits, part| bits | part.to_bits() << 12);
        if fractions != 0 {
            squares.grain = Grain::FINEST;
        }
        squares
    });
    squares.multiplications += 2 * ROUNDINGS_OF_DIVISION;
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
    pub fn position(self, x: MatrixRef) -> Expected {
        let sign = if self == Self::Largest { -1.0 } else { 1.0 };
        let parts_per_element = 1 + usize::from(x.ty().is_complex());
        let best_of_pieces = reduce_pieces(x, |parts| {
            let sizes = parts
                .chunks_exact(parts_per_element)
                .map(|parts| parts.iter().sum::<f64>());
            first_minimum(sizes.map(|size| sign * size).enumerate())
        });
        let candidates = best_of_pieces.into_iter().flatten().enumerate();
        let best = first_minimum(candidates.map(|(piece, (index, key))| (piece * PIECE_LEN + index, key)));
        Expected::indices(&[best.map_or(0, |(index, _)| index + 1)], 0)
    }
}

/// Returns the first of the pairs of an index and a key that has the smallest key.
fn first_minimum(keys: impl Iterator<Item = (usize, f64)>) -> Option<(usize, f64)> {
    keys.min_by(|a, b| a.1.total_cmp(&b.1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::array::Array;
    use crate::data::scalar::DataType;
    use crate::data::view::View;
    use crate::reference::tolerance::Precision;

    fn vector(array: &Array) -> MatrixRef<'_> {
        MatrixRef::new(array, 0, View::vector(array.len(), 1))
    }

    #[test]
    fn norms_worked_by_hand() {
        let x = Array::from_values(DataType::C32, &[Value::new(1.0, -2.0), Value::new(-2.0, 4.0)]);
        let sum = absolute_sum(vector(&x));
        assert_eq!((sum.values.values[0], sum.bound(0)), (real(9.0), 0.0));
        let norm = norm(
            vector(&x),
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
        let candidates = [real(7.0), Value::new(-4.0, 4.0), real(8.0), real(-1.0), real(1.0)];
        for spacing in [1, PIECE_LEN / 2 + 1] {
            let mut x = vec![real(2.0); candidates.len() * spacing];
            for (index, candidate) in candidates.into_iter().enumerate() {
                x[index * spacing] = candidate;
            }
            let x = Array::from_values(DataType::C32, &x);
            let position = |extreme: Extreme| extreme.position(vector(&x)).values.values[0].re as usize;
            assert_eq!(position(Extreme::Largest), spacing + 1);
            assert_eq!(position(Extreme::Smallest), 3 * spacing + 1);
        }
    }
}
