//! geam and dgmm, in which each element of the result has one or two terms.

use crate::routines::blas::binding::share;
use crate::routines::blas::prelude::*;

/// `C = alpha * op(A) + beta * op(B)`, and then in place of each term that is laid out as C is.
pub fn geam(problem: &mut Problem) -> Step {
    let (op_a, op_b): (Operation, Operation) = (problem.choice(Field::TransA)?, problem.choice(Field::TransB)?);
    let [m, n, ldc] = problem.ints([M, N, C.step]);
    let (a_shape, b_shape) = (op_a.shape(m, n), op_b.shape(m, n));
    if let Some(early) = problem.early(&[m, n], problem.is_cramped(&[(A, a_shape), (B, b_shape), (C, (m, n))])) {
        return problem.returns_early_apart(early, C);
    }
    let ((alpha, beta), ty) = (problem.factors(), problem.ty());
    let a = problem.distinct(A, problem.matrix(A, a_shape), problem.multiplied_by(alpha))?;
    let b = problem.distinct(B, problem.matrix(B, b_shape), Content::unless_zero(beta))?;
    let c = problem.distinct(C, problem.matrix(C, (m, n)), Content::Unread)?;
    let expected =
        |batch| Sums::of(a.member(batch).apply(op_a)).update(alpha, beta, b.member(batch).apply(op_b)).within(ty);
    let outputs = problem.call(&[&a, &b], &c)?;
    problem.compare_operand(&c, &outputs, expected)?;
    for (term, operation, other) in [(&a, op_a, &b), (&b, op_b, &a)] {
        if operation == Operation::None && problem.ints([term.params.step]) == [ldc] {
            let [outputs] = problem.call_with(&[other], [term], &|session| share(session, C, term.params))?;
            problem.compare_operand(term, &outputs, expected)?;
        }
    }
    Ok(())
}

/// `C = diag(x) * A`, or with the diagonal on the right.
pub fn dgmm(problem: &mut Problem) -> Step {
    let ((side, [shape, square]), ty) = (problem.sided()?, problem.ty());
    if let Some(early) = problem.early(&[shape.0, shape.1], problem.is_cramped(&[(A, shape), (C, shape)])) {
        return problem.returns_early(early);
    }
    let a = problem.input(A, problem.matrix(A, shape), Content::Random)?;
    let x = problem.input(X, problem.vector(X, square.0), Content::Random)?;
    let c = problem.distinct(C, problem.matrix(C, shape), Content::Unread)?;
    let outputs = problem.call(&[&a, &x], &c)?;
    problem.compare_operand(&c, &outputs, |batch| {
        let (a, x) = (a.member(batch), x.member(batch));
        let factors = Dense::from_fn(a.rows, a.cols, |row, col| x.values[if side == Side::Left { row } else { col }]);
        Sums::of(a).times_each(&factors).within(ty)
    })
}
