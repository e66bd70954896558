//! The storage of an array.
//!
//! A small array is a plain `Vec`. A large one lies in the arena if there is room, and is copied on write: its clones
//! share the bytes until one of them is changed.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::Ordering::Acquire;
use std::sync::atomic::fence;

use super::arena::Lease;
use crate::os::parallel::{parallel_map, threads_for};

/// The size from which an array is large. Copying that many bytes on the host costs more than a separate transfer.
pub const LARGE: usize = 128 << 10;

/// A byte buffer that dereferences to a slice, and is cheap to clone when it is large.
#[derive(Clone)]
pub struct Bytes(Storage);

#[derive(Clone)]
enum Storage {
    Small(Vec<u8>),
    Shared(Arc<Block>),
}

/// A block of `len` initialised bytes at `start`. `owner` keeps them alive, and never reads or writes them.
struct Block {
    start: *mut u8,
    len: usize,
    owner: Owner,
}

enum Owner {
    Arena(Lease),
    Heap { _bytes: Vec<u8> },
}

// SAFETY: a block is plain bytes, and its owner may be dropped on any thread.
unsafe impl Send for Block {}
// SAFETY: a block is written only through a `&mut Bytes` that holds the only reference to it.
unsafe impl Sync for Block {}

impl Bytes {
    /// Returns `len` initialised bytes with unspecified values, for a caller that writes every one.
    pub fn to_overwrite(len: usize) -> Self {
        if len < LARGE {
            vec![0; len].into()
        } else {
            Self::for_transfer(len)
        }
    }

    /// Works like [`Self::to_overwrite`], but uses the arena even for a small buffer.
    pub fn for_transfer(len: usize) -> Self {
        match Lease::of(len) {
            Some(lease) => Self::sharing(Block {
                start: lease.start(),
                len,
                owner: Owner::Arena(lease),
            }),
            None => vec![0; len].into(),
        }
    }

    fn sharing(block: Block) -> Self {
        Self(Storage::Shared(Arc::new(block)))
    }

    /// Returns the lease that holds the bytes, or `None` if they are not in the arena.
    pub fn lease(&self) -> Option<&Lease> {
        match &self.0 {
            Storage::Shared(block) if let Owner::Arena(lease) = &block.owner => Some(lease),
            Storage::Shared(_) | Storage::Small(_) => None,
        }
    }

    #[cold]
    fn stop_sharing(&mut self) {
        *self = Self::from(&self[..]);
    }
}

impl From<Vec<u8>> for Bytes {
    fn from(mut bytes: Vec<u8>) -> Self {
        match bytes.len() {
            ..LARGE => Self(Storage::Small(bytes)),
            len => Self::sharing(Block {
                start: bytes.as_mut_ptr(),
                len,
                owner: Owner::Heap { _bytes: bytes },
            }),
        }
    }
}

impl From<&[u8]> for Bytes {
    fn from(bytes: &[u8]) -> Self {
        if bytes.len() < LARGE {
            return bytes.to_vec().into();
        }
        let mut copy = Self::to_overwrite(bytes.len());
        copy.copy_from_slice(bytes);
        copy
    }
}

impl Deref for Bytes {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match &self.0 {
            Storage::Small(bytes) => bytes,
            // SAFETY: `self` keeps the block alive. Any other holder sees a count above 1, and copies before it writes.
            Storage::Shared(block) => unsafe { std::slice::from_raw_parts(block.start, block.len) },
        }
    }
}

impl DerefMut for Bytes {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        // This is `Arc::get_mut` without its locked compare-and-swap, which guards against weak references.
        // `Array::set` comes here for every element, so that instruction would dominate its callers' loops.
        if matches!(&self.0, Storage::Shared(block) if Arc::strong_count(block) > 1) {
            self.stop_sharing();
        }
        match &mut self.0 {
            Storage::Small(bytes) => bytes,
            Storage::Shared(block) => {
                fence(Acquire);
                // SAFETY: the strong count is 1 and no weak reference is ever made, so `self` is the only holder. The
                // fence pairs with the release in `Arc::drop`, so all reads by earlier holders have finished.
                unsafe { std::slice::from_raw_parts_mut(block.start, block.len) }
            }
        }
    }
}

impl PartialEq for Bytes {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(&self[..], &other[..]) || are_equal(self, other)
    }
}

/// Returns the number of bytes that each thread should take of `len` that are filled or compared. It is a multiple of
/// every element's size.
pub fn bytes_per_thread(len: usize) -> usize {
    /// The number of bytes that take about as long as one scalar operation.
    const BYTES_PER_OPERATION: usize = 8;
    len.div_ceil(threads_for(len / BYTES_PER_OPERATION))
        .max(1)
        .next_multiple_of(64)
}

/// Compares two slices, on several threads if they are large.
#[inline]
pub fn are_equal(first: &[u8], second: &[u8]) -> bool {
    if first.len() < LARGE || first.len() != second.len() {
        return first == second;
    }
    let len = bytes_per_thread(first.len());
    let pairs = first.chunks(len).zip(second.chunks(len));
    !parallel_map(pairs, usize::MAX, |(first, second)| first == second).contains(&false)
}

impl std::fmt::Debug for Bytes {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self[..].fmt(out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_to_a_clone_leaves_the_original() {
        for len in [5, LARGE] {
            let original = Bytes::from(vec![1; len]);
            let mut clone = original.clone();
            assert_eq!(clone.as_ptr() == original.as_ptr(), len == LARGE);
            clone[len - 1] = 2;
            assert_eq!((original[len - 1], clone[0]), (1, 1));
            assert!(clone != original);
        }
    }
}
