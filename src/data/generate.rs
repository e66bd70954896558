//! Generates sparsity patterns, and values for which a factorisation or a solve is well conditioned.
//!
//! The order in which these functions use random numbers is part of every released case's data, and must not change.

use super::options::Operation;
use super::random::{DataKind, Random};
use super::scalar::{DataType, ONE, ZERO, modulus, real};
use super::sparse::{Sparse, offsets_of};
use crate::os::simd::with_avx2;

/// The sparsity pattern of a generated matrix. The discriminants are the values of a suite's `pattern` field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::FromRepr)]
#[repr(u8)]
pub enum Pattern {
    /// The density that `hipsparse-test` uses: 2%, or about two entries a row once a dimension exceeds 1000.
    Scattered,
    HalfFull,
    NoEntries,
    /// Two rows in three are empty, the first and the last among them.
    EmptyRows,
    /// The scattered pattern, with one full row in the middle.
    LongRow,
    /// Two diagonals on each side of the main one, so that each row of a solve or a factorisation depends on the
    /// previous row.
    Band,
}

const HALF_BANDWIDTH: usize = 2;
/// The number of candidates for each chosen number up to which a bit set is faster than sorting.
const MAX_BITS_PER_CHOICE: usize = 256;

impl Pattern {
    /// Returns an upper bound on the number of entries of a `rows` by `cols` matrix.
    pub fn entries(self, rows: usize, cols: usize) -> usize {
        let all = rows.saturating_mul(cols);
        let scattered = if rows.max(cols) > 1000 {
            2 * rows.min(cols)
        } else {
            all / 50
        };
        match self {
            Self::Scattered => scattered,
            Self::HalfFull => all.div_ceil(2),
            Self::NoEntries => 0,
            Self::EmptyRows => all.min(rows.saturating_mul(4)),
            Self::LongRow => all.min(scattered + cols),
            Self::Band => all.min(rows.saturating_mul(2 * HALF_BANDWIDTH + 1)),
        }
    }

    /// Generates a matrix of this pattern whose entries are all 1.
    pub fn generate(self, rows: usize, cols: usize, random: &mut Random) -> Sparse {
        if self == Self::Band {
            return Sparse::from_sorted_entries(
                rows,
                cols,
                band(rows, cols, HALF_BANDWIDTH).map(|(row, col)| (row, col, ONE)),
            );
        }
        let count = if self == Self::LongRow { Self::Scattered } else { self }.entries(rows, cols);
        let mut positions = distinct_below(rows * cols, count, random);
        match self {
            Self::EmptyRows => positions.retain(|position| position / cols % 3 == 1 && position / cols + 1 < rows),
            Self::LongRow if rows > 0 => {
                let long = rows / 2 * cols..(rows / 2 + 1) * cols;
                let [first, end] = [long.start, long.end].map(|edge| positions.partition_point(|&other| other < edge));
                positions.splice(first..end, long);
            }
            _ => {}
        }
        let split_off_row = |position: &mut usize| {
            let row = *position / cols;
            *position -= row * cols;
            row
        };
        let offsets = offsets_of(rows, positions.iter_mut().map(split_off_row));
        Sparse {
            rows,
            cols,
            offsets,
            values: vec![ONE; positions.len()],
            columns: positions,
        }
    }
}

/// Returns the positions within `half_bandwidth` of the diagonal, row by row.
fn band(rows: usize, cols: usize, half_bandwidth: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..rows).flat_map(move |row| {
        (row.saturating_sub(half_bandwidth)..cols.min(row + half_bandwidth + 1)).map(move |col| (row, col))
    })
}

/// Moves each row's entries close to the line from the top left corner to the bottom right one.
///
/// hipsparse-test's matrices are clustered like this, and its suites rely on it. If the entries were scattered, each
/// would fill a whole block of a BSR matrix.
pub fn clustered_near_diagonal(mut matrix: Sparse, random: &mut Random) -> Sparse {
    let mut columns = Vec::new();
    for row in 0..matrix.rows {
        let span = matrix.span(row);
        let width = (4 * span.len()).min(matrix.cols);
        let first = (row * matrix.cols / matrix.rows)
            .saturating_sub(width / 2)
            .min(matrix.cols - width);
        choose_distinct(width, span.len(), random, &mut columns);
        for (col, offset) in matrix.columns[span].iter_mut().zip(&columns) {
            *col = first + offset;
        }
    }
    matrix
}

/// Returns `count` distinct random numbers below `limit`, in ascending order.
pub fn distinct_below(limit: usize, count: usize, random: &mut Random) -> Vec<usize> {
    let mut chosen = Vec::with_capacity(count);
    choose_distinct(limit, count, random, &mut chosen);
    chosen
}

fn choose_distinct(limit: usize, count: usize, random: &mut Random, chosen: &mut Vec<usize>) {
    chosen.clear();
    if count > limit / 4 {
        // This is selection sampling (Knuth's algorithm S), which suits a dense choice.
        let mut taken = 0;
        chosen.resize(count + 1, 0);
        for candidate in 0..limit {
            chosen[taken] = candidate;
            taken += usize::from(random.below(limit - candidate) < count - taken);
        }
        chosen.truncate(taken);
        return;
    }
    if limit / MAX_BITS_PER_CHOICE <= count {
        return choose_by_bit_set(limit, count, random, chosen);
    }
    while chosen.len() < count {
        let is_first_round = chosen.is_empty();
        chosen.extend((chosen.len()..count).map(|_| random.below(limit)));
        // The standard sort merges a few new numbers into a sorted run in linear time.
        if is_first_round {
            sort_uniform(chosen, limit);
        } else {
            chosen.sort();
        }
        chosen.dedup();
    }
}

/// Draws numbers until `count` are distinct, which is also what the rounds of `choose_distinct` come to.
fn choose_by_bit_set(limit: usize, count: usize, random: &mut Random, chosen: &mut Vec<usize>) {
    let mut words = vec![0u64; limit.div_ceil(64)];
    let mut distinct = 0;
    while distinct < count {
        let number = random.below(limit);
        let bit = 1 << (number % 64);
        distinct += usize::from(words[number / 64] & bit == 0);
        words[number / 64] |= bit;
    }
    for (index, mut word) in words.into_iter().enumerate() {
        while word != 0 {
            chosen.push(64 * index + word.trailing_zeros() as usize);
            word &= word - 1;
        }
    }
}

/// Sorts `numbers` in linear time, provided that they are spread evenly below `limit`.
fn sort_uniform(numbers: &mut [usize], limit: usize) {
    const FEW: usize = 16;
    const FIT_IN_CACHE: usize = 1 << 14;
    // Without the coarse pass, nearly every step of the fine one would miss the cache.
    for buckets in [numbers.len() / FIT_IN_CACHE, numbers.len()] {
        if buckets > FEW {
            sort_into_buckets(numbers, limit, buckets);
        }
    }
    // Every number is now near its final index, so an insertion sort is fast.
    for next in 1..numbers.len() {
        let mut index = next;
        while index > 0 && numbers[index - 1] > numbers[index] {
            numbers.swap(index - 1, index);
            index -= 1;
        }
    }
}

/// Sorts `numbers` by their leading bits, using enough bits to tell at least `buckets` values apart.
fn sort_into_buckets(numbers: &mut [usize], limit: usize, buckets: usize) {
    let shift = (limit / buckets).ilog2();
    let mut starts = vec![0usize; (limit >> shift) + 2];
    let unsorted = numbers.to_vec();
    for number in &unsorted {
        starts[(number >> shift) + 1] += 1;
    }
    for bucket in 1..starts.len() {
        starts[bucket] += starts[bucket - 1];
    }
    for number in unsorted {
        numbers[starts[number >> shift]] = number;
        starts[number >> shift] += 1;
    }
}

/// Grows `matrix` to `size` by `size`, and adds a 1 wherever the diagonal has no entry.
pub fn with_full_diagonal(matrix: &Sparse, size: usize) -> Sparse {
    let mut grown = Sparse::with_capacity(size, size, matrix.nnz() + size);
    for row in 0..size {
        let span = if row < matrix.rows { matrix.span(row) } else { 0..0 };
        let mut lacks_diagonal = true;
        for (&col, &value) in matrix.columns[span.clone()].iter().zip(&matrix.values[span]) {
            if col >= row && std::mem::take(&mut lacks_diagonal) && col > row {
                grown.push(row, ONE);
            }
            grown.push(col, value);
        }
        if lacks_diagonal {
            grown.push(row, ONE);
        }
        grown.end_row();
    }
    grown
}

/// Generates a Hermitian, diagonally dominant matrix on the lower pattern of `matrix`. Its incomplete factorisations
/// cannot break down.
pub fn positive_definite(matrix: &Sparse, ty: DataType, kind: DataKind, random: &mut Random) -> Sparse {
    let mut lower = matrix.filter(|(row, col, _)| row > col);
    random.fill_values(ty, kind, &mut lower.values);
    let upper = lower.apply(Operation::ConjugateTranspose);
    let mut whole = Sparse::with_capacity(matrix.rows, matrix.rows, 2 * lower.nnz() + matrix.rows);
    for row in 0..matrix.rows {
        let weight = 1.0 + weight_of(&lower, row) + weight_of(&upper, row);
        let diagonal = ty.round(real(weight + random.value(ty, kind).re.abs()));
        for (col, value) in lower.row(row).chain([(row, diagonal)]).chain(upper.row(row)) {
            whole.push(col, value);
        }
        whole.end_row();
    }
    whole
}

/// Returns an integer that is at least the total modulus of the entries of `row`.
fn weight_of(matrix: &Sparse, row: usize) -> f64 {
    with_avx2(
        #[inline(always)]
        || {
            matrix.values[matrix.span(row)]
                .iter()
                .map(|&value| modulus(value).ceil())
                .sum()
        },
    )
}

/// Generates a diagonally dominant matrix on the pattern of `matrix`. No pivot of its ILU(0) is below 1.
pub fn diagonally_dominant(matrix: &Sparse, ty: DataType, kind: DataKind, random: &mut Random) -> Sparse {
    let mut generated = with_full_diagonal(matrix, matrix.rows);
    random.fill_values(ty, kind, &mut generated.values);
    for row in 0..generated.rows {
        if let Some(entry) = generated.position(row, row) {
            let value = generated.values[entry];
            generated.values[entry] = ty.round(value + weight_of(&generated, row).copysign(value.re));
        }
    }
    generated
}

/// Generates a band matrix with `half_bandwidth` diagonals on each side of the main one.
///
/// In each row and column, one entry is more than twice as large as the rest together. Normally that is the diagonal
/// entry. With `needs_pivoting`, every third pair of rows has a zero diagonal, and exchanging the two rows brings the
/// large entries there.
pub fn dominant_band(
    (size, half_bandwidth): (usize, usize),
    needs_pivoting: bool,
    ty: DataType,
    kind: DataKind,
    random: &mut Random,
) -> Sparse {
    let largest = if kind == DataKind::Integers { 3 } else { 1 } * if ty.is_complex() { 2 } else { 1 };
    let weight = (4 * half_bandwidth * largest) as f64;
    let entry = |(row, col): (usize, usize)| {
        let is_exchanged = needs_pivoting && row / 2 % 3 == 0 && row | 1 < size;
        let dominant_col = row ^ usize::from(is_exchanged);
        let generated = random.value(ty, kind);
        let value = if col == dominant_col {
            ty.round(generated + weight.copysign(generated.re))
        } else if col == row {
            ZERO
        } else {
            generated
        };
        (row, col, value)
    };
    Sparse::from_sorted_entries(size, size, band(size, size, half_bandwidth).map(entry))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scattered_matrix_has_upstreams_entry_count() {
        for (rows, cols, entries) in [(50, 84, 84), (1000, 1000, 20_000), (27_463, 33, 66), (0, 5, 0)] {
            assert_eq!(
                Pattern::Scattered.generate(rows, cols, &mut Random::new(1)).nnz(),
                entries
            );
        }
    }

    #[test]
    fn evenly_spread_numbers_are_sorted() {
        let mut random = Random::new(1);
        for (count, limit) in [
            (0, 1),
            (16, 64),
            (17, 68),
            (3000, 12_001),
            (3000, usize::MAX),
            (300_000, 1_200_001),
        ] {
            let mut numbers: Vec<_> = (0..count).map(|_| random.below(limit)).collect();
            let mut expected = numbers.clone();
            expected.sort_unstable();
            sort_uniform(&mut numbers, limit);
            assert_eq!(numbers, expected);
        }
    }

    #[test]
    fn special_patterns_have_their_shape() {
        assert_eq!(
            Pattern::LongRow.generate(9, 300, &mut Random::new(1)).span(4).len(),
            300
        );
        let gappy = Pattern::EmptyRows.generate(8, 20, &mut Random::new(1));
        let non_empty: Vec<usize> = (0..8).filter(|&row| !gappy.span(row).is_empty()).collect();
        assert_eq!(non_empty, [1, 4]);
    }
}
