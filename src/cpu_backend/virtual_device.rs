//! A device of the CPU backend: memory at addresses that the caller cannot dereference, and opaque objects.

use std::any::Any;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::thread::{self, ThreadId};

use rustc_hash::FxHashMap;

use super::allocation::Allocation;
use super::element::Element;
use super::graphs::Captures;
use super::streams::Streams;
use crate::api::status::Status;
use crate::data::scalar::{DataType, real};

pub const DEVICE_COUNT: usize = 8;

thread_local! {
    /// The index of the device that this thread's calls go to.
    pub static CURRENT_DEVICE: Cell<usize> = const { Cell::new(0) };
}

/// The number of addresses, and of object ids, that each device has. One device's are invalid on every other.
const IDS_PER_DEVICE: u64 = 1 << 56;
/// The lowest device address. No process can map it, so a caller that dereferences one faults, as with a real GPU.
const FIRST_ADDRESS: u64 = 0x4000_0000_0000_0000;
/// The minimum number of unmapped bytes between two allocations.
const GAP: u64 = 1 << 21;

/// The contents of allocations, by address. A capture shares them with the memory until the memory accesses them.
#[derive(Default)]
struct Allocations(BTreeMap<u64, Arc<Allocation>>);

/// The device's memory. An access outside every allocation is an illegal address, as on a GPU.
#[derive(Default)]
pub struct Memory {
    allocations: Allocations,
    /// Each thread that is capturing a stream, with the earlier contents of the allocations that it has accessed.
    captures: Vec<(ThreadId, Allocations)>,
    /// The amount of address space that has been handed out. Addresses are never reused.
    used: u64,
    /// The number of accesses so far.
    pub access_count: u64,
    /// The tick of the current call, if that is on the null stream.
    pub tick: Option<u64>,
    /// The tick at which the null stream last accessed each allocation, by its address.
    last_ticks: BTreeMap<u64, u64>,
}

impl Memory {
    pub fn allocate(&mut self, bytes: usize) -> Result<u64, Status> {
        let contents = Allocation::zeroed(bytes).ok_or(Status::OutOfMemory)?;
        let address = FIRST_ADDRESS + self.used;
        self.used += (bytes as u64).next_multiple_of(GAP) + GAP;
        self.allocations.0.insert(address, Arc::new(contents));
        self.last_ticks.insert(address, 0);
        Ok(address)
    }

    pub fn free(&mut self, address: u64) -> Result<(), Status> {
        self.last_ticks.remove(&address);
        self.allocations.0.remove(&address).ok_or(Status::InvalidValue)?;
        Ok(())
    }

    /// Returns the `len` bytes at `address`, which must lie within one allocation.
    pub fn bytes(&mut self, address: u64, len: usize) -> Result<&mut [u8], Status> {
        if len == 0 {
            return Ok(&mut []);
        }
        if address == 0 {
            return Err(Status::InvalidPointer);
        }
        let (start, contents) = self
            .allocations
            .0
            .range_mut(..=address)
            .next_back()
            .ok_or(Status::IllegalAddress)?;
        self.access_count += 1;
        let capture = self
            .captures
            .iter_mut()
            .find(|(owner, _)| *owner == thread::current().id());
        if let Some((_, before)) = capture {
            before.0.entry(*start).or_insert_with(|| contents.clone());
        }
        if let Some(tick) = self.tick {
            self.last_ticks.insert(*start, tick);
        }
        let offset = (address - start) as usize;
        Arc::make_mut(contents)
            .get_mut(offset..offset.saturating_add(len))
            .ok_or(Status::IllegalAddress)
    }

    /// Returns the total size of the allocations.
    pub fn allocated_bytes(&self) -> u64 {
        self.allocations.0.values().map(|contents| contents.len() as u64).sum()
    }

    /// Returns the tick at which the null stream last accessed the allocation that holds `address`.
    pub fn last_tick(&self, address: u64) -> u64 {
        self.last_ticks
            .range(..=address)
            .next_back()
            .map_or(0, |(_, &tick)| tick)
    }

    /// Returns whether this thread is capturing a stream.
    pub fn is_capturing(&self) -> bool {
        self.captures.iter().any(|(owner, _)| *owner == thread::current().id())
    }

    /// Starts to record this thread's accesses, so that `end_capture` can undo them.
    pub fn begin_capture(&mut self) {
        self.captures.push((thread::current().id(), Allocations::default()));
    }

    /// Undoes this thread's calls since `begin_capture`, in the allocations that still exist.
    pub fn end_capture(&mut self) {
        let thread = thread::current().id();
        let Some(index) = self.captures.iter().position(|(owner, _)| *owner == thread) else {
            return;
        };
        let (_, before) = self.captures.swap_remove(index);
        for (address, contents) in before.0 {
            if let Some(current) = self.allocations.0.get_mut(&address) {
                *current = contents;
            }
        }
    }

    /// Reads `len` elements that are stored as `ty`, and converts them to `T`.
    pub fn load_as<T: Element>(&mut self, address: u64, ty: DataType, len: usize) -> Result<Vec<T>, Status> {
        let stored = self.bytes(address, len * ty.size())?.chunks_exact(ty.size());
        Ok(if ty == T::TYPE {
            stored.map(bytemuck::pod_read_unaligned).collect()
        } else {
            stored.map(|element| T::narrow(ty.decode(element))).collect()
        })
    }

    /// Converts `values` to `ty`, and writes them.
    pub fn store_as<T: Element>(&mut self, address: u64, ty: DataType, values: &[T]) -> Result<(), Status> {
        let stored = self.bytes(address, values.len() * ty.size())?;
        if ty == T::TYPE {
            stored.copy_from_slice(bytemuck::cast_slice(values));
        } else {
            for (element, value) in stored.chunks_exact_mut(ty.size()).zip(values) {
                ty.encode(value.widen(), element);
            }
        }
        Ok(())
    }

    /// Reads indices, and subtracts `base`. An index below the base is an illegal address, as it would be in a kernel.
    pub fn load_indices(&mut self, address: u64, ty: DataType, len: usize, base: usize) -> Result<Vec<usize>, Status> {
        let stored = self.bytes(address, len * ty.size())?.chunks_exact(ty.size());
        let index =
            |element| usize::try_from(ty.decode(element).re as i64 - base as i64).map_err(|_| Status::IllegalAddress);
        stored.map(index).collect()
    }

    pub fn store_indices(&mut self, address: u64, ty: DataType, indices: &[usize], base: usize) -> Result<(), Status> {
        let stored = self
            .bytes(address, indices.len() * ty.size())?
            .chunks_exact_mut(ty.size());
        for (element, index) in stored.zip(indices) {
            ty.encode(real((index + base) as f64), element);
        }
        Ok(())
    }
}

/// The whole state of one device.
pub struct VirtualDevice {
    pub memory: Memory,
    pub streams: Streams,
    pub captures: Captures,
    /// True after an illegal access, for the rest of the process.
    pub is_lost: bool,
    objects: FxHashMap<u64, Box<dyn Any + Send>>,
    created_count: u64,
}

impl VirtualDevice {
    pub fn new(index: usize) -> Self {
        let first_id = index as u64 * IDS_PER_DEVICE;
        Self {
            memory: Memory {
                used: first_id,
                ..Memory::default()
            },
            streams: Streams::default(),
            captures: Captures::default(),
            is_lost: false,
            objects: FxHashMap::default(),
            created_count: first_id,
        }
    }

    /// Does what the host's wait for `stream` implies.
    pub fn wait(&mut self, stream: u64) -> Result<(), Status> {
        self.streams.wait(stream, &mut self.memory)
    }

    pub fn wait_for_all(&mut self) -> Result<(), Status> {
        self.streams.wait_for_all(&mut self.memory)
    }

    /// Prepares for work on `stream` that is done at once.
    pub fn begin_work(&mut self, stream: u64) -> Result<(), Status> {
        self.streams.begin_work(stream, &mut self.memory)
    }

    /// Stores an object, and returns the id that the caller sees as its address.
    pub fn insert(&mut self, object: impl Any + Send) -> u64 {
        self.created_count += 1;
        self.objects.insert(self.created_count, Box::new(object));
        self.created_count
    }

    pub fn object<T: Any>(&mut self, id: u64) -> Result<&mut T, Status> {
        self.objects
            .get_mut(&id)
            .and_then(|object| object.downcast_mut())
            .ok_or(Status::InvalidPointer)
    }

    pub fn remove(&mut self, id: u64) -> Result<(), Status> {
        self.objects.remove(&id).ok_or(Status::InvalidPointer)?;
        Ok(())
    }
}
