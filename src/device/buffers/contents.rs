//! The contents with which a buffer starts.

use crate::data::array::{Array, PoisonMark, fill_with_poison};
use crate::data::scalar::DataType;
use crate::data::spread::Spread;

/// The initial contents of a buffer.
#[derive(Clone, Copy)]
pub enum Contents<'a> {
    Given(&'a Array),
    /// An array whose pieces lie far apart.
    Far(&'a Array, &'a Spread),
    /// The given number of poison elements.
    Poison(DataType, usize),
}

impl Contents<'_> {
    pub(super) fn ty(self) -> DataType {
        match self {
            Self::Given(array) | Self::Far(array, _) => array.ty,
            Self::Poison(ty, _) => ty,
        }
    }

    /// Returns the number of bytes that the elements span in memory.
    pub fn byte_count(self) -> usize {
        match self {
            Self::Given(array) => array.bytes.len(),
            Self::Far(array, spread) => array.bytes.len() + spread.skipped() * array.ty.size(),
            Self::Poison(ty, len) => len * ty.size(),
        }
    }

    /// Returns the elements, without any holes.
    pub fn to_array(self) -> Array {
        match self {
            Self::Given(array) | Self::Far(array, _) => array.clone(),
            Self::Poison(ty, len) => Array::poisoned(ty, len),
        }
    }

    /// Fills `image` with a guard of `before` bytes, the contents, and a second guard that takes up the rest. The
    /// contents must not be far.
    pub(super) fn write_guarded(self, before: usize, mark: PoisonMark, image: &mut [u8]) {
        let (first_guard, rest) = image.split_at_mut(before);
        let (data, second_guard) = rest.split_at_mut(self.byte_count());
        fill_with_poison(first_guard, self.ty(), mark);
        match self {
            Self::Given(array) | Self::Far(array, _) => data.copy_from_slice(&array.bytes),
            Self::Poison(ty, _) => fill_with_poison(data, ty, PoisonMark::NONE),
        }
        fill_with_poison(second_guard, self.ty(), mark);
    }
}
