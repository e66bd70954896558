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
//! | With holes, on either side | A `far` allocation | Downloading its guards, its traps, and the pieces of an input |
//!
//! `layout` places a buffer between its guards, and `buffer` reads and checks it.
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
mod buffer;
mod checksum;
mod contents;
mod dedicated;
mod far;
mod layout;
mod pool;
mod unused;

pub use buffer::{Buffer, BufferSide, StrayWrite};
use buffer::{Change, Memory};
pub use contents::Contents;
use far::FarBuffer;
pub use far::far_capacity;
pub use layout::{BufferLayout, Placement, Role};
use pool::Pool;
pub(super) use pool::Pools;
pub use unused::{LateWrite, Sweep, UnusedMemory};

use super::info::DeviceInfo;
use super::runtime::{DeviceError, Runtime};
use crate::data::array::Array;
use crate::data::options::PointerMode;

/// The fate of a session's dedicated buffers when it ends.
#[derive(Clone, Copy)]
pub enum Retention {
    Free,
    /// Keep them, since the next session will ask for the same buffers. None of their guards or inputs may have
    /// changed.
    Keep,
    /// Keep only the memory of far buffers, since another case is waiting that will use it or free it.
    KeepFarMemory,
}

/// All buffers of one session, with the pool that they have borrowed.
pub(super) struct Buffers {
    pool: Pool,
    pub list: Vec<Buffer>,
    layout: BufferLayout,
    free_memory: u64,
    far_capacity: u64,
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
            far_capacity: far_capacity(runtime, info),
        })
    }

    /// Fails unless `bytes` more would keep the buffers within nine tenths of the device's memory.
    fn require_room(&self, bytes: usize, stored_bytes: usize) -> Result<(), DeviceError> {
        let fits = |used: usize, more: usize, capacity: u64| used.saturating_add(more) as u64 <= capacity / 10 * 9;
        let holes = |buffer: &Buffer| buffer.byte_count() - buffer.stored_byte_count();
        let used = self.dedicated_bytes();
        let stored = used - self.with_own_allocation().map(holes).sum::<usize>();
        if fits(used, bytes, self.far_capacity) && fits(stored, stored_bytes, self.free_memory) {
            Ok(())
        } else {
            Err(DeviceError::TooLarge)
        }
    }

    fn with_own_allocation(&self) -> impl Iterator<Item = &Buffer> {
        self.list.iter().filter(|buffer| buffer.has_own_allocation())
    }

    /// Returns the size of all dedicated and far buffers on the device together.
    pub fn dedicated_bytes(&self) -> usize {
        self.with_own_allocation().map(|buffer| buffer.extent.len()).sum()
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
        let spec = self.layout.spec_for(self.list.len(), contents, role, location);
        let write_image = |image: &mut [u8]| contents.write_guarded(spec.data.start, spec.guard_mark, image);
        // The buffer, with its guards, starts `offset` bytes into the memory at address `base`.
        let (memory, base, offset) = if let Contents::Far(array, spread) = contents {
            let mut far = if location == PointerMode::Host {
                FarBuffer::on_host(spec.clone(), array, spread)?
            } else {
                self.require_room(spec.total, array.bytes.len())?;
                self.pool.needs_wait = true;
                let allocation = self.pool.dedicated.take_far(runtime, spec.total)?;
                FarBuffer::on_device(allocation, spec.clone(), array, spread)
            };
            far.start_filling(runtime)?;
            let base = far.address;
            (Memory::Far(Box::new(far)), base, 0)
        } else if location == PointerMode::Host {
            let mut words = vec![0u128; spec.total / size_of::<u128>()];
            write_image(bytemuck::cast_slice_mut(&mut words));
            let original = bytemuck::cast_slice(&words).to_vec();
            let base = words.as_mut_ptr().expose_provenance() as u64;
            (Memory::Host { words, original }, base, 0)
        } else if self.pool.can_hold(spec.data.len(), spec.total) {
            let offset = self.pool.push(spec.total, write_image);
            (Memory::Pooled, self.pool.address, offset)
        } else {
            self.require_room(spec.total, spec.total)?;
            let (dedicated, is_uploading) = self.pool.dedicated.create(runtime, spec.clone(), contents)?;
            self.pool.needs_wait |= is_uploading;
            self.pool.watch_slack(runtime, name, &dedicated)?;
            let base = dedicated.address;
            (Memory::Dedicated(Box::new(dedicated)), base, 0)
        };
        let data = offset + spec.data.start..offset + spec.data.end;
        let scalar = match contents {
            Contents::Given(array) if role == Role::Input && array.len() == 1 => Some(array.get(0)),
            Contents::Given(_) | Contents::Far(..) | Contents::Poison(..) => None,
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
        self.list[index].download(runtime, &mut self.pool)
    }

    /// Starts to overwrite the device buffer `index` with `contents`, which are laid out as a download is.
    pub fn start_overwriting(
        &mut self,
        runtime: &mut Runtime,
        index: usize,
        contents: &Array,
    ) -> Result<(), DeviceError> {
        let buffer = &mut self.list[index];
        assert!(buffer.location == PointerMode::Device && buffer.stored_byte_count() == contents.bytes.len());
        runtime.order_copies_after_library()?;
        buffer.start_overwriting(runtime, &contents.bytes)
    }

    /// Returns the number of bytes that a download of the pooled buffers moves.
    pub fn pool_download_len(&self) -> usize {
        self.pool.download_len()
    }

    /// Returns whether any buffer has a device allocation to itself.
    pub fn has_dedicated(&self) -> bool {
        self.with_own_allocation().next().is_some()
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
        for buffer in self.list {
            match buffer.memory {
                Memory::Dedicated(buffer) => dedicated.retain(*buffer),
                Memory::Far(far) => dedicated.retain_far(far.into_allocation()),
                Memory::Pooled | Memory::Host { .. } => {}
            }
        }
        match retention {
            Retention::Free => dedicated.free_retained(runtime),
            Retention::Keep => Ok(()),
            Retention::KeepFarMemory => dedicated.free_retained_except_far(runtime),
        }
    }
}
