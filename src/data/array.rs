//! Elements as the library sees them: the bytes of one type.

use super::scalar::{DataType, Value, real};

#[derive(Clone, Debug, PartialEq)]
pub struct Array {
    pub ty: DataType,
    pub bytes: Vec<u8>,
}

impl Array {
    pub fn poisoned(ty: DataType, len: usize) -> Self {
        let mut bytes = Vec::new();
        extend_with_poison(&mut bytes, ty, len * ty.size());
        Self { ty, bytes }
    }

    pub fn of_values(ty: DataType, values: &[Value]) -> Self {
        Self::collect(ty, values.iter().copied())
    }

    /// Zero-based `indices`, shifted by `base`.
    pub fn of_indices(ty: DataType, indices: &[usize], base: usize) -> Self {
        Self::collect(ty, indices.iter().map(|index| real((index + base) as f64)))
    }

    fn collect(ty: DataType, values: impl ExactSizeIterator<Item = Value>) -> Self {
        let mut bytes = vec![0; values.len() * ty.size()];
        for (element, value) in bytes.chunks_exact_mut(ty.size()).zip(values) {
            ty.encode(value, element);
        }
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
        self.bytes.chunks_exact(self.ty.size()).map(|element| self.ty.decode(element)).collect()
    }
}

/// Appends `count` bytes of `ty`'s poison, in phase with the elements of an array that starts at byte 0.
pub fn extend_with_poison(bytes: &mut Vec<u8>, ty: DataType, count: usize) {
    let (start, mut pattern) = (bytes.len(), ty.poison());
    pattern.rotate_left(start % 8);
    bytes.reserve(count);
    bytes.extend_from_slice(&pattern[..count.min(8)]);
    while bytes.len() < start + count {
        let filled = bytes.len() - start;
        bytes.extend_from_within(start..start + filled.min(count - filled));
    }
}
