//! Caches the device memory of dedicated buffers.
//!
//! Allocating and freeing takes as long as transferring several megabytes, so smaller allocations are kept for later
//! cases.

use super::PAGE;
use crate::device::runtime::{DeviceError, MemoryKind, Runtime};

/// The size of the largest allocation that is cached.
const MAX_CACHED_BYTES: usize = 16 << 20;
const MAX_CACHED_COUNT: usize = 12;

/// A block of device memory or of managed memory.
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

/// The allocations that no buffer is using.
pub(super) struct AllocationCache {
    memory: MemoryKind,
    /// The allocations, from the shortest to the longest.
    cached: Vec<Allocation>,
}

impl AllocationCache {
    pub fn new(memory: MemoryKind) -> Self {
        Self {
            memory,
            cached: Vec::new(),
        }
    }

    /// Returns an allocation of at least `len` bytes. If the device is full, empties the cache and tries again.
    pub fn take(&mut self, runtime: &mut Runtime, len: usize) -> Result<Allocation, DeviceError> {
        if let Some(index) = self.cached.iter().position(|cached| cached.len >= len) {
            return Ok(self.cached.remove(index));
        }
        let len = if len <= MAX_CACHED_BYTES {
            len.next_multiple_of(PAGE)
        } else {
            len
        };
        let mut allocated = runtime.allocate(len, self.memory);
        if allocated.is_err() && !self.cached.is_empty() {
            for allocation in self.cached.drain(..) {
                runtime.free(allocation.address)?;
            }
            allocated = runtime.allocate(len, self.memory);
        }
        Ok(Allocation {
            address: allocated?,
            len,
        })
    }

    /// Caches or frees an allocation. The device must have finished with it.
    pub fn give_back(&mut self, runtime: &mut Runtime, allocation: Allocation) -> Result<(), DeviceError> {
        if allocation.len > MAX_CACHED_BYTES {
            return runtime.free(allocation.address);
        }
        let index = self.cached.partition_point(|cached| cached.len < allocation.len);
        self.cached.insert(index, allocation);
        if self.cached.len() > MAX_CACHED_COUNT {
            runtime.free(self.cached.remove(0).address)?;
        }
        Ok(())
    }
}
