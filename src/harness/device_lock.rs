//! Divides a worker's device between its cases.
//!
//! An ordinary case takes one of a few *slots*. A slot has its own handles, memory and copy stream, so that uploads,
//! downloads and checks of guards overlap. The library's kernels all go to the null stream, and run one at a time.
//! Any other case takes the whole device, and waits until every slot is empty.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use super::device_set::DeviceSet;
use super::library_lock::LibraryLock;
use crate::device::buffers::LateWrite;
use crate::device::gpu::Device;
use crate::device::runtime::DeviceError;
use crate::verdict::Sharing;

/// A case may take a slot if its arrays need at most the device's free memory divided by this. That leaves room for
/// the other slots, and for workspaces that are several times larger than the arrays.
const SLOT_MEMORY_DIVISOR: u64 = 32;
/// The free memory that each slot must have, for the workspaces of its handles.
const MIN_FREE_BYTES_PER_SLOT: u64 = 1 << 30;
/// The maximum number of other cases that are remembered as having shared the device with one case.
const MAX_NEIGHBOURS: usize = 16;

/// The state of one slot.
enum Slot {
    Unopened,
    Empty(Box<Device>),
    Taken { case: u64, neighbours: Vec<u64> },
}

/// A worker's device. The order in which cases first take it, or a slot of it, gives each case its *turn*.
pub(super) struct DeviceLock {
    /// The device as a whole. Each case in a slot holds a read lock.
    whole: RwLock<DeviceSet>,
    /// The number of cases that are waiting for the whole device.
    waiting_for_whole: AtomicUsize,
    slots: Mutex<Vec<Slot>>,
    slot_emptied: Condvar,
    pub library: LibraryLock,
    pub architecture: String,
    /// The size of the largest case that may take a slot, or `None` if there are no slots.
    max_slot_bytes: Option<u64>,
}

/// A case's hold on a slot. If it is dropped without `release`, the slot stays taken.
pub(super) struct SlotLease<'a> {
    lock: &'a DeviceLock,
    index: usize,
    /// The slot's device, or `None` before its first use.
    device: Option<Box<Device>>,
    whole: RwLockReadGuard<'a, DeviceSet>,
}

impl DeviceLock {
    /// Divides `device` into at most `max_slots` slots.
    pub fn new(device: Device, max_slots: usize) -> Self {
        let free_memory = device.info.free_memory;
        let slot_count = max_slots.min((free_memory / MIN_FREE_BYTES_PER_SLOT) as usize);
        Self {
            architecture: device.info.architecture.clone(),
            max_slot_bytes: (slot_count > 1).then_some(free_memory / SLOT_MEMORY_DIVISOR),
            whole: RwLock::new(DeviceSet::new(device)),
            waiting_for_whole: AtomicUsize::new(0),
            slots: Mutex::new((0..slot_count).map(|_| Slot::Unopened).collect()),
            slot_emptied: Condvar::new(),
            library: LibraryLock::default(),
        }
    }

    /// Returns whether a case whose arrays take `bytes` on the device may take a slot.
    pub fn has_slot_for(&self, bytes: u64) -> bool {
        self.max_slot_bytes.is_some_and(|max| bytes <= max)
    }

    /// Waits for the whole device. Returns `None` if a case panicked while it held the device.
    pub fn acquire_whole(&self) -> Option<RwLockWriteGuard<'_, DeviceSet>> {
        self.waiting_for_whole.fetch_add(1, Relaxed);
        let whole = self.whole.write().ok();
        self.waiting_for_whole.fetch_sub(1, Relaxed);
        whole
    }

    /// Returns whether any case is waiting for the whole device.
    pub fn is_whole_awaited(&self) -> bool {
        self.waiting_for_whole.load(Relaxed) > 0
    }

    /// Waits for a slot for the case with this number. Returns `None` like `acquire_whole`.
    pub fn acquire_slot(&self, case: u64) -> Option<SlotLease<'_>> {
        let whole = self.whole.read().ok()?;
        let mut slots = self.lock_slots();
        // Slots are opened in order, so another is opened only if all those before it are taken.
        let index = loop {
            match slots.iter().position(|slot| !matches!(slot, Slot::Taken { .. })) {
                Some(index) => break index,
                None => slots = self.slot_emptied.wait(slots).unwrap_or_else(PoisonError::into_inner),
            }
        };
        let mut neighbours = Vec::new();
        for slot in slots.iter_mut() {
            if let Slot::Taken {
                case: other,
                neighbours: others,
            } = slot
            {
                neighbours.push(*other);
                if others.len() < MAX_NEIGHBOURS {
                    others.push(case);
                }
            }
        }
        let device = match std::mem::replace(&mut slots[index], Slot::Taken { case, neighbours }) {
            Slot::Empty(device) => Some(device),
            Slot::Unopened | Slot::Taken { .. } => None,
        };
        Some(SlotLease {
            lock: self,
            index,
            device,
            whole,
        })
    }

    /// Looks for stray stores that no session has found yet. It finds none if the device is held or dead.
    pub fn find_late_writes(&self) -> Vec<LateWrite> {
        let Ok(mut whole) = self.whole.try_write() else {
            return Vec::new();
        };
        let mut writes = Vec::from_iter(whole.own().find_late_write().ok().flatten());
        for slot in self.lock_slots().iter_mut() {
            if let Slot::Empty(device) = slot {
                writes.extend(device.find_late_write().ok().flatten());
            }
        }
        writes
    }

    fn lock_slots(&self) -> MutexGuard<'_, Vec<Slot>> {
        self.slots.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl SlotLease<'_> {
    /// Returns the slot's device, and opens it if this is its first use.
    pub fn device(&mut self) -> Result<&mut Device, DeviceError> {
        let device = match self.device.take() {
            Some(device) => device,
            None => Box::new(self.whole.open_slot()?),
        };
        Ok(self.device.insert(device))
    }

    /// Empties the slot, and adds it and the cases that shared the device meanwhile to `sharing`.
    pub fn release(self, sharing: &mut Sharing) {
        self.describe(sharing);
        self.lock.lock_slots()[self.index] = self.device.map_or(Slot::Unopened, Slot::Empty);
        self.lock.slot_emptied.notify_one();
    }

    /// Works like `release`, but keeps the slot for ever. Every later case then knows that it was not alone on a
    /// damaged device.
    pub fn abandon(self, sharing: &mut Sharing) {
        self.describe(sharing);
        std::mem::forget(self);
    }

    fn describe(&self, sharing: &mut Sharing) {
        sharing.slot = Some(self.index);
        if let Slot::Taken { neighbours, .. } = &mut self.lock.lock_slots()[self.index] {
            sharing.neighbours.append(neighbours);
        }
    }
}
