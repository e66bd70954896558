//! The reference for everything that is a sum of products: products, rank updates, reductions and
//! element-wise operations. Beside each value it carries what that value's bound needs.

mod dense_product;
mod exact;
mod fingerprint;
mod long_rows;
mod reductions;
mod rotations;
mod semirings;
mod sparse_product;

pub use fingerprint::{Fingerprint, Stored};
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

#[derive(Clone)]
pub struct Sums {
    pub values: Dense,
    /// For each sum, the sum of its terms' magnitudes: NaN if an input is not finite, and infinite if only the sum is not.
    pub magnitudes: Vec<f64>,
    pub terms: Vec<u32>,
    /// The most multiplications in any one term.
    pub multiplications: u32,
    pub grain: Grain,
    pub scaling: Scaling,
    /// The multiplications that a library has to make for all the sums together.
    pub products: u64,
}

impl Sums {
    /// Each element as a sum of one term.
    pub fn of(values: Dense) -> Self {
        let (magnitudes, grain) = (moduli(&values.values), Grain::of(&values.values));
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

    pub fn product(a: &Dense, b: &Dense) -> Self {
        assert_eq!(a.cols, b.rows, "the operands of a product must conform");
        let grains = [a, b].map(|factor| Grain::of(&factor.values));
        let (values, magnitudes) = dense_product::with_magnitudes(a, b, grains[0].min(grains[1]));
        let (terms, grain) = (nonzero_terms(a, b), grains[0].times(grains[1]));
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

    /// `op(a) * x` for a column `x`, without the cost of transposing `a`.
    pub fn applied_to(mut a: Dense, operation: Operation, x: &Dense) -> Self {
        if operation == Operation::None {
            return Self::product(&a, x);
        }
        if operation == Operation::ConjugateTranspose {
            a.values.iter_mut().for_each(|value| *value = value.conj());
        }
        let row = Self::product(&x.clone().apply(Operation::Transpose), &a);
        Self {
            values: row.values.apply(Operation::Transpose),
            ..row
        }
    }

    /// `square * other` or `other * square`.
    pub fn sided_product(side: Side, square: &Dense, other: &Dense) -> Self {
        if side == Side::Left {
            Self::product(square, other)
        } else {
            Self::product(other, square)
        }
    }

    pub fn sparse_product(a: &Sparse, b: &Dense) -> Self {
        assert_eq!(a.cols, b.rows, "the operands of a product must conform");
        let (values, magnitudes) = sparse_product::with_magnitudes(a, b);
        let terms = Vec::from_iter((0..a.rows).map(|row| a.span(row).len() as u32)).repeat(b.cols);
        let (grain, products) = (
            Grain::of(&a.values).times(Grain::of(&b.values)),
            (a.nnz() * b.cols) as u64,
        );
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

    /// Times `factor`. A zero factor means that the operands are not read, so even NaN gives zero.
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
        let (grain, scaling) = (self.grain.times(Grain::of(&[factor])), self.scaling.times(size));
        Self {
            multiplications: self.multiplications + 1,
            grain,
            scaling,
            ..self
        }
    }

    /// Each sum times its own factor.
    pub fn times_each(mut self, factors: &Dense) -> Self {
        assert_eq!(
            self.terms.len(),
            factors.values.len(),
            "there must be a factor for each sum"
        );
        self.products += self.terms.len() as u64;
        self.values
            .values
            .iter_mut()
            .zip(&factors.values)
            .for_each(|(value, factor)| *value *= factor);
        self.magnitudes
            .iter_mut()
            .zip(moduli(&factors.values))
            .for_each(|(own, size)| *own *= size);
        Self {
            multiplications: self.multiplications + 1,
            grain: self.grain.times(Grain::of(&factors.values)),
            ..self
        }
    }

    /// All the sums added into one. Adding a zero does not round.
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

    pub fn plus(mut self, other: Self) -> Self {
        assert_eq!(
            self.terms.len(),
            other.terms.len(),
            "the operands of a sum must conform"
        );
        self.values
            .values
            .iter_mut()
            .zip(other.values.values)
            .for_each(|(own, other)| *own += other);
        self.magnitudes
            .iter_mut()
            .zip(other.magnitudes)
            .for_each(|(own, other)| *own += other);
        self.terms
            .iter_mut()
            .zip(other.terms)
            .for_each(|(own, other)| *own += other);
        Self {
            multiplications: self.multiplications.max(other.multiplications),
            grain: self.grain.min(other.grain),
            scaling: self.scaling.or(other.scaling),
            products: self.products + other.products,
            ..self
        }
    }

    /// `self + op(self)`, for a square matrix and either kind of transpose.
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

    /// `alpha * self + beta * old`.
    pub fn update(self, alpha: Value, beta: Value, old: Dense) -> Self {
        self.scaled(alpha).plus(Self::of(old).scaled(beta))
    }

    /// What a library that works in `arithmetic` must return.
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
        let bound = SumBound::new(arithmetic, grain).losing_in_underflow(scaling.scaled_underflow(arithmetic.compute));
        let (largest_safe, is_all_open) = (
            scaling.largest_safe(arithmetic.compute),
            scaling.may_spoil_any_sum(arithmetic.compute),
        );
        for ((magnitude, value), terms) in bounds.iter_mut().zip(&values.values).zip(&terms) {
            *magnitude = match *magnitude {
                magnitude if is_all_open || magnitude > largest_safe => f64::INFINITY,
                magnitude => bound.of(value.l1_norm(), magnitude, terms.saturating_sub(1) + multiplications),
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

/// The modulus of an input, or NaN if that is not finite.
#[inline]
pub fn magnitude(value: Value) -> f64 {
    Some(modulus(value)).filter(|size| size.is_finite()).unwrap_or(f64::NAN)
}

/// The `magnitude` of each.
pub fn moduli(values: &[Value]) -> Vec<f64> {
    let (mut sizes, mut are_plain) = (vec![0.0; values.len()], true);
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
                are_plain &= (squared <= f64::MAX) & ((squared >= f64::MIN_POSITIVE) | (value.l1_norm() == 0.0));
                *size = if value.im == 0.0 {
                    value.re.abs()
                } else {
                    squared.sqrt()
                };
            }
        },
    );
    if are_plain {
        sizes
    } else {
        values.iter().map(|&value| magnitude(value)).collect()
    }
}

#[inline(always)]
fn are_real(values: &[Value]) -> bool {
    // A test after every value would rule out vector code.
    values
        .chunks(64)
        .all(|chunk| chunk.iter().fold(0, |bits, value| bits | value.im.to_bits() << 1) == 0)
}

/// For each element of `a * b`, an upper limit on its terms that are not zero. The others add without rounding.
fn nonzero_terms(a: &Dense, b: &Dense) -> Vec<u32> {
    // Adding the parts' sizes takes no branch, as comparing both would.
    let count = |value: &Value| u32::from(value.l1_norm() != 0.0);
    let (mut in_rows, mut terms) = (vec![0u32; a.rows], Vec::with_capacity(a.rows * b.cols));
    with_avx2(
        #[inline(always)]
        || {
            for column in a.values.chunks(a.rows.max(1)) {
                in_rows
                    .iter_mut()
                    .zip(column)
                    .for_each(|(in_row, value)| *in_row += count(value));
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

    #[test]
    fn a_product_worked_on_paper() {
        let (a, b) = (
            Dense::of_rows(&[[1.0, -2.0], [0.0, 3.0]]),
            Dense::of_rows(&[[4.0], [5.0]]),
        );
        for product in [Sums::product(&a, &b), Sums::sparse_product(&Sparse::of_dense(&a), &b)] {
            let sums = product.update(real(2.0), real(-1.0), Dense::of_rows(&[[1.0], [7.0]]));
            assert_eq!(sums.values, Dense::of_rows(&[[-13.0], [23.0]]));
            assert_eq!(sums.magnitudes, [29.0, 37.0]);
            assert_eq!(sums.within(DataType::F32).bounds, [0.0, 0.0]);
        }
    }

    #[test]
    fn a_complex_product_worked_on_paper() {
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
    fn a_dot_product_worked_on_paper() {
        let dot = Sums::of(Dense::of_rows(&[[1.0], [-2.0]]))
            .times_each(&Dense::of_rows(&[[3.0], [4.0]]))
            .total();
        assert_eq!(
            (dot.values.values[0], dot.magnitudes[0], dot.terms[0]),
            (real(-5.0), 11.0, 2)
        );
    }

    #[test]
    fn zeros_are_not_counted_as_terms() {
        let a = Dense::of_rows(&[[1.0, 0.0, 0.0], [2.0, 3.0, 4.0]]);
        assert_eq!(Sums::product(&a, &Dense::of_rows(&[[5.0], [0.0], [6.0]])).terms, [1, 2]);
        assert_eq!(Sums::of(a).total().terms, [4]);
    }

    #[test]
    fn a_rank_two_update_worked_on_paper() {
        let (x, y) = (Dense::column(vec![real(1.0), Value::I]), Dense::of_rows(&[[2.0, -3.0]]));
        let sums = Sums::product(&x, &y).plus_mirror_image(Operation::ConjugateTranspose);
        assert_eq!(
            sums.values.values,
            [real(4.0), Value::new(-3.0, 2.0), Value::new(-3.0, -2.0), ZERO]
        );
        assert_eq!((sums.magnitudes, sums.terms), (vec![4.0, 5.0, 5.0, 6.0], vec![2; 4]));
    }

    #[test]
    fn a_zero_beta_hides_nan() {
        let sums = Sums::of(Dense::of_rows(&[[2.0]])).update(real(3.0), ZERO, Dense::of_rows(&[[f64::NAN]]));
        assert_eq!(sums.values, Dense::of_rows(&[[6.0]]));
    }
}
