//! The order in which cases used each device. It tells which earlier cases may have caused a later fault.

use super::protocol::LateWriteReport;

/// The moment at which a case held a device.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    /// The index of the worker that ran the case, among the successive workers of its device.
    pub worker: usize,
    /// The case's number among those that took the device in that worker, from 1. It is 0 if the case never did.
    pub number: u64,
}

/// The device on which a case ran, and its turn there.
#[derive(Clone, Copy)]
pub struct DeviceTurn {
    /// An index into `Options::devices`.
    pub device: usize,
    pub turn: Turn,
}

/// A case that took the device.
#[derive(Clone, Copy, Debug)]
pub struct DeviceUse {
    pub turn: u64,
    /// The case's index in the plan.
    pub case: usize,
    /// The number of the request that ran it.
    pub request: u64,
    /// The slot whose handles it used, or `None` if it had the whole device or got no answer.
    pub slot: Option<usize>,
}

/// The record of the device's use during one worker's life.
#[derive(Default)]
pub struct WorkerHistory {
    /// The cases that took the device, in no particular order.
    pub uses: Vec<DeviceUse>,
    pub late_writes: Vec<LateWriteReport>,
}

impl WorkerHistory {
    /// Returns the indices in the plan of the cases that `is_selected` accepts, in the order in which they took the
    /// device.
    pub fn cases_in_order(&self, is_selected: impl Fn(&DeviceUse) -> bool) -> Vec<usize> {
        let mut uses: Vec<DeviceUse> = self.uses.iter().copied().filter(is_selected).collect();
        uses.sort_unstable_by_key(|used| used.turn);
        uses.iter().map(|used| used.case).collect()
    }
}

/// The workers that one device has had, in order.
pub struct DeviceHistory {
    pub workers: Vec<WorkerHistory>,
}
