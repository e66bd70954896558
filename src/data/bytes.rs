//! The storage of an array. A large one lies in the arena where there is room, and its clones share it until one of
//! them is changed.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::Ordering::Acquire;
use std::sync::atomic::fence;

use super::arena::Lease;

/// From here on, a copy on the host costs more than a transfer of its own does.
pub const LARGE: usize = 128 << 10;

#[derive(Clone)]
pub struct Bytes(Storage);

#[derive(Clone)]
enum Storage {
    Own(Vec<u8>),
    Shared(Arc<Block>),
}

/// `len` initialised bytes at `start`, which `owner` keeps alive and never touches.
struct Block {
    start: *mut u8,
    len: usize,
    owner: Owner,
}

enum Owner {
    Arena(Lease),
    Heap { _bytes: Vec<u8> },
}

// SAFETY: a block is plain bytes, which only a `Bytes` that is its sole holder writes.
unsafe impl Send for Block {}
// SAFETY: as above.
unsafe impl Sync for Block {}

impl Bytes {
    /// They hold anything at all, and the caller writes every one.
    pub fn to_overwrite(len: usize) -> Self {
        if len < LARGE {
            vec![0; len].into()
        } else {
            Self::for_transfer(len)
        }
    }

    /// As `to_overwrite`, but in the arena however few they are.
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

    /// `None` unless they lie in the arena.
    pub fn lease(&self) -> Option<&Lease> {
        match &self.0 {
            Storage::Shared(block) if let Owner::Arena(lease) = &block.owner => Some(lease),
            Storage::Shared(_) | Storage::Own(_) => None,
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
            ..LARGE => Self(Storage::Own(bytes)),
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
        let mut own = Self::to_overwrite(bytes.len());
        own.copy_from_slice(bytes);
        own
    }
}

impl Deref for Bytes {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match &self.0 {
            Storage::Own(bytes) => bytes,
            // SAFETY: the block is alive, and nobody writes it while `self` holds it too.
            Storage::Shared(block) => unsafe { std::slice::from_raw_parts(block.start, block.len) },
        }
    }
}

impl DerefMut for Bytes {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        // `Arc::get_mut` would take a lock for every element that is set.
        if matches!(&self.0, Storage::Shared(block) if Arc::strong_count(block) > 1) {
            self.stop_sharing();
        }
        match &mut self.0 {
            Storage::Own(bytes) => bytes,
            Storage::Shared(block) => {
                fence(Acquire);
                // SAFETY: `self` is the block's only holder, as no weak one is ever made, and the fence puts this
                // after all that earlier holders read.
                unsafe { std::slice::from_raw_parts_mut(block.start, block.len) }
            }
        }
    }
}

impl PartialEq for Bytes {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(&self[..], &other[..]) || self[..] == other[..]
    }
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
