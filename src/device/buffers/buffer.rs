//! One buffer, wherever it lives, and the check that the library wrote only where it may.

use std::ops::Range;

use super::Role;
use super::dedicated::DedicatedBuffer;
use super::far::FarBuffer;
use super::pool::Pool;
use crate::data::array::Array;
use crate::data::bytes::Bytes;
use crate::data::options::PointerMode;
use crate::data::scalar::{DataType, Value};
use crate::device::runtime::{DeviceError, Runtime};

/// A write to a part of a buffer that the library must not change.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct StrayWrite {
    pub buffer: String,
    pub side: BufferSide,
}

/// A part of a buffer that the library must not change.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    serde::Serialize,
    serde::Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum BufferSide {
    /// The guard before the elements.
    Before,
    /// The guard after the elements.
    After,
    /// The elements of an input.
    Input,
    /// The elements of an output's array that are not part of the output: padding, or the other triangle.
    Gaps,
}

/// The place where a buffer lives.
pub(super) enum Memory {
    Pooled,
    Dedicated(Box<DedicatedBuffer>),
    Far(Box<FarBuffer>),
    Host {
        /// The memory that the library is given, in words so that it is aligned for every type.
        words: Vec<u128>,
        /// A copy of what it held at first.
        original: Vec<u8>,
    },
}

/// An array that is passed to the library, with a guard on each side.
pub struct Buffer {
    pub name: &'static str,
    pub role: Role,
    /// The memory that holds the buffer: the host's or the device's.
    pub location: PointerMode,
    /// The address of the first element.
    pub(in crate::device) address: u64,
    pub ty: DataType,
    /// The value, if the buffer is an input of one element.
    pub(in crate::device) scalar: Option<Value>,
    pub(super) memory: Memory,
    /// The byte range of the elements, within `memory`.
    pub(super) data: Range<usize>,
    /// The byte range of the elements and both guards, within `memory`.
    pub(super) extent: Range<usize>,
    pub(super) initial: Option<Array>,
}

impl Buffer {
    /// Returns the size of the elements in bytes, with any holes between them but without the guards.
    pub fn byte_count(&self) -> usize {
        self.data.len()
    }

    /// Returns the initial contents, if `BufferLayout::keeps_initial` asked for them to be kept.
    pub fn initial(&self) -> Option<&Array> {
        self.initial.as_ref()
    }

    pub(super) fn dedicated(&self) -> Option<&DedicatedBuffer> {
        match &self.memory {
            Memory::Dedicated(dedicated) => Some(dedicated),
            Memory::Pooled | Memory::Far(_) | Memory::Host { .. } => None,
        }
    }

    pub(super) fn dedicated_mut(&mut self) -> Option<&mut DedicatedBuffer> {
        match &mut self.memory {
            Memory::Dedicated(dedicated) => Some(dedicated),
            Memory::Pooled | Memory::Far(_) | Memory::Host { .. } => None,
        }
    }

    /// Returns the size of the elements in bytes, without any holes.
    pub fn stored_byte_count(&self) -> usize {
        match &self.memory {
            Memory::Far(far) => far.stored_byte_count(),
            Memory::Pooled | Memory::Dedicated(_) | Memory::Host { .. } => self.byte_count(),
        }
    }

    /// Returns the address of the byte at `position` in a download of this buffer.
    pub(in crate::device) fn address_of(&self, position: usize) -> u64 {
        match &self.memory {
            Memory::Far(far) => self.address + far.offset_of(position) as u64,
            Memory::Pooled | Memory::Dedicated(_) | Memory::Host { .. } => self.address + position as u64,
        }
    }

    /// Returns whether the buffer has a device allocation to itself.
    pub(super) fn has_own_allocation(&self) -> bool {
        self.location == PointerMode::Device && !matches!(self.memory, Memory::Pooled)
    }

    /// Returns what the buffer holds now.
    pub(super) fn download(&self, runtime: &mut Runtime, pool: &mut Pool) -> Result<Array, DeviceError> {
        let bytes = match &self.memory {
            Memory::Pooled => pool.download(runtime)?[self.data.clone()].into(),
            Memory::Host { words, .. } => bytemuck::cast_slice::<_, u8>(words)[self.data.clone()].into(),
            Memory::Dedicated(_) => runtime.read(self.address, self.byte_count())?,
            Memory::Far(far) => far.download(runtime)?,
        };
        Ok(Array { ty: self.ty, bytes })
    }

    /// Starts to overwrite a device buffer with `bytes`, which are laid out as a download is.
    pub(super) fn start_overwriting(&mut self, runtime: &mut Runtime, bytes: &Bytes) -> Result<(), DeviceError> {
        match &mut self.memory {
            Memory::Far(far) => far.start_overwriting(runtime, bytes),
            Memory::Pooled | Memory::Dedicated(_) | Memory::Host { .. } => runtime.start_upload(self.address, bytes),
        }
    }

    /// Appends a stray write, with its message, for each guard that has changed, and for an input or a trap that has.
    pub(super) fn find_stray_writes(
        &self,
        runtime: &mut Runtime,
        pool: &mut Pool,
        writes: &mut Vec<(StrayWrite, String)>,
    ) -> Result<(), DeviceError> {
        let regions = [
            (
                BufferSide::Before,
                "the guard before",
                self.extent.start..self.data.start,
            ),
            (BufferSide::After, "the guard after", self.data.end..self.extent.end),
            (BufferSide::Input, "the input", self.data.clone()),
        ];
        for (side, region, range) in regions {
            if side == BufferSide::Input && self.role != Role::Input {
                continue;
            }
            if let Some(change) = self.find_change(runtime, pool, range)? {
                writes.push(self.describe(side, region, &change));
            }
        }
        if let Memory::Far(far) = &self.memory
            && let Some(change) = far.find_change_in_traps(runtime)?
        {
            let side = match self.role {
                Role::Input => BufferSide::Input,
                Role::Output | Role::Workspace => BufferSide::Gaps,
            };
            let (write, message) = self.describe(side, "a gap of", &change);
            writes.push((
                write,
                message + ", which is where an offset lands that wraps at 32 bits",
            ));
        }
        Ok(())
    }

    fn describe(&self, side: BufferSide, region: &str, &Change { first, count }: &Change) -> (StrayWrite, String) {
        let len = self.byte_count() / self.ty.size();
        let element = (first as isize - self.data.start as isize).div_euclid(self.ty.size() as isize);
        let message = format!(
            "{region} `{}` ({len} elements) was written: {count} bytes changed, from element {element}",
            self.name
        );
        let buffer = self.name.into();
        (StrayWrite { buffer, side }, message)
    }

    fn find_change(
        &self,
        runtime: &mut Runtime,
        pool: &mut Pool,
        range: Range<usize>,
    ) -> Result<Option<Change>, DeviceError> {
        match &self.memory {
            Memory::Pooled => pool.find_change(runtime, range),
            Memory::Dedicated(dedicated) => dedicated.find_change(runtime, range),
            Memory::Far(far) => far.find_change(runtime, range),
            Memory::Host { words, original } => {
                let found = &bytemuck::cast_slice(words)[range.clone()];
                Ok(Change::between(&original[range.clone()], found, range.start))
            }
        }
    }
}

/// The offset of the first byte that changed, and the number of bytes that did.
pub(super) struct Change {
    pub first: usize,
    pub count: usize,
}

impl Change {
    /// Compares two slices that both start at offset `start`. Returns `None` if they are equal.
    pub fn between(before: &[u8], after: &[u8], start: usize) -> Option<Self> {
        if before == after {
            return None;
        }
        let mut changed = (0..before.len()).filter(|&byte| before[byte] != after[byte]);
        Some(Self {
            first: start + changed.next()?,
            count: 1 + changed.count(),
        })
    }
}
