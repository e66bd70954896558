//! trmm, trsm and trtri: products with a triangular matrix, solves with it, and its inverse.

use crate::data::sparse::Sparse;
use crate::device::api::blas::level3::{INVERSE, INVERSE_SIZE, INVERTED_BLOCK};
use crate::reference::solve::TriangularSystem;
use crate::reference::upstream::Rule;
use crate::routines::blas::binding::share;
use crate::routines::blas::prelude::*;
use crate::routines::harness::Session;

/// `C = alpha * op(A) * B`, or with A on the right. In place, C is B.
pub fn trmm(problem: &mut Problem) -> Step {
    let ((side, [shape, square]), triangle) = (problem.sided()?, problem.triangle()?);
    if let Some(early) = problem.early(&[shape.0, shape.1], problem.is_cramped(&[(A, square), (B, shape), (C, shape)]))
    {
        return problem.returns_early(early);
    }
    problem.upstream = Rule::Ulps;
    let (operation, ty, alpha) = (problem.choice(Field::TransA)?, problem.ty(), problem.factors().0);
    let a = problem.input(A, problem.matrix(A, square).with(triangle.structure()), problem.multiplied_by(alpha))?;
    let b = problem.distinct(B, problem.matrix(B, shape), problem.multiplied_by(alpha))?;
    let is_apart = problem.case.flag(Field::Outofplace);
    let c = is_apart.then(|| problem.distinct(C, problem.matrix(C, shape), Content::Unread)).transpose()?;
    let [outputs] = match &c {
        Some(c) => problem.call_with(&[&a, &b], [c], &|_| Ok(()))?,
        None => problem.call_with(&[&a], [&b], &|session| share(session, C, B))?,
    };
    problem.compare_operand(c.as_ref().unwrap_or(&b), &outputs, |batch| {
        Sums::sided_product(side, &a.member(batch).apply(operation), &b.member(batch)).scaled(alpha).within(ty)
    })
}

/// Solves `op(A) * X = alpha * B` in place, or with A on the right. trsm_ex is also given inverses of A's blocks.
pub fn trsm(problem: &mut Problem) -> Step {
    let ((side, [shape, square]), triangle) = (problem.sided()?, problem.triangle()?);
    let bind_size = |session: &mut Session| {
        session.set(INVERSE_SIZE, square.0.saturating_mul(INVERTED_BLOCK as i64));
        Ok(())
    };
    if let Some(early) = problem.early(&[shape.0, shape.1], problem.is_cramped(&[(A, square), (B, shape)])) {
        return problem.returns_early_with(early, &bind_size);
    }
    let (view, alpha) = (problem.matrix(A, square).with(triangle.structure()), problem.factors().0);
    let b = problem.distinct(B, problem.matrix(B, shape), problem.multiplied_by(alpha))?;
    if alpha == ZERO {
        let a =
            if problem.spares_unneeded() { problem.input(A, view, Content::Unread) } else { problem.solvable(view) }?;
        let [outputs] = problem.call_with(&[&a], [&b], &bind_size)?;
        return problem.compare_operand(&b, &outputs, |_| Expected::exactly(Dense::zeros(b.view.rows, b.view.cols)));
    }
    let a = problem.solvable(view)?;
    let inverses = problem.takes(INVERSE.data).then(|| block_inverses(problem, &a, triangle.fill)).transpose()?;
    let [outputs] = problem.call_with(&[&a].into_iter().chain(&inverses).collect::<Vec<_>>(), [&b], &bind_size)?;
    problem.compare_solved(side, &a, &b, &outputs)
}

fn identity(order: usize) -> Dense {
    Dense::from_fn(order, order, |row, col| if row == col { ONE } else { ZERO })
}

/// The inverses of A's diagonal blocks, side by side.
fn block_inverses(problem: &mut Problem, a: &Bound, fill: Fill) -> Step<Bound> {
    let (order, view) = (a.view.rows, View::matrix(INVERTED_BLOCK, a.view.rows, INVERTED_BLOCK));
    let mut inverses = problem.distinct(INVERSE, view, Content::By(&|_, _, _| ZERO))?;
    problem.reference(|| {
        for batch in 0..a.count {
            let member = a.member(batch);
            for first in (0..order).step_by(INVERTED_BLOCK) {
                let size = INVERTED_BLOCK.min(order - first);
                let matrix =
                    &Sparse::of_dense(&Dense::from_fn(size, size, |row, col| member[(first + row, first + col)]));
                let inverse =
                    TriangularSystem { matrix, fill, block: size, alpha: ONE, right: &identity(size) }.solution();
                View::matrix(size, size, size)
                    .for_each(|row, col, _| inverses.operand.set(batch, (row, first + col), inverse[(row, col)]));
            }
        }
    });
    Ok(inverses)
}

/// The inverse's other triangle may be cleared or left alone.
pub fn trtri(problem: &mut Problem) -> Step {
    let ([n], triangle) = (problem.ints([N]), problem.triangle()?);
    if let Some(early) = problem.early(&[n], problem.is_cramped(&[(A, (n, n))])) {
        return problem.returns_early(early);
    }
    let view = problem.matrix(A, (n, n));
    let (inverse, a) =
        (problem.distinct(INVERSE, view, Content::Unread)?, problem.solvable(view.with(triangle.structure()))?);
    let outputs = problem.call(&[&a], &inverse)?;
    problem.check_gaps(&inverse, &outputs)?;
    let right = identity(view.rows);
    (0..a.count).try_for_each(|batch| {
        let solution = |output| {
            let mut found = inverse.member_after(output, batch);
            view.for_each(|row, col, _| {
                if !triangle.fill.holds(row, col) && inverse.is_untouched(output, batch, (row, col)) {
                    found[(row, col)] = ZERO;
                }
            });
            (inverse.part(output, batch), found)
        };
        problem.compare_solutions((&a.member(batch), triangle.fill), &right, outputs.iter().map(solution))
    })
}
