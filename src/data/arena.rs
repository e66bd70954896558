//! The arena: memory that large arrays reuse from case to case.
//!
//! It is never returned to the system. So no page is faulted in twice, and a device can pin the memory once and copy to
//! and from it directly. The arena grows by *regions*, and each region is pinned in *pieces*. One mutex guards the free
//! lists, and is held only to take or return a [`Lease`].

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use memmap2::MmapRaw;

/// The number of bytes that a device pins at a time. No single copy may span two pieces.
const PIECE: usize = 8 << 20;
const MIN_REGION_LEN: usize = 32 * PIECE;
const ALIGNMENT: usize = 256;

static ARENA: Mutex<Arena> = Mutex::new(Arena {
    regions: Vec::new(),
    limit: 0,
});

struct Arena {
    regions: Vec<(&'static Region, FreeList)>,
    limit: usize,
}

struct Region {
    pages: MmapRaw,
    /// One flag for each piece, which is set once the piece is pinned.
    pinnings: Vec<Once>,
}

/// Lets the arena grow to `bytes`. Until this is called, no lease is granted.
pub fn set_limit(bytes: usize) {
    lock_arena().limit = bytes;
}

fn lock_arena() -> MutexGuard<'static, Arena> {
    ARENA.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Arena {
    /// Maps a new region of at least `size` bytes. Returns `None` if the limit or the system does not allow it.
    fn add_region(&mut self, size: usize) -> Option<()> {
        let used: usize = self.regions.iter().map(|(region, _)| region.pages.len()).sum();
        let room = self.limit.checked_sub(used)? / PIECE * PIECE;
        let len = size.checked_next_power_of_two()?.max(MIN_REGION_LEN).min(room);
        if len < size {
            return None;
        }
        let region = Box::leak(Box::new(Region {
            pages: crate::os::map_pages(len).ok()?,
            pinnings: (0..len / PIECE).map(|_| Once::new()).collect(),
        }));
        self.regions.push((region, FreeList::of(len)));
        Some(())
    }

    /// Takes `size` bytes from the first region that has room for them.
    fn take(&mut self, size: usize) -> Option<Lease> {
        for (region_index, (region, free)) in self.regions.iter_mut().enumerate() {
            if let Some(start) = free.take(size) {
                return Some(Lease {
                    region,
                    region_index,
                    bytes: start..start + size,
                });
            }
        }
        None
    }
}

/// Exclusive use of some bytes of the arena, until this is dropped. They start with whatever their last user left.
pub struct Lease {
    region: &'static Region,
    region_index: usize,
    bytes: Range<usize>,
}

/// The part of a lease that lies in one piece of the arena.
pub struct LeasePart {
    /// The byte range of this part, relative to the start of the lease.
    pub bytes: Range<usize>,
    pub piece_start: *mut u8,
    pub piece_len: usize,
    /// The flag that makes sure that the piece is pinned only once.
    pub pinning: &'static Once,
}

impl Lease {
    /// Leases at least `len` bytes, or returns `None` if the arena is full.
    pub fn of(len: usize) -> Option<Self> {
        let size = len.max(1).checked_next_multiple_of(ALIGNMENT)?;
        let mut arena = lock_arena();
        if let Some(lease) = arena.take(size) {
            return Some(lease);
        }
        arena.add_region(size)?;
        arena.take(size)
    }

    pub fn start(&self) -> *mut u8 {
        self.region.pages.as_mut_ptr().wrapping_add(self.bytes.start)
    }

    /// Splits the first `len` bytes of this lease at the boundaries between pieces.
    pub fn parts(&self, len: usize) -> impl Iterator<Item = LeasePart> {
        assert!(len <= self.bytes.len(), "the parts must lie inside the lease");
        let start = self.bytes.start;
        let end = self.bytes.start + len;
        (start / PIECE..end.div_ceil(PIECE)).map(move |piece| LeasePart {
            bytes: (piece * PIECE).max(start) - start..((piece + 1) * PIECE).min(end) - start,
            piece_start: self.region.pages.as_mut_ptr().wrapping_add(piece * PIECE),
            piece_len: PIECE,
            pinning: &self.region.pinnings[piece],
        })
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let mut arena = lock_arena();
        let (_, free) = &mut arena.regions[self.region_index];
        free.release(self.bytes.clone());
    }
}

/// A region's free ranges, as a map from start to end. Adjacent ranges are always merged.
struct FreeList(BTreeMap<usize, usize>);

impl FreeList {
    fn of(len: usize) -> Self {
        Self(BTreeMap::from([(0, len)]))
    }

    /// Allocates `len` bytes at the lowest address that fits, so that as few pages as possible are ever touched.
    fn take(&mut self, len: usize) -> Option<usize> {
        let (&start, &end) = self.0.iter().find(|(start, end)| *end - *start >= len)?;
        self.0.remove(&start);
        if start + len < end {
            self.0.insert(start + len, end);
        }
        Some(start)
    }

    /// Frees a range, and merges it with its free neighbours.
    fn release(&mut self, Range { mut start, end }: Range<usize>) {
        let end = self.0.remove(&end).unwrap_or(end);
        if let Some((&previous_start, &previous_end)) = self.0.range(..start).next_back()
            && previous_end == start
        {
            start = previous_start;
        }
        self.0.insert(start, end);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::random::Random;

    #[test]
    fn no_two_ranges_overlap_and_all_merge_back_into_one() {
        let mut free = FreeList::of(1000);
        let mut taken = Vec::<Range<usize>>::new();
        let mut random = Random::new(1);
        for _ in 0..2000 {
            let len = 1 + random.below(100);
            match free.take(len) {
                Some(start) => {
                    assert!(
                        start + len <= 1000
                            && taken
                                .iter()
                                .all(|range| range.end <= start || start + len <= range.start)
                    );
                    taken.push(start..start + len);
                }
                None => free.release(taken.swap_remove(random.below(taken.len()))),
            }
        }
        for range in taken {
            free.release(range);
        }
        assert_eq!(free.0, FreeList::of(1000).0);
    }

    #[test]
    fn the_parts_of_a_lease_cover_it_and_each_lies_in_its_piece() {
        set_limit(MIN_REGION_LEN);
        let _first = Lease::of(1000);
        let len = 2 * PIECE + 5;
        let lease = Lease::of(len).unwrap();
        let mut covered = 0;
        for LeasePart {
            bytes,
            piece_start,
            piece_len,
            ..
        } in lease.parts(len)
        {
            assert_eq!(std::mem::replace(&mut covered, bytes.end), bytes.start);
            let offset = lease.start().addr() + bytes.start - piece_start.addr();
            assert!(offset + bytes.len() <= piece_len);
        }
        assert_eq!(covered, len);
        assert!(Lease::of(MIN_REGION_LEN + 1).is_none());
    }
}
