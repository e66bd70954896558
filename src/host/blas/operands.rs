//! Finds, loads and stores one batch member of a vector or a matrix.

use super::matrix::Matrix;
use crate::data::scalar::DataType;
use crate::device::api::blas::{BATCH_COUNT, Operand};
use crate::device::function::Batching;
use crate::device::status::Status;
use crate::host::context::{Context, Done};
use crate::host::element::Element;

/// One member of an operand, in device memory.
#[derive(Clone, Copy)]
pub struct Member {
    address: u64,
    ty: DataType,
    step: i64,
}

impl Context<'_> {
    /// As given, so possibly negative; 1 for a plain call.
    pub fn batch_count(&self) -> i64 {
        if self.call.variant.batching == Batching::Plain { 1 } else { self.int(BATCH_COUNT) }
    }

    pub fn batches(&self) -> Result<usize, Status> {
        usize::try_from(self.batch_count()).map_err(|_| Status::InvalidSize)
    }

    /// Refuses a leading dimension below `least`.
    pub fn check_leading(&self, operand: Operand, least: usize) -> Done {
        if self.size(operand.step)? < least { Err(Status::InvalidSize) } else { Ok(()) }
    }

    pub fn check_increment(&self, operand: Operand) -> Done {
        if self.int(operand.step) == 0 { Err(Status::InvalidSize) } else { Ok(()) }
    }

    pub fn member(&mut self, operand: Operand, batch: usize) -> Result<Member, Status> {
        self.member_of_type(operand, self.ty()?, batch)
    }

    pub fn member_of_type(&mut self, operand: Operand, ty: DataType, batch: usize) -> Result<Member, Status> {
        let given = Some(self.address(operand.data)).filter(|&address| address != 0).ok_or(Status::InvalidPointer)?;
        let address = match self.call.variant.batching {
            Batching::Plain => given,
            Batching::Batched => bytemuck::pod_read_unaligned(self.machine.memory.bytes(given + 8 * batch as u64, 8)?),
            Batching::Strided => given.wrapping_add_signed(self.int(operand.stride) * (batch * ty.size()) as i64),
        };
        Ok(Member { address, ty, step: self.call.args.get(operand.step).map_or(0, |step| step.word() as i64) })
    }
}

impl Member {
    fn at(&self, offset: usize) -> u64 {
        self.address + (offset * self.ty.size()) as u64
    }

    /// Where element `index` of a vector of `len` lies.
    fn vector_offset(&self, len: usize, index: usize) -> usize {
        self.step.unsigned_abs() as usize * if self.step < 0 { len - 1 - index } else { index }
    }

    fn vector_span(&self, len: usize) -> usize {
        if len == 0 { 0 } else { (len - 1) * self.step.unsigned_abs() as usize + 1 }
    }

    pub fn load_vector<T: Element>(&self, context: &mut Context, len: usize) -> Result<Vec<T>, Status> {
        let stored = context.machine.memory.load_as::<T>(self.address, self.ty, self.vector_span(len))?;
        Ok(if self.step == 1 { stored } else { (0..len).map(|index| stored[self.vector_offset(len, index)]).collect() })
    }

    pub fn store_vector<T: Element>(&self, context: &mut Context, values: &[T]) -> Done {
        let (len, size) = (values.len(), self.ty.size());
        let stored = context.machine.memory.bytes(self.address, self.vector_span(len) * size)?;
        for (index, value) in values.iter().enumerate() {
            self.ty.encode(value.widen(), &mut stored[self.vector_offset(len, index) * size..][..size]);
        }
        Ok(())
    }

    pub fn load_matrix<T: Element>(
        &self,
        context: &mut Context,
        rows: usize,
        cols: usize,
    ) -> Result<Matrix<T>, Status> {
        let mut values = Vec::with_capacity(rows * cols);
        for col in 0..cols {
            values.extend(context.machine.memory.load_as::<T>(self.at(col * self.step as usize), self.ty, rows)?);
        }
        Ok(Matrix { rows, cols, values })
    }

    pub fn store_matrix<T: Element>(&self, context: &mut Context, matrix: &Matrix<T>) -> Done {
        let memory = &mut context.machine.memory;
        (0..matrix.cols)
            .try_for_each(|col| memory.store_as(self.at(col * self.step as usize), self.ty, matrix.column(col)))
    }
}
