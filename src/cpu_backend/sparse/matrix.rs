//! The host library's working form of a sparse matrix, and the kernels that its functions share.

use std::collections::BTreeMap;

use super::descriptors::MatDescr;
use crate::api::param::Param;
use crate::api::sparse::formats::SHAPE_A;
use crate::api::sparse::{A, BASE, BLOCK_DIM, C, Compressed, DIRECTION, M, MB, NNZ_TOTAL};
use crate::api::status::Status;
use crate::cpu_backend::context::{Context, Done};
use crate::cpu_backend::element::Element;
use crate::data::options::{Base, Diagonal, Direction, Fill, Operation};

/// For each row, its columns and values in stored order.
#[derive(Clone)]
pub struct Rows<T> {
    pub cols: usize,
    pub rows: Vec<Vec<(usize, T)>>,
}

impl<T: Element> Rows<T> {
    /// Fails as a kernel would if an index leads outside the arrays.
    pub fn of_entries(
        rows: usize,
        cols: usize,
        entries: impl IntoIterator<Item = (usize, usize, T)>,
    ) -> Result<Self, Status> {
        let mut matrix = Self {
            cols,
            rows: vec![Vec::new(); rows],
        };
        for (row, col, value) in entries {
            matrix
                .rows
                .get_mut(row)
                .filter(|_| col < cols)
                .ok_or(Status::IllegalAddress)?
                .push((col, value));
        }
        Ok(matrix)
    }

    pub fn load_csr(context: &mut Context, params: Compressed, rows: usize, cols: usize) -> Result<Self, Status> {
        Self::load_bsr(context, params, (rows, cols), (1, 1), Direction::Row)
    }

    /// Every element of every block becomes an entry.
    pub fn load_bsr(
        context: &mut Context,
        params: Compressed,
        (block_rows, block_cols): (usize, usize),
        (height, width): (usize, usize),
        direction: Direction,
    ) -> Result<Self, Status> {
        let base = base_of(context, params)?;
        let owners = expand_offsets(&context.load_indices(params.offsets, block_rows + 1, base)?)?;
        let columns = context.load_indices(params.columns, owners.len(), base)?;
        // A function that only counts is given no values.
        let count = owners.len() * height * width;
        let values = if context.takes(params.values) {
            context.load::<T>(params.values, count)?
        } else {
            vec![T::zero(); count]
        };
        let entry = |(index, value): (usize, T)| {
            let (block, within) = (index / (height * width), index % (height * width));
            let (row, col) = match direction {
                Direction::Row => (within / width, within % width),
                Direction::Column => (within % height, within / height),
            };
            (owners[block] * height + row, columns[block] * width + col, value)
        };
        Self::of_entries(
            block_rows * height,
            block_cols * width,
            values.into_iter().enumerate().map(entry),
        )
    }

    /// `A` of a function that takes either elements or blocks. It has `cols` of those, and `m` or `mb` rows.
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

    pub fn load_square(context: &mut Context) -> Result<Self, Status> {
        Self::load_a(context, if context.takes(MB) { MB } else { M })
    }

    /// The offsets, columns and values of the blocks that hold an entry.
    pub fn blocks(&self, (height, width): (usize, usize), direction: Direction) -> (Vec<usize>, Vec<usize>, Vec<T>) {
        let (mut offsets, mut columns, mut values) = (vec![0], Vec::new(), Vec::new());
        for rows in self.rows.chunks(height) {
            let mut blocks = BTreeMap::new();
            for (row, entries) in rows.iter().enumerate() {
                for &(col, value) in entries {
                    let place = if direction == Direction::Row {
                        row * width + col % width
                    } else {
                        col % width * height + row
                    };
                    blocks
                        .entry(col / width)
                        .or_insert_with(|| vec![T::zero(); height * width])[place] = value;
                }
            }
            columns.extend(blocks.keys());
            values.extend(blocks.into_values().flatten());
            offsets.push(columns.len());
        }
        (offsets, columns, values)
    }

    /// Writes as much of `C` as the function has parameters for: the offsets, the count and the entries.
    pub fn store_result(&self, context: &mut Context) -> Done {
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

    pub fn entries(&self) -> impl Iterator<Item = (usize, usize, T)> + '_ {
        self.rows
            .iter()
            .enumerate()
            .flat_map(|(row, entries)| entries.iter().map(move |&(col, value)| (row, col, value)))
    }

    pub fn offsets(&self) -> Vec<usize> {
        let mut offsets = vec![0];
        self.rows
            .iter()
            .for_each(|row| offsets.push(offsets[offsets.len() - 1] + row.len()));
        offsets
    }

    /// Writes the columns and the values, but not the offsets.
    pub fn store_entries(&self, context: &mut Context, params: Compressed, base: usize) -> Done {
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

    /// Row `row` times the vector whose elements `x` gives.
    pub fn dot(&self, row: usize, x: impl Fn(usize) -> T) -> T {
        self.rows[row]
            .iter()
            .fold(T::zero(), |sum, &(col, value)| sum + value * x(col))
    }

    pub fn diagonal(&self, row: usize) -> Option<T> {
        self.rows[row]
            .iter()
            .find(|(col, _)| *col == row)
            .map(|(_, value)| *value)
    }

    /// Substitutes through the `fill` triangle, in place. A zero pivot is passed over.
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
            x[row] = pivot.map_or(rest, |pivot| rest.over(pivot));
        }
    }
}

/// The row of each entry, from row offsets.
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

/// From the matrix's descriptor; failing that from the function's base, or from `A`'s descriptor; or else 0.
pub fn base_of(context: &mut Context, params: Compressed) -> Result<usize, Status> {
    match [params.descr, A.descr].into_iter().find(|&descr| context.takes(descr)) {
        Some(descr) => Ok(context.object::<MatDescr>(descr)?.base),
        None if context.takes(BASE) => Ok(context.choice::<Base>(BASE)?.offset()),
        None => Ok(0),
    }
}

/// The height and width in `sides`, or else the function's one block size, or else those of an element.
pub fn block_shape(context: &Context, sides: [Param; 2]) -> Result<(usize, usize), Status> {
    let side = |side| {
        [side, BLOCK_DIM]
            .into_iter()
            .find(|&param| context.takes(param))
            .map_or(Ok(1), |param| context.size(param))
    };
    Ok((side(sides[0])?, side(sides[1])?))
}
