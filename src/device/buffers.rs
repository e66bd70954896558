//! The buffers of one case, each between two guards.
//!
//! Small buffers are packed into one allocation with a copy on the host, so that a tiny case costs one
//! upload and one download, guards and all.

use std::ops::Range;

use super::gpu::{Device, DeviceError};
use crate::data::array::{Array, extend_with_poison};
use crate::data::options::PointerMode;
use crate::data::scalar::DataType;

const POOL_BYTES: usize = 4 << 20;
const LARGEST_POOLED: usize = 1 << 20;
/// What `hipMalloc` gives, and so what libraries may assume.
const ALIGNMENT: usize = 256;
/// The largest page that a device maps.
const PAGE: usize = 2 << 20;
const HOST_GUARD: usize = 32;

/// Where an array lies in its allocation. The discriminants are those of a suite's `placement` field.
#[derive(Clone, Copy, Debug, PartialEq, strum::FromRepr)]
#[repr(u8)]
pub enum Placement {
    Aligned,
    /// Outputs start one element past an aligned address.
    Offset,
    /// Each array ends where its allocation does, so that even a stray read may fault.
    PageEnd,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// The library must not change it.
    Input,
    Output,
    Workspace,
}

enum Memory {
    Device { address: u64 },
    Host(Vec<u128>),
}

pub struct Slab {
    memory: Memory,
    /// What was put there.
    image: Vec<u8>,
    uploaded: usize,
    /// What was found there, if `is_current`.
    seen: Vec<u8>,
    is_current: bool,
}

impl Slab {
    fn new(memory: Memory) -> Self {
        Self { memory, image: Vec::new(), uploaded: 0, seen: Vec::new(), is_current: false }
    }

    fn on_device(device: &mut Device, capacity: usize) -> Result<Self, DeviceError> {
        let slab = Self::new(Memory::Device { address: device.allocate(capacity)? });
        Ok(Self { image: Vec::with_capacity(capacity), ..slab })
    }

    /// The address of a slab that is worth fetching piece by piece.
    fn if_large(&self) -> Option<u64> {
        if let Memory::Device { address } = self.memory {
            (self.image.len() > POOL_BYTES).then_some(address)
        } else {
            None
        }
    }

    /// Whether these bytes are as they were put there.
    fn holds(&mut self, device: &mut Device, bytes: Range<usize>) -> Result<bool, DeviceError> {
        let Some(address) = self.if_large() else {
            self.refresh(device)?;
            return Ok(self.image[bytes.clone()] == self.seen[bytes]);
        };
        for (piece, start) in self.image[bytes.clone()].chunks(POOL_BYTES).zip(bytes.step_by(POOL_BYTES)) {
            self.seen.resize(piece.len(), 0);
            device.download(address + start as u64, &mut self.seen)?;
            if piece != self.seen {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn refresh(&mut self, device: &mut Device) -> Result<(), DeviceError> {
        if !self.is_current && !self.image.is_empty() {
            self.seen.resize(self.image.len(), 0);
            match &self.memory {
                Memory::Device { address } => device.download(*address, &mut self.seen)?,
                Memory::Host(words) => self.seen.copy_from_slice(&bytemuck::cast_slice(words)[..self.image.len()]),
            }
        }
        self.is_current = true;
        Ok(())
    }
}

pub struct Buffer {
    pub name: &'static str,
    pub role: Role,
    pub place: PointerMode,
    pub address: u64,
    pub ty: DataType,
    slab: usize,
    /// Byte offsets in the slab of the first guard, the data, the second guard and the end.
    bounds: [usize; 4],
}

impl Buffer {
    pub fn byte_count(&self) -> usize {
        self.bounds[2] - self.bounds[1]
    }
}

pub struct Buffers {
    /// The first is the pool.
    slabs: Vec<Slab>,
    pub list: Vec<Buffer>,
    guard_elements: usize,
    placement: Placement,
}

impl Buffers {
    pub fn new(device: &mut Device, guard_elements: usize, placement: Placement) -> Result<Self, DeviceError> {
        let mut pool = match device.pool.take() {
            Some(pool) => pool,
            None => Slab::on_device(device, POOL_BYTES)?,
        };
        pool.image.clear();
        pool.uploaded = 0;
        Ok(Self { slabs: vec![pool], list: Vec::with_capacity(16), guard_elements, placement })
    }

    /// Whether the device could hold `bytes` more.
    pub fn fits(&self, device: &Device, bytes: usize) -> bool {
        let held: usize = self.slabs[1..].iter().map(|slab| slab.image.len()).sum();
        held.saturating_add(bytes) as u64 <= device.info.free_memory / 10 * 9
    }

    pub fn add(
        &mut self,
        device: &mut Device,
        name: &'static str,
        contents: &Array,
        role: Role,
        place: PointerMode,
    ) -> Result<&Buffer, DeviceError> {
        let (ty, len) = (contents.ty, contents.bytes.len());
        let guard = (self.guard_elements * ty.size()).max(ALIGNMENT);
        let (before, after) = match (place, self.placement, role) {
            (PointerMode::Host, ..) => (HOST_GUARD, HOST_GUARD),
            (_, Placement::Offset, Role::Output) => (guard.next_multiple_of(ALIGNMENT) + ty.size(), guard),
            (_, Placement::PageEnd, Role::Input | Role::Output) => {
                // Libraries may ask for 16-byte alignment, so up to 15 bytes of guard remain.
                let padded = len.next_multiple_of(16);
                ((guard + padded).next_multiple_of(PAGE) - padded, padded - len)
            }
            _ => (guard.next_multiple_of(ALIGNMENT), guard),
        };
        let total = (before + len + after).next_multiple_of(if place == PointerMode::Host { 16 } else { ALIGNMENT });

        let pooled =
            place == PointerMode::Device && total <= LARGEST_POOLED && self.slabs[0].image.len() + total <= POOL_BYTES;
        match place {
            _ if pooled => {}
            PointerMode::Host => self.slabs.push(Slab::new(Memory::Host(vec![0; total / 16]))),
            PointerMode::Device if self.fits(device, total) => self.slabs.push(Slab::on_device(device, total)?),
            PointerMode::Device => return Err(DeviceError::TooLarge),
        }
        let index = if pooled { 0 } else { self.slabs.len() - 1 };
        let slab = &mut self.slabs[index];
        let start = slab.image.len();
        extend_with_poison(&mut slab.image, ty, before);
        slab.image.extend_from_slice(&contents.bytes);
        extend_with_poison(&mut slab.image, ty, total - before - len);
        slab.is_current = false;
        let base = match &mut slab.memory {
            Memory::Device { address } => *address,
            Memory::Host(words) => {
                bytemuck::cast_slice_mut(words).copy_from_slice(&slab.image);
                words.as_mut_ptr().expose_provenance() as u64
            }
        };
        let bounds = [start, start + before, start + before + len, start + total];
        Ok(self.list.push_mut(Buffer { name, role, place, address: base + bounds[1] as u64, ty, slab: index, bounds }))
    }

    /// Uploads what was added since the last call, and forgets what was seen: the library runs next.
    pub fn hand_over(&mut self, device: &mut Device) -> Result<(), DeviceError> {
        for slab in &mut self.slabs {
            if let (Memory::Device { address }, true) = (&slab.memory, slab.uploaded < slab.image.len()) {
                device.upload(address + slab.uploaded as u64, &slab.image[slab.uploaded..])?;
            }
            slab.uploaded = slab.image.len();
        }
        self.forget_what_was_seen();
        Ok(())
    }

    pub fn forget_what_was_seen(&mut self) {
        self.slabs.iter_mut().for_each(|slab| slab.is_current = false);
    }

    /// What buffer `index` was given.
    pub fn initial(&self, index: usize) -> Array {
        let Buffer { ty, slab, bounds, .. } = self.list[index];
        Array { ty, bytes: self.slabs[slab].image[bounds[1]..bounds[2]].to_vec() }
    }

    /// What buffer `index` holds now.
    pub fn current(&mut self, device: &mut Device, index: usize) -> Result<Array, DeviceError> {
        let Buffer { ty, slab, bounds, .. } = self.list[index];
        if self.list[index].place == PointerMode::Device && self.slabs[slab].uploaded < self.slabs[slab].image.len() {
            self.hand_over(device)?;
        }
        if let Some(address) = self.slabs[slab].if_large() {
            let mut bytes = vec![0; bounds[2] - bounds[1]];
            return device.download(address + bounds[1] as u64, &mut bytes).map(|()| Array { ty, bytes });
        }
        self.slabs[slab].refresh(device)?;
        Ok(Array { ty, bytes: self.slabs[slab].seen[bounds[1]..bounds[2]].to_vec() })
    }

    /// Describes the first guard or input that changed. A dead device is an error, never a finding.
    pub fn find_stray_write(&mut self, device: &mut Device) -> Result<Option<String>, DeviceError> {
        if self.slabs.iter().any(|slab| slab.uploaded < slab.image.len()) {
            self.hand_over(device)?;
        }
        // Either way this waits for the library, whose scalar results may still be on their way to the host.
        if self.slabs[0].image.is_empty() { device.synchronize() } else { self.slabs[0].refresh(device) }?;
        for buffer in &self.list {
            let (slab, [start, data, end, limit]) = (&mut self.slabs[buffer.slab], buffer.bounds);
            let input = (buffer.role == Role::Input).then_some(("the input", data..end));
            for (what, bytes) in
                [("the guard before", start..data), ("the guard after", end..limit)].into_iter().chain(input)
            {
                if !slab.holds(device, bytes.clone())? {
                    slab.refresh(device)?;
                    let mut changed = bytes.filter(|&byte| slab.image[byte] != slab.seen[byte]);
                    let size = buffer.ty.size();
                    let element = (changed.next().unwrap_or(data) as isize - data as isize).div_euclid(size as isize);
                    let (name, len, count) = (buffer.name, (end - data) / size, 1 + changed.count());
                    return Ok(Some(format!(
                        "{what} `{name}` ({len} elements) was written: {count} bytes changed, from element {element}"
                    )));
                }
            }
        }
        Ok(None)
    }

    /// Frees the large buffers and gives the pool back.
    pub fn release(self, device: &mut Device) -> Result<(), DeviceError> {
        let mut slabs = self.slabs.into_iter();
        device.pool = slabs.next();
        slabs.try_for_each(
            |slab| if let Memory::Device { address } = slab.memory { device.free(address) } else { Ok(()) },
        )
    }
}
