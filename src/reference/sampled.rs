//! Products of which only some elements are computed: that of SDDMM, and that of a factorisation's residual.

use std::ops::Range;

use super::factor::common_columns;
use super::matrix_ref::MatrixRef;
use super::range::Scaling;
use super::sums::{Sums, moduli, sum_of_pairs};
use super::tolerance::Grain;
use crate::data::dense::Dense;
use crate::data::number::Number;
use crate::data::options::Operation;
use crate::data::scalar::Value;
use crate::data::sparse::Sparse;
use crate::data::tile::pieces;
use crate::os::parallel::{columns_per_thread, parallel_map};
use crate::os::simd::with_avx2;

/// The longest row whose columns are always searched for. Looking them up in a table would miss the cache.
const MAX_SHORT_ROW: usize = 8;
/// A row is searched, and not read in full, if it is this many times as long as the row that it contributes to.
const MIN_RATIO_TO_SEARCH: usize = 16;

/// Returns the elements of `a * b` at `positions`, as one column.
pub fn sampled_product(a: MatrixRef, b: MatrixRef, positions: &[(usize, usize)]) -> Sums {
    assert_eq!(a.cols(), b.rows(), "the operands of a product must conform");
    let rows = a.apply(Operation::Transpose);
    if a.ty().is_complex() || b.ty().is_complex() {
        dot_products::<Value>(&rows.to_dense(), &b.to_dense(), positions)
    } else {
        dot_products::<f64>(&rows.to_dense(), &b.to_dense(), positions)
    }
}

/// Returns the dot product of a column of `left` and a column of `right`, for each of `pairs`.
fn dot_products<T: Number>(left: &Dense<T>, right: &Dense<T>, pairs: &[(usize, usize)]) -> Sums {
    let len = left.rows;
    let [left_sizes, right_sizes] = [left, right].map(|matrix| moduli(&matrix.values));
    let element = |&(first, second): &(usize, usize)| {
        let [first, second] = [first, second].map(|col| col * len..(col + 1) * len);
        with_avx2(
            #[inline(always)]
            || {
                let value = sum_of_pairs(&left.values[first.clone()], &right.values[second.clone()], |a, b| a * b);
                (
                    value.to_value(),
                    sum_of_pairs(&left_sizes[first], &right_sizes[second], |a, b| a * b),
                )
            },
        )
    };
    let shares = pairs.chunks(columns_per_thread(pairs.len(), 8 + len));
    let sums = parallel_map(shares, usize::MAX, |pairs| {
        pairs.iter().map(element).collect::<Vec<_>>()
    });
    let (values, magnitudes) = sums.into_iter().flatten().unzip();
    Sums {
        values: Dense::column(values),
        magnitudes,
        terms: vec![len as u32; pairs.len()],
        multiplications: 1,
        scaling: Scaling::NONE,
        products: (len * pairs.len()) as u64,
        grain: Grain::of(&left.values).times(Grain::of(&right.values)),
    }
}

/// One element of a product, while its terms are added up.
#[derive(Clone, Copy, Default)]
pub(super) struct PartialSum {
    pub value: Value,
    pub magnitude: f64,
    pub terms: u32,
}

impl PartialSum {
    /// Adds the product of two values, each of which comes with its modulus.
    #[inline(always)]
    pub fn add(&mut self, (left, left_size): (Value, f64), (right, right_size): (Value, f64)) {
        self.value += left * right;
        self.magnitude += left_size * right_size;
        self.terms = self.terms.wrapping_add(1);
    }
}

impl Sums {
    /// Collects the elements of a product of sparse matrices as one column. Its grain is not known.
    pub(super) fn from_partial_sums(sums: impl Iterator<Item = PartialSum>, count: usize) -> Self {
        let mut all = Self {
            multiplications: 1,
            grain: Grain::FINEST,
            ..Self::empty(count, 1)
        };
        for (index, sum) in sums.enumerate() {
            all.values.values[index] = sum.value;
            all.magnitudes[index] = sum.magnitude;
            all.terms[index] = sum.terms;
            all.products += u64::from(sum.terms);
        }
        all
    }
}

/// Returns the elements of `left * right` at the entries of `pattern`, as one column.
pub(super) fn product_on_pattern(pattern: &Sparse, left: &Sparse, right: &Sparse) -> Sums {
    let [left_sizes, right_sizes] = [left, right].map(|matrix| moduli(&matrix.values));
    let sums_of_rows = |rows: Range<usize>| {
        let first = pattern.offsets[rows.start];
        let mut sums = vec![PartialSum::default(); pattern.offsets[rows.end] - first];
        // This holds, for each column, 1 plus the index in `sums` of its latest entry. A long row fills it in.
        let mut latest = vec![0; pattern.cols];
        for row in rows {
            let wanted = &pattern.columns[pattern.span(row)];
            let start = pattern.offsets[row] - first;
            let is_long = wanted.len() > MAX_SHORT_ROW;
            if is_long {
                for (index, &col) in wanted.iter().enumerate() {
                    latest[col] = start + index + 1;
                }
            }
            // A term outside the pattern goes to the first of these, since a branch would often be mispredicted.
            let mut row_sums = vec![PartialSum::default(); if is_long { 1 + wanted.len() } else { 0 }];
            for entry in left.span(row) {
                let factor = (left.values[entry], left_sizes[entry]);
                let span = right.span(left.columns[entry]);
                let columns = &right.columns[span.clone()];
                let term = |index: usize| (right.values[span.start + index], right_sizes[span.start + index]);
                if !is_long || columns.len() > MIN_RATIO_TO_SEARCH * wanted.len() {
                    for (target, index) in common_columns(wanted, columns) {
                        sums[start + target].add(factor, term(index));
                    }
                    continue;
                }
                let last = wanted[wanted.len() - 1];
                for (index, &col) in columns.iter().enumerate().take_while(|&(_, &col)| col <= last) {
                    row_sums[latest[col].saturating_sub(start)].add(factor, term(index));
                }
            }
            for (sum, more) in sums[start..].iter_mut().zip(row_sums.iter().skip(1)) {
                sum.value += more.value;
                sum.magnitude += more.magnitude;
                sum.terms += more.terms;
            }
        }
        sums
    };
    let row_length = 1 + pattern.nnz() / pattern.rows.max(1);
    let height = columns_per_thread(pattern.rows, 2 * row_length * row_length);
    let shares = parallel_map(pieces(0..pattern.rows, height), usize::MAX, sums_of_rows);
    Sums::from_partial_sums(shares.into_iter().flatten(), pattern.nnz())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::array::Array;
    use crate::data::generate::Pattern;
    use crate::data::random::{DataKind, Random};
    use crate::data::scalar::{DataType, real};
    use crate::data::view::View;

    #[test]
    fn a_product_on_a_pattern_agrees_with_the_dense_product() {
        let random = &mut Random::new(1);
        let patterns = [Pattern::HalfFull, Pattern::LongRow, Pattern::EmptyRows, Pattern::Band];
        for (wanted, of_factors) in patterns
            .into_iter()
            .flat_map(|wanted| patterns.map(|other| (wanted, other)))
        {
            let [pattern, left, right] = [wanted, Pattern::HalfFull, of_factors].map(|pattern| {
                pattern
                    .generate(90, 90, random)
                    .map(|_| random.value(DataType::C64, DataKind::Integers))
            });
            let whole = Sums::product(left.to_dense(), right.to_dense());
            let sampled = product_on_pattern(&pattern, &left, &right);
            for (entry, (row, col, _)) in pattern.entries().enumerate() {
                assert_eq!(sampled.values.values[entry], whole.values[(row, col)]);
                assert!((sampled.magnitudes[entry] - whole.magnitudes[col * 90 + row]).abs() < 1e-9);
            }
        }
    }

    #[test]
    fn a_sampled_product_worked_by_hand() {
        let arrays = [[1.0, 0.0, -2.0, 3.0], [4.0, 5.0, 1.0, 2.0]]
            .map(|values| Array::from_values(DataType::F32, &values.map(real)));
        let [a, b] = arrays
            .each_ref()
            .map(|array| MatrixRef::new(array, 0, View::matrix(2, 2, 2)));
        let sums = sampled_product(a, b, &[(1, 1), (0, 0)]);
        assert_eq!(sums.values.values, [6.0, -6.0].map(real));
        assert_eq!((sums.magnitudes, sums.terms), (vec![6.0, 14.0], vec![2, 2]));
    }
}
