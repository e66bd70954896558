//! Repeats a case's calls until it is clear whether they lose memory.
//!
//! A repeat is a whole session, which destroys every object that it creates. So once the caches are full, memory use
//! must stand still. `device` and `host` each judge one memory from its samples. The supervisor then confirms a leak in
//! a fresh worker.

mod device;
mod host;

use std::thread;
use std::time::Instant;

use device::DeviceGrowth;
use host::HostGrowth;

use super::case_error::CaseResult;
use crate::device::gpu::Device;
use crate::os;
use crate::verdict::{Cause, Failure, Leak, Phase};

/// The number of repeats without growth that shows a memory to be steady.
const STEADY_REPEATS: u64 = 16;
/// The number of repeats over which growth must last to be a leak, and not a cache that is filling.
const LEAK_REPEATS: u64 = 2048;
/// The loss at which growth is a leak after fewer repeats, so that the check does not exhaust the memory.
const LEAK_BYTES: u64 = 256 << 20;

/// The conclusion about one memory.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Growth {
    Steady,
    /// Each repeat loses this many bytes.
    Leaks(u64),
    /// The memory changes while the library is idle too.
    Disturbed,
}

/// The conclusion about a case's calls.
pub(super) enum Measurement {
    Steady,
    Leaks(Leak),
    /// Another process changes the device's free memory, and the host shows no leak.
    Disturbed,
}

/// Runs `repeat` on `device` as often as it takes to judge both memories.
pub(super) fn measure(
    device: &mut Device,
    mut repeat: impl FnMut(&mut Device) -> CaseResult,
) -> CaseResult<Measurement> {
    let mut on_device = DeviceGrowth::default();
    let mut on_host = HostGrowth::default();
    let mut free = free_bytes(device)?;
    loop {
        let start = Instant::now();
        repeat(device)?;
        let free_before = std::mem::replace(&mut free, free_bytes(device)?);
        on_device.add_repeat(free_before - free);
        on_host.add_repeat(os::heap_bytes());
        if on_device.wants_idle_sample() {
            thread::sleep(start.elapsed());
            let free_before = std::mem::replace(&mut free, free_bytes(device)?);
            on_device.add_idle(free_before - free);
        }
        if let (Some(device), Some(host)) = (on_device.conclusion, on_host.conclusion) {
            return Ok(Measurement::of(device, host));
        }
    }
}

/// Returns the device's free memory, once all work has ended and any deferred release with it.
fn free_bytes(device: &mut Device) -> CaseResult<i64> {
    device.runtime.check_alive()?;
    Ok(device.runtime.memory_info()?.free as i64)
}

impl Measurement {
    fn of(device: Growth, host: Growth) -> Self {
        let [device_bytes, host_bytes] = [device, host].map(|growth| match growth {
            Growth::Leaks(bytes) => bytes,
            Growth::Steady | Growth::Disturbed => 0,
        });
        if device_bytes + host_bytes > 0 {
            Self::Leaks(Leak {
                device_bytes,
                host_bytes,
            })
        } else if device == Growth::Disturbed {
            Self::Disturbed
        } else {
            Self::Steady
        }
    }
}

/// Returns the failure that reports `leak`.
pub(super) fn failure(leak: Leak) -> Box<Failure> {
    let losses: Vec<String> = leak
        .losses()
        .map(|(memory, bytes)| format!("{bytes} bytes of {memory} memory"))
        .collect();
    let message = format!(
        "each repeat of the calls loses {}, though it destroys every object that it creates",
        losses.join(" and ")
    );
    let mut failure = Failure::new(Cause::Leak, Phase::Library, message);
    failure.leak = Some(leak);
    failure
}
