//! A buffer with an allocation of its own, and no copy on the host. Its poison is spread by the device, and an input
//! is remembered by its hashes: other cases wait while these bytes are moved.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use super::{Change, Contents, Role};
use crate::data::array::Array;
use crate::data::scalar::DataType;
use crate::device::gpu::{Device, DeviceError};

/// What is checked at once. It stays in the processor's cache.
pub(super) const PIECE: usize = 1 << 20;
const UPLOADED_POISON: usize = 1 << 16;

pub(super) struct Separate {
    pub address: u64,
    ty: DataType,
    /// Where the bytes lie that are not poison.
    given: Range<usize>,
    /// Of each piece of them, for an input.
    hashes: Vec<u64>,
}

impl Separate {
    pub fn new(
        device: &mut Device,
        contents: Contents,
        role: Role,
        before: usize,
        total: usize,
    ) -> Result<Self, DeviceError> {
        let bytes = if let Contents::Given(array) = contents { &array.bytes[..] } else { &[] };
        let hashes = if role == Role::Input { bytes.chunks(PIECE).map(xxh3_64).collect() } else { Vec::new() };
        let own =
            Self { address: device.allocate(total)?, ty: contents.ty(), given: before..before + bytes.len(), hashes };
        own.poison(device, 0..before)?;
        own.poison(device, own.given.end..total)?;
        if !bytes.is_empty() {
            device.upload(own.address + before as u64, bytes)?;
        }
        Ok(own)
    }

    fn poison_of(&self, bytes: usize) -> Vec<u8> {
        Array::poisoned(self.ty, bytes / self.ty.size()).bytes
    }

    /// Uploads a little, and doubles it on the device.
    fn poison(&self, device: &mut Device, bytes: Range<usize>) -> Result<(), DeviceError> {
        let (address, mut done) = (self.address + bytes.start as u64, bytes.len().min(UPLOADED_POISON));
        if done > 0 {
            device.upload(address, &self.poison_of(done))?;
        }
        while done < bytes.len() {
            device.duplicate(address + done as u64, address, done.min(bytes.len() - done))?;
            done *= 2;
        }
        Ok(())
    }

    /// `bytes` are a guard, or the whole of an input.
    pub fn change(
        &self,
        device: &mut Device,
        staging: &mut [u8],
        bytes: Range<usize>,
    ) -> Result<Option<Change>, DeviceError> {
        let poison = (bytes != self.given).then(|| self.poison_of(bytes.len().min(PIECE)));
        for (number, start) in bytes.clone().step_by(PIECE).enumerate() {
            let found = &mut staging[..PIECE.min(bytes.end - start)];
            device.download(self.address + start as u64, found)?;
            let change = match &poison {
                Some(poison) => Change::between(&poison[..found.len()], found, start),
                None => (xxh3_64(found) != self.hashes[number]).then(|| Change::Within(start..start + found.len())),
            };
            if change.is_some() {
                return Ok(change);
            }
        }
        Ok(None)
    }
}
