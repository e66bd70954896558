//! The seeded source of every generated value.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::array::Stretch;
use super::scalar::{DataType, Value};
use crate::os::simd::with_avx2;

/// The two kinds of data. Each shows faults that the other hides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DataKind {
    /// From -3 to 3 but never 0: sums are exact, so one dropped term shows at any length.
    Integers,
    /// Full significands of magnitude 1/16 to 1: lost precision shows in short sums.
    Full,
}

const INTEGERS: [f64; 6] = [-3.0, -2.0, -1.0, 1.0, 2.0, 3.0];

#[derive(Clone)]
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Uniform in `0..limit`.
    #[inline]
    pub fn below(&mut self, limit: usize) -> usize {
        ((u128::from(self.bits()) * limit as u128) >> 64) as usize
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// A value that `ty` holds exactly, never zero.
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

    pub fn values(&mut self, ty: DataType, kind: DataKind, count: usize) -> Vec<Value> {
        let mut values = Vec::with_capacity(count);
        ty.specialise(
            #[inline(always)]
            |ty| {
                for _ in 0..count {
                    values.push(self.value(ty, kind));
                }
            },
        );
        values
    }

    /// As this would be after giving `count` values of `ty`.
    pub fn after(&self, count: usize, ty: DataType) -> Self {
        let mut later = self.clone();
        later.0.jump_ce(count as u64, u32::from(ty.is_complex()));
        later
    }

    /// Gives a `value` to each element of `bytes` in `stretches`.
    pub fn fill(
        &mut self,
        ty: DataType,
        kind: DataKind,
        bytes: &mut [u8],
        stretches: &mut dyn Iterator<Item = Stretch>,
    ) {
        let (part, places) = (
            ty.real_part(),
            (bytes, stretches as &mut dyn Iterator<Item = Stretch>, ty.size()),
        );
        match (kind, part) {
            (DataKind::Full, DataType::F32) => {
                self.fill_parts(places, |own| (own.part(DataKind::Full) as f32).to_ne_bytes())
            }
            (DataKind::Full, DataType::F64) => self.fill_parts(places, |own| own.part(DataKind::Full).to_ne_bytes()),
            (DataKind::Full, DataType::F16 | DataType::BF16) => {
                self.fill_parts(places, |own| encoded::<2>(part, own.part(DataKind::Full)))
            }
            (_, DataType::I8) => self.fill_with_integers::<1>(part, places),
            (_, DataType::F16 | DataType::BF16) => self.fill_with_integers::<2>(part, places),
            (_, DataType::F32 | DataType::C32 | DataType::I32) => self.fill_with_integers::<4>(part, places),
            (_, DataType::F64 | DataType::C64 | DataType::I64) => self.fill_with_integers::<8>(part, places),
        }
    }

    /// A conversion takes longer than a draw, so each integer is converted once.
    fn fill_with_integers<const SIZE: usize>(&mut self, part: DataType, places: Places) {
        let integers = INTEGERS.map(|integer| encoded::<SIZE>(part, integer));
        self.fill_parts(places, |own| integers[own.below(INTEGERS.len())]);
    }

    /// `draw` gives a real element, or one part of a complex one.
    fn fill_parts<const SIZE: usize>(
        &mut self,
        (bytes, stretches, size): Places,
        draw: impl Fn(&mut Self) -> [u8; SIZE],
    ) {
        let (parts, count) = (bytes.as_chunks_mut().0, size / SIZE);
        with_avx2(
            #[inline(always)]
            || {
                // A local copy stays in registers.
                let mut random = self.clone();
                for stretch in stretches {
                    if let Some(range) = stretch.side_by_side(count) {
                        for part in &mut parts[range] {
                            *part = draw(&mut random);
                        }
                        continue;
                    }
                    for offset in stretch.offsets() {
                        parts[offset * count] = draw(&mut random);
                        if count == 2 {
                            parts[offset * count + 1] = draw(&mut random);
                        }
                    }
                }
                *self = random;
            },
        );
    }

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

/// An array's bytes, which of its elements are meant, and the size of one.
type Places<'a> = (&'a mut [u8], &'a mut dyn Iterator<Item = Stretch>, usize);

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

    #[test]
    fn filling_bytes_draws_the_values_that_drawing_one_by_one_does() {
        for ty in (0..=u8::MAX).filter_map(DataType::from_repr) {
            for (kind, len) in [
                (DataKind::Integers, 3),
                (DataKind::Integers, 200),
                (DataKind::Full, 200),
            ] {
                let filled = crate::data::array::Array::random(ty, kind, len, &mut Random::new(7));
                assert_eq!(filled.values(), Random::new(7).values(ty, kind, len), "{ty}");
                assert_eq!(
                    Random::new(7).after(len - 1, ty).value(ty, kind),
                    filled.get(len - 1),
                    "{ty}"
                );
            }
        }
    }
}
