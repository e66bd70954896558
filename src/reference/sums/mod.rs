//! The reference for every sum of products: matrix products, rank updates, reductions and element-wise operations.
//!
//! A routine writes its formula with the methods of [`Sums`], as in `Sums::product(&a, &b).update(alpha, beta, c)`.
//! Each step also tracks what the error bounds need, and [`Sums::within`] turns that into an [`Expected`].
//!
//! `dense_product` and `sparse_product` hold the inner loops. `reductions`, `rotations`, `semirings` and `long_rows`
//! add formulas with bounds of their own. `exact` and `fingerprint` are fast paths for integer data, which confirm an
//! exact result without computing any bound.

mod dense_product;
mod exact;
mod fingerprint;
mod long_rows;
mod matrix_ref;
mod reductions;
mod rotations;
mod semirings;
mod sparse_product;

pub use fingerprint::Fingerprint;
pub use matrix_ref::MatrixRef;
pub use reductions::{Extreme, absolute_sum, norm, norm_of_rounded_squares};
pub use rotations::{ModifiedRotation, givens};

use super::compare::Expected;
use super::range::Scaling;
use super::tolerance::{Arithmetic, Grain, SumBound};
use crate::data::dense::Dense;
use crate::data::options::{Operation, Side};
use crate::data::scalar::{Value, ZERO, modulus};
use crate::data::sparse::Sparse;
use crate::os::simd::with_avx2;

/// A matrix whose elements are sums of products, with the information that their error bounds need.
#[derive(Clone)]
pub struct Sums {
    pub values: Dense,
    /// The total magnitude of each sum's terms. It is NaN if an input is not finite, and infinite on overflow.
    pub magnitudes: Vec<f64>,
    /// The number of terms in each sum.
    pub terms: Vec<u32>,
    /// The largest number of multiplications in any one term.
    pub multiplications: u32,
    /// The grain that all terms share.
    pub grain: Grain,
    pub scaling: Scaling,
    /// The number of multiplications that a library needs for all the sums together.
    pub products: u64,
}

impl Sums {
    /// Wraps each element of `values` as a sum of one term.
    pub fn of(values: Dense) -> Self {
        let magnitudes = moduli(&values.values);
        let grain = Grain::of(&values.values);
        Self {
            terms: vec![1; magnitudes.len()],
            values,
            magnitudes,
            multiplications: 0,
            grain,
            scaling: Scaling::NONE,
            products: 0,
        }
    }

    /// Computes `a * b`.
    pub fn product(a: &Dense, b: &Dense) -> Self {
        assert_eq!(a.cols, b.rows, "the operands of a product must conform");
        let grains = [a, b].map(|factor| Grain::of(&factor.values));
        let (values, magnitudes) = dense_product::with_magnitudes(a, b, grains[0].min(grains[1]));
        let terms = nonzero_terms(a, b);
        let grain = grains[0].times(grains[1]);
        let products = terms.iter().copied().map(u64::from).sum();
        Self {
            values,
            magnitudes,
            terms,
            multiplications: 1,
            grain,
            scaling: Scaling::NONE,
            products,
        }
    }

    /// Computes `op(a) * x` for a column `x`, without the cost of transposing `a`.
    pub fn applied_to(mut a: Dense, operation: Operation, x: &Dense) -> Self {
        if operation == Operation::None {
            return Self::product(&a, x);
        }
        if operation == Operation::ConjugateTranspose {
            for value in &mut a.values {
                *value = value.conj();
            }
        }
        let row = Self::product(&x.clone().apply(Operation::Transpose), &a);
        Self {
            values: row.values.apply(Operation::Transpose),
            ..row
        }
    }

    /// Computes `square * other` if `side` is left, and `other * square` if it is right.
    pub fn sided_product(side: Side, square: &Dense, other: &Dense) -> Self {
        if side == Side::Left {
            Self::product(square, other)
        } else {
            Self::product(other, square)
        }
    }

    /// Computes `a * b` for a sparse `a`.
    pub fn sparse_product(a: &Sparse, b: &Dense) -> Self {
        assert_eq!(a.cols, b.rows, "the operands of a product must conform");
        let (values, magnitudes) = sparse_product::with_magnitudes(a, b);
        let row_lengths: Vec<u32> = (0..a.rows).map(|row| a.span(row).len() as u32).collect();
        let terms = row_lengths.repeat(b.cols);
        let grain = Grain::of(&a.values).times(Grain::of(&b.values));
        let products = (a.nnz() * b.cols) as u64;
        Self {
            values,
            magnitudes,
            terms,
            multiplications: 1,
            grain,
            scaling: Scaling::SPARSE,
            products,
        }
    }

    /// Multiplies every sum by `factor`. A zero factor means that the operands are not read, so even NaN gives zero.
    pub fn scaled(mut self, factor: Value) -> Self {
        if factor == ZERO {
            let scaling = self.scaling.times_zero(&self.magnitudes);
            self.values.values.fill(ZERO);
            self.magnitudes.fill(0.0);
            self.terms.fill(0);
            return Self {
                multiplications: 0,
                grain: Grain::COARSEST,
                scaling,
                products: 0,
                ..self
            };
        }
        // Scaling a product is not counted, by the usual convention.
        self.products = self
            .products
            .max(self.terms.len() as u64 * u64::from(self.multiplications == 0));
        let size = magnitude(factor);
        for (value, magnitude) in self.values.values.iter_mut().zip(&mut self.magnitudes) {
            // Whether infinity times a sum of 0 is NaN depends on whether the library makes that product at all.
            *magnitude = if size.is_nan() && *value == ZERO {
                f64::INFINITY
            } else {
                *magnitude * size
            };
            *value = if factor.im == 0.0 {
                *value * factor.re
            } else {
                *value * factor
            };
        }
        let grain = self.grain.times(Grain::of(&[factor]));
        let scaling = self.scaling.times(size);
        Self {
            multiplications: self.multiplications + 1,
            grain,
            scaling,
            ..self
        }
    }

    /// Multiplies each sum by the corresponding element of `factors`.
    pub fn times_each(mut self, factors: &Dense) -> Self {
        assert_eq!(
            self.terms.len(),
            factors.values.len(),
            "there must be a factor for each sum"
        );
        self.products += self.terms.len() as u64;
        for (value, factor) in self.values.values.iter_mut().zip(&factors.values) {
            *value *= factor;
        }
        for (magnitude, size) in self.magnitudes.iter_mut().zip(moduli(&factors.values)) {
            *magnitude *= size;
        }
        Self {
            multiplications: self.multiplications + 1,
            grain: self.grain.times(Grain::of(&factors.values)),
            ..self
        }
    }

    /// Adds all the sums into one. Zero terms are not counted, since adding a zero does not round.
    pub fn total(self) -> Self {
        let nonzero = self
            .terms
            .iter()
            .zip(&self.magnitudes)
            .filter(|(_, magnitude)| **magnitude != 0.0);
        Self {
            values: Dense::column(vec![self.values.values.iter().sum()]),
            magnitudes: vec![self.magnitudes.iter().sum()],
            terms: vec![nonzero.fold(0, |all, (terms, _)| terms.saturating_add(all))],
            ..self
        }
    }

    /// Adds `other`, element by element.
    pub fn plus(mut self, other: Self) -> Self {
        assert_eq!(
            self.terms.len(),
            other.terms.len(),
            "the operands of a sum must conform"
        );
        for (value, other) in self.values.values.iter_mut().zip(other.values.values) {
            *value += other;
        }
        for (magnitude, other) in self.magnitudes.iter_mut().zip(other.magnitudes) {
            *magnitude += other;
        }
        for (terms, other) in self.terms.iter_mut().zip(other.terms) {
            *terms += other;
        }
        Self {
            multiplications: self.multiplications.max(other.multiplications),
            grain: self.grain.min(other.grain),
            scaling: self.scaling.or(other.scaling),
            products: self.products + other.products,
            ..self
        }
    }

    /// Computes `self + op(self)` for a square matrix, where `operation` is either kind of transpose.
    pub fn plus_mirror_image(self, operation: Operation) -> Self {
        let order = self.values.rows;
        let mirrored = (0..order * order).map(|index| index % order * order + index / order);
        let (magnitudes, terms) = mirrored
            .map(|index| (self.magnitudes[index], self.terms[index]))
            .unzip();
        let image = Self {
            values: self.values.clone().apply(operation),
            magnitudes,
            terms,
            ..self
        };
        self.plus(image)
    }

    /// Computes `alpha * self + beta * old`.
    pub fn update(self, alpha: Value, beta: Value, old: Dense) -> Self {
        self.scaled(alpha).plus(Self::of(old).scaled(beta))
    }

    /// Returns the values with the error bounds for a library that computes in `arithmetic`.
    pub fn within(self, arithmetic: impl Into<Arithmetic>) -> Expected {
        let arithmetic = arithmetic.into();
        let Self {
            values,
            magnitudes: mut bounds,
            terms,
            multiplications,
            grain,
            scaling,
            products,
        } = self;
        let bound = SumBound::new(arithmetic, grain).with_extra_underflow(scaling.scaled_underflow(arithmetic.compute));
        let largest_safe = scaling.largest_safe(arithmetic.compute);
        let are_all_inconclusive = scaling.may_corrupt_any_sum(arithmetic.compute);
        for ((magnitude, value), terms) in bounds.iter_mut().zip(&values.values).zip(&terms) {
            *magnitude = if are_all_inconclusive || *magnitude > largest_safe {
                f64::INFINITY
            } else {
                bound.allowed_error(value.l1_norm(), *magnitude, terms.saturating_sub(1) + multiplications)
            };
        }
        Expected {
            values,
            bounds,
            longest_sum: terms.into_iter().max().unwrap_or(0) as usize,
            products,
        }
    }
}

/// Returns the modulus of an input, or NaN if that is not finite.
#[inline]
pub fn magnitude(value: Value) -> f64 {
    let size = modulus(value);
    if size.is_finite() { size } else { f64::NAN }
}

/// Returns the [`magnitude`] of each value.
pub fn moduli(values: &[Value]) -> Vec<f64> {
    let mut sizes = vec![0.0; values.len()];
    let mut are_squares_normal = true;
    with_avx2(
        #[inline(always)]
        || {
            if are_real(values) {
                for (size, value) in sizes.iter_mut().zip(values) {
                    *size = if value.re.is_finite() { value.re.abs() } else { f64::NAN };
                }
                return;
            }
            for (size, value) in sizes.iter_mut().zip(values) {
                let squared = value.norm_sqr();
                are_squares_normal &=
                    (squared <= f64::MAX) & ((squared >= f64::MIN_POSITIVE) | (value.l1_norm() == 0.0));
                *size = if value.im == 0.0 {
                    value.re.abs()
                } else {
                    squared.sqrt()
                };
            }
        },
    );
    // A square that overflowed or underflowed needs the slower, scaled formula.
    if are_squares_normal {
        sizes
    } else {
        values.iter().map(|&value| magnitude(value)).collect()
    }
}

#[inline(always)]
fn are_real(values: &[Value]) -> bool {
    // Testing after every value would prevent vectorisation.
    values
        .chunks(64)
        .all(|chunk| chunk.iter().fold(0, |bits, value| bits | value.im.to_bits() << 1) == 0)
}

/// Returns an upper bound on the number of nonzero terms in each element of `a * b`. Zero terms add without rounding.
fn nonzero_terms(a: &Dense, b: &Dense) -> Vec<u32> {
    // The 1-norm needs no branch, unlike a comparison of both parts.
    let count = |value: &Value| u32::from(value.l1_norm() != 0.0);
    let mut in_rows = vec![0u32; a.rows];
    let mut terms = Vec::with_capacity(a.rows * b.cols);
    with_avx2(
        #[inline(always)]
        || {
            for column in a.values.chunks(a.rows.max(1)) {
                for (in_row, value) in in_rows.iter_mut().zip(column) {
                    *in_row += count(value);
                }
            }
            for col in 0..b.cols {
                let in_column: u32 = b.values[col * b.rows..][..b.rows].iter().map(count).sum();
                terms.extend(in_rows.iter().map(|&in_row| in_row.min(in_column)));
            }
        },
    );
    terms
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::scalar::{DataType, real};
    use crate::reference::range::is_inconclusive;

    #[test]
    fn a_product_worked_by_hand() {
        let a = Dense::from_rows(&[[1.0, -2.0], [0.0, 3.0]]);
        let b = Dense::from_rows(&[[4.0], [5.0]]);
        for product in [Sums::product(&a, &b), Sums::sparse_product(&Sparse::from_dense(&a), &b)] {
            let sums = product.update(real(2.0), real(-1.0), Dense::from_rows(&[[1.0], [7.0]]));
            assert_eq!(sums.values, Dense::from_rows(&[[-13.0], [23.0]]));
            assert_eq!(sums.magnitudes, [29.0, 37.0]);
            assert_eq!(sums.within(DataType::F32).bounds, [0.0, 0.0]);
        }
    }

    #[test]
    fn a_complex_product_worked_by_hand() {
        let product = Sums::product(
            &Dense::column(vec![Value::new(3.0, 4.0)]),
            &Dense::column(vec![Value::new(0.0, 2.0)]),
        );
        assert_eq!(
            (product.values.values[0], product.magnitudes[0]),
            (Value::new(-8.0, 6.0), 10.0)
        );
    }

    #[test]
    fn a_dot_product_worked_by_hand() {
        let dot = Sums::of(Dense::from_rows(&[[1.0], [-2.0]]))
            .times_each(&Dense::from_rows(&[[3.0], [4.0]]))
            .total();
        assert_eq!(
            (dot.values.values[0], dot.magnitudes[0], dot.terms[0]),
            (real(-5.0), 11.0, 2)
        );
    }

    #[test]
    fn zeros_are_not_counted_as_terms() {
        let a = Dense::from_rows(&[[1.0, 0.0, 0.0], [2.0, 3.0, 4.0]]);
        assert_eq!(
            Sums::product(&a, &Dense::from_rows(&[[5.0], [0.0], [6.0]])).terms,
            [1, 2]
        );
        assert_eq!(Sums::of(a).total().terms, [4]);
    }

    #[test]
    fn a_rank_two_update_worked_by_hand() {
        let x = Dense::column(vec![real(1.0), Value::I]);
        let y = Dense::from_rows(&[[2.0, -3.0]]);
        let sums = Sums::product(&x, &y).plus_mirror_image(Operation::ConjugateTranspose);
        assert_eq!(
            sums.values.values,
            [real(4.0), Value::new(-3.0, 2.0), Value::new(-3.0, -2.0), ZERO]
        );
        assert_eq!((sums.magnitudes, sums.terms), (vec![4.0, 5.0, 5.0, 6.0], vec![2; 4]));
    }

    #[test]
    fn a_zero_beta_hides_nan() {
        let sums = Sums::of(Dense::from_rows(&[[2.0]])).update(real(3.0), ZERO, Dense::from_rows(&[[f64::NAN]]));
        assert_eq!(sums.values, Dense::from_rows(&[[6.0]]));
    }

    fn bounds(entries: [f64; 2], alpha: f64) -> Vec<f64> {
        Sums::of(Dense::column(entries.map(real).into()))
            .scaled(real(alpha))
            .within(DataType::F32)
            .bounds
    }

    #[test]
    fn only_the_sums_that_may_overflow_lose_their_bound() {
        assert_eq!(bounds([3e38, 1.0], 2.0), [f64::INFINITY, 0.0]);
        assert!(bounds([3e38, 1.0], 1.0).iter().all(|bound| bound.is_finite()));
    }

    #[test]
    fn an_infinite_input_must_show_unless_it_meets_a_zero() {
        let infinite = real(f64::INFINITY);
        let bounds = bounds([1.0, 0.0], f64::INFINITY);
        assert!(!is_inconclusive(real(1.0), infinite, bounds[0]));
        assert!(is_inconclusive(real(f64::NAN), infinite, bounds[0]));
        assert!(is_inconclusive(ZERO, real(f64::NAN), bounds[1]));
    }
}
