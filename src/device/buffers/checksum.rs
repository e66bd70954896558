//! Shows that a large input is unchanged, by running a checksum kernel over it before and after the calls.
//!
//! If the kernel is unavailable, or the sums differ, the caller downloads the input instead.

use crate::api::call::Object;
use crate::data::bytes::Bytes;
use crate::device::jit::{self, THREADS_PER_BLOCK};
use crate::device::runtime::{DeviceError, MemoryKind, Runtime};

/// The total size of the inputs after which the kernel is compiled. Compiling takes up to a second, which a run of
/// small cases would not win back.
const BYTES_BEFORE_COMPILING: usize = 32 << 20;
const WORDS_PER_THREAD: usize = 32;
const MAX_BLOCKS: usize = 2048;
const SLOT_COUNT: usize = 64;
const SUM_BYTES: usize = size_of::<u64>();

/// The index of one input's pair of sums.
#[derive(Clone, Copy)]
pub(super) struct Slot(usize);

#[derive(Clone, Copy)]
enum When {
    Before,
    After,
}

/// The checksum kernel of one device, which is compiled only once it is worth it.
pub(super) enum Checksummer {
    NotCompiled {
        architecture: String,
        bytes_seen: usize,
    },
    Loaded(Sums),
    /// There is no run-time compiler, or the device rejects its output.
    Unavailable,
}

/// The loaded kernel, and the device memory for its results.
pub(super) struct Sums {
    kernel: Object,
    /// The device address of the sums: every slot's `Before` sum, and then every slot's `After` sum.
    address: u64,
    slots_taken: usize,
    /// True if the `After` sums have been zeroed, and have not been downloaded yet.
    is_checking: bool,
    downloaded: Bytes,
}

impl Sums {
    fn load(runtime: &mut Runtime, architecture: &str) -> Result<Self, DeviceError> {
        let code = jit::compile(runtime, architecture)?;
        // SAFETY: the code was just compiled.
        let kernel = unsafe { jit::load(runtime, &code, c"checksum") }?;
        let address = runtime.allocate(2 * SLOT_COUNT * SUM_BYTES, MemoryKind::Device)?;
        Ok(Self {
            kernel,
            address,
            slots_taken: 0,
            is_checking: false,
            downloaded: Bytes::for_transfer(2 * SLOT_COUNT * SUM_BYTES),
        })
    }

    fn offset(when: When, Slot(slot): Slot) -> usize {
        (when as usize * SLOT_COUNT + slot) * SUM_BYTES
    }

    fn zero(&self, runtime: &mut Runtime, when: When) -> Result<(), DeviceError> {
        runtime.fill(
            self.address + Self::offset(when, Slot(0)) as u64,
            0,
            SLOT_COUNT * SUM_BYTES,
        )
    }

    /// Starts the kernel that adds the checksum of the `len` bytes at `address` to a slot. `len` is a multiple of 8.
    fn launch(
        &self,
        runtime: &mut Runtime,
        when: When,
        slot: Slot,
        address: u64,
        len: usize,
    ) -> Result<(), DeviceError> {
        let word_count = len / size_of::<u64>();
        let blocks = word_count
            .div_ceil(THREADS_PER_BLOCK * WORDS_PER_THREAD)
            .clamp(1, MAX_BLOCKS);
        let values = [
            address,
            word_count as u64,
            self.address + Self::offset(when, slot) as u64,
        ];
        let arguments = values.each_ref().map(|value| std::ptr::from_ref(value).cast());
        // SAFETY: the kernel takes a pointer, a 64-bit count and another pointer.
        unsafe { jit::launch(runtime, self.kernel, blocks, &arguments) }
    }
}

impl Checksummer {
    pub fn new(architecture: &str) -> Self {
        Self::NotCompiled {
            architecture: architecture.into(),
            bytes_seen: 0,
        }
    }

    /// Starts the first sum of an input, and returns its slot. Returns `None` if there is no kernel or no free slot.
    pub fn start_sum_before(
        &mut self,
        runtime: &mut Runtime,
        address: u64,
        len: usize,
    ) -> Result<Option<Slot>, DeviceError> {
        if let Self::NotCompiled {
            architecture,
            bytes_seen,
        } = self
        {
            *bytes_seen += len;
            if *bytes_seen >= BYTES_BEFORE_COMPILING {
                *self = Sums::load(runtime, architecture).map_or(Self::Unavailable, Self::Loaded);
            }
        }
        let Self::Loaded(sums) = self else { return Ok(None) };
        if sums.slots_taken == SLOT_COUNT {
            return Ok(None);
        }
        if sums.slots_taken == 0 {
            sums.zero(runtime, When::Before)?;
        }
        let slot = Slot(sums.slots_taken);
        sums.slots_taken += 1;
        sums.launch(runtime, When::Before, slot, address, len)?;
        Ok(Some(slot))
    }

    /// Starts the second sum of the input that has `slot`.
    pub fn start_sum_after(
        &mut self,
        runtime: &mut Runtime,
        slot: Slot,
        address: u64,
        len: usize,
    ) -> Result<(), DeviceError> {
        let Self::Loaded(sums) = self else { return Ok(()) };
        if !sums.is_checking {
            sums.is_checking = true;
            sums.zero(runtime, When::After)?;
        }
        sums.launch(runtime, When::After, slot, address, len)
    }

    /// Ends a check. Returns the address of the sums and the bytes to download them into, if any were started.
    pub fn take_download(&mut self) -> Option<(u64, &mut Bytes)> {
        match self {
            Self::Loaded(sums) if sums.is_checking => {
                sums.is_checking = false;
                Some((sums.address, &mut sums.downloaded))
            }
            _ => None,
        }
    }

    /// Returns whether the slot's two downloaded sums are equal. Zeros do not count, since the kernel may not have run.
    pub fn sums_match(&self, slot: Slot) -> bool {
        let Self::Loaded(sums) = self else { return false };
        let [before, after] =
            [When::Before, When::After].map(|when| &sums.downloaded[Sums::offset(when, slot)..][..SUM_BYTES]);
        before == after && before != [0; SUM_BYTES]
    }

    /// Frees all slots. No buffer may still hold one.
    pub fn release_slots(&mut self) {
        if let Self::Loaded(sums) = self {
            sums.slots_taken = 0;
            sums.is_checking = false;
        }
    }
}
