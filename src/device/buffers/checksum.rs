//! Shows that a large input is unchanged, by running a checksum kernel over it before and after the calls.
//!
//! If the kernel is unavailable, or the sums differ, the caller downloads the input instead.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use crate::api::call::Object;
use crate::data::bytes::Bytes;
use crate::device::jit::{self, THREADS_PER_BLOCK};
use crate::device::runtime::{DeviceError, MemoryKind, Runtime};

/// The total size of the inputs after which the kernel is compiled. Compiling takes up to a second, which a run of
/// small cases would not win back.
const BYTES_BEFORE_COMPILING: usize = 32 << 20;
const WORDS_PER_THREAD: usize = 32;
const MAX_BLOCKS: usize = 2048;
const MAX_PAIRS: usize = 64;
const SUM_BYTES: usize = size_of::<u64>();

/// The index of one input's pair of sums.
#[derive(Clone, Copy)]
pub(super) struct SumPair(usize);

#[derive(Clone, Copy)]
enum When {
    Before,
    After,
}

/// The compiled kernel, which a device shares with its siblings.
#[derive(Default)]
pub(super) struct KernelCode {
    /// The total size of the inputs that have been checked without it.
    bytes_seen: AtomicUsize,
    /// The code object, or `None` if it does not compile.
    compiled: OnceLock<Option<Vec<u8>>>,
}

impl KernelCode {
    /// Counts an input of `len` bytes. Returns the result of compiling, once there is one.
    ///
    /// The input that crosses the threshold does the compiling. Inputs on other threads do not wait for it.
    fn after_input(&self, runtime: &mut Runtime, architecture: &str, len: usize) -> Option<&Option<Vec<u8>>> {
        let before = self.bytes_seen.fetch_add(len, Relaxed);
        if (before + 1..=before + len).contains(&BYTES_BEFORE_COMPILING) {
            self.compiled.get_or_init(|| jit::compile(runtime, architecture).ok());
        }
        self.compiled.get()
    }
}

/// The checksum kernel of one device, which is compiled only once it is worth it.
pub(super) enum Checksummer {
    NotLoaded {
        architecture: String,
        code: Arc<KernelCode>,
    },
    Loaded(Sums),
    /// There is no run-time compiler, or the device rejects its output.
    Unavailable,
}

/// The loaded kernel, and the device memory for its results.
pub(super) struct Sums {
    kernel: Object,
    /// The device address of the sums: every pair's `Before` sum, and then every pair's `After` sum.
    address: u64,
    pairs_taken: usize,
    /// True if the `After` sums have been zeroed, and have not been downloaded yet.
    is_checking: bool,
    downloaded: Bytes,
}

impl Sums {
    /// Loads the kernel, and allocates its results.
    ///
    /// # Safety
    /// `code` must have come from `jit::compile`.
    unsafe fn load(runtime: &mut Runtime, code: &[u8]) -> Result<Self, DeviceError> {
        // SAFETY: the caller meets the same requirement.
        let kernel = unsafe { jit::load(runtime, code, c"checksum") }?;
        let address = runtime.allocate(2 * MAX_PAIRS * SUM_BYTES, MemoryKind::Device)?;
        Ok(Self {
            kernel,
            address,
            pairs_taken: 0,
            is_checking: false,
            downloaded: Bytes::for_transfer(2 * MAX_PAIRS * SUM_BYTES),
        })
    }

    fn offset(when: When, SumPair(pair): SumPair) -> usize {
        (when as usize * MAX_PAIRS + pair) * SUM_BYTES
    }

    fn zero(&self, runtime: &mut Runtime, when: When) -> Result<(), DeviceError> {
        runtime.fill(
            self.address + Self::offset(when, SumPair(0)) as u64,
            0,
            MAX_PAIRS * SUM_BYTES,
        )
    }

    /// Starts the kernel that adds the checksum of the `len` bytes at `address` to a pair. `len` is a multiple of 8.
    fn launch(
        &self,
        runtime: &mut Runtime,
        when: When,
        pair: SumPair,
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
            self.address + Self::offset(when, pair) as u64,
        ];
        let arguments = values.each_ref().map(|value| std::ptr::from_ref(value).cast());
        // SAFETY: the kernel takes a pointer, a 64-bit count and another pointer.
        unsafe { jit::launch(runtime, self.kernel, blocks, &arguments) }
    }
}

impl Checksummer {
    pub fn new(architecture: &str, code: Arc<KernelCode>) -> Self {
        Self::NotLoaded {
            architecture: architecture.into(),
            code,
        }
    }

    /// Starts the first sum of an input, and returns its pair. Returns `None` if there is no kernel or no free pair.
    pub fn start_sum_before(
        &mut self,
        runtime: &mut Runtime,
        address: u64,
        len: usize,
    ) -> Result<Option<SumPair>, DeviceError> {
        if let Self::NotLoaded { architecture, code } = self
            && let Some(compiled) = code.after_input(runtime, architecture, len)
        {
            // SAFETY: a `KernelCode` holds only what `jit::compile` returned.
            let sums = compiled
                .as_ref()
                .and_then(|code| unsafe { Sums::load(runtime, code) }.ok());
            *self = sums.map_or(Self::Unavailable, Self::Loaded);
        }
        let Self::Loaded(sums) = self else { return Ok(None) };
        if sums.pairs_taken == MAX_PAIRS {
            return Ok(None);
        }
        if sums.pairs_taken == 0 {
            sums.zero(runtime, When::Before)?;
        }
        let pair = SumPair(sums.pairs_taken);
        sums.pairs_taken += 1;
        sums.launch(runtime, When::Before, pair, address, len)?;
        Ok(Some(pair))
    }

    /// Starts the second sum of the input that has `pair`.
    pub fn start_sum_after(
        &mut self,
        runtime: &mut Runtime,
        pair: SumPair,
        address: u64,
        len: usize,
    ) -> Result<(), DeviceError> {
        let Self::Loaded(sums) = self else { return Ok(()) };
        if !sums.is_checking {
            sums.is_checking = true;
            sums.zero(runtime, When::After)?;
        }
        sums.launch(runtime, When::After, pair, address, len)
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

    /// Returns whether the pair's two downloaded sums are equal. Zeros do not count, since the kernel may not have run.
    pub fn sums_match(&self, pair: SumPair) -> bool {
        let Self::Loaded(sums) = self else { return false };
        let [before, after] =
            [When::Before, When::After].map(|when| &sums.downloaded[Sums::offset(when, pair)..][..SUM_BYTES]);
        before == after && before != [0; SUM_BYTES]
    }

    /// Frees all pairs. No buffer may still hold one.
    pub fn release_pairs(&mut self) {
        if let Self::Loaded(sums) = self {
            sums.pairs_taken = 0;
            sums.is_checking = false;
        }
    }
}
