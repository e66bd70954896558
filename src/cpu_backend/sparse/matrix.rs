//! The sparse matrix in which the CPU backend computes, and the arithmetic that its functions share.

use std::collections::BTreeMap;

use crate::api::param::Param;
use crate::api::sparse::formats::SHAPE_A;
use crate::api::sparse::{A, BASE, BLOCK_DIM, C, Compressed, DIRECTION, M, MB, NNZ_TOTAL};
use crate::api::status::Status;
use crate::cpu_backend::context::{CallResult, Context};
use crate::cpu_backend::element::Element;
use crate::data::options::{Base, Diagonal, Direction, Fill, Operation};

/// The typed API's matrix descriptor: `hipsparseMatDescr_t`.
#[derive(Clone, Copy)]
pub struct MatDescr {
    pub base: usize,
    pub fill: Fill,
    pub diagonal: Diagonal,
}

/// A sparse matrix, as the columns and values of each row in stored order.
#[derive(Clone)]
pub struct Rows<T> {
    pub cols: usize,
    pub rows: Vec<Vec<(usize, T)>>,
}

impl<T: Element> Rows<T> {
    /// Builds a matrix from `(row, col, value)` entries. An index out of range is an illegal address, as in a kernel.
    pub fn from_entries(
        rows: usize,
        cols: usize,
        entries: impl IntoIterator<Item = (usize, usize, T)>,
    ) -> Result<Self, Status> {
        let mut matrix = Self {
            cols,
            rows: vec![Vec::new(); rows],
        };
        for (row, col, value) in entries {
            if row >= rows || col >= cols {
                return Err(Status::IllegalAddress);
            }
            matrix.rows[row].push((col, value));
        }
        Ok(matrix)
    }

    pub fn load_csr(context: &mut Context, params: Compressed, rows: usize, cols: usize) -> Result<Self, Status> {
        Self::load_bsr(context, params, (rows, cols), (1, 1), Direction::Row)
    }

    /// Loads a BSR matrix. Every element of every block becomes an entry.
    pub fn load_bsr(
        context: &mut Context,
        params: Compressed,
        (block_rows, block_cols): (usize, usize),
        (height, width): (usize, usize),
        direction: Direction,
    ) -> Result<Self, Status> {
        let base = base_of(context, params)?;
        let row_indices = expand_offsets(&context.load_indices(params.offsets, block_rows + 1, base)?)?;
        let columns = context.load_indices(params.columns, row_indices.len(), base)?;
        // A function that only counts is given no values.
        let count = row_indices.len() * height * width;
        let values = if context.takes(params.values) {
            context.load::<T>(params.values, count)?
        } else {
            vec![T::zero(); count]
        };
        let entry = |(index, value): (usize, T)| {
            let block = index / (height * width);
            let within = index % (height * width);
            let (row, col) = match direction {
                Direction::Row => (within / width, within % width),
                Direction::Column => (within % height, within / height),
            };
            (row_indices[block] * height + row, columns[block] * width + col, value)
        };
        Self::from_entries(
            block_rows * height,
            block_cols * width,
            values.into_iter().enumerate().map(entry),
        )
    }

    /// Loads `A` as BSR if the function takes `mb`, or else as CSR. `cols` is the parameter that counts its columns.
    pub fn load_a(context: &mut Context, cols: Param) -> Result<Self, Status> {
        if !context.takes(MB) {
            return Self::load_csr(context, A, context.size(M)?, context.size(cols)?);
        }
        let counts = (context.size(MB)?, context.size(cols)?);
        Self::load_bsr(
            context,
            A,
            counts,
            block_shape(context, SHAPE_A)?,
            context.choice(DIRECTION)?,
        )
    }

    /// Loads `A` as `load_a` does, for a function whose matrix is square.
    pub fn load_square(context: &mut Context) -> Result<Self, Status> {
        Self::load_a(context, if context.takes(MB) { MB } else { M })
    }

    /// Converts to BSR. Returns the offsets, columns and values of the blocks that hold an entry.
    pub fn blocks(&self, (height, width): (usize, usize), direction: Direction) -> (Vec<usize>, Vec<usize>, Vec<T>) {
        let mut offsets = vec![0];
        let mut columns = Vec::new();
        let mut values = Vec::new();
        for rows in self.rows.chunks(height) {
            let mut blocks = BTreeMap::new();
            for (row, entries) in rows.iter().enumerate() {
                for &(col, value) in entries {
                    let index = if direction == Direction::Row {
                        row * width + col % width
                    } else {
                        col % width * height + row
                    };
                    blocks
                        .entry(col / width)
                        .or_insert_with(|| vec![T::zero(); height * width])[index] = value;
                }
            }
            columns.extend(blocks.keys());
            values.extend(blocks.into_values().flatten());
            offsets.push(columns.len());
        }
        (offsets, columns, values)
    }

    /// Writes the offsets of `C`. Then writes the number of entries if the function reports it, or else the entries.
    pub fn store_result(&self, context: &mut Context) -> CallResult {
        let base = base_of(context, C)?;
        context.store_indices(C.offsets, &self.offsets(), base)?;
        if context.takes(NNZ_TOTAL) {
            context.write_result(NNZ_TOTAL, self.entries().count() as i32)
        } else {
            self.store_entries(context, C, base)
        }
    }

    pub fn cast<U: Element>(&self) -> Rows<U> {
        let row = |entries: &Vec<(usize, T)>| {
            entries
                .iter()
                .map(|&(col, value)| (col, U::narrow(value.widen())))
                .collect()
        };
        Rows {
            cols: self.cols,
            rows: self.rows.iter().map(row).collect(),
        }
    }

    /// Returns `(row, col, value)` for each entry.
    pub fn entries(&self) -> impl Iterator<Item = (usize, usize, T)> + '_ {
        self.rows
            .iter()
            .enumerate()
            .flat_map(|(row, entries)| entries.iter().map(move |&(col, value)| (row, col, value)))
    }

    pub fn offsets(&self) -> Vec<usize> {
        let mut offsets = vec![0];
        for row in self.rows.iter() {
            offsets.push(offsets[offsets.len() - 1] + row.len());
        }
        offsets
    }

    /// Writes the columns and the values, but not the offsets.
    pub fn store_entries(&self, context: &mut Context, params: Compressed, base: usize) -> CallResult {
        let (columns, values): (Vec<usize>, Vec<T>) = self.rows.iter().flatten().copied().unzip();
        context.store_indices(params.columns, &columns, base)?;
        context.store(params.values, &values)
    }

    pub fn retain(mut self, keep: impl Fn(usize, usize, T) -> bool) -> Self {
        for (row, entries) in self.rows.iter_mut().enumerate() {
            entries.retain(|&(col, value)| keep(row, col, value));
        }
        self
    }

    /// Returns `op(self)`.
    pub fn apply(self, operation: Operation) -> Self {
        if operation == Operation::None {
            return self;
        }
        let mut rows = vec![Vec::new(); self.cols];
        for (row, col, value) in self.entries() {
            rows[col].push((row, value.conj_if(operation == Operation::ConjugateTranspose)));
        }
        Self {
            cols: self.rows.len(),
            rows,
        }
    }

    /// Returns the product of one row and the vector whose elements `x` gives.
    pub fn dot(&self, row: usize, x: impl Fn(usize) -> T) -> T {
        self.rows[row]
            .iter()
            .fold(T::zero(), |sum, &(col, value)| sum + value * x(col))
    }

    /// Returns the diagonal entry of `row`, if it is stored.
    pub fn diagonal(&self, row: usize) -> Option<T> {
        self.rows[row]
            .iter()
            .find(|(col, _)| *col == row)
            .map(|(_, value)| *value)
    }

    /// Solves the system in the `fill` triangle by substitution, overwriting `x`. A zero pivot is treated as 1.
    pub fn solve(&self, fill: Fill, diagonal: Diagonal, x: &mut [T]) {
        for step in 0..x.len() {
            let row = if fill == Fill::Lower { step } else { x.len() - 1 - step };
            let known = self.rows[row]
                .iter()
                .filter(|&&(col, _)| col != row && fill.holds(row, col));
            let rest = known.fold(x[row], |rest, &(col, value)| rest - value * x[col]);
            let pivot = self
                .diagonal(row)
                .filter(|pivot| diagonal == Diagonal::NonUnit && !pivot.is_zero());
            x[row] = pivot.map_or(rest, |pivot| rest.divided_by(pivot));
        }
    }
}

/// Converts row offsets to the row index of each entry.
pub fn expand_offsets(offsets: &[usize]) -> Result<Vec<usize>, Status> {
    if offsets.first() != Some(&0) || !offsets.is_sorted() {
        return Err(Status::IllegalAddress);
    }
    Ok(offsets
        .windows(2)
        .enumerate()
        .flat_map(|(row, span)| std::iter::repeat_n(row, span[1] - span[0]))
        .collect())
}

/// Returns a matrix's index base. It comes from the first of these that the function takes: the matrix's descriptor,
/// `A`'s descriptor, or `idxBase`. Otherwise it is 0.
pub fn base_of(context: &mut Context, params: Compressed) -> Result<usize, Status> {
    match [params.descr, A.descr].into_iter().find(|&descr| context.takes(descr)) {
        Some(descr) => Ok(context.object::<MatDescr>(descr)?.base),
        None if context.takes(BASE) => Ok(context.choice::<Base>(BASE)?.offset()),
        None => Ok(0),
    }
}

/// Returns the height and the width of a block, from the two given parameters or from `blockDim`. A function that takes
/// neither has blocks of 1 by 1.
pub fn block_shape(context: &Context, [height, width]: [Param; 2]) -> Result<(usize, usize), Status> {
    let dimension = |param| {
        if context.takes(param) {
            context.size(param)
        } else if context.takes(BLOCK_DIM) {
            context.size(BLOCK_DIM)
        } else {
            Ok(1)
        }
    };
    Ok((dimension(height)?, dimension(width)?))
}
