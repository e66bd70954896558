//! Products, rank updates and solves, each for full, band and packed storage.

use crate::routines::blas::prelude::*;

/// Runs `body` on the matrix's view, unless the call ends early.
fn with_layout(problem: &mut Problem, structure: Structure, body: &dyn Fn(&mut Problem, View) -> Step) -> Step {
    match problem.layout(structure) {
        Ok(view) => body(problem, view),
        Err(early) => problem.returns_early(early),
    }
}

/// `y = alpha * op(A) * x + beta * y`.
pub fn product(problem: &mut Problem, mirror: Mirror) -> Step {
    let operation = if problem.takes(TRANS_A) { problem.choice(Field::TransA)? } else { Operation::None };
    with_layout(problem, problem.mirrored(mirror)?, &|problem, view| {
        let (m, n) = problem.extent();
        let ((rows, cols), (alpha, beta), precision) =
            (operation.shape(m, n), problem.factors(), problem.precision(A, Y));
        let a = problem.input(A, view, problem.multiplied_by(alpha))?;
        let content = problem.factor_content(cols, precision);
        let x = problem.input(X, problem.vector(X, cols), content)?;
        let y = problem.distinct(Y, problem.vector(Y, rows), Content::unless_zero(beta))?;
        let (outputs, factors) = (problem.call(&[&a, &x], &y)?, problem.member_factors());
        problem.compare_operand(&y, &outputs, |batch| {
            let product = Sums::product(&a.member(batch).apply(operation), &x.member(batch));
            product.update(factors.alpha(batch), factors.beta(batch), y.member(batch)).within(precision)
        })
    })
}

/// `A += alpha * x * y'`, where y is x if the function has none. A stored triangle and a y make it rank 2.
pub fn update(problem: &mut Problem, mirror: Mirror) -> Step {
    with_layout(problem, problem.mirrored(mirror)?, &|problem, view| {
        let ((m, n), alpha, ty) = (problem.extent(), problem.factors().0, problem.ty());
        let (has_y, content) = (problem.takes(Y.data), problem.multiplied_by(alpha));
        let a = problem.distinct(A, view, Content::Random)?;
        let x = problem.input(X, problem.vector(X, m), content)?;
        let y = has_y.then(|| problem.input(Y, problem.vector(Y, n), content)).transpose()?;
        let outputs = problem.call(&[&x].into_iter().chain(&y).collect::<Vec<_>>(), &a)?;
        let factors = problem.member_factors();
        problem.compare_operand(&a, &outputs, |batch| {
            let right = y.as_ref().unwrap_or(&x).member(batch).apply(mirror.operation());
            let sums = Sums::product(&x.member(batch), &right).scaled(factors.alpha(batch));
            let is_rank_two = has_y && view.structure != Structure::General;
            let sums = if is_rank_two { sums.plus_mirror_image(mirror.operation()) } else { sums };
            sums.plus(Sums::of(a.member(batch))).within(ty)
        })
    })
}

/// `x = op(A) * x`.
pub fn triangular_product(problem: &mut Problem) -> Step {
    let (operation, ty) = (problem.choice(Field::TransA)?, problem.ty());
    with_layout(problem, problem.triangle()?.structure(), &|problem, view| {
        let a = problem.input(A, view, Content::Random)?;
        let x = problem.distinct(X, problem.vector(X, view.rows as i64), Content::Random)?;
        let outputs = problem.call(&[&a], &x)?;
        problem.compare_operand(&x, &outputs, |batch| {
            Sums::product(&a.member(batch).apply(operation), &x.member(batch)).within(ty)
        })
    })
}

/// Solves `op(A) * x = b` in place.
pub fn triangular_solve(problem: &mut Problem) -> Step {
    with_layout(problem, problem.triangle()?.structure(), &|problem, view| {
        let x = problem.distinct(X, problem.vector(X, view.rows as i64), Content::Random)?;
        let a = problem.solvable(view)?;
        let outputs = problem.call(&[&a], &x)?;
        problem.compare_solved(Side::Left, &a, &x, &outputs)
    })
}
