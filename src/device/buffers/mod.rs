//! The buffers of one session, each between two guards, and the checks for writes where none are allowed.
//!
//! A *guard* is a run of poison bytes just before or after a buffer's elements. A library that changes a guard, or an
//! input, has made a [`StrayWrite`].
//!
//! # Where a buffer lives
//!
//! | Buffer | Memory | Checked by |
//! |---|---|---|
//! | On the host | A heap allocation | Comparing it with a copy |
//! | On the device, under 128 KiB | The `pool`: one allocation that is shared | One download of the part in use |
//! | Larger, or the pool is full | A `dedicated` allocation | Downloading its guards, or a `checksum` of an input |
//!
//! `allocations` caches the device memory of dedicated buffers. `unused` looks for stores that jump over a guard.
//!
//! # Life cycle
//!
//! 1. `Buffers::new` takes the device's pool, or creates it, and empties it.
//! 2. `add` lays out a buffer. A pooled one is only written to the pool's copy on the host. A dedicated one starts
//!    uploading at once.
//! 3. `flush_uploads` runs before each library call. It uploads all new pooled buffers in one copy.
//! 4. `download` waits for the library, and returns a buffer's contents. One download serves all pooled buffers until
//!    the next flush. Steps 2 to 4 may repeat.
//! 5. `find_stray_writes` checks the guards and inputs, and then `check_unused` checks the memory around them.
//! 6. `release` gives the pool back. It frees the dedicated buffers, or keeps them for the next pointer mode.
//!
//! # Invariants
//!
//! - A buffer keeps its address until `release`, and the device must have finished with it by then.
//! - Every byte of the pool that no buffer uses holds `unused::FILL` while the library runs.
//! - A dedicated buffer is kept only if its session found no stray write, so its guards need no second upload.
//! - A checksum can only clear an input. If the sums differ, or there are none, the input is downloaded and compared.
//! - A failed transfer is a `DeviceError`, and is never reported as a stray write.

mod allocations;
mod checksum;
mod dedicated;
mod pool;
mod unused;

use std::ops::Range;

use dedicated::{BufferSpec, DedicatedBuffer};
use pool::Pool;
pub(super) use pool::Pools;
pub use unused::{LateWrite, Sweep, UnusedMemory};

use super::info::DeviceInfo;
use super::runtime::{DeviceError, MemoryKind, Runtime};
use crate::data::array::{Array, PoisonMark, fill_with_poison};
use crate::data::options::PointerMode;
use crate::data::scalar::{DataType, Value};

/// The alignment that `hipMalloc` gives, and that libraries may therefore assume.
const ALIGNMENT: usize = 256;
/// The largest page that a device maps.
const PAGE: usize = 2 << 20;
/// The size in bytes of each guard of a host buffer.
const HOST_GUARD: usize = 32;

/// The position of an array in its allocation. The discriminants are the values of a suite's `placement` field.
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

/// The use that a library makes of a buffer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// The library must not change the buffer.
    Input,
    Output,
    Workspace,
}

/// A write to a part of a buffer that the library must not change.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct StrayWrite {
    pub buffer: String,
    pub side: BufferSide,
}

/// A part of a buffer that the library must not change.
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
    /// The guard before the elements.
    Before,
    /// The guard after the elements.
    After,
    /// The elements of an input.
    Input,
    /// The elements of an output's array that are not part of the output: padding, or the other triangle.
    Gaps,
}

/// The fate of a session's dedicated buffers when it ends.
#[derive(Clone, Copy, PartialEq)]
pub enum Retention {
    Free,
    /// Keep them, since the next session will ask for the same buffers. None of their guards or inputs may have
    /// changed.
    Keep,
}

/// The initial contents of a buffer.
#[derive(Clone, Copy)]
pub enum Contents<'a> {
    Given(&'a Array),
    /// The given number of poison elements.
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

    /// Fills `image` with a guard of `before` bytes, the contents, and a second guard that takes up the rest.
    fn write_guarded(self, before: usize, mark: PoisonMark, image: &mut [u8]) {
        let (first_guard, rest) = image.split_at_mut(before);
        let (data, second_guard) = rest.split_at_mut(self.byte_count());
        fill_with_poison(first_guard, self.ty(), mark);
        match self {
            Self::Given(array) => data.copy_from_slice(&array.bytes),
            Self::Poison(ty, _) => fill_with_poison(data, ty, PoisonMark::NONE),
        }
        fill_with_poison(second_guard, self.ty(), mark);
    }
}

enum Memory {
    Pooled,
    Dedicated(Box<DedicatedBuffer>),
    Host {
        /// The memory that the library is given, in words so that it is aligned for every type.
        words: Vec<u128>,
        /// A copy of what it held at first.
        original: Vec<u8>,
    },
}

/// An array that is passed to the library, with a guard on each side.
pub struct Buffer {
    pub name: &'static str,
    pub role: Role,
    /// The memory that holds the buffer: the host's or the device's.
    pub location: PointerMode,
    /// The address of the first element.
    pub(super) address: u64,
    pub ty: DataType,
    /// The value, if the buffer is an input of one element.
    pub(super) scalar: Option<Value>,
    memory: Memory,
    /// The byte range of the elements, within `memory`.
    data: Range<usize>,
    /// The byte range of the elements and both guards, within `memory`.
    extent: Range<usize>,
    initial: Option<Array>,
}

impl Buffer {
    /// Returns the size of the elements in bytes, without the guards.
    pub fn byte_count(&self) -> usize {
        self.data.len()
    }

    /// Returns the initial contents, if `BufferLayout::keeps_initial` asked for them to be kept.
    pub fn initial(&self) -> Option<&Array> {
        self.initial.as_ref()
    }

    fn dedicated(&self) -> Option<&DedicatedBuffer> {
        match &self.memory {
            Memory::Dedicated(dedicated) => Some(dedicated),
            Memory::Pooled | Memory::Host { .. } => None,
        }
    }

    fn dedicated_mut(&mut self) -> Option<&mut DedicatedBuffer> {
        match &mut self.memory {
            Memory::Dedicated(dedicated) => Some(dedicated),
            Memory::Pooled | Memory::Host { .. } => None,
        }
    }

    fn into_dedicated(self) -> Option<DedicatedBuffer> {
        match self.memory {
            Memory::Dedicated(dedicated) => Some(*dedicated),
            Memory::Pooled | Memory::Host { .. } => None,
        }
    }

    /// Appends a stray write, with its message, for each guard that has changed and for an input that has.
    fn find_stray_writes(
        &self,
        runtime: &mut Runtime,
        pool: &mut Pool,
        writes: &mut Vec<(StrayWrite, String)>,
    ) -> Result<(), DeviceError> {
        let regions = [
            (
                BufferSide::Before,
                "the guard before",
                self.extent.start..self.data.start,
            ),
            (BufferSide::After, "the guard after", self.data.end..self.extent.end),
            (BufferSide::Input, "the input", self.data.clone()),
        ];
        for (side, region, range) in regions {
            if side == BufferSide::Input && self.role != Role::Input {
                continue;
            }
            if let Some(Change { first, count }) = self.find_change(runtime, pool, range)? {
                let len = self.byte_count() / self.ty.size();
                let element = (first as isize - self.data.start as isize).div_euclid(self.ty.size() as isize);
                let message = format!(
                    "{region} `{}` ({len} elements) was written: {count} bytes changed, from element {element}",
                    self.name
                );
                writes.push((
                    StrayWrite {
                        buffer: self.name.into(),
                        side,
                    },
                    message,
                ));
            }
        }
        Ok(())
    }

    fn find_change(
        &self,
        runtime: &mut Runtime,
        pool: &mut Pool,
        range: Range<usize>,
    ) -> Result<Option<Change>, DeviceError> {
        match &self.memory {
            Memory::Pooled => pool.find_change(runtime, range),
            Memory::Dedicated(dedicated) => dedicated.find_change(runtime, range),
            Memory::Host { words, original } => {
                let found = &bytemuck::cast_slice(words)[range.clone()];
                Ok(Change::between(&original[range.clone()], found, range.start))
            }
        }
    }
}

/// The offset of the first byte that changed, and the number of bytes that did.
struct Change {
    first: usize,
    count: usize,
}

impl Change {
    /// Compares two slices that both start at offset `start`. Returns `None` if they are equal.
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

/// The settings for all buffers of a session.
#[derive(Clone, Copy)]
pub struct BufferLayout {
    pub guard_elements: usize,
    pub placement: Placement,
    pub memory: MemoryKind,
    /// True if each buffer keeps a copy of its initial contents, which fault injection and some rules need.
    pub keeps_initial: bool,
}

impl BufferLayout {
    /// Returns the sizes in bytes of the guards before and after a device array of `len` bytes.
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

/// All buffers of one session, with the pool that they have borrowed.
pub(super) struct Buffers {
    pool: Pool,
    pub list: Vec<Buffer>,
    layout: BufferLayout,
    free_memory: u64,
}

impl Buffers {
    pub fn new(
        runtime: &mut Runtime,
        pools: &mut Pools,
        layout: BufferLayout,
        info: &DeviceInfo,
    ) -> Result<Self, DeviceError> {
        let pool = pools.take(runtime, layout.memory, info)?;
        Ok(Self {
            pool,
            list: Vec::with_capacity(16),
            layout,
            free_memory: info.free_memory,
        })
    }

    /// Returns whether `bytes` more would keep the dedicated buffers within nine tenths of the free memory.
    fn has_room_for(&self, bytes: usize) -> bool {
        self.dedicated_bytes().saturating_add(bytes) as u64 <= self.free_memory / 10 * 9
    }

    /// Returns the size of all dedicated buffers together.
    pub fn dedicated_bytes(&self) -> usize {
        let dedicated = self.list.iter().filter(|buffer| buffer.dedicated().is_some());
        dedicated.map(|buffer| buffer.extent.len()).sum()
    }

    /// Appends a guarded buffer to `list`.
    pub fn add(
        &mut self,
        runtime: &mut Runtime,
        name: &'static str,
        contents: Contents,
        role: Role,
        location: PointerMode,
    ) -> Result<(), DeviceError> {
        let spec = self.spec_for(contents, role, location);
        let write_image = |image: &mut [u8]| contents.write_guarded(spec.data.start, spec.guard_mark, image);
        // The buffer, with its guards, starts `offset` bytes into the memory at address `base`.
        let (memory, base, offset) = if location == PointerMode::Host {
            let mut words = vec![0u128; spec.total / size_of::<u128>()];
            write_image(bytemuck::cast_slice_mut(&mut words));
            let original = bytemuck::cast_slice(&words).to_vec();
            let base = words.as_mut_ptr().expose_provenance() as u64;
            (Memory::Host { words, original }, base, 0)
        } else if self.pool.can_hold(spec.data.len(), spec.total) {
            let offset = self.pool.push(spec.total, write_image);
            (Memory::Pooled, self.pool.address, offset)
        } else if self.has_room_for(spec.total) {
            let (dedicated, is_uploading) = self.pool.dedicated.create(runtime, spec.clone(), contents)?;
            self.pool.needs_wait |= is_uploading;
            self.pool.watch_slack(runtime, name, &dedicated)?;
            let base = dedicated.address;
            (Memory::Dedicated(Box::new(dedicated)), base, 0)
        } else {
            return Err(DeviceError::TooLarge);
        };
        let data = offset + spec.data.start..offset + spec.data.end;
        let scalar = match contents {
            Contents::Given(array) if role == Role::Input && array.len() == 1 => Some(array.get(0)),
            Contents::Given(_) | Contents::Poison(..) => None,
        };
        self.list.push(Buffer {
            name,
            role,
            location,
            address: base + data.start as u64,
            ty: spec.ty,
            scalar,
            memory,
            data,
            extent: offset..offset + spec.total,
            initial: self.layout.keeps_initial.then(|| contents.to_array()),
        });
        Ok(())
    }

    /// Lays out the next buffer and its guards.
    fn spec_for(&self, contents: Contents, role: Role, location: PointerMode) -> BufferSpec {
        let len = contents.byte_count();
        let ((before, after), alignment) = match location {
            PointerMode::Host => ((HOST_GUARD, HOST_GUARD), size_of::<u128>()),
            PointerMode::Device => (self.layout.guards(contents.ty(), len, role), ALIGNMENT),
        };
        BufferSpec {
            ty: contents.ty(),
            role,
            guard_mark: PoisonMark::for_guards(self.list.len()),
            data: before..before + len,
            total: (before + len + after).next_multiple_of(alignment),
        }
    }

    /// Uploads the new buffers, and discards the last download. Call it before the library runs.
    pub fn flush_uploads(&mut self, runtime: &mut Runtime) -> Result<(), DeviceError> {
        self.pool.flush_uploads(runtime)
    }

    /// Returns whether `flush_uploads` would wait for the device.
    pub fn would_flush_wait(&self) -> bool {
        self.pool.would_flush_wait()
    }

    /// Uploads the new buffers if there are any, and otherwise keeps the last download.
    pub fn flush_pending_uploads(&mut self, runtime: &mut Runtime) -> Result<(), DeviceError> {
        if self.pool.has_pending() {
            self.pool.flush_uploads(runtime)?;
        }
        Ok(())
    }

    /// Returns the contents of buffer `index`.
    pub fn download(&mut self, runtime: &mut Runtime, index: usize) -> Result<Array, DeviceError> {
        let buffer = &self.list[index];
        let bytes = match &buffer.memory {
            Memory::Pooled => self.pool.download(runtime)?[buffer.data.clone()].into(),
            Memory::Host { words, .. } => bytemuck::cast_slice::<_, u8>(words)[buffer.data.clone()].into(),
            Memory::Dedicated(_) => runtime.read(buffer.address, buffer.byte_count())?,
        };
        Ok(Array { ty: buffer.ty, bytes })
    }

    /// Returns the number of bytes that a download of the pooled buffers moves.
    pub fn pool_download_len(&self) -> usize {
        self.pool.download_len()
    }

    pub fn has_dedicated(&self) -> bool {
        self.list.iter().any(|buffer| buffer.dedicated().is_some())
    }

    /// Fetches what the fast check of each dedicated buffer needs, with one wait for them all.
    fn download_checks(&mut self, runtime: &mut Runtime) -> Result<(), DeviceError> {
        for buffer in self.list.iter().filter_map(Buffer::dedicated) {
            self.pool.dedicated.start_checksum(runtime, buffer)?;
        }
        self.pool
            .dedicated
            .download_checks(runtime, self.list.iter_mut().filter_map(Buffer::dedicated_mut))
    }

    /// Returns each guard or input that changed, with a message. A dead device is an error, and not a stray write.
    pub fn find_stray_writes(&mut self, runtime: &mut Runtime) -> Result<Vec<(StrayWrite, String)>, DeviceError> {
        // This waits for the library, whose scalar results may still be on their way to the host.
        self.pool.download(runtime)?;
        if self.has_dedicated() {
            self.download_checks(runtime)?;
        }
        let mut writes = Vec::new();
        for buffer in &self.list {
            let passes_fast_check = buffer
                .dedicated()
                .is_some_and(|dedicated| self.pool.dedicated.looks_unchanged(dedicated));
            if !passes_fast_check {
                buffer.find_stray_writes(runtime, &mut self.pool, &mut writes)?;
            }
        }
        Ok(writes)
    }

    /// Checks the part of the pool that no buffer uses. Call it once, as the session ends.
    pub fn check_unused(&mut self, runtime: &mut Runtime, sweep: Sweep) -> Result<UnusedMemory, DeviceError> {
        self.pool.check_unused(runtime, sweep)
    }

    /// Gives the pool back. The device must have finished with every buffer.
    pub fn release(self, runtime: &mut Runtime, pools: &mut Pools, retention: Retention) -> Result<(), DeviceError> {
        let dedicated = &mut pools.give_back(self.pool, self.layout.memory).dedicated;
        dedicated.free_retained(runtime)?;
        dedicated.retain(self.list.into_iter().filter_map(Buffer::into_dedicated));
        if retention == Retention::Free {
            dedicated.free_retained(runtime)?;
        }
        Ok(())
    }
}
