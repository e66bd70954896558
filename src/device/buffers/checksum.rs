//! A kernel of ours shows that a large input is unchanged by summing it before and after the calls. Where it cannot be
//! had, or finds a change, the input is read back.

use crate::api::call::Object;
use crate::data::bytes::Bytes;
use crate::device::kernels::{self, THREADS};
use crate::device::runtime::{DeviceError, Runtime};

/// Compiling takes up to a second, which a run of small cases would not win back.
const BYTES_BEFORE_COMPILING: usize = 32 << 20;
const WORDS_FOR_A_THREAD: usize = 32;
const MAX_BLOCKS: usize = 2048;
const SLOTS: usize = 64;
const SUM: usize = size_of::<u64>();

/// The place of one input's two sums.
#[derive(Clone, Copy)]
pub(super) struct Slot(usize);

#[derive(Clone, Copy)]
enum When {
    Before,
    After,
}

pub(super) enum Checksummer {
    NotCompiled {
        architecture: String,
        bytes_asked: usize,
    },
    Loaded(Sums),
    /// There is no run-time compiler, or the device does not take what it makes.
    Unavailable,
}

pub(super) struct Sums {
    kernel: Object,
    /// Of each slot's sum from before, then of each one's from after.
    address: u64,
    slots_taken: usize,
    /// The sums from after have been zeroed, and are yet to be fetched.
    is_checking: bool,
    fetched: Bytes,
}

impl Sums {
    fn load(runtime: &mut Runtime, architecture: &str) -> Result<Self, DeviceError> {
        let code = kernels::compile(runtime, architecture)?;
        let (kernel, address) = (
            kernels::load(runtime, &code, c"checksum")?,
            runtime.allocate(2 * SLOTS * SUM)?,
        );
        Ok(Self {
            kernel,
            address,
            slots_taken: 0,
            is_checking: false,
            fetched: Bytes::for_transfer(2 * SLOTS * SUM),
        })
    }

    fn offset(when: When, Slot(slot): Slot) -> usize {
        (when as usize * SLOTS + slot) * SUM
    }

    fn zero(&self, runtime: &mut Runtime, when: When) -> Result<(), DeviceError> {
        runtime.fill(self.address + Self::offset(when, Slot(0)) as u64, 0, SLOTS * SUM)
    }

    /// `bytes` is a multiple of 8.
    fn add(&self, runtime: &mut Runtime, place: usize, address: u64, bytes: usize) -> Result<(), DeviceError> {
        let (words, sum_address) = ((bytes / SUM) as u64, self.address + place as u64);
        let blocks = (bytes / SUM)
            .div_ceil(THREADS * WORDS_FOR_A_THREAD)
            .clamp(1, MAX_BLOCKS);
        let arguments = [&address, &words, &sum_address].map(|argument| std::ptr::from_ref(argument).cast());
        kernels::launch(runtime, self.kernel, blocks, &arguments)
    }
}

impl Checksummer {
    pub fn new(architecture: &str) -> Self {
        Self::NotCompiled {
            architecture: architecture.into(),
            bytes_asked: 0,
        }
    }

    /// Starts the sum of what lies at `address` now. `None` if there is no kernel, or no slot left.
    pub fn remember(&mut self, runtime: &mut Runtime, address: u64, bytes: usize) -> Result<Option<Slot>, DeviceError> {
        if let Self::NotCompiled {
            architecture,
            bytes_asked,
        } = self
        {
            *bytes_asked += bytes;
            if *bytes_asked >= BYTES_BEFORE_COMPILING {
                *self = Sums::load(runtime, architecture).map_or(Self::Unavailable, Self::Loaded);
            }
        }
        let Self::Loaded(
            sums @ Sums {
                slots_taken: ..SLOTS, ..
            },
        ) = self
        else {
            return Ok(None);
        };
        if sums.slots_taken == 0 {
            sums.zero(runtime, When::Before)?;
        }
        let slot = Slot(sums.slots_taken);
        sums.slots_taken += 1;
        sums.add(runtime, Sums::offset(When::Before, slot), address, bytes)
            .map(|()| Some(slot))
    }

    /// Starts the second sum of what `remember` gave `slot` for.
    pub fn start_again(
        &mut self,
        runtime: &mut Runtime,
        slot: Slot,
        address: u64,
        bytes: usize,
    ) -> Result<(), DeviceError> {
        let Self::Loaded(sums) = self else { return Ok(()) };
        if !std::mem::replace(&mut sums.is_checking, true) {
            sums.zero(runtime, When::After)?;
        }
        sums.add(runtime, Sums::offset(When::After, slot), address, bytes)
    }

    /// Starts the download of the sums, if any were started again.
    pub fn start_fetching(&mut self, runtime: &mut Runtime) -> Result<(), DeviceError> {
        let Self::Loaded(sums @ Sums { is_checking: true, .. }) = self else {
            return Ok(());
        };
        sums.is_checking = false;
        runtime.start_download(sums.address, &mut sums.fetched)
    }

    /// Of the sums that were fetched. A kernel that did not run leaves 0, which shows nothing.
    pub fn agrees(&self, slot: Slot) -> bool {
        let Self::Loaded(sums) = self else { return false };
        let [before, after] = [When::Before, When::After].map(|when| &sums.fetched[Sums::offset(when, slot)..][..SUM]);
        before == after && before != [0; SUM]
    }

    /// No buffer may still have a slot.
    pub fn forget(&mut self) {
        if let Self::Loaded(sums) = self {
            (sums.slots_taken, sums.is_checking) = (0, false);
        }
    }
}
