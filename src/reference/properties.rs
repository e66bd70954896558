//! Property tests of the bounds, which must admit every valid way of computing a result, and nothing much worse.

use num_complex::Complex32;
use proptest::prelude::{Just, ProptestConfig, Strategy, prop_assert, prop_assert_eq, prop_oneof, proptest};
use proptest::test_runner::RngSeed;

use super::compare::Expected;
use super::factor;
use super::solve::TriangularSystem;
use super::sums::Sums;
use crate::data::dense::Dense;
use crate::data::generate::{Pattern, positive_definite};
use crate::data::options::{Diagonal, Fill, Operation};
use crate::data::random::{DataKind, Random};
use crate::data::scalar::{DataType, ONE, Value, ZERO};
use crate::data::solvable::{SolvableTriangle, Solve, TriangleOptions};
use crate::data::sparse::Sparse;

fn narrow(value: Value) -> Complex32 {
    Complex32::new(value.re as f32, value.im as f32)
}

fn widen(value: Complex32) -> Value {
    Value::new(value.re.into(), value.im.into())
}

/// Adds in a random tree, as split sums and atomics do.
fn sum_in_any_order(mut terms: Vec<Complex32>, random: &mut Random) -> Complex32 {
    while terms.len() > 1 {
        let term = terms.swap_remove(random.below(terms.len()));
        let other = random.below(terms.len());
        terms[other] += term;
    }
    terms[0]
}

fn dot(ty: DataType, kind: DataKind, len: usize, random: &mut Random) -> (Vec<Complex32>, Expected) {
    let [x, y] = [(); 2].map(|()| Dense::column(random.values(ty, kind, len)));
    let terms = x
        .values
        .iter()
        .zip(&y.values)
        .map(|(&x, &y)| narrow(x) * narrow(y))
        .collect();
    (terms, Sums::product(x.apply(Operation::Transpose), y).within(ty))
}

fn types() -> impl Strategy<Value = DataType> {
    prop_oneof![Just(DataType::F32), Just(DataType::C32)]
}

fn kinds() -> impl Strategy<Value = DataKind> {
    prop_oneof![Just(DataKind::Integers), Just(DataKind::Full)]
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn any_order_of_summation_is_within_the_bound(seed: u64, len in 1..300usize, ty in types(), kind in kinds()) {
        let random = &mut Random::new(seed);
        let (terms, expected) = dot(ty, kind, len, random);
        prop_assert!(expected.worst_ratio(ty, &[widen(sum_in_any_order(terms, random))]) <= 1.0);
    }

    #[test]
    fn one_dropped_integer_term_shows_at_any_length(seed: u64, len in 2..20_000usize, ty in types()) {
        let random = &mut Random::new(seed);
        let (mut terms, expected) = dot(ty, DataKind::Integers, len, random);
        terms.pop();
        prop_assert!(expected.worst_ratio(ty, &[widen(terms.iter().sum())]) > 1.0);
    }

    #[test]
    fn dense_and_sparse_products_agree(seed: u64, rows in 0..12usize, inner in 0..12usize, cols in 0..12usize) {
        let random = &mut Random::new(seed);
        let pattern = Pattern::HalfFull.generate(rows, inner, random);
        let a = pattern.map(|_| random.value(DataType::C64, DataKind::Integers));
        let b = Dense::from_fn(inner, cols, |_, _| random.value(DataType::C64, DataKind::Integers));
        prop_assert_eq!(Sums::sparse_product_of(DataType::C64, &a, &b).values, Sums::product(a.to_dense(), b).values);
    }

    #[test]
    fn solving_by_the_explicit_inverse_is_within_the_bound(
        seed: u64, size in 1..24usize, ty in types(), kind in kinds()
    ) {
        let random = &mut Random::new(seed);
        let options = TriangleOptions { ty, kind, diagonal: Diagonal::NonUnit, solve: Solve::Exact };
        let triangle = SolvableTriangle::of_band(size, size, options, random);
        let a = Dense::from_fn(size, size, |row, col| if row < col { ZERO } else { triangle.value(row, col, random) });
        let right = Dense::column(random.values(ty, kind, size));
        let mut inverse = vec![vec![Complex32::ZERO; size]; size];
        for (row, col) in (0..size).flat_map(|row| (0..=row).map(move |col| (row, col))) {
            let known: Complex32 = (col..row).map(|inner| narrow(a[(row, inner)]) * inverse[inner][col]).sum();
            inverse[row][col] = (Complex32::from(f32::from(row == col)) - known) / narrow(a[(row, row)]);
        }
        let times_right =
            |row: &Vec<Complex32>| widen(row.iter().zip(&right.values).map(|(a, &b)| a * narrow(b)).sum());
        let mut x = Dense::column(inverse.iter().map(times_right).collect());

        let matrix = &Sparse::from_dense(&a);
        let system = TriangularSystem { matrix, fill: Fill::Lower, block: size, alpha: ONE, right: &right };
        let ratio = |x: &Dense| {
            let residual = system.residual(x, ty);
            residual.expected.worst_ratio(ty, &residual.rebuilt)
        };
        prop_assert!(ratio(&x) <= 1.0);
        x.values[random.below(size)] += 0.01;
        prop_assert!(ratio(&x) > 1.0);
    }

    #[test]
    #[ignore = "long"]
    fn an_integer_system_is_exact_however_it_is_used(
        seed: u64, size in 1..700usize, ty in types(), is_transposed: bool
    ) {
        let random = &mut Random::new(seed);
        let kind = DataKind::Integers;
        let options = TriangleOptions { ty, kind, diagonal: Diagonal::NonUnit, solve: Solve::Exact };
        let triangle = SolvableTriangle::of_band(size, size, options, random);
        let fill = [Fill::Lower, Fill::Upper][size % 2];
        let a = Dense::from_fn(size, size, |row, col| {
            if fill.holds(row, col) { triangle.value(row, col, random) } else { ZERO }
        });
        let operation = if is_transposed { Operation::Transpose } else { Operation::None };
        let matrix = &Sparse::from_dense(&a.apply(operation));
        let right = &Dense::column(random.values(ty, kind, size));
        let alpha = ty.round(Value::new(-1.5, 0.5));
        let system = TriangularSystem { matrix, fill: fill.after(operation), block: size, alpha, right };
        prop_assert!(system.residual(&system.solution(), ty).expected.bounds.iter().all(|&bound| bound == 0.0));
    }

    #[test]
    fn a_rounded_factor_is_within_the_bound(seed: u64, size in 1..24usize, ty in types(), kind in kinds()) {
        let random = &mut Random::new(seed);
        let pattern = Pattern::HalfFull.generate(size, size, random);
        let lower = positive_definite(&pattern, ty, kind, random).triangle(Fill::Lower, Diagonal::NonUnit);
        let rounded = factor::cholesky(&lower).unwrap().map(|entry| ty.round(entry.2));
        let residual = factor::cholesky_residual(&lower, &rounded, ty);
        prop_assert!(residual.expected.worst_ratio(ty, &residual.rebuilt) <= 1.0);
    }
}
