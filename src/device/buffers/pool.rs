//! One allocation that small buffers share from case to case, with a copy on the host. A tiny case then costs one
//! upload and one download, guards and all.

use std::ops::Range;

use super::Change;
use super::allocations::Allocations;
use super::checksum::Checksummer;
use super::dedicated::{Frame, Separate};
use super::unused::{FILL, LateWrite, Sweep, UnusedMemory, Watch};
use crate::data::bytes;
use crate::device::runtime::{DeviceError, Runtime};

const CAPACITY: usize = 4 << 20;
const LARGEST: usize = 1 << 20;
/// Pinning the host's side takes milliseconds, which a run of a few cases would not win back.
const USES_BEFORE_PINNING: usize = 16;

pub struct Pool {
    pub(super) address: u64,
    /// What was put there, then what was found there.
    /// It is never freed, since the runtime would go on copying to pinned pages.
    host: &'static mut [u8],
    len: usize,
    uploaded: usize,
    /// The device still holds an earlier session's buffers in this many bytes. The next upload overwrites them all.
    stale: usize,
    watch: Watch,
    /// Nothing has run since the last download.
    is_current: bool,
    uses: usize,
    /// A large buffer may be on its way to the device.
    pub(super) is_moving: bool,
    pub(super) allocations: Allocations,
    pub(super) checksummer: Checksummer,
    /// Large buffers that a case left sound, for its next pointer mode.
    pub(super) spares: Vec<Separate>,
}

impl Pool {
    /// The device's pool, emptied.
    pub(super) fn reuse(earlier: Option<Self>, runtime: &mut Runtime, architecture: &str) -> Result<Self, DeviceError> {
        let Some(mut pool) = earlier else {
            let address = runtime.allocate(CAPACITY)?;
            let watch = Watch::new(runtime, address, CAPACITY).inspect_err(|_| _ = runtime.free(address))?;
            return Ok(Self {
                address,
                host: vec![0; 2 * CAPACITY].leak(),
                len: 0,
                uploaded: 0,
                stale: 0,
                watch,
                is_current: false,
                uses: 0,
                is_moving: false,
                allocations: Allocations::default(),
                checksummer: Checksummer::new(architecture),
                spares: Vec::new(),
            });
        };
        if pool.uses + 1 == USES_BEFORE_PINNING {
            runtime.pin(pool.host.as_mut_ptr(), pool.host.len());
        }
        if pool.spares.is_empty() {
            pool.checksummer.forget();
        }
        pool.stale = pool.stale.max(pool.uploaded);
        pool.watch.begin_session(pool.stale);
        Ok(Self {
            len: 0,
            uploaded: 0,
            is_current: false,
            uses: pool.uses + 1,
            ..pool
        })
    }

    /// Where no spare has this `frame`, they all make room.
    pub(super) fn take_spare(&mut self, runtime: &mut Runtime, frame: &Frame) -> Result<Option<Separate>, DeviceError> {
        match self.spares.iter().position(|spare| spare.frame == *frame) {
            Some(place) => Ok(Some(self.spares.swap_remove(place))),
            None => self.free_spares(runtime).map(|()| None),
        }
    }

    pub(super) fn free_spares(&mut self, runtime: &mut Runtime) -> Result<(), DeviceError> {
        self.spares
            .drain(..)
            .try_for_each(|spare| self.allocations.give(runtime, spare.allocation))
    }

    /// Whether it has room for `len` bytes that take `total` with their guards.
    pub(super) fn takes(&self, len: usize, total: usize) -> bool {
        len < bytes::LARGE && total <= LARGEST && self.len + total <= CAPACITY
    }

    /// Has `write` fill `total` more bytes, and gives their offset.
    pub(super) fn push(&mut self, total: usize, write: impl FnOnce(&mut [u8])) -> usize {
        write(&mut self.host[self.len..][..total]);
        (self.len, self.is_current) = (self.len + total, false);
        self.len - total
    }

    pub(super) fn has_pending(&self) -> bool {
        self.uploaded < self.len
    }

    pub(super) fn hand_over(&mut self, runtime: &mut Runtime) -> Result<(), DeviceError> {
        let end = self.len.max(self.stale);
        if self.uploaded < end {
            self.watch.widen(runtime, end, &mut self.host[CAPACITY..])?;
            self.host[self.len..end].fill(FILL);
            runtime.upload(self.address + self.uploaded as u64, &self.host[self.uploaded..end])?;
            self.stale = 0;
        }
        (self.uploaded, self.is_current) = (self.len, false);
        // An input's first checksum must be made before even a library that ignores its stream can write to it.
        if std::mem::take(&mut self.is_moving) {
            runtime.synchronize()
        } else {
            Ok(())
        }
    }

    /// What the pool holds once the library has finished.
    pub(super) fn current(&mut self, runtime: &mut Runtime) -> Result<&[u8], DeviceError> {
        if !self.is_current {
            self.hand_over(runtime)?;
            runtime.download(self.address, &mut self.host[CAPACITY..][..self.watch.window()])?;
            self.is_current = true;
        }
        Ok(&self.host[CAPACITY..][..self.len])
    }

    /// Has the unused start of a large buffer's allocation checked along with the pool's, if a sweep is due.
    pub(super) fn watch_slack(
        &mut self,
        runtime: &mut Runtime,
        name: &'static str,
        buffer: &Separate,
    ) -> Result<(), DeviceError> {
        if self.watch.is_sweep_due() {
            self.watch
                .add_slack(runtime, name, buffer.allocation.start()..buffer.address)?;
            self.is_moving = true;
        }
        Ok(())
    }

    /// Checks the bytes that no buffer uses, as a session ends.
    pub(super) fn check_unused(&mut self, runtime: &mut Runtime, sweep: Sweep) -> Result<UnusedMemory, DeviceError> {
        self.current(runtime)?;
        self.watch
            .end_session(runtime, self.len, &mut self.host[CAPACITY..], sweep)
    }

    /// Checks the bytes that no buffer uses, after the last session.
    pub(in crate::device) fn finish(&mut self, runtime: &mut Runtime) -> Result<Option<LateWrite>, DeviceError> {
        self.watch.finish(runtime, &mut self.host[CAPACITY..])
    }

    pub(super) fn change(&mut self, runtime: &mut Runtime, bytes: Range<usize>) -> Result<Option<Change>, DeviceError> {
        self.current(runtime)?;
        Ok(Change::between(
            &self.host[bytes.clone()],
            &self.host[CAPACITY..][bytes.clone()],
            bytes.start,
        ))
    }
}
