//! Holds the library's lock for a session's calls, and releases it before anything slow of our own.
//!
//! All of this does nothing for a session that has the whole device.

use std::time::Instant;

use super::Session;
use crate::device::runtime::DeviceError;
use crate::device::scope::Scope;

impl<'a> Session<'a> {
    /// Takes the library's lock, unless the session already holds it.
    pub(super) fn lock_library(&mut self) {
        if let Some(lock) = self.plan.library_lock
            && self.library_guard.is_none()
        {
            let start = Instant::now();
            self.library_guard = Some(lock.acquire());
            self.report.lock_wait += start.elapsed();
            self.attempt.monitor.submitting();
        }
    }

    /// Releases the library's lock, if the session holds it, and keeps what was printed meanwhile.
    pub(super) fn unlock_library(&mut self) -> Result<(), DeviceError> {
        let Some(_guard) = self.library_guard.take() else {
            return Ok(());
        };
        self.report.output.push_str(&self.attempt.monitor.take_output());
        self.scope.mark_library_work()
    }

    /// Releases the library's lock, and runs `wait`, which must wait for all of the session's work.
    pub(super) fn wait_for_device<R>(
        &mut self,
        wait: impl FnOnce(&mut Scope<'a>) -> Result<R, DeviceError>,
    ) -> Result<R, DeviceError> {
        self.unlock_library()?;
        let result = wait(&mut self.scope)?;
        self.attempt.monitor.finished_waiting();
        Ok(result)
    }

    /// Uploads the new buffers, without holding the library's lock if that takes a wait.
    pub(super) fn flush_uploads(&mut self) -> Result<(), DeviceError> {
        if self.scope.would_flush_wait() {
            self.unlock_library()?;
        }
        self.scope.flush_uploads()
    }
}
