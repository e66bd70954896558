//! axpy, scal, copy and swap.

use crate::reference::upstream::Rule;
use crate::routines::blas::prelude::*;

/// `y = alpha * x + y`.
pub fn axpy(problem: &mut Problem) -> Step {
    let Some(n) = problem.length() else { return problem.returns_early(Early::QuickReturn) };
    problem.upstream = Rule::Ulps;
    let (alpha, precision) = (problem.factors().0, problem.precision(X, Y));
    let x = problem.input(X, problem.vector(X, n), problem.multiplied_by(alpha))?;
    let y = problem.distinct(Y, problem.vector(Y, n), Content::Random)?;
    let (outputs, factors) = (problem.call(&[&x], &y)?, problem.member_factors());
    problem.compare_operand(&y, &outputs, |batch| {
        Sums::of(x.member(batch)).scaled(factors.alpha(batch)).plus(Sums::of(y.member(batch))).within(precision)
    })
}

/// `x = alpha * x`. It is a true product even for alpha = 0, so x is never NaN.
pub fn scal(problem: &mut Problem) -> Step {
    let Some(n) = problem.forward_length() else { return problem.returns_early(Early::QuickReturn) };
    problem.upstream = Rule::Ulps;
    let (factors, precision) = (problem.member_factors(), problem.precision(X, X));
    let x = problem.distinct(X, problem.vector(X, n), Content::Random)?;
    let outputs = problem.call(&[], &x)?;
    problem
        .compare_operand(&x, &outputs, |batch| Sums::of(x.member(batch)).scaled(factors.alpha(batch)).within(precision))
}

pub fn copy(problem: &mut Problem) -> Step {
    let Some(n) = problem.length() else { return problem.returns_early(Early::QuickReturn) };
    // Copying one element onto another over and over has one result, in any order.
    let n = if problem.ints([X.step, Y.step]) == [0, 0] { 1 } else { n };
    let x = problem.input(X, problem.vector(X, n), Content::Random)?;
    let y = problem.distinct(Y, problem.vector(Y, n), Content::Unread)?;
    let outputs = problem.call(&[&x], &y)?;
    problem.compare_operand(&y, &outputs, |batch| Expected::exactly(x.member(batch)))
}

pub fn swap(problem: &mut Problem) -> Step {
    let Some(n) = problem.length() else { return problem.returns_early(Early::QuickReturn) };
    let x = problem.distinct(X, problem.vector(X, n), Content::Random)?;
    let y = problem.distinct(Y, problem.vector(Y, n), Content::Random)?;
    let [new_x, new_y] = problem.call_with(&[], [&x, &y], &|_| Ok(()))?;
    problem.compare_operand(&x, &new_x, |batch| Expected::exactly(y.member(batch)))?;
    problem.compare_operand(&y, &new_y, |batch| Expected::exactly(x.member(batch)))
}
