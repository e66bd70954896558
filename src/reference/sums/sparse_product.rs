//! Multiplies a sparse matrix by a dense one, and also the matrices of their moduli.

use std::array::from_fn;
use std::ops::Range;

use super::{magnitude, moduli};
use crate::data::dense::Dense;
use crate::data::number::Number;
use crate::data::scalar::Value;
use crate::data::sparse::Sparse;
use crate::data::tile::pieces;
use crate::os::parallel::{columns_per_thread, parallel_for};
use crate::os::simd::with_avx2;

/// The number of columns that share one pass over the sparse matrix. Their sums stay in registers.
pub const LANES: usize = 8;

/// The values and the magnitudes of some rows of one column of the result.
type ColumnPart<'a, T> = (&'a mut [T], &'a mut [f64]);

/// A few neighbouring elements of one row. They are split into parts, so that each part can use vector instructions.
trait Lanes: Copy + Sync {
    const COUNT: usize;

    /// Gathers `element(lane)`, which is a value and its modulus, for each lane.
    fn from_fn(element: impl Fn(usize) -> (Value, f64)) -> Self;
    fn get(&self, lane: usize) -> (Value, f64);
    /// Adds `entry * row`.
    fn add_multiple(&mut self, entry: Value, row: &Self);
}

#[derive(Clone, Copy)]
struct RealLanes<const N: usize> {
    values: [f64; N],
    sizes: [f64; N],
}

impl<const N: usize> Lanes for RealLanes<N> {
    const COUNT: usize = N;

    #[inline(always)]
    fn from_fn(element: impl Fn(usize) -> (Value, f64)) -> Self {
        Self {
            values: from_fn(|lane| element(lane).0.re),
            sizes: from_fn(|lane| element(lane).1),
        }
    }

    #[inline(always)]
    fn get(&self, lane: usize) -> (Value, f64) {
        (self.values[lane].into(), self.sizes[lane])
    }

    #[inline(always)]
    fn add_multiple(&mut self, entry: Value, row: &Self) {
        let size = magnitude(entry.re);
        for lane in 0..N {
            self.values[lane] += entry.re * row.values[lane];
            self.sizes[lane] += size * row.sizes[lane];
        }
    }
}

#[derive(Clone, Copy)]
struct ComplexLanes<const N: usize> {
    re: [f64; N],
    im: [f64; N],
    sizes: [f64; N],
}

impl<const N: usize> Lanes for ComplexLanes<N> {
    const COUNT: usize = N;

    #[inline(always)]
    fn from_fn(element: impl Fn(usize) -> (Value, f64)) -> Self {
        Self {
            re: from_fn(|lane| element(lane).0.re),
            im: from_fn(|lane| element(lane).0.im),
            sizes: from_fn(|lane| element(lane).1),
        }
    }

    #[inline(always)]
    fn get(&self, lane: usize) -> (Value, f64) {
        (Value::new(self.re[lane], self.im[lane]), self.sizes[lane])
    }

    #[inline(always)]
    fn add_multiple(&mut self, entry: Value, row: &Self) {
        let size = magnitude(entry);
        for lane in 0..N {
            self.re[lane] += entry.re * row.re[lane] - entry.im * row.im[lane];
            self.im[lane] += entry.re * row.im[lane] + entry.im * row.re[lane];
            self.sizes[lane] += size * row.sizes[lane];
        }
    }
}

/// Returns `a * b`, and the total magnitude of each element's terms. With a real `T`, `a` must be real too.
pub fn with_magnitudes<T: Number>(a: &Sparse, b: &Dense<T>) -> (Dense<T>, Vec<f64>) {
    match (T::IS_COMPLEX, b.cols < LANES / 2) {
        (false, true) => by_lanes::<T, RealLanes<1>>(a, b),
        (false, false) => by_lanes::<T, RealLanes<LANES>>(a, b),
        (true, true) => by_lanes::<T, ComplexLanes<1>>(a, b),
        (true, false) => by_lanes::<T, ComplexLanes<LANES>>(a, b),
    }
}

fn by_lanes<T: Number, L: Lanes>(a: &Sparse, b: &Dense<T>) -> (Dense<T>, Vec<f64>) {
    let mut values = Dense::<T>::zeros(a.rows, b.cols);
    let mut magnitudes = vec![0.0; a.rows * b.cols];
    if a.rows == 0 {
        return (values, magnitudes);
    }
    let height = columns_per_thread(a.rows, 4 * L::COUNT * (1 + a.nnz() / a.rows));
    for cols in pieces(0..b.cols, L::COUNT) {
        let factors = gather_rows::<T, L>(b, &cols);
        // Each thread gets its own rows of each of the columns.
        let mut shares: Vec<(Range<usize>, Vec<ColumnPart<T>>)> =
            pieces(0..a.rows, height).map(|rows| (rows, Vec::new())).collect();
        let elements = cols.start * a.rows..cols.end * a.rows;
        let value_columns = values.values[elements.clone()].chunks_mut(a.rows);
        for (values, magnitudes) in value_columns.zip(magnitudes[elements].chunks_mut(a.rows)) {
            let parts = values.chunks_mut(height).zip(magnitudes.chunks_mut(height));
            for ((_, columns), part) in shares.iter_mut().zip(parts) {
                columns.push(part);
            }
        }
        parallel_for(shares, |(rows, mut columns)| {
            with_avx2(
                #[inline(always)]
                || {
                    for (index, row) in rows.enumerate() {
                        let mut sums = L::from_fn(|_| (Value::ZERO, 0.0));
                        for (col, entry) in a.row(row) {
                            sums.add_multiple(entry, &factors[col]);
                        }
                        for (lane, (values, magnitudes)) in columns.iter_mut().enumerate() {
                            let (value, magnitude) = sums.get(lane);
                            values[index] = T::from_value(value);
                            magnitudes[index] = magnitude;
                        }
                    }
                },
            );
        });
    }
    (values, magnitudes)
}

/// Returns the elements of each row of `b` that lie in `cols`. Spare lanes repeat the last column.
fn gather_rows<T: Number, L: Lanes>(b: &Dense<T>, cols: &Range<usize>) -> Vec<L> {
    let values = &b.values[cols.start * b.rows..cols.end * b.rows];
    let sizes = moduli(values);
    let gather = |row: usize| {
        L::from_fn(|lane| {
            let index = lane.min(cols.len() - 1) * b.rows + row;
            (values[index].to_value(), sizes[index])
        })
    };
    (0..b.rows).map(gather).collect()
}
