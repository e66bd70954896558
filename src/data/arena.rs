//! The memory that large arrays share from case to case. It is never given back, so no page is faulted in twice, and
//! a device can pin it once and copy to and from it directly.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Mutex, Once, PoisonError};

use memmap2::MmapRaw;

/// What a device pins at a time. No copy may span two such pieces.
const PIECE: usize = 8 << 20;
const SMALLEST_REGION: usize = 32 * PIECE;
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
    /// One for each piece.
    pinnings: Vec<Once>,
}

/// Lets the arena grow to `bytes`. Until then it lends nothing.
pub fn set_limit(bytes: usize) {
    ARENA.lock().unwrap_or_else(PoisonError::into_inner).limit = bytes;
}

/// Bytes of the arena that nothing else uses until this is dropped. They hold what their last user left.
pub struct Lease {
    region: &'static Region,
    /// The region's place in the arena.
    number: usize,
    bytes: Range<usize>,
}

/// The part of a lease that lies in one piece of the arena.
pub struct Part {
    /// Within the lease.
    pub bytes: Range<usize>,
    pub piece_start: *mut u8,
    pub piece_len: usize,
    /// For whoever pins the piece first.
    pub pinning: &'static Once,
}

impl Lease {
    /// `None` once the arena is full.
    pub fn of(len: usize) -> Option<Self> {
        let Arena { regions, limit } = &mut *ARENA.lock().unwrap_or_else(PoisonError::into_inner);
        let size = len.max(1).checked_next_multiple_of(ALIGNMENT)?;
        let lease = |(number, (region, free)): (usize, &mut (&'static Region, FreeList))| {
            free.take(size).map(|start| Self {
                region,
                number,
                bytes: start..start + size,
            })
        };
        regions.iter_mut().enumerate().find_map(lease).or_else(|| {
            let room = limit.checked_sub(regions.iter().map(|(region, _)| region.pages.len()).sum())? / PIECE * PIECE;
            let wanted = size.checked_next_power_of_two()?.max(SMALLEST_REGION);
            let region_len = Some(wanted.min(room)).filter(|&region_len| region_len >= size)?;
            let pinnings = (0..region_len / PIECE).map(|_| Once::new()).collect();
            let region = Box::leak(Box::new(Region {
                pages: crate::os::map_pages(region_len).ok()?,
                pinnings,
            }));
            lease((regions.len(), regions.push_mut((region, FreeList::of(region_len)))))
        })
    }

    pub fn start(&self) -> *mut u8 {
        self.region.pages.as_mut_ptr().wrapping_add(self.bytes.start)
    }

    /// Those of its first `len` bytes.
    pub fn parts(&self, len: usize) -> impl Iterator<Item = Part> {
        let (start, end) = (self.bytes.start, self.bytes.start + len);
        (start / PIECE..end.div_ceil(PIECE)).map(move |piece| Part {
            bytes: (piece * PIECE).max(start) - start..((piece + 1) * PIECE).min(end) - start,
            piece_start: self.region.pages.as_mut_ptr().wrapping_add(piece * PIECE),
            piece_len: PIECE,
            pinning: &self.region.pinnings[piece],
        })
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        ARENA.lock().unwrap_or_else(PoisonError::into_inner).regions[self.number]
            .1
            .give(self.bytes.clone());
    }
}

/// The ends of a region's free stretches, by their starts. No two touch.
struct FreeList(BTreeMap<usize, usize>);

impl FreeList {
    fn of(len: usize) -> Self {
        Self(BTreeMap::from([(0, len)]))
    }

    /// The lowest that fits, so that as few pages as possible are ever touched.
    fn take(&mut self, len: usize) -> Option<usize> {
        let (&start, &end) = self.0.iter().find(|(start, end)| *end - *start >= len)?;
        self.0.remove(&start);
        self.0.extend((start + len < end).then_some((start + len, end)));
        Some(start)
    }

    fn give(&mut self, Range { start, end }: Range<usize>) {
        let end = self.0.remove(&end).unwrap_or(end);
        let before = self
            .0
            .range(..start)
            .next_back()
            .filter(|(_, own_end)| **own_end == start);
        self.0.insert(before.map_or(start, |(&own_start, _)| own_start), end);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::random::Random;

    #[test]
    fn no_two_stretches_overlap_and_all_come_back_as_one() {
        let (mut free, mut taken, mut random) = (FreeList::of(1000), Vec::<Range<usize>>::new(), Random::new(1));
        for _ in 0..2000 {
            let len = 1 + random.below(100);
            match free.take(len) {
                Some(start) => {
                    assert!(
                        start + len <= 1000 && taken.iter().all(|own| own.end <= start || start + len <= own.start)
                    );
                    taken.push(start..start + len);
                }
                None => free.give(taken.swap_remove(random.below(taken.len()))),
            }
        }
        taken.into_iter().for_each(|stretch| free.give(stretch));
        assert_eq!(free.0, FreeList::of(1000).0);
    }

    #[test]
    fn the_parts_of_a_lease_cover_it_and_each_lies_in_its_piece() {
        set_limit(SMALLEST_REGION);
        let (_first, len) = (Lease::of(1000), 2 * PIECE + 5);
        let (lease, mut covered) = (Lease::of(len).unwrap(), 0);
        for Part {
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
        assert!(Lease::of(SMALLEST_REGION + 1).is_none());
    }
}
