//! Finds stores into the part of the pool that no buffer uses, beyond the reach of any guard.
//!
//! Every unused byte holds `FILL`. Reading all of them back costs more than a tiny case does, so they are checked in
//! two parts:
//!
//! - The *window* is the start of the pool, up to a little past the last buffer. It comes back with each session's
//!   own download, so a change there was made by that session.
//! - The rest is read in a *sweep*: after each of the first sessions, then at intervals, and when the worker ends. A
//!   part of it is also read just before the window grows over it, so no upload can erase a stray store.
//!
//! If several sessions ran since the last sweep, any of them may have made the store. That is a `LateWrite`.
//!
//! A large buffer lies at the end of its allocation, after some unused *slack*. A session that is due for a sweep
//! fills and checks that too. Other sessions do not, since the slack is often larger than the buffer.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::Change;
use crate::device::runtime::{DeviceError, Runtime};

/// The value of every unused byte. Libraries often store 0x00 and 0xff, so it is neither.
pub(super) const FILL: u8 = 0xa5;
/// The minimum size of the window. Transferring this many bytes takes far less time than starting a transfer.
const MIN_WINDOW: usize = 8 << 10;
/// The number of sessions in a row that are swept at the start, and again after a stray store.
const SWEPT_SESSIONS: usize = 32;
const SWEEP_INTERVAL: Duration = Duration::from_millis(100);

/// Says whether a session ends with a sweep.
#[derive(Clone, Copy, PartialEq)]
pub enum Sweep {
    IfDue,
    Always,
}

/// A store into the unused part of the pool that was found too late to tell which session made it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LateWrite {
    pub description: String,
    /// The number of most recent sessions on the device and its siblings, one of which made the store.
    pub sessions: usize,
}

/// The result of checking the memory that no buffer uses.
pub enum UnusedMemory {
    Intact,
    /// The session that just ended wrote to it, as described.
    Written(String),
    WrittenEarlier(LateWrite),
}

/// Tracks which unused bytes of one pool have been checked. Ranges are offsets from the start of the pool.
pub(super) struct Watch {
    address: u64,
    /// The offset at which the window ends.
    window: usize,
    /// The number of sessions that have ended in this pool since the last sweep.
    unswept_sessions: usize,
    /// The number of sessions that have ended on the device and its siblings.
    session_count: Arc<AtomicUsize>,
    session_count_at_sweep: usize,
    /// The number of coming sessions that are swept whatever the time.
    sweeps_owed: usize,
    last_sweep: Instant,
    /// The first change that was found beyond the window, and is yet to be reported.
    far_change: Option<Change>,
    /// The slack that this session has filled, by its buffer's name and its device addresses.
    slack: Vec<(&'static str, Range<u64>)>,
}

impl Watch {
    /// Fills a new pool of `capacity` bytes, and starts to watch it.
    pub fn new(
        runtime: &mut Runtime,
        address: u64,
        capacity: usize,
        session_count: Arc<AtomicUsize>,
    ) -> Result<Self, DeviceError> {
        let watch = Self {
            address,
            window: MIN_WINDOW,
            unswept_sessions: 0,
            session_count_at_sweep: session_count.load(Relaxed),
            session_count,
            sweeps_owed: SWEPT_SESSIONS,
            last_sweep: Instant::now(),
            far_change: None,
            slack: Vec::new(),
        };
        watch.refill(runtime, 0..capacity)?;
        Ok(watch)
    }

    /// Returns the number of bytes that each download of the pool must cover.
    pub fn window(&self) -> usize {
        self.window
    }

    /// Starts a session, with a window that fits the `used` bytes of the last one.
    pub fn begin_session(&mut self, used: usize) {
        self.window = window_for(used);
        self.slack.clear();
    }

    /// Starts to fill the `slack` before the large buffer `name`, and has it checked when the session ends.
    pub fn add_slack(
        &mut self,
        runtime: &mut Runtime,
        name: &'static str,
        slack: Range<u64>,
    ) -> Result<(), DeviceError> {
        if !slack.is_empty() {
            runtime.fill(slack.start, FILL, (slack.end - slack.start) as usize)?;
            self.slack.push((name, slack));
        }
        Ok(())
    }

    /// Widens the window before an upload that ends at `used`. `image` receives what is read of the pool.
    pub fn widen(&mut self, runtime: &mut Runtime, used: usize, image: &mut [u8]) -> Result<(), DeviceError> {
        if used > self.window {
            let wider = window_for(used);
            self.inspect(runtime, self.window..wider, image)?;
            self.window = wider;
        }
        Ok(())
    }

    /// Checks the unused bytes as a session ends. `image` holds the window as the session left it, and the session's
    /// buffers take its first `used` bytes.
    pub fn end_session(
        &mut self,
        runtime: &mut Runtime,
        used: usize,
        image: &mut [u8],
        sweep: Sweep,
    ) -> Result<UnusedMemory, DeviceError> {
        let near_change = find_change(image, used..self.window);
        let earlier_sessions = self.unswept_sessions;
        self.unswept_sessions += 1;
        self.session_count.fetch_add(1, Relaxed);
        let suspects = self.sessions_since_sweep();
        let has_change = near_change.is_some() || self.far_change.is_some();
        if has_change || self.is_sweep_due() || sweep == Sweep::Always {
            self.sweep(runtime, image)?;
        }

        let far_change = self.far_change.take();
        let found = match (near_change, far_change) {
            (None, None) => return self.check_slack(runtime),
            (Some(change), _) => UnusedMemory::Written(describe_in_session(&change, used)),
            (None, Some(change)) if earlier_sessions == 0 => UnusedMemory::Written(describe_in_session(&change, used)),
            (None, Some(change)) => UnusedMemory::WrittenEarlier(late_write(&change, suspects)),
        };
        self.refill(runtime, used..image.len())?;
        self.sweeps_owed = SWEPT_SESSIONS;
        Ok(found)
    }

    /// Sweeps for the last time, if any session has run since the sweep before.
    pub fn finish(&mut self, runtime: &mut Runtime, image: &mut [u8]) -> Result<Option<LateWrite>, DeviceError> {
        let sessions = self.sessions_since_sweep();
        if self.unswept_sessions > 0 {
            self.sweep(runtime, image)?;
        }
        Ok(self.far_change.take().map(|change| late_write(&change, sessions)))
    }

    /// Returns whether the current session will end with a sweep, whatever it finds.
    pub fn is_sweep_due(&self) -> bool {
        self.sweeps_owed > 0 || self.last_sweep.elapsed() >= SWEEP_INTERVAL
    }

    fn sessions_since_sweep(&self) -> usize {
        self.session_count.load(Relaxed) - self.session_count_at_sweep
    }

    fn check_slack(&self, runtime: &mut Runtime) -> Result<UnusedMemory, DeviceError> {
        for (name, slack) in &self.slack {
            let found = runtime.read(slack.start, (slack.end - slack.start) as usize)?;
            if let Some(change) = find_change(&found, 0..found.len()) {
                let distance = found.len() - change.first;
                let position = format!("from {distance} bytes before the first guard of `{name}`");
                return Ok(UnusedMemory::Written(format!("{}, {position}", describe(&change))));
            }
        }
        Ok(UnusedMemory::Intact)
    }

    fn sweep(&mut self, runtime: &mut Runtime, image: &mut [u8]) -> Result<(), DeviceError> {
        self.inspect(runtime, self.window..image.len(), image)?;
        self.unswept_sessions = 0;
        self.session_count_at_sweep = self.session_count.load(Relaxed);
        self.sweeps_owed = self.sweeps_owed.saturating_sub(1);
        self.last_sweep = Instant::now();
        Ok(())
    }

    /// Downloads bytes beyond the window, and records a change among them.
    fn inspect(&mut self, runtime: &mut Runtime, bytes: Range<usize>, image: &mut [u8]) -> Result<(), DeviceError> {
        if !bytes.is_empty() && self.far_change.is_none() {
            runtime.download(self.address + bytes.start as u64, &mut image[bytes.clone()])?;
            self.far_change = find_change(image, bytes);
        }
        Ok(())
    }

    /// Fills `bytes` and waits for that, since the next session may use another stream.
    fn refill(&self, runtime: &mut Runtime, bytes: Range<usize>) -> Result<(), DeviceError> {
        runtime.fill(self.address + bytes.start as u64, FILL, bytes.len())?;
        runtime.synchronize()
    }
}

/// Returns the window for `used` bytes. The pool's capacity is a power of two, so the window never exceeds it.
fn window_for(used: usize) -> usize {
    used.next_power_of_two().max(MIN_WINDOW)
}

fn find_change(image: &[u8], bytes: Range<usize>) -> Option<Change> {
    static FILLED: [u8; 4096] = [FILL; 4096];
    let found = &image[bytes.clone()];
    if found.chunks(FILLED.len()).all(|chunk| *chunk == FILLED[..chunk.len()]) {
        return None;
    }
    Change::between(&vec![FILL; found.len()], found, bytes.start)
}

fn describe(change: &Change) -> String {
    format!(
        "device memory outside every buffer was written: {} bytes changed",
        change.count
    )
}

fn describe_in_session(change: &Change, used: usize) -> String {
    match change.first.checked_sub(used) {
        Some(distance) => format!("{}, from {distance} bytes past the last guard", describe(change)),
        // The session has put a buffer there since.
        None => describe(change),
    }
}

fn late_write(change: &Change, sessions: usize) -> LateWrite {
    LateWrite {
        description: describe(change),
        sessions,
    }
}
