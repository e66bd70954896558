//! Checks the options and sizes of a rocBLAS call, and locates, loads and stores its operands.

use super::matrix::Matrix;
use super::shape::Shape;
use crate::api::blas::variables::rejects_abnormal_values;
use crate::api::blas::{
    ALPHA, ALPHA_TYPE, BATCH_COUNT, BETA, COMPUTE_TYPE, DIAG, Operand, SIDE, TRANS_A, TRANS_B, UPLO,
};
use crate::api::param::{Kind, Param};
use crate::api::status::Status;
use crate::cpu_backend::context::{CallResult, Context, MemorySpace};
use crate::cpu_backend::element::Element;
use crate::data::options::Batching;
use crate::data::scalar::DataType;

/// A function that computes a matrix for one batch index.
type ComputeMatrix<'a, T> = &'a dyn Fn(&mut Context, usize) -> Result<Matrix<T>, Status>;

/// The location and layout of one matrix or vector of a batch.
#[derive(Clone, Copy)]
pub struct StoredOperand {
    space: MemorySpace,
    address: u64,
    ty: DataType,
    ld_or_inc: i64,
}

impl Context<'_> {
    /// Checks the handle, then that each enum argument is valid, and then that the types are supported.
    pub fn check_options(&mut self) -> CallResult {
        self.handle()?;
        for param in [SIDE, UPLO, TRANS_A, TRANS_B, DIAG] {
            if self.takes(param)
                && let Kind::Choice(choices) = param.kind
                && choices.member(self.int(param)).is_none()
            {
                return Err(Status::InvalidValue);
            }
        }
        if self.call().function.takes_types(|param| self.choice(param).ok()) {
            Ok(())
        } else {
            Err(Status::NotSupported)
        }
    }

    /// Returns the batch count, which is 1 for a plain call.
    pub fn batch_count(&self) -> Result<usize, Status> {
        if self.call().variant.batching == Batching::Plain {
            Ok(1)
        } else {
            self.size(BATCH_COUNT)
        }
    }

    /// Rejects a leading dimension that is too small for its matrix, and an increment of 0.
    pub fn check_spacing(&self, operands: &[(Operand, Shape)]) -> CallResult {
        for (operand, shape) in operands {
            if !self.takes(operand.ld_or_inc) {
                continue;
            }
            let is_valid = match shape.storage {
                None => self.int(operand.ld_or_inc) != 0,
                Some(_) => self.size(operand.ld_or_inc)? >= shape.min_leading_dimension(),
            };
            if !is_valid {
                return Err(Status::InvalidSize);
            }
        }
        Ok(())
    }

    fn type_at(&self, data: Param, tag: Param) -> DataType {
        self.call()
            .function
            .type_at(data, tag, self.call().variant, |param| self.choice(param).ok())
    }

    /// Returns the type in which an operand's elements are stored.
    pub fn type_of(&self, operand: Operand) -> DataType {
        self.type_at(operand.data, operand.ty)
    }

    /// Reads a scalar argument, and converts it to `T`. `tag` is the parameter that names its type in an `_ex`
    /// function.
    pub fn blas_scalar<T: Element>(&mut self, data: Param, tag: Param) -> Result<T, Status> {
        let ty = self.type_at(data, tag);
        let space = self.scalar_space()?;
        Ok(T::narrow(ty.decode(self.input(space, data, ty.size())?)))
    }

    pub fn alpha<T: Element>(&mut self) -> Result<T, Status> {
        self.blas_scalar(ALPHA, ALPHA_TYPE)
    }

    pub fn beta<T: Element>(&mut self) -> Result<T, Status> {
        self.blas_scalar(BETA, COMPUTE_TYPE)
    }

    /// Reads the scalar for one batch index. In device pointer mode, a batch's scalars lie `stride` elements apart.
    fn batch_scalar<T: Element>(
        &mut self,
        data: Param,
        tag: Param,
        stride: i64,
        batch_index: usize,
    ) -> Result<T, Status> {
        if self.scalar_space()? == MemorySpace::Host || self.address(data) == 0 {
            return self.blas_scalar(data, tag);
        }
        let ty = self.type_at(data, tag);
        let address = self
            .address(data)
            .wrapping_add_signed(stride.wrapping_mul((batch_index * ty.size()) as i64));
        Ok(T::narrow(ty.decode(self.device.memory.bytes(address, ty.size())?)))
    }

    /// Returns alpha for one batch index.
    pub fn alpha_of<T: Element>(&mut self, batch_index: usize) -> Result<T, Status> {
        let stride = self.handle()?.alpha_stride;
        self.batch_scalar(ALPHA, ALPHA_TYPE, stride, batch_index)
    }

    /// Returns beta for one batch index.
    pub fn beta_of<T: Element>(&mut self, batch_index: usize) -> Result<T, Status> {
        let stride = self.handle()?.beta_stride;
        self.batch_scalar(BETA, COMPUTE_TYPE, stride, batch_index)
    }

    /// Locates one matrix or vector of an operand that is on the device.
    pub fn locate(&mut self, operand: Operand, batch_index: usize) -> Result<StoredOperand, Status> {
        self.locate_in(MemorySpace::Device, operand, batch_index)
    }

    /// Locates one matrix or vector of an operand that is in `space`.
    pub fn locate_in(
        &mut self,
        space: MemorySpace,
        operand: Operand,
        batch_index: usize,
    ) -> Result<StoredOperand, Status> {
        self.require_non_null(operand.data)?;
        let given = self.address(operand.data);
        let ty = self.type_of(operand);
        let address = match self.call().variant.batching {
            Batching::Plain => given,
            Batching::Batched => {
                let slot = given + (batch_index * size_of::<u64>()) as u64;
                // SAFETY: a batched operand is an array with one pointer for each batch index.
                bytemuck::pod_read_unaligned(unsafe { self.bytes_at(space, slot, size_of::<u64>()) }?)
            }
            Batching::Strided => {
                given.wrapping_add_signed(self.int(operand.stride).wrapping_mul((batch_index * ty.size()) as i64))
            }
        };
        Ok(StoredOperand {
            space,
            address,
            ty,
            ld_or_inc: if self.takes(operand.ld_or_inc) {
                self.int(operand.ld_or_inc)
            } else {
                1
            },
        })
    }

    /// Loads one matrix or vector of an operand as `T`, with zeros for the elements that are not stored.
    pub fn fetch<T: Element>(
        &mut self,
        operand: Operand,
        shape: Shape,
        batch_index: usize,
    ) -> Result<Matrix<T>, Status> {
        self.locate(operand, batch_index)?.load(self, shape)
    }

    /// Computes `to = alpha * sums + beta * from` for every batch index. A term whose scalar is zero is not read.
    pub fn accumulate<T: Element>(
        &mut self,
        operands: (Operand, Operand, Shape),
        scalars: (T, T),
        sums: ComputeMatrix<T>,
    ) -> CallResult {
        for batch_index in 0..self.batch_count()? {
            self.accumulate_one(batch_index, operands, scalars, sums)?;
        }
        Ok(())
    }

    /// Does the work of `accumulate` for one batch index.
    pub fn accumulate_one<T: Element>(
        &mut self,
        batch_index: usize,
        (from, to, shape): (Operand, Operand, Shape),
        (alpha, beta): (T, T),
        sums: ComputeMatrix<T>,
    ) -> CallResult {
        if alpha.is_zero() && beta.is_one() && self.address(from.data) == self.address(to.data) {
            return Ok(());
        }
        let zeros = || Matrix::zeros(shape.rows, shape.cols);
        let sums = if alpha.is_zero() {
            zeros()
        } else {
            sums(self, batch_index)?
        };
        let mut values = if beta.is_zero() {
            zeros()
        } else {
            self.fetch(from, shape, batch_index)?
        };
        values.update(alpha, &sums, beta);
        self.locate(to, batch_index)?.store(self, shape, &values.values)
    }
}

impl StoredOperand {
    /// Returns the operand that starts `offset` elements further on, and has the given leading dimension or increment.
    pub fn offset_by(self, offset: usize, ld_or_inc: i64) -> Self {
        Self {
            address: self.address + (offset * self.ty.size()) as u64,
            ld_or_inc,
            ..self
        }
    }

    /// Returns the element at `index` of a contiguous vector.
    pub fn get<T: Element>(self, context: &mut Context, index: usize) -> Result<T, Status> {
        Ok(self.offset_by(index, 1).load(context, Shape::vector(1))?.values[0])
    }

    /// Sets the element at `index` of a contiguous vector.
    pub fn set<T: Element>(self, context: &mut Context, index: usize, value: T) -> CallResult {
        self.offset_by(index, 1).store(context, Shape::vector(1), &[value])
    }

    /// Returns the address and the size in bytes of `len` elements, from the one at `offset`.
    fn run_at(&self, offset: usize, len: usize) -> (u64, usize) {
        (self.address + (offset * self.ty.size()) as u64, len * self.ty.size())
    }

    /// Reads the elements that `shape` stores. The others are zero in the result.
    pub fn load<T: Element>(&self, context: &mut Context, shape: Shape) -> Result<Matrix<T>, Status> {
        let mut matrix = Matrix::<T>::zeros(shape.rows, shape.cols);
        shape.for_each_run(self.ld_or_inc, |elements, offset| {
            let (address, len) = self.run_at(offset, elements.len());
            // SAFETY: this is part of an argument's operand, and `shape` is the operand's documented shape.
            let stored = unsafe { context.bytes_at(self.space, address, len) }?;
            let values = &mut matrix.values[elements];
            if self.ty == T::TYPE {
                bytemuck::cast_slice_mut(values).copy_from_slice(stored);
            } else {
                for (value, element) in values.iter_mut().zip(stored.chunks_exact(self.ty.size())) {
                    *value = T::narrow(self.ty.decode(element));
                }
            }
            Ok(())
        })?;
        if rejects_abnormal_values() && matrix.values.iter().any(|value| self.ty.is_abnormal(value.widen())) {
            return Err(Status::CheckNumericsFail);
        }
        Ok(matrix)
    }

    /// Writes the elements that `shape` stores. `values` holds the whole matrix, column by column.
    pub fn store<T: Element>(&self, context: &mut Context, shape: Shape, values: &[T]) -> CallResult {
        shape.for_each_run(self.ld_or_inc, |elements, offset| {
            let (address, len) = self.run_at(offset, elements.len());
            // SAFETY: this is part of an argument's operand, and `shape` is the operand's documented shape.
            let stored = unsafe { context.bytes_at_mut(self.space, address, len) }?;
            let values = &values[elements];
            if self.ty == T::TYPE {
                stored.copy_from_slice(bytemuck::cast_slice(values));
            } else {
                for (element, value) in stored.chunks_exact_mut(self.ty.size()).zip(values) {
                    self.ty.encode(value.widen(), element);
                }
            }
            Ok(())
        })
    }
}
