//! Multiplies dense matrices panel by panel, and also the matrices of their moduli.

use bytemuck::{cast_slice, cast_slice_mut};
use matrixmultiply::CGemmOption::Standard;

use super::{Sums, moduli};
use crate::data::dense::Dense;
use crate::data::number::Number;
use crate::data::scalar::DataType;
use crate::os::simd::with_avx2;
use crate::reference::matrix_ref::Panel;
use crate::reference::range::Scaling;
use crate::reference::tolerance::Grain;

/// The smallest dimension for which converting the factors to `f32` costs less than its faster kernel saves.
const MIN_DIMENSION_FOR_F32: usize = 128;
/// The number of partial sums of a dot product, which lets it use vector instructions.
const LANES: usize = 8;

/// A sum of products of panels, which grows by a range of the inner dimension at a time.
pub trait PartialProduct<T>: Send {
    fn zeros(rows: usize, cols: usize) -> Self;
    /// Adds `a * b`.
    fn add_product(&mut self, a: &Panel<T>, b: &Panel<T>);
    /// Adds the product over another range of the inner dimension.
    fn merge(&mut self, other: Self);
}

impl<T: Number> PartialProduct<T> for Dense<T> {
    fn zeros(rows: usize, cols: usize) -> Self {
        Dense::zeros(rows, cols)
    }

    fn add_product(&mut self, a: &Panel<T>, b: &Panel<T>) {
        multiply_add(a.into(), b.into(), &mut self.values);
    }

    fn merge(&mut self, other: Self) {
        add_each(&mut self.values, &other.values);
    }
}

/// A partial product with what its error bounds need.
pub struct BoundedProduct<T> {
    values: Dense<T>,
    magnitudes: Vec<f64>,
    /// The number of nonzero elements in each row of the left factor.
    in_rows: Vec<u32>,
    /// The number of nonzero elements in each column of the right factor.
    in_cols: Vec<u32>,
    grain: Grain,
}

impl<T: Number> PartialProduct<T> for BoundedProduct<T> {
    fn zeros(rows: usize, cols: usize) -> Self {
        Self {
            values: Dense::zeros(rows, cols),
            magnitudes: vec![0.0; rows * cols],
            in_rows: vec![0; rows],
            in_cols: vec![0; cols],
            grain: Grain::COARSEST,
        }
    }

    fn add_product(&mut self, a: &Panel<T>, b: &Panel<T>) {
        self.values.add_product(a, b);
        let [a, b] = [a, b].map(Factor::from);
        let [a_moduli, b_moduli] = [a, b].map(|factor| moduli(factor.values));
        let a_sizes = a.with_values(&a_moduli);
        let b_sizes = b.with_values(&b_moduli);
        multiply_add(a_sizes, b_sizes, &mut self.magnitudes);
        count_nonzeros_in_rows(a_sizes, &mut self.in_rows);
        count_nonzeros_in_rows(b_sizes.transposed(), &mut self.in_cols);
        self.grain = self.grain.min(Grain::of(a.values).times(Grain::of(b.values)));
    }

    fn merge(&mut self, other: Self) {
        self.values.merge(other.values);
        add_each(&mut self.magnitudes, &other.magnitudes);
        for (count, more) in
            (self.in_rows.iter_mut().zip(other.in_rows)).chain(self.in_cols.iter_mut().zip(other.in_cols))
        {
            *count = count.saturating_add(more);
        }
        self.grain = self.grain.min(other.grain);
    }
}

impl<T: Number> From<BoundedProduct<T>> for Sums<T> {
    fn from(product: BoundedProduct<T>) -> Self {
        // This is an upper bound on the number of nonzero terms. Zero terms add without rounding.
        let mut terms = Vec::with_capacity(product.magnitudes.len());
        for &in_col in &product.in_cols {
            terms.extend(product.in_rows.iter().map(|&in_row| in_row.min(in_col)));
        }
        Self {
            products: terms.iter().copied().map(u64::from).sum(),
            values: product.values,
            magnitudes: product.magnitudes,
            terms,
            multiplications: 1,
            grain: product.grain,
            scaling: Scaling::NONE,
        }
    }
}

/// A borrowed matrix without padding, in either order.
#[derive(Clone, Copy)]
struct Factor<'a, T> {
    values: &'a [T],
    rows: usize,
    cols: usize,
    is_row_major: bool,
}

impl<'a, T> From<&'a Panel<T>> for Factor<'a, T> {
    fn from(Panel { stored, is_transposed }: &'a Panel<T>) -> Self {
        let factor = Self {
            values: &stored.values,
            rows: stored.rows,
            cols: stored.cols,
            is_row_major: false,
        };
        if *is_transposed { factor.transposed() } else { factor }
    }
}

impl<T> Factor<'_, T> {
    fn transposed(self) -> Self {
        Self {
            rows: self.cols,
            cols: self.rows,
            is_row_major: !self.is_row_major,
            ..self
        }
    }

    fn with_values<'v, U>(&self, values: &'v [U]) -> Factor<'v, U> {
        Factor {
            values,
            rows: self.rows,
            cols: self.cols,
            is_row_major: self.is_row_major,
        }
    }

    /// Returns whether it is best read row by row. A vector is the same in both orders, and is best read in one piece.
    fn has_long_rows(&self) -> bool {
        self.rows == 1 || (self.is_row_major && self.cols > 1)
    }

    /// Returns the distances from an element to the one below it, and to the one on its right.
    fn strides(&self) -> (isize, isize) {
        if self.is_row_major {
            (self.cols as isize, 1)
        } else {
            (1, self.rows as isize)
        }
    }
}

/// Adds each of `terms` to the corresponding one of `sums`.
#[inline(always)]
pub fn add_each<T: Number>(sums: &mut [T], terms: &[T]) {
    for (sum, &term) in sums.iter_mut().zip(terms) {
        *sum += term;
    }
}

/// Returns the sum of `term(left[i], right[i])`.
#[inline(always)]
pub fn sum_of_pairs<T: Number>(left: &[T], right: &[T], term: impl Fn(T, T) -> T) -> T {
    let (left, left_rest) = left.as_chunks::<LANES>();
    let (right, right_rest) = right.as_chunks::<LANES>();
    let mut sums = [T::zero(); LANES];
    for (left, right) in left.iter().zip(right) {
        for lane in 0..LANES {
            sums[lane] += term(left[lane], right[lane]);
        }
    }
    for (sum, (&left, &right)) in sums.iter_mut().zip(left_rest.iter().zip(right_rest)) {
        *sum += term(left, right);
    }
    let [a, b, c, d, e, f, g, h] = sums;
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}

fn count_nonzeros_in_rows(moduli: Factor<f64>, counts: &mut [u32]) {
    if moduli.values.is_empty() {
        return;
    }
    with_avx2(
        #[inline(always)]
        || {
            if moduli.has_long_rows() {
                for (count, row) in counts.iter_mut().zip(moduli.values.chunks(moduli.cols)) {
                    *count += row.iter().map(|&size| u32::from(size != 0.0)).sum::<u32>();
                }
                return;
            }
            for column in moduli.values.chunks(moduli.rows) {
                for (count, &size) in counts.iter_mut().zip(column) {
                    *count += u32::from(size != 0.0);
                }
            }
        },
    );
}

/// Computes `c += a * b`, where `c` is in column-major order.
fn multiply_add<T: Number>(a: Factor<T>, b: Factor<T>, c: &mut [T]) {
    assert_eq!(
        [a.cols, a.values.len(), b.values.len(), c.len()],
        [b.rows, a.rows * a.cols, b.rows * b.cols, a.rows * b.cols],
        "the operands of a product must conform"
    );
    if c.is_empty() || a.cols == 0 {
        return;
    }
    // Packing a matrix for the kernel would cost more than its product with a vector.
    if a.rows == 1 {
        return multiply_add_vector(b.transposed(), a.values, c);
    }
    if b.cols == 1 || b.rows == 1 {
        return multiply_add_vector(a, b.values, c);
    }
    let (m, k, n) = (a.rows, a.cols, b.cols);
    let (a_down, a_right) = a.strides();
    let (b_down, b_right) = b.strides();
    let ldc = m as isize;
    if T::IS_COMPLEX {
        let [a, b] = [a, b].map(|factor| cast_slice::<T, [f64; 2]>(factor.values).as_ptr());
        let c = cast_slice_mut(c).as_mut_ptr();
        let one = [1.0, 0.0];
        // SAFETY: the assertion shows that each slice holds its whole matrix at these strides.
        unsafe {
            matrixmultiply::zgemm(
                Standard, Standard, m, k, n, one, a, a_down, a_right, b, b_down, b_right, one, c, 1, ldc,
            );
        }
        return;
    }
    let [a, b] = [a, b].map(|factor| cast_slice::<T, f64>(factor.values));
    let c: &mut [f64] = cast_slice_mut(c);
    if m.min(k).min(n) >= MIN_DIMENSION_FOR_F32 && is_exact_in_f32(a, b, k) {
        let [a, b] = [a, b].map(|values| values.iter().map(|&value| value as f32).collect::<Vec<_>>());
        let mut product = vec![0.0; c.len()];
        let (a, b, out) = (a.as_ptr(), b.as_ptr(), product.as_mut_ptr());
        // SAFETY: each vector is as long as the slice that it stands for, and so holds its whole matrix.
        unsafe { matrixmultiply::sgemm(m, k, n, 1.0, a, a_down, a_right, b, b_down, b_right, 0.0, out, 1, ldc) };
        for (sum, term) in c.iter_mut().zip(product) {
            *sum += f64::from(term);
        }
        return;
    }
    let (a, b, c) = (a.as_ptr(), b.as_ptr(), c.as_mut_ptr());
    // SAFETY: the assertion shows that each slice holds its whole matrix at these strides.
    unsafe { matrixmultiply::dgemm(m, k, n, 1.0, a, a_down, a_right, b, b_down, b_right, 1.0, c, 1, ldc) };
}

/// Computes `c += a * b`, where `b` is a column, or a row if `a` is a column.
fn multiply_add_vector<T: Number>(a: Factor<T>, b: &[T], c: &mut [T]) {
    with_avx2(
        #[inline(always)]
        || {
            for (sums, factors) in c.chunks_mut(a.rows).zip(b.chunks(a.cols)) {
                if a.has_long_rows() {
                    for (sum, row) in sums.iter_mut().zip(a.values.chunks(a.cols)) {
                        *sum += sum_of_pairs(row, factors, |left, right| left * right);
                    }
                    continue;
                }
                for (column, &factor) in a.values.chunks(a.rows).zip(factors) {
                    for (sum, &element) in sums.iter_mut().zip(column) {
                        *sum += element * factor;
                    }
                }
            }
        },
    );
}

/// Returns whether the factors are integers for which every partial sum of `terms` products is exact in `f32`.
fn is_exact_in_f32(a: &[f64], b: &[f64], terms: usize) -> bool {
    let largest_integer = |values: &[f64]| {
        let mut largest: f32 = 1.0;
        let mut are_integers = true;
        with_avx2(
            #[inline(always)]
            || {
                // The bit patterns of non-negative floats sort as their values do.
                let mut max_bits = largest.to_bits();
                for &value in values {
                    are_integers &= value.trunc() == value;
                    max_bits = max_bits.max((value as f32).abs().to_bits());
                }
                largest = f32::from_bits(max_bits);
            },
        );
        are_integers.then_some(f64::from(largest))
    };
    let max_sum = || Some(largest_integer(a)? * largest_integer(b)? * terms as f64);
    max_sum().is_some_and(|sum| sum < f64::from(1 << DataType::F32.digits()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn f32_is_used_only_where_it_holds_every_sum() {
        let is_exact = |value: f64| is_exact_in_f32(&[value; 4], &[-2048.0; 4], 4);
        assert!(is_exact(2047.0));
        assert!(!is_exact(2049.0) && !is_exact(0.5) && !is_exact(f64::NAN) && !is_exact(f64::INFINITY));
    }
}
