//! One allocation that small buffers share from case to case, with a copy on the host. A tiny case then costs one
//! upload and one download, guards and all.

use std::ops::Range;

use super::Change;
use super::allocations::Allocations;
use super::checksum::Checksummer;
use super::separate::{Frame, Separate};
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
            return Ok(Self {
                address: runtime.allocate(CAPACITY)?,
                host: vec![0; 2 * CAPACITY].leak(),
                len: 0,
                uploaded: 0,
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
        Ok(Self { len: 0, uploaded: 0, is_current: false, uses: pool.uses + 1, ..pool })
    }

    /// Where no spare has this `frame`, they all make room.
    pub(super) fn take_spare(&mut self, runtime: &mut Runtime, frame: &Frame) -> Result<Option<Separate>, DeviceError> {
        match self.spares.iter().position(|spare| spare.frame == *frame) {
            Some(place) => Ok(Some(self.spares.swap_remove(place))),
            None => self.free_spares(runtime).map(|()| None),
        }
    }

    pub(super) fn free_spares(&mut self, runtime: &mut Runtime) -> Result<(), DeviceError> {
        self.spares.drain(..).try_for_each(|spare| self.allocations.give(runtime, spare.allocation))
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
        if self.uploaded < self.len {
            runtime.upload(self.address + self.uploaded as u64, &self.host[self.uploaded..self.len])?;
        }
        (self.uploaded, self.is_current) = (self.len, false);
        // An input's first checksum must be made before even a library that ignores its stream can write to it.
        if std::mem::take(&mut self.is_moving) { runtime.synchronize() } else { Ok(()) }
    }

    /// What the pool holds once the library has finished.
    pub(super) fn current(&mut self, runtime: &mut Runtime) -> Result<&[u8], DeviceError> {
        if !self.is_current {
            self.hand_over(runtime)?;
            if self.len == 0 {
                runtime.synchronize()
            } else {
                runtime.download(self.address, &mut self.host[CAPACITY..][..self.len])
            }?;
            self.is_current = true;
        }
        Ok(&self.host[CAPACITY..][..self.len])
    }

    pub(super) fn change(&mut self, runtime: &mut Runtime, bytes: Range<usize>) -> Result<Option<Change>, DeviceError> {
        self.current(runtime)?;
        Ok(Change::between(&self.host[bytes.clone()], &self.host[CAPACITY..][bytes.clone()], bytes.start))
    }
}
