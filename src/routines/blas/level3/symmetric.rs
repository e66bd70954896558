//! Products with a symmetric or Hermitian matrix, and rank updates of one.

use crate::data::random::DataKind;
use crate::routines::blas::prelude::*;

/// `C = alpha * A * B + beta * C`, or with A on the right.
pub fn symm(problem: &mut Problem, mirror: Mirror) -> Step {
    let ((side, [shape, square]), structure) = (problem.sided()?, problem.mirrored(mirror)?);
    if let Some(early) = problem.early(&[shape.0, shape.1], problem.is_cramped(&[(A, square), (B, shape), (C, shape)]))
    {
        return problem.returns_early(early);
    }
    let ((alpha, beta), ty) = (problem.factors(), problem.ty());
    let a = problem.input(A, problem.matrix(A, square).with(structure), problem.multiplied_by(alpha))?;
    let b = problem.input(B, problem.matrix(B, shape), problem.multiplied_by(alpha))?;
    let c = problem.distinct(C, problem.matrix(C, shape), Content::unless_zero(beta))?;
    let outputs = problem.call(&[&a, &b], &c)?;
    problem.compare_operand(&c, &outputs, |batch| {
        Sums::sided_product(side, &a.member(batch), &b.member(batch)).update(alpha, beta, c.member(batch)).within(ty)
    })
}

#[derive(Clone, Copy, PartialEq)]
pub enum Rank {
    One,
    /// The product's mirror image is added too.
    Two,
}

/// `C = alpha * op(A) * op(B)' + beta * C` in one triangle, where B is A if the function has none.
pub fn rank_k(problem: &mut Problem, mirror: Mirror, rank: Rank) -> Step {
    let (operation, structure): (Operation, _) = (problem.choice(Field::TransA)?, problem.mirrored(mirror)?);
    let ([n, k], (alpha, beta), ty) = (problem.ints([N, K]), problem.factors(), problem.ty());
    let (shape, precision) = (operation.shape(n, k), problem.precision(A, C));
    let early = problem.early(&[n], k < 0 || problem.is_cramped(&[(A, shape), (B, shape), (C, (n, n))]));
    if let Some(early) = mirror.refuses(operation, ty).then_some(Early::InvalidValue).or(early) {
        return problem.returns_early(early);
    }
    let content = problem.factor_content(k, precision);
    let a = problem.input(A, problem.matrix(A, shape), content)?;
    let mut b = problem.takes(B.data).then(|| problem.input(B, problem.matrix(B, shape), content)).transpose()?;
    if let Some(b) = b.as_mut().filter(|_| rank == Rank::One && alpha != ZERO) {
        keep_symmetric(problem, &a, b, operation);
    }
    let c = problem.distinct(C, problem.matrix(C, (n, n)).with(structure), Content::unless_zero(beta))?;
    let outputs = problem.call(&[&a].into_iter().chain(&b).collect::<Vec<_>>(), &c)?;
    problem.compare_operand(&c, &outputs, |batch| {
        let right = b.as_ref().unwrap_or(&a).member(batch).apply(operation).apply(mirror.operation());
        let sums = Sums::product(&a.member(batch).apply(operation), &right).scaled(alpha);
        let sums = if rank == Rank::Two { sums.plus_mirror_image(mirror.operation()) } else { sums };
        let mut expected = sums.plus(Sums::of(c.member(batch)).scaled(beta)).within(precision);
        if mirror == Mirror::Conjugate {
            // herkx takes a complex alpha, and still stores a real diagonal.
            (0..n as usize).for_each(|index| expected.values[(index, index)].im = 0.0);
        }
        expected
    })
}

/// syrkx and herkx may assume that their product is symmetric, so op(B) becomes op(A) times a real diagonal.
fn keep_symmetric(problem: &mut Problem, a: &Bound, b: &mut Bound, operation: Operation) {
    let (view, k) = (a.view, operation.shape(a.view.rows, a.view.cols).1);
    let weights = problem.random.values(DataType::F64, DataKind::Integers, k);
    for batch in 0..a.count {
        let member = a.member(batch);
        view.for_each(|row, col, _| {
            let weight = weights[operation.shape(row, col).1].re.clamp(-2.0, 2.0);
            b.operand.set(batch, (row, col), member[(row, col)] * weight);
        });
    }
}
