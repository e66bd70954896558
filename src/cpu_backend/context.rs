//! Gives an implementation checked access to the arguments of one call, and to the memory that they point at.

use std::any::Any;
use std::collections::hash_map::Entry;

use super::element::Element;
use super::graphs::HostInputs;
use super::virtual_device::VirtualDevice;
use crate::api::blas::choices::EmulationStrategy;
use crate::api::function::Function;
use crate::api::param::{CREATED, Choice, Param};
use crate::api::runtime::STREAM;
use crate::api::sparse::HANDLE;
use crate::api::sparse::generic::COMPUTE_TYPE;
use crate::api::status::Status;
use crate::data::options::PointerMode;
use crate::data::scalar::DataType;
use crate::device::raw::RawCall;

/// The outcome of a call: success, or the error status to return.
pub type CallResult = Result<(), Status>;

/// The state behind a hipSPARSE or rocBLAS handle.
#[derive(Clone, Copy)]
pub struct Handle {
    pub mode: PointerMode,
    /// The id of its stream, which is 0 for the null stream.
    pub stream: u64,
    pub atomics_mode: i64,
    /// The workspace that the caller has supplied, if any.
    pub workspace: Option<Workspace>,
    /// The number of elements from the alpha of one batch index to that of the next.
    pub alpha_stride: i64,
    pub beta_stride: i64,
    pub emulation_strategy: EmulationStrategy,
}

/// A range of device memory that was given to `rocblas_set_workspace`.
#[derive(Clone, Copy)]
pub struct Workspace {
    pub address: u64,
    pub size: usize,
}

/// The memory that an address refers to.
#[derive(Clone, Copy, PartialEq)]
pub enum MemorySpace {
    Host,
    Device,
}

/// One call, with the device that it runs on. A slice that it returns borrows it, so no two can alias.
pub struct Context<'a> {
    call: &'a RawCall<'a>,
    pub device: &'a mut VirtualDevice,
    /// The copies that stand for the call's inputs on the host, if it is part of a graph.
    pub host_inputs: Option<HostInputs>,
}

impl<'a> Context<'a> {
    /// Wraps a call.
    ///
    /// # Safety
    /// Each host pointer among the arguments must be null, or valid for what the function documents. The context must
    /// be given only to that function's implementation, which must read and write no more than is documented: as in a C
    /// library, the length of host memory cannot be checked.
    pub unsafe fn new(call: &'a RawCall<'a>, device: &'a mut VirtualDevice) -> Self {
        Self {
            call,
            device,
            host_inputs: None,
        }
    }

    /// Returns the call. It cannot be replaced, since the guarantees given to `new` are about this one.
    pub fn call(&self) -> &'a RawCall<'a> {
        self.call
    }

    /// Returns the type in the function's name, or else its compute type.
    pub fn ty(&self) -> Result<DataType, Status> {
        if self.call.function.is_typed() {
            Ok(self.call.variant.ty)
        } else {
            self.choice(COMPUTE_TYPE)
        }
    }

    /// Returns whether the function has this parameter. Functions that share an implementation differ in little else.
    pub fn takes(&self, param: Param) -> bool {
        self.call.function.takes(param)
    }

    /// Returns whether this is a call of `function`.
    pub fn is(&self, function: &Function) -> bool {
        std::ptr::eq(self.call.function, function)
    }

    pub fn int(&self, param: Param) -> i64 {
        self.call.int(param)
    }

    /// Returns an integer argument, or an error status if it is negative.
    pub fn size(&self, param: Param) -> Result<usize, Status> {
        usize::try_from(self.int(param)).map_err(|_| Status::InvalidSize)
    }

    pub fn address(&self, param: Param) -> u64 {
        self.int(param) as u64
    }

    /// Returns an enum argument, or an error status if the enum has no such member.
    pub fn choice<C: Choice>(&self, param: Param) -> Result<C, Status> {
        C::of_key(self.int(param)).ok_or(Status::InvalidValue)
    }

    /// Returns a float that was passed by value.
    pub fn number<T: Element>(&self, param: Param) -> T {
        T::narrow(self.call.arg(param).number())
    }

    /// Returns the object behind an argument, or an error status if there is none of type `T`.
    pub fn object<T: Any>(&mut self, param: Param) -> Result<&mut T, Status> {
        self.device.object(self.address(param))
    }

    pub fn handle(&mut self) -> Result<&mut Handle, Status> {
        self.object(HANDLE).map_err(|_| Status::InvalidHandle)
    }

    /// Stores a new object, and returns its id through the `CREATED` parameter.
    pub fn create(&mut self, object: impl Any + Send) -> CallResult {
        self.require_non_null(CREATED)?;
        let id = self.device.insert(object);
        self.write_host(CREATED, id)
    }

    /// Destroys the object that is the function's first argument.
    pub fn destroy(&mut self) -> CallResult {
        self.device.remove(self.address(self.call.function.params[0]))
    }

    /// Rejects a null pointer.
    pub fn require_non_null(&self, param: Param) -> CallResult {
        if self.address(param) == 0 {
            Err(Status::InvalidPointer)
        } else {
            Ok(())
        }
    }

    /// Returns `len` bytes at `address` for reading. Device addresses are checked.
    ///
    /// # Safety
    /// A host range must be null, or part of what an argument of this call is documented to point at.
    pub unsafe fn bytes_at(&mut self, space: MemorySpace, address: u64, len: usize) -> Result<&[u8], Status> {
        match space {
            MemorySpace::Device => Ok(self.device.memory.bytes(address, len)?),
            MemorySpace::Host => {
                // SAFETY: the caller guarantees the range, and the result borrows `self`, so nothing here writes it.
                let read = || unsafe { host_slice(address, len) };
                match self.host_inputs.as_mut().map(|copies| copies.entry((address, len))) {
                    None => read(),
                    Some(Entry::Occupied(copy)) => Ok(copy.into_mut()),
                    Some(Entry::Vacant(entry)) => Ok(entry.insert(read()?.to_vec())),
                }
            }
        }
    }

    /// Returns `len` bytes at `address` for writing. Device addresses are checked.
    ///
    /// # Safety
    /// A host range must be null, or part of what this call is documented to write.
    pub unsafe fn bytes_at_mut(&mut self, space: MemorySpace, address: u64, len: usize) -> Result<&mut [u8], Status> {
        match space {
            MemorySpace::Device => self.device.memory.bytes(address, len),
            // SAFETY: the caller guarantees the range, and the result borrows `self`, so it is the only reference.
            MemorySpace::Host => unsafe { host_slice_mut(address, len) },
        }
    }

    /// Returns the first `len` bytes of the input that `param` points at.
    pub fn input(&mut self, space: MemorySpace, param: Param, len: usize) -> Result<&[u8], Status> {
        // SAFETY: the address is an argument, and `new` requires the implementation to ask for a documented length.
        unsafe { self.bytes_at(space, self.address(param), len) }
    }

    /// Returns the first `len` bytes of the output that `param` points at.
    pub fn output(&mut self, space: MemorySpace, param: Param, len: usize) -> Result<&mut [u8], Status> {
        // SAFETY: the address is an argument, and `new` requires the implementation to ask for a documented length.
        unsafe { self.bytes_at_mut(space, self.address(param), len) }
    }

    /// Orders a library call after the earlier work of its stream: the one that it is given, or else its handle's.
    pub fn begin_library_work(&mut self) -> CallResult {
        let stream = if self.takes(HANDLE) {
            self.handle().map_or(0, |handle| handle.stream)
        } else if self.takes(STREAM) {
            self.address(STREAM)
        } else {
            0
        };
        self.device.begin_work(stream)
    }

    /// Reads a value through a host pointer.
    pub fn read_host<T: bytemuck::Pod>(&mut self, param: Param) -> Result<T, Status> {
        Ok(bytemuck::pod_read_unaligned(self.input(
            MemorySpace::Host,
            param,
            size_of::<T>(),
        )?))
    }

    /// Writes a value through a host pointer.
    pub fn write_host<T: bytemuck::Pod>(&mut self, param: Param, value: T) -> CallResult {
        self.output(MemorySpace::Host, param, size_of::<T>())?
            .copy_from_slice(bytemuck::bytes_of(&value));
        Ok(())
    }

    /// Returns the memory space of scalars and results, which the handle's pointer mode selects.
    pub fn scalar_space(&mut self) -> Result<MemorySpace, Status> {
        Ok(match self.handle()?.mode {
            PointerMode::Host => MemorySpace::Host,
            PointerMode::Device => MemorySpace::Device,
        })
    }

    /// Reads a scalar through a pointer that follows the pointer mode.
    pub fn scalar<T: Element>(&mut self, param: Param) -> Result<T, Status> {
        let space = self.scalar_space()?;
        Ok(bytemuck::pod_read_unaligned(self.input(
            space,
            param,
            size_of::<T>(),
        )?))
    }

    /// Writes a result through a pointer that follows the pointer mode.
    pub fn write_result<T: bytemuck::Pod>(&mut self, param: Param, value: T) -> CallResult {
        let space = self.scalar_space()?;
        self.output(space, param, size_of::<T>())?
            .copy_from_slice(bytemuck::bytes_of(&value));
        Ok(())
    }

    /// Copies an array from the device.
    pub fn load<T: Element>(&mut self, param: Param, len: usize) -> Result<Vec<T>, Status> {
        self.device.memory.load_as(self.address(param), T::TYPE, len)
    }

    /// Copies an array to the device.
    pub fn store<T: Element>(&mut self, param: Param, values: &[T]) -> CallResult {
        self.device.memory.store_as(self.address(param), T::TYPE, values)
    }

    /// Copies an array of `int` from the device, and subtracts `base` from each element.
    pub fn load_indices(&mut self, param: Param, len: usize, base: usize) -> Result<Vec<usize>, Status> {
        self.device
            .memory
            .load_indices(self.address(param), DataType::I32, len, base)
    }

    /// Adds `base` to each index, and copies them to the device as `int`.
    pub fn store_indices(&mut self, param: Param, indices: &[usize], base: usize) -> CallResult {
        self.device
            .memory
            .store_indices(self.address(param), DataType::I32, indices, base)
    }
}

/// Returns host memory as a slice, or an error status for a null address.
///
/// # Safety
/// The range must be readable, and must not be written, for as long as the result is used.
pub unsafe fn host_slice<'a>(address: u64, len: usize) -> Result<&'a [u8], Status> {
    if address == 0 {
        return Err(Status::InvalidPointer);
    }
    // SAFETY: the address is not null, and the caller guarantees the rest.
    Ok(unsafe { std::slice::from_raw_parts(std::ptr::with_exposed_provenance(address as usize), len) })
}

/// Returns host memory as a mutable slice, or an error status for a null address.
///
/// # Safety
/// The range must be writable, and must not be accessed in any other way, for as long as the result is used.
pub unsafe fn host_slice_mut<'a>(address: u64, len: usize) -> Result<&'a mut [u8], Status> {
    if address == 0 {
        return Err(Status::InvalidPointer);
    }
    // SAFETY: the address is not null, and the caller guarantees the rest.
    Ok(unsafe { std::slice::from_raw_parts_mut(std::ptr::with_exposed_provenance_mut(address as usize), len) })
}

/// Creates a handle for either library.
pub fn create_handle(context: &mut Context) -> CallResult {
    context.create(Handle {
        mode: PointerMode::Host,
        stream: 0,
        atomics_mode: 1,
        workspace: None,
        alpha_stride: 0,
        beta_stride: 0,
        emulation_strategy: EmulationStrategy::Default,
    })
}

/// Sets the pointer mode of either library's handle.
pub fn set_pointer_mode(context: &mut Context) -> CallResult {
    context.handle()?.mode = context.choice(context.call.function.params[1])?;
    Ok(())
}

/// Sets the stream of either library's handle.
pub fn set_stream(context: &mut Context) -> CallResult {
    context.handle()?.stream = context.address(context.call.function.params[1]);
    Ok(())
}
