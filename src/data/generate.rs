//! Seeded sparse patterns, and values that make a solver's problem solvable.

use super::random::{DataKind, Random};
use super::scalar::{DataType, ONE, ZERO, modulus, real};
use super::sparse::Sparse;

/// Where a generated matrix has its entries. The discriminants are those of a suite's `pattern` field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::FromRepr)]
#[repr(u8)]
pub enum Pattern {
    /// As dense as `hipsparse-test`'s: 2%, or two entries a row once a side exceeds 1000.
    Scattered,
    HalfFull,
    NoEntries,
    /// Two rows in three are empty, the first and the last among them.
    EmptyRows,
    /// Scattered, with one row that is full.
    LongRow,
    /// Two diagonals on each side of the main one, so that each row of a solve or a factorisation waits for the last.
    Band,
}

const BAND_REACH: usize = 2;

impl Pattern {
    /// An upper limit on the entries of a `rows` by `cols` matrix.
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
            Self::Band => all.min(rows.saturating_mul(2 * BAND_REACH + 1)),
        }
    }

    /// A matrix of this pattern whose entries are all 1.
    pub fn generate(self, rows: usize, cols: usize, random: &mut Random) -> Sparse {
        if self == Self::Band {
            return Sparse::of_sorted(
                rows,
                cols,
                band(rows, cols, BAND_REACH).map(|(row, col)| (row, col, ONE)),
            );
        }
        let count = if self == Self::LongRow { Self::Scattered } else { self }.entries(rows, cols);
        let mut positions = distinct_below(rows * cols, count, random);
        match self {
            Self::EmptyRows => positions.retain(|position| position / cols % 3 == 1 && position / cols + 1 < rows),
            Self::LongRow if rows > 0 => {
                let long = rows / 2;
                positions.retain(|position| position / cols != long);
                positions.extend(long * cols..(long + 1) * cols);
                positions.sort_unstable();
            }
            _ => {}
        }
        let mut offsets = vec![0; rows + 1];
        for position in &mut positions {
            offsets[*position / cols + 1] += 1;
            *position %= cols;
        }
        (0..rows).for_each(|row| offsets[row + 1] += offsets[row]);
        Sparse {
            rows,
            cols,
            offsets,
            values: vec![ONE; positions.len()],
            columns: positions,
        }
    }
}

/// The positions within `reach` of the diagonal, row by row.
fn band(rows: usize, cols: usize, reach: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..rows).flat_map(move |row| (row.saturating_sub(reach)..cols.min(row + reach + 1)).map(move |col| (row, col)))
}

/// `matrix` with each row's entries moved near the line from corner to corner. hipsparse-test's are as close
/// together, and its suites count on that: scattered, each entry would fill a block of its own.
pub fn gathered(mut matrix: Sparse, random: &mut Random) -> Sparse {
    let mut columns = Vec::new();
    for row in 0..matrix.rows {
        let span = matrix.span(row);
        let width = (4 * span.len()).min(matrix.cols);
        let first = (row * matrix.cols / matrix.rows)
            .saturating_sub(width / 2)
            .min(matrix.cols - width);
        draw_distinct(width, span.len(), random, &mut columns);
        matrix.columns[span]
            .iter_mut()
            .zip(&columns)
            .for_each(|(col, offset)| *col = first + offset);
    }
    matrix
}

/// `count` distinct numbers below `limit`, ascending.
pub fn distinct_below(limit: usize, count: usize, random: &mut Random) -> Vec<usize> {
    let mut chosen = Vec::with_capacity(count);
    draw_distinct(limit, count, random, &mut chosen);
    chosen
}

fn draw_distinct(limit: usize, count: usize, random: &mut Random, chosen: &mut Vec<usize>) {
    chosen.clear();
    if count > limit / 4 {
        let mut wanted = count;
        let take = |&candidate: &usize| {
            let taken = random.below(limit - candidate) < wanted;
            wanted -= usize::from(taken);
            taken
        };
        return chosen.extend((0..limit).filter(take));
    }
    while chosen.len() < count {
        let is_first_round = chosen.is_empty();
        chosen.extend((chosen.len()..count).map(|_| random.below(limit)));
        // The standard sort merges a few late draws into a sorted run in linear time.
        if is_first_round {
            sort_uniform(chosen, limit)
        } else {
            chosen.sort()
        }
        chosen.dedup();
    }
}

/// In linear time, for `numbers` that are spread evenly below `limit`.
fn sort_uniform(numbers: &mut [usize], limit: usize) {
    const FEW: usize = 16;
    const FIT_IN_CACHE: usize = 1 << 14;
    // Without the coarse pass, nearly every step of the fine one would miss the cache.
    for buckets in [numbers.len() / FIT_IN_CACHE, numbers.len()] {
        if buckets > FEW {
            sort_into_buckets(numbers, limit, buckets);
        }
    }
    // No number is now far from its place.
    for next in 1..numbers.len() {
        let mut place = next;
        while place > 0 && numbers[place - 1] > numbers[place] {
            numbers.swap(place - 1, place);
            place -= 1;
        }
    }
}

/// Orders `numbers` by their leading bits, of which there are enough for `buckets` different values.
fn sort_into_buckets(numbers: &mut [usize], limit: usize, buckets: usize) {
    let shift = (limit / buckets).ilog2();
    let (mut starts, drawn) = (vec![0usize; (limit >> shift) + 2], numbers.to_vec());
    drawn.iter().for_each(|number| starts[(number >> shift) + 1] += 1);
    (1..starts.len()).for_each(|bucket| starts[bucket] += starts[bucket - 1]);
    for number in drawn {
        numbers[starts[number >> shift]] = number;
        starts[number >> shift] += 1;
    }
}

/// `matrix` grown to `size` by `size`, with a 1 wherever the diagonal had no entry.
pub fn with_full_diagonal(matrix: &Sparse, size: usize) -> Sparse {
    let lacks = |&row: &usize| row >= matrix.rows || matrix.position(row, row).is_none();
    let added = (0..size).filter(lacks).map(|row| (row, row, ONE));
    Sparse::of_entries(size, size, matrix.entries().chain(added).collect())
}

/// A Hermitian matrix on the lower pattern of `matrix` whose diagonal outweighs its rows,
/// so that an incomplete factorisation cannot break down.
pub fn positive_definite(matrix: &Sparse, ty: DataType, kind: DataKind, random: &mut Random) -> Sparse {
    let mut weights = vec![1.0; matrix.rows];
    let mut entries = Vec::new();
    for (row, col, _) in matrix.entries().filter(|&(row, col, _)| row > col) {
        let value = random.value(ty, kind);
        entries.extend([(row, col, value), (col, row, value.conj())]);
        weights[row] += modulus(value).ceil();
        weights[col] += modulus(value).ceil();
    }
    for (row, weight) in weights.into_iter().enumerate() {
        entries.push((row, row, ty.round(real(weight + random.value(ty, kind).re.abs()))));
    }
    Sparse::of_entries(matrix.rows, matrix.rows, entries)
}

/// A matrix on the pattern of `matrix` whose diagonal outweighs its rows, so that no pivot of an
/// incomplete LU factorisation is below 1.
pub fn diagonally_dominant(matrix: &Sparse, ty: DataType, kind: DataKind, random: &mut Random) -> Sparse {
    let drawn = with_full_diagonal(matrix, matrix.rows).map(|_| random.value(ty, kind));
    let weight = |row| drawn.row(row).map(|(_, value)| modulus(value).ceil()).sum::<f64>();
    drawn.map(|(row, col, value)| {
        if row == col {
            ty.round(value + weight(row).copysign(value.re))
        } else {
            value
        }
    })
}

/// A band matrix with `reach` diagonals on each side. In each row and column one entry outweighs twice the rest:
/// the diagonal one, or with `needs_pivoting`, in every third pair of rows, the one that an exchange of the two
/// brings there. The diagonal of such a pair is zero.
pub fn dominant_band(
    (size, reach): (usize, usize),
    needs_pivoting: bool,
    ty: DataType,
    kind: DataKind,
    random: &mut Random,
) -> Sparse {
    let largest = if kind == DataKind::Integers { 3 } else { 1 } * if ty.is_complex() { 2 } else { 1 };
    let weight = (4 * reach * largest) as f64;
    let entry = |(row, col): (usize, usize)| {
        let is_exchanged = needs_pivoting && row / 2 % 3 == 0 && row | 1 < size;
        let value = match random.value(ty, kind) {
            drawn if col == row ^ usize::from(is_exchanged) => ty.round(drawn + weight.copysign(drawn.re)),
            _ if col == row => ZERO,
            drawn => drawn,
        };
        (row, col, value)
    };
    Sparse::of_sorted(size, size, band(size, size, reach).map(entry))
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
            let mut numbers = Vec::from_iter((0..count).map(|_| random.below(limit)));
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
        let filled: Vec<usize> = (0..8).filter(|&row| !gappy.span(row).is_empty()).collect();
        assert_eq!(filled, [1, 4]);
    }
}
