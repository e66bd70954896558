//! The buffers of one case, each between two guards.

mod allocations;
mod checksum;
mod dedicated;
mod pool;
mod unused;

use std::ops::Range;

use dedicated::{Frame, Separate};
pub(super) use pool::Pool;
pub use unused::{LateWrite, Sweep, UnusedMemory};

use super::info::DeviceInfo;
use super::runtime::{DeviceError, Runtime};
use crate::data::array::{Array, Mark, fill_with_poison};
use crate::data::options::PointerMode;
use crate::data::scalar::{DataType, Value};

/// What `hipMalloc` gives, and so what libraries may assume.
const ALIGNMENT: usize = 256;
/// The largest page that a device maps.
const PAGE: usize = 2 << 20;
const HOST_GUARD: usize = 32;

/// Where an array lies in its allocation. The discriminants are those of a suite's `placement` field.
#[derive(Clone, Copy, Debug, PartialEq, strum::FromRepr)]
#[repr(u8)]
pub enum Placement {
    Aligned,
    /// Outputs start one element past an aligned address.
    Offset,
    /// Each array ends where its allocation does, so that even a stray read may fault.
    PageEnd,
    /// Inputs too start one element past an aligned address.
    OffsetAll,
}
crate::api::param::choices!(Placement);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// The library must not change it.
    Input,
    Output,
    Workspace,
}

/// Where a library wrote although it must not.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct StrayWrite {
    pub buffer: String,
    pub side: BufferSide,
}

/// A part of a buffer that is no output.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    serde::Serialize,
    serde::Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum BufferSide {
    /// The guard before it.
    Before,
    /// The guard after it.
    After,
    /// Its contents, where it is an input.
    Input,
    /// The elements of an output's array that are no part of the output: padding, or the other triangle.
    Gaps,
}

/// What becomes of a session's large buffers.
#[derive(Clone, Copy, PartialEq)]
pub enum Large {
    Free,
    /// The next session asks for the same. No guard or input of them may have changed.
    Keep,
}

/// What a buffer starts with.
#[derive(Clone, Copy)]
pub enum Contents<'a> {
    Given(&'a Array),
    /// This many elements of poison.
    Poison(DataType, usize),
}

impl Contents<'_> {
    fn ty(self) -> DataType {
        match self {
            Self::Given(array) => array.ty,
            Self::Poison(ty, _) => ty,
        }
    }

    pub fn byte_count(self) -> usize {
        match self {
            Self::Given(array) => array.bytes.len(),
            Self::Poison(ty, len) => len * ty.size(),
        }
    }

    pub fn to_array(self) -> Array {
        match self {
            Self::Given(array) => array.clone(),
            Self::Poison(ty, len) => Array::poisoned(ty, len),
        }
    }

    /// Fills `image`, with a guard of `before` bytes and one after that makes up the rest.
    fn write_guarded(self, before: usize, mark: Mark, image: &mut [u8]) {
        let (first_guard, rest) = image.split_at_mut(before);
        let (data, second_guard) = rest.split_at_mut(self.byte_count());
        fill_with_poison(first_guard, self.ty(), mark);
        match self {
            Self::Given(array) => data.copy_from_slice(&array.bytes),
            Self::Poison(ty, _) => fill_with_poison(data, ty, Mark::NONE),
        }
        fill_with_poison(second_guard, self.ty(), mark);
    }
}

enum Memory {
    Pooled,
    Separate(Box<Separate>),
    /// What the library is given, and what was put there.
    Host(Vec<u128>, Vec<u8>),
}

pub struct Buffer {
    pub name: &'static str,
    pub role: Role,
    pub place: PointerMode,
    pub(super) address: u64,
    pub ty: DataType,
    /// What it holds, if it is an input of one element.
    pub(super) scalar: Option<Value>,
    memory: Memory,
    /// Byte offsets in its memory of the first guard, the data, the second guard and the end.
    bounds: [usize; 4],
    initial: Option<Array>,
}

impl Buffer {
    pub fn byte_count(&self) -> usize {
        self.data().len()
    }

    fn data(&self) -> Range<usize> {
        self.bounds[1]..self.bounds[2]
    }

    /// What it was given, if its case asked for that to be kept.
    pub fn initial(&self) -> Option<&Array> {
        self.initial.as_ref()
    }

    /// Describes how `bytes`, which must not change, did.
    fn change(
        &self,
        runtime: &mut Runtime,
        pool: &mut Pool,
        bytes: Range<usize>,
    ) -> Result<Option<String>, DeviceError> {
        let element = |byte: usize| (byte as isize - self.bounds[1] as isize).div_euclid(self.ty.size() as isize);
        let change = match &self.memory {
            Memory::Pooled => pool.change(runtime, bytes)?,
            Memory::Separate(separate) => separate.change(runtime, bytes)?,
            Memory::Host(words, image) => Change::between(
                &image[bytes.clone()],
                &bytemuck::cast_slice(words)[bytes.clone()],
                bytes.start,
            ),
        };
        Ok(change.map(|Change { first, count }| format!("{count} bytes changed, from element {}", element(first))))
    }
}

/// In bytes.
struct Change {
    first: usize,
    count: usize,
}

impl Change {
    /// Both slices start at offset `start`.
    fn between(before: &[u8], after: &[u8], start: usize) -> Option<Self> {
        if before == after {
            return None;
        }
        let mut changed = (0..before.len()).filter(|&byte| before[byte] != after[byte]);
        Some(Self {
            first: start + changed.next()?,
            count: 1 + changed.count(),
        })
    }
}

/// How a case's buffers are laid out.
#[derive(Clone, Copy)]
pub struct BufferLayout {
    pub guard_elements: usize,
    pub placement: Placement,
    /// Drills need to know what an output held before the call.
    pub keeps_initial: bool,
}

impl BufferLayout {
    /// The bytes before and after a device array of `len` bytes.
    pub fn guards(&self, ty: DataType, len: usize, role: Role) -> (usize, usize) {
        let guard = (self.guard_elements * ty.size()).max(ALIGNMENT);
        match (self.placement, role) {
            (Placement::Offset, Role::Output) | (Placement::OffsetAll, Role::Input | Role::Output) => {
                (guard.next_multiple_of(ALIGNMENT) + ty.size(), guard)
            }
            (Placement::PageEnd, Role::Input | Role::Output) => {
                // Libraries may ask for 16-byte alignment, so up to 15 bytes of guard remain.
                let padded = len.next_multiple_of(16);
                ((guard + padded).next_multiple_of(PAGE) - padded, padded - len)
            }
            _ => (guard.next_multiple_of(ALIGNMENT), guard),
        }
    }
}

pub(super) struct Buffers {
    pool: Pool,
    pub list: Vec<Buffer>,
    layout: BufferLayout,
    free_memory: u64,
}

impl Buffers {
    pub fn new(
        runtime: &mut Runtime,
        pool: Option<Pool>,
        layout: BufferLayout,
        info: &DeviceInfo,
    ) -> Result<Self, DeviceError> {
        let pool = Pool::reuse(pool, runtime, &info.architecture)?;
        Ok(Self {
            pool,
            list: Vec::with_capacity(16),
            layout,
            free_memory: info.free_memory,
        })
    }

    /// Whether the device could hold `bytes` more.
    pub fn has_room_for(&self, bytes: usize) -> bool {
        let held: usize = self
            .list
            .iter()
            .filter(|buffer| matches!(buffer.memory, Memory::Separate(_)))
            .map(|buffer| buffer.bounds[3])
            .sum();
        held.saturating_add(bytes) as u64 <= self.free_memory / 10 * 9
    }

    pub fn add(
        &mut self,
        runtime: &mut Runtime,
        name: &'static str,
        contents: Contents,
        role: Role,
        place: PointerMode,
    ) -> Result<&Buffer, DeviceError> {
        let (ty, len, mark) = (contents.ty(), contents.byte_count(), Mark::of_guards(self.list.len()));
        let (before, after) = match place {
            PointerMode::Host => (HOST_GUARD, HOST_GUARD),
            PointerMode::Device => self.layout.guards(ty, len, role),
        };
        let total = (before + len + after).next_multiple_of(if place == PointerMode::Host { 16 } else { ALIGNMENT });
        let (memory, base, start) = match place {
            PointerMode::Host => {
                let mut words = vec![0u128; total / 16];
                contents.write_guarded(before, mark, bytemuck::cast_slice_mut(&mut words));
                let image = bytemuck::cast_slice(&words).to_vec();
                let base = words.as_mut_ptr().expose_provenance() as u64;
                (Memory::Host(words, image), base, 0)
            }
            PointerMode::Device if self.pool.takes(len, total) => {
                let start = self
                    .pool
                    .push(total, |image| contents.write_guarded(before, mark, image));
                (Memory::Pooled, self.pool.address, start)
            }
            PointerMode::Device if self.has_room_for(total) => {
                let frame = Frame {
                    ty,
                    role,
                    mark,
                    data: before..before + len,
                    total,
                };
                let separate = Separate::new(runtime, &mut self.pool, frame, contents)?;
                self.pool.watch_slack(runtime, name, &separate)?;
                let base = separate.address;
                (Memory::Separate(Box::new(separate)), base, 0)
            }
            PointerMode::Device => return Err(DeviceError::TooLarge),
        };
        let bounds = [start, start + before, start + before + len, start + total];
        let scalar = match contents {
            Contents::Given(array) if role == Role::Input && array.len() == 1 => Some(array.get(0)),
            Contents::Given(_) | Contents::Poison(..) => None,
        };
        let initial = self.layout.keeps_initial.then(|| contents.to_array());
        Ok(self.list.push_mut(Buffer {
            name,
            role,
            place,
            address: base + bounds[1] as u64,
            ty,
            scalar,
            memory,
            bounds,
            initial,
        }))
    }

    /// Uploads what was added since the last call, and forgets what was seen: the library runs next.
    pub fn hand_over(&mut self, runtime: &mut Runtime) -> Result<(), DeviceError> {
        self.pool.hand_over(runtime)
    }

    /// Uploads what was added since the last call, if anything was.
    pub fn hand_over_if_pending(&mut self, runtime: &mut Runtime) -> Result<(), DeviceError> {
        if self.pool.has_pending() {
            self.pool.hand_over(runtime)
        } else {
            Ok(())
        }
    }

    /// What buffer `index` holds now.
    pub fn current(&mut self, runtime: &mut Runtime, index: usize) -> Result<Array, DeviceError> {
        let buffer = &self.list[index];
        let bytes = match &buffer.memory {
            Memory::Pooled => self.pool.current(runtime)?[buffer.data()].into(),
            Memory::Host(words, _) => bytemuck::cast_slice::<_, u8>(words)[buffer.data()].into(),
            Memory::Separate(_) => runtime.copy_of(buffer.address, buffer.byte_count())?,
        };
        Ok(Array { ty: buffer.ty, bytes })
    }

    pub fn has_large(&self) -> bool {
        self.list
            .iter()
            .any(|buffer| matches!(buffer.memory, Memory::Separate(_)))
    }

    /// One wait then serves all large buffers.
    fn start_checks(&mut self, runtime: &mut Runtime) -> Result<(), DeviceError> {
        for buffer in &mut self.list {
            if let Memory::Separate(separate) = &mut buffer.memory {
                separate.start_check(runtime, &mut self.pool)?;
            }
        }
        self.pool.checksummer.start_fetching(runtime)
    }

    /// Returns each guard or input that changed, with a description. A dead device is an error, never a finding.
    pub fn find_stray_writes(&mut self, runtime: &mut Runtime) -> Result<Vec<(StrayWrite, String)>, DeviceError> {
        // This waits for the library, whose scalar results may still be on their way to the host.
        self.pool.current(runtime)?;
        if self.has_large() {
            let started = self.start_checks(runtime);
            started.and(runtime.synchronize())?;
        }
        let mut writes = Vec::new();
        for buffer in &self.list {
            if let Memory::Separate(separate) = &buffer.memory
                && separate.looks_unchanged(&self.pool)
            {
                continue;
            }
            let [start, data, end, limit] = buffer.bounds;
            let input = (buffer.role == Role::Input).then_some((BufferSide::Input, "the input", data..end));
            let guards = [
                (BufferSide::Before, "the guard before", start..data),
                (BufferSide::After, "the guard after", end..limit),
            ];
            for (side, what, bytes) in guards.into_iter().chain(input) {
                if let Some(change) = buffer.change(runtime, &mut self.pool, bytes)? {
                    let (name, len) = (buffer.name, (end - data) / buffer.ty.size());
                    let message = format!("{what} `{name}` ({len} elements) was written: {change}");
                    writes.push((
                        StrayWrite {
                            buffer: name.into(),
                            side,
                        },
                        message,
                    ));
                }
            }
        }
        Ok(writes)
    }

    /// Checks the part of the pool that no buffer uses. Call it once, as the session ends.
    pub fn check_unused(&mut self, runtime: &mut Runtime, sweep: Sweep) -> Result<UnusedMemory, DeviceError> {
        self.pool.check_unused(runtime, sweep)
    }

    /// Gives the pool back. The device must have finished with every buffer.
    pub fn release(self, runtime: &mut Runtime, pool: &mut Option<Pool>, large: Large) -> Result<(), DeviceError> {
        let pool = pool.insert(self.pool);
        pool.free_spares(runtime)?;
        let separate = |buffer: Buffer| {
            if let Memory::Separate(own) = buffer.memory {
                Some(*own)
            } else {
                None
            }
        };
        pool.spares.extend(self.list.into_iter().filter_map(separate));
        if large == Large::Free {
            pool.free_spares(runtime)
        } else {
            Ok(())
        }
    }
}
