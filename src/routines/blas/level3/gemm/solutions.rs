//! Chooses the solution, or kernel, that gemm_ex uses, and lists the solutions that the library has for a problem.

use crate::api::blas::level3::{BY_SOLUTION_INDEX, rocblas_gemm_ex, rocblas_gemm_ex_get_solutions};
use crate::api::call::{Algorithm, Call, Pointer};
use crate::data::array::Array;
use crate::data::options::PointerMode;
use crate::data::scalar::{DataType, ZERO, real};
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseError, CaseResult, Runner, Session};
use crate::suite::field::Field;
use crate::verdict::Cause;

/// The `solution_index` with which a suite asks for each solution that the library lists.
const EVERY_SOLUTION: i64 = -2;
/// A limit far above what any library has, so that a corrupt count is not taken for the length of a list.
const MAX_SOLUTIONS: i64 = 1 << 20;

/// The reason to skip a case for which the library has only its default kernel, as upstream does.
pub const NO_SOLUTIONS: &str = "the library lists no solution for this problem";

/// The two arguments of gemm_ex that select a solution.
#[derive(Clone, Copy)]
pub struct SolutionChoice {
    pub algo: Algorithm,
    pub solution_index: i64,
}

impl SolutionChoice {
    pub fn declare(fields: &mut Fields) -> Self {
        Self {
            algo: fields.algorithm(Field::Algo),
            solution_index: fields.integer(Field::SolutionIndex),
        }
    }

    pub fn by_index(solution_index: i64) -> Self {
        Self {
            algo: Algorithm(BY_SOLUTION_INDEX),
            solution_index,
        }
    }

    pub fn is_every_solution(self) -> bool {
        self.solution_index == EVERY_SOLUTION
    }

    /// Adds this choice to the message of `error`, so that the user can select the solution that failed.
    pub fn annotate(self, error: CaseError) -> CaseError {
        error.with_suffix(&format!(
            "\nwith `algo: {}, solution_index: {}`",
            self.algo.0, self.solution_index
        ))
    }
}

/// Returns the indices of the library's solutions for the call that `call` builds. Skips the case if there are none.
pub fn list_solutions(
    runner: &mut Runner,
    call: impl Fn(&mut Session) -> CaseResult<rocblas_gemm_ex> + Sync,
) -> CaseResult<Vec<i64>> {
    let mut lists = runner.run_in(&[PointerMode::Host], |session| {
        let call = call(session)?;
        let count = count_solutions(session, &|array, size| query(call, array, size).into())?;
        let capacity = Array::from_values(DataType::I32, &[real(count as f64)]);
        let list_size = session.buffer("list_size", &capacity, Role::Workspace, PointerMode::Host)?;
        let list_array = session.host_result("list_array", DataType::I32, count)?;
        session.call(query(call, list_array, list_size))?;
        Ok(session
            .peek(list_array)?
            .values()
            .iter()
            .map(|index| index.re as i64)
            .collect::<Vec<_>>())
    })?;
    let indices = lists.pop().filter(|indices| !indices.is_empty());
    indices.ok_or_else(|| CaseError::unrunnable(NO_SOLUTIONS))
}

/// Returns the number of solutions. `query` builds the call from its `list_array` and its `list_size`.
pub fn count_solutions(session: &mut Session, query: &dyn Fn(Pointer, Pointer) -> Call) -> CaseResult<usize> {
    let zero = Array::from_values(DataType::I32, &[ZERO]);
    let list_size = session.buffer("list_size", &zero, Role::Workspace, PointerMode::Host)?;
    session.call(query(Pointer::NULL, list_size))?;
    let count = session.integer(list_size)?;
    if (0..=MAX_SOLUTIONS).contains(&count) {
        Ok(count as usize)
    } else {
        Err(CaseError::library(
            Cause::Mismatch,
            format!("the library counts {count} solutions"),
        ))
    }
}

/// Returns the query for the solutions of `call`. With a null `list_array`, it only counts them.
pub fn query(call: rocblas_gemm_ex, list_array: Pointer, list_size: Pointer) -> rocblas_gemm_ex_get_solutions {
    rocblas_gemm_ex_get_solutions {
        handle: call.handle,
        transA: call.transA,
        transB: call.transB,
        m: call.m,
        n: call.n,
        k: call.k,
        alpha: call.alpha,
        a: call.a,
        a_type: call.a_type,
        lda: call.lda,
        stride_a: call.stride_a,
        b: call.b,
        b_type: call.b_type,
        ldb: call.ldb,
        stride_b: call.stride_b,
        beta: call.beta,
        c: call.c,
        c_type: call.c_type,
        ldc: call.ldc,
        stride_c: call.stride_c,
        d: call.d,
        d_type: call.d_type,
        ldd: call.ldd,
        stride_d: call.stride_d,
        batch_count: call.batch_count,
        compute_type: call.compute_type,
        algo: Algorithm(BY_SOLUTION_INDEX),
        flags: call.flags,
        list_array,
        list_size,
    }
}
