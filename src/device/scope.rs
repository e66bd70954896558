//! The buffers and objects of one run of a case's calls. Only here does a `Call` become addresses.

use super::backend::{Symbol, Unavailable};
use super::buffers::{Buffer, BufferLayout, Buffers, Contents, Large, Role, StrayWrite, Sweep, UnusedMemory};
use super::gpu::Device;
use super::kernels;
use super::objects::Objects;
use super::raw::{RawArg, RawCall};
use super::runtime::{DeviceError, Runtime, StreamKind};
use crate::api::call::{Arg, BufferId, Call, Object, Pointer, Target};
use crate::api::function::{Api, Variant};
use crate::api::param::{Choices, Element, Kind, Param};
use crate::api::status::{Reply, Status};
use crate::data::array::Array;
use crate::data::options::PointerMode;
use crate::data::scalar::DataType;
use crate::suite::library::Library;

/// As wide as any element, since cuSPARSE checks the alignment even of a pointer that it will not follow.
static PLACEHOLDER: u128 = 0;

/// The number of an enum's member, where the version under test has another than the table.
pub type Renumbering<'a> = &'a dyn Fn(&Choices, i64) -> Option<i64>;

pub struct Returned {
    pub reply: Reply,
    /// Null, unless the call made an object.
    pub created: Object,
    /// Describes the first `Reports` argument that received something else.
    pub misreport: Option<String>,
}

/// A `Reports` argument's place on the host.
struct Report {
    name: &'static str,
    buffer: BufferId,
    expected: i64,
}

pub struct Scope<'a> {
    device: &'a mut Device,
    buffers: Buffers,
    objects: Objects,
    /// The handle that cases share, once it has been asked for.
    shared_handle: Object,
}

impl<'a> Scope<'a> {
    pub fn open(device: &'a mut Device, stream: StreamKind, layout: BufferLayout) -> Result<Self, DeviceError> {
        device.runtime.attach_thread()?;
        device.handles.destroy_invalid_streams(&mut device.runtime);
        device.runtime.use_stream(stream)?;
        let buffers = Buffers::new(&mut device.runtime, device.pool.take(), layout, &device.info)?;
        Ok(Self {
            device,
            buffers,
            objects: Objects::default(),
            shared_handle: Object::NULL,
        })
    }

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

    pub fn buffer(&self, BufferId(index): BufferId) -> &Buffer {
        &self.buffers.list[index]
    }

    pub fn buffers(&self) -> impl DoubleEndedIterator<Item = (BufferId, &Buffer)> {
        self.buffers
            .list
            .iter()
            .enumerate()
            .map(|(index, buffer)| (BufferId(index), buffer))
    }

    /// Whether the device could hold `bytes` more.
    pub fn has_room_for(&self, bytes: usize) -> bool {
        self.buffers.has_room_for(bytes)
    }

    pub fn has_large_buffers(&self) -> bool {
        self.buffers.has_large()
    }

    /// A guarded copy of `contents`. An empty workspace still has an address.
    pub fn add(
        &mut self,
        name: &'static str,
        contents: Contents,
        role: Role,
        place: PointerMode,
    ) -> Result<Pointer, DeviceError> {
        let id = BufferId(self.buffers.list.len());
        self.buffers
            .add(&mut self.device.runtime, name, contents, role, place)?;
        let is_null = contents.byte_count() == 0 && role != Role::Workspace;
        Ok(Pointer(if is_null {
            Target::Empty(id)
        } else {
            Target::Buffer { id, offset: 0 }
        }))
    }

    /// A workspace of no bytes, which is passed as null.
    pub fn add_null(&mut self, name: &'static str) -> Result<Pointer, DeviceError> {
        self.add(name, Contents::Poison(DataType::I8, 0), Role::Input, PointerMode::Host)
    }

    /// An input that holds the addresses of `targets`.
    pub fn add_pointers(&mut self, targets: &[Pointer], place: PointerMode) -> Result<Pointer, DeviceError> {
        let addresses = Vec::from_iter(targets.iter().map(|&target| self.address(target)));
        let bytes = bytemuck::cast_slice::<_, u8>(&addresses).into();
        self.add(
            "array of pointers",
            Contents::Given(&Array {
                ty: DataType::I64,
                bytes,
            }),
            Role::Input,
            place,
        )
    }

    /// Members that start at `first` and lie `step` bytes apart, passed by way of `pointers` if there are any.
    pub fn batch(&self, first: Pointer, step: i64, pointers: Option<Pointer>) -> Pointer {
        match (first.0, pointers.map(|pointers| pointers.0)) {
            (Target::Buffer { id, offset }, None) => Pointer(Target::Batch {
                id,
                first: offset,
                step,
                pointers: None,
            }),
            (Target::Buffer { id, offset }, Some(Target::Buffer { id: pointers, .. })) => Pointer(Target::Batch {
                id,
                first: offset,
                step,
                pointers: Some(pointers),
            }),
            // Members with no elements are null, but the array of their pointers is not.
            (Target::Empty(id), Some(Target::Buffer { id: pointers, .. })) => Pointer(Target::Batch {
                id,
                first: 0,
                step: 0,
                pointers: Some(pointers),
            }),
            _ => first,
        }
    }

    /// Uploads what was added since the last call, and forgets what was seen: the library runs next.
    pub fn hand_over(&mut self) -> Result<(), DeviceError> {
        self.buffers.hand_over(&mut self.device.runtime)
    }

    /// What a buffer holds now.
    pub fn current(&mut self, BufferId(index): BufferId) -> Result<Array, DeviceError> {
        let buffer = &self.buffers.list[index];
        if buffer.place == PointerMode::Host && buffer.role == Role::Output {
            self.device.runtime.synchronize()?;
        }
        self.buffers.current(&mut self.device.runtime, index)
    }

    /// Puts back into a device buffer what `current` gave. `contents` must last until the stream is next waited for.
    pub fn restore(&mut self, BufferId(index): BufferId, contents: &Array) -> Result<(), DeviceError> {
        let buffer = &self.buffers.list[index];
        assert!(buffer.place == PointerMode::Device && buffer.byte_count() == contents.bytes.len());
        self.device.runtime.start_upload(buffer.address, &contents.bytes)
    }

    /// Writes one element past the end of a device buffer.
    pub fn overrun(&mut self, BufferId(index): BufferId) -> Result<(), DeviceError> {
        let buffer = &self.buffers.list[index];
        assert_eq!(buffer.place, PointerMode::Device);
        self.device
            .runtime
            .fill(buffer.address + buffer.byte_count() as u64, 0, buffer.ty.size())
    }

    /// Changes one byte of a device buffer that is not empty. `choice` picks it.
    pub fn spoil(&mut self, id: BufferId, choice: u64) -> Result<(), DeviceError> {
        let contents = self.current(id)?.bytes;
        let place = choice as usize % contents.len();
        self.hand_over()?;
        let address = self.buffer(id).address + place as u64;
        self.device.runtime.fill(address, contents[place] ^ 1, 1)
    }

    pub fn store_out_of_bounds(&mut self) -> Result<(), DeviceError> {
        kernels::store_out_of_bounds(self.device)
    }

    /// Describes the first guard or input that changed. A dead device is an error, never a finding.
    pub fn find_stray_writes(&mut self) -> Result<Vec<(StrayWrite, String)>, DeviceError> {
        self.buffers.hand_over_if_pending(&mut self.device.runtime)?;
        self.buffers.find_stray_writes(&mut self.device.runtime)
    }

    /// Checks the device memory around the buffers, beyond their guards. Call it once, after `find_stray_writes`.
    pub fn check_unused_memory(&mut self, sweep: Sweep) -> Result<UnusedMemory, DeviceError> {
        self.buffers.check_unused(&mut self.device.runtime, sweep)
    }

    pub fn symbol(&mut self, call: &Call, variant: Variant) -> Result<Symbol, Unavailable> {
        self.device
            .runtime
            .symbol(call.function(), call.function().variant(variant))
    }

    /// # Panics
    /// If an argument is no live buffer or object of this scope, which is a bug in the routine.
    pub fn invoke(&mut self, call: &Call, variant: Variant, renumbering: Renumbering) -> Result<Returned, DeviceError> {
        let (function, symbol) = (call.function(), self.symbol(call, variant)?);
        assert!(
            matches!(function.api, Api::Sparse | Api::Blas),
            "{} is the runtime's",
            function.name
        );
        let (mut created, mut reports) = (0u64, Vec::new());
        let mut args = Vec::with_capacity(function.params.len());
        for ((&arg, param), &name) in call.args().iter().zip(function.params).zip(function.header_names) {
            args.push(match (arg, param.kind) {
                (Arg::Int(key), Kind::Choice(choices)) => {
                    renumbering(choices, key).map_or(RawArg::Int(key), RawArg::Renumbered)
                }
                (Arg::Int(_), Kind::Handle | Kind::Object(_) | Kind::Pointer(_) | Kind::Operand(_)) => {
                    panic!("`{name}` of {} is given a number for an address", function.name)
                }
                (Arg::Int(number), _) => RawArg::Int(number),
                (Arg::Number(number), _) => RawArg::Number(number),
                (Arg::Pointer(pointer), _) => self.raw_pointer(pointer),
                (Arg::Object(object), kind) => {
                    let is_shared = [Object::NULL, self.shared_handle, self.stream()].contains(&object);
                    assert!(
                        is_shared || self.objects.is_alive_as(object, kind),
                        "`{name}` of {} is no such object",
                        function.name
                    );
                    RawArg::Address(object.0)
                }
                (Arg::Created, _) => RawArg::Address((&raw mut created).expose_provenance() as u64),
                (Arg::ReportsInt(_) | Arg::ReportsPointer(_), _) => {
                    let report = reports.push_mut(self.report(name, param, arg, symbol, renumbering)?);
                    RawArg::Address(self.buffer(report.buffer).address)
                }
            });
        }
        let raw = RawCall {
            function,
            variant: function.variant(variant),
            args: &args,
        };
        // SAFETY: the symbol is this function's. Each address is null, within a buffer that lives as long as this scope,
        // a live object of the right type, or a local. Staying within the buffers is the promise that is under test.
        let reply = unsafe { self.device.runtime.backend().invoke(symbol, &raw) }?;

        let has_succeeded = reply.is(Status::Success);
        self.objects.record(call, has_succeeded);
        if has_succeeded && created != 0 {
            self.objects.add(Object(created), call.clone());
        }
        let misreport = if has_succeeded {
            self.find_misreport(&reports)?
        } else {
            None
        };
        Ok(Returned {
            reply,
            created: Object(created),
            misreport,
        })
    }

    /// As `invoke` with this `reply`, but the library is not called. An object that comes of it has no use but here.
    pub fn pretend(&mut self, call: &Call, reply: Reply) -> Returned {
        let has_succeeded = reply.is(Status::Success);
        self.objects.record(call, has_succeeded);
        let mut created = Object::NULL;
        if has_succeeded && call.args().contains(&Arg::Created) {
            created = Object(Object::STAND_IN.0 - self.objects.next_number() as u64);
            self.objects.add(created, call.clone());
        }
        Returned {
            reply,
            created,
            misreport: None,
        }
    }

    fn report(
        &mut self,
        name: &'static str,
        param: &Param,
        arg: Arg,
        symbol: Symbol,
        renumbering: Renumbering,
    ) -> Result<Report, DeviceError> {
        let (ty, expected) = match (arg, param.kind) {
            (Arg::ReportsPointer(pointer), _) => (DataType::I64, self.address(pointer) as i64),
            (Arg::ReportsInt(key), Kind::Pointer(Element::Choice(choices))) => {
                let number = choices.member(key).and_then(|member| member.of(symbol.vendor));
                (
                    DataType::I32,
                    renumbering(choices, key)
                        .or(number.map(|(_, number)| number.into()))
                        .unwrap_or(key),
                )
            }
            (Arg::ReportsInt(number), Kind::Pointer(Element::Int)) => (DataType::I32, number),
            (Arg::ReportsInt(number), _) => (DataType::I64, number),
            _ => unreachable!("`{name}` reports nothing"),
        };
        let buffer = BufferId(self.buffers.list.len());
        self.add(name, Contents::Poison(ty, 1), Role::Output, PointerMode::Host)?;
        Ok(Report { name, buffer, expected })
    }

    fn find_misreport(&mut self, reports: &[Report]) -> Result<Option<String>, DeviceError> {
        for &Report { name, buffer, expected } in reports {
            // An address has more bits than a decoded value keeps.
            let array = self.current(buffer)?;
            let found = array.bytes[..]
                .try_into()
                .map_or(array.get(0).re as i64, i64::from_ne_bytes);
            if found != expected {
                return Ok(Some(format!("`{name}` is {found}, expected {expected}")));
            }
        }
        Ok(None)
    }

    fn address(&self, pointer: Pointer) -> u64 {
        self.raw_pointer(pointer).word()
    }

    fn raw_pointer(&self, Pointer(target): Pointer) -> RawArg {
        let within = |id: BufferId, offset: usize| {
            let buffer = self.buffer(id);
            assert!(
                offset <= buffer.byte_count(),
                "a pointer is past the end of `{}`",
                buffer.name
            );
            buffer.address + offset as u64
        };
        match target {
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

    /// The device must have finished with every buffer.
    pub fn close(self, large: Large) -> Result<(), DeviceError> {
        self.buffers
            .release(&mut self.device.runtime, &mut self.device.pool, large)
    }
}
