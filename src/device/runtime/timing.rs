//! Times a stream's work with the device's own clock.

use super::{DeviceError, Runtime};
use crate::api::call::{Created, Object};
use crate::api::runtime::{hipEventCreate, hipEventDestroy, hipEventElapsedTime, hipEventRecord};

/// An event that has been recorded in a stream.
pub struct Event(Object);

impl Runtime {
    /// Records an event at this point in the current stream.
    pub fn record_event(&mut self) -> Result<Event, DeviceError> {
        let event = self.create(hipEventCreate { event: Created })?;
        self.call(hipEventRecord {
            event,
            stream: self.stream,
        })?;
        Ok(Event(event))
    }

    /// Waits for the stream, and returns the device's time from the event to the end of the work queued since.
    pub fn seconds_since(&mut self, Event(start): Event) -> Result<f64, DeviceError> {
        let Event(stop) = self.record_event()?;
        self.synchronize()?;
        // SAFETY: the function writes one `float`.
        let milliseconds: f32 = unsafe { self.query(|ms| hipEventElapsedTime { ms, start, stop }) }?;
        for event in [start, stop] {
            self.call(hipEventDestroy { event })?;
        }
        Ok(f64::from(milliseconds) / 1e3)
    }
}
