//! Sums of products, with the information that their error bounds need.
//!
//! A sum is built with the methods of [`Sums`], as in `Sums::product(a, b).update(alpha, beta, c)`. Each step also
//! tracks what the error bounds need, and [`Sums::within`] turns that into an [`Expected`]. Most routines describe their
//! result as a [`Formula`](super::formula::Formula), which takes these steps for one tile at a time.
//!
//! `dense_product` and `sparse_product` hold the inner loops. `reductions`, `rotations` and `semirings` add formulas
//! with bounds of their own.

mod dense_product;
mod reductions;
mod rotations;
mod semirings;
mod sparse_product;

pub(super) use dense_product::{BoundedProduct, PartialProduct, add_each, sum_of_pairs};
pub use reductions::{Extreme, absolute_sum, norm, norm_of_rounded_squares};
pub use rotations::{ModifiedRotation, expected_rotation_value, givens};
pub(super) use sparse_product::LANES as SPARSE_PRODUCT_LANES;

use super::compare::Expected;
use super::matrix_ref::Panel;
use super::range::Scaling;
use super::tolerance::{Arithmetic, Grain, SumBound};
use crate::data::dense::Dense;
use crate::data::number::Number;
use crate::data::scalar::{DataType, Value, ZERO};
use crate::data::sparse::Sparse;
use crate::os::simd::with_avx2;

/// A matrix whose elements are sums of products, with the information that their error bounds need.
#[derive(Clone)]
pub struct Sums<T = Value> {
    pub values: Dense<T>,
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

impl<T: Number> Sums<T> {
    /// Returns sums that have no terms.
    pub fn empty(rows: usize, cols: usize) -> Self {
        Self {
            values: Dense::zeros(rows, cols),
            magnitudes: vec![0.0; rows * cols],
            terms: vec![0; rows * cols],
            multiplications: 0,
            grain: Grain::COARSEST,
            scaling: Scaling::NONE,
            products: 0,
        }
    }

    /// Wraps each element of `values` as a sum of one term.
    pub fn of(values: Dense<T>) -> Self {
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
    pub fn product(a: Dense<T>, b: Dense<T>) -> Self {
        let mut product = BoundedProduct::zeros(a.rows, b.cols);
        let [a, b] = [a, b].map(|stored| Panel {
            stored,
            is_transposed: false,
        });
        product.add_product(&a, &b);
        product.into()
    }

    /// Computes `a * b` for a sparse `a`, whose entries have the grain `a_grain`.
    pub fn sparse_product(a: &Sparse, a_grain: Grain, b: &Dense<T>) -> Self {
        assert_eq!(a.cols, b.rows, "the operands of a product must conform");
        let (values, magnitudes) = sparse_product::with_magnitudes(a, b);
        let row_lengths: Vec<u32> = (0..a.rows).map(|row| a.span(row).len() as u32).collect();
        let terms = row_lengths.repeat(b.cols);
        let grain = a_grain.times(Grain::of(&b.values));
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
            return Self {
                scaling: self.scaling.times_zero(&self.magnitudes),
                ..Self::empty(self.values.rows, self.values.cols)
            };
        }
        // Scaling a product is not counted, by the usual convention.
        self.products = self
            .products
            .max(self.terms.len() as u64 * u64::from(self.multiplications == 0));
        let size = magnitude(factor);
        for (magnitude, value) in self.magnitudes.iter_mut().zip(&self.values.values) {
            // Whether infinity times a sum of 0 is NaN depends on whether the library makes that product at all.
            *magnitude = if size.is_nan() && value.is_zero() {
                f64::INFINITY
            } else {
                *magnitude * size
            };
        }
        scale(&mut self.values.values, factor);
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
    pub fn times_each(mut self, factors: &Dense<T>) -> Self {
        assert_eq!(
            self.terms.len(),
            factors.values.len(),
            "there must be a factor for each sum"
        );
        self.products += self.terms.len() as u64;
        for (value, &factor) in self.values.values.iter_mut().zip(&factors.values) {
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
        let counts = self.terms.iter().zip(&self.magnitudes);
        let terms: u64 = counts
            .map(|(&terms, &size)| u64::from(terms) * u64::from(size != 0.0))
            .sum();
        Self {
            values: Dense::column(vec![sum(&self.values.values)]),
            magnitudes: vec![sum(&self.magnitudes)],
            terms: vec![terms.try_into().unwrap_or(u32::MAX)],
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
        add_each(&mut self.values.values, &other.values.values);
        add_each(&mut self.magnitudes, &other.magnitudes);
        for (terms, other) in self.terms.iter_mut().zip(other.terms) {
            *terms = terms.saturating_add(other);
        }
        Self {
            multiplications: self.multiplications.max(other.multiplications),
            grain: self.grain.min(other.grain),
            scaling: self.scaling.or(other.scaling),
            products: self.products + other.products,
            ..self
        }
    }

    /// Computes `alpha * self + beta * old`.
    pub fn update(self, alpha: Value, beta: Value, old: Dense<T>) -> Self {
        self.scaled(alpha).plus(Self::of(old).scaled(beta))
    }

    /// Returns the values with the error bounds for a library that computes in `arithmetic`.
    pub fn within(self, arithmetic: impl Into<Arithmetic>) -> Expected {
        let longest_sum = self.terms.iter().copied().max().unwrap_or(0) as usize;
        let products = self.products;
        let (values, bounds) = self.with_bounds(arithmetic.into());
        Expected {
            values: values.convert(),
            bounds,
            longest_sum,
            products,
        }
    }

    /// Returns the values and the bounds of [`Self::within`], without converting the values.
    pub fn with_bounds(self, arithmetic: Arithmetic) -> (Dense<T>, Vec<f64>) {
        let Self {
            values,
            magnitudes: mut bounds,
            terms,
            multiplications,
            grain,
            scaling,
            ..
        } = self;
        if scaling.may_corrupt_any_sum(arithmetic.compute) {
            bounds.fill(f64::INFINITY);
            return (values, bounds);
        }
        let bound = SumBound::new(arithmetic, grain).with_extra_underflow(scaling.scaled_underflow(arithmetic.compute));
        let largest_safe = scaling.largest_safe(arithmetic.compute);
        with_avx2(
            #[inline(always)]
            || {
                let mut start = 0;
                for run in terms.chunk_by(u32::eq) {
                    let bound = bound.after(run[0].saturating_sub(1).saturating_add(multiplications));
                    for (magnitude, value) in bounds[start..][..run.len()].iter_mut().zip(&values.values[start..]) {
                        let allowed = bound.allowed_error(value.l1_norm(), *magnitude);
                        *magnitude = if *magnitude > largest_safe {
                            f64::INFINITY
                        } else {
                            allowed
                        };
                    }
                    start += run.len();
                }
            },
        );
        (values, bounds)
    }
}

impl Sums {
    /// Computes `a * b` for a residual, in real numbers unless the operands' type `ty` is complex. No sum is taken to
    /// be exact.
    pub fn sparse_product_of(ty: DataType, a: &Sparse, b: &Dense) -> Self {
        if ty.is_complex() {
            return Self::sparse_product(a, Grain::FINEST, b);
        }
        let sums = Sums::<f64>::sparse_product(a, Grain::FINEST, &b.clone().convert());
        Self {
            values: sums.values.convert(),
            magnitudes: sums.magnitudes,
            terms: sums.terms,
            multiplications: sums.multiplications,
            grain: sums.grain,
            scaling: sums.scaling,
            products: sums.products,
        }
    }
}

/// Multiplies each of `values` by `factor`.
pub fn scale<T: Number>(values: &mut [T], factor: Value) {
    with_avx2(
        #[inline(always)]
        || {
            // A real factor must not turn an infinite part into NaN in the other part.
            if factor.im == 0.0 {
                for value in values {
                    *value = *value * factor.re;
                }
            } else {
                for value in values {
                    *value *= T::from_value(factor);
                }
            }
        },
    );
}

fn sum<T: Number>(values: &[T]) -> T {
    sum_of_pairs(values, values, |value, _| value)
}

/// Returns the modulus of an input, or NaN if that is not finite.
#[inline(always)]
pub fn magnitude<T: Number>(value: T) -> f64 {
    let size = value.modulus();
    if size < f64::INFINITY { size } else { f64::NAN }
}

/// Returns the [`magnitude`] of each value.
pub fn moduli<T: Number>(values: &[T]) -> Vec<f64> {
    let mut sizes = vec![0.0; values.len()];
    let mut are_squares_normal = true;
    with_avx2(
        #[inline(always)]
        || {
            for (size, &value) in sizes.iter_mut().zip(values) {
                if !T::IS_COMPLEX {
                    *size = magnitude(value);
                    continue;
                }
                let squared = value.squared_modulus();
                are_squares_normal &=
                    (squared <= f64::MAX) & ((squared >= f64::MIN_POSITIVE) | (value.l1_norm() == 0.0));
                // The root of a real number's square is that number's absolute value, to the bit.
                *size = squared.sqrt();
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::scalar::{DataType, real};
    use crate::reference::range::is_inconclusive;

    #[test]
    fn a_product_worked_by_hand() {
        let a = Dense::from_rows(&[[1.0, -2.0], [0.0, 3.0]]);
        let b = Dense::from_rows(&[[4.0], [5.0]]);
        for product in [
            Sums::product(a.clone(), b.clone()),
            Sums::sparse_product(&Sparse::from_dense(&a), Grain(0), &b),
        ] {
            let sums = product.update(real(2.0), real(-1.0), Dense::from_rows(&[[1.0], [7.0]]));
            assert_eq!(sums.values, Dense::from_rows(&[[-13.0], [23.0]]));
            assert_eq!(sums.magnitudes, [29.0, 37.0]);
            assert_eq!(sums.within(DataType::F32).bounds, [0.0, 0.0]);
        }
    }

    #[test]
    fn a_complex_product_worked_by_hand() {
        let product = Sums::product(
            Dense::column(vec![Value::new(3.0, 4.0)]),
            Dense::column(vec![Value::new(0.0, 2.0)]),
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
            Sums::product(a.clone(), Dense::from_rows(&[[5.0], [0.0], [6.0]])).terms,
            [1, 2]
        );
        assert_eq!(Sums::of(a).total().terms, [4]);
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
