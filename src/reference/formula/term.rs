//! Evaluates one term of a formula on a tile of the result.

use std::ops::Range;

use super::long_rows::SplitRows;
use crate::data::dense::Dense;
use crate::data::number::Number;
use crate::data::scalar::{Value, ZERO};
use crate::data::sparse::Sparse;
use crate::data::tile::{Tile, overlap, pieces};
use crate::os::parallel::{parallel_map, threads_for};
use crate::reference::matrix_ref::MatrixRef;
use crate::reference::sums::{BoundedProduct, PartialProduct, Sums, scale};
use crate::reference::tolerance::Grain;

/// The number of elements in the two panels of a thin product. They then stay in the cache.
const PANEL_ELEMENTS: usize = 8192;
/// The inner dimension of the panels of a matrix product, which suits the matrix kernel.
const MATRIX_PANEL_DEPTH: usize = 256;
/// The largest tile whose sums are split along the inner dimension, so that a long dot product can use several threads.
const MAX_SPLIT_AREA: usize = 4096;
/// The number of the factors' elements in each part of such a split.
const ELEMENTS_PER_SPLIT: usize = 1 << 20;

/// The operands of a term, and how they are combined.
#[derive(Clone, Copy)]
pub(super) enum Operands<'a> {
    Matrix(MatrixRef<'a>),
    Product(MatrixRef<'a>, MatrixRef<'a>),
    ElementwiseProduct(MatrixRef<'a>, MatrixRef<'a>),
    /// A product with a sparse matrix, whose entries have this grain. Its tiles always span all rows.
    SparseProduct(&'a Sparse, Grain, MatrixRef<'a>),
    /// A term that is zero, but has roundings.
    SplitRows(SplitRows<'a>),
}

#[derive(Clone, Copy)]
pub(super) struct Term<'a> {
    /// The scalar that multiplies the term. Unlike a factor of 1, `None` does not round.
    pub factor: Option<Value>,
    pub operands: Operands<'a>,
}

impl Term<'_> {
    /// Returns whether a library may read the operands. BLAS promises not to read what a zero scalar multiplies.
    pub fn is_read(&self) -> bool {
        self.factor != Some(ZERO) || matches!(self.operands, Operands::SparseProduct(..))
    }

    pub fn sums<T: Number>(&self, tile: &Tile) -> Sums<T> {
        let sums = self.unscaled_sums(tile);
        match self.factor {
            Some(factor) => sums.scaled(factor),
            None => sums,
        }
    }

    fn unscaled_sums<T: Number>(&self, tile: &Tile) -> Sums<T> {
        match self.operands {
            Operands::Matrix(a) => Sums::of(a.tile(tile)),
            Operands::Product(a, b) => product::<T, BoundedProduct<T>>(a, b, tile).into(),
            Operands::ElementwiseProduct(a, b) => Sums::of(a.tile(tile)).times_each(&b.tile(tile)),
            Operands::SparseProduct(a, grain, b) => {
                Sums::sparse_product(a, grain, &b.tile(&Tile::new(0..b.rows(), tile.cols.clone())))
            }
            Operands::SplitRows(rows) => rows.sums(),
        }
    }

    /// Returns the values of [`Self::sums`], for a factor that is not zero.
    pub fn values<T: Number>(&self, tile: &Tile) -> Dense<T> {
        let mut values = match self.operands {
            Operands::Matrix(a) => a.tile(tile),
            Operands::Product(a, b) => product::<T, Dense<T>>(a, b, tile),
            Operands::ElementwiseProduct(..) | Operands::SparseProduct(..) | Operands::SplitRows(_) => {
                self.unscaled_sums(tile).values
            }
        };
        if let Some(factor) = self.factor {
            scale(&mut values.values, factor);
        }
        values
    }
}

/// Returns `tile` of `a * b`. Panels that lie outside a band or a triangle are left out.
fn product<T: Number, P: PartialProduct<T>>(a: MatrixRef, b: MatrixRef, tile: &Tile) -> P {
    let (height, width) = (tile.rows.len(), tile.cols.len());
    let inner = overlap(&a.nonzero_cols(&tile.rows), &b.nonzero_rows(&tile.cols));
    let depth = if height.min(width) > 4 {
        MATRIX_PANEL_DEPTH
    } else {
        (PANEL_ELEMENTS / (height + width).max(1)).max(1).next_power_of_two()
    };
    let sum_over = |inner: Range<usize>| {
        let mut sums = P::zeros(height, width);
        for inner in pieces(inner, depth) {
            let left = a.panel(&Tile::new(tile.rows.clone(), inner.clone()));
            let right = b.panel(&Tile::new(inner, tile.cols.clone()));
            sums.add_product(&left, &right);
        }
        sums
    };
    let split_len = (ELEMENTS_PER_SPLIT / (height + width).max(1))
        .max(1)
        .next_multiple_of(depth);
    if inner.len() <= split_len || tile.area() > MAX_SPLIT_AREA {
        return sum_over(inner);
    }
    let threads = threads_for(2 * inner.len() * (height + width));
    let mut total = P::zeros(height, width);
    for part in parallel_map(pieces(inner, split_len), threads, sum_over) {
        total.merge(part);
    }
    total
}
