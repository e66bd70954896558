//! A worker's device, which one case holds at a time, and how it passes from one to the next.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use crate::device::buffers::LateWrite;
use crate::device::gpu::Device;

const TINY_SETUP_MICROS: u64 = 100;
const TINY_TURN_MICROS: u64 = 200;
const LOOKS: usize = 10;

type Turn<'a> = MutexGuard<'a, Vec<Device>>;

pub(super) struct Devices {
    /// The device, then siblings of it for cases with several threads or streams.
    all: Mutex<Vec<Device>>,
    pub architecture: String,
    threads: usize,
    /// How long the last case held the device.
    last_turn_micros: AtomicU64,
}

impl Devices {
    pub fn new(device: Device, threads: usize) -> Self {
        let (architecture, last_turn_micros) = (device.info.architecture.clone(), AtomicU64::new(0));
        Self {
            architecture,
            all: Mutex::new(vec![device]),
            threads: threads.max(1),
            last_turn_micros,
        }
    }

    /// `None` if a case panicked while it held the device.
    pub fn take(&self, setup_micros: u64) -> Option<Turn<'_>> {
        let is_tiny = setup_micros < TINY_SETUP_MICROS;
        is_tiny
            .then(|| self.take_between_turns())
            .flatten()
            .or_else(|| self.all.lock().ok())
    }

    /// Looks for a stray store that no session has found yet. A device that is held or dead shows none.
    pub fn find_late_write(&self) -> Option<LateWrite> {
        let mut devices = self.all.try_lock().ok()?;
        devices[0].find_late_write().ok()?
    }

    pub fn note_turn(&self, held: Duration) {
        self.last_turn_micros.store(held.as_micros() as u64, Relaxed);
    }

    /// Handing the device to another core costs more than a tiny case does. So such a case does not queue for it, but
    /// looks again later, and meanwhile one thread runs case after case.
    fn take_between_turns(&self) -> Option<Turn<'_>> {
        for _ in 0..LOOKS {
            if let Ok(turn) = self.all.try_lock() {
                return Some(turn);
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
