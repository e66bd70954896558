//! Multiplies two dense matrices, and also the matrices of their moduli.

use matrixmultiply::CGemmOption::Standard;

use super::{are_real, moduli};
use crate::data::dense::Dense;
use crate::data::scalar::{DataType, Value, real};
use crate::os::parallel::{columns_per_thread, parallel_for};
use crate::os::simd::with_avx2;
use crate::reference::tolerance::Grain;

/// The smallest dimension for which converting the factors to `f32` costs less than its faster kernel saves.
const MIN_DIMENSION_FOR_F32: usize = 128;

/// Returns `a * b`, and the total magnitude of each element's terms. `grain` is the grain of both factors' elements.
pub fn with_magnitudes(a: &Dense, b: &Dense, grain: Grain) -> (Dense, Vec<f64>) {
    let m = a.rows;
    let k = a.cols;
    let mut values = Dense::zeros(m, b.cols);
    let mut magnitudes = vec![0.0; m * b.cols];
    if magnitudes.is_empty() || k == 0 {
        return (values, magnitudes);
    }
    let is_real = are_real(&a.values) && are_real(&b.values);
    // Packing a matrix for the kernel would cost more than its product with a vector.
    if b.cols == 1 || m == 1 || k == 1 {
        let sums = (&mut values.values[..], &mut magnitudes[..]);
        if is_real {
            term_by_term(a, b, sums, |left, right| real(left.re * right.re));
        } else {
            term_by_term(a, b, sums, |left, right| left * right);
        }
        return (values, magnitudes);
    }
    // A matrix kernel does about ten multiplications in the time of one scalar operation.
    let cols = columns_per_thread(b.cols, m * k / 8);
    let is_in_f32 = is_real && m.min(k).min(b.cols) >= MIN_DIMENSION_FOR_F32 && is_exact_in_f32(a, b, grain);
    let (a_in_f32, a_moduli) = if is_in_f32 {
        (Some(in_f32(&a.values)), Vec::new())
    } else {
        (None, moduli(&a.values))
    };
    let pieces = b
        .values
        .chunks(k * cols)
        .zip(values.values.chunks_mut(m * cols))
        .zip(magnitudes.chunks_mut(m * cols));
    parallel_for(pieces, |((b, values), magnitudes)| {
        let shape = (m, k, b.len() / k);
        if let Some(a) = &a_in_f32 {
            let b = in_f32(b);
            let [sums, sizes] = [0, 1].map(|which| f32_product(shape, &a[which], &b[which]));
            for (value, sum) in values.iter_mut().zip(sums) {
                value.re = sum.into();
            }
            for (magnitude, size) in magnitudes.iter_mut().zip(sizes) {
                *magnitude = size.into();
            }
            return;
        }
        if is_real {
            real_product(
                shape,
                2,
                bytemuck::cast_slice(&a.values),
                bytemuck::cast_slice(b),
                bytemuck::cast_slice_mut(values),
            );
        } else {
            complex_product(shape, &a.values, b, values);
        }
        real_product(shape, 1, &a_moduli, &moduli(b), magnitudes);
    });
    (values, magnitudes)
}

/// Computes the product with plain loops. `values` and `magnitudes` must be zero on entry.
fn term_by_term(
    a: &Dense,
    b: &Dense,
    (values, magnitudes): (&mut [Value], &mut [f64]),
    times: impl Fn(Value, Value) -> Value,
) {
    let m = a.rows;
    let k = a.cols;
    let a_moduli = moduli(&a.values);
    let b_moduli = moduli(&b.values);
    with_avx2(
        #[inline(always)]
        || {
            for col in 0..b.cols {
                let values = &mut values[col * m..][..m];
                let magnitudes = &mut magnitudes[col * m..][..m];
                let factors = b.values[col * k..][..k].iter().zip(&b_moduli[col * k..][..k]);
                if m == 1 {
                    for ((&element, element_size), (&factor, size)) in a.values.iter().zip(&a_moduli).zip(factors) {
                        values[0] += times(element, factor);
                        magnitudes[0] += element_size * size;
                    }
                    continue;
                }
                for ((column, sizes), (&factor, size)) in a.values.chunks(m).zip(a_moduli.chunks(m)).zip(factors) {
                    for (sum, &element) in values.iter_mut().zip(column) {
                        *sum += times(element, factor);
                    }
                    for (sum, element) in magnitudes.iter_mut().zip(sizes) {
                        *sum += element * size;
                    }
                }
            }
        },
    );
}

/// Returns whether these real factors are integers whose every partial sum, in any order, is exact in `f32`.
fn is_exact_in_f32(a: &Dense, b: &Dense, grain: Grain) -> bool {
    // The bit patterns of non-negative floats sort as their values do, with NaN last.
    let largest = |factor: &Dense| {
        factor
            .values
            .iter()
            .map(|value| value.re.abs().to_bits())
            .fold(1f64.to_bits(), u64::max)
    };
    let max_sum = f64::from_bits(largest(a)) * f64::from_bits(largest(b)) * a.cols as f64;
    grain >= Grain(0) && max_sum <= f64::from(1 << DataType::F32.digits())
}

/// Converts real `values` to `f32`, and returns them and their absolute values.
fn in_f32(values: &[Value]) -> [Vec<f32>; 2] {
    let converted: Vec<_> = values.iter().map(|value| value.re as f32).collect();
    let sizes = converted.iter().map(|value| value.abs()).collect();
    [converted, sizes]
}

/// Returns `a * b` for packed column-major matrices, where `a` is m by k and `b` is k by n.
fn f32_product((m, k, n): (usize, usize, usize), a: &[f32], b: &[f32]) -> Vec<f32> {
    assert_eq!([a.len(), b.len()], [m * k, k * n]);
    let mut c = vec![0.0; m * n];
    let lda = m as isize;
    let ldb = k as isize;
    // SAFETY: the assertion shows that `a` and `b` hold their whole matrices, and `c` has m * n elements.
    unsafe {
        matrixmultiply::sgemm(
            m,
            k,
            n,
            1.0,
            a.as_ptr(),
            1,
            lda,
            b.as_ptr(),
            1,
            ldb,
            0.0,
            c.as_mut_ptr(),
            1,
            lda,
        );
    };
    c
}

/// Computes `c = a * b` for column-major matrices whose elements lie `element_stride` apart.
fn real_product((m, k, n): (usize, usize, usize), element_stride: usize, a: &[f64], b: &[f64], c: &mut [f64]) {
    assert_eq!(
        [a.len(), b.len(), c.len()],
        [m * k * element_stride, k * n * element_stride, m * n * element_stride]
    );
    let [row, a_col, b_col] = [element_stride, m * element_stride, k * element_stride].map(|stride| stride as isize);
    // SAFETY: the assertion shows that each slice holds its whole matrix at these strides.
    unsafe {
        matrixmultiply::dgemm(
            m,
            k,
            n,
            1.0,
            a.as_ptr(),
            row,
            a_col,
            b.as_ptr(),
            row,
            b_col,
            0.0,
            c.as_mut_ptr(),
            row,
            a_col,
        );
    }
}

fn complex_product((m, k, n): (usize, usize, usize), a: &[Value], b: &[Value], c: &mut [Value]) {
    assert_eq!([a.len(), b.len(), c.len()], [m * k, k * n, m * n]);
    let a = a.as_ptr().cast();
    let b = b.as_ptr().cast();
    let c = c.as_mut_ptr().cast();
    let one = [1.0, 0.0];
    let zero = [0.0, 0.0];
    let lda = m as isize;
    let ldb = k as isize;
    // SAFETY: the assertion shows that each slice holds its whole matrix, and a `Value` is two `f64`s.
    unsafe { matrixmultiply::zgemm(Standard, Standard, m, k, n, one, a, 1, lda, b, 1, ldb, zero, c, 1, lda) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::random::{DataKind, Random};
    use crate::data::scalar::DataType;
    use crate::os::parallel::MAX_THREADS;

    #[test]
    fn no_path_and_no_number_of_threads_changes_an_exact_product() {
        for ty in [DataType::F64, DataType::C64] {
            let random = &mut Random::new(1);
            let mut matrix = |rows, cols| Dense {
                rows,
                cols,
                values: random.values(ty, DataKind::Integers, rows * cols),
            };
            let a = matrix(400, 330);
            let b = matrix(330, 391);
            let [alone, shared, in_f32] =
                [(1, Grain::FINEST), (3, Grain::FINEST), (3, Grain(0))].map(|(threads, grain)| {
                    MAX_THREADS.set(threads);
                    with_magnitudes(&a, &b, grain)
                });
            assert_eq!(columns_per_thread(b.cols, 400 * 330 / 8), 131);
            assert!(alone == shared && alone == in_f32);
            // Complex moduli are irrational, so the order of their sum shows in its last bits.
            let slack = if ty.is_complex() { 330.0 * f64::EPSILON } else { 0.0 };
            let agrees = |(values, sizes): &(Dense, Vec<f64>), index: usize, full_index: usize| {
                values.values[index] == alone.0.values[full_index]
                    && (sizes[index] / alone.1[full_index] - 1.0).abs() <= slack
            };
            let column = with_magnitudes(&a, &Dense::column(b.values[..330].to_vec()), Grain(0));
            assert!((0..400).all(|row| agrees(&column, row, row)));
            let row = with_magnitudes(&Dense::from_fn(1, 330, |_, col| a[(0, col)]), &b, Grain(0));
            assert!((0..391).all(|col| agrees(&row, col, col * 400)));
        }
    }

    #[test]
    fn f32_is_used_only_where_it_holds_every_sum() {
        let is_exact = |value: f64, grain| {
            is_exact_in_f32(
                &Dense::from_rows(&[[value; 4]]),
                &Dense::from_rows(&[[-2048.0]; 4]),
                grain,
            )
        };
        assert!(is_exact(2048.0, Grain(0)));
        assert!(!is_exact(2049.0, Grain(0)) && !is_exact(0.5, Grain(-1)) && !is_exact(f64::NAN, Grain(0)));
    }
}
