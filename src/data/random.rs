//! The seeded source of every generated value.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::scalar::{DataType, Value};
use super::strided::StridedRange;
use crate::os::simd::with_avx2;

/// The two kinds of generated data. Each reveals bugs that the other hides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DataKind {
    /// Nonzero integers from -3 to 3. Their sums are exact, so one dropped term shows at any length.
    Integers,
    /// Values with full significands and magnitudes from 1/16 to 1. Lost precision shows in short sums.
    Full,
}

const INTEGERS: [f64; 6] = [-3.0, -2.0, -1.0, 1.0, 2.0, 3.0];

/// A seeded random number generator. Its stream must never change, so that a later build can reproduce a failure.
#[derive(Clone)]
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// Returns 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Returns a uniform random number in `0..limit`.
    #[inline]
    pub fn below(&mut self, limit: usize) -> usize {
        ((u128::from(self.bits()) * limit as u128) >> 64) as usize
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// Returns a nonzero value that `ty` holds exactly.
    #[inline(always)]
    pub fn value(&mut self, ty: DataType, kind: DataKind) -> Value {
        let value = self.unrounded(ty, kind);
        if kind == DataKind::Integers {
            value
        } else {
            ty.round(value)
        }
    }

    #[inline(always)]
    fn unrounded(&mut self, ty: DataType, kind: DataKind) -> Value {
        let kind = if ty.is_integer() { DataKind::Integers } else { kind };
        Value::new(self.part(kind), if ty.is_complex() { self.part(kind) } else { 0.0 })
    }

    /// Returns the results of `count` calls of [`Self::value`].
    pub fn values(&mut self, ty: DataType, kind: DataKind, count: usize) -> Vec<Value> {
        let mut values = vec![Value::ZERO; count];
        self.fill_values(ty, kind, &mut values);
        values
    }

    /// Sets each of `values` to a random [`Self::value`].
    pub fn fill_values(&mut self, ty: DataType, kind: DataKind, values: &mut [Value]) {
        // A local copy stays in registers.
        let mut random = self.clone();
        ty.specialise(
            #[inline(always)]
            |ty| {
                if kind == DataKind::Integers {
                    for value in values {
                        *value = random.value(ty, DataKind::Integers);
                    }
                } else {
                    for value in values {
                        *value = random.value(ty, DataKind::Full);
                    }
                }
            },
        );
        *self = random;
    }

    /// Returns a copy of this generator that has skipped `count` values of `ty`. Threads use it to fill the parts of
    /// one array.
    pub fn after(&self, count: usize, ty: DataType) -> Self {
        let mut later = self.clone();
        later.0.jump_ce(count as u64, u32::from(ty.is_complex()));
        later
    }

    /// Writes a random [`Self::value`] to each element of `bytes` that `ranges` selects.
    pub fn fill(
        &mut self,
        ty: DataType,
        kind: DataKind,
        bytes: &mut [u8],
        ranges: &mut dyn Iterator<Item = StridedRange>,
    ) {
        let part = ty.real_part();
        let destination = Destination {
            bytes,
            ranges,
            element_size: ty.size(),
        };
        match (kind, part) {
            (DataKind::Full, DataType::F32) => {
                self.fill_parts(destination, |random| (random.part(DataKind::Full) as f32).to_ne_bytes());
            }
            (DataKind::Full, DataType::F64) => {
                self.fill_parts(destination, |random| random.part(DataKind::Full).to_ne_bytes());
            }
            (DataKind::Full, DataType::F16 | DataType::BF16) => {
                self.fill_parts(destination, |random| encoded::<2>(part, random.part(DataKind::Full)));
            }
            (_, DataType::I8) => self.fill_with_integers::<1>(part, destination),
            (_, DataType::F16 | DataType::BF16) => self.fill_with_integers::<2>(part, destination),
            (_, DataType::F32 | DataType::C32 | DataType::I32) => self.fill_with_integers::<4>(part, destination),
            (_, DataType::F64 | DataType::C64 | DataType::I64) => self.fill_with_integers::<8>(part, destination),
        }
    }

    /// Fills with small integers. Encoding takes longer than generating, so each of the six is encoded only once.
    fn fill_with_integers<const SIZE: usize>(&mut self, part: DataType, destination: Destination) {
        let integers = INTEGERS.map(|integer| encoded::<SIZE>(part, integer));
        self.fill_parts(destination, |random| integers[random.below(INTEGERS.len())]);
    }

    /// Fills with the results of `generate`, which returns a real element or one part of a complex one.
    fn fill_parts<const SIZE: usize>(
        &mut self,
        Destination {
            bytes,
            ranges,
            element_size,
        }: Destination,
        generate: impl Fn(&mut Self) -> [u8; SIZE],
    ) {
        let parts = bytes.as_chunks_mut().0;
        let count = element_size / SIZE;
        with_avx2(
            #[inline(always)]
            || {
                // A local copy stays in registers.
                let mut random = self.clone();
                for range in ranges {
                    if let Some(contiguous) = range.as_contiguous(count) {
                        for part in &mut parts[contiguous] {
                            *part = generate(&mut random);
                        }
                        continue;
                    }
                    for offset in range.offsets() {
                        parts[offset * count] = generate(&mut random);
                        if count == 2 {
                            parts[offset * count + 1] = generate(&mut random);
                        }
                    }
                }
                *self = random;
            },
        );
    }

    /// Returns a real value, or one part of a complex one. It uses exactly one number of the stream.
    #[inline(always)]
    fn part(&mut self, kind: DataKind) -> f64 {
        match kind {
            DataKind::Integers => INTEGERS[self.below(INTEGERS.len())],
            DataKind::Full => {
                let bits = self.bits();
                let unit = (bits >> 11) as f64 / (1u64 << 53) as f64;
                f64::from_bits((0.0625 + 0.9375 * unit).to_bits() | bits << 63)
            }
        }
    }
}

/// The elements of an array that are to be filled.
struct Destination<'a> {
    bytes: &'a mut [u8],
    ranges: &'a mut dyn Iterator<Item = StridedRange>,
    element_size: usize,
}

#[inline]
fn encoded<const SIZE: usize>(ty: DataType, number: f64) -> [u8; SIZE] {
    let mut bytes = [0; SIZE];
    ty.encode(number.into(), &mut bytes);
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A failure must be reproducible with a later build, so the stream may never change.
    #[test]
    fn the_stream_is_pinned() {
        assert_eq!(Random::new(0).bits(), 0x5317_5d61_490b_23df);
    }
}
