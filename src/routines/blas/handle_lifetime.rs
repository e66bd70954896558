//! The life of a handle: it is created, takes a dot product in its own workspace, and is destroyed.

use super::binding::bind_case;
use super::prelude::{Content, Field, Problem, Step, Sums, X, Y};
use super::{is_real, routine};
use crate::device::api::blas::level1::{DOT, RESULT};
use crate::device::buffers::Role;
use crate::routines::Routine;

pub const ROUTINES: &[Routine] = &[routine("handle", "auxiliary", |trial| trial.test(&DOT, &handle))
    .unbatched()
    .accepting(is_real)
    .named(|name| _ = name.typed().field(Field::N))
    .ours()];

fn handle(problem: &mut Problem) -> Step {
    let (case, ty, n) = (problem.case.clone(), problem.ty(), problem.positive(Field::N)? as i64);
    let content = problem.factor_content(n, ty.into());
    let x = problem.input(X, problem.vector(X, n), content)?;
    let y = problem.input(Y, problem.vector(Y, n), Content::Random)?;
    let runs = problem.on_device(|session| {
        x.bind(session, Role::Input)?;
        y.bind(session, Role::Input)?;
        session.with_new_handles(|session| {
            bind_case(session, &case, &DOT)?;
            session.result(RESULT.data, ty, 1)?;
            session.call(&DOT)?;
            session.read(RESULT.data)
        })
    })?;
    let expected = Sums::of(x.member(0)).times_each(&y.member(0)).total().within(ty);
    runs.iter().flatten().try_for_each(|output| problem.compare(output, &expected))
}
