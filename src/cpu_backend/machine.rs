//! The host library's "device": memory at addresses that the caller cannot touch, and opaque objects.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::thread::{self, ThreadId};

use rustc_hash::FxHashMap;

use super::element::Element;
use crate::api::status::Status;
use crate::data::scalar::{DataType, real};

/// No process can map these, so a stray dereference by the caller faults as it would with a real GPU.
const FIRST_ADDRESS: u64 = 0x4000_0000_0000_0000;
const GAP: u64 = 1 << 21;

/// Contents by address. They are shared between the memory and a graph, until one side touches them.
#[derive(Clone, Default)]
pub struct Allocations(BTreeMap<u64, Arc<Vec<u8>>>);

/// An access outside every allocation is an illegal address, as on a GPU.
#[derive(Default)]
pub struct Memory {
    allocations: Allocations,
    /// For each thread that is capturing a stream, what its calls have touched, as it was before.
    captures: Vec<(ThreadId, Allocations)>,
    used: u64,
}

impl Memory {
    pub fn allocate(&mut self, bytes: usize) -> Result<u64, Status> {
        let mut contents = Vec::new();
        contents.try_reserve_exact(bytes).map_err(|_| Status::OutOfMemory)?;
        contents.resize(bytes, 0);
        let address = FIRST_ADDRESS + self.used;
        self.used += (bytes as u64).next_multiple_of(GAP) + GAP;
        self.allocations.0.insert(address, Arc::new(contents));
        Ok(address)
    }

    pub fn free(&mut self, address: u64) -> Result<(), Status> {
        self.allocations
            .0
            .remove(&address)
            .map(drop)
            .ok_or(Status::InvalidValue)
    }

    pub fn bytes(&mut self, address: u64, count: usize) -> Result<&mut [u8], Status> {
        if count == 0 {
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
        if let Some((_, before)) = self
            .captures
            .iter_mut()
            .find(|(owner, _)| *owner == thread::current().id())
        {
            before.0.entry(*start).or_insert_with(|| contents.clone());
        }
        let offset = (address - start) as usize;
        Arc::make_mut(contents)
            .get_mut(offset..offset.saturating_add(count))
            .ok_or(Status::IllegalAddress)
    }

    pub fn begin_capture(&mut self) {
        self.captures.push((thread::current().id(), Allocations::default()));
    }

    /// Undoes this thread's calls since `begin_capture`, and gives what they left.
    pub fn end_capture(&mut self) -> Option<Allocations> {
        let own = self
            .captures
            .iter()
            .position(|(owner, _)| *owner == thread::current().id())?;
        let (_, before) = self.captures.swap_remove(own);
        Some(self.exchange(before))
    }

    /// Puts `contents` into those of its allocations that still exist, and gives what they held.
    pub fn exchange(&mut self, mut contents: Allocations) -> Allocations {
        for (address, other) in &mut contents.0 {
            self.allocations
                .0
                .get_mut(address)
                .into_iter()
                .for_each(|own| std::mem::swap(own, other));
        }
        contents
    }

    /// `len` elements that are stored as `ty`, converted to `T`.
    pub fn load_as<T: Element>(&mut self, address: u64, ty: DataType, len: usize) -> Result<Vec<T>, Status> {
        let stored = self.bytes(address, len * ty.size())?.chunks_exact(ty.size());
        Ok(if ty == T::TYPE {
            stored.map(bytemuck::pod_read_unaligned).collect()
        } else {
            stored.map(|element| T::narrow(ty.decode(element))).collect()
        })
    }

    pub fn store_as<T: Element>(&mut self, address: u64, ty: DataType, values: &[T]) -> Result<(), Status> {
        let stored = self.bytes(address, values.len() * ty.size())?;
        if ty == T::TYPE {
            stored.copy_from_slice(bytemuck::cast_slice(values));
        } else {
            stored
                .chunks_exact_mut(ty.size())
                .zip(values)
                .for_each(|(element, value)| ty.encode(value.widen(), element));
        }
        Ok(())
    }

    /// Indices less `base`. One below the base would send a kernel out of bounds.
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
        stored
            .zip(indices)
            .for_each(|(element, index)| ty.encode(real((index + base) as f64), element));
        Ok(())
    }
}

#[derive(Default)]
pub struct Machine {
    pub memory: Memory,
    /// After a fault, for the rest of the process.
    pub is_lost: bool,
    objects: FxHashMap<u64, Box<dyn Any + Send>>,
    created: u64,
}

impl Machine {
    pub fn insert(&mut self, object: impl Any + Send) -> u64 {
        self.created += 1;
        self.objects.insert(self.created, Box::new(object));
        self.created
    }

    pub fn object<T: Any>(&mut self, id: u64) -> Result<&mut T, Status> {
        self.objects
            .get_mut(&id)
            .and_then(|object| object.downcast_mut())
            .ok_or(Status::InvalidPointer)
    }

    pub fn remove(&mut self, id: u64) -> Result<(), Status> {
        self.objects.remove(&id).map(drop).ok_or(Status::InvalidPointer)
    }
}
