//! Buffers whose elements lie far apart, of which only some ranges are ever written or read.
//!
//! The allocation spans the whole operand. Three kinds of range in it are filled, and the rest is left as it came:
//!
//! - The *pieces* of the array, which hold the elements with a margin of poison around them.
//! - The two guards.
//! - The *traps*, which hold poison wherever an offset would land that wraps at 32 bits. So a wrapped read gives NaN,
//!   and a wrapped store is seen. An offset that wraps to outside the allocation is left to fault.

use std::ops::Range;

use memmap2::MmapMut;

use super::Change;
use super::allocations::Allocation;
use super::layout::BufferSpec;
use crate::data::array::{Array, fill_with_poison};
use crate::data::bytes::Bytes;
use crate::data::spread::{Piece, Spread, traps};
use crate::device::backend::BackendKind;
use crate::device::info::DeviceInfo;
use crate::device::runtime::{DeviceError, Runtime};

/// The address space that a case may take on the CPU backend, where memory costs nothing until it is touched.
const HOST_ADDRESS_SPACE: u64 = 1 << 40;

/// Returns the number of bytes that a case's buffers may span on a device, with their holes.
pub fn far_capacity(runtime: &Runtime, info: &DeviceInfo) -> u64 {
    match runtime.backend().kind() {
        BackendKind::Host => HOST_ADDRESS_SPACE.max(info.free_memory),
        BackendKind::Hip | BackendKind::Cuda => info.free_memory,
    }
}

enum Space {
    Device(Allocation),
    Host(MmapMut),
}

/// A guarded buffer with holes. Its ranges are in bytes from the start of the first guard, unless they are a piece's.
pub(super) struct FarBuffer {
    space: Space,
    /// The address of the first guard.
    pub address: u64,
    spec: BufferSpec,
    pieces: Vec<Piece>,
    traps: Vec<Range<usize>>,
    /// The array that the pieces were first filled from.
    uploaded: Bytes,
}

impl FarBuffer {
    /// Lays out a buffer at the end of `allocation`. It holds nothing until `start_filling`.
    pub fn on_device(allocation: Allocation, spec: BufferSpec, array: &Array, spread: &Spread) -> Self {
        let address = allocation.end() - spec.total as u64;
        Self::new(Space::Device(allocation), address, spec, array, spread)
    }

    /// Lays out a buffer in new memory on the host. It holds nothing until `start_filling`.
    pub fn on_host(spec: BufferSpec, array: &Array, spread: &Spread) -> Result<Self, DeviceError> {
        let mut pages = crate::os::map_sparse_pages(spec.total).map_err(|_| DeviceError::TooLarge)?;
        let address = pages.as_mut_ptr().expose_provenance() as u64;
        Ok(Self::new(Space::Host(pages), address, spec, array, spread))
    }

    fn new(space: Space, address: u64, spec: BufferSpec, array: &Array, spread: &Spread) -> Self {
        let pieces = spread.pieces(array.len(), array.ty.size());
        Self {
            space,
            address,
            traps: traps(&pieces).iter().map(|trap| after_guard(&spec, trap)).collect(),
            spec,
            pieces,
            uploaded: array.bytes.clone(),
        }
    }

    pub fn stored_byte_count(&self) -> usize {
        self.uploaded.len()
    }

    /// Returns how far from the first element the array's byte at `position` lies.
    pub fn offset_of(&self, position: usize) -> usize {
        let piece = &self.pieces[self.pieces.partition_point(|piece| piece.stored.end <= position)];
        piece.in_memory.start + (position - piece.stored.start)
    }

    /// Starts to fill the guards, the traps and the pieces.
    pub fn start_filling(&mut self, runtime: &mut Runtime) -> Result<(), DeviceError> {
        for range in self.spec.guards().into_iter().chain(self.traps.clone()) {
            self.start_writing(runtime, range.start, &self.poison(range.len()))?;
        }
        self.start_overwriting(runtime, &self.uploaded.clone())
    }

    /// Starts to fill the pieces from the array `bytes`.
    pub fn start_overwriting(&mut self, runtime: &mut Runtime, bytes: &Bytes) -> Result<(), DeviceError> {
        for index in 0..self.pieces.len() {
            let Piece { stored, in_memory } = &self.pieces[index];
            let start = after_guard(&self.spec, in_memory).start;
            self.start_writing(runtime, start, &bytes[stored.clone()].into())?;
        }
        Ok(())
    }

    /// Returns the array that the pieces hold now.
    pub fn download(&self, runtime: &mut Runtime) -> Result<Bytes, DeviceError> {
        let mut bytes = Bytes::to_overwrite(self.uploaded.len());
        for (piece, found) in self.pieces.iter().zip(self.read(runtime, &self.piece_ranges())?) {
            bytes[piece.stored.clone()].copy_from_slice(&found);
        }
        Ok(bytes)
    }

    /// Returns how `range` has changed. It is a guard, or else the elements, of which only the pieces are read.
    pub fn find_change(&self, runtime: &mut Runtime, range: Range<usize>) -> Result<Option<Change>, DeviceError> {
        if range != self.spec.data {
            return self.compare(runtime, &[range], |_, len| self.poison(len));
        }
        let expected = |index: usize, _| self.uploaded[self.pieces[index].stored.clone()].into();
        self.compare(runtime, &self.piece_ranges(), expected)
    }

    pub fn find_change_in_traps(&self, runtime: &mut Runtime) -> Result<Option<Change>, DeviceError> {
        self.compare(runtime, &self.traps, |_, len| self.poison(len))
    }

    /// Ends the buffer, and returns its device memory if it has any.
    pub fn into_allocation(self) -> Option<Allocation> {
        match self.space {
            Space::Device(allocation) => Some(allocation),
            Space::Host(_) => None,
        }
    }

    fn piece_ranges(&self) -> Vec<Range<usize>> {
        let pieces = self.pieces.iter();
        pieces.map(|piece| after_guard(&self.spec, &piece.in_memory)).collect()
    }

    /// Returns the contents of a guard or a trap. They are not in the arena, which is for a few large arrays.
    fn poison(&self, len: usize) -> Bytes {
        let mut bytes = vec![0; len];
        fill_with_poison(&mut bytes, self.spec.ty, self.spec.guard_mark);
        bytes.into()
    }

    /// Compares each of `ranges` with `expected(its index, its length)`, and returns all their changes as one.
    fn compare(
        &self,
        runtime: &mut Runtime,
        ranges: &[Range<usize>],
        expected: impl Fn(usize, usize) -> Bytes,
    ) -> Result<Option<Change>, DeviceError> {
        let found = self.read(runtime, ranges)?;
        let changes = (ranges.iter().zip(found).enumerate())
            .filter_map(|(index, (range, found))| Change::between(&expected(index, range.len()), &found, range.start));
        Ok(changes.reduce(|earliest, later| Change {
            count: earliest.count + later.count,
            ..earliest
        }))
    }

    fn start_writing(&mut self, runtime: &mut Runtime, start: usize, bytes: &Bytes) -> Result<(), DeviceError> {
        match &mut self.space {
            Space::Device(_) => runtime.start_upload(self.address + start as u64, bytes)?,
            Space::Host(pages) => pages[start..][..bytes.len()].copy_from_slice(bytes),
        }
        Ok(())
    }

    fn read(&self, runtime: &mut Runtime, ranges: &[Range<usize>]) -> Result<Vec<Bytes>, DeviceError> {
        if let Space::Host(pages) = &self.space {
            return Ok(ranges.iter().map(|range| pages[range.clone()].into()).collect());
        }
        let mut found: Vec<Bytes> = ranges.iter().map(|range| Bytes::to_overwrite(range.len())).collect();
        let addresses = ranges.iter().map(|range| self.address + range.start as u64);
        runtime.download_all(addresses.zip(&mut found))?;
        Ok(found)
    }
}

/// Converts a range that is counted from the first element into one that is counted from the first guard.
fn after_guard(spec: &BufferSpec, range: &Range<usize>) -> Range<usize> {
    spec.data.start + range.start..spec.data.start + range.end
}
