//! A fast path for dot and matrix-vector products, computed straight from the stored arrays with no error bounds.
//!
//! A result that equals this one exactly needs no bound. On integer data nearly every result does.

use super::MatrixRef;
use crate::data::array::{Array, StridedRange};
use crate::data::dense::Dense;
use crate::data::options::Operation;
use crate::data::scalar::Value;
use crate::data::view::View;
use crate::os::simd::with_avx2;

/// The number of elements of a long vector that are decoded at a time, so that they stay in the cache.
const TILE: usize = 1024;
const LANES: usize = 8;

/// The real and imaginary parts of some elements, stored apart. For a real type, `im` is empty.
#[derive(Default)]
struct Parts {
    re: Vec<f64>,
    im: Vec<f64>,
}

impl Parts {
    #[inline(always)]
    fn read(&mut self, array: &Array, range: StridedRange) {
        let bytes = &array.bytes[..];
        self.re.resize(range.len, 0.0);
        self.im.resize(if array.ty.is_complex() { range.len } else { 0 }, 0.0);
        array.ty.specialise(
            #[inline(always)]
            |ty| {
                let re = &mut self.re[..];
                let im = &mut self.im[..];
                if let Some(contiguous) = range.as_contiguous(ty.size()) {
                    for (re, element) in re.iter_mut().zip(bytes[contiguous.clone()].chunks_exact(ty.size())) {
                        *re = ty.decode(element).re;
                    }
                    for (im, element) in im.iter_mut().zip(bytes[contiguous].chunks_exact(ty.size())) {
                        *im = ty.decode(element).im;
                    }
                    return;
                }
                for (index, offset) in range.offsets().enumerate() {
                    let value = ty.decode(&bytes[offset * ty.size()..][..ty.size()]);
                    re[index] = value.re;
                    if ty.is_complex() {
                        im[index] = value.im;
                    }
                }
            },
        );
    }

    /// Returns the sum of `op(self[i]) * other[i]`.
    #[inline(always)]
    fn dot(&self, operation: Operation, other: &Self) -> Value {
        let from_re = Value::new(real_dot(&self.re, &other.re), real_dot(&self.re, &other.im));
        let from_im = Value::new(-real_dot(&self.im, &other.im), real_dot(&self.im, &other.re));
        if operation == Operation::ConjugateTranspose {
            from_re - from_im
        } else {
            from_re + from_im
        }
    }
}

#[inline(always)]
fn real_dot(left: &[f64], right: &[f64]) -> f64 {
    let (left, left_rest) = left.as_chunks::<LANES>();
    let (right, right_rest) = right.as_chunks::<LANES>();
    let mut sums = [0.0; LANES];
    for (left, right) in left.iter().zip(right) {
        for lane in 0..LANES {
            sums[lane] += left[lane] * right[lane];
        }
    }
    sums.iter().sum::<f64>()
        + left_rest
            .iter()
            .zip(right_rest)
            .map(|(left, right)| left * right)
            .sum::<f64>()
}

#[inline(always)]
fn add_multiple(sums: &mut [f64], factor: f64, column: &[f64]) {
    for (sum, element) in sums.iter_mut().zip(column) {
        *sum += factor * element;
    }
}

impl MatrixRef<'_> {
    /// Locates `len` elements of column `col` of the stored matrix, from `row` on.
    #[inline(always)]
    fn column_range(&self, (row, col): (usize, usize), len: usize) -> StridedRange {
        StridedRange {
            first: self.start + self.view.offset(row, col),
            len,
            step: self.view.row_step(),
        }
    }

    /// Returns the dot product of two vectors. `self` is conjugated if its operation is the conjugate transpose.
    pub fn dot(&self, other: &Self) -> Value {
        let mut left = Parts::default();
        let mut right = Parts::default();
        let mut sum = Value::default();
        with_avx2(
            #[inline(always)]
            || {
                for row in (0..self.view.rows).step_by(TILE) {
                    let len = TILE.min(self.view.rows - row);
                    left.read(self.array, self.column_range((row, 0), len));
                    right.read(other.array, other.column_range((row, 0), len));
                    sum += left.dot(self.operation, &right);
                }
            },
        );
        sum
    }

    /// Multiplies this matrix by the vector `x`. Every element of the matrix must be stored.
    pub fn times_vector(&self, x: &Self) -> Dense {
        let View { rows, cols, .. } = self.view;
        let mut column = Parts::default();
        let mut factors = Parts::default();
        let mut values = Vec::with_capacity(self.operation.shape(rows, cols).0);
        with_avx2(
            #[inline(always)]
            || {
                factors.read(x.array, x.column_range((0, 0), x.view.rows));
                let len = if self.operation == Operation::None { rows } else { 0 };
                let mut sums = Parts {
                    re: vec![0.0; len],
                    im: vec![0.0; len],
                };
                for col in 0..cols {
                    column.read(self.array, self.column_range((0, col), rows));
                    if self.operation != Operation::None {
                        values.push(column.dot(self.operation, &factors));
                        continue;
                    }
                    add_multiple(&mut sums.re, factors.re[col], &column.re);
                    add_multiple(&mut sums.im, factors.re[col], &column.im);
                    if let Some(&im) = factors.im.get(col) {
                        add_multiple(&mut sums.re, -im, &column.im);
                        add_multiple(&mut sums.im, im, &column.re);
                    }
                }
                values.extend(sums.re.iter().zip(&sums.im).map(|(&re, &im)| Value::new(re, im)));
            },
        );
        Dense::column(values)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::random::{DataKind, Random};
    use crate::data::scalar::DataType;
    use crate::reference::sums::Sums;

    #[test]
    fn fast_products_of_integers_equal_the_full_reference() {
        let random = &mut Random::new(1);
        let operations = [Operation::None, Operation::Transpose, Operation::ConjugateTranspose];
        for ty in [DataType::F16, DataType::F32, DataType::C32, DataType::C64] {
            for (operation, increment) in operations
                .into_iter()
                .flat_map(|operation| [(operation, 1), (operation, -2)])
            {
                let rows = TILE + 11;
                let cols = 9;
                let views = [
                    View::matrix(rows, cols, rows + 2),
                    View::vector(operation.shape(rows, cols).1, increment),
                ];
                let arrays = views.map(|view| Array::random(ty, DataKind::Integers, view.span() + 3, random));
                let [a, x] = [0, 1].map(|index| MatrixRef {
                    array: &arrays[index],
                    start: 3,
                    view: views[index],
                    operation,
                });
                let [dense_a, dense_x] = [a, x].map(|operand| operand.view.decode(operand.array, 3));
                let full = Sums::product(&dense_a.clone().apply(operation), &dense_x);
                assert_eq!(a.times_vector(&x), full.values);
                assert_eq!(
                    Sums::applied_to(dense_a, operation, &dense_x).magnitudes,
                    full.magnitudes
                );
                if operation != Operation::None {
                    let first_column = MatrixRef {
                        view: View::vector(rows, 1),
                        ..a
                    };
                    assert_eq!(first_column.dot(&x), full.values.values[0]);
                }
            }
        }
    }
}
