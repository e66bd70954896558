//! Loads and stores the data behind a sparse vector or matrix descriptor, in every format.

use super::Descriptor;
use crate::api::param::Param;
use crate::api::sparse::BASE;
use crate::api::sparse::descriptors::{
    BATCH_STRIDE, BLOCK_HEIGHT, BLOCK_WIDTH, COL_DATA, COL_TYPE, COLS, ELL_COLS, FORMAT, Format, NNZ, OFFSETS_STRIDE,
    ORDER, ROW_DATA, ROW_TYPE, ROWS, SIZE, SLICE_SIZE, SLOTS, VALUE_TYPE, VALUES,
};
use crate::api::status::Status;
use crate::cpu_backend::context::{CallResult, Context};
use crate::cpu_backend::element::Element;
use crate::cpu_backend::sparse::matrix::{Rows, expand_offsets};
use crate::cpu_backend::virtual_device::Memory;
use crate::data::options::{Base, Order};
use crate::data::scalar::DataType;

/// A row and a column.
type Position = (usize, usize);

/// One sparse matrix of a batch, or a sparse vector as a matrix of one column.
pub struct SpMat {
    pub properties: Descriptor,
    pub rows: usize,
    pub cols: usize,
    /// The format of a matrix, or `None` for a vector.
    pub format: Option<Format>,
    base: usize,
    batch_index: usize,
}

impl SpMat {
    pub fn of(context: &mut Context, descriptor: Param, batch_index: usize) -> Result<Self, Status> {
        let properties = Descriptor::of(context, descriptor)?;
        let format = properties.choice(FORMAT).ok();
        let size = |param| properties.size(param);
        let (rows, cols) = match format {
            None => (size(SIZE)?, 1),
            Some(Format::Bsr) => (size(ROWS)? * size(BLOCK_HEIGHT)?, size(COLS)? * size(BLOCK_WIDTH)?),
            Some(_) => (size(ROWS)?, size(COLS)?),
        };
        Ok(Self {
            rows,
            cols,
            format,
            base: properties.choice::<Base>(BASE)?.offset(),
            batch_index,
            properties,
        })
    }

    /// Returns the address and the element type of this matrix's part of the array `data`.
    fn array(&self, data: Param) -> Result<(u64, DataType), Status> {
        let properties = &self.properties;
        let ty: DataType = if data.is(VALUES) {
            properties.choice(VALUE_TYPE)?
        } else if data.is(COL_DATA) {
            properties.choice(COL_TYPE).or(properties.choice(ROW_TYPE))?
        } else {
            properties.choice(ROW_TYPE)?
        };
        let holds_offsets = data.is(ROW_DATA) && self.format != Some(Format::Coo);
        let stride = if holds_offsets { OFFSETS_STRIDE } else { BATCH_STRIDE };
        let address = properties.word(data)? + (properties.start(stride, self.batch_index)? * ty.size()) as u64;
        Ok((address, ty))
    }

    fn indices(&self, memory: &mut Memory, data: Param, len: usize) -> Result<Vec<usize>, Status> {
        let (address, ty) = self.array(data)?;
        memory.load_indices(address, ty, len, self.base)
    }

    /// Reads column indices. An index below the base marks padding, and becomes `None`.
    fn padded_columns(&self, memory: &mut Memory, len: usize) -> Result<Vec<Option<usize>>, Status> {
        let (address, ty) = self.array(COL_DATA)?;
        let stored = memory.load_as::<f64>(address, ty, len)?.into_iter();
        Ok(stored
            .map(|index| usize::try_from(index as i64 - self.base as i64).ok())
            .collect())
    }

    /// Returns the major and the minor index of each entry of a compressed format that has `lines` rows or columns.
    fn compressed(&self, memory: &mut Memory, lines: usize) -> Result<Vec<Position>, Status> {
        let nnz = self.properties.size(NNZ)?;
        let row_indices = if nnz == 0 {
            Vec::new()
        } else {
            expand_offsets(&self.indices(memory, ROW_DATA, lines + 1)?)?
        };
        Ok(row_indices
            .into_iter()
            .zip(self.indices(memory, COL_DATA, nnz)?)
            .collect())
    }

    /// Returns the position of each stored value, or `None` for padding.
    fn positions(&self, memory: &mut Memory) -> Result<Vec<Option<Position>>, Status> {
        let size = |param| self.properties.size(param);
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
            Some(Format::Bsr) => self.bsr_positions(memory)?,
            Some(Format::BlockedEll) => self.blocked_ell_positions(memory)?,
            Some(Format::SlicedEll) => self.sliced_ell_positions(memory)?,
        })
    }

    fn bsr_positions(&self, memory: &mut Memory) -> Result<Vec<Option<Position>>, Status> {
        let size = |param| self.properties.size(param);
        let height = size(BLOCK_HEIGHT)?;
        let width = size(BLOCK_WIDTH)?;
        let order = self.properties.choice(ORDER)?;
        let block = |(row, col): Position| {
            (0..height * width).map(move |index| match order {
                Order::Row => Some((row * height + index / width, col * width + index % width)),
                Order::Column => Some((row * height + index % height, col * width + index / height)),
            })
        };
        Ok(self
            .compressed(memory, size(ROWS)?)?
            .into_iter()
            .flat_map(block)
            .collect())
    }

    fn blocked_ell_positions(&self, memory: &mut Memory) -> Result<Vec<Option<Position>>, Status> {
        let size = |param| self.properties.size(param);
        let block = size(BLOCK_HEIGHT)?;
        let width = size(ELL_COLS)?;
        if !self.rows.is_multiple_of(block) || !width.is_multiple_of(block) {
            return Err(Status::InvalidSize);
        }
        let columns = self.padded_columns(memory, self.rows / block * (width / block))?;
        // Consecutive blocks belong to consecutive block rows, and each block is column-major.
        let position = |index: usize| {
            let block_index = index / (block * block);
            let within = index % (block * block);
            Some((
                block_index % (self.rows / block) * block + within % block,
                columns[block_index]? * block + within / block,
            ))
        };
        Ok((0..self.rows * width).map(position).collect())
    }

    fn sliced_ell_positions(&self, memory: &mut Memory) -> Result<Vec<Option<Position>>, Status> {
        let size = |param| self.properties.size(param);
        let height = size(SLICE_SIZE)
            .ok()
            .filter(|&height| height > 0)
            .ok_or(Status::InvalidSize)?;
        let slices = expand_offsets(&self.indices(memory, ROW_DATA, self.rows.div_ceil(height) + 1)?)?;
        let slots = slices
            .into_iter()
            .zip(self.padded_columns(memory, size(SLOTS)?)?)
            .enumerate();
        Ok(slots
            .map(|(index, (slice, col))| Some((slice * height + index % height, col?)))
            .collect())
    }

    /// Returns `(row, col, value)` for each entry, in stored order.
    pub fn entries<T: Element>(&self, context: &mut Context) -> Result<Vec<(usize, usize, T)>, Status> {
        let positions = self.positions(&mut context.device.memory)?;
        let (address, ty) = self.array(VALUES)?;
        let values = context.device.memory.load_as::<T>(address, ty, positions.len())?;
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

    pub fn load<T: Element>(context: &mut Context, descriptor: Param, batch_index: usize) -> Result<Rows<T>, Status> {
        let matrix = Self::of(context, descriptor, batch_index)?;
        Rows::from_entries(matrix.rows, matrix.cols, matrix.entries(context)?)
    }

    pub fn store_values<T: Element>(&self, context: &mut Context, values: &[T]) -> CallResult {
        let (address, ty) = self.array(VALUES)?;
        context.device.memory.store_as(address, ty, values)
    }

    /// Writes an array of indices. `None` is written as padding.
    pub fn store_indices(
        &self,
        context: &mut Context,
        data: Param,
        indices: impl Iterator<Item = Option<usize>>,
    ) -> CallResult {
        let (address, ty) = self.array(data)?;
        let stored: Vec<f64> = indices
            .map(|index| index.map_or(-1.0, |index| index as f64) + self.base as f64)
            .collect();
        context.device.memory.store_as(address, ty, &stored)
    }

    /// Writes all three arrays of CSR or COO. For CSC, `lines` is the transpose.
    pub fn store<T: Element>(&self, context: &mut Context, lines: &Rows<T>) -> CallResult {
        let major = if self.format == Some(Format::Coo) {
            lines.entries().map(|(row, _, _)| row).collect()
        } else {
            lines.offsets()
        };
        self.store_indices(context, ROW_DATA, major.into_iter().map(Some))?;
        self.store_indices(context, COL_DATA, lines.entries().map(|(_, col, _)| Some(col)))?;
        self.store_values(context, &lines.entries().map(|(_, _, value)| value).collect::<Vec<T>>())
    }
}
