//! Freivalds's check that a product of small integers is exactly right, in quadratic time.
//!
//! Both sides of `result = alpha * A * B + beta * C` are multiplied by a vector r of uniform 64-bit numbers,
//! modulo 2^128. Take an element that is off by e, counted in the grain of alpha and beta; the limits below keep
//! |e| under 2^64. Whatever the rest of r, the 2^64 values of its own factor then give 2^64 different values of
//! its row, of which at most one agrees. So a wrong result is confirmed with probability at most 2^-64.

use std::num::Wrapping;
use std::ops::Range;

use num_complex::Complex;

use super::MatrixRef;
use crate::data::options::Operation;
use crate::data::random::Random;
use crate::data::scalar::{DataType, Value, ZERO};
use crate::data::view::View;
use crate::os::parallel::{columns_per_thread, parallel_map};
use crate::reference::tolerance::Grain;

/// A complex integer modulo 2^128.
type Wide = Complex<Wrapping<i128>>;

/// These limits keep each part of the true result under 4 * 2^16 * 2^8 * 2^8 * 2^28, plus a little for beta * C.
const INPUT_BITS: i32 = 8;
const SCALAR_BITS: i32 = 16;
const MAX_SUM_LENGTH: usize = 1 << 28;
const RESULT_BITS: i32 = 53;

/// Converts `value`, or returns `None` unless both of its parts are integers of at most `bits` bits.
#[inline(always)]
fn integer(value: Value, bits: i32) -> Option<Wide> {
    let part = |part: f64| (part as i64 as f64 == part && part.abs() < (1u64 << bits) as f64).then_some(part as i64);
    Some(Wide::new(
        Wrapping(part(value.re)?.into()),
        Wrapping(part(value.im)?.into()),
    ))
}

/// Adds `factor * value` to `sum`, or returns `None` if `value` is not an [`integer`]. With a real `ty`, `factor` must
/// be real too.
#[inline(always)]
fn add_product(sum: &mut Wide, factor: Wide, value: Value, ty: DataType, bits: i32) -> Option<()> {
    if ty.is_complex() {
        *sum += factor * integer(value, bits)?;
    } else {
        sum.re += factor.re * integer(value.re.into(), bits)?.re;
    }
    Some(())
}

impl MatrixRef<'_> {
    /// Returns `scale * self * x`, or `None` unless the scaled elements are integers of at most `bits` bits.
    fn times(&self, x: &[Wide], (scale, bits): (f64, i32)) -> Option<Vec<Wide>> {
        let View { rows, cols, .. } = self.view;
        let bytes = &self.array.bytes[..];
        let len = self.operation.shape(rows, cols).0;
        let operation = self.operation;
        let multiply_columns = |columns: Range<usize>| {
            let mut sums = vec![Wide::default(); len];
            self.array.ty.specialise(
                #[inline(always)]
                |ty| {
                    for col in columns {
                        let column = &bytes[(self.start + self.view.offset(0, col)) * ty.size()..][..rows * ty.size()];
                        let elements = column.chunks_exact(ty.size());
                        if operation == Operation::None {
                            for (sum, element) in sums.iter_mut().zip(elements) {
                                add_product(sum, x[col], ty.decode(element) * scale, ty, bits)?;
                            }
                            continue;
                        }
                        let mut sum = Wide::default();
                        for (&factor, element) in x.iter().zip(elements) {
                            let value = ty.decode(element) * scale;
                            let value = if operation == Operation::Transpose {
                                value
                            } else {
                                value.conj()
                            };
                            add_product(&mut sum, factor, value, ty, bits)?;
                        }
                        sums[col] = sum;
                    }
                    Some(())
                },
            )?;
            Some(sums)
        };
        let threads = cols.div_ceil(columns_per_thread(cols, 4 * rows));
        let share = |thread: usize| thread * cols / threads..(thread + 1) * cols / threads;
        let mut sums = vec![Wide::default(); len];
        for partial_sums in parallel_map((0..threads).map(share), threads, multiply_columns) {
            for (sum, partial) in sums.iter_mut().zip(partial_sums?) {
                *sum += partial;
            }
        }
        Some(sums)
    }
}

/// The product of `alpha * A * B + beta * C` with a random vector.
pub struct Fingerprint {
    random_vector: Vec<Wide>,
    /// The power of two that turns alpha and beta into integers.
    scale: f64,
    expected: Vec<Wide>,
}

impl Fingerprint {
    /// Computes the fingerprint. Returns `None` unless the operands are small integers and the scalars are short binary
    /// fractions.
    pub fn of([a, b, c]: [MatrixRef; 3], (alpha, beta): (Value, Value), random: &mut Random) -> Option<Self> {
        if [a, b]
            .iter()
            .any(|factor| factor.array.ty.is_complex() != c.array.ty.is_complex())
        {
            return None;
        }
        let scale = 2f64.powi(-Grain::of(&[alpha, beta]).0.min(0));
        let random_vector: Vec<Wide> = (0..c.view.cols)
            .map(|_| Wide::from(Wrapping(i128::from(random.bits()))))
            .collect();
        let mut expected = vec![Wide::default(); c.view.rows];
        for (factor, matrices) in [(alpha, &[b, a][..]), (beta, &[c])] {
            if factor == ZERO {
                continue;
            }
            let factor = integer(factor * scale, SCALAR_BITS)?;
            let mut term = random_vector.clone();
            for matrix in matrices {
                if term.len() > MAX_SUM_LENGTH {
                    return None;
                }
                term = matrix.times(&term, (1.0, INPUT_BITS))?;
            }
            for (sum, term) in expected.iter_mut().zip(term) {
                *sum += factor * term;
            }
        }
        Some(Self {
            random_vector,
            scale,
            expected,
        })
    }

    /// Returns whether `result` is exactly right. A result that is not may still be within its error bound.
    pub fn confirms(&self, result: MatrixRef) -> bool {
        result
            .times(&self.random_vector, (self.scale, RESULT_BITS))
            .is_some_and(|found| found == self.expected)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::{ProptestConfig, prop_assert, proptest};
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::data::array::Array;
    use crate::data::dense::Dense;
    use crate::data::random::DataKind;
    use crate::data::scalar::real;
    use crate::reference::sums::Sums;

    fn stored(array: &Array, (rows, cols): (usize, usize), operation: Operation) -> MatrixRef<'_> {
        MatrixRef {
            array,
            start: 0,
            view: View::matrix(rows, cols, rows),
            operation,
        }
    }

    #[test]
    fn a_product_worked_by_hand() {
        let array =
            |values: &[f64]| Array::from_values(DataType::F32, &values.iter().copied().map(real).collect::<Vec<_>>());
        let a = array(&[1.0, 0.0, -2.0, 3.0]);
        let b = array(&[4.0, 5.0]);
        let c = array(&[1.0, 7.0]);
        let operands = [(&a, 2), (&b, 1), (&c, 1)].map(|(array, cols)| stored(array, (2, cols), Operation::None));
        let of = |alpha| Fingerprint::of(operands, (real(alpha), real(-1.0)), &mut Random::new(1));
        let confirms = |result: [f64; 2]| {
            of(0.5)
                .unwrap()
                .confirms(stored(&array(&result), (2, 1), Operation::None))
        };
        assert!(confirms([-4.0, 0.5]));
        for wrong in [[-4.0, 1.0], [0.5, -4.0], [-4.0, 0.625], [f64::NAN, 0.5], [-4.0, 1e30]] {
            assert!(!confirms(wrong), "{wrong:?}");
        }
        assert!(of(0.3).is_none());
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
        })]

        #[test]
        fn only_the_full_reference_is_confirmed(seed: u64, (m, n, k) in (1..7usize, 1..7usize, 1..7usize)) {
            let random = &mut Random::new(seed);
            let ty = DataType::C32;
            let [op_a, op_b] = [(); 2].map(|()| Operation::from_repr(random.below(3) as u8).unwrap());
            let layouts = [(op_a.shape(m, k), op_a), (op_b.shape(k, n), op_b), ((m, n), Operation::None)];
            let arrays =
                [m * k, k * n, m * n].map(|len| Array::from_values(ty, &random.values(ty, DataKind::Integers, len)));
            let operands = [0, 1, 2].map(|index| stored(&arrays[index], layouts[index].0, layouts[index].1));
            let [a, b, c]: [Dense; 3] =
                operands.map(|operand| operand.view.decode(operand.array, 0).apply(operand.operation));
            let alpha = Value::new(-1.5, 0.25);
            let beta = Value::new(2.0, -1.0);
            let mut result = Array::from_values(ty, &Sums::product(&a, &b).update(alpha, beta, c).values.values);
            let fingerprint = Fingerprint::of(operands, (alpha, beta), random).unwrap();
            prop_assert!(fingerprint.confirms(stored(&result, (m, n), Operation::None)));
            let index = random.below(m * n);
            result.set(index, result.get(index) + Value::new(0.0, 0.25));
            prop_assert!(!fingerprint.confirms(stored(&result, (m, n), Operation::None)));
        }
    }
}
