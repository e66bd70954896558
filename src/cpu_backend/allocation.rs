//! The bytes of one allocation of the virtual device. A large one costs only the pages that are touched.

use std::ops::Range;

use memmap2::MmapMut;

/// The size from which an allocation is mapped. No far buffer is smaller.
const MIN_MAPPED_BYTES: usize = 64 << 20;
/// The unit in which accesses to a mapped allocation are recorded.
const CHUNK_BYTES: usize = 64 << 10;

/// Bytes that start as zero.
pub enum Allocation {
    Heap(Vec<u8>),
    Mapped {
        pages: MmapMut,
        /// Whether each chunk has been accessed, so that a copy can leave the others untouched.
        is_touched: Vec<bool>,
    },
}

impl Allocation {
    /// Returns `len` zeros, or `None` if the system refuses the memory.
    pub fn zeroed(len: usize) -> Option<Self> {
        if len >= MIN_MAPPED_BYTES {
            return Some(Self::Mapped {
                pages: crate::os::map_sparse_pages(len).ok()?,
                is_touched: vec![false; len.div_ceil(CHUNK_BYTES)],
            });
        }
        bytemuck::try_zeroed_vec(len).ok().map(Self::Heap)
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Heap(bytes) => bytes.len(),
            Self::Mapped { pages, .. } => pages.len(),
        }
    }

    /// Returns the bytes in `range`, or `None` if it does not lie within the allocation.
    pub fn get_mut(&mut self, range: Range<usize>) -> Option<&mut [u8]> {
        match self {
            Self::Heap(bytes) => bytes.get_mut(range),
            Self::Mapped { pages, is_touched } => {
                let bytes = pages.get_mut(range.clone())?;
                is_touched[range.start / CHUNK_BYTES..range.end.div_ceil(CHUNK_BYTES)].fill(true);
                Some(bytes)
            }
        }
    }
}

impl Clone for Allocation {
    fn clone(&self) -> Self {
        match self {
            Self::Heap(bytes) => Self::Heap(bytes.clone()),
            Self::Mapped { pages, is_touched } => {
                let mut copy = crate::os::map_sparse_pages(self.len()).expect("no address space is left for a graph");
                let chunks = copy.chunks_mut(CHUNK_BYTES).zip(pages.chunks(CHUNK_BYTES));
                for ((target, source), _) in chunks.zip(is_touched).filter(|(_, is_touched)| **is_touched) {
                    target.copy_from_slice(source);
                }
                Self::Mapped {
                    pages: copy,
                    is_touched: is_touched.clone(),
                }
            }
        }
    }
}
