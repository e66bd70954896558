//! Checks a call's sizes, and finds, loads and stores the members of its operands.

use super::matrix::Matrix;
use super::shape::Shape;
use crate::api::blas::{
    ALPHA, ALPHA_TYPE, BATCH_COUNT, BETA, COMPUTE_TYPE, DIAG, Operand, SIDE, TRANS_A, TRANS_B, UPLO,
};
use crate::api::param::{Kind, Param};
use crate::api::status::Status;
use crate::cpu_backend::context::{Context, Done};
use crate::cpu_backend::element::Element;
use crate::data::options::{Batching, PointerMode};
use crate::data::scalar::DataType;

/// A matrix that is worked out for one member of a batch.
type OfMember<'a, T> = &'a dyn Fn(&mut Context, usize) -> Result<Matrix<T>, Status>;

/// One member of an operand.
#[derive(Clone, Copy)]
pub struct Member {
    place: PointerMode,
    address: u64,
    ty: DataType,
    ld_or_inc: i64,
}

impl Context<'_> {
    /// Checks the handle, and then that each enum among the arguments is one of its members.
    pub fn check_options(&mut self) -> Done {
        self.handle()?;
        for param in [SIDE, UPLO, TRANS_A, TRANS_B, DIAG]
            .into_iter()
            .filter(|&param| self.takes(param))
        {
            if matches!(param.kind, Kind::Choice(of) if of.member(self.int(param)).is_none()) {
                return Err(Status::InvalidValue);
            }
        }
        if self.call.function.takes_types(|param| self.choice(param).ok()) {
            Ok(())
        } else {
            Err(Status::NotSupported)
        }
    }

    pub fn batches(&self) -> Result<usize, Status> {
        if self.call.variant.batching == Batching::Plain {
            Ok(1)
        } else {
            self.size(BATCH_COUNT)
        }
    }

    /// Refuses a leading dimension that is too small for its matrix, and an increment of 0.
    pub fn check_spacing(&self, operands: &[(Operand, Shape)]) -> Done {
        let is_sound = |(operand, shape): &(Operand, Shape)| match shape.storage {
            _ if !self.takes(operand.ld_or_inc) => true,
            None => self.int(operand.ld_or_inc) != 0,
            Some(_) => self
                .size(operand.ld_or_inc)
                .is_ok_and(|leading| leading >= shape.height()),
        };
        if operands.iter().all(is_sound) {
            Ok(())
        } else {
            Err(Status::InvalidSize)
        }
    }

    fn type_at(&self, data: Param, tag: Param) -> DataType {
        self.call
            .function
            .type_at(data, tag, self.call.variant, |param| self.choice(param).ok())
    }

    pub fn type_of(&self, operand: Operand) -> DataType {
        self.type_at(operand.data, operand.ty)
    }

    /// A scalar argument of whatever type the function gives it. `tag` is the parameter that would name that.
    pub fn factor<T: Element>(&mut self, data: Param, tag: Param) -> Result<T, Status> {
        let ty = self.type_at(data, tag);
        Ok(T::narrow(ty.decode(self.mode_bytes(data, ty.size())?)))
    }

    pub fn alpha<T: Element>(&mut self) -> Result<T, Status> {
        self.factor(ALPHA, ALPHA_TYPE)
    }

    pub fn beta<T: Element>(&mut self) -> Result<T, Status> {
        self.factor(BETA, COMPUTE_TYPE)
    }

    /// One member's scalar. In device pointer mode those of a batch lie `stride` elements apart.
    fn member_factor<T: Element>(&mut self, data: Param, tag: Param, stride: i64, batch: usize) -> Result<T, Status> {
        if self.handle()?.mode == PointerMode::Host || self.address(data) == 0 {
            return self.factor(data, tag);
        }
        let ty = self.type_at(data, tag);
        let address = self
            .address(data)
            .wrapping_add_signed(stride.wrapping_mul((batch * ty.size()) as i64));
        Ok(T::narrow(ty.decode(self.machine.memory.bytes(address, ty.size())?)))
    }

    pub fn alpha_of<T: Element>(&mut self, batch: usize) -> Result<T, Status> {
        let stride = self.handle()?.alpha_stride;
        self.member_factor(ALPHA, ALPHA_TYPE, stride, batch)
    }

    pub fn beta_of<T: Element>(&mut self, batch: usize) -> Result<T, Status> {
        let stride = self.handle()?.beta_stride;
        self.member_factor(BETA, COMPUTE_TYPE, stride, batch)
    }

    pub fn bytes_in(&mut self, place: PointerMode, address: u64, count: usize) -> Result<&mut [u8], Status> {
        match (place, std::ptr::with_exposed_provenance_mut::<u8>(address as usize)) {
            (PointerMode::Device, _) => self.machine.memory.bytes(address, count),
            (PointerMode::Host, pointer) if pointer.is_null() => Err(Status::InvalidPointer),
            // SAFETY: the context's maker vouched for each host pointer, and only documented elements are asked for.
            (PointerMode::Host, pointer) => Ok(unsafe { std::slice::from_raw_parts_mut(pointer, count) }),
        }
    }

    pub fn member(&mut self, operand: Operand, batch: usize) -> Result<Member, Status> {
        self.member_in(PointerMode::Device, operand, batch)
    }

    pub fn member_in(&mut self, place: PointerMode, operand: Operand, batch: usize) -> Result<Member, Status> {
        let given = Some(self.address(operand.data))
            .filter(|&address| address != 0)
            .ok_or(Status::InvalidPointer)?;
        let ty = self.type_of(operand);
        let address = match self.call.variant.batching {
            Batching::Plain => given,
            Batching::Batched => bytemuck::pod_read_unaligned(self.bytes_in(place, given + 8 * batch as u64, 8)?),
            Batching::Strided => {
                given.wrapping_add_signed(self.int(operand.stride).wrapping_mul((batch * ty.size()) as i64))
            }
        };
        Ok(Member {
            place,
            address,
            ty,
            ld_or_inc: if self.takes(operand.ld_or_inc) {
                self.int(operand.ld_or_inc)
            } else {
                1
            },
        })
    }

    /// A member in working precision, with zeros for what is not stored.
    pub fn fetch<T: Element>(&mut self, operand: Operand, shape: Shape, batch: usize) -> Result<Matrix<T>, Status> {
        self.member(operand, batch)?.load(self, shape)
    }

    /// `to = alpha * sums + beta * from` for each member. What a zero factor multiplies is not looked at.
    pub fn accumulate<T: Element>(
        &mut self,
        operands: (Operand, Operand, Shape),
        factors: (T, T),
        sums: OfMember<T>,
    ) -> Done {
        (0..self.batches()?).try_for_each(|batch| self.accumulate_member(batch, operands, factors, sums))
    }

    pub fn accumulate_member<T: Element>(
        &mut self,
        batch: usize,
        (from, to, shape): (Operand, Operand, Shape),
        (alpha, beta): (T, T),
        sums: OfMember<T>,
    ) -> Done {
        if alpha.is_zero() && beta.is_one() && self.address(from.data) == self.address(to.data) {
            return Ok(());
        }
        let zeros = || Matrix::zeros(shape.rows, shape.cols);
        let sums = if alpha.is_zero() { zeros() } else { sums(self, batch)? };
        let mut values = if beta.is_zero() {
            zeros()
        } else {
            self.fetch(from, shape, batch)?
        };
        values.update(alpha, &sums, beta);
        self.member(to, batch)?.store(self, shape, &values.values)
    }
}

impl Member {
    /// The member whose first element lies `offset` elements further on, spaced otherwise.
    pub fn moved(self, offset: usize, ld_or_inc: i64) -> Self {
        Self {
            address: self.address + (offset * self.ty.size()) as u64,
            ld_or_inc,
            ..self
        }
    }

    /// From its first stored element to its last.
    fn bytes<'c>(&self, context: &'c mut Context, shape: Shape) -> Result<&'c mut [u8], Status> {
        let mut end = 0;
        shape.for_each_run(self.ld_or_inc, |elements, offset| {
            end = if elements.is_empty() {
                end
            } else {
                end.max(offset + elements.len())
            };
            Ok(())
        })?;
        if end == 0 {
            Ok(&mut [])
        } else {
            context.bytes_in(self.place, self.address, end * self.ty.size())
        }
    }

    fn run<'b>(&self, bytes: &'b mut [u8], offset: usize, len: usize) -> &'b mut [u8] {
        if len == 0 {
            &mut []
        } else {
            &mut bytes[offset * self.ty.size()..][..len * self.ty.size()]
        }
    }

    pub fn load<T: Element>(&self, context: &mut Context, shape: Shape) -> Result<Matrix<T>, Status> {
        let (mut matrix, bytes) = (Matrix::<T>::zeros(shape.rows, shape.cols), self.bytes(context, shape)?);
        shape.for_each_run(self.ld_or_inc, |elements, offset| {
            let (stored, values) = (self.run(bytes, offset, elements.len()), &mut matrix.values[elements]);
            if self.ty == T::TYPE {
                bytemuck::cast_slice_mut(values).copy_from_slice(stored);
            } else {
                let stored = stored.chunks_exact(self.ty.size());
                values
                    .iter_mut()
                    .zip(stored)
                    .for_each(|(value, bytes)| *value = T::narrow(self.ty.decode(bytes)));
            }
            Ok(())
        })?;
        Ok(matrix)
    }

    /// Writes the elements that `shape` stores, of a whole matrix.
    pub fn store<T: Element>(&self, context: &mut Context, shape: Shape, values: &[T]) -> Done {
        let bytes = self.bytes(context, shape)?;
        shape.for_each_run(self.ld_or_inc, |elements, offset| {
            let (stored, values) = (self.run(bytes, offset, elements.len()), &values[elements]);
            if self.ty == T::TYPE {
                stored.copy_from_slice(bytemuck::cast_slice(values));
            } else {
                let stored = stored.chunks_exact_mut(self.ty.size());
                stored
                    .zip(values)
                    .for_each(|(bytes, value)| self.ty.encode(value.widen(), bytes));
            }
            Ok(())
        })
    }
}
