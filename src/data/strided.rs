//! Evenly spaced elements of an array, such as a vector with an increment or one column of a matrix.

use std::ops::Range;

/// A sequence of evenly spaced elements of an array. All three fields count elements, not bytes.
#[derive(Clone, Copy)]
pub struct StridedRange {
    pub first: usize,
    pub len: usize,
    pub step: isize,
}

impl StridedRange {
    /// Returns the range of consecutive `elements`.
    pub fn of(elements: Range<usize>) -> Self {
        Self {
            first: elements.start,
            len: elements.len(),
            step: 1,
        }
    }

    /// Returns the index of each element in the array.
    #[inline]
    pub fn offsets(self) -> impl Iterator<Item = usize> {
        (0..self.len).map(move |index| self.first.wrapping_add_signed(index as isize * self.step))
    }

    /// Returns the byte range of the elements, each of `size` bytes, or `None` if they are not consecutive.
    #[inline]
    pub fn as_contiguous(self, size: usize) -> Option<Range<usize>> {
        (self.step == 1).then(|| self.first * size..(self.first + self.len) * size)
    }
}
