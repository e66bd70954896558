//! The lock that gives a worker's device to one case at a time.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use super::device_set::DeviceSet;
use crate::device::buffers::LateWrite;
use crate::device::gpu::Device;

/// A case whose setup is shorter than this polls for the device before it blocks.
const TINY_SETUP_MICROS: u64 = 100;
/// Polling stops if the last case held the device for longer than this.
const TINY_TURN_MICROS: u64 = 200;
const MAX_POLLS: usize = 10;

type DeviceGuard<'a> = MutexGuard<'a, DeviceSet>;

/// A worker's device. The time for which one case holds it is that case's *turn*.
pub(super) struct DeviceLock {
    devices: Mutex<DeviceSet>,
    pub architecture: String,
    threads: usize,
    /// The time for which the last case held the device.
    last_turn_micros: AtomicU64,
}

impl DeviceLock {
    pub fn new(device: Device, threads: usize) -> Self {
        Self {
            architecture: device.info.architecture.clone(),
            devices: Mutex::new(DeviceSet::new(device)),
            threads: threads.max(1),
            last_turn_micros: AtomicU64::new(0),
        }
    }

    /// Waits for the device. `setup_micros` is how long the case took to generate its inputs.
    ///
    /// Returns `None` if a case panicked while it held the device.
    pub fn acquire(&self, setup_micros: u64) -> Option<DeviceGuard<'_>> {
        if setup_micros < TINY_SETUP_MICROS
            && let Some(guard) = self.poll()
        {
            return Some(guard);
        }
        self.devices.lock().ok()
    }

    /// Looks for a stray store that no session has found yet. Returns `None` if the device is held or dead.
    pub fn find_late_write(&self) -> Option<LateWrite> {
        let mut devices = self.devices.try_lock().ok()?;
        devices.own().find_late_write().ok()?
    }

    pub fn record_turn(&self, held: Duration) {
        self.last_turn_micros.store(held.as_micros() as u64, Relaxed);
    }

    /// Tries to take the lock a few times, with sleeps between.
    ///
    /// Handing the device to another core costs more than a tiny case does. So tiny cases do not queue for the lock,
    /// and one thread runs case after case while the others sleep.
    fn poll(&self) -> Option<DeviceGuard<'_>> {
        for _ in 0..MAX_POLLS {
            if let Ok(guard) = self.devices.try_lock() {
                return Some(guard);
            }
            // A longer turn is followed by a longer check, during which the device would stand idle.
            if self.last_turn_micros.load(Relaxed) > TINY_TURN_MICROS {
                break;
            }
            std::thread::sleep(Duration::from_micros(500 * self.threads.min(32) as u64));
        }
        None
    }
}
