//! Chooses the tiles in which a formula is evaluated, so that its operands are read in long runs and stay in the cache.

use super::Formula;
use super::term::Operands;
use crate::data::options::Operation;
use crate::data::tile::Tile;
use crate::reference::matrix_ref::MatrixRef;
use crate::reference::sums::SPARSE_PRODUCT_LANES;

/// The number of elements in a tile of a formula that has no long sums.
const ELEMENTWISE_AREA: usize = 4096;
/// The largest dimension of a result for which a product is treated as one with vectors.
const MAX_THIN_DIMENSION: usize = 4;

/// A grid of equal tiles that covers a matrix. Those at the edges may be smaller.
#[derive(Clone, Copy)]
pub struct Tiling {
    rows: usize,
    cols: usize,
    height: usize,
    width: usize,
}

impl Tiling {
    pub(super) fn of(formula: &Formula) -> Self {
        let Formula { rows, cols, .. } = *formula;
        let mut shape = None;
        let mut has_row_major_operand = false;
        for term in &formula.terms {
            match term.operands {
                Operands::SparseProduct(..) => shape = Some((rows, SPARSE_PRODUCT_LANES)),
                Operands::Product(a, b) if a.cols() > 1 => shape = Some(shape_for_product(a, b)),
                Operands::Matrix(a) | Operands::ElementwiseProduct(a, _) => has_row_major_operand |= a.is_row_major(),
                Operands::Product(..) | Operands::SplitRows(_) => {}
            }
        }
        let (height, width) = shape.unwrap_or_else(|| {
            let width = cols.clamp(1, if has_row_major_operand { 64 } else { 8 });
            let height = rows.clamp(1, ELEMENTWISE_AREA / width);
            (height, ELEMENTWISE_AREA / height)
        });
        Self {
            rows,
            cols,
            height: height.max(1),
            width,
        }
    }

    pub fn count(&self) -> usize {
        self.rows.div_ceil(self.height) * self.cols.div_ceil(self.width)
    }

    /// Returns the tile with this index. The tiles are in column-major order.
    pub fn tile(&self, index: usize) -> Tile {
        let per_column = self.rows.div_ceil(self.height);
        let top = index % per_column * self.height;
        let left = index / per_column * self.width;
        Tile::new(
            top..self.rows.min(top + self.height),
            left..self.cols.min(left + self.width),
        )
    }
}

/// Returns the height and the width of the tiles of `a * b`.
fn shape_for_product(a: MatrixRef, b: MatrixRef) -> (usize, usize) {
    let smaller = a.rows().min(b.cols());
    if smaller > MAX_THIN_DIMENSION {
        // Large tiles decode each panel fewer times. Small ones waste less of a triangle, and can use more threads.
        let side = (smaller / 4).next_power_of_two().clamp(128, 512);
        (side, side)
    } else if b.cols() == smaller {
        (rows_at_a_time(a), MAX_THIN_DIMENSION)
    } else {
        (MAX_THIN_DIMENSION, rows_at_a_time(b.apply(Operation::Transpose)))
    }
}

/// Returns the number of rows of `matrix` to multiply by a vector together.
fn rows_at_a_time(matrix: MatrixRef) -> usize {
    let (below, above) = matrix.bandwidths();
    // The panels of a band hold about as many zeros in each row as they have rows.
    let for_band = (below.saturating_add(above) / 4).clamp(16, 1024);
    let for_order = if matrix.is_mirrored() {
        96
    } else if matrix.is_row_major() {
        (ELEMENTWISE_AREA / matrix.cols().max(1)).max(8)
    } else {
        1024
    };
    for_order.min(for_band)
}

impl Formula<'_> {
    /// Returns a rough count of the operations that evaluating the formula takes.
    pub(super) fn operations(&self) -> usize {
        /// The number of multiplications that a matrix kernel does in the time of one scalar operation.
        const KERNEL_SPEEDUP: usize = 8;
        let area = self.rows * self.cols;
        let of_term = |operands: Operands| match operands {
            Operands::Product(a, _) => (area / KERNEL_SPEEDUP + self.rows + self.cols).saturating_mul(a.cols()),
            Operands::SparseProduct(a, ..) => a.nnz().saturating_mul(self.cols),
            _ => 0,
        };
        self.live_terms()
            .fold(4 * area, |total, term| total.saturating_add(of_term(term.operands)))
    }
}
