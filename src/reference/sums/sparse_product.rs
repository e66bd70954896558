//! Multiplies a sparse matrix by a dense one, and also the matrices of their moduli.

use std::array::from_fn;

use super::{are_real, moduli};
use crate::data::dense::Dense;
use crate::data::scalar::Value;
use crate::data::sparse::Sparse;
use crate::os::simd::with_avx2;

/// The number of columns that share one pass over the sparse matrix. Their sums stay in registers.
const LANES: usize = 8;

/// One row of `N` neighbouring columns.
#[derive(Clone, Copy)]
struct Lanes<const N: usize> {
    re: [f64; N],
    im: [f64; N],
    size: [f64; N],
}

/// Returns `a * b`, and the total magnitude of each element's terms.
pub fn with_magnitudes(a: &Sparse, b: &Dense) -> (Dense, Vec<f64>) {
    if b.cols < LANES / 2 {
        by_lanes::<1>(a, b)
    } else {
        by_lanes::<LANES>(a, b)
    }
}

fn by_lanes<const N: usize>(a: &Sparse, b: &Dense) -> (Dense, Vec<f64>) {
    let a_moduli = moduli(&a.values);
    let b_moduli = moduli(&b.values);
    // The real loop needs finite values: in the complex one, an infinity makes the imaginary part NaN.
    let is_real =
        are_real(&a.values) && are_real(&b.values) && !a_moduli.iter().chain(&b_moduli).any(|size| size.is_nan());
    let mut values = Dense::zeros(a.rows, b.cols);
    let mut magnitudes = vec![0.0; a.rows * b.cols];
    for first in (0..b.cols).step_by(N) {
        let rows: Vec<_> = (0..b.rows)
            .map(|row| {
                // Spare lanes repeat the last column.
                let indices: [usize; N] = from_fn(|lane| (first + lane).min(b.cols - 1) * b.rows + row);
                let re = indices.map(|index| b.values[index].re);
                let im = indices.map(|index| b.values[index].im);
                Lanes {
                    re,
                    im,
                    size: indices.map(|index| b_moduli[index]),
                }
            })
            .collect();
        with_avx2(
            #[inline(always)]
            || {
                for row in 0..a.rows {
                    let terms = a
                        .row(row)
                        .zip(&a_moduli[a.span(row)])
                        .map(|((col, value), &size)| (value, size, &rows[col]));
                    let sums = if is_real {
                        add_up::<N, true>(terms)
                    } else {
                        add_up::<N, false>(terms)
                    };
                    for lane in 0..N.min(b.cols - first) {
                        let index = (first + lane) * a.rows + row;
                        (values.values[index], magnitudes[index]) =
                            (Value::new(sums.re[lane], sums.im[lane]), sums.size[lane]);
                    }
                }
            },
        );
    }
    (values, magnitudes)
}

/// Adds up one row's terms. Each term is an entry, its modulus, and the row of the dense matrix that it multiplies.
#[inline(always)]
fn add_up<'a, const N: usize, const IS_REAL: bool>(
    terms: impl Iterator<Item = (Value, f64, &'a Lanes<N>)>,
) -> Lanes<N> {
    let mut sums = Lanes {
        re: [0.0; N],
        im: [0.0; N],
        size: [0.0; N],
    };
    for (entry, size, row) in terms {
        for lane in 0..N {
            if IS_REAL {
                sums.re[lane] += entry.re * row.re[lane];
            } else {
                sums.re[lane] += entry.re * row.re[lane] - entry.im * row.im[lane];
                sums.im[lane] += entry.re * row.im[lane] + entry.im * row.re[lane];
            }
            sums.size[lane] += size * row.size[lane];
        }
    }
    sums
}
