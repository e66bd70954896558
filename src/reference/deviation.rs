//! Named ways in which a library departs from the reference. A known bug's symptom lists those that it has.
//!
//! A routine offers a variant of its reference for the deviations that make sense for it. The variant has the usual
//! rounding bounds, so a result that differs from both the reference and the variant is still a failure.

use super::compare::Expected;
use super::sums::Sums;
use super::tolerance::{Arithmetic, Precision, round_like_gpu};
use crate::data::dense::Dense;
use crate::data::scalar::{DataType, ONE, Value, ZERO, modulus, real};
use crate::data::sparse::Sparse;

/// One departure from the right computation. `docs/rules.md` says which routines offer each.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Deviation {
    /// The old output is added as if beta were 1.
    IgnoresBeta,
    /// The product is left out, as if alpha were 0.
    OmitsProduct,
    /// beta times the old output is rounded to the output's type.
    RoundsScaledOutput,
    /// beta times the old output is rounded to the output's type, and then cut to an integer.
    TruncatesScaledOutput,
    /// alpha times x is rounded to the type of x before it is multiplied.
    RoundsScaledInput,
    /// Each product is rounded to the inputs' type before it is added.
    RoundsEachProduct,
    /// The first of two products is rounded to the inputs' type, and the second is not.
    RoundsFirstProduct,
    /// The second of two products is rounded to the inputs' type, and the first is not.
    RoundsSecondProduct,
    /// Each partial sum is rounded to the output's type.
    SumsInOutputType,
    /// The result is rounded to f32.
    RoundsResultToF32,
    /// The result is rounded towards zero to bf16.
    TruncatesResultToBf16,
    /// A square sparse matrix is transposed where it should not be, or the reverse.
    TransposesMatrix,
    /// The output is scaled as if it had no padding, so its last elements keep their old contents.
    IgnoresLeadingDimension,
    /// IC(0) conjugates the row's own factor of each product, and not the column's.
    ConjugatesOtherFactor,
    /// A solve transposes its right-hand side, but does not conjugate it.
    UnconjugatedRightHandSide,
    /// A solve conjugates the unknowns that it has already found.
    ConjugatesUnknowns,
    /// ILU(0) leaves some small pivots as they are.
    SkipsBoost,
    /// Compression copies only a row's positive entries, to its start, and leaves the rest of the row unwritten.
    DropsNegativeEntries,
    /// Indices have base 0 where 1 is asked for, or the reverse.
    OtherIndexBase,
}

/// A set of deviations that occur together in one symptom.
#[derive(Clone, Copy)]
pub struct Deviations<'a>(pub &'a [Deviation]);

/// Everything in `alpha * product + beta * old` except the product.
pub struct Update {
    pub alpha: Value,
    pub beta: Value,
    pub old: Dense,
    pub arithmetic: Arithmetic,
}

fn mapped(mut dense: Dense, change: impl Fn(Value) -> Value) -> Dense {
    for value in &mut dense.values {
        *value = change(*value);
    }
    dense
}

fn truncated_to_bf16(value: Value) -> Value {
    real(f32::from_bits((value.re as f32).to_bits() & 0xffff_0000).into())
}

/// Returns the range of values that `round` can give for a result within the bounds of `correct`.
fn after_rounding(correct: &Expected, round: impl Fn(Value) -> Value) -> Expected {
    let mut variant = Expected {
        bounds: Vec::new(),
        ..correct.clone()
    };
    for (index, value) in variant.values.values.iter_mut().enumerate() {
        // Correct results may lie on both sides of a point where the rounding changes.
        let [low, high] = [-1.0, 1.0].map(|sign| round(*value + sign * correct.bound(index)));
        *value = (low + high) / 2.0;
        variant.bounds.push(modulus(high - low) / 2.0);
    }
    variant
}

impl Deviations<'_> {
    pub fn has(self, deviation: Deviation) -> bool {
        self.0.contains(&deviation)
    }

    /// Returns whether `deviation` is the only one.
    pub fn is_only(self, deviation: Deviation) -> bool {
        self.0 == [deviation]
    }

    /// Returns the variant of `alpha * product + beta * old`, or `None` if a deviation is not about such a sum.
    pub fn update_variant(self, product: Sums, update: Update) -> Option<Expected> {
        let Update {
            mut alpha,
            mut beta,
            mut old,
            mut arithmetic,
        } = update;
        let output = arithmetic.output;
        for deviation in self.0 {
            match deviation {
                Deviation::IgnoresBeta => beta = ONE,
                Deviation::OmitsProduct => alpha = ZERO,
                Deviation::SumsInOutputType => arithmetic.precision.compute = output,
                Deviation::RoundsScaledOutput | Deviation::TruncatesScaledOutput if beta == ZERO => {}
                Deviation::RoundsScaledOutput => {
                    old = mapped(old, |value| round_like_gpu(output, beta * value));
                    beta = ONE;
                }
                Deviation::TruncatesScaledOutput => {
                    old = mapped(old, |value| real(round_like_gpu(output, beta * value).re.trunc()));
                    beta = ONE;
                }
                Deviation::TruncatesResultToBf16 => arithmetic.precision.output = arithmetic.precision.compute,
                _ => return None,
            }
        }
        let mut expected = product.update(alpha, beta, old).within(arithmetic);
        if self.has(Deviation::TruncatesResultToBf16) {
            expected = after_rounding(&expected, truncated_to_bf16);
        }
        Some(expected)
    }

    /// Returns the variant of `alpha * a * x + beta * old` for a column `x`.
    pub fn matrix_vector_variant(self, a: Dense, mut x: Dense, mut update: Update) -> Option<Expected> {
        let input = update.arithmetic.input;
        if self.has(Deviation::RoundsScaledInput) && update.alpha != ZERO {
            x = mapped(x, |value| round_like_gpu(input, update.alpha * value));
            update.alpha = ONE;
        }
        let product = if self.has(Deviation::RoundsEachProduct) {
            let terms = Dense::from_fn(a.rows, a.cols, |row, col| {
                round_like_gpu(input, a[(row, col)] * x.values[col])
            });
            Sums::product(terms, Dense::column(vec![ONE; a.cols]))
        } else {
            Sums::product(a, x)
        };
        let is_unhandled =
            |deviation: &Deviation| !matches!(deviation, Deviation::RoundsScaledInput | Deviation::RoundsEachProduct);
        let rest: Vec<Deviation> = self.0.iter().copied().filter(is_unhandled).collect();
        Deviations(&rest).update_variant(product, update)
    }

    /// Returns the variant of `scalars[0] * vectors[0] + scalars[1] * vectors[1]`.
    pub fn combination_variant(
        self,
        scalars: [Value; 2],
        vectors: [Dense; 2],
        precision: Precision,
    ) -> Option<Expected> {
        let is_rounded = match self.0 {
            [Deviation::RoundsEachProduct] => [true, true],
            [Deviation::RoundsFirstProduct] => [true, false],
            [Deviation::RoundsSecondProduct] => [false, true],
            _ => return None,
        };
        let term = |index: usize, vector| {
            let round = |product| {
                if is_rounded[index] {
                    round_like_gpu(precision.input, product)
                } else {
                    product
                }
            };
            Sums::of(mapped(vector, |value| round(scalars[index] * value)))
        };
        let [first, second] = vectors;
        Some(term(0, first).plus(term(1, second)).within(precision))
    }

    /// Returns the entries of `kept` that a faulty compression writes, as pairs of source and destination index.
    pub fn compression_variant(self, kept: &Sparse) -> Option<Vec<(usize, usize)>> {
        let written_in_row = |row: &[usize]| {
            (row[0]..row[1])
                .filter(|&entry| kept.values[entry].re > 0.0)
                .zip(row[0]..)
        };
        self.is_only(Deviation::DropsNegativeEntries)
            .then(|| kept.offsets.windows(2).flat_map(written_in_row).collect())
    }

    /// Returns a variant that needs only the correct result and the library's, and so applies to every routine.
    pub fn generic_variant(self, correct: &Expected, got: &[Value]) -> Option<Expected> {
        match self.0 {
            [Deviation::RoundsResultToF32] => Some(after_rounding(correct, |value| DataType::F32.round(value))),
            [Deviation::OtherIndexBase] => {
                let shift = (got.first()? - correct.values.values.first()?).re.signum();
                let values = mapped(correct.values.clone(), |index| index + shift);
                Some(Expected {
                    values,
                    bounds: Vec::new(),
                    ..correct.clone()
                })
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const IN_F32: Precision = Precision {
        input: DataType::BF16,
        compute: DataType::F32,
        output: DataType::BF16,
    };

    /// Returns the variant of `1.5 * (a * x) + beta * old` for one element.
    fn value(deviations: &[Deviation], [a, x, beta, old]: [f64; 4]) -> Option<f64> {
        let one = |value| Dense::column(vec![real(value)]);
        let update = Update {
            alpha: real(1.5),
            beta: real(beta),
            old: one(old),
            arithmetic: IN_F32.into(),
        };
        let expected = Deviations(deviations).matrix_vector_variant(one(a), one(x), update)?;
        Some(expected.values.values[0].re)
    }

    #[test]
    fn a_compression_that_drops_negative_entries_packs_each_row_by_itself() {
        let values = [-1.0, 2.0, -3.0, 4.0, 5.0].map(real).into();
        let kept = Sparse {
            rows: 2,
            cols: 3,
            offsets: vec![0, 2, 5],
            columns: vec![0, 1, 0, 1, 2],
            values,
        };
        assert_eq!(
            Deviations(&[Deviation::DropsNegativeEntries]).compression_variant(&kept),
            Some(vec![(1, 0), (3, 2), (4, 3)])
        );
    }

    #[test]
    fn variants_worked_by_hand() {
        // bf16 has 8 bits, so between 256 and 512 it holds only even numbers, and a tie goes to a multiple of 4.
        assert_eq!(value(&[], [3.0, 87.0, 3.0, 87.0]), Some(391.5 + 261.0));
        assert_eq!(
            value(&[Deviation::RoundsScaledOutput], [3.0, 87.0, 3.0, 87.0]),
            Some(391.5 + 260.0)
        );
        assert_eq!(
            value(&[Deviation::RoundsEachProduct], [3.0, 87.0, 3.0, 87.0]),
            Some(390.0 + 261.0)
        );
        assert_eq!(
            value(&[Deviation::RoundsScaledInput], [3.0, 87.0, 0.0, 0.0]),
            Some(390.0)
        );
        assert_eq!(
            value(&[Deviation::TruncatesScaledOutput], [2.0, 1.0, 0.5, -3.0]),
            Some(3.0 - 1.0)
        );
        assert_eq!(
            value(&[Deviation::IgnoresBeta, Deviation::OmitsProduct], [2.0, 1.0, 5.0, 7.0]),
            Some(7.0)
        );
        assert_eq!(
            value(&[Deviation::TruncatesResultToBf16], [3.0, 87.0, 0.0, 0.0]),
            Some(390.0)
        );
        assert_eq!(value(&[Deviation::SkipsBoost], [1.0; 4]), None);
    }
}
