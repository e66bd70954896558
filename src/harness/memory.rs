//! Keeps the cases in flight within the worker's memory.
//!
//! An eighth of the memory is set aside for small cases, which take no lock. A larger case may use one thread's share
//! of the rest while it holds a read lock. A case that needs more takes the write lock, and so runs beside small cases
//! only.
//!
//! Far below those limits, large cases would still pile up in front of the device, and fault in and pin memory that
//! gains nothing. So a large case also waits until the arrays of those before it have shrunk to a *backlog*.
//!
//! The holes of a far operand take no memory on the host, so they count only against the device.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use super::case_error::{CaseError, CaseResult};
use super::execution::Execution;
use super::progress::{Progress, Stage};
use super::settings::Settings;
use crate::data::scalar::DataType;
use crate::data::spread::WRAP_BYTES;
use crate::device::buffers::far_capacity;
use crate::device::gpu::Device;
use crate::device::runtime::DeviceError;

/// The arena may keep the worker's memory divided by this.
const ARENA_MEMORY_DIVISOR: u64 = 16;
/// The number of copies of an array that the host may hold. Besides the original there are the outputs of two pointer
/// modes and the reference, and the `host` backend has one for the device and one for its kernel.
const HOST_COPIES: u64 = 6;
/// The bytes for one decoded value, with its reference, magnitude and bound.
const BYTES_PER_DECODED_ELEMENT: u64 = 64;

/// The size of a case's arrays from which they count towards the backlog.
const MIN_BACKLOG_CASE_BYTES: u64 = 4 << 20;
/// The size of the arrays in flight from which a large case waits. It keeps the device busy for tens of milliseconds.
const MAX_BACKLOG_BYTES: u64 = 256 << 20;

/// The total size of the arrays of the large cases in flight.
#[derive(Default)]
struct Backlog {
    bytes: Mutex<u64>,
    has_shrunk: Condvar,
}

impl Backlog {
    fn lock(&self) -> MutexGuard<'_, u64> {
        self.bytes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits until there is room for another case, and adds `bytes` for it.
    fn join(&self, bytes: u64) {
        let waited = self
            .has_shrunk
            .wait_while(self.lock(), |total| *total >= MAX_BACKLOG_BYTES);
        *waited.unwrap_or_else(PoisonError::into_inner) += bytes;
    }

    fn leave(&self, bytes: u64) {
        *self.lock() -= bytes;
        self.has_shrunk.notify_all();
    }
}

/// The bytes of host and device memory that a worker's cases may use.
pub(super) struct MemoryBudget {
    host: u64,
    device: u64,
    /// The bytes that a case's arrays may span on the device, with their holes.
    device_with_holes: u64,
    threads: u64,
    /// The lock that cases within their thread's share hold together, and that a larger case holds alone.
    lock: RwLock<()>,
    backlog: Backlog,
}

impl MemoryBudget {
    pub fn new(settings: &Settings, device: &Device) -> Self {
        crate::data::arena::set_limit((settings.memory / ARENA_MEMORY_DIVISOR) as usize);
        Self {
            host: settings.memory,
            device: device.info.free_memory,
            device_with_holes: far_capacity(&device.runtime, &device.info),
            threads: settings.threads.max(1) as u64,
            lock: RwLock::default(),
            backlog: Backlog::default(),
        }
    }

    /// Starts an empty claim for a case. Each of its sessions has its own copy of every array.
    pub fn claim(&self, execution: &Execution) -> MemoryClaim<'_> {
        MemoryClaim {
            budget: self,
            sessions_per_device: execution.concurrent as u64,
            sessions_kept: execution.sessions_kept() as u64,
            on_host: 0,
            on_device: 0,
            in_holes: 0,
            in_backlog: 0,
            allowance: Allowance::Small,
        }
    }
}

/// The part of the worker's memory that a case may use.
enum Allowance<'a> {
    Small,
    Share { _guard: RwLockReadGuard<'a, ()> },
    All { _guard: RwLockWriteGuard<'a, ()> },
}

/// The memory that one case has reserved. It is released when this is dropped.
pub(super) struct MemoryClaim<'a> {
    budget: &'a MemoryBudget,
    sessions_per_device: u64,
    sessions_kept: u64,
    on_host: u64,
    on_device: u64,
    /// The bytes on the device, besides `on_device`, that lie in the holes of far operands.
    in_holes: u64,
    /// The bytes that the case has added to the backlog.
    in_backlog: u64,
    allowance: Allowance<'a>,
}

impl Drop for MemoryClaim<'_> {
    fn drop(&mut self) {
        if self.in_backlog > 0 {
            self.budget.backlog.leave(self.in_backlog);
        }
    }
}

impl MemoryClaim<'_> {
    /// Adds the holes of a far array of `stored` elements that spans `span`. Call `grow` for that array next.
    pub fn add_holes(&mut self, ty: DataType, stored: usize, span: usize) -> CaseResult {
        let [stored, span] = [stored, span].map(|elements| (elements * ty.size()) as u64);
        let in_holes = (span - stored).saturating_mul(self.sessions_per_device);
        self.in_holes = self.in_holes.saturating_add(in_holes);
        if self.in_holes > self.budget.device_with_holes {
            return Err(DeviceError::TooLarge.into());
        }
        // The traps are downloaded, and the `host` backend holds them too.
        let in_traps = stored.saturating_mul(span.div_ceil(WRAP_BYTES as u64)).min(span);
        self.on_host = self.on_host.saturating_add(2 * in_traps);
        Ok(())
    }

    /// Adds an array to the claim, and waits until the memory is free. The arguments are those of `Inputs::reserve`.
    pub fn grow(&mut self, ty: DataType, stored: usize, decoded: usize, progress: &Progress) -> CaseResult {
        let bytes = (stored as u64).saturating_mul(ty.size() as u64);
        let on_host = bytes
            .saturating_mul(self.sessions_kept)
            .saturating_mul(HOST_COPIES)
            .saturating_add((decoded as u64).saturating_mul(BYTES_PER_DECODED_ELEMENT));
        self.on_host = self.on_host.saturating_add(on_host);
        self.on_device = self
            .on_device
            .saturating_add(bytes.saturating_mul(self.sessions_per_device));
        let with_holes = self.on_device.saturating_add(self.in_holes);
        progress.device_bytes.set(with_holes);

        let MemoryBudget {
            host,
            device,
            device_with_holes,
            threads,
            lock,
            backlog,
        } = self.budget;
        let for_small_cases = host / 8;
        if self.on_host > host - for_small_cases {
            return Err(CaseError::unrunnable("the host's memory cannot hold this case"));
        }
        if self.on_device > *device || with_holes > *device_with_holes {
            return Err(DeviceError::TooLarge.into());
        }
        if self.in_backlog > 0 {
            *backlog.lock() += self.on_device - self.in_backlog;
            self.in_backlog = self.on_device;
        } else if self.on_device >= MIN_BACKLOG_CASE_BYTES {
            // A case in the backlog may be waiting for the lock, so this one must not hold it meanwhile.
            self.allowance = Allowance::Small;
            progress.during(Stage::Waiting, || backlog.join(self.on_device));
            self.in_backlog = self.on_device;
        }
        let fits_share = self.on_host <= (host - for_small_cases) / threads;
        let is_covered = match self.allowance {
            Allowance::Small => self.on_host <= for_small_cases / threads,
            Allowance::Share { .. } => fits_share,
            Allowance::All { .. } => true,
        };
        if !is_covered {
            // The read lock must be released before the write lock is taken.
            self.allowance = Allowance::Small;
            self.allowance = progress.during(Stage::Waiting, || {
                if fits_share {
                    let guard = lock.read().unwrap_or_else(PoisonError::into_inner);
                    Allowance::Share { _guard: guard }
                } else {
                    let guard = lock.write().unwrap_or_else(PoisonError::into_inner);
                    Allowance::All { _guard: guard }
                }
            });
        }
        Ok(())
    }
}
