//! Device memory for large buffers. Allocating and freeing takes as long as moving several megabytes does, so the
//! smaller allocations are kept for later cases.

use super::PAGE;
use crate::device::runtime::{DeviceError, Runtime};

const LARGEST_KEPT: usize = 16 << 20;
const MAX_KEPT: usize = 12;

pub(super) struct Allocation {
    address: u64,
    len: usize,
}

impl Allocation {
    pub fn start(&self) -> u64 {
        self.address
    }

    pub fn end(&self) -> u64 {
        self.address + self.len as u64
    }
}

#[derive(Default)]
pub(super) struct Allocations {
    /// The shortest first.
    kept: Vec<Allocation>,
}

impl Allocations {
    /// Of at least `len` bytes.
    pub fn take(&mut self, runtime: &mut Runtime, len: usize) -> Result<Allocation, DeviceError> {
        if let Some(place) = self.kept.iter().position(|kept| kept.len >= len) {
            return Ok(self.kept.remove(place));
        }
        let len = if len <= LARGEST_KEPT {
            len.next_multiple_of(PAGE)
        } else {
            len
        };
        let mut allocated = runtime.allocate(len);
        if allocated.is_err() && !self.kept.is_empty() {
            self.kept.drain(..).try_for_each(|kept| runtime.free(kept.address))?;
            allocated = runtime.allocate(len);
        }
        Ok(Allocation {
            address: allocated?,
            len,
        })
    }

    /// The device must have finished with it.
    pub fn give(&mut self, runtime: &mut Runtime, allocation: Allocation) -> Result<(), DeviceError> {
        if allocation.len > LARGEST_KEPT {
            return runtime.free(allocation.address);
        }
        self.kept
            .insert(self.kept.partition_point(|kept| kept.len < allocation.len), allocation);
        if self.kept.len() > MAX_KEPT {
            runtime.free(self.kept.remove(0).address)
        } else {
            Ok(())
        }
    }
}
