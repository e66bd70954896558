//! Tests gemm_ex_get_solutions: the list stays within its array, and gemm_ex accepts exactly the indices in it.

use super::solutions::{NO_SOLUTIONS, SolutionChoice, count_solutions, query};
use super::{ExParameters, Gemm, GemmKind};
use crate::api::blas::level3::{
    CHECK_SOLUTION_INDEX_FLAG, rocblas_gemm_batched_ex_get_solutions_by_type, rocblas_gemm_ex,
    rocblas_gemm_ex_get_solutions_by_type,
};
use crate::api::blas::types::GEMM_TYPES;
use crate::api::call::{Call, Pointer};
use crate::api::status::Status;
use crate::data::array::Array;
use crate::data::options::{Batching, PointerMode};
use crate::data::scalar::{DataType, real};
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::routine::{LogRules, Routine};
use crate::harness::{CaseError, CaseResult, Checks, Content, Inputs, Runner, Session, Test};
use crate::routines::blas::level3::TENSILE;
use crate::routines::blas::level3::gemm_problem::{GEMM_TYPE_FIELDS, name_gemm_ex};
use crate::routines::blas::setup::{CaptureMode, Setup};
use crate::routines::blas::{Typing, has_types, routine};
use crate::suite::field::Field;
use crate::verdict::Cause;

pub const GET_SOLUTIONS: Routine = routine("gemm_ex_get_solutions", TENSILE, GetSolutions::declare)
    .accepting(|record| has_types(record, &GEMM_TYPE_FIELDS, GEMM_TYPES))
    .unexplored()
    .named(|name| name_gemm_ex(name).end_without_i64())
    .log(LogRules {
        is_replayable: false,
        ..LogRules::EX
    });

/// The contents of an element of a list that the library has not written. No library has such an index.
const UNWRITTEN: i64 = i32::MIN as i64;
/// The indices that leave the choice to the library.
const DEFAULT_INDICES: [i64; 2] = [0, -1];

/// A function that builds a query from its `list_array` and its `list_size`.
type Query<'a> = &'a dyn Fn(Pointer, Pointer) -> Call;

struct GetSolutions {
    gemm: Gemm,
    ex: ExParameters,
}

impl GetSolutions {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        fields.fix(Field::SolutionIndex, 0);
        let types = Typing::Ex.types(fields, GEMM_TYPE_FIELDS);
        let setup = Setup::declare(fields, CaptureMode::Host);
        let ex = ExParameters::declare(fields, &setup, types[3]);
        let gemm = Gemm::new(fields, setup, GemmKind::Ex(ex), Field::M, types);
        Box::new(Self { gemm, ex })
    }

    /// Checks the library's solutions for `call`, and returns how many there are.
    fn check(&self, session: &mut Session, call: rocblas_gemm_ex) -> CaseResult<usize> {
        let indices = checked_list(session, &|array, size| query(call, array, size).into())?;
        let Some(&largest) = indices.iter().max() else {
            return Err(CaseError::unrunnable(NO_SOLUTIONS));
        };
        let with_index = |solution_index, flags| rocblas_gemm_ex {
            algo: SolutionChoice::by_index(solution_index).algo,
            solution_index,
            flags,
            ..call
        };
        for &index in indices.iter().chain(&DEFAULT_INDICES) {
            let checked = session.call(with_index(index, call.flags | CHECK_SOLUTION_INDEX_FLAG));
            checked.map_err(|error| SolutionChoice::by_index(index).annotate(error))?;
        }
        let unlisted = largest.max(0) + 1;
        let unlisted_call = with_index(unlisted, call.flags).into();
        if session.is_promised(&unlisted_call)? {
            let rejected = session.expect(unlisted_call, Status::InvalidValue);
            rejected.map_err(|error| SolutionChoice::by_index(unlisted).annotate(error))?;
        }

        if !session.is_promised(&self.query_by_type(call, Pointer::NULL, Pointer::NULL))? {
            return Ok(indices.len());
        }
        let by_type = checked_list(session, &|array, size| self.query_by_type(call, array, size))?;
        match indices.iter().find(|index| !by_type.contains(index)) {
            Some(index) => Err(CaseError::library(
                Cause::Mismatch,
                format!("solution {index} is listed for this problem, but not for its types"),
            )),
            None => Ok(indices.len()),
        }
    }

    fn query_by_type(&self, call: rocblas_gemm_ex, list_array: Pointer, list_size: Pointer) -> Call {
        let query = rocblas_gemm_ex_get_solutions_by_type {
            handle: call.handle,
            input_type: call.a_type,
            output_type: call.c_type,
            compute_type: call.compute_type,
            flags: call.flags,
            list_array,
            list_size,
        };
        match self.gemm.setup.batching {
            Batching::Batched => rocblas_gemm_batched_ex_get_solutions_by_type(query),
            Batching::Plain | Batching::Strided => query.into(),
        }
    }
}

impl Test for GetSolutions {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let Self { gemm, ex } = self;
        if gemm.problem.early_return(&gemm.setup, Some(&ex.d)).is_some() {
            // As upstream does, this checks the status of gemm_ex itself.
            return gemm.run(inputs, runner, checks);
        }
        let operands = gemm.generate_with(inputs, Content::Random, Content::Random)?;
        let counts = runner.run_in(&[PointerMode::Host], |session| {
            gemm.setup.handle.set_modes(session, session.handle)?;
            // A library that takes the problem for a matrix-vector product computes it even if asked only to check.
            let call = gemm.ex_call(gemm.upload(session, &operands, Role::Workspace)?, ex);
            session.ask_library(|session| self.check(session, call))
        })?;
        for count in counts {
            checks.count_checked(count.ok_or_else(|| CaseError::unrunnable("only the library knows its solutions"))?);
        }
        Ok(())
    }
}

/// Returns the list that `query` gives, after asking for it with room for half of it, all of it and twice as much.
fn checked_list(session: &mut Session, query: Query) -> CaseResult<Vec<i64>> {
    let count = count_solutions(session, query)?;
    let mut listed = Vec::new();
    for capacity in [count / 2, count, 2 * count] {
        // The array is longer than the library is told, so that it has an address even for a capacity of 0.
        let unwritten = Array::from_values(DataType::I32, &vec![real(UNWRITTEN as f64); 2 * count + 1]);
        let list_array = session.buffer("list_array", &unwritten, Role::Workspace, PointerMode::Host)?;
        let size = Array::from_values(DataType::I32, &[real(capacity as f64)]);
        let list_size = session.buffer("list_size", &size, Role::Workspace, PointerMode::Host)?;
        session.call(query(list_array, list_size))?;

        listed = session
            .peek(list_array)?
            .values()
            .iter()
            .map(|index| index.re as i64)
            .collect();
        let beyond = listed.split_off(capacity);
        let spare = listed.split_off(capacity.min(count));
        let room = format!("with room for {capacity} of {count} solutions");
        if let Some(offset) = beyond.iter().position(|&index| index != UNWRITTEN) {
            let message = format!("{room}, element {} of `list_array` was written", capacity + offset);
            return Err(CaseError::library(Cause::Guard, message));
        }
        // Some versions fill the room that is left with the default index.
        if let Some(index) = spare
            .iter()
            .find(|&index| *index != UNWRITTEN && !DEFAULT_INDICES.contains(index))
        {
            let message = format!("{room}, the list goes on with solution {index}");
            return Err(CaseError::library(Cause::Mismatch, message));
        }
        if let Some(position) = listed.iter().position(|&index| index == UNWRITTEN) {
            let message = format!("{room}, element {position} of `list_array` was not written");
            return Err(CaseError::library(Cause::Mismatch, message));
        }
    }
    Ok(listed)
}
