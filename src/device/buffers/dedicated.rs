//! Large buffers, each of which has a device allocation to itself.
//!
//! None of such a buffer is copied on the host. An array is uploaded straight from where it is, and poison is spread by
//! copies on the device.

use std::ops::Range;
use std::sync::Arc;

use super::allocations::{Allocation, AllocationCache};
use super::checksum::{Checksummer, KernelCode, SumPair};
use super::layout::BufferSpec;
use super::{Change, Contents, Role};
use crate::data::array::PoisonMark;
use crate::data::bytes::Bytes;
use crate::device::info::DeviceInfo;
use crate::device::runtime::{DeviceError, MemoryKind, Runtime};

/// The maximum number of poison bytes to upload. The device copies them over the rest of the buffer.
const MAX_UPLOADED_POISON: usize = 64 << 10;

/// A guarded buffer in its own allocation, with the host's record of what was put there.
pub(super) struct DedicatedBuffer {
    allocation: Allocation,
    /// The device address of the first guard.
    pub address: u64,
    spec: BufferSpec,
    expected_guards: [Bytes; 2],
    downloaded_guards: [Bytes; 2],
    /// The bytes that were uploaded between the guards. Poison is shorter than the buffer, and repeats.
    uploaded: Bytes,
    /// The pair for the checksums of an input and its guards, if it has one.
    pair: Option<SumPair>,
}

impl DedicatedBuffer {
    /// Returns the device addresses of the unused start of the allocation.
    pub fn slack(&self) -> Range<u64> {
        self.allocation.start()..self.address
    }

    /// Starts to fill the range between the guards, by uploading its start and doubling that until it is full.
    fn start_filling(&self, runtime: &mut Runtime) -> Result<(), DeviceError> {
        let start = self.address + self.spec.data.start as u64;
        let len = self.spec.data.len();
        runtime.start_upload(start, &self.uploaded)?;
        let mut filled = self.uploaded.len();
        while filled < len {
            runtime.start_device_copy(start + filled as u64, start, filled.min(len - filled))?;
            filled *= 2;
        }
        Ok(())
    }

    /// Returns the address of each guard with the bytes to download it into, unless a checksum covers the guards.
    fn guard_downloads(&mut self) -> Option<[(u64, &mut Bytes); 2]> {
        if self.pair.is_some() {
            return None;
        }
        let [before, after] = &mut self.downloaded_guards;
        Some([
            (self.address, before),
            (self.address + self.spec.data.end as u64, after),
        ])
    }

    /// Downloads `range`, which is a guard or the whole of an input, and returns how it has changed.
    pub fn find_change(&self, runtime: &mut Runtime, range: Range<usize>) -> Result<Option<Change>, DeviceError> {
        let found = runtime.read(self.address + range.start as u64, range.len())?;
        let expected = match self.spec.guards().iter().position(|guard| *guard == range) {
            Some(guard) => &self.expected_guards[guard],
            None if self.uploaded.len() == range.len() => &self.uploaded,
            None => &self.spec.poison(range.len(), PoisonMark::NONE),
        };
        Ok(Change::between(expected, &found, range.start))
    }
}

/// Creates, checks and recycles the dedicated buffers of one device. It outlives the sessions.
pub(super) struct DedicatedMemory {
    allocations: AllocationCache,
    checksummer: Checksummer,
    /// The buffers that the last session left intact, for the same case's next pointer mode.
    retained: Vec<DedicatedBuffer>,
    /// The memory of its far buffers, which is too large to cache, and takes longer to allocate than a case runs.
    retained_far: Vec<Allocation>,
    /// The most far memory that one case may leave to the next.
    max_handed_over_bytes: u64,
}

impl DedicatedMemory {
    pub fn new(info: &DeviceInfo, memory: MemoryKind, checksum_code: Arc<KernelCode>) -> Self {
        Self {
            allocations: AllocationCache::new(memory, info.free_memory),
            checksummer: Checksummer::new(&info.architecture, checksum_code),
            retained: Vec::new(),
            retained_far: Vec::new(),
            max_handed_over_bytes: info.free_memory / 2,
        }
    }

    pub fn begin_session(&mut self) {
        if self.retained.is_empty() {
            self.checksummer.release_pairs();
        }
    }

    /// Returns a buffer that holds `contents`, reusing a retained one if possible, and whether an upload was started.
    pub fn create(
        &mut self,
        runtime: &mut Runtime,
        spec: BufferSpec,
        contents: Contents,
    ) -> Result<(DedicatedBuffer, bool), DeviceError> {
        let uploaded = match contents {
            Contents::Given(array) | Contents::Far(array, _) => array.bytes.clone(),
            Contents::Poison(..) => spec.poison(spec.data.len().min(MAX_UPLOADED_POISON), PoisonMark::NONE),
        };
        let mut buffer = match self.take_retained(runtime, &spec)? {
            Some(buffer) if spec.role == Role::Input && buffer.uploaded == uploaded => return Ok((buffer, false)),
            Some(buffer) => DedicatedBuffer { uploaded, ..buffer },
            None => self.allocate(runtime, spec, uploaded)?,
        };
        buffer.start_filling(runtime)?;
        if buffer.spec.role == Role::Input {
            buffer.pair = self
                .checksummer
                .start_sum_before(runtime, buffer.address, buffer.spec.total)?;
        }
        Ok((buffer, true))
    }

    /// Allocates a buffer, and starts to upload its guards.
    fn allocate(
        &mut self,
        runtime: &mut Runtime,
        spec: BufferSpec,
        uploaded: Bytes,
    ) -> Result<DedicatedBuffer, DeviceError> {
        let allocation = self.allocations.take(runtime, spec.total)?;
        // The buffer ends where the allocation does, so that an access beyond the second guard may still fault.
        let address = allocation.end() - spec.total as u64;
        let expected_guards = spec.guards().map(|guard| spec.poison(guard.len(), spec.guard_mark));
        for (guard, poison) in spec.guards().into_iter().zip(&expected_guards) {
            runtime.start_upload(address + guard.start as u64, poison)?;
        }
        let downloaded_guards = spec.guards().map(|guard| Bytes::for_transfer(guard.len()));
        Ok(DedicatedBuffer {
            allocation,
            address,
            spec,
            expected_guards,
            downloaded_guards,
            uploaded,
            pair: None,
        })
    }

    /// Returns a retained buffer with this `spec`. If there is none, frees all the retained buffers to make room.
    fn take_retained(
        &mut self,
        runtime: &mut Runtime,
        spec: &BufferSpec,
    ) -> Result<Option<DedicatedBuffer>, DeviceError> {
        if let Some(index) = self.retained.iter().position(|buffer| buffer.spec == *spec) {
            return Ok(Some(self.retained.swap_remove(index)));
        }
        self.free_retained(runtime)?;
        Ok(None)
    }

    /// Keeps `buffer` for the next session.
    pub fn retain(&mut self, buffer: DedicatedBuffer) {
        self.retained.push(buffer);
    }

    /// Returns memory for a far buffer of `len` bytes, reusing a retained allocation if possible.
    pub fn take_far(&mut self, runtime: &mut Runtime, len: usize) -> Result<Allocation, DeviceError> {
        let is_close_fit = |allocation: &Allocation| allocation.is_close_fit(len);
        if let Some(index) = self.retained_far.iter().position(is_close_fit) {
            return Ok(self.retained_far.remove(index));
        }
        if !self.retained_far.is_empty() {
            self.free_retained(runtime)?;
        }
        self.allocations.take(runtime, len)
    }

    /// Keeps the memory of a far buffer for the next session.
    pub fn retain_far(&mut self, allocation: Option<Allocation>) {
        self.retained_far.extend(allocation);
    }

    /// Frees the retained buffers, but leaves the far memory to the next case unless that would crowd the device.
    pub fn free_retained_except_far(&mut self, runtime: &mut Runtime) -> Result<(), DeviceError> {
        let far_bytes: u64 = self.retained_far.iter().map(|far| far.end() - far.start()).sum();
        if far_bytes > self.max_handed_over_bytes {
            return self.free_retained(runtime);
        }
        let far = std::mem::take(&mut self.retained_far);
        let freed = self.free_retained(runtime);
        self.retained_far = far;
        freed
    }

    pub fn free_retained(&mut self, runtime: &mut Runtime) -> Result<(), DeviceError> {
        let of_buffers = self.retained.drain(..).map(|buffer| buffer.allocation);
        for allocation in of_buffers.chain(self.retained_far.drain(..)) {
            self.allocations.give_back(runtime, allocation)?;
        }
        Ok(())
    }

    /// Starts the second checksum of `buffer`, if it has a first.
    pub fn start_checksum(&mut self, runtime: &mut Runtime, buffer: &DedicatedBuffer) -> Result<(), DeviceError> {
        match buffer.pair {
            Some(pair) => self
                .checksummer
                .start_sum_after(runtime, pair, buffer.address, buffer.spec.total),
            None => Ok(()),
        }
    }

    /// Downloads the checksums and the guards that `looks_unchanged` needs, with one wait for all `buffers`.
    pub fn download_checks<'a>(
        &'a mut self,
        runtime: &mut Runtime,
        buffers: impl Iterator<Item = &'a mut DedicatedBuffer>,
    ) -> Result<(), DeviceError> {
        let guards = buffers.filter_map(DedicatedBuffer::guard_downloads).flatten();
        runtime.download_all(guards.chain(self.checksummer.take_download()))
    }

    /// Returns whether a fast check shows that nothing forbidden was written. If not, confirm with `find_change`.
    pub fn looks_unchanged(&self, buffer: &DedicatedBuffer) -> bool {
        match buffer.pair {
            Some(pair) => self.checksummer.sums_match(pair),
            None => buffer.spec.role != Role::Input && buffer.downloaded_guards == buffer.expected_guards,
        }
    }
}
