//! Owns the buffers and objects of one session, and turns its calls into addresses.
//!
//! # Memory safety
//!
//! `Scope::invoke` checks that each pointer starts inside a live buffer, and that each object is alive and of the right
//! type. It cannot check that a buffer is as long as the call's sizes require, or that the library stays inside it. So
//! although it is a safe function, a faulty library, or a routine that makes a host buffer too small, can overrun this
//! process's heap. That is accepted: finding such writes is the purpose of the program, the guards catch the short
//! ones, and cases normally run in a worker process that the supervisor replaces if it dies.

use super::backend::{Symbol, Unavailable};
use super::buffers::{Buffer, BufferLayout, Buffers, Contents, Retention, Role, StrayWrite, Sweep, UnusedMemory};
use super::gpu::Device;
use super::kernels;
use super::objects::Objects;
use super::raw::{RawArg, RawCall};
use super::runtime::{DeviceError, Runtime, StreamKind};
use crate::api::call::{Arg, BufferId, Call, Object, Pointer, Target};
use crate::api::function::Variant;
use crate::api::param::{Choices, Element, Kind, Param};
use crate::api::status::{Status, StatusCode};
use crate::data::array::Array;
use crate::data::options::PointerMode;
use crate::data::scalar::DataType;
use crate::suite::library::Library;

/// The target of `Pointer::PLACEHOLDER`. It is as wide as any element, since cuSPARSE checks the alignment even of a
/// pointer that it does not dereference.
static PLACEHOLDER: u128 = 0;

/// A bound on the device memory that a library takes for a handle, its workspace and its kernels.
const HANDLE_BYTES: u64 = 256 << 20;

/// A function that maps an enum's key to its number in the library under test, if that differs from the table's.
pub type Renumbering<'a> = &'a dyn Fn(&Choices, i64) -> Option<i64>;

/// The results of a library call.
pub struct Returned {
    pub status_code: StatusCode,
    /// The object that the call created, or null.
    pub created: Object,
    /// A description of the first `Reports` argument that received the wrong value.
    pub misreport: Option<String>,
}

/// The host buffer behind a `Reports` argument, and the value that it must receive.
struct OutParam {
    name: &'static str,
    buffer: BufferId,
    expected: i64,
}

/// The buffers and objects of one session on a device. It must be closed, or the device loses its pool.
pub struct Scope<'a> {
    device: &'a mut Device,
    buffers: Buffers,
    objects: Objects,
    /// The handle that cases share. It is null until `shared_handle` is called.
    shared_handle: Object,
}

impl<'a> Scope<'a> {
    /// Prepares the device for a session on this thread.
    pub fn open(device: &'a mut Device, stream: StreamKind, layout: BufferLayout) -> Result<Self, DeviceError> {
        device.runtime.attach_thread()?;
        device.handles.destroy_invalid_streams(&mut device.runtime);
        device.runtime.use_stream(stream)?;
        let buffers = Buffers::new(&mut device.runtime, &mut device.pools, layout, &device.info)?;
        Ok(Self {
            device,
            buffers,
            objects: Objects::default(),
            shared_handle: Object::NULL,
        })
    }

    /// Returns the library's shared handle, set to `mode` and to this scope's stream.
    pub fn shared_handle(&mut self, library: Library, mode: PointerMode) -> Result<Object, DeviceError> {
        self.shared_handle = self.device.handles.get(&mut self.device.runtime, library, mode)?;
        Ok(self.shared_handle)
    }

    pub fn runtime(&mut self) -> &mut Runtime {
        &mut self.device.runtime
    }

    pub fn stream(&self) -> Object {
        self.device.runtime.stream()
    }

    pub fn objects(&self) -> &Objects {
        &self.objects
    }

    pub fn buffer(&self, id: BufferId) -> &Buffer {
        &self.buffers.list[id.number()]
    }

    pub fn buffers(&self) -> impl DoubleEndedIterator<Item = (BufferId, &Buffer)> {
        self.buffers
            .list
            .iter()
            .enumerate()
            .map(|(index, buffer)| (BufferId::new(index), buffer))
    }

    /// Returns the total size of the inputs and outputs, without workspaces and guards.
    pub fn operand_bytes(&self) -> u64 {
        let operands = self.buffers.list.iter().filter(|buffer| buffer.role != Role::Workspace);
        operands.map(|buffer| buffer.stored_byte_count() as u64).sum()
    }

    /// Returns the device's total memory in bytes.
    pub fn device_memory(&self) -> u64 {
        self.device.info.memory
    }

    /// Returns whether the device has so little memory left that a library may rightly fail to allocate.
    ///
    /// The size that the library wanted is not known. It is taken to be at most that of the session's large buffers, or
    /// of a handle with its kernels.
    pub fn is_short_of_memory(&mut self) -> bool {
        let operand_bytes = self.buffers.dedicated_bytes() as u64;
        self.device
            .runtime
            .memory_info()
            .is_ok_and(|memory| memory.free < operand_bytes.max(HANDLE_BYTES))
    }

    /// Returns whether any buffer has a dedicated allocation.
    pub fn has_dedicated_buffers(&self) -> bool {
        self.buffers.has_dedicated()
    }

    /// Adds a guarded buffer that holds `contents`. An empty one is passed as null, unless it is a workspace.
    pub fn add(
        &mut self,
        name: &'static str,
        contents: Contents,
        role: Role,
        location: PointerMode,
    ) -> Result<Pointer, DeviceError> {
        let id = BufferId::new(self.buffers.list.len());
        self.buffers
            .add(&mut self.device.runtime, name, contents, role, location)?;
        let is_null = contents.byte_count() == 0 && role != Role::Workspace;
        Ok(if is_null {
            Pointer::to_empty(id)
        } else {
            Pointer::to_buffer(id)
        })
    }

    /// Adds an empty workspace that is passed as null.
    pub fn add_null(&mut self, name: &'static str) -> Result<Pointer, DeviceError> {
        self.add(name, Contents::Poison(DataType::I8, 0), Role::Input, PointerMode::Host)
    }

    /// Adds an input that holds the addresses of `targets`.
    pub fn add_pointers(&mut self, targets: &[Pointer], location: PointerMode) -> Result<Pointer, DeviceError> {
        let addresses: Vec<u64> = targets.iter().map(|&target| self.address(target)).collect();
        let array = Array {
            ty: DataType::I64,
            bytes: bytemuck::cast_slice::<_, u8>(&addresses).into(),
        };
        self.add("array of pointers", Contents::Given(&array), Role::Input, location)
    }

    /// Returns a pointer to a batch whose matrices start at `first` and lie `step` bytes apart. If `pointers` is given,
    /// the library receives that array of their addresses.
    pub fn batch(&self, first: Pointer, step: i64, pointers: Option<Pointer>) -> Pointer {
        first.to_batch(step, pointers)
    }

    /// Uploads the new buffers, and discards the last download. Call it before the library runs.
    pub fn flush_uploads(&mut self) -> Result<(), DeviceError> {
        self.buffers.flush_uploads(&mut self.device.runtime)
    }

    /// Returns whether `flush_uploads` would wait for the device.
    pub fn would_flush_wait(&self) -> bool {
        self.buffers.would_flush_wait()
    }

    /// Marks the end of the library's work so far, if a download on the copy stream will have to wait for it.
    pub fn mark_library_work(&mut self) -> Result<(), DeviceError> {
        let runtime = &mut self.device.runtime;
        if self.buffers.has_dedicated() || !runtime.downloads_in_order(self.buffers.pool_download_len()) {
            runtime.mark_library_work()?;
        }
        Ok(())
    }

    /// Returns whether `download` may wait for the device. The library writes a host workspace before it returns.
    pub fn may_download_wait(&self, id: BufferId) -> bool {
        let buffer = self.buffer(id);
        buffer.location == PointerMode::Device || buffer.role == Role::Output
    }

    /// Waits for the library if necessary, and returns the contents of a buffer.
    pub fn download(&mut self, id: BufferId) -> Result<Array, DeviceError> {
        let buffer = &self.buffers.list[id.number()];
        if buffer.location == PointerMode::Host && buffer.role == Role::Output {
            self.device.runtime.synchronize()?;
        }
        self.buffers.download(&mut self.device.runtime, id.number())
    }

    /// Starts to overwrite a device buffer with `contents`, which came from an earlier `download`.
    pub fn restore(&mut self, id: BufferId, contents: &Array) -> Result<(), DeviceError> {
        self.buffers
            .start_overwriting(&mut self.device.runtime, id.number(), contents)
    }

    /// Injects a fault by writing one element past the end of a device buffer.
    pub fn overrun(&mut self, id: BufferId) -> Result<(), DeviceError> {
        let buffer = &self.buffers.list[id.number()];
        assert_eq!(buffer.location, PointerMode::Device);
        self.device
            .runtime
            .fill(buffer.address + buffer.byte_count() as u64, 0, buffer.ty.size())
    }

    /// Injects a fault by changing one byte of a non-empty device buffer. `choice` selects the byte.
    pub fn corrupt_byte(&mut self, id: BufferId, choice: u64) -> Result<(), DeviceError> {
        let contents = self.download(id)?.bytes;
        let offset = choice as usize % contents.len();
        self.flush_uploads()?;
        let address = self.buffer(id).address_of(offset);
        self.device.runtime.fill(address, contents[offset] ^ 1, 1)
    }

    /// Injects a fault by storing to unmapped device memory.
    pub fn store_out_of_bounds(&mut self) -> Result<(), DeviceError> {
        kernels::store_out_of_bounds(self.device)
    }

    /// Returns each guard or input that changed, with a message. A dead device is an error, and not a stray write.
    pub fn find_stray_writes(&mut self) -> Result<Vec<(StrayWrite, String)>, DeviceError> {
        self.buffers.flush_pending_uploads(&mut self.device.runtime)?;
        self.buffers.find_stray_writes(&mut self.device.runtime)
    }

    /// Checks the device memory around the buffers, beyond their guards. Call it once, after `find_stray_writes`.
    pub fn check_unused_memory(&mut self, sweep: Sweep) -> Result<UnusedMemory, DeviceError> {
        self.buffers.check_unused(&mut self.device.runtime, sweep)
    }

    /// Resolves the symbol that `invoke` would call.
    pub fn symbol(&mut self, call: &Call, variant: Variant) -> Result<Symbol, Unavailable> {
        self.device
            .runtime
            .symbol(call.function(), call.function().variant(variant))
    }

    /// Calls the library, and records the objects that the call creates, changes or destroys.
    ///
    /// # Panics
    /// Panics if an argument is not a live buffer or object of this scope, which is a bug in the routine.
    pub fn invoke(&mut self, call: &Call, variant: Variant, renumbering: Renumbering) -> Result<Returned, DeviceError> {
        let function = call.function();
        let symbol = self.symbol(call, variant)?;
        assert!(
            function.api.family().is_some(),
            "{} belongs to the runtime",
            function.name
        );

        let mut created = 0u64;
        let mut out_params = Vec::new();
        let mut args = Vec::with_capacity(function.params.len());
        for ((&arg, param), &name) in call.args().iter().zip(function.params).zip(function.header_names) {
            assert!(
                self.can_pass(arg, param.kind),
                "`{name}` of {} cannot be {arg:?}",
                function.name
            );
            args.push(match (arg, param.kind) {
                (Arg::Int(key), Kind::Choice(choices)) => {
                    renumbering(choices, key).map_or(RawArg::Int(key), RawArg::Renumbered)
                }
                (Arg::Int(number), _) => RawArg::Int(number),
                (Arg::Number(number), _) => RawArg::Number(number),
                (Arg::Pointer(pointer), _) => self.raw_pointer(pointer),
                (Arg::Object(object), _) => RawArg::Address(object.raw()),
                (Arg::Created, _) => RawArg::Address((&raw mut created).expose_provenance() as u64),
                (Arg::ReportsInt(_) | Arg::ReportsPointer(_), _) => {
                    let out_param = out_params.push_mut(self.add_out_param(name, param, arg, symbol, renumbering)?);
                    RawArg::Address(self.buffer(out_param.buffer).address)
                }
            });
        }
        let raw = RawCall {
            function,
            variant: function.variant(variant),
            args: &args,
        };
        self.device.runtime.note_library_work();
        // SAFETY: the symbol is this function's. Each address is null, within a buffer that lives as long as this
        // scope, a live object of the right type, or a local. Nothing proves that the library stays within the
        // buffers; see the top of this file.
        let status_code = unsafe { self.device.runtime.backend().invoke(symbol, &raw) }?;
        // SAFETY: `created` is still 0, or holds what the library returned.
        let created = unsafe { Object::from_raw(created) };

        let has_succeeded = status_code.is(Status::Success);
        self.objects.record(call, has_succeeded);
        let mut misreport = None;
        if has_succeeded {
            if created != Object::NULL {
                self.objects.add(created, call.clone());
            }
            misreport = self.check_out_params(&out_params)?;
        }
        Ok(Returned {
            status_code,
            created,
            misreport,
        })
    }

    /// Returns false for a number in place of an address, and for an object that is dead or of the wrong type.
    fn can_pass(&self, arg: Arg, kind: Kind) -> bool {
        match arg {
            Arg::Int(_) | Arg::Number(_) => !kind.is_address(),
            Arg::Object(object) => {
                [Object::NULL, self.shared_handle, self.stream()].contains(&object)
                    || self.objects.is_alive_as(object, kind)
            }
            Arg::Pointer(_) | Arg::Created | Arg::ReportsInt(_) | Arg::ReportsPointer(_) => true,
        }
    }

    /// Records a call as if the library had returned this status code, without making it. An object that it creates
    /// must not be passed to `invoke`.
    pub fn pretend(&mut self, call: &Call, status_code: StatusCode) -> Returned {
        let has_succeeded = status_code.is(Status::Success);
        self.objects.record(call, has_succeeded);
        let mut created = Object::NULL;
        if has_succeeded && call.args().contains(&Arg::Created) {
            created = Object::stand_in(self.objects.next_number());
            self.objects.add(created, call.clone());
        }
        Returned {
            status_code,
            created,
            misreport: None,
        }
    }

    /// Adds the host buffer for a `Reports` argument, and works out the value that it must receive.
    fn add_out_param(
        &mut self,
        name: &'static str,
        param: &Param,
        arg: Arg,
        symbol: Symbol,
        renumbering: Renumbering,
    ) -> Result<OutParam, DeviceError> {
        let (ty, expected) = match (arg, param.kind) {
            (Arg::ReportsPointer(pointer), _) => (DataType::I64, self.address(pointer) as i64),
            (Arg::ReportsInt(key), Kind::Pointer(Element::Choice(choices))) => {
                let in_table = choices.member(key).and_then(|member| member.of(symbol.vendor));
                let in_table = in_table.map_or(key, |(_, number)| number.into());
                (DataType::I32, renumbering(choices, key).unwrap_or(in_table))
            }
            (Arg::ReportsInt(number), Kind::Pointer(Element::Int)) => (DataType::I32, number),
            (Arg::ReportsInt(number), _) => (DataType::I64, number),
            _ => unreachable!("`{name}` reports nothing"),
        };
        let buffer = BufferId::new(self.buffers.list.len());
        self.add(name, Contents::Poison(ty, 1), Role::Output, PointerMode::Host)?;
        Ok(OutParam { name, buffer, expected })
    }

    /// Describes the first out-parameter that did not receive its expected value.
    fn check_out_params(&mut self, out_params: &[OutParam]) -> Result<Option<String>, DeviceError> {
        for &OutParam { name, buffer, expected } in out_params {
            let array = self.download(buffer)?;
            // An address has more bits than a decoded value keeps, so eight bytes are read directly.
            let found = match array.bytes[..].try_into() {
                Ok(bytes) => i64::from_ne_bytes(bytes),
                Err(_) => array.get(0).re as i64,
            };
            if found != expected {
                return Ok(Some(format!("`{name}` is {found}, expected {expected}")));
            }
        }
        Ok(None)
    }

    pub fn address(&self, pointer: Pointer) -> u64 {
        self.raw_pointer(pointer).word()
    }

    fn raw_pointer(&self, pointer: Pointer) -> RawArg {
        let within = |id: BufferId, offset: usize| {
            let buffer = self.buffer(id);
            assert!(
                offset <= buffer.byte_count(),
                "a pointer is past the end of `{}`",
                buffer.name
            );
            buffer.address + offset as u64
        };
        match pointer.target() {
            Target::Null | Target::Empty(_) => RawArg::Address(0),
            Target::Placeholder => RawArg::Address((&raw const PLACEHOLDER).expose_provenance() as u64),
            Target::Buffer { id, offset } => RawArg::Address(within(id, offset)),
            Target::Batch {
                id,
                first,
                step,
                pointers,
            } => {
                let first = if self.buffer(id).byte_count() == 0 {
                    0
                } else {
                    within(id, first)
                };
                RawArg::Batch {
                    address: pointers.map_or(first, |pointers| within(pointers, 0)),
                    first,
                    step,
                }
            }
            Target::Address(_) => unreachable!("only the runtime's own calls take a bare address"),
        }
    }

    /// Ends the session, and gives the pool back to the device. The device must have finished with every buffer.
    pub fn close(self, retention: Retention) -> Result<(), DeviceError> {
        self.buffers
            .release(&mut self.device.runtime, &mut self.device.pools, retention)
    }
}
