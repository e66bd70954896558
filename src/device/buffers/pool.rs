//! The device allocation that small buffers share, with its copy on the host.
//!
//! A tiny case then needs only one upload and one download, including all of its guards.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use strum::EnumCount;

use super::Change;
use super::checksum::KernelCode;
use super::dedicated::{DedicatedBuffer, DedicatedMemory};
use super::unused::{FILL, LateWrite, Sweep, UnusedMemory, Watch};
use crate::data::bytes;
use crate::device::info::DeviceInfo;
use crate::device::runtime::{DeviceError, MemoryKind, Runtime};

const CAPACITY: usize = 4 << 20;
/// The maximum size of a pooled buffer with its guards.
const MAX_BUFFER_BYTES: usize = 1 << 20;
/// The number of sessions after which the host's copy is pinned. Pinning takes milliseconds, which a run of a few cases
/// would not win back.
const USES_BEFORE_PINNING: usize = 16;

/// A device's pool for each kind of memory, and what they share with the pools of its siblings.
#[derive(Default)]
pub struct Pools {
    /// A pool is `None` before its first session, and while a session has it.
    by_memory: [Option<Pool>; MemoryKind::COUNT],
    /// The number of sessions that have ended on the device and its siblings.
    session_count: Arc<AtomicUsize>,
    checksum_code: Arc<KernelCode>,
}

impl Pools {
    /// Returns the pools for a sibling of this device. None is allocated yet.
    pub(in crate::device) fn sibling(&self) -> Self {
        Self {
            by_memory: Default::default(),
            session_count: self.session_count.clone(),
            checksum_code: self.checksum_code.clone(),
        }
    }

    /// Lends an empty pool to a session, and allocates it if this is the first.
    pub(super) fn take(
        &mut self,
        runtime: &mut Runtime,
        memory: MemoryKind,
        info: &DeviceInfo,
    ) -> Result<Pool, DeviceError> {
        if let Some(mut pool) = self.by_memory[memory as usize].take() {
            pool.reset(runtime);
            return Ok(pool);
        }
        let dedicated = DedicatedMemory::new(info, memory, self.checksum_code.clone());
        Pool::new(runtime, memory, dedicated, self.session_count.clone())
    }

    pub(super) fn give_back(&mut self, pool: Pool, memory: MemoryKind) -> &mut Pool {
        self.by_memory[memory as usize].insert(pool)
    }

    /// Checks the bytes that no buffer uses, after the last session.
    pub(in crate::device) fn find_late_write(
        &mut self,
        runtime: &mut Runtime,
    ) -> Result<Option<LateWrite>, DeviceError> {
        // Only an ordinary pool is left unswept from one session to the next.
        match &mut self.by_memory[MemoryKind::Device as usize] {
            Some(pool) => pool.watch.finish(runtime, &mut pool.host[CAPACITY..]),
            None => Ok(None),
        }
    }
}

/// The memory that a device's sessions reuse: the shared allocation, and the state of the dedicated buffers.
pub(super) struct Pool {
    pub(super) address: u64,
    /// Two images of the pool, of `CAPACITY` bytes each: what was uploaded, and then what was downloaded. This memory
    /// is never freed, since it may be pinned.
    host: &'static mut [u8],
    /// The number of bytes that this session's buffers use.
    len: usize,
    /// The number of those bytes that have been uploaded.
    uploaded: usize,
    /// The number of bytes that still hold an earlier session's buffers. The next upload overwrites them all.
    stale: usize,
    watch: Watch,
    /// True if nothing has run since the last download.
    is_download_current: bool,
    uses: usize,
    /// True if work on a dedicated buffer has been started, and must finish before the library runs.
    pub(super) needs_wait: bool,
    pub(super) dedicated: DedicatedMemory,
}

impl Pool {
    /// Allocates a pool that is ready for its first session.
    fn new(
        runtime: &mut Runtime,
        memory: MemoryKind,
        dedicated: DedicatedMemory,
        session_count: Arc<AtomicUsize>,
    ) -> Result<Self, DeviceError> {
        let address = runtime.allocate(CAPACITY, memory)?;
        let watch = match Watch::new(runtime, address, CAPACITY, session_count) {
            Ok(watch) => watch,
            Err(error) => {
                let _ = runtime.free(address);
                return Err(error);
            }
        };
        Ok(Self {
            address,
            host: vec![0; 2 * CAPACITY].leak(),
            len: 0,
            uploaded: 0,
            stale: 0,
            watch,
            is_download_current: false,
            uses: 0,
            needs_wait: false,
            dedicated,
        })
    }

    /// Empties the pool for another session.
    fn reset(&mut self, runtime: &mut Runtime) {
        self.uses += 1;
        if self.uses == USES_BEFORE_PINNING {
            // SAFETY: `host` is never freed.
            unsafe { runtime.pin(self.host.as_mut_ptr(), self.host.len()) };
        }
        self.dedicated.begin_session();
        self.stale = self.stale.max(self.uploaded);
        self.watch.begin_session(self.stale);
        self.len = 0;
        self.uploaded = 0;
        self.is_download_current = false;
    }

    /// Returns whether the pool accepts a buffer of `len` bytes, which takes `total` bytes with its guards.
    pub(super) fn can_hold(&self, len: usize, total: usize) -> bool {
        len < bytes::LARGE && total <= MAX_BUFFER_BYTES && self.len + total <= CAPACITY
    }

    /// Reserves `total` bytes, has `write` fill them, and returns their offset.
    pub(super) fn push(&mut self, total: usize, write: impl FnOnce(&mut [u8])) -> usize {
        let offset = self.len;
        write(&mut self.host[offset..][..total]);
        self.len += total;
        self.is_download_current = false;
        offset
    }

    /// Returns whether any buffer has not been uploaded yet.
    pub(super) fn has_pending(&self) -> bool {
        self.uploaded < self.len
    }

    /// Returns whether `flush_uploads` would wait for the device.
    pub(super) fn would_flush_wait(&self) -> bool {
        self.needs_wait || self.len > self.watch.window()
    }

    /// Uploads the new buffers, overwrites any stale bytes, and discards the last download.
    pub(super) fn flush_uploads(&mut self, runtime: &mut Runtime) -> Result<(), DeviceError> {
        let end = self.len.max(self.stale);
        if self.uploaded < end {
            self.watch.widen(runtime, end, &mut self.host[CAPACITY..])?;
            self.host[self.len..end].fill(FILL);
            let address = self.address + self.uploaded as u64;
            // SAFETY: `host` is never freed. Only bytes past `len` can change before the next wait, when `push` adds a
            // buffer, and a later upload then overwrites them on the device.
            unsafe { runtime.start_upload_in_order(address, &self.host[self.uploaded..end]) }?;
            self.stale = 0;
        }
        self.uploaded = self.len;
        self.is_download_current = false;
        // The copies may be on another stream. And an input's first checksum must finish now, or a library that ignores
        // its stream could write to it first.
        if std::mem::take(&mut self.needs_wait) {
            runtime.wait_for_copies()?;
        }
        Ok(())
    }

    /// Returns the number of bytes that `download` moves.
    pub(super) fn download_len(&self) -> usize {
        self.watch.window()
    }

    /// Returns the part of the pool that is in use, after waiting for the library and downloading it if necessary.
    pub(super) fn download(&mut self, runtime: &mut Runtime) -> Result<&[u8], DeviceError> {
        if !self.is_download_current {
            self.flush_uploads(runtime)?;
            runtime.download(self.address, &mut self.host[CAPACITY..][..self.watch.window()])?;
            self.is_download_current = true;
        }
        Ok(&self.host[CAPACITY..][..self.len])
    }

    /// Arranges for the unused start of a dedicated buffer's allocation to be checked, if a sweep is due.
    pub(super) fn watch_slack(
        &mut self,
        runtime: &mut Runtime,
        name: &'static str,
        buffer: &DedicatedBuffer,
    ) -> Result<(), DeviceError> {
        if self.watch.is_sweep_due() {
            self.watch.add_slack(runtime, name, buffer.slack())?;
            self.needs_wait = true;
        }
        Ok(())
    }

    /// Checks the bytes that no buffer uses, as a session ends.
    pub(super) fn check_unused(&mut self, runtime: &mut Runtime, sweep: Sweep) -> Result<UnusedMemory, DeviceError> {
        self.download(runtime)?;
        self.watch
            .end_session(runtime, self.len, &mut self.host[CAPACITY..], sweep)
    }

    /// Returns how `range` of the pool differs from what was uploaded.
    pub(super) fn find_change(
        &mut self,
        runtime: &mut Runtime,
        range: Range<usize>,
    ) -> Result<Option<Change>, DeviceError> {
        self.download(runtime)?;
        Ok(Change::between(
            &self.host[range.clone()],
            &self.host[CAPACITY..][range.clone()],
            range.start,
        ))
    }
}
