//! One call as the host library sees it: checked access to its arguments and to what they point at.

use std::any::Any;

use super::element::Element;
use super::machine::Machine;
use crate::api::function::Function;
use crate::api::param::Choice;
use crate::api::param::{CREATED, Param};
use crate::api::sparse::HANDLE;
use crate::api::sparse::generic::COMPUTE_TYPE;
use crate::api::status::Status;
use crate::data::options::PointerMode;
use crate::data::scalar::DataType;
use crate::device::raw::RawCall;

pub type Done = Result<(), Status>;

/// The handle of either library.
pub struct Handle {
    pub mode: PointerMode,
    pub atomics_mode: i64,
    /// One of the caller's.
    pub workspace: Option<Workspace>,
    /// Elements from one member's scalar to the next.
    pub alpha_stride: i64,
    pub beta_stride: i64,
}

#[derive(Clone, Copy)]
pub struct Workspace {
    pub address: u64,
    pub size: usize,
}

pub struct Context<'a> {
    pub call: &'a RawCall<'a>,
    pub machine: &'a mut Machine,
}

impl<'a> Context<'a> {
    /// # Safety
    /// Each host pointer among the arguments is null or valid for what the function documents.
    pub unsafe fn new(call: &'a RawCall<'a>, machine: &'a mut Machine) -> Self {
        Self { call, machine }
    }

    /// The type in the function's name, or else its compute type.
    pub fn ty(&self) -> Result<DataType, Status> {
        if self.call.function.is_typed() {
            Ok(self.call.variant.ty)
        } else {
            self.choice(COMPUTE_TYPE)
        }
    }

    /// Whether the function has this parameter. Relatives that share an implementation differ in little else.
    pub fn takes(&self, param: Param) -> bool {
        self.call.function.takes(param)
    }

    pub fn is(&self, function: &Function) -> bool {
        std::ptr::eq(self.call.function, function)
    }

    pub fn int(&self, param: Param) -> i64 {
        debug_assert!(self.takes(param), "no parameter `{}`", param.name);
        self.call.int(param)
    }

    pub fn size(&self, param: Param) -> Result<usize, Status> {
        usize::try_from(self.int(param)).map_err(|_| Status::InvalidSize)
    }

    pub fn address(&self, param: Param) -> u64 {
        self.int(param) as u64
    }

    pub fn choice<C: Choice>(&self, param: Param) -> Result<C, Status> {
        C::of_key(self.int(param)).ok_or(Status::InvalidValue)
    }

    /// A float passed by value.
    pub fn number<T: Element>(&self, param: Param) -> T {
        T::narrow(self.call.arg(param).number())
    }

    pub fn object<T: Any>(&mut self, param: Param) -> Result<&mut T, Status> {
        self.machine.object(self.address(param))
    }

    pub fn handle(&mut self) -> Result<&mut Handle, Status> {
        self.object(HANDLE).map_err(|_| Status::InvalidHandle)
    }

    pub fn create(&mut self, object: impl Any + Send) -> Done {
        self.host_bytes(CREATED, 0)?;
        let id = self.machine.insert(object);
        self.write_host(CREATED, id)
    }

    /// Destroys the object that is the function's first argument.
    pub fn destroy(&mut self) -> Done {
        self.machine.remove(self.address(self.call.function.params[0]))
    }

    /// The caller's memory at a host pointer that the function only reads, and that may be shared.
    pub fn host_input(&self, param: Param, count: usize) -> Result<&'a [u8], Status> {
        match std::ptr::with_exposed_provenance::<u8>(self.address(param) as usize) {
            pointer if pointer.is_null() => Err(Status::InvalidPointer),
            // SAFETY: `new`'s caller vouched for the pointer, and implementations ask only for what is documented.
            pointer => Ok(unsafe { std::slice::from_raw_parts(pointer, count) }),
        }
    }

    /// The caller's memory at a host pointer that the function may write.
    pub fn host_bytes(&mut self, param: Param, count: usize) -> Result<&'a mut [u8], Status> {
        match std::ptr::with_exposed_provenance_mut::<u8>(self.address(param) as usize) {
            pointer if pointer.is_null() => Err(Status::InvalidPointer),
            // SAFETY: `new`'s caller vouched for the pointer, and implementations ask only for what is documented.
            pointer => Ok(unsafe { std::slice::from_raw_parts_mut(pointer, count) }),
        }
    }

    pub fn write_host<T: bytemuck::Pod>(&mut self, param: Param, value: T) -> Done {
        self.host_bytes(param, size_of::<T>())?
            .copy_from_slice(bytemuck::bytes_of(&value));
        Ok(())
    }

    /// What a pointer that follows the handle's pointer mode points at.
    pub fn mode_bytes(&mut self, param: Param, count: usize) -> Result<&mut [u8], Status> {
        match self.handle()?.mode {
            PointerMode::Host => self.host_bytes(param, count),
            PointerMode::Device => self.machine.memory.bytes(self.address(param), count),
        }
    }

    pub fn scalar<T: Element>(&mut self, param: Param) -> Result<T, Status> {
        Ok(bytemuck::pod_read_unaligned(self.mode_bytes(param, size_of::<T>())?))
    }

    pub fn write_result<T: bytemuck::Pod>(&mut self, param: Param, value: T) -> Done {
        self.mode_bytes(param, size_of::<T>())?
            .copy_from_slice(bytemuck::bytes_of(&value));
        Ok(())
    }

    pub fn load<T: Element>(&mut self, param: Param, len: usize) -> Result<Vec<T>, Status> {
        self.machine.memory.load_as(self.address(param), T::TYPE, len)
    }

    pub fn store<T: Element>(&mut self, param: Param, values: &[T]) -> Done {
        self.machine.memory.store_as(self.address(param), T::TYPE, values)
    }

    /// An array of `int`, less `base`.
    pub fn load_indices(&mut self, param: Param, len: usize, base: usize) -> Result<Vec<usize>, Status> {
        self.machine
            .memory
            .load_indices(self.address(param), DataType::I32, len, base)
    }

    pub fn store_indices(&mut self, param: Param, indices: &[usize], base: usize) -> Done {
        self.machine
            .memory
            .store_indices(self.address(param), DataType::I32, indices, base)
    }
}

/// The entries of a handle's functions, which are the same in both libraries.
pub fn create_handle(context: &mut Context) -> Done {
    context.create(Handle {
        mode: PointerMode::Host,
        atomics_mode: 1,
        workspace: None,
        alpha_stride: 0,
        beta_stride: 0,
    })
}

pub fn set_pointer_mode(context: &mut Context) -> Done {
    context.handle()?.mode = context.choice(context.call.function.params[1])?;
    Ok(())
}

/// Work is done at once here, so every stream is the same.
pub fn set_stream(context: &mut Context) -> Done {
    context.handle().map(drop)
}
