//! Generates triangular matrices that every algorithm solves accurately, but only in the right order.
//!
//! Some unknowns form *chains*. Each depends on the previous one through an entry, its *link*, that is too large to be
//! lost in rounding. So a solver that reads an unknown before it is final gets a wrong result at any size.
//!
//! - With full significands, every unknown is on a chain, and the diagonal dominates its row and its column.
//! - With integers, the unknowns off the chains depend on all those on chains, and nothing depends on them. The
//!   diagonal holds powers of two, so the inverse is nearly as simple as the matrix, and even a solver that inverts
//!   blocks is exact.

use super::options::{Diagonal, Fill, Operation};
use super::random::{DataKind, Random};
use super::scalar::{DataType, ONE, Value, real};
use super::sparse::Sparse;

/// The magnitude of a link along which an error decays.
const FADING_LINK: f64 = 0.25;
/// The significand bits that an exact solve reserves for the magnitudes of the entries, alpha and the right-hand side.
const SPARE_DIGITS: u32 = 8;

/// The accuracy that can be demanded of a solver on integer data.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Solve {
    /// The result must be exact.
    Exact,
    /// The solver rounds. Its errors must not accumulate along a chain, or their bound would hide a wrong result.
    Rounded,
}

/// The properties of a [`SolvableTriangle`] that do not depend on its shape.
#[derive(Clone, Copy, Debug)]
pub struct TriangleOptions {
    pub ty: DataType,
    pub kind: DataKind,
    pub diagonal: Diagonal,
    pub solve: Solve,
}

/// The position of an unknown relative to the chains.
#[derive(Clone, Copy, PartialEq)]
enum Unknown {
    StartsChain,
    LinkedTo(usize),
    OffChain,
}

/// A layout of chains, from which [`Self::value`] generates each entry of a triangular matrix.
pub struct SolvableTriangle {
    options: TriangleOptions,
    /// The factor that makes off-diagonal entries small enough for the diagonal to dominate the longest row.
    scale: f64,
    unknowns: Vec<Unknown>,
    /// The unknowns before and after each one on its chain.
    neighbours: Vec<[Option<usize>; 2]>,
    /// All bits set for each unknown that is on a chain. Unlike a test, a mask needs no branch that is hard to predict.
    on_chain: Vec<u64>,
}

impl SolvableTriangle {
    /// Lays out chains for either triangle of a band with at most `longest` entries in a row. A full matrix is the
    /// widest band.
    pub fn of_band(size: usize, longest: usize, options: TriangleOptions, random: &mut Random) -> Self {
        Self::new(
            size,
            longest,
            |later| ((later + 1).saturating_sub(longest)..later).rev(),
            options,
            random,
        )
    }

    /// Lays out chains for the `fill` triangle of `pattern`.
    pub fn of_pattern(pattern: &Sparse, fill: Fill, options: TriangleOptions, random: &mut Random) -> Self {
        let triangle = pattern.triangle(fill, Diagonal::NonUnit);
        let transposed = triangle.apply(Operation::Transpose);
        let longest = triangle.longest_row().max(transposed.longest_row());
        let lower = if fill == Fill::Lower { &triangle } else { &transposed };
        let earlier = |later| {
            lower
                .row(later)
                .rev()
                .map(|(col, _)| col)
                .filter(move |&col| col < later)
        };
        Self::new(pattern.rows, longest, earlier, options, random)
    }

    /// Lays out the chains. `earlier(i)` lists the unknowns before i that share an entry with it, the nearest first.
    fn new<I: Iterator<Item = usize>>(
        size: usize,
        longest: usize,
        earlier: impl Fn(usize) -> I,
        options: TriangleOptions,
        random: &mut Random,
    ) -> Self {
        let is_integer = options.kind == DataKind::Integers;
        // An unknown can be as large as its chain is long, and a row adds up `longest` of them.
        let max_links = match options.solve {
            Solve::Exact if is_integer => {
                ((1u64 << (options.ty.digits() - SPARE_DIGITS)) / longest.max(1) as u64).max(1)
            }
            Solve::Exact | Solve::Rounded => u64::MAX,
        };
        // For the last unknown of each chain, `room` holds how many more may follow. It is 0 for all others.
        let mut room = vec![0; size];
        let mut unknowns = Vec::with_capacity(size);
        for index in 0..size {
            // Two unknowns in a row are never off the chains, so that a chain can step over one even in a narrow band.
            let may_be_off_chain = is_integer && longest > 2 && unknowns.last() != Some(&Unknown::OffChain);
            if may_be_off_chain && random.below(4) > 0 {
                unknowns.push(Unknown::OffChain);
            } else if let Some(last) = earlier(index).find(|&other| room[other] > 0) {
                room[index] = std::mem::take(&mut room[last]) - 1;
                unknowns.push(Unknown::LinkedTo(last));
            } else {
                room[index] = max_links;
                unknowns.push(Unknown::StartsChain);
            }
        }
        let mut neighbours = vec![[None; 2]; size];
        for (index, &unknown) in unknowns.iter().enumerate() {
            if let Unknown::LinkedTo(previous) = unknown {
                neighbours[index][0] = Some(previous);
                neighbours[previous][1] = Some(index);
            }
        }
        let mask = |&unknown: &Unknown| if unknown == Unknown::OffChain { 0 } else { u64::MAX };
        Self {
            options,
            neighbours,
            on_chain: unknowns.iter().map(mask).collect(),
            scale: 1.0 / (4 * longest.next_power_of_two()) as f64,
            unknowns,
        }
    }

    /// Generates the entry at `row` and `col`.
    pub fn value(&self, row: usize, col: usize, random: &mut Random) -> Value {
        self.adjusted(row, col, random.value(self.options.ty, self.options.kind))
    }

    /// Turns random values into the entries of `col`, from `first_row` on.
    pub fn adjust_column(&self, col: usize, first_row: usize, values: &mut [Value]) {
        let rows = first_row..first_row + values.len();
        let [previous, next] = self.neighbours[col];
        let special = [Some(col), previous, next].map(|row| {
            let row = row.filter(|row| rows.contains(row))?;
            Some((row, self.adjusted(row, col, values[row - first_row])))
        });
        for (row, value) in rows.zip(&mut *values) {
            *value = self.ordinary(row, col, *value);
        }
        for (row, value) in special.into_iter().flatten() {
            values[row - first_row] = value;
        }
    }

    /// Turns `generated` into an entry that is neither on the diagonal nor a link.
    #[inline(always)]
    fn ordinary(&self, row: usize, col: usize, generated: Value) -> Value {
        match self.options.kind {
            DataKind::Full => generated * self.scale,
            DataKind::Integers => {
                let mask = self.on_chain[col] & !self.on_chain[row];
                let masked = |part: f64| f64::from_bits(part.to_bits() & mask);
                Value::new(masked(generated.re), masked(generated.im))
            }
        }
    }

    /// Turns the random value `generated` into the entry at `row` and `col`.
    fn adjusted(&self, row: usize, col: usize, generated: Value) -> Value {
        let TriangleOptions {
            ty,
            kind,
            diagonal,
            solve,
        } = self.options;
        let sign = || real(generated.re.signum());
        let is_link = self.neighbours[col].contains(&Some(row));
        match kind {
            _ if row == col && diagonal == Diagonal::Unit => ONE,
            DataKind::Full if row == col => ty.round(generated + sign()),
            DataKind::Full if is_link => generated * FADING_LINK,
            // Halving at every link would soon run out of digits.
            DataKind::Integers if row == col && matches!(self.unknowns[row], Unknown::LinkedTo(_)) => sign(),
            DataKind::Integers if row == col => real(generated.re.clamp(-2.0, 2.0)),
            DataKind::Integers if is_link => {
                let unit = if generated.im > 0.0 { sign() * Value::I } else { sign() };
                if solve == Solve::Exact {
                    unit
                } else {
                    unit * FADING_LINK
                }
            }
            _ => self.ordinary(row, col, generated),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{DataKind, DataType, Diagonal, Fill, Random, SolvableTriangle, Solve, TriangleOptions, Unknown};
    use crate::data::generate::Pattern;

    const EXACT: TriangleOptions = TriangleOptions {
        ty: DataType::F32,
        kind: DataKind::Integers,
        diagonal: Diagonal::NonUnit,
        solve: Solve::Exact,
    };

    fn longest_chain(triangle: &SolvableTriangle) -> usize {
        let mut lengths: Vec<usize> = Vec::new();
        for &unknown in &triangle.unknowns {
            lengths.push(if let Unknown::LinkedTo(before) = unknown {
                lengths[before] + 1
            } else {
                1
            });
        }
        lengths.into_iter().max().unwrap()
    }

    #[test]
    fn a_chain_runs_through_half_of_a_band_of_any_width() {
        for longest in [2, 3, 10, 300] {
            assert!(longest_chain(&SolvableTriangle::of_band(300, longest, EXACT, &mut Random::new(1))) >= 150);
        }
    }

    #[test]
    fn a_chain_runs_through_either_triangle_of_a_sparse_band() {
        let random = &mut Random::new(1);
        let pattern = Pattern::Band.generate(3000, 3000, random);
        for fill in [Fill::Lower, Fill::Upper] {
            assert!(longest_chain(&SolvableTriangle::of_pattern(&pattern, fill, EXACT, random)) >= 1500);
        }
    }

    #[test]
    fn a_chain_is_cut_only_where_its_sums_must_be_exact_and_would_not_fit() {
        let chain = |options| longest_chain(&SolvableTriangle::of_band(4096, 4096, options, &mut Random::new(1)));
        assert_eq!(chain(EXACT), 17);
        assert!(
            chain(TriangleOptions {
                ty: DataType::F64,
                ..EXACT
            }) >= 2048
        );
        assert!(
            chain(TriangleOptions {
                solve: Solve::Rounded,
                ..EXACT
            }) >= 2048
        );
        assert_eq!(
            chain(TriangleOptions {
                kind: DataKind::Full,
                ..EXACT
            }),
            4096
        );
    }
}
