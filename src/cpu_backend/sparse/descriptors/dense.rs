//! What a dense descriptor describes.

use super::Described;
use crate::api::param::Param;
use crate::api::sparse::descriptors::{BATCH_STRIDE, COLS, LEADING, ORDER, ROWS, SIZE, VALUE_TYPE, VALUES};
use crate::api::status::Status;
use crate::cpu_backend::context::{Context, Done};
use crate::cpu_backend::element::Element;
use crate::data::options::{Operation, Order};
use crate::data::scalar::DataType;

/// A dense matrix, or a vector as its one column, copied from the device.
pub struct DnMat<T> {
    pub rows: usize,
    pub cols: usize,
    /// In stored order, without the padding.
    pub values: Vec<T>,
    order: Order,
    ty: DataType,
    /// Where each contiguous run of the storage is.
    lines: Vec<u64>,
}

impl<T: Element> DnMat<T> {
    pub fn load(context: &mut Context, descriptor: Param, member: usize) -> Result<Self, Status> {
        let described = Described::of(context, descriptor)?;
        let (rows, cols, leading, order) = match described.size(SIZE) {
            Ok(size) => (size, 1, size, Order::Column),
            Err(_) => (
                described.size(ROWS)?,
                described.size(COLS)?,
                described.size(LEADING)?,
                described.choice(ORDER)?,
            ),
        };
        let (count, len) = if order == Order::Column {
            (cols, rows)
        } else {
            (rows, cols)
        };
        let (ty, address): (DataType, _) = (described.choice(VALUE_TYPE)?, described.word(VALUES)?);
        let start = described.start(BATCH_STRIDE, member)?;
        let lines: Vec<u64> = (0..count)
            .map(|line| address + ((start + line * leading) * ty.size()) as u64)
            .collect();
        let mut values = Vec::with_capacity(count * len);
        for &line in &lines {
            values.extend(context.machine.memory.load_as::<T>(line, ty, len)?);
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

    pub fn store(&self, context: &mut Context) -> Done {
        let len = if self.order == Order::Column {
            self.rows
        } else {
            self.cols
        };
        let mut lines = self.lines.iter().zip(self.values.chunks(len.max(1)));
        lines.try_for_each(|(&line, values)| context.machine.memory.store_as(line, self.ty, values))
    }

    /// Writes only these elements of a vector.
    pub fn store_at(&self, context: &mut Context, indices: &[usize]) -> Done {
        indices.iter().try_for_each(|&index| {
            let address = self.lines[0] + (index * self.ty.size()) as u64;
            context
                .machine
                .memory
                .store_as(address, self.ty, &self.values[index..=index])
        })
    }

    fn index(&self, row: usize, col: usize) -> usize {
        if self.order == Order::Column {
            col * self.rows + row
        } else {
            row * self.cols + col
        }
    }

    /// An element of `op(self)`.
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
