//! Keeps the cases in flight within the worker's memory.

use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use super::case_error::{CaseError, CaseResult};
use super::progress::{Progress, Stage};
use super::settings::Settings;
use crate::data::scalar::DataType;
use crate::device::runtime::DeviceError;

/// The arena keeps at most one part in so many of the memory.
const ARENA_SHARE: u64 = 16;
/// An array is also read back in two pointer modes, has a reference, and on `host` is held by the device and its kernel.
const COPIES: u64 = 6;
/// A value, with its reference, magnitude, bound and the like.
const BYTES_DECODED: u64 = 64;

pub(super) struct MemoryBudget {
    host: u64,
    device: u64,
    threads: u64,
    /// Shared by the cases that keep to their thread's share, and held alone by one that needs more.
    lock: RwLock<()>,
}

impl MemoryBudget {
    pub fn new(settings: &Settings, device: u64) -> Self {
        crate::data::arena::set_limit((settings.memory / ARENA_SHARE) as usize);
        Self {
            host: settings.memory,
            device,
            threads: settings.threads.max(1) as u64,
            lock: RwLock::default(),
        }
    }

    /// For a case that has `sessions` under way at once, each with its own copy of every array.
    pub fn claim(&self, sessions: usize) -> MemoryClaim<'_> {
        MemoryClaim {
            budget: self,
            sessions: sessions as u64,
            on_host: 0,
            on_device: 0,
            extent: Extent::Small,
        }
    }
}

/// How much of the worker's memory a case may use.
enum Extent<'a> {
    Small,
    Share { _held: RwLockReadGuard<'a, ()> },
    All { _held: RwLockWriteGuard<'a, ()> },
}

pub(super) struct MemoryClaim<'a> {
    budget: &'a MemoryBudget,
    sessions: u64,
    on_host: u64,
    on_device: u64,
    extent: Extent<'a>,
}

impl MemoryClaim<'_> {
    pub fn grow(&mut self, ty: DataType, stored: usize, decoded: usize, progress: &Progress) -> CaseResult {
        let bytes = (stored as u64).saturating_mul(ty.size() as u64 * self.sessions);
        let on_host = bytes
            .saturating_mul(COPIES)
            .saturating_add((decoded as u64).saturating_mul(BYTES_DECODED));
        (self.on_host, self.on_device) = (
            self.on_host.saturating_add(on_host),
            self.on_device.saturating_add(bytes),
        );

        let MemoryBudget {
            host,
            device,
            threads,
            lock,
        } = self.budget;
        let for_small_cases = host / 8;
        if self.on_host > host - for_small_cases {
            return Err(CaseError::unrunnable("the host's memory cannot hold this case"));
        }
        if self.on_device > *device {
            return Err(DeviceError::TooLarge.into());
        }
        let fits_share = self.on_host <= (host - for_small_cases) / threads;
        let is_covered = match self.extent {
            Extent::Small => self.on_host <= for_small_cases / threads,
            Extent::Share { .. } => fits_share,
            Extent::All { .. } => true,
        };
        if !is_covered {
            // A share must be given up before all can be had.
            self.extent = Extent::Small;
            self.extent = progress.during(Stage::Waiting, || match fits_share {
                true => Extent::Share {
                    _held: lock.read().unwrap_or_else(PoisonError::into_inner),
                },
                false => Extent::All {
                    _held: lock.write().unwrap_or_else(PoisonError::into_inner),
                },
            });
        }
        Ok(())
    }
}
