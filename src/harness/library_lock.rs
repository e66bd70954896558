//! The lock that lets one of the cases in a device's slots call the library at a time.

use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};
use std::time::{Duration, Instant};

/// The time for which a case spins before it blocks. Most calls are shorter than this, and than waking a thread.
const MAX_SPIN: Duration = Duration::from_micros(100);

/// The right to make library calls that may start work on the device, and to take what they print.
#[derive(Default)]
pub(super) struct LibraryLock(Mutex<()>);

pub(super) type LibraryGuard<'a> = MutexGuard<'a, ()>;

impl LibraryLock {
    /// Waits for the lock. It guards no data, so a panic of an earlier holder does not matter.
    pub fn acquire(&self) -> LibraryGuard<'_> {
        let start = Instant::now();
        while start.elapsed() < MAX_SPIN {
            match self.0.try_lock() {
                Ok(guard) => return guard,
                Err(TryLockError::WouldBlock) => std::hint::spin_loop(),
                Err(TryLockError::Poisoned(_)) => break,
            }
        }
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
