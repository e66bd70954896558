//! Elements as the library sees them: the bytes of one type.

use std::ops::Range;

use super::bytes::Bytes;
use super::random::{DataKind, Random};
use super::scalar::{DataType, Value, ZERO, real};

#[derive(Clone, Debug, PartialEq)]
pub struct Array {
    pub ty: DataType,
    pub bytes: Bytes,
}

/// Evenly spaced elements of an array.
#[derive(Clone, Copy)]
pub struct Stretch {
    pub first: usize,
    pub len: usize,
    pub step: isize,
}

impl Stretch {
    pub fn of(elements: Range<usize>) -> Self {
        Self {
            first: elements.start,
            len: elements.len(),
            step: 1,
        }
    }

    #[inline]
    pub fn offsets(self) -> impl Iterator<Item = usize> {
        (0..self.len).map(move |index| self.first.wrapping_add_signed(index as isize * self.step))
    }

    /// Its bytes, if each element of `size` directly follows the last.
    #[inline]
    pub fn side_by_side(self, size: usize) -> Option<Range<usize>> {
        (self.step == 1).then(|| self.first * size..(self.first + self.len) * size)
    }
}

/// Tells one array's poison from another's, so that a stray copy from one to the other changes something.
#[derive(Clone, Copy, PartialEq)]
pub struct Mark(u8);

impl Mark {
    pub const NONE: Self = Self(0);
    /// Five bits can change with every type's poison still a NaN.
    const COUNT: usize = 32;
    const FOR_GAPS: usize = 8;

    /// For the gaps of a case's operands, by their number.
    pub fn of_gaps(operand: usize) -> Self {
        Self((operand % Self::FOR_GAPS) as u8)
    }

    /// For the guards of a case's buffers, by their number. No gap has such a mark.
    pub fn of_guards(buffer: usize) -> Self {
        Self((Self::FOR_GAPS + buffer % (Self::COUNT - Self::FOR_GAPS)) as u8)
    }
}

impl Array {
    pub fn poisoned(ty: DataType, len: usize) -> Self {
        Self::marked(ty, len, Mark::NONE)
    }

    /// Of poison with `mark`.
    pub fn marked(ty: DataType, len: usize, mark: Mark) -> Self {
        let mut array = Self::to_overwrite(ty, len);
        fill_with_poison(&mut array.bytes, ty, mark);
        array
    }

    /// It holds anything at all, and the caller writes every element.
    pub fn to_overwrite(ty: DataType, len: usize) -> Self {
        Self {
            ty,
            bytes: Bytes::to_overwrite(len * ty.size()),
        }
    }

    pub fn of_values(ty: DataType, values: &[Value]) -> Self {
        Self::collect(ty, values.iter().copied())
    }

    /// The values that `Random::values` would give.
    pub fn random(ty: DataType, kind: DataKind, len: usize, random: &mut Random) -> Self {
        let mut array = Self::to_overwrite(ty, len);
        random.fill(ty, kind, &mut array.bytes, &mut std::iter::once(Stretch::of(0..len)));
        array
    }

    /// Zero-based `indices`, shifted by `base`.
    pub fn of_indices(ty: DataType, indices: &[usize], base: usize) -> Self {
        match ty {
            DataType::I32 => {
                let mut array = Self::to_overwrite(ty, indices.len());
                for (element, index) in array.bytes.as_chunks_mut().0.iter_mut().zip(indices) {
                    *element = ((index + base) as i32).to_ne_bytes();
                }
                array
            }
            _ => Self::collect(ty, indices.iter().map(|index| real((index + base) as f64))),
        }
    }

    fn collect(ty: DataType, values: impl ExactSizeIterator<Item = Value>) -> Self {
        let mut bytes = Bytes::to_overwrite(values.len() * ty.size());
        ty.specialise(
            #[inline(always)]
            |ty| {
                for (element, value) in bytes.chunks_exact_mut(ty.size()).zip(values) {
                    ty.encode(value, element);
                }
            },
        );
        Self { ty, bytes }
    }

    pub fn len(&self) -> usize {
        self.bytes.len() / self.ty.size()
    }

    #[inline]
    pub fn element(&self, index: usize) -> &[u8] {
        &self.bytes[index * self.ty.size()..][..self.ty.size()]
    }

    #[inline]
    pub fn get(&self, index: usize) -> Value {
        self.ty.decode(self.element(index))
    }

    #[inline]
    pub fn set(&mut self, index: usize, value: Value) {
        let size = self.ty.size();
        self.ty.encode(value, &mut self.bytes[index * size..][..size]);
    }

    pub fn values(&self) -> Vec<Value> {
        let mut values = vec![ZERO; self.len()];
        self.ty.specialise(
            #[inline(always)]
            |ty| {
                for (value, element) in values.iter_mut().zip(self.bytes.chunks_exact(ty.size())) {
                    *value = ty.decode(element);
                }
            },
        );
        values
    }
}

/// `bytes` start where an element of `ty` does.
pub fn fill_with_poison(bytes: &mut [u8], ty: DataType, mark: Mark) {
    let mut pattern = ty.poison();
    pattern
        .iter_mut()
        .step_by(ty.real_part().size())
        .for_each(|lowest| *lowest ^= mark.0);
    let (words, rest) = bytes.as_chunks_mut();
    words.fill(pattern);
    rest.copy_from_slice(&pattern[..rest.len()]);
}

#[cfg(test)]
mod tests {
    use super::{Array, DataType, Mark};

    #[test]
    fn marked_poison_differs_in_every_element_and_is_still_nan() {
        let marks = Vec::from_iter((0..8).map(Mark::of_gaps).chain((0..24).map(Mark::of_guards)));
        for ty in [
            DataType::F16,
            DataType::BF16,
            DataType::F32,
            DataType::F64,
            DataType::C32,
            DataType::C64,
        ] {
            let arrays = Vec::from_iter(marks.iter().map(|&mark| Array::marked(ty, 4, mark)));
            for (number, array) in arrays.iter().enumerate() {
                assert!(array.values().iter().all(|value| value.re.is_nan()), "{ty}");
                assert!(
                    arrays[..number]
                        .iter()
                        .all(|other| (0..4).all(|at| other.element(at) != array.element(at)))
                );
            }
        }
    }
}
