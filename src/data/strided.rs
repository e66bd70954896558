//! Evenly spaced elements of an array, such as a vector with an increment or one column of a matrix.

use std::ops::Range;

use super::number::Number;
use super::scalar::{DataType, Value};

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

    /// Decodes the elements of `bytes` into `values`. Call it with a constant `ty`, so that the loops are vectorised.
    #[inline(always)]
    pub fn decode<T: Number>(self, ty: DataType, bytes: &[u8], values: &mut [T]) {
        if let Some(range) = self.as_contiguous(ty.size()) {
            for (value, element) in values.iter_mut().zip(bytes[range].chunks_exact(ty.size())) {
                *value = T::from_value(ty.decode(element));
            }
        } else {
            for (value, offset) in values.iter_mut().zip(self.offsets()) {
                *value = T::from_value(ty.decode(&bytes[offset * ty.size()..][..ty.size()]));
            }
        }
    }

    /// Encodes `values` as the elements of `bytes`.
    pub fn encode(self, ty: DataType, values: &[Value], bytes: &mut [u8]) {
        ty.specialise(
            #[inline(always)]
            |ty| {
                if let Some(range) = self.as_contiguous(ty.size()) {
                    for (&value, element) in values.iter().zip(bytes[range].chunks_exact_mut(ty.size())) {
                        ty.encode(value, element);
                    }
                    return;
                }
                for (&value, offset) in values.iter().zip(self.offsets()) {
                    ty.encode(value, &mut bytes[offset * ty.size()..][..ty.size()]);
                }
            },
        );
    }

    /// Returns the byte range of the elements, each of `size` bytes, or `None` if they are not consecutive.
    #[inline]
    pub fn as_contiguous(self, size: usize) -> Option<Range<usize>> {
        // An empty range may start beyond the array, as the later matrices of a batch of empty ones do.
        if self.len == 0 {
            return Some(0..0);
        }
        (self.step == 1).then(|| self.first * size..(self.first + self.len) * size)
    }
}
