//! Copies between the host and the device, and the modes of a handle.

use super::binding::bind_case;
use super::prelude::*;
use super::{is_float_or_half, level3, routine};
use crate::device::api::blas::transfer::*;
use crate::device::api::runtime::STREAM;
use crate::device::buffers::Role;
use crate::device::function::Function;
use crate::device::param::Param;
use crate::device::status::Status;
use crate::routines::Routine;
use crate::routines::harness::Trial;
use crate::suite::name::Name;

pub const ROUTINES: &[Routine] = &[
    routine("set_get_pointer_mode", "auxiliary", |trial| {
        mode(trial, POINTER_MODE, [&SET_POINTER_MODE, &GET_POINTER_MODE])
    })
    .unbatched()
    .named(|_| ()),
    routine("set_get_atomics_mode", "auxiliary_tensile", |trial| {
        mode(trial, ATOMICS_MODE, [&SET_ATOMICS_MODE, &GET_ATOMICS_MODE])
    })
    .unbatched()
    .named(|_| ()),
    routine("atomics_mode", "auxiliary_tensile", level3::gemm_without_atomics)
        .unbatched()
        .named(|name| _ = name.restart().field(Field::AType)),
    copies("set_get_vector", name_vector, |trial| trial.test(&SET_VECTOR, &|p| round_trip(p, &GET_VECTOR))),
    copies("set_get_vector_async", name_vector, |trial| {
        trial.test(&SET_VECTOR_ASYNC, &|p| round_trip(p, &GET_VECTOR_ASYNC))
    }),
    copies("set_get_matrix", name_matrix, |trial| trial.test(&SET_MATRIX, &|p| round_trip(p, &GET_MATRIX))),
    copies("set_get_matrix_async", name_matrix, |trial| {
        trial.test(&SET_MATRIX_ASYNC, &|p| round_trip(p, &GET_MATRIX_ASYNC))
    }),
];

const fn copies(name: &'static str, parts: fn(&mut Name), run: fn(&mut Trial) -> Step) -> Routine {
    routine(name, "auxiliary", run).unbatched().accepting(is_float_or_half).named(parts)
}

fn name_vector(name: &mut Name) {
    name.typed().fields(&[Field::N, Field::Incx, Field::Incy, Field::Ldd]);
}

fn name_matrix(name: &mut Name) {
    name.typed().glued().fields(&[Field::M, Field::N, Field::Lda, Field::Ldb, Field::Ldd]);
}

/// Sets each value of a mode and reads it back. The last is 0, which a session expects of the pointer mode.
fn mode(trial: &mut Trial, param: Param, [set, get]: [&'static Function; 2]) -> Step {
    const VALUES: [usize; 2] = [1, 0];
    let runs = trial.on_device_in(&[PointerMode::Host], |session| {
        let set_and_get = |value: usize| {
            session.host_result(MODE_FOUND, DataType::I32, 1)?;
            session.set(param, value).call(set)?;
            session.call(get)?;
            session.read(MODE_FOUND)
        };
        VALUES.into_iter().map(set_and_get).collect::<Step<Vec<_>>>()
    })?;
    let mut found = runs.iter().flat_map(|run| run.iter().zip(VALUES));
    found.try_for_each(|(output, value)| trial.compare_indices(output, &[value], 0))
}

/// Copies a vector or a matrix to the device and back, with another step in each of the three places.
fn round_trip(problem: &mut Problem, get: &'static Function) -> Step {
    let (set, case, is_matrix) = (problem.function, problem.case.clone(), problem.takes(M));
    let (from, to) = if is_matrix { (A, B) } else { (X, Y) };
    let ([m, n], size) = (problem.ints([M, N]), problem.ty().size());
    let rows = if is_matrix { m } else { 1 };
    let is_invalid =
        |host: Operand| rows < 0 || n < 0 || problem.ints([host.step, D.step]).iter().any(|&step| step < rows);
    let is_empty = rows == 0 || n == 0;
    let halves = [(set, is_invalid(from)), (get, is_invalid(to))];
    if is_empty || halves.iter().any(|(_, is_invalid)| *is_invalid) {
        let status = if is_empty { Status::Success } else { Status::InvalidSize };
        problem.on_device_in(&[PointerMode::Host], |session| {
            halves.into_iter().filter(|(_, is_invalid)| is_empty || *is_invalid).try_for_each(|(function, _)| {
                bind_case(session, &case, function)?;
                let (stream, null) = (session.stream(), crate::device::call::Arg::NULL);
                session.set(from.data, null).set(D.data, null).set(to.data, null);
                session.set(ELEMENT_SIZE, size).set(STREAM, stream).expect(function, status)
            })
        })?;
        return problem.nothing_to_compare();
    }

    let mut operand = |params, content| {
        let view = if is_matrix { problem.matrix(params, (m, n)) } else { problem.vector(params, n) };
        problem.distinct(params, view, content)
    };
    let (source, between, target) =
        (operand(from, Content::Random)?, operand(D, Content::Unread)?, operand(to, Content::Unread)?);
    let runs = problem.on_device_in(&[PointerMode::Host], |session| {
        [set, get].into_iter().try_for_each(|function| bind_case(session, &case, function))?;
        session.operand_in(&source, Role::Input, PointerMode::Host)?;
        session.operand(&between, Role::Output)?;
        session.operand_in(&target, Role::Output, PointerMode::Host)?;
        let stream = session.stream();
        session.set(ELEMENT_SIZE, size).set(STREAM, stream).call(set)?;
        session.call(get)?;
        Ok((session.read(D.data)?, session.read(to.data)?))
    })?;
    let (on_device, returned): (Vec<_>, Vec<_>) = runs.into_iter().unzip();
    problem.compare_operand(&between, &on_device, |_| Expected::exactly(source.member(0)))?;
    problem.compare_operand(&target, &returned, |_| Expected::exactly(source.member(0)))
}
