//! The product of a sparse matrix and a dense one, and that of their moduli.

use std::array::from_fn;

use super::{are_real, moduli};
use crate::data::dense::Dense;
use crate::data::scalar::Value;
use crate::data::sparse::Sparse;
use crate::os::simd::with_avx2;

/// So many columns share one pass over the sparse matrix, and their sums stay in registers.
const LANES: usize = 8;

/// One row of `N` neighbouring columns.
#[derive(Clone, Copy)]
struct Lanes<const N: usize> {
    re: [f64; N],
    im: [f64; N],
    size: [f64; N],
}

/// `a * b`, and for each of its elements the sum of its terms' magnitudes.
pub fn with_magnitudes(a: &Sparse, b: &Dense) -> (Dense, Vec<f64>) {
    if b.cols < LANES / 2 {
        by_lanes::<1>(a, b)
    } else {
        by_lanes::<LANES>(a, b)
    }
}

fn by_lanes<const N: usize>(a: &Sparse, b: &Dense) -> (Dense, Vec<f64>) {
    let (a_moduli, b_moduli) = (moduli(&a.values), moduli(&b.values));
    // An infinity times a real number has an imaginary part of NaN.
    let is_real =
        are_real(&a.values) && are_real(&b.values) && !a_moduli.iter().chain(&b_moduli).any(|size| size.is_nan());
    let (mut values, mut magnitudes) = (Dense::zeros(a.rows, b.cols), vec![0.0; a.rows * b.cols]);
    for first in (0..b.cols).step_by(N) {
        let rows = Vec::from_iter((0..b.rows).map(|row| {
            // Spare lanes repeat the last column.
            let places: [usize; N] = from_fn(|lane| (first + lane).min(b.cols - 1) * b.rows + row);
            let (re, im) = (
                places.map(|place| b.values[place].re),
                places.map(|place| b.values[place].im),
            );
            Lanes {
                re,
                im,
                size: places.map(|place| b_moduli[place]),
            }
        }));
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
                        let place = (first + lane) * a.rows + row;
                        (values.values[place], magnitudes[place]) =
                            (Value::new(sums.re[lane], sums.im[lane]), sums.size[lane]);
                    }
                }
            },
        );
    }
    (values, magnitudes)
}

/// Each term is an entry, its modulus, and the row that it multiplies.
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
