//! What a sparse descriptor describes.

use super::Described;
use crate::api::param::Param;
use crate::api::sparse::BASE;
use crate::api::sparse::descriptors::{
    BATCH_STRIDE, BLOCK_HEIGHT, BLOCK_WIDTH, COL_DATA, COL_TYPE, COLS, ELL_COLS, FORMAT, Format, NNZ, OFFSETS_STRIDE,
    ORDER, ROW_DATA, ROW_TYPE, ROWS, SIZE, SLICE_SIZE, SLOTS, VALUE_TYPE, VALUES,
};
use crate::api::status::Status;
use crate::cpu_backend::context::{Context, Done};
use crate::cpu_backend::element::Element;
use crate::cpu_backend::machine::Memory;
use crate::cpu_backend::sparse::matrix::{Rows, expand_offsets};
use crate::data::options::{Base, Order};
use crate::data::scalar::DataType;

type Position = (usize, usize);

/// One member of a batch of sparse matrices, or a sparse vector as a matrix of one column.
pub struct SpMat {
    pub described: Described,
    pub rows: usize,
    pub cols: usize,
    /// `None` for a vector.
    pub format: Option<Format>,
    base: usize,
    member: usize,
}

impl SpMat {
    pub fn of(context: &mut Context, descriptor: Param, member: usize) -> Result<Self, Status> {
        let described = Described::of(context, descriptor)?;
        let (format, size) = (described.choice(FORMAT).ok(), |param| described.size(param));
        let (rows, cols) = match format {
            None => (size(SIZE)?, 1),
            Some(Format::Bsr) => (size(ROWS)? * size(BLOCK_HEIGHT)?, size(COLS)? * size(BLOCK_WIDTH)?),
            Some(_) => (size(ROWS)?, size(COLS)?),
        };
        Ok(Self {
            rows,
            cols,
            format,
            base: described.choice::<Base>(BASE)?.offset(),
            member,
            described,
        })
    }

    /// The address and the type of this member's part of an array.
    fn array(&self, data: Param) -> Result<(u64, DataType), Status> {
        let described = &self.described;
        let (ty, stride): (DataType, _) = match data {
            _ if data.is(VALUES) => (described.choice(VALUE_TYPE)?, BATCH_STRIDE),
            _ if data.is(COL_DATA) => (described.choice(COL_TYPE).or(described.choice(ROW_TYPE))?, BATCH_STRIDE),
            _ => (
                described.choice(ROW_TYPE)?,
                if self.format == Some(Format::Coo) {
                    BATCH_STRIDE
                } else {
                    OFFSETS_STRIDE
                },
            ),
        };
        Ok((
            described.word(data)? + (described.start(stride, self.member)? * ty.size()) as u64,
            ty,
        ))
    }

    fn indices(&self, memory: &mut Memory, data: Param, len: usize) -> Result<Vec<usize>, Status> {
        let (address, ty) = self.array(data)?;
        memory.load_indices(address, ty, len, self.base)
    }

    /// Column indices, of which one below the base marks padding.
    fn padded_columns(&self, memory: &mut Memory, len: usize) -> Result<Vec<Option<usize>>, Status> {
        let (address, ty) = self.array(COL_DATA)?;
        let stored = memory.load_as::<f64>(address, ty, len)?.into_iter();
        Ok(stored
            .map(|index| usize::try_from(index as i64 - self.base as i64).ok())
            .collect())
    }

    /// The line and the index of each entry of a compressed format.
    fn compressed(&self, memory: &mut Memory, lines: usize) -> Result<Vec<Position>, Status> {
        let nnz = self.described.size(NNZ)?;
        let owners = if nnz == 0 {
            Vec::new()
        } else {
            expand_offsets(&self.indices(memory, ROW_DATA, lines + 1)?)?
        };
        Ok(owners.into_iter().zip(self.indices(memory, COL_DATA, nnz)?).collect())
    }

    /// Where each stored value belongs; `None` for padding.
    fn positions(&self, memory: &mut Memory) -> Result<Vec<Option<Position>>, Status> {
        let size = |param| self.described.size(param);
        Ok(match self.format {
            None => self
                .indices(memory, COL_DATA, size(NNZ)?)?
                .into_iter()
                .map(|row| Some((row, 0)))
                .collect(),
            Some(Format::Csr) => self.compressed(memory, self.rows)?.into_iter().map(Some).collect(),
            Some(Format::Csc) => self
                .compressed(memory, self.cols)?
                .into_iter()
                .map(|(col, row)| Some((row, col)))
                .collect(),
            Some(Format::Coo) => {
                let rows = self.indices(memory, ROW_DATA, size(NNZ)?)?;
                rows.into_iter()
                    .zip(self.indices(memory, COL_DATA, size(NNZ)?)?)
                    .map(Some)
                    .collect()
            }
            Some(Format::CooAos) => self
                .indices(memory, COL_DATA, 2 * size(NNZ)?)?
                .chunks(2)
                .map(|pair| Some((pair[0], pair[1])))
                .collect(),
            Some(Format::Bsr) => {
                let (height, width, order) = (size(BLOCK_HEIGHT)?, size(BLOCK_WIDTH)?, self.described.choice(ORDER)?);
                let block = |(row, col): Position| {
                    (0..height * width).map(move |at| match order {
                        Order::Row => Some((row * height + at / width, col * width + at % width)),
                        Order::Column => Some((row * height + at % height, col * width + at / height)),
                    })
                };
                self.compressed(memory, size(ROWS)?)?
                    .into_iter()
                    .flat_map(block)
                    .collect()
            }
            Some(Format::BlockedEll) => {
                let (block, width) = (size(BLOCK_HEIGHT)?, size(ELL_COLS)?);
                if !self.rows.is_multiple_of(block) || !width.is_multiple_of(block) {
                    return Err(Status::InvalidSize);
                }
                let columns = self.padded_columns(memory, self.rows / block * (width / block))?;
                // Blocks take turns among the block rows, and each is column-major.
                let position = |at: usize| {
                    let (place, within) = (at / (block * block), at % (block * block));
                    Some((
                        place % (self.rows / block) * block + within % block,
                        columns[place]? * block + within / block,
                    ))
                };
                (0..self.rows * width).map(position).collect()
            }
            Some(Format::SlicedEll) => {
                let height = size(SLICE_SIZE)
                    .ok()
                    .filter(|&height| height > 0)
                    .ok_or(Status::InvalidSize)?;
                let slices = expand_offsets(&self.indices(memory, ROW_DATA, self.rows.div_ceil(height) + 1)?)?;
                let slots = slices
                    .into_iter()
                    .zip(self.padded_columns(memory, size(SLOTS)?)?)
                    .enumerate();
                slots
                    .map(|(at, (slice, col))| Some((slice * height + at % height, col?)))
                    .collect()
            }
        })
    }

    /// In stored order.
    pub fn entries<T: Element>(&self, context: &mut Context) -> Result<Vec<(usize, usize, T)>, Status> {
        let (positions, (address, ty)) = (self.positions(&mut context.machine.memory)?, self.array(VALUES)?);
        let values = context.machine.memory.load_as::<T>(address, ty, positions.len())?;
        let inside = |((row, col), value)| {
            if row < self.rows && col < self.cols {
                Ok((row, col, value))
            } else {
                Err(Status::IllegalAddress)
            }
        };
        positions
            .into_iter()
            .zip(values)
            .filter_map(|(position, value)| Some((position?, value)))
            .map(inside)
            .collect()
    }

    pub fn load<T: Element>(context: &mut Context, descriptor: Param, member: usize) -> Result<Rows<T>, Status> {
        let matrix = Self::of(context, descriptor, member)?;
        Rows::of_entries(matrix.rows, matrix.cols, matrix.entries(context)?)
    }

    pub fn store_values<T: Element>(&self, context: &mut Context, values: &[T]) -> Done {
        let (address, ty) = self.array(VALUES)?;
        context.machine.memory.store_as(address, ty, values)
    }

    /// `None` is padding.
    pub fn store_indices(
        &self,
        context: &mut Context,
        data: Param,
        indices: impl Iterator<Item = Option<usize>>,
    ) -> Done {
        let (address, ty) = self.array(data)?;
        let stored: Vec<f64> = indices
            .map(|index| index.map_or(-1.0, |index| index as f64) + self.base as f64)
            .collect();
        context.machine.memory.store_as(address, ty, &stored)
    }

    /// Writes all three arrays of CSR or COO. For CSC, `lines` is the transpose.
    pub fn store<T: Element>(&self, context: &mut Context, lines: &Rows<T>) -> Done {
        let major = if self.format == Some(Format::Coo) {
            lines.entries().map(|entry| entry.0).collect()
        } else {
            lines.offsets()
        };
        self.store_indices(context, ROW_DATA, major.into_iter().map(Some))?;
        self.store_indices(context, COL_DATA, lines.entries().map(|entry| Some(entry.1)))?;
        self.store_values(context, &lines.entries().map(|entry| entry.2).collect::<Vec<T>>())
    }
}
