//! Loads and stores the data behind a dense vector or matrix descriptor.

use super::Descriptor;
use crate::api::param::Param;
use crate::api::sparse::descriptors::{BATCH_STRIDE, COLS, LEADING, ORDER, ROWS, SIZE, VALUE_TYPE, VALUES};
use crate::api::status::Status;
use crate::cpu_backend::context::{CallResult, Context};
use crate::cpu_backend::element::Element;
use crate::data::options::{Operation, Order};
use crate::data::scalar::DataType;

/// A dense matrix, or a vector as its one column, copied from the device.
pub struct DnMat<T> {
    pub rows: usize,
    pub cols: usize,
    /// The elements in stored order, without the padding.
    pub values: Vec<T>,
    order: Order,
    ty: DataType,
    /// The address of each stored column, or of each row in row-major order.
    lines: Vec<u64>,
}

impl<T: Element> DnMat<T> {
    pub fn load(context: &mut Context, descriptor: Param, batch_index: usize) -> Result<Self, Status> {
        let properties = Descriptor::of(context, descriptor)?;
        let (rows, cols, leading, order) = match properties.size(SIZE) {
            Ok(size) => (size, 1, size, Order::Column),
            Err(_) => (
                properties.size(ROWS)?,
                properties.size(COLS)?,
                properties.size(LEADING)?,
                properties.choice(ORDER)?,
            ),
        };
        let (count, len) = if order == Order::Column {
            (cols, rows)
        } else {
            (rows, cols)
        };
        let ty: DataType = properties.choice(VALUE_TYPE)?;
        let address = properties.word(VALUES)?;
        let start = properties.start(BATCH_STRIDE, batch_index)?;
        let lines: Vec<u64> = (0..count)
            .map(|line| address + ((start + line * leading) * ty.size()) as u64)
            .collect();
        let mut values = Vec::with_capacity(count * len);
        for &line in &lines {
            values.extend(context.device.memory.load_as::<T>(line, ty, len)?);
        }
        Ok(Self {
            rows,
            cols,
            values,
            order,
            ty,
            lines,
        })
    }

    pub fn store(&self, context: &mut Context) -> CallResult {
        let len = if self.order == Order::Column {
            self.rows
        } else {
            self.cols
        };
        let lines = self.lines.iter().zip(self.values.chunks(len.max(1)));
        for (&line, values) in lines {
            context.device.memory.store_as(line, self.ty, values)?;
        }
        Ok(())
    }

    /// Writes only these elements of a vector.
    pub fn store_at(&self, context: &mut Context, indices: &[usize]) -> CallResult {
        for &index in indices.iter() {
            let address = self.lines[0] + (index * self.ty.size()) as u64;
            context
                .device
                .memory
                .store_as(address, self.ty, &self.values[index..=index])?;
        }
        Ok(())
    }

    fn index(&self, row: usize, col: usize) -> usize {
        if self.order == Order::Column {
            col * self.rows + row
        } else {
            row * self.cols + col
        }
    }

    /// Returns an element of `op(self)`.
    #[inline]
    pub fn get(&self, operation: Operation, row: usize, col: usize) -> T {
        let (row, col) = operation.shape(row, col);
        self.values[self.index(row, col)].conj_if(operation == Operation::ConjugateTranspose)
    }

    pub fn at(&mut self, row: usize, col: usize) -> &mut T {
        let index = self.index(row, col);
        &mut self.values[index]
    }
}
