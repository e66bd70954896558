//! A buffer with an allocation of its own, and no copy on the host. Its poison is spread by the device, and an input
//! is remembered by its hashes: other cases wait while these bytes are moved.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use super::staging::{PIECE, Staging};
use super::{Change, Contents, Role};
use crate::data::array::{Array, Mark};
use crate::data::scalar::DataType;
use crate::device::runtime::{DeviceError, Runtime};

const UPLOADED_POISON: usize = 1 << 16;

pub(super) struct Separate {
    pub address: u64,
    ty: DataType,
    /// Of the guards.
    mark: Mark,
    /// Where the bytes between the guards lie.
    data: Range<usize>,
    /// Of each piece of them, for an input that is not poison.
    hashes: Vec<u64>,
}

impl Separate {
    pub fn new(
        runtime: &mut Runtime,
        staging: &mut Staging,
        contents: Contents,
        role: Role,
        (before, total): (usize, usize),
        mark: Mark,
    ) -> Result<Self, DeviceError> {
        let bytes = if let Contents::Given(array) = contents { &array.bytes[..] } else { &[] };
        let address = runtime.allocate(total)?;
        let hashes = staging.upload(runtime, address + before as u64, bytes, |piece| {
            if role == Role::Input { xxh3_64(piece) } else { 0 }
        })?;
        let own = Self { address, ty: contents.ty(), mark, data: before..before + contents.byte_count(), hashes };
        own.poison(runtime, 0..before, mark)?;
        own.poison(runtime, before + bytes.len()..own.data.end, Mark::NONE)?;
        own.poison(runtime, own.data.end..total, mark)?;
        Ok(own)
    }

    fn poison_of(&self, bytes: usize, mark: Mark) -> Vec<u8> {
        Array::marked(self.ty, bytes / self.ty.size(), mark).bytes
    }

    /// Uploads a little, and doubles it on the device.
    fn poison(&self, runtime: &mut Runtime, bytes: Range<usize>, mark: Mark) -> Result<(), DeviceError> {
        let (address, mut done) = (self.address + bytes.start as u64, bytes.len().min(UPLOADED_POISON));
        if done > 0 {
            runtime.upload(address, &self.poison_of(done, mark))?;
        }
        while done < bytes.len() {
            runtime.duplicate(address + done as u64, address, done.min(bytes.len() - done))?;
            done *= 2;
        }
        Ok(())
    }

    /// `bytes` are a guard, or the whole of an input.
    pub fn change(
        &self,
        runtime: &mut Runtime,
        staging: &mut Staging,
        bytes: Range<usize>,
    ) -> Result<Option<Change>, DeviceError> {
        let mark = if bytes == self.data { self.hashes.is_empty().then_some(Mark::NONE) } else { Some(self.mark) };
        let poison = mark.map(|mark| self.poison_of(bytes.len().min(PIECE), mark));
        let (extent, starts) = ((self.address + bytes.start as u64, bytes.len()), bytes.step_by(PIECE).enumerate());
        let changes = staging.download(runtime, extent, starts, |found, (number, start)| match &poison {
            Some(poison) => Change::between(&poison[..found.len()], found, start),
            None => (xxh3_64(found) != self.hashes[number]).then(|| Change::Within(start..start + found.len())),
        })?;
        Ok(changes.into_iter().flatten().next())
    }
}
