//! Finds stores into device memory that belongs to no buffer, and charges them to their case if that is known.

use super::Session;
use crate::device::buffers::{Sweep, UnusedMemory};
use crate::device::runtime::{DeviceError, MemoryKind};
use crate::harness::execution::Devices;
use crate::verdict::{Cause, Failure, Phase};

impl Session<'_> {
    /// Checks the unused memory as the session ends, after its guards have been checked.
    pub(super) fn check_unused_memory(&mut self) -> Result<(), DeviceError> {
        // An overrun may go on past its guard, and must not be found again later and blamed on another case.
        let has_overrun = self.report.damage.stray_write.is_some();
        // The pools of other threads, of other devices and of managed memory may never be used again.
        let execution = &self.plan.execution;
        let has_own_pools =
            execution.concurrent > 1 || execution.devices != Devices::ONE || execution.memory == MemoryKind::Managed;
        let must_sweep = self.report.has_stray_write || has_own_pools || self.attempt.instructions.sweeps_pool;
        let sweep = if must_sweep { Sweep::Always } else { Sweep::IfDue };
        match self.scope.check_unused_memory(sweep)? {
            UnusedMemory::Intact => {}
            UnusedMemory::Written(_) | UnusedMemory::WrittenEarlier(_) if has_overrun => {}
            UnusedMemory::Written(description) => {
                self.report.has_stray_write = true;
                self.report.damage.stray_write = Some(Failure::new(Cause::Guard, Phase::Library, description));
            }
            UnusedMemory::WrittenEarlier(write) => self.attempt.monitor.report_late_write(write),
        }
        Ok(())
    }
}
