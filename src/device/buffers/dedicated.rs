//! A large buffer, which has an allocation to itself. Other cases wait while it is moved, so the host copies none of it:
//! it goes straight from its array, and its poison is spread by the device.

use std::ops::Range;

use super::allocations::Allocation;
use super::checksum::Slot;
use super::{Change, Contents, Pool, Role};
use crate::data::array::{Mark, fill_with_poison};
use crate::data::bytes::Bytes;
use crate::data::scalar::DataType;
use crate::device::runtime::{DeviceError, Runtime};

const UPLOADED_POISON: usize = 64 << 10;

/// All that a buffer is but the bytes between its guards.
#[derive(Clone, PartialEq)]
pub(super) struct Frame {
    pub ty: DataType,
    pub role: Role,
    /// Of the guards.
    pub mark: Mark,
    /// Where the bytes between the guards lie.
    pub data: Range<usize>,
    pub total: usize,
}

impl Frame {
    fn guards(&self) -> [Range<usize>; 2] {
        [0..self.data.start, self.data.end..self.total]
    }

    fn poison(&self, len: usize, mark: Mark) -> Bytes {
        let mut bytes = Bytes::for_transfer(len);
        fill_with_poison(&mut bytes, self.ty, mark);
        bytes
    }
}

/// It holds the host's side of each of its transfers, which may still be under way.
pub(super) struct Separate {
    pub allocation: Allocation,
    pub address: u64,
    pub frame: Frame,
    guards: [Bytes; 2],
    /// What lies between the guards is this, repeated if it is poison.
    given: Bytes,
    /// Where the device keeps the checksum of an input with its guards.
    slot: Option<Slot>,
    found_guards: [Bytes; 2],
}

impl Separate {
    /// It takes over the spare with this `frame`, if there is one.
    pub fn new(runtime: &mut Runtime, pool: &mut Pool, frame: Frame, contents: Contents) -> Result<Self, DeviceError> {
        let given = match contents {
            Contents::Given(array) => array.bytes.clone(),
            Contents::Poison(..) => frame.poison(frame.data.len().min(UPLOADED_POISON), Mark::NONE),
        };
        let mut own = match pool.take_spare(runtime, &frame)? {
            Some(spare) if frame.role == Role::Input && spare.given == given => return Ok(spare),
            Some(spare) => Self { given, ..spare },
            None => Self::with_guards(runtime, pool, frame, given)?,
        };
        let Frame { data, total, role, .. } = own.frame.clone();
        let (start, mut done) = (own.address + data.start as u64, own.given.len());
        runtime.start_upload(start, &own.given)?;
        while done < data.len() {
            runtime.duplicate(start + done as u64, start, done.min(data.len() - done))?;
            done *= 2;
        }
        if role == Role::Input {
            own.slot = pool.checksummer.remember(runtime, own.address, total)?;
        }
        pool.is_moving = true;
        Ok(own)
    }

    fn with_guards(runtime: &mut Runtime, pool: &mut Pool, frame: Frame, given: Bytes) -> Result<Self, DeviceError> {
        let allocation = pool.allocations.take(runtime, frame.total)?;
        // At the allocation's end, so that an access beyond the second guard may still fault.
        let address = allocation.end() - frame.total as u64;
        let guards = frame.guards().map(|guard| frame.poison(guard.len(), frame.mark));
        for (place, poison) in frame.guards().into_iter().zip(&guards) {
            runtime.start_upload(address + place.start as u64, poison)?;
        }
        let found_guards = frame.guards().map(|guard| Bytes::for_transfer(guard.len()));
        Ok(Self {
            allocation,
            address,
            frame,
            guards,
            given,
            slot: None,
            found_guards,
        })
    }

    /// Asks the device for what `looks_unchanged` needs, and does not wait for it.
    pub fn start_check(&mut self, runtime: &mut Runtime, pool: &mut Pool) -> Result<(), DeviceError> {
        if let Some(slot) = self.slot {
            return pool
                .checksummer
                .start_again(runtime, slot, self.address, self.frame.total);
        }
        let mut guards = self.frame.guards().into_iter().zip(&mut self.found_guards);
        guards.try_for_each(|(place, found)| runtime.start_download(self.address + place.start as u64, found))
    }

    /// If not, only `change` can tell.
    pub fn looks_unchanged(&self, pool: &Pool) -> bool {
        match self.slot {
            Some(slot) => pool.checksummer.agrees(slot),
            None => self.frame.role != Role::Input && self.found_guards == self.guards,
        }
    }

    /// `bytes` are a guard, or the whole of an input.
    pub fn change(&self, runtime: &mut Runtime, bytes: Range<usize>) -> Result<Option<Change>, DeviceError> {
        let found = runtime.copy_of(self.address + bytes.start as u64, bytes.len())?;
        let before = match self.frame.guards().iter().position(|guard| *guard == bytes) {
            Some(guard) => &self.guards[guard],
            None if self.given.len() == bytes.len() => &self.given,
            None => &self.frame.poison(bytes.len(), Mark::NONE),
        };
        Ok(Change::between(before, &found, bytes.start))
    }
}
