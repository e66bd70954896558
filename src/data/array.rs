//! Typed arrays, in the binary form that the library under test reads and writes.

use std::ops::Range;

use super::bytes::{Bytes, LARGE, bytes_per_thread};
use super::random::{DataKind, Random};
use super::scalar::{DataType, Value, ZERO, real};
pub use super::strided::StridedRange;
use crate::os::parallel::parallel_for;

/// The bytes of a sequence of elements of one type.
#[derive(Clone, Debug, PartialEq)]
pub struct Array {
    pub ty: DataType,
    pub bytes: Bytes,
}

/// A tag that makes one array's poison differ from another's, so that a stray copy between them is detected.
#[derive(Clone, Copy, PartialEq)]
pub struct PoisonMark {
    tag: u8,
    /// True for [`DataType::finite_poison`].
    is_finite: bool,
}

impl PoisonMark {
    pub const NONE: Self = Self::tagged(0);
    /// The number of marks. The five lowest bits of every float type's poison can change, and it is still a NaN.
    const COUNT: usize = 32;
    const FOR_GAPS: usize = 8;

    const fn tagged(tag: usize) -> Self {
        Self {
            tag: tag as u8,
            is_finite: false,
        }
    }

    /// Returns the same mark, for poison that is finite if `is_finite` and otherwise NaN.
    pub fn finite_if(self, is_finite: bool) -> Self {
        Self { is_finite, ..self }
    }

    /// Returns the mark for the gaps of a case's operand with this index.
    pub fn for_gaps(operand: usize) -> Self {
        Self::tagged(operand % Self::FOR_GAPS)
    }

    /// Returns the mark for the guards of a case's buffer with this index. It differs from every gap's mark.
    pub fn for_guards(buffer: usize) -> Self {
        Self::tagged(Self::FOR_GAPS + buffer % (Self::COUNT - Self::FOR_GAPS))
    }
}

impl Array {
    /// Returns an array that is filled with [`DataType::poison`].
    pub fn poisoned(ty: DataType, len: usize) -> Self {
        Self::marked(ty, len, PoisonMark::NONE)
    }

    /// Returns an array that is filled with poison that carries `mark`.
    pub fn marked(ty: DataType, len: usize, mark: PoisonMark) -> Self {
        let mut array = Self::to_overwrite(ty, len);
        fill_with_poison(&mut array.bytes, ty, mark);
        array
    }

    /// Returns an array with unspecified contents, for a caller that writes every element.
    pub fn to_overwrite(ty: DataType, len: usize) -> Self {
        Self {
            ty,
            bytes: Bytes::to_overwrite(len * ty.size()),
        }
    }

    /// Encodes `values` as elements of `ty`.
    pub fn from_values(ty: DataType, values: &[Value]) -> Self {
        Self::collect(ty, values.iter().copied())
    }

    /// Returns `len` elements, of which those at `indices` hold `values` and the others are zero.
    pub fn scattered(ty: DataType, len: usize, indices: &[usize], values: &[Value]) -> Self {
        let mut array = Self::to_overwrite(ty, len);
        let bytes = &mut array.bytes[..];
        bytes.fill(0);
        ty.specialise(
            #[inline(always)]
            |ty| {
                for (index, &value) in indices.iter().zip(values) {
                    ty.encode(value, &mut bytes[index * ty.size()..][..ty.size()]);
                }
            },
        );
        array
    }

    /// Generates an array of the same values that [`Random::values`] would return.
    pub fn random(ty: DataType, kind: DataKind, len: usize, random: &mut Random) -> Self {
        let mut array = Self::to_overwrite(ty, len);
        random.fill(
            ty,
            kind,
            &mut array.bytes,
            &mut std::iter::once(StridedRange::of(0..len)),
        );
        array
    }

    /// Encodes the zero-based `indices`, shifted by `base`, as elements of `ty`.
    pub fn from_indices(ty: DataType, indices: &[usize], base: usize) -> Self {
        Self::from_integers(ty, indices.iter().map(|index| (index + base) as i64))
    }

    /// Encodes `integers` as elements of `ty`.
    pub fn from_integers(ty: DataType, integers: impl ExactSizeIterator<Item = i64>) -> Self {
        if !matches!(ty, DataType::I32 | DataType::I64) {
            return Self::collect(ty, integers.map(|integer| real(integer as f64)));
        }
        let mut array = Self::to_overwrite(ty, integers.len());
        if ty == DataType::I32 {
            for (element, integer) in array.bytes.as_chunks_mut().0.iter_mut().zip(integers) {
                *element = (integer as i32).to_ne_bytes();
            }
        } else {
            for (element, integer) in array.bytes.as_chunks_mut().0.iter_mut().zip(integers) {
                *element = integer.to_ne_bytes();
            }
        }
        array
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

    /// Returns the bytes of the element at `index`.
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

    /// Returns whether any element is NaN, infinite or subnormal.
    pub fn has_abnormal_value(&self) -> bool {
        (0..self.len()).any(|index| self.ty.is_abnormal(self.get(index)))
    }

    /// Decodes every element.
    pub fn values(&self) -> Vec<Value> {
        self.values_in(0..self.len())
    }

    /// Decodes the elements at `indices`.
    pub fn values_in(&self, indices: Range<usize>) -> Vec<Value> {
        let mut values = vec![ZERO; indices.len()];
        self.ty.specialise(
            #[inline(always)]
            |ty| StridedRange::of(indices).decode(ty, &self.bytes, &mut values),
        );
        values
    }
}

/// Fills `bytes` with the poison of `ty`, tagged with `mark`. The slice must start at an element boundary.
pub fn fill_with_poison(bytes: &mut [u8], ty: DataType, mark: PoisonMark) {
    let mut pattern = if mark.is_finite {
        ty.finite_poison()
    } else {
        ty.poison()
    };
    for lowest_byte in pattern.iter_mut().step_by(ty.real_part().size()) {
        *lowest_byte ^= mark.tag;
    }
    let fill = |bytes: &mut [u8]| {
        let (words, rest) = bytes.as_chunks_mut();
        words.fill(pattern);
        rest.copy_from_slice(&pattern[..rest.len()]);
    };
    if bytes.len() < LARGE {
        fill(bytes);
    } else {
        parallel_for(bytes.chunks_mut(bytes_per_thread(bytes.len())), fill);
    }
}

#[cfg(test)]
mod tests {
    use super::{Array, DataKind, DataType, PoisonMark, Random};

    #[test]
    fn filling_an_array_gives_the_same_values_as_generating_them_one_by_one() {
        for ty in (0..=u8::MAX).filter_map(DataType::from_repr) {
            for (kind, len) in [
                (DataKind::Integers, 3),
                (DataKind::Integers, 200),
                (DataKind::Full, 200),
            ] {
                let filled = Array::random(ty, kind, len, &mut Random::new(7));
                assert_eq!(filled.values(), Random::new(7).values(ty, kind, len), "{ty}");
                assert_eq!(
                    Random::new(7).after(len - 1, ty).value(ty, kind),
                    filled.get(len - 1),
                    "{ty}"
                );
            }
        }
    }

    #[test]
    fn marked_poison_differs_in_every_element_and_is_still_nan() {
        let marks: Vec<_> = (0..8)
            .map(PoisonMark::for_gaps)
            .chain((0..24).map(PoisonMark::for_guards))
            .collect();
        for ty in [
            DataType::F16,
            DataType::BF16,
            DataType::F32,
            DataType::F64,
            DataType::C32,
            DataType::C64,
        ] {
            let arrays: Vec<_> = marks.iter().map(|&mark| Array::marked(ty, 4, mark)).collect();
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
