//! Caches the device memory of dedicated buffers.
//!
//! Allocating takes as long as transferring several megabytes, and freeing waits for the whole device. So allocations
//! are kept for later cases.

use super::layout::PAGE;
use crate::device::runtime::{DeviceError, MemoryKind, Runtime};

/// One cache may keep the device's free memory divided by this.
const FREE_MEMORY_DIVISOR: u64 = 64;
const MAX_CACHED_COUNT: usize = 32;
/// An allocation serves a request that leaves this many bytes of it unused, or else one for at least half of it.
const MAX_UNUSED_BYTES: usize = 16 << 20;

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

    /// Returns whether this holds `len` bytes with so little to spare that an offset which wraps still leaves it.
    pub fn is_close_fit(&self, len: usize) -> bool {
        (len..=len + MAX_UNUSED_BYTES).contains(&self.len)
    }
}

/// The allocations that no buffer is using.
pub(super) struct AllocationCache {
    memory: MemoryKind,
    max_bytes: usize,
    /// The allocations, from the least to the most recently used.
    cached: Vec<Allocation>,
}

impl AllocationCache {
    pub fn new(memory: MemoryKind, free_memory: u64) -> Self {
        Self {
            memory,
            max_bytes: (free_memory / FREE_MEMORY_DIVISOR) as usize,
            cached: Vec::new(),
        }
    }

    /// Returns an allocation of at least `len` bytes. If the device is full, empties the cache and tries again.
    pub fn take(&mut self, runtime: &mut Runtime, len: usize) -> Result<Allocation, DeviceError> {
        let acceptable = len..=len + len.max(MAX_UNUSED_BYTES);
        let fitting = (0..self.cached.len()).filter(|&index| acceptable.contains(&self.cached[index].len));
        if let Some(index) = fitting.min_by_key(|&index| self.cached[index].len) {
            return Ok(self.cached.remove(index));
        }
        let len = len.next_multiple_of(PAGE);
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
        if allocation.len > self.max_bytes {
            return runtime.free(allocation.address);
        }
        self.cached.push(allocation);
        while self.cached.len() > MAX_CACHED_COUNT || self.cached_bytes() > self.max_bytes {
            runtime.free(self.cached.remove(0).address)?;
        }
        Ok(())
    }

    fn cached_bytes(&self) -> usize {
        self.cached.iter().map(|allocation| allocation.len).sum()
    }
}
