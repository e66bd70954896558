//! Adds guarded arrays, scalars and workspaces to a session.

use super::Session;
use crate::api::call::Pointer;
use crate::data::array::Array;
use crate::data::bytes;
use crate::data::options::PointerMode;
use crate::data::scalar::{DataType, Value, ZERO};
use crate::data::spread::Spread;
use crate::device::buffers::{Contents, Role};
use crate::harness::case_error::{CaseError, CaseResult};
use crate::harness::observer::SessionEvent;
use crate::verdict::Cause;

impl Session<'_> {
    /// Adds a guarded copy of `contents` in host or device memory. An empty array is passed as null, which is what
    /// `hipMalloc(0)` returns.
    pub fn buffer(
        &mut self,
        name: &'static str,
        contents: &Array,
        role: Role,
        location: PointerMode,
    ) -> CaseResult<Pointer> {
        self.spread_buffer(name, contents, &Spread::default(), role, location)
    }

    /// Adds a copy of `contents` like `buffer`, with the holes of `spread` between its elements.
    pub fn spread_buffer(
        &mut self,
        name: &'static str,
        contents: &Array,
        spread: &Spread,
        role: Role,
        location: PointerMode,
    ) -> CaseResult<Pointer> {
        let scaled = self.plan.execution.scaling.input(contents)?;
        let contents = scaled.as_ref().unwrap_or(contents);
        if spread.is_whole() {
            self.add(name, Contents::Given(contents), role, location)
        } else {
            self.add(name, Contents::Far(contents, spread), role, location)
        }
    }

    /// Adds a device array that holds only poison.
    pub fn poisoned(&mut self, name: &'static str, ty: DataType, len: usize, role: Role) -> CaseResult<Pointer> {
        self.add(name, Contents::Poison(ty, len), role, PointerMode::Device)
    }

    fn add(
        &mut self,
        name: &'static str,
        contents: Contents,
        role: Role,
        location: PointerMode,
    ) -> CaseResult<Pointer> {
        self.notify(SessionEvent::BufferAdded {
            name,
            contents,
            role,
            location,
        });
        if contents.byte_count() >= bytes::LARGE {
            self.unlock_library()?;
        }
        Ok(self.scope.add(name, contents, role, location)?)
    }

    /// Adds a device array that the library must leave unchanged.
    pub fn input(&mut self, name: &'static str, contents: &Array) -> CaseResult<Pointer> {
        self.buffer(name, contents, Role::Input, PointerMode::Device)
    }

    /// Adds a device array that the library updates.
    pub fn in_out(&mut self, name: &'static str, contents: &Array) -> CaseResult<Pointer> {
        self.buffer(name, contents, Role::Output, PointerMode::Device)
    }

    /// Adds a poisoned device array for the library to fill.
    pub fn output(&mut self, name: &'static str, ty: DataType, len: usize) -> CaseResult<Pointer> {
        self.poisoned(name, ty, len, Role::Output)
    }

    /// Adds an input that holds the addresses of `targets`.
    pub fn pointers(&mut self, targets: &[Pointer], location: PointerMode) -> CaseResult<Pointer> {
        self.notify(SessionEvent::PointersAdded { targets, location });
        Ok(self.scope.add_pointers(targets, location)?)
    }

    /// Returns the pointer to a batch that starts at `first`, with `step` bytes from one matrix to the next. If
    /// `pointers` is given, the library receives that array instead.
    pub(in crate::harness) fn batch(&self, first: Pointer, step: i64, pointers: Option<Pointer>) -> Pointer {
        self.scope.batch(first, step, pointers)
    }

    /// Adds an array in the memory that the pointer mode selects. It holds scalars, so `data_exponent` leaves it alone.
    pub fn buffer_by_mode(&mut self, name: &'static str, contents: &Array, role: Role) -> CaseResult<Pointer> {
        self.report.uses_mode = true;
        self.add(name, Contents::Given(contents), role, self.mode)
    }

    /// Adds a scalar argument in the memory that the pointer mode selects.
    pub fn scalar(&mut self, name: &'static str, ty: DataType, value: Value) -> CaseResult<Pointer> {
        self.buffer_by_mode(name, &Array::from_values(ty, &[value]), Role::Input)
    }

    /// Adds the scalar that multiplies the old output. If it is 0, the library must not read that output.
    pub fn beta(&mut self, ty: DataType, value: Value) -> CaseResult<Pointer> {
        self.notify(SessionEvent::BetaGiven(value));
        self.scalar("beta", ty, value)
    }

    /// Adds a poisoned buffer for scalar results, in the memory that the pointer mode selects.
    pub fn result(&mut self, name: &'static str, ty: DataType, len: usize) -> CaseResult<Pointer> {
        self.buffer_by_mode(name, &Array::poisoned(ty, len), Role::Output)
    }

    /// Adds a poisoned buffer for results that are on the host in either pointer mode.
    pub fn host_result(&mut self, name: &'static str, ty: DataType, len: usize) -> CaseResult<Pointer> {
        self.buffer(name, &Array::poisoned(ty, len), Role::Output, PointerMode::Host)
    }

    /// Adds a host buffer for the library to write a size to. It is zeroed, so that it reads the same whether the
    /// library writes an `int` or a `size_t`.
    pub fn size_result(&mut self, name: &'static str) -> CaseResult<Pointer> {
        let zero = Array::from_values(DataType::I64, &[ZERO]);
        self.buffer(name, &zero, Role::Workspace, PointerMode::Host)
    }

    /// Adds a guarded workspace of a size that the library asked for. Even an empty one has an address.
    pub fn scratch(&mut self, name: &'static str, bytes: usize) -> CaseResult<Pointer> {
        if bytes as u64 > self.scope.device_memory() {
            let message =
                format!("the library asks for a workspace of {bytes} bytes, more than the device's whole memory");
            return Err(CaseError::library(Cause::OutOfMemory, message));
        }
        self.poisoned(name, DataType::I8, bytes, Role::Workspace)
    }

    /// Adds a guarded buffer on the host, whose contents the library may set as it likes.
    pub fn host_scratch(&mut self, name: &'static str, bytes: usize) -> CaseResult<Pointer> {
        self.buffer(
            name,
            &Array::poisoned(DataType::I8, bytes),
            Role::Workspace,
            PointerMode::Host,
        )
    }

    /// Adds a workspace like `scratch`, but passes an empty one as null, which is what `hipMalloc(0)` returns.
    pub fn scratch_or_null(&mut self, name: &'static str, bytes: usize) -> CaseResult<Pointer> {
        if bytes > 0 {
            return self.scratch(name, bytes);
        }
        self.notify(SessionEvent::NullWorkspaceAdded { name });
        Ok(self.scope.add_null(name)?)
    }

    /// Returns the address that the library is given for `pointer`.
    pub fn address_of(&self, pointer: Pointer) -> u64 {
        self.scope.address(pointer)
    }

    /// Waits for all uploads. Use it before a call that takes no stream, and so does not wait for the session's.
    pub fn finish_uploads(&mut self) -> CaseResult {
        self.flush_uploads()?;
        Ok(self.wait_for_device(|scope| scope.runtime().synchronize())?)
    }
}
