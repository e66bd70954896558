//! The devices that a worker has open: its own, and those that some case has asked for besides.

use super::case_error::{CaseError, CaseResult};
use super::execution::{Devices, Execution};
use crate::device::gpu::Device;
use crate::device::runtime::DeviceError;

/// One GPU, opened once for each thread that makes calls on it.
pub(super) type Gpu = Vec<Device>;

/// A worker's GPUs, its own first.
///
/// The others are of the same model, since the rules, the tolerances and the bits of a result all depend on that.
pub(super) struct DeviceSet {
    gpus: Vec<Gpu>,
    /// The number of the runtime's devices that have been examined. They are counted on from the worker's own.
    examined: usize,
}

impl DeviceSet {
    pub fn new(device: Device) -> Self {
        Self {
            gpus: vec![vec![device]],
            examined: 1,
        }
    }

    /// Returns the worker's own device.
    pub fn own(&mut self) -> &mut Device {
        &mut self.gpus[0][0]
    }

    /// Opens the worker's own device again, for one of its slots.
    pub fn open_slot(&self) -> Result<Device, DeviceError> {
        self.gpus[0][0].sibling_with_copy_stream()
    }

    /// Returns the GPUs that `execution` asks for, each opened for all of its threads.
    pub fn select(&mut self, execution: &Execution) -> CaseResult<&mut [Gpu]> {
        let wanted = execution.devices.max_count();
        self.open_up_to(wanted)?;
        let count = wanted.min(self.gpus.len());
        if count < wanted && matches!(execution.devices, Devices::Exactly(_)) {
            return Err(CaseError::unrunnable(format!(
                "the case needs {wanted} devices of one model, and there are not as many"
            )));
        }
        for gpu in &mut self.gpus[..count] {
            while gpu.len() < execution.concurrent {
                gpu.push(gpu[0].sibling()?);
            }
        }
        Ok(&mut self.gpus[..count])
    }

    fn open_up_to(&mut self, wanted: usize) -> Result<(), DeviceError> {
        if self.gpus.len() >= wanted {
            return Ok(());
        }
        let device_count = self.own().runtime.device_count()?;
        while self.gpus.len() < wanted && self.examined < device_count {
            let own = &self.gpus[0][0];
            let index = (own.runtime.index() + self.examined) % device_count;
            let other = Device::open(own.runtime.backend().clone(), index)?;
            if other.info.name == own.info.name && other.info.architecture == own.info.architecture {
                self.gpus.push(vec![other]);
            }
            self.examined += 1;
        }
        Ok(())
    }
}
