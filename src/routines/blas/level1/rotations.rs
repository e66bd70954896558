//! Making plane rotations with rotg and rotmg, and applying them with rot and rotm.

use crate::data::random::Random;
use crate::device::api::blas::level1::{COSINE, D1, D2, ROTATION, SINE};
use crate::device::buffers::Role;
use crate::device::function::Batching;
use crate::reference::sums::{ModifiedRotation, givens};
use crate::routines::blas::prelude::*;
use crate::routines::harness::Session;

/// Has the library take each (x, y) to `matrix(member) * (x, y)`.
fn rotate(
    problem: &mut Problem,
    n: i64,
    bind: &(dyn Fn(&mut Session) -> Step + Sync),
    matrix: &dyn Fn(usize) -> [[Value; 2]; 2],
) -> Step {
    let precision = problem.precision(X, X);
    let x = problem.distinct(X, problem.vector(X, n), Content::Random)?;
    let y = problem.distinct(Y, problem.vector(Y, n), Content::Random)?;
    let outputs = problem.call_with(&[], [&x, &y], bind)?;
    [&x, &y].into_iter().zip(outputs).enumerate().try_for_each(|(row, (vector, outputs))| {
        problem.compare_operand(vector, &outputs, |batch| {
            let [of_x, of_y] = matrix(batch)[row];
            Sums::of(x.member(batch)).update(of_x, of_y, y.member(batch)).within(precision)
        })
    })
}

pub fn rot(problem: &mut Problem) -> Step {
    let Some(n) = problem.length() else { return problem.returns_early(Early::QuickReturn) };
    let (types, kind) = ([COSINE, SINE].map(|operand| problem.type_of(operand)), problem.kind);
    let [c, s] = [types[0].real_part(), types[1]].map(|ty| problem.random.value(ty, kind));
    let bind = |session: &mut Session| {
        session.scalar(COSINE.data, types[0], c)?;
        session.scalar(SINE.data, types[1], s)
    };
    rotate(problem, n, &bind, &|_| [[c, s], [-s.conj(), c]])
}

/// Each flag in turn, with NaN in the entries of H that the flag implies.
pub fn rotm(problem: &mut Problem) -> Step {
    const STORED: [(f64, &[usize]); 4] = [(-1.0, &[1, 2, 3, 4]), (0.0, &[2, 3]), (1.0, &[1, 4]), (-2.0, &[])];
    let Some(n) = problem.length() else { return problem.returns_early(Early::QuickReturn) };
    problem.needs_device_mode = problem.variant.batching != Batching::Plain;
    let (ty, kind) = (problem.ty(), problem.kind);
    // With the identity's flag, null vectors are no bad arguments.
    for round in 0..if problem.is_probing { 1 } else { STORED.len() } {
        let mut param = problem.scalars(ROTATION, 5, Content::Unread)?;
        for batch in 0..param.count {
            let (flag, stored) = STORED[(round + batch) % STORED.len()];
            param.operand.set(batch, (0, 0), real(flag));
            stored.iter().for_each(|&row| param.operand.set(batch, (row, 0), problem.random.value(ty, kind)));
        }
        let matrix =
            |batch| ModifiedRotation::decode(&param.member(batch)).unwrap_or_default().0.map(|row| row.map(real));
        rotate(problem, n, &|session| param.bind(session, Role::Input), &matrix)?;
    }
    Ok(())
}

/// A few numbers for each member of a batch: random ones times `factor`, made positive if they are weights.
fn drawn(problem: &mut Problem, params: Operand, factor: f64) -> Step<Bound> {
    let (ty, kind, is_weight) = (problem.ty(), problem.kind, [D1, D2].iter().any(|own| own.data.id == params.data.id));
    let value = |_, _, random: &mut Random| match random.value(ty, kind) * factor {
        value if is_weight => real(value.re.abs()),
        value => value,
    };
    problem.scalars(params, 1, Content::By(&value))
}

pub fn rotg(problem: &mut Problem) -> Step {
    // Factors of a and b: either may be the larger, or zero.
    const ROUNDS: [[f64; 2]; 6] = [[1.0, 1.0], [32.0, 1.0], [1.0, 32.0], [1.0, 0.0], [0.0, 0.0], [0.0, 1.0]];
    if problem.batch_count() <= 0 {
        return problem.returns_early(Early::QuickReturn);
    }
    let ty = problem.ty();
    // Editions of BLAS differ on a complex rotation with a = 0, and on what becomes of a complex b.
    for [of_a, of_b] in ROUNDS.into_iter().filter(|[of_a, _]| !ty.is_complex() || *of_a != 0.0) {
        let (a, b) = (drawn(problem, A, of_a)?, drawn(problem, B, of_b)?);
        let (c, s) = (problem.scalars(COSINE, 1, Content::Unread)?, problem.scalars(SINE, 1, Content::Unread)?);
        let outputs = if ty.is_complex() {
            let [r, c, s] = problem.call_with(&[], [&a, &c, &s], &|session| b.bind(session, Role::Workspace))?;
            [r, Vec::new(), c, s]
        } else {
            problem.call_with(&[], [&a, &b, &c, &s], &|_| Ok(()))?
        };
        for (place, (operand, outputs)) in [&a, &b, &c, &s].into_iter().zip(outputs).enumerate() {
            let expected = |batch| givens(a.member(batch).values[0], b.member(batch).values[0], ty)[place].clone();
            problem.compare_operand(operand, &outputs, expected)?;
        }
    }
    Ok(())
}

pub fn rotmg(problem: &mut Problem) -> Step {
    // Factors of d1 and y: x leads or y does, y is zero already, and a weight must be rescaled.
    const ROUNDS: [[f64; 2]; 5] =
        [[1.0, 1.0], [1.0, 1.0 / 128.0], [1.0, 128.0], [1.0, 0.0], [(1u64 << 30) as f64, 1.0]];
    if problem.batch_count() <= 0 {
        return problem.returns_early(Early::QuickReturn);
    }
    for [of_d1, of_y] in ROUNDS {
        let given =
            [drawn(problem, D1, of_d1)?, drawn(problem, D2, 1.0)?, drawn(problem, X, 1.0)?, drawn(problem, Y, of_y)?];
        let ([d1, d2, x, y], param) = (given.each_ref(), problem.scalars(ROTATION, 5, Content::Unread)?);
        let outputs = problem.call_with(&[y], [d1, d2, x, &param], &|_| Ok(()))?;
        [d1, d2, x, &param]
            .iter()
            .zip(&outputs)
            .try_for_each(|(operand, outputs)| problem.check_gaps(operand, outputs))?;
        for (run, output) in outputs[3].iter().enumerate() {
            for batch in 0..param.count {
                let found = param.member_after(output, batch);
                let rotation = ModifiedRotation::decode(&found);
                problem.require(rotation.is_some(), || format!("the flag in `param` is {}", found.values[0].re))?;
                let before = given.each_ref().map(|operand| operand.member(batch).values[0].re);
                let after = [0, 1, 2].map(|place| given[place].member_after(&outputs[place][run], batch).values[0].re);
                let residual = rotation.unwrap_or_default().residual(before, after, problem.ty());
                problem.compare_values(param.part(output, batch), &residual.rebuilt, &residual.expected)?;
            }
        }
    }
    Ok(())
}
