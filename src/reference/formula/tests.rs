//! Compares formulas with a plain triple loop, for every layout, and checks that no wrong element is passed.

use proptest::prelude::{ProptestConfig, prop_assert, prop_assert_eq, proptest};
use proptest::test_runner::RngSeed;

use super::*;
use crate::data::options::{Diagonal, Fill, Order};
use crate::data::random::{DataKind, Random};
use crate::data::scalar::{DataType, ONE, modulus, real};
use crate::data::view::Structure;
use crate::os::parallel::MAX_THREADS;

const OPERATIONS: [Operation; 3] = [Operation::None, Operation::Transpose, Operation::ConjugateTranspose];

fn pick<T: Copy>(choices: &[T], random: &mut Random) -> T {
    choices[random.below(choices.len())]
}

/// A random operand, with the operation that gives it the wanted shape.
struct Sample {
    array: Array,
    view: View,
    operation: Operation,
}

impl Sample {
    fn new(ty: DataType, (rows, cols): (usize, usize), random: &mut Random) -> Self {
        let operation = pick(&OPERATIONS, random);
        let (rows, cols) = operation.shape(rows, cols);
        let fill = pick(&[Fill::Lower, Fill::Upper], random);
        let structures = [
            Structure::Symmetric(fill),
            Structure::Hermitian(fill),
            Structure::Triangular(fill, Diagonal::Unit),
            Structure::Triangular(fill, Diagonal::NonUnit),
        ];
        let structure = pick(&structures, random);
        let (below, above) = (random.below(9), random.below(40));
        let band = View::band(rows, cols, below, above, below + above + 2);
        let general = [
            View::matrix(rows, cols, rows + 2),
            View::ordered(rows, cols, cols + 1, Order::Row),
            band,
        ];
        let view = match random.below(5) {
            0 if rows == cols => View::packed(rows, structure),
            1 if rows == cols => general[0].with(structure),
            2 if rows == cols => band.with(structure),
            0 if cols == 1 => View::vector(rows, -2),
            _ => pick(&general, random),
        };
        let mut array = Array::poisoned(ty, view.span());
        view.write_each(&mut array, 0, |row, col| {
            let value = random.value(ty, DataKind::Integers);
            if row == col { real(value.re) } else { value }
        });
        Self { array, view, operation }
    }

    fn matrix(&self) -> MatrixRef<'_> {
        MatrixRef::new(&self.array, 0, self.view).apply(self.operation)
    }

    /// Decodes the operand element by element, without any of the code under test.
    fn plain(&self) -> Dense {
        let View {
            rows, cols, structure, ..
        } = self.view;
        let mut matrix = Dense::from_fn(rows, cols, |row, col| {
            real(f64::from(
                row == col && matches!(structure, Structure::Triangular(_, Diagonal::Unit)),
            ))
        });
        self.view.for_each(|row, col, offset| {
            let value = self.array.get(offset);
            match structure {
                Structure::Symmetric(_) => matrix[(col, row)] = value,
                Structure::Hermitian(_) => matrix[(col, row)] = value.conj(),
                _ => {}
            }
            matrix[(row, col)] = value;
        });
        matrix.apply(self.operation)
    }
}

/// The operands of `alpha * A * B + beta * C`.
struct Problem {
    ty: DataType,
    operands: [Sample; 3],
    alpha: Value,
    beta: Value,
}

impl Problem {
    fn new(ty: DataType, (m, n, k): (usize, usize, usize), random: &mut Random) -> Self {
        Self {
            ty,
            operands: [(m, k), (k, n), (m, n)].map(|shape| Sample::new(ty, shape, random)),
            alpha: ty.round(Value::new(-1.5, 0.25)),
            beta: ty.round(pick(&[ZERO, ONE, Value::new(2.0, -1.0)], random)),
        }
    }

    fn formula(&self) -> Formula<'_> {
        let [a, b, c] = self.operands.each_ref().map(Sample::matrix);
        Formula::product(a, b).update(self.alpha, self.beta, c)
    }

    /// Returns each element of the result, with the total magnitude of its terms.
    fn by_triple_loop(&self) -> (Dense, Dense<f64>) {
        let [a, b, c] = self.operands.each_ref().map(Sample::plain);
        let terms = |row, col| {
            let (a, b) = (&a, &b);
            let products = (0..a.cols).map(move |inner| self.alpha * a[(row, inner)] * b[(inner, col)]);
            products.chain([self.beta * c[(row, col)]])
        };
        (
            Dense::from_fn(c.rows, c.cols, |row, col| terms(row, col).sum()),
            Dense::from_fn(c.rows, c.cols, |row, col| terms(row, col).map(modulus).sum()),
        )
    }

    /// Returns whether each of the three checks passes `result`.
    fn verdicts(&self, result: &Array, random: &mut Random) -> [bool; 3] {
        let formula = self.formula().within(self.ty);
        let Formula { rows, cols, .. } = formula.formula;
        let results = &Results {
            arrays: &[result],
            start: 0,
            view: View::matrix(rows, cols, rows),
        };
        let tiling = formula.tiling();
        let tiles = || (0..tiling.count()).map(|index| tiling.tile(index));
        [
            tiles().all(|tile| formula.is_exact_in(&tile, results)),
            tiles().all(|tile| formula.worst_ratio_in(&tile, results) <= 1.0),
            formula.is_confirmed_by_freivalds(results, random),
        ]
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn every_layout_gives_the_triple_loops_result_and_no_other_passes(seed: u64) {
        let random = &mut Random::new(seed);
        let ty = pick(&[DataType::F32, DataType::C32, DataType::F64], random);
        let (large, small) = (1 + random.below(150), random.below(7));
        let thin = small.max(1);
        let shapes = [(large, 1, large), (large, thin, large), (thin, large, large), (large, large, small), (5, 9, 300)];
        let problem = Problem::new(ty, pick(&shapes, random), random);
        let (values, magnitudes) = problem.by_triple_loop();
        prop_assert_eq!(&problem.formula().within(ty).expected().values, &values);
        for (found, wanted) in problem.formula().to_sums().magnitudes.iter().zip(&magnitudes.values) {
            prop_assert!((found - wanted).abs() <= 1e-12 * wanted);
        }

        let mut result = Array::from_values(ty, &values.values);
        prop_assert_eq!(problem.verdicts(&result, random), [true; 3]);
        let index = random.below(result.len());
        result.set(index, result.get(index) + pick(&[0.25, f64::NAN, f64::INFINITY], random));
        prop_assert_eq!(problem.verdicts(&result, random), [false; 3]);
    }
}

#[test]
fn a_large_product_and_a_long_sum_are_the_same_on_any_number_of_threads() {
    for shape in [(130, 129, 131), (1, 1, 1_200_000)] {
        let random = &mut Random::new(1);
        let general = |(rows, cols)| Sample {
            array: Array::random(DataType::F64, DataKind::Integers, rows * cols, random),
            view: View::matrix(rows, cols, rows),
            operation: Operation::None,
        };
        let (m, n, k) = shape;
        let problem = Problem {
            ty: DataType::F64,
            operands: [(m, k), (k, n), (m, n)].map(general),
            alpha: real(0.5),
            beta: ONE,
        };
        let [alone, shared] = [1, 3].map(|threads| {
            MAX_THREADS.set(threads);
            problem.formula().within(DataType::F16).expected()
        });
        assert_eq!(alone.values, problem.by_triple_loop().0);
        assert_eq!(
            (alone.values, alone.bounds, alone.longest_sum),
            (shared.values, shared.bounds, k + 1)
        );
    }
}

#[test]
fn freivalds_confirms_nothing_that_it_would_have_to_round() {
    let array = |value: f64| Array::from_values(DataType::F64, &[real(value)]);
    let view = View::matrix(1, 1, 1);
    let is_confirmed = |a: f64, result: f64| {
        let [a, one, result] = [a, 1.0, result].map(array);
        let formula = Formula::product(MatrixRef::new(&a, 0, view), MatrixRef::new(&one, 0, view));
        let results = Results {
            arrays: &[&result],
            start: 0,
            view,
        };
        formula
            .within(DataType::F64)
            .is_confirmed_by_freivalds(&results, &mut Random::new(1))
    };
    assert!(is_confirmed(3.0, 3.0));
    assert!(!is_confirmed(3.0, 3f64.next_up()) && !is_confirmed(0.3, 0.3));
}

#[test]
fn only_the_referenced_triangle_of_a_result_is_compared() {
    let ty = DataType::C32;
    let order = 700;
    let x = Array::random(ty, DataKind::Integers, order, &mut Random::new(1));
    let column = MatrixRef::new(&x, 0, View::vector(order, 1));
    let formula = Formula::product(column, column.apply(Operation::Transpose))
        .with_real_diagonal()
        .within(ty);
    let tiling = formula.tiling();
    for fill in [Fill::Lower, Fill::Upper] {
        let view = View::packed(order, Structure::Hermitian(fill));
        let mut result = Array::poisoned(ty, view.span());
        view.write_each(&mut result, 0, |row, col| {
            let product = x.get(row) * x.get(col);
            if row == col { real(product.re) } else { product }
        });
        let wrong_tiles = |result: &Array| {
            let results = Results {
                arrays: &[result],
                start: 0,
                view,
            };
            (0..tiling.count())
                .filter(|&index| !formula.is_exact_in(&tiling.tile(index), &results))
                .count()
        };
        assert_eq!(wrong_tiles(&result), 0);
        for index in [0, 511, 512, order - 1] {
            result.set(view.offset(index, index), real(0.5));
        }
        assert_eq!(wrong_tiles(&result), 4);
    }
}
