//! The formula of a dense result, such as `alpha * A * B + beta * C`, and its check against what a library returned.
//!
//! A routine only describes its formula, in terms of its operands as they are stored:
//!
//! ```ignore
//! Formula::product(a.apply(trans_a), b).update(alpha, beta, c).within(arithmetic)
//! ```
//!
//! The formula is evaluated one tile of the result at a time, in real or complex numbers as the types require. So no
//! whole operand is ever decoded, and the tiles of one result can be spread over the cores.
//!
//! | Module | Job |
//! |---|---|
//! | `term` | Evaluates one term on a tile |
//! | `tiling` | Chooses the shape of the tiles |
//! | `long_rows` | Adds the roundings of a sparse product's split rows |
//! | `freivalds` | Confirms a large product of integers in quadratic time |
//!
//! # Invariants
//!
//! - The tiles depend on the operands' shapes alone, so no bound depends on the number of threads.
//! - A check here can only pass a result. One that it does not pass is compared with [`BoundedFormula::expected`],
//!   which also finds and describes the wrong elements.

mod freivalds;
mod long_rows;
mod term;
#[cfg(test)]
mod tests;
mod tiling;

use term::{Operands, Term};
pub use tiling::Tiling;

use super::compare::{Expected, are_equal, worst_ratio};
use super::matrix_ref::MatrixRef;
use super::sums::{Sums, add_each};
use super::tolerance::{Arithmetic, Grain};
use crate::data::array::Array;
use crate::data::dense::Dense;
use crate::data::number::Number;
use crate::data::options::{Operation, Side};
use crate::data::scalar::{Value, ZERO};
use crate::data::sparse::Sparse;
use crate::data::tile::{Tile, overlap};
use crate::data::view::View;
use crate::os::parallel::{parallel_map, parallel_max, threads_for};

/// A sum of terms, each of which is a matrix or a product of two, and may be scaled.
#[derive(Clone)]
pub struct Formula<'a> {
    rows: usize,
    cols: usize,
    terms: Vec<Term<'a>>,
    /// True if the imaginary parts on the diagonal are set to zero.
    has_real_diagonal: bool,
}

impl<'a> Formula<'a> {
    fn new(rows: usize, cols: usize, operands: Operands<'a>) -> Self {
        let mut terms = Vec::with_capacity(2);
        terms.push(Term { factor: None, operands });
        Self {
            rows,
            cols,
            terms,
            has_real_diagonal: false,
        }
    }

    /// Describes a copy of `a`.
    pub fn of(a: MatrixRef<'a>) -> Self {
        Self::new(a.rows(), a.cols(), Operands::Matrix(a))
    }

    /// Describes `a * b`.
    pub fn product(a: MatrixRef<'a>, b: MatrixRef<'a>) -> Self {
        assert_eq!(a.cols(), b.rows(), "the operands of a product must conform");
        Self::new(a.rows(), b.cols(), Operands::Product(a, b))
    }

    /// Describes `square * other` if `side` is left, and `other * square` if it is right.
    pub fn sided_product(side: Side, square: MatrixRef<'a>, other: MatrixRef<'a>) -> Self {
        if side == Side::Left {
            Self::product(square, other)
        } else {
            Self::product(other, square)
        }
    }

    /// Describes `P + op(P)`, where `P = alpha * a * op(b)` and `operation` is either kind of transpose.
    pub fn product_and_mirror_image(alpha: Value, a: MatrixRef<'a>, b: MatrixRef<'a>, operation: Operation) -> Self {
        let mirrored_alpha = if operation == Operation::ConjugateTranspose {
            alpha.conj()
        } else {
            alpha
        };
        let image = Self::product(b, a.apply(operation)).scaled(mirrored_alpha);
        Self::product(a, b.apply(operation)).scaled(alpha).plus(image)
    }

    /// Describes `a * b` for a sparse `a`.
    pub fn sparse_product(a: &'a Sparse, b: MatrixRef<'a>) -> Self {
        Self::new(a.rows, b.cols(), Operands::SparseProduct(a, Grain::of(&a.values), b))
    }

    /// Describes the product of each element of `a` with the corresponding one of `b`.
    pub fn elementwise_product(a: MatrixRef<'a>, b: MatrixRef<'a>) -> Self {
        Self::new(a.rows(), a.cols(), Operands::ElementwiseProduct(a, b))
    }

    /// Multiplies a formula of one unscaled term by `factor`. With a zero factor, dense operands are not read.
    pub fn scaled(mut self, factor: Value) -> Self {
        match &mut self.terms[..] {
            [term] if term.factor.is_none() => term.factor = Some(factor),
            _ => unreachable!("a term is scaled once, before it is added to another"),
        }
        self
    }

    /// Adds `other`, element by element.
    pub fn plus(mut self, other: Self) -> Self {
        assert_eq!(
            (self.rows, self.cols),
            (other.rows, other.cols),
            "the operands of a sum must conform"
        );
        self.terms.extend(other.terms);
        self
    }

    /// Describes `alpha * self + beta * old`.
    pub fn update(self, alpha: Value, beta: Value, old: MatrixRef<'a>) -> Self {
        self.scaled(alpha).plus(Self::of(old).scaled(beta))
    }

    /// Drops the imaginary parts on the diagonal, as a Hermitian result does.
    pub fn with_real_diagonal(self) -> Self {
        Self {
            has_real_diagonal: true,
            ..self
        }
    }

    /// Completes the formula with the arithmetic that the library computes it in.
    pub fn within(self, arithmetic: impl Into<Arithmetic>) -> BoundedFormula<'a> {
        BoundedFormula {
            formula: self,
            arithmetic: arithmetic.into(),
        }
    }

    /// Evaluates the whole formula at once, for the variants of known bugs to build on.
    pub fn to_sums(&self) -> Sums {
        self.sums(&Tile::new(0..self.rows, 0..self.cols))
    }

    /// Returns the terms that have any effect.
    fn live_terms(&self) -> impl Iterator<Item = &Term<'a>> {
        self.terms.iter().filter(|term| term.is_read())
    }

    fn sums<T: Number>(&self, tile: &Tile) -> Sums<T> {
        let total = self.live_terms().map(|term| term.sums(tile)).reduce(Sums::plus);
        let mut sums = total.unwrap_or_else(|| Sums::empty(tile.rows.len(), tile.cols.len()));
        self.finish_diagonal(tile, &mut sums.values);
        sums
    }

    /// Returns the values of [`Self::sums`] alone, which takes a fraction of the time.
    fn values<T: Number>(&self, tile: &Tile) -> Dense<T> {
        let terms = self.terms.iter().filter(|term| term.factor != Some(ZERO));
        let total = terms.map(|term| term.values(tile)).reduce(|mut total, term| {
            add_each(&mut total.values, &term.values);
            total
        });
        let mut values = total.unwrap_or_else(|| Dense::zeros(tile.rows.len(), tile.cols.len()));
        self.finish_diagonal(tile, &mut values);
        values
    }

    fn finish_diagonal<T: Number>(&self, tile: &Tile, values: &mut Dense<T>) {
        if self.has_real_diagonal {
            for position in tile.diagonal() {
                values[position] = T::from_value(values[position].to_value().re.into());
            }
        }
    }
}

/// One matrix of a result, as each session left it.
pub struct Results<'a> {
    pub arrays: &'a [&'a Array],
    /// The index in each array at which the matrix starts.
    pub start: usize,
    pub view: View,
}

impl Results<'_> {
    /// Returns the part of `tile` that has referenced elements, if there is one.
    fn referenced_part(&self, tile: &Tile) -> Option<Tile> {
        let rows = overlap(&tile.rows, &self.view.stored_rows(&tile.cols));
        (!rows.is_empty()).then(|| Tile::new(rows, tile.cols.clone()))
    }

    /// Decodes `tile` of each array. Elements that are not referenced get their value from `want`.
    fn decode<T: Number>(&self, tile: &Tile, want: &Dense<T>) -> impl Iterator<Item = Vec<T>> {
        self.arrays.iter().map(|array| {
            let mut got = want.clone();
            self.view.read_into(array, self.start, tile, &mut got);
            got.values
        })
    }
}

/// A formula with the arithmetic from which its error bounds follow.
pub struct BoundedFormula<'a> {
    formula: Formula<'a>,
    arithmetic: Arithmetic,
}

impl BoundedFormula<'_> {
    /// Returns the tiles in which the formula is evaluated.
    pub fn tiling(&self) -> Tiling {
        Tiling::of(&self.formula)
    }

    fn is_complex(&self) -> bool {
        self.arithmetic.compute.is_complex() || self.arithmetic.output.is_complex()
    }

    /// Returns whether leaving out the bounds saves time. A sparse product spends it on finding its operands.
    pub fn has_cheap_values(&self) -> bool {
        !self
            .formula
            .terms
            .iter()
            .any(|term| matches!(term.operands, Operands::SparseProduct(..)))
    }

    /// Returns whether every element is exactly zero.
    pub fn is_zero(&self) -> bool {
        let tiling = self.tiling();
        let is_zero_in = |tile: &Tile| {
            if self.is_complex() {
                self.formula
                    .values::<Value>(tile)
                    .values
                    .iter()
                    .all(|&value| value == ZERO)
            } else {
                self.formula
                    .values::<f64>(tile)
                    .values
                    .iter()
                    .all(|&value| value == 0.0)
            }
        };
        parallel_max(tiling.count(), usize::MAX, |index| {
            is_zero_in(&tiling.tile(index)).then_some(0.0)
        })
        .is_some()
    }

    /// Returns whether all `results` are exactly right in `tile`. It computes no bounds.
    pub fn is_exact_in(&self, tile: &Tile, results: &Results) -> bool {
        fn is_exact<T: Number>(formula: &Formula, tile: &Tile, results: &Results) -> bool {
            let want = formula.values::<T>(tile);
            results.decode(tile, &want).all(|got| are_equal(&got, &want.values))
        }
        match results.referenced_part(tile) {
            None => true,
            Some(tile) if self.is_complex() => is_exact::<Value>(&self.formula, &tile, results),
            Some(tile) => is_exact::<f64>(&self.formula, &tile, results),
        }
    }

    /// Returns the largest ratio of an error to its bound, in `tile` of all `results`.
    pub fn worst_ratio_in(&self, tile: &Tile, results: &Results) -> f64 {
        match results.referenced_part(tile) {
            None => 0.0,
            Some(tile) if self.is_complex() => self.worst_ratio_as::<Value>(&tile, results),
            Some(tile) => self.worst_ratio_as::<f64>(&tile, results),
        }
    }

    fn worst_ratio_as<T: Number>(&self, tile: &Tile, results: &Results) -> f64 {
        let sums = self.formula.sums::<T>(tile);
        let mut inexact: Vec<Vec<T>> = results.decode(tile, &sums.values).collect();
        inexact.retain(|got| !are_equal(got, &sums.values.values));
        if inexact.is_empty() {
            return 0.0;
        }
        let (want, bounds) = sums.with_bounds(self.arithmetic);
        let ratio = |got: &Vec<T>| worst_ratio(results.arrays[0].ty, got, &want.values, &bounds);
        inexact.iter().map(ratio).fold(0.0, f64::max)
    }

    /// Returns the whole result with its bounds.
    pub fn expected(&self) -> Expected {
        let Formula { rows, cols, .. } = self.formula;
        let tiling = self.tiling();
        let tiles = || (0..tiling.count()).map(|index| tiling.tile(index));
        let mut parts = parallel_map(tiles(), threads_for(self.formula.operations()), |tile| {
            if self.is_complex() {
                self.formula.sums::<Value>(&tile).within(self.arithmetic)
            } else {
                self.formula.sums::<f64>(&tile).within(self.arithmetic)
            }
        });
        if parts.len() == 1 {
            return parts.remove(0);
        }
        let mut whole = Expected {
            bounds: vec![0.0; rows * cols],
            ..Expected::exactly(Dense::zeros(rows, cols))
        };
        for (tile, part) in tiles().zip(parts) {
            let height = tile.rows.len();
            for (index, col) in tile.cols.enumerate() {
                let from = index * height..(index + 1) * height;
                let to = col * rows + tile.rows.start..col * rows + tile.rows.end;
                whole.values.values[to.clone()].copy_from_slice(&part.values.values[from.clone()]);
                whole.bounds[to].copy_from_slice(&part.bounds[from]);
            }
            whole.longest_sum = whole.longest_sum.max(part.longest_sum);
            whole.products += part.products;
        }
        whole
    }
}
